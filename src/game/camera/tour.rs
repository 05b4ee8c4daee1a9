//! With nobody's tank to follow: low shots of one tank after another, or a slow circle round the map.

use bevy::prelude::*;
use content::Ability;
use sim::{Event, TankId, TankView, What};

use super::{View, room_behind_m};
use crate::battle::{Shown, Staged};

const RADIUS_M: f32 = 78.0;
const HEIGHT_M: f32 = 24.0;
const TURN_RAD_S: f32 = 0.03;

const TAKE_S: f32 = 9.0;
/// A take stays with a wreck for this long.
const LINGERS_S: f32 = 3.5;
const STANDS_OFF_M: f32 = 15.0;
const OVER_THE_HULL: Vec3 = Vec3::new(0.0, 2.4, 0.0);
const PITCH: f32 = -0.13;
/// The menus are on the left, so the subject goes to the right.
const ASIDE_RAD: f32 = 0.22;

pub(super) struct Take {
    subject: (TankId, u32),
    yaw: f32,
    age_s: f32,
    /// It trails the tank, which smooths its bumps out.
    anchor: Vec3,
}

pub(super) fn film(
    mut take: Local<Option<Take>>,
    (shown, staged, time): (Res<Shown>, Res<Staged>, Res<Time<Real>>),
    mut view: ResMut<View>,
) {
    if shown.viewer().is_some() {
        return;
    }
    if let Some(take) = &mut *take
        && let Some(tank) = shown.tank(take.subject.0)
    {
        take.age_s += time.delta_secs();
        take.anchor.smooth_nudge(&(tank.pose.position + OVER_THE_HULL), 6.0, time.delta_secs());
    }
    let shot = |take: &Take| {
        let tank = shown.tank(take.subject.0).filter(|tank| tank.life == take.subject.1)?;
        let is_stale = tank.timers.destroyed.is_some_and(|tick| shown.age_s(tick) > LINGERS_S);
        let rotation = Quat::from_euler(EulerRot::YXZ, take.yaw + take.age_s * 0.04, PITCH, 0.0);
        let room_m = room_behind_m(&shown, &staged, take.anchor, rotation, STANDS_OFF_M);
        let is_a_screen = |event: &Event| {
            matches!(event.what, What::AbilityUsed { ability: Ability::Smoke, .. })
                && event.at.distance(take.anchor)
                    < staged.specs.abilities.smoke_radius_m + STANDS_OFF_M
        };
        let is_stale = is_stale || shown.events.iter().any(is_a_screen);
        let is_good = !is_stale && take.age_s < TAKE_S && room_m > STANDS_OFF_M * 0.6;
        is_good.then(|| (take.anchor + rotation * Vec3::Z * room_m, rotation))
    };
    if take.as_ref().and_then(shot).is_none() || staged.is_changed() {
        let last = take.as_ref().map(|take| take.subject.0);
        let middle = staged.arena.sites.points[1];
        let mut tanks =
            Vec::from_iter(shown.tanks.iter().filter(|it| it.is_alive() && Some(it.id) != last));
        tanks.sort_by_key(|tank| tank.pose.position.xz().distance(middle) as u32);
        let over_the_shoulder = |tank: &TankView| Take {
            subject: (tank.id, tank.life),
            yaw: sim::yaw_of(tank.pose.gun_direction().xz()) + 0.5,
            age_s: 0.0,
            anchor: tank.pose.position + OVER_THE_HULL,
        };
        *take = tanks.into_iter().map(over_the_shoulder).find(|take| shot(take).is_some());
    }
    let Some(((eye, rotation), take)) = take.as_ref().and_then(shot).zip(take.as_ref()) else {
        return *view = toured(&staged, time.elapsed_secs());
    };
    let transform =
        Transform::from_translation(eye).with_rotation(Quat::from_rotation_y(ASIDE_RAD) * rotation);
    *view = View { transform, aim: take.anchor, ..default() };
}

pub(crate) fn toured(staged: &Staged, time_s: f32) -> View {
    let (terrain, centre) = (&staged.arena.terrain, staged.arena.sites.points[1]);
    let on_circle = |angle: f32| centre + Vec2::from_angle(angle) * RADIUS_M;
    let highest_m =
        (0..32).map(|step| terrain.height_m(on_circle(step as f32 / 5.0))).fold(f32::MIN, f32::max);
    let at = on_circle(1.9 + time_s * TURN_RAD_S);
    let aim = terrain.ground(centre) + Vec3::Y * 10.0;
    let mut transform =
        Transform::from_xyz(at.x, highest_m + HEIGHT_M, at.y).looking_at(aim, Vec3::Y);
    transform.rotate_y(ASIDE_RAD);
    View { transform, aim, ..default() }
}
