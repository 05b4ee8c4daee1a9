//! Where a camera is, and what it takes in.

use std::ops::RangeInclusive;

use glam::{EulerRot, Quat, Vec3, Vec3Swizzles};

/// Straight up or down, a direction would lose its bearing.
const STEEPEST_PITCH: f32 = 1.569;

/// The horizon is always level.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shot {
    /// In the world, in metres.
    pub eye: Vec3,
    /// Of unit length.
    pub direction: Vec3,
    /// From the top of the picture to the bottom.
    pub fov_deg: f32,
}

impl Shot {
    /// As in a match.
    pub const USUAL_FOV_DEG: f32 = 52.0;
    /// A [`CameraPath`](crate::CameraPath) keeps its keyframes within this.
    pub const FOV_DEG: RangeInclusive<f32> = 2.0..=140.0;

    /// If the two places are the same, it looks north.
    pub fn looking_at(eye: Vec3, target: Vec3, fov_deg: f32) -> Self {
        Self { eye, direction: (target - eye).normalize_or(Vec3::NEG_Z), fov_deg }
    }

    /// Radians: anticlockwise from north, and up from level.
    pub fn turned(eye: Vec3, yaw: f32, pitch: f32, fov_deg: f32) -> Self {
        let pitch = pitch.clamp(-STEEPEST_PITCH, STEEPEST_PITCH);
        let direction = Quat::from_euler(EulerRot::YXZ, yaw, pitch, 0.0) * Vec3::NEG_Z;
        Self { eye, direction, fov_deg }
    }

    /// Radians, anticlockwise from north.
    pub fn yaw(&self) -> f32 {
        sim::yaw_of(self.direction.xz())
    }

    /// Radians, up from level.
    pub fn pitch(&self) -> f32 {
        self.direction.y.atan2(self.direction.xz().length())
    }

    /// Of a camera that faces -Z.
    pub fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw(), self.pitch(), 0.0)
    }

    /// Half the picture's height, at one metre.
    pub fn half_height(&self) -> f32 {
        (self.fov_deg.to_radians() / 2.0).tan()
    }
}
