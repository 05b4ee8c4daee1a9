//! Gets a match ready off the main thread: the player's, or the one behind the menus.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use app::Choices;
use bevy::{
    prelude::*,
    render::{Render, RenderApp, RenderSystems, render_resource::PipelineCache},
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use session::{Driver, Session};

use crate::{
    Library, Screen, Step,
    battle::{Battle, Shown, Staged},
    preferences::Preferences,
    scene::{self, Sculpted},
    ui::MapPicture,
};

/// A mesh is drawn, and so asks for its shader, a few frames after it is spawned.
const QUIET_FRAMES: u32 = 4;

/// The match that the command line has already set up.
#[derive(Resource)]
pub(crate) struct Prepared(pub Option<Session>);

/// Puts the map that the set-up menu has chosen behind the menus.
#[derive(Event)]
pub(crate) struct ShowChosenMap;

struct Loaded {
    session: Session,
    sculpted: Sculpted,
    picture: MapPicture,
    /// Why this is not the map that was asked for.
    complaint: Option<app::Error>,
}

/// Replacing it cancels what was being loaded.
#[derive(Resource)]
pub(crate) struct Pending(Task<Result<Loaded, app::Error>>);

/// Why the chosen map could not be loaded. The menus then stand before the default one.
#[derive(Resource, Default)]
pub(crate) struct LoadFailure(pub Option<String>);

#[derive(Resource, Clone, Default)]
struct ShadersAreCompiling(Arc<AtomicBool>);

pub(crate) fn plugin(app: &mut App) {
    let compiling = ShadersAreCompiling::default();
    app.insert_resource(compiling.clone())
        .init_resource::<LoadFailure>()
        .add_observer(load_backdrop)
        .add_systems(OnEnter(Screen::Loading), load_battle)
        .add_systems(OnEnter(Screen::Title), leave_battle)
        .add_systems(OnEnter(Screen::Setup), leave_battle)
        .add_systems(Update, (install, begin_when_drawn).chain().in_set(Step::Load));
    let watch_shaders = move |pipelines: Res<PipelineCache>| {
        compiling.0.store(pipelines.waiting_pipelines().next().is_some(), Ordering::Relaxed);
    };
    app.sub_app_mut(RenderApp).add_systems(Render, watch_shaders.in_set(RenderSystems::Cleanup));
}

fn load(
    start: impl FnOnce() -> Result<(Session, Option<app::Error>), app::Error> + Send + 'static,
) -> Pending {
    Pending(AsyncComputeTaskPool::get().spawn(async move {
        let (session, complaint) = start()?;
        let stage = session.world().stage();
        let soil = scene::soil_colours(&stage.arena);
        let (sculpted, picture) =
            (Sculpted::new(stage, &soil), MapPicture::new(&stage.arena, &soil));
        Ok(Loaded { session, sculpted, picture, complaint })
    }))
}

fn load_battle(
    mut commands: Commands,
    mut prepared: ResMut<Prepared>,
    library: Res<Library>,
    preferences: Res<Preferences>,
) {
    let (prepared, library, choices) =
        (prepared.0.take(), library.clone(), preferences.solo.clone());
    commands.insert_resource(load(move || {
        Ok((prepared.map_or_else(|| choices.start(&library, false), Ok)?, None))
    }));
}

fn leave_battle(mut commands: Commands, shown: Option<Res<Shown>>) {
    if shown.is_none_or(|shown| shown.viewer.is_some()) {
        commands.trigger(ShowChosenMap);
    }
}

fn load_backdrop(
    _: On<ShowChosenMap>,
    mut commands: Commands,
    library: Res<Library>,
    preferences: Res<Preferences>,
) {
    let (library, choices) = (library.clone(), preferences.solo.clone());
    commands.insert_resource(load(move || match choices.exhibition(&library) {
        Ok(session) => Ok((session, None)),
        Err(error) => Ok((Choices::default().exhibition(&library)?, Some(error))),
    }));
}

fn install(
    mut commands: Commands,
    mut pending: If<ResMut<Pending>>,
    mut failure: ResMut<LoadFailure>,
    mut screen: ResMut<NextState<Screen>>,
) {
    let Some(result) = check_ready(&mut pending.0.0) else { return };
    commands.remove_resource::<Pending>();
    let started = result.map_err(|error| error.to_string()).and_then(|loaded| {
        let Loaded { session, sculpted, picture, complaint } = loaded;
        let (stage, frame) = (session.world().stage().clone(), session.frame());
        let driver = Driver::start(session)
            .map_err(|error| format!("the match's thread cannot be started: {error}"))?;
        commands.insert_resource(Battle::new(driver));
        commands.insert_resource(Staged(stage));
        commands.insert_resource(Shown(frame));
        commands.insert_resource(picture);
        commands.run_system_cached_with(scene::set_stage, sculpted);
        Ok(complaint)
    });
    if started.is_err() {
        (*screen).set_if_neq(Screen::Setup);
    }
    failure.0 = started.map_or_else(Some, |complaint| complaint.map(|error| error.to_string()));
    failure.0.iter().for_each(|cause| warn!("{cause}"));
}

fn begin_when_drawn(
    mut quiet_frames: Local<u32>,
    screen: Res<State<Screen>>,
    pending: Option<Res<Pending>>,
    compiling: Res<ShadersAreCompiling>,
    mut next: ResMut<NextState<Screen>>,
) {
    let is_quiet =
        *screen == Screen::Loading && pending.is_none() && !compiling.0.load(Ordering::Relaxed);
    *quiet_frames = if is_quiet { *quiet_frames + 1 } else { 0 };
    if *quiet_frames == QUIET_FRAMES {
        next.set(Screen::Battle);
    }
}
