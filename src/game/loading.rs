//! Gets a match ready off the main thread: the player's, or the one behind the menus.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use app::{CameraMode, Choices, StageWatch, Watch};
use bevy::{
    prelude::*,
    render::{Render, RenderApp, RenderSystems, render_resource::PipelineCache},
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use session::{Driver, Playable, Session};
use sim::Stage;

use crate::{
    Library, Overlay, Screen, Step,
    art::{self, Art},
    battle::{Battle, Inspected, Kind, Shown, Staged},
    editing::Editing,
    kit::MapPicture,
    lan::Link,
    preferences::Preferences,
    scene::{self, Landscape},
    theatre::Theatre,
};

/// A mesh is drawn, and so asks for its shader, a few frames after it is spawned.
const QUIET_FRAMES: u32 = 4;

/// What [`Screen::Loading`] is to load, unless there is a LAN match.
#[derive(Resource, Default)]
pub(crate) enum Wanted {
    #[default]
    Solo,
    /// In place of the set-up menu's.
    Chosen(Box<Choices>),
    /// The command line has set it up already.
    Prepared(Box<Session>, StageWatch),
    Lab,
    StreamingLab,
    Replay(Box<Watch>),
    /// A replay that is made for the occasion.
    Sample,
}

/// What the loading thread does, each with the share of the whole wait that is over when it begins.
const TASKS: [(&str, f32); 4] = [
    ("Setting up the match", 0.04),
    ("Shaping the land", 0.25),
    ("Drawing the map", 0.45),
    ("Compiling shaders", 0.55),
];

/// What the loading screen is for, and how far it has got.
#[derive(Resource, Default)]
pub(crate) struct Awaited {
    pub is_a_replay: bool,
    pub task: &'static str,
    pub share: f32,
    /// An index into [`TASKS`], which the loading thread moves on.
    begun: Arc<AtomicUsize>,
    most_shaders: usize,
}

/// Puts the map that the set-up menu or the lobby has chosen behind the menus.
#[derive(Event)]
pub(crate) struct ShowChosenMap;

/// Where frames are to come from, and why that is not on the map that was asked for.
type Started = (Source, Option<app::Error>);

pub(crate) enum Source {
    Match(Arc<Driver>),
    Replay(Box<Theatre>),
}

pub(crate) struct Loaded {
    kind: Kind,
    source: Source,
    stage: Stage,
    /// `None` if the stage has the map that is on screen already.
    scenery: Option<(Landscape, MapPicture)>,
    complaint: Option<app::Error>,
}

/// Replacing it cancels what was being loaded. A LAN match that has moved on meanwhile gives nothing.
#[derive(Resource)]
pub(crate) enum Pending {
    /// It waits here for the first bake, and not on the pool, where it would hold the shaders up.
    Asked(Kind, Option<Start>),
    Running(Task<Result<Option<Loaded>, Failed>>),
}

pub(crate) type Start = Box<dyn FnOnce() -> Result<Started, Failed> + Send + Sync>;

/// Why the chosen map could not be loaded. The menus then stand before the default one.
#[derive(Resource, Default)]
pub(crate) struct LoadFailure(pub Option<String>);

#[derive(Resource, Clone, Default)]
pub(crate) struct ShadersAreCompiling(Arc<AtomicUsize>);

impl ShadersAreCompiling {
    pub(crate) fn is_so(&self) -> bool {
        self.count() > 0
    }

    fn count(&self) -> usize {
        self.0.load(Ordering::Relaxed)
    }
}

pub(crate) fn plugin(app: &mut App) {
    let compiling = ShadersAreCompiling::default();
    app.insert_resource(compiling.clone())
        .init_resource::<LoadFailure>()
        .init_resource::<Awaited>()
        .add_observer(load_backdrop)
        .add_systems(OnEnter(Screen::Loading), load_battle)
        .add_systems(OnEnter(Screen::Title), leave_battle)
        .add_systems(OnEnter(Screen::Setup), leave_battle)
        .add_systems(OnEnter(Screen::Replays), leave_battle)
        .add_systems(OnEnter(Screen::Guide), leave_battle)
        .add_systems(
            Update,
            (begin, install, begin_when_drawn, reckon)
                .chain()
                .run_if(art::is_stocked)
                .in_set(Step::Load),
        );
    let watch_shaders = move |pipelines: Res<PipelineCache>| {
        compiling.0.store(pipelines.waiting_pipelines().count(), Ordering::Relaxed);
    };
    app.sub_app_mut(RenderApp).add_systems(Render, watch_shaders.in_set(RenderSystems::Cleanup));
}

type Failed = Box<dyn std::error::Error + Send + Sync>;

fn drive(playable: Playable) -> Result<Source, Failed> {
    let driver = Driver::start(playable)
        .map_err(|error| format!("the match's thread cannot be started: {error}"))?;
    Ok(Source::Match(Arc::new(driver)))
}

fn load(
    kind: Kind,
    start: impl FnOnce() -> Result<Started, Failed> + Send + Sync + 'static,
) -> Pending {
    Pending::Asked(kind, Some(Box::new(start)))
}

fn begin(
    mut pending: If<ResMut<Pending>>,
    staged: Option<Res<Staged>>,
    (art, awaited): (Res<Art>, Res<Awaited>),
) {
    let (Pending::Asked(kind, start), Ok(catalogue)) = (&mut **pending, art.catalogue()) else {
        return;
    };
    let (kind, Some(start)) = (*kind, start.take()) else { return };
    let on_screen = staged.map(|staged| staged.arena.clone());
    let begun = awaited.begun.clone();
    **pending = Pending::Running(AsyncComputeTaskPool::get().spawn(async move {
        let (source, complaint) = start()?;
        let stage = match &source {
            Source::Match(driver) => driver.stage(),
            Source::Replay(theatre) => Some(theatre.projector.replay.stage().clone()),
        };
        let Some(stage) = stage else { return Ok(None) };
        let scenery = on_screen.is_none_or(|arena| !Arc::ptr_eq(&arena, &stage.arena)).then(|| {
            begun.store(1, Ordering::Relaxed);
            let landscape = Landscape::new(&stage.arena, &catalogue);
            begun.store(2, Ordering::Relaxed);
            let picture = MapPicture::new(&stage.arena, &landscape.soil);
            (landscape, picture)
        });
        Ok(Some(Loaded { kind, source, stage, scenery, complaint }))
    }));
}

fn load_battle(
    mut commands: Commands,
    mut wanted: ResMut<Wanted>,
    (library, preferences): (Res<Library>, Res<Preferences>),
    link: Option<Res<Link>>,
) {
    let chosen = if let Wanted::Chosen(choices) = &*wanted { choices } else { &preferences.solo };
    let (library, choices) = (library.clone(), Choices::clone(chosen));
    let is_a_replay = matches!(*wanted, Wanted::Replay(_) | Wanted::Sample);
    commands.insert_resource(Awaited { is_a_replay, ..default() });
    commands.insert_resource(Editing::new(match &*wanted {
        Wanted::Prepared(_, watch) => watch.clone(),
        _ => StageWatch::new(&choices),
    }));
    commands.insert_resource(
        match (link.map(|link| link.driver.clone()), std::mem::take(&mut *wanted)) {
            (Some(driver), _) => load(Kind::Lan, move || Ok((Source::Match(driver), None))),
            (None, Wanted::Replay(watch)) => load(Kind::Replay, move || {
                Ok((Source::Replay(Box::new(Theatre::new(*watch))), None))
            }),
            (None, Wanted::Sample) => load(Kind::Replay, move || {
                let watch = Watch::open(&library.sample_replay()?)?;
                let (at_s, camera) = (watch.at_s + 15.0, Some(CameraMode::Director));
                Ok((Source::Replay(Box::new(Theatre::new(Watch { at_s, camera, ..watch }))), None))
            }),
            (None, Wanted::Lab) => load(Kind::Lab, move || {
                Ok((drive(Playable::Lab(Box::new(choices.lab(&library)?)))?, None))
            }),
            (None, Wanted::StreamingLab) => load(Kind::StreamingLab, move || {
                Ok((drive(Playable::Solo(Box::new(choices.streaming_lab(&library)?)))?, None))
            }),
            (None, wanted) => load(Kind::Solo, move || {
                let session = match wanted {
                    Wanted::Prepared(session, _) => session,
                    _ => Box::new(choices.start(&library, false)?),
                };
                Ok((drive(Playable::Solo(session))?, None))
            }),
        },
    );
}

/// Has the solo match go on with an edited map or edited specs.
pub(crate) fn restage(In(stage): In<Stage>, mut commands: Commands, battle: Res<Battle>) {
    let Some(driver) = battle.driver.clone() else { return };
    commands.insert_resource(load(Kind::Solo, move || {
        driver.restage(stage);
        Ok((Source::Match(driver), None))
    }));
}

fn leave_battle(mut commands: Commands, battle: Option<Res<Battle>>) {
    if battle.is_none_or(|battle| battle.kind != Kind::Backdrop) {
        commands.trigger(ShowChosenMap);
    }
}

fn load_backdrop(
    _: On<ShowChosenMap>,
    mut commands: Commands,
    (library, preferences): (Res<Library>, Res<Preferences>),
    link: Option<Res<Link>>,
) {
    let (library, choices) = (library.clone(), preferences.solo.clone());
    let hosts = link.and_then(|link| link.party.as_ref()?.stage.clone());
    commands.insert_resource(load(Kind::Backdrop, move || {
        let (stage, complaint) =
            match hosts.map_or_else(|| library.stage(&choices.map, choices.tanks.as_deref()), Ok) {
                Ok(stage) => (stage, None),
                Err(error) => (library.stage(&Choices::default().map, None)?, Some(error)),
            };
        Ok((drive(Playable::Solo(Box::new(Choices::exhibition(stage))))?, complaint))
    }));
}

fn install(
    mut commands: Commands,
    mut pending: If<ResMut<Pending>>,
    (mut failure, mut inspected): (ResMut<LoadFailure>, ResMut<Inspected>),
    mut screen: ResMut<NextState<Screen>>,
) {
    let Pending::Running(task) = &mut **pending else { return };
    let Some(result) = check_ready(task) else { return };
    commands.remove_resource::<Pending>();
    failure.0 = match result {
        Ok(Some(Loaded { kind, source, stage, scenery, complaint })) => {
            let (driver, frame) = match source {
                Source::Match(driver) => {
                    let Some(frame) = driver.frame(&stage) else { return };
                    commands.remove_resource::<Theatre>();
                    (Some(driver), frame)
                }
                Source::Replay(mut theatre) => {
                    let frame = theatre.projector.replay.frame(theatre.transport.time_s(), None);
                    commands.insert_resource(*theatre);
                    (None, frame)
                }
            };
            inspected.is_on = kind == Kind::Lab;
            commands.insert_resource(Battle::new(driver, kind));
            commands.insert_resource(Shown(Arc::new(frame)));
            commands.insert_resource(Staged(stage));
            if let Some((landscape, picture)) = scenery {
                commands.insert_resource(picture);
                commands.run_system_cached_with(scene::set_stage, landscape);
            }
            complaint.map(|error| error.to_string())
        }
        Ok(None) => None,
        Err(error) => {
            (*screen).set_if_neq(Screen::Setup);
            Some(error.to_string())
        }
    };
    failure.0.iter().for_each(|cause| warn!("{cause}"));
}

fn reckon(
    mut awaited: ResMut<Awaited>,
    pending: Option<Res<Pending>>,
    compiling: Res<ShadersAreCompiling>,
) {
    let begun =
        if pending.is_some() { awaited.begun.load(Ordering::Relaxed) } else { TASKS.len() - 1 };
    let (task, before) = TASKS[begun];
    let waiting = if pending.is_some() { 0 } else { compiling.count() };
    awaited.most_shaders = awaited.most_shaders.max(waiting);
    let compiled = (awaited.most_shaders - waiting) as f32 / awaited.most_shaders.max(1) as f32;
    (awaited.task, awaited.share) = (task, awaited.share.max(before.lerp(1.0, compiled)));
}

fn begin_when_drawn(
    mut quiet_frames: Local<u32>,
    (screen, mut next): (Res<State<Screen>>, ResMut<NextState<Screen>>),
    (pending, battle): (Option<Res<Pending>>, If<Res<Battle>>),
    compiling: Res<ShadersAreCompiling>,
    mut overlay: ResMut<NextState<Overlay>>,
) {
    let is_quiet = *screen == Screen::Loading && pending.is_none() && !compiling.is_so();
    *quiet_frames = if is_quiet { *quiet_frames + 1 } else { 0 };
    if *quiet_frames == QUIET_FRAMES {
        next.set(if battle.kind == Kind::Replay { Screen::Replay } else { Screen::Battle });
        // A lab opens on its explanation.
        overlay.set(if battle.menu() == Overlay::Lab { Overlay::Lab } else { Overlay::None });
    }
}
