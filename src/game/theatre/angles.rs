//! One instant of a replay from one camera: the same for the player, the killcam and an export.

use app::CameraMode;
use bevy::prelude::*;
use replay::{Director, Replay, Shot, chase_shot, sniper_shot};
use sim::{Frame, Stage, TankId};

use crate::{
    battle::Viewpoint,
    camera::{AIM_RANGE_M, SNIPER_ZOOM, View},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Angle {
    Director,
    Chase,
    Orbit,
    Sniper,
    /// What the player saw, with only what they had spotted.
    Player,
    Free,
    Path,
}

impl Angle {
    pub(crate) const ALL: [Self; 7] = [
        Self::Director,
        Self::Chase,
        Self::Orbit,
        Self::Sniper,
        Self::Player,
        Self::Free,
        Self::Path,
    ];

    pub(crate) fn name(self) -> &'static str {
        ["Director", "Chase", "Orbit", "Sniper", "Player", "Free", "Path"][self as usize]
    }

    pub(crate) fn follows_a_tank(self) -> bool {
        matches!(self, Self::Chase | Self::Orbit | Self::Sniper | Self::Player)
    }

    /// The nearest that needs nobody to steer it.
    pub(crate) fn for_export(self) -> CameraMode {
        match self {
            Self::Director => CameraMode::Director,
            Self::Chase | Self::Orbit => CameraMode::Chase,
            Self::Sniper => CameraMode::Sniper,
            Self::Player => CameraMode::Player,
            Self::Free | Self::Path => CameraMode::Free,
        }
    }
}

impl From<CameraMode> for Angle {
    fn from(mode: CameraMode) -> Self {
        match mode {
            CameraMode::Free => Self::Free,
            CameraMode::Chase => Self::Chase,
            CameraMode::Sniper => Self::Sniper,
            CameraMode::Player => Self::Player,
            CameraMode::Director => Self::Director,
        }
    }
}

pub(crate) struct Projector {
    pub replay: Replay,
    director: Director,
}

pub(crate) struct Scene {
    pub frame: Frame,
    pub shot: Shot,
    /// All but its view.
    pub viewpoint: Viewpoint,
    is_sniping: bool,
    aim: Option<Vec3>,
}

impl Scene {
    pub(super) fn new(frame: Frame, shot: Shot, viewpoint: Viewpoint) -> Self {
        Self { frame, shot, viewpoint, is_sniping: false, aim: None }
    }

    pub(super) fn view(&self, stage: &Stage) -> View {
        let Shot { eye, direction, .. } = self.shot;
        let far = eye + direction * AIM_RANGE_M;
        let ahead = || self.frame.cast(stage, eye, far).map_or(far, |contact| contact.point);
        View {
            transform: Transform::from_translation(eye).with_rotation(self.shot.rotation()),
            half_height: self.shot.half_height(),
            is_sniping: self.is_sniping,
            aim: self.aim.unwrap_or_else(ahead),
        }
    }
}

impl Projector {
    pub(super) fn new(replay: Replay) -> Self {
        Self { director: Director::new(&replay), replay }
    }

    /// `given` is where a free camera or a path is. It is also where any other stays while its tank is
    /// not in the match; with none, the director stands in.
    pub(super) fn project(
        &mut self,
        time_s: f64,
        angle: Angle,
        follow: Option<TankId>,
        given: Option<Shot>,
    ) -> Scene {
        let Self { replay, director } = self;
        let directed = (angle == Angle::Director).then(|| director.direct(replay, time_s));
        let subject = directed.map_or(follow.filter(|_| angle.follows_a_tank()), |it| it.subject);
        // Only the player's own view is kept from knowing where everyone is.
        let mut frame = replay.frame(time_s, subject.filter(|_| angle == Angle::Player));
        frame.viewer = subject.filter(|&tank| frame.tank(tank).is_some());
        let take = [
            angle as u32,
            subject.map_or(0, |tank| tank.0),
            directed.map_or(0, |it| it.take as u32),
        ];
        frame.cut =
            take.into_iter().fold(frame.cut, |cut, part| cut.wrapping_mul(1021).wrapping_add(part));

        let viewer = frame.viewer;
        let look =
            viewer.filter(|_| angle == Angle::Player).and_then(|tank| replay.gaze(time_s, tank));
        let is_alive = frame.viewer().is_some_and(sim::TankView::is_alive);
        let is_sniping = look.map_or(angle == Angle::Sniper && is_alive, |look| look.is_sniping);
        let own = look.map(|look| {
            let zoom = if is_sniping { SNIPER_ZOOM } else { 1.0 };
            let fov_deg = (View::default().half_height / zoom).atan().to_degrees() * 2.0;
            Shot { eye: look.eye, direction: look.direction, fov_deg }
        });
        let camera = if is_sniping { sniper_shot } else { chase_shot };
        let shot = (directed.map(|it| it.shot).or(own))
            .or_else(|| camera(&frame, replay.stage(), viewer?))
            .or(given)
            .unwrap_or_else(|| director.direct(replay, time_s).shot);
        let viewpoint = Viewpoint {
            own_tank: replay.about().own_tank,
            is_onlooker: angle != Angle::Player,
            hides_sights: look.is_none() && !is_sniping,
            is_recorded: true,
            ..default()
        };
        Scene { frame, shot, viewpoint, is_sniping, aim: look.map(|look| look.aim) }
    }
}
