//! While the Streaming lab is open, textures come through its slow link and not from this game's disk.

use app::StreamingLab;
use bevy::{
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
};
use stream::Hold;
use stream_bevy::StreamedTextures;

use super::Insight;
use crate::{
    Library, Screen, Step,
    art::{Art, Expected},
    battle::{Battle, Kind},
    menus::Notice,
};

#[derive(Resource)]
pub(crate) struct Lab {
    pub kbit: u32,
    pub is_throttled: bool,
    /// Setting it has the lab begin again with an empty cache.
    pub starts_over: bool,
    running: Option<StreamingLab>,
    starting: Option<Task<Result<StreamingLab, app::Error>>>,
    applied: Option<(u32, bool)>,
    /// Nothing comes until there is someone to see it come.
    hold: Option<Hold>,
}

impl Default for Lab {
    fn default() -> Self {
        Self {
            kbit: 2000,
            is_throttled: true,
            starts_over: true,
            running: None,
            starting: None,
            applied: None,
            hold: None,
        }
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (open_or_close, run).chain().after(Step::Load));
}

fn open_or_close(
    mut commands: Commands,
    (battle, lab): (If<Res<Battle>>, Option<ResMut<Lab>>),
    (art, mut textures): (Res<Art>, ResMut<StreamedTextures>),
    (mut insight, mut expected): (ResMut<Insight>, ResMut<Expected>),
) {
    match (battle.kind == Kind::StreamingLab, lab) {
        (true, None) => {
            commands.init_resource::<Lab>();
            insight.has_panel = true;
        }
        (false, Some(mut lab)) => {
            commands.remove_resource::<Lab>();
            *insight = default();
            textures.start_over(art.streamer().clone());
            expected.set_changed();
            // Closing it empties its cache.
            let running = lab.running.take();
            IoTaskPool::get().spawn(async move { drop(running) }).detach();
        }
        _ => {}
    }
}

fn run(
    lab: If<ResMut<Lab>>,
    (library, screen, mut notice): (Res<Library>, Res<State<Screen>>, ResMut<Notice>),
    (mut textures, mut expected): (ResMut<StreamedTextures>, ResMut<Expected>),
) {
    let lab = lab.0.into_inner();
    if lab.starting.is_none() && std::mem::take(&mut lab.starts_over) {
        let (library, kbit, last) = (library.clone(), lab.kbit, lab.running.take());
        lab.starting = Some(IoTaskPool::get().spawn(async move {
            drop(last);
            StreamingLab::start(&library, kbit)
        }));
    }
    if let Some(started) = lab.starting.as_mut().and_then(check_ready) {
        (lab.starting, lab.applied) = (None, None);
        lab.running = started.map_err(|error| notice.show(error)).ok();
        lab.running.iter().for_each(|running| textures.start_over(running.streamer.clone()));
        expected.set_changed();
    }
    let is_unseen = *screen != Screen::Battle;
    lab.hold = lab.running.as_ref().filter(|_| is_unseen).map(|it| it.streamer.hold("loading"));
    if let Some(running) = &lab.running
        && lab.applied.replace((lab.kbit, lab.is_throttled)) != lab.applied
    {
        running.adjust(lab.kbit, lab.is_throttled);
    }
}
