//! Where a tank's parts are in the world.

use content::TankSpec;
use glam::{Mat3, Quat, Vec3};

use super::TankState;
use crate::{
    arena::Terrain,
    geometry::{lift, wrap_angle},
};

/// The hull's origin is on the ground under its centre, and it faces -Z.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pose {
    pub position: Vec3,
    pub rotation: Quat,
    pub turret_yaw: f32,
    pub gun_pitch: f32,
}

impl Pose {
    /// Rests the hull on the ground under both ends and both sides.
    pub fn of(state: &TankState, spec: &TankSpec, terrain: &Terrain) -> Self {
        let (at, heading) = (state.body.at, state.body.heading());
        let (ahead, aside) =
            (heading * spec.hull.length_m * 0.38, heading.perp() * spec.hull.width_m * 0.45);
        let [front, rear, right, left] =
            [ahead, -ahead, aside, -aside].map(|offset| terrain.ground(at + offset));
        let back = (rear - front).normalize();
        let up = back.cross(right - left).normalize();
        let height_m = (front.y + rear.y).max(right.y + left.y) / 2.0;
        Self {
            position: lift(at, height_m),
            rotation: Quat::from_mat3(&Mat3::from_cols(up.cross(back), up, back)),
            turret_yaw: state.turret_yaw,
            gun_pitch: state.gun_pitch,
        }
    }

    pub fn turret_rotation(&self) -> Quat {
        self.rotation * Quat::from_rotation_y(self.turret_yaw)
    }

    pub(crate) fn hull_centre(&self, spec: &TankSpec) -> Vec3 {
        self.position + self.rotation * Vec3::Y * (spec.hull.height_m / 2.0)
    }

    pub fn turret_centre(&self, spec: &TankSpec) -> Vec3 {
        self.position + self.rotation * Vec3::Y * (spec.hull.height_m + spec.turret.height_m / 2.0)
    }

    /// The commander looks out from just above the turret.
    pub fn eye(&self, spec: &TankSpec) -> Vec3 {
        self.turret_centre(spec) + Vec3::Y * (spec.turret.height_m / 2.0 + 0.3)
    }

    /// How far ahead of the turret's centre the gun pivots.
    pub fn trunnion_offset_m(spec: &TankSpec) -> f32 {
        spec.turret.length_m * 0.4
    }

    pub(crate) fn trunnion(&self, spec: &TankSpec) -> Vec3 {
        self.turret_centre(spec) - self.turret_rotation() * Vec3::Z * Self::trunnion_offset_m(spec)
    }

    pub fn gun_direction(&self) -> Vec3 {
        self.turret_rotation() * Quat::from_rotation_x(self.gun_pitch) * Vec3::NEG_Z
    }

    pub(crate) fn lerp(&self, next: &Self, part: f32) -> Self {
        Self {
            position: self.position.lerp(next.position, part),
            rotation: self.rotation.lerp(next.rotation, part),
            turret_yaw: self.turret_yaw + wrap_angle(next.turret_yaw - self.turret_yaw) * part,
            gun_pitch: self.gun_pitch + (next.gun_pitch - self.gun_pitch) * part,
        }
    }
}
