//! Laying the gun, and the flight of a shell.

use content::{Class, Guns, Specs, TankSpec};
use glam::{Vec3, Vec3Swizzles};

use super::{Pose, TankState};
use crate::{
    Random, TICK_S,
    geometry::{approach, lift, wrap_angle, yaw_of},
};

const GRAVITY_M_S2: f32 = 9.81;
/// A shell that has hit nothing by now is gone.
pub(crate) const LONGEST_FLIGHT_S: f32 = 5.0;
/// The gun is stabilised: it pitches faster than the hull does over ordinary bumps.
const PITCH_DEG_S: f32 = 90.0;
/// A point nearer than this would swing the turret wildly, so it is taken as a direction.
const NEAREST_AIM_M: f32 = 8.0;
const BLOOM_S: f32 = 0.25;

/// The least time between two shots of an honest tank: with a pad, or by coming back loaded.
pub(crate) fn fastest_reload_s(class: Class, specs: &Specs) -> f32 {
    (specs.tank(class).reload_s * specs.pads.reload_factor).min(specs.modes.respawn_s)
}

/// A shell's path, exact at any age.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Trajectory {
    pub origin: Vec3,
    pub velocity: Vec3,
}

impl Trajectory {
    pub fn position(&self, age_s: f32) -> Vec3 {
        self.origin + self.velocity * age_s - Vec3::Y * (GRAVITY_M_S2 * age_s * age_s / 2.0)
    }

    pub(crate) fn velocity_at(&self, age_s: f32) -> Vec3 {
        self.velocity - Vec3::Y * (GRAVITY_M_S2 * age_s)
    }

    /// From the muzzle, along `direction`.
    pub(crate) fn of_shot(pose: &Pose, spec: &TankSpec, direction: Vec3) -> Self {
        Self {
            origin: pose.trunnion(spec) + direction * spec.barrel_m,
            velocity: direction * spec.shell_m_s,
        }
    }
}

/// The direction in which to fire so that the shell falls on `target`, or as near as it can.
pub(crate) fn solve(pose: &Pose, spec: &TankSpec, target: Vec3) -> Vec3 {
    let centre = pose.turret_centre(spec);
    let line = (target - centre).try_normalize().unwrap_or_else(|| pose.gun_direction());
    let target = centre + line * target.distance(centre).max(NEAREST_AIM_M);
    let to_target = target - pose.trunnion(spec);
    let range_m = ((target - centre).xz().length() - Pose::trunnion_offset_m(spec)).max(1.0);
    // Gravity has no hold until the shell leaves the barrel.
    let falling = (1.0 - spec.barrel_m / range_m).max(0.0);
    let drop = GRAVITY_M_S2 * (range_m * falling / spec.shell_m_s).powi(2) / 2.0;
    let spare = range_m * range_m - 4.0 * drop * (drop + to_target.y);
    let rise =
        if spare > 0.0 { 2.0 * (drop + to_target.y) / (range_m + spare.sqrt()) } else { 1.0 };
    lift(line.xz().normalize_or(pose.gun_direction().xz()), rise).normalize()
}

/// Turns turret and gun one step toward a direction in the world.
pub(crate) fn lay(
    state: &mut TankState,
    pose: &Pose,
    direction: Vec3,
    spec: &TankSpec,
    guns: &Guns,
) {
    let local = pose.rotation.inverse() * direction;
    let most = spec.turret_turn_deg_s.to_radians() * TICK_S;
    let swing = wrap_angle(yaw_of(local.xz()) - state.turret_yaw).clamp(-most, most);
    state.turret_yaw = wrap_angle(state.turret_yaw + swing);
    let pitch = local.y.clamp(-1.0, 1.0).asin();
    let pitch = pitch.clamp(-guns.depression_deg.to_radians(), guns.elevation_deg.to_radians());
    state.gun_pitch = approach(state.gun_pitch, pitch, PITCH_DEG_S.to_radians() * TICK_S);
}

/// Spread opens quickly with the hull's motion, and closes slowly once it rests.
pub(crate) fn settle(state: &mut TankState, spec: &TankSpec, guns: &Guns) {
    let driving = state.body.speed_m_s.abs() / spec.forward_m_s;
    let turning = state.body.turn_rad_s.abs() / spec.hull_turn_deg_s.to_radians();
    let range_deg = guns.spread_moving_deg - guns.spread_at_rest_deg;
    let wanted_deg = guns.spread_at_rest_deg + range_deg * (driving + turning * 0.5).min(1.0);
    let over_s = if wanted_deg > state.spread_deg { BLOOM_S } else { guns.settle_s };
    state.spread_deg = approach(state.spread_deg, wanted_deg, range_deg * TICK_S / over_s);
}

/// A direction anywhere in the cone of spread.
pub(crate) fn scatter(direction: Vec3, spread_deg: f32, random: &mut Random) -> Vec3 {
    let (across, up) = direction.any_orthonormal_pair();
    let stray = random.in_disc(spread_deg.to_radians().tan());
    (direction + across * stray.x + up * stray.y).normalize()
}
