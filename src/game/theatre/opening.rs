//! Opening a replay: from the browser, from the results, or by dropping it on the window.

use std::path::PathBuf;

use app::{Saying, Watch};
use bevy::{
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
};

use super::{Filming, Theatre};
use crate::{
    Library, Overlay, Screen, Step, lan::Link, loading::Wanted, menus::Bulletins, skins::ImportSkin,
};

/// Whatever is on screen goes on until the file has been read, or downloaded if it is a web
/// address. A LAN match is then left.
#[derive(Event)]
pub(crate) struct OpenReplay(pub PathBuf);

#[derive(Resource)]
struct Opening(Task<Result<Watch, app::Error>>);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(open)
        .add_systems(OnExit(Screen::Replays), give_up)
        .add_systems(Update, (take_drops, finish).chain().after(Step::Input).before(Step::Load))
        .add_systems(Update, say_what_is_missing.run_if(in_state(Screen::Replay)));
}

fn open(wish: On<OpenReplay>, library: Res<Library>, mut commands: Commands) {
    let (file, library) = (wish.0.clone(), library.clone());
    let open = async move { Watch::open(&library.replay_file(&file)?) };
    commands.insert_resource(Opening(IoTaskPool::get().spawn(open)));
}

/// A slow download must not take the player out of whatever they have gone on to.
fn give_up(mut commands: Commands) {
    commands.remove_resource::<Opening>();
}

fn take_drops(
    mut drops: MessageReader<FileDragAndDrop>,
    (link, filming): (Option<Res<Link>>, Option<Res<Filming>>),
    (mut bulletins, time): (ResMut<Bulletins>, Res<Time<Real>>),
    mut commands: Commands,
) {
    let dropped = drops.read().filter_map(|drop| match drop {
        FileDragAndDrop::DroppedFile { path_buf, .. } => Some(path_buf),
        _ => None,
    });
    let Some(file) = dropped.last() else { return };
    if app::is_a_picture(file) {
        commands.trigger(ImportSkin(file.clone()));
    } else if link.is_some() || filming.is_some() {
        let busy = if link.is_some() { "leave the LAN match" } else { "let the export end" };
        bulletins.post("replay", Saying::Fault(format!("to open a replay, {busy} first")), &time);
    } else {
        commands.trigger(OpenReplay(file.clone()));
    }
}

fn finish(
    mut commands: Commands,
    mut opening: If<ResMut<Opening>>,
    (link, filming): (Option<Res<Link>>, Option<Res<Filming>>),
    (mut screen, mut overlay): (ResMut<NextState<Screen>>, ResMut<NextState<Overlay>>),
    (mut bulletins, time): (ResMut<Bulletins>, Res<Time<Real>>),
) {
    let Some(result) = check_ready(&mut opening.0.0) else { return };
    commands.remove_resource::<Opening>();
    match result {
        // Its frames would be drawn on the other replay's map.
        Ok(_) if filming.is_some() => {
            let fault = Saying::Fault("to open a replay, let the export end first".into());
            bulletins.post("replay", fault, &time);
        }
        Ok(watch) => {
            link.iter().for_each(|link| link.leave());
            commands.remove_resource::<Link>();
            commands.insert_resource(Wanted::Replay(Box::new(watch)));
            screen.set(Screen::Loading);
            overlay.set(Overlay::None);
        }
        Err(error) => bulletins.post("replay", Saying::Fault(error.to_string()), &time),
    }
}

/// In a long file, damage is found only as it is played.
fn say_what_is_missing(
    mut said: Local<usize>,
    theatre: If<Res<Theatre>>,
    mut bulletins: ResMut<Bulletins>,
    time: Res<Time<Real>>,
) {
    let missing = &theatre.projector.replay.about().missing;
    if std::mem::replace(&mut *said, missing.len()) == missing.len() && !theatre.0.is_added() {
        return;
    }
    let missing = missing.join(" ");
    let incomplete = (!missing.is_empty()).then(|| format!("This replay is incomplete. {missing}"));
    for (subject, fault) in
        [("replay", incomplete), ("notes", theatre.notebook.fault().map(String::from))]
    {
        bulletins.post(subject, fault.map_or(Saying::Nothing, Saying::Fault), &time);
    }
}
