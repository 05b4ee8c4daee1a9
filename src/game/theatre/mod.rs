//! Watching a replay. Its frames take the place of a match's in [`Shown`], and nothing downstream knows.

mod angles;
mod briefing;
mod cues;
mod film;
mod killcam;
mod notebook;
mod opening;
mod piloting;
mod snapshot;

use std::{path::PathBuf, sync::Arc};

use app::{CameraMode, Watch};
use bevy::prelude::*;
use replay::{CameraPath, Highlight, Shot, TimelineMark, Transport};
use sim::TankId;

pub(crate) use angles::{Angle, Projector};
pub(crate) use briefing::Caption;
pub(crate) use cues::Cue;
pub(crate) use film::{Filming, Verdict};
pub(crate) use opening::OpenReplay;
pub(crate) use snapshot::unused_path;

use self::{notebook::Notebook, piloting::Pilot};
use crate::{
    Overlay, Screen, Step,
    battle::{Shown, TakeFrame, Viewpoint},
};

/// After a longer hold-up the replay goes on from where it was.
const LONGEST_FRAME_S: f64 = 1.0;

/// What is drawn over the scene.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dressing {
    All,
    NoHud,
    Nothing,
}

impl Dressing {
    pub(crate) const ALL: [Self; 3] = [Self::All, Self::NoHud, Self::Nothing];

    pub(crate) fn name(self) -> &'static str {
        ["All", "No HUD", "Nothing"][self as usize]
    }
}

/// The replay that is open, and how it is being watched.
#[derive(Resource)]
pub(crate) struct Theatre {
    pub file: PathBuf,
    pub projector: Projector,
    pub transport: Transport,
    pub highlights: Vec<Highlight>,
    pub marks: Vec<TimelineMark>,
    pub notebook: Notebook,
    pub angle: Angle,
    pub follow: Option<TankId>,
    pub dressing: Dressing,
    /// What is on screen.
    pub shot: Shot,
    /// A drag that began on the controls does not turn the camera.
    pub is_using_the_controls: bool,
    /// A line about the last thing done, and the wall time until which it shows.
    pub remark: Option<(String, f32)>,
    /// The controls stay out of a screenshot.
    pub is_posing: bool,
    pub last_export: Option<PathBuf>,
    pilot: Pilot,
}

impl Theatre {
    /// It reads the notes, so it is for a loading thread.
    pub(crate) fn new(watch: Watch) -> Self {
        let Watch { file, replay, at_s, is_paused, camera, follow } = watch;
        let about = replay.about();
        let mut transport = Transport::new(about.span_s.clone());
        transport.jump_to(at_s);
        if is_paused {
            transport.pause();
        }
        let usual = if about.own_tank.is_some() { CameraMode::Chase } else { CameraMode::Director };
        let (highlights, marks) = (replay::highlights(&replay), replay::timeline_marks(&replay));
        let notebook = Notebook::of(&file, *about.span_s.start());
        let mut projector = Projector::new(replay);
        // A free camera starts from where the director is.
        let shot = projector.project(at_s, Angle::Director, follow, None).shot;
        Self {
            file,
            projector,
            transport,
            highlights,
            marks,
            notebook,
            angle: camera.unwrap_or(usual).into(),
            follow,
            dressing: Dressing::All,
            shot,
            is_using_the_controls: false,
            remark: None,
            is_posing: false,
            last_export: None,
            pilot: Pilot::default(),
        }
    }

    /// The one under way.
    pub(crate) fn highlight(&self) -> Option<&Highlight> {
        self.highlights.iter().find(|it| it.span_s.contains(&self.transport.time_s()))
    }

    /// The cameras on offer. The last needs a path.
    pub(crate) fn angles(&self) -> &'static [Angle] {
        let all: &'static [Angle] = &Angle::ALL;
        &all[..all.len() - usize::from(self.notebook.span_s().is_none())]
    }

    /// The one being flown.
    fn path(&self) -> Option<&CameraPath> {
        self.notebook.path().filter(|_| self.angle == Angle::Path)
    }

    pub(crate) fn followed_name(&self) -> &str {
        let seat = self.follow.and_then(|tank| self.projector.replay.about().seat(tank));
        seat.map_or("nobody", |seat| &seat.name)
    }
}

pub(crate) fn plugin(app: &mut App) {
    let is_watching = || in_state(Screen::Replay).and_then(not(resource_exists::<Filming>));
    let is_unobscured = || is_watching().and_then(in_state(Overlay::None));
    let player = (
        cues::read.run_if(is_unobscured()),
        cues::obey.run_if(is_watching()),
        (advance, piloting::steer).run_if(is_unobscured()),
        notebook::keep,
        show.run_if(not(resource_exists::<Filming>)),
    );
    app.add_message::<Cue>()
        .add_plugins((
            opening::plugin,
            briefing::plugin,
            killcam::plugin,
            film::plugin,
            snapshot::plugin,
        ))
        .add_systems(
            Update,
            player.chain().run_if(resource_exists::<Theatre>).in_set(Step::Frame).after(TakeFrame),
        );
}

fn advance(mut theatre: ResMut<Theatre>, time: Res<Time<Real>>) {
    let keyframe = theatre.path().and_then(|path| path.sample(theatre.transport.time_s()));
    let wall_s = time.delta_secs_f64().min(LONGEST_FRAME_S);
    theatre.transport.advance(wall_s * keyframe.map_or(1.0, |it| it.speed));
    // The highlights are about their own tanks.
    let star =
        theatre.highlight().and_then(|it| it.tank).filter(|_| theatre.transport.is_skipping());
    theatre.follow = star.or(theatre.follow);
}

fn show(
    theatre: ResMut<Theatre>,
    overlay: Res<State<Overlay>>,
    (mut shown, mut viewpoint): (ResMut<Shown>, ResMut<Viewpoint>),
) {
    let theatre = theatre.into_inner();
    let (time_s, angle, follow) = (theatre.transport.time_s(), theatre.angle, theatre.follow);
    let keyframe = theatre.path().and_then(|path| path.sample(time_s));
    let given = keyframe.map_or(theatre.shot, |keyframe| keyframe.shot);
    let mut scene = theatre.projector.project(time_s, angle, follow, Some(given));
    if angle == Angle::Orbit {
        theatre.pilot.orbit(&mut scene, theatre.projector.replay.stage());
    }
    scene.frame.cut = scene.frame.cut.wrapping_add(theatre.transport.cuts());
    theatre.shot = scene.shot;
    let is_still = theatre.transport.is_paused() || theatre.transport.is_scrubbing();
    *viewpoint = Viewpoint {
        view: Some(scene.view(theatre.projector.replay.stage())),
        hides_hud: theatre.dressing != Dressing::All,
        is_silent: is_still || *overlay != Overlay::None,
        ..scene.viewpoint
    };
    shown.0 = Arc::new(scene.frame);
}
