//! The two cameras that the viewer steers. They run on wall time, so they move while the replay is paused.

use bevy::prelude::*;
use replay::Shot;
use sim::Stage;

use super::{Angle, Theatre, angles::Scene};
use crate::{
    battle::Staged,
    camera::room_behind_m,
    input::{Action, Actions},
};

const MOST_PITCH: f32 = 1.55;
const ORBIT_M: (f32, f32) = (6.0, 300.0);
const FLIES_AT_M_S: f32 = 26.0;
const HURRY: f32 = 4.0;
/// It flies twice as fast at this height, so that the whole map is soon crossed from above.
const DOUBLES_AT_M: f32 = 50.0;
const HEIGHT_M: (f32, f32) = (0.8, 1200.0);

pub(super) struct Pilot {
    orbit_m: f32,
    /// Yaw and pitch, while the camera orbits.
    bearing: Vec2,
}

impl Default for Pilot {
    fn default() -> Self {
        Self { orbit_m: 20.0, bearing: Vec2::ZERO }
    }
}

impl Pilot {
    pub(super) fn orbit(&self, scene: &mut Scene, stage: &Stage) {
        let Some(tank) = scene.frame.viewer() else { return };
        let centre = tank.pose.position + Vec3::Y * 3.0;
        let shot = Shot::turned(centre, self.bearing.x, self.bearing.y, Shot::USUAL_FOV_DEG);
        let room_m = room_behind_m(&scene.frame, stage, centre, shot.rotation(), self.orbit_m);
        scene.shot = Shot { eye: centre - shot.direction * room_m, ..shot };
    }
}

pub(super) fn steer(
    theatre: ResMut<Theatre>,
    (actions, staged, mouse): (Res<Actions>, Res<Staged>, Res<ButtonInput<MouseButton>>),
    time: Res<Time<Real>>,
) {
    let theatre = theatre.into_inner();
    let buttons = [MouseButton::Left, MouseButton::Right];
    let is_dragging = mouse.any_pressed(buttons) || mouse.any_just_released(buttons);
    let is_looking = is_dragging && !theatre.is_using_the_controls || actions.is_on_gamepad;
    let lens = (theatre.shot.fov_deg / Shot::USUAL_FOV_DEG).min(1.0);
    let turn = actions.look * Vec2::new(-1.0, 1.0) * lens * f32::from(is_looking);
    let notches = actions.wheel;
    let turned = |bearing: Vec2| {
        (bearing + turn).with_y((bearing.y + turn.y).clamp(-MOST_PITCH, MOST_PITCH))
    };

    let rise = actions.axis(Action::FlyDown, Action::FlyUp);
    let across = actions.axis(Action::FlyLeft, Action::FlyRight);
    let way = Vec2::new(across, actions.axis(Action::FlyBack, Action::FlyForward)) + actions.stick;

    // Taking hold of a camera that steers itself gives one that can be steered, from where it was.
    let is_flown = way != Vec2::ZERO || rise != 0.0;
    theatre.angle = match theatre.angle {
        Angle::Orbit if actions.is_on_gamepad => Angle::Orbit,
        _ if is_flown => Angle::Free,
        Angle::Chase if turn != Vec2::ZERO || notches != 0.0 => Angle::Orbit,
        angle => angle,
    };
    let (pilot, shot, step_s) = (&mut theatre.pilot, theatre.shot, time.delta_secs().min(0.5));
    if theatre.angle == Angle::Orbit {
        let nearer = notches + way.y * step_s * 10.0;
        pilot.orbit_m = (pilot.orbit_m * 0.88_f32.powf(nearer)).clamp(ORBIT_M.0, ORBIT_M.1);
        return pilot.bearing = turned(pilot.bearing);
    }
    pilot.bearing = turned(Vec2::new(shot.yaw(), shot.pitch()));
    if theatre.angle != Angle::Free || !is_flown && turn == Vec2::ZERO && notches == 0.0 {
        return;
    }
    let terrain = &staged.arena.terrain;
    let hurry = if actions.is_held(Action::Hurry) { HURRY } else { 1.0 };
    let speed_m_s = FLIES_AT_M_S
        * hurry
        * (1.0 + (shot.eye.y - terrain.height_m(shot.eye.xz())).max(0.0) / DOUBLES_AT_M);
    let moved = shot.eye
        + (shot.rotation() * Vec3::new(way.x, 0.0, -way.y) + Vec3::Y * rise) * speed_m_s * step_s;
    let reach = Vec2::splat(terrain.lattice.half_m() * 1.5);
    let ground = terrain.ground(moved.xz().clamp(-reach, reach));
    let floor_m = ground.y.max(terrain.water_level_m.unwrap_or(f32::MIN));
    let eye = ground.with_y(moved.y.clamp(floor_m + HEIGHT_M.0, floor_m + HEIGHT_M.1));
    let fov_deg = (shot.fov_deg * 0.9_f32.powf(notches)).clamp(5.0, 110.0);
    theatre.shot = Shot::turned(eye, pilot.bearing.x, pilot.bearing.y, fov_deg);
}
