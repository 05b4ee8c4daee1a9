//! Angles, rays and distances.
//!
//! Y is up and north is -Z. A `Vec2` is a place seen from above, `(x, z)`. A yaw is in radians,
//! anticlockwise from north, as `Quat::from_rotation_y` takes it.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

pub(crate) fn heading(yaw: f32) -> Vec2 {
    let (sin, cos) = yaw.sin_cos();
    Vec2::new(-sin, -cos)
}

pub fn yaw_of(direction: Vec2) -> f32 {
    (-direction.x).atan2(-direction.y)
}

/// The same angle, from -π to π.
pub fn wrap_angle(angle: f32) -> f32 {
    angle - TAU * ((angle + PI) / TAU).floor()
}

pub(crate) fn approach(value: f32, target: f32, most: f32) -> f32 {
    value + (target - value).clamp(-most, most)
}

/// 0 at `from`, 1 at `to`, and eased between.
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let part = ((value - from) / (to - from)).clamp(0.0, 1.0);
    part * part * (3.0 - 2.0 * part)
}

pub(crate) fn lift(at: Vec2, height_m: f32) -> Vec3 {
    Vec3::new(at.x, height_m, at.y)
}

/// How far along the segment, from 0 to 1, it comes nearest to `point`.
pub(crate) fn nearest_along(from: Vec2, to: Vec2, point: Vec2) -> f32 {
    let span = to - from;
    ((point - from).dot(span) / span.length_squared().max(1e-9)).clamp(0.0, 1.0)
}

pub(crate) fn distance_to_segment(from: Vec2, to: Vec2, point: Vec2) -> f32 {
    from.lerp(to, nearest_along(from, to, point)).distance(point)
}

/// Where a segment first meets a surface.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Crossing {
    /// From 0 at the segment's start to 1 at its end.
    pub along: f32,
    pub normal: Vec3,
}

/// The part of a line that lies inside a convex shape, narrowed one pair of faces at a time.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Overlap {
    enters: f32,
    leaves: f32,
    normal: Vec3,
}

impl Overlap {
    pub(crate) const ALL: Self = Self { enters: f32::MIN, leaves: f32::MAX, normal: Vec3::Y };

    pub(crate) fn narrow(self, enters: f32, leaves: f32, normal: Vec3) -> Option<Self> {
        let later = if enters > self.enters { Self { enters, normal, ..self } } else { self };
        let leaves = leaves.min(self.leaves);
        (later.enters <= leaves).then_some(Self { leaves, ..later })
    }

    /// Keeps what is within `half` of the origin along `axis`.
    pub(crate) fn slab(self, from: Vec3, span: Vec3, axis: Vec3, half: f32) -> Option<Self> {
        let (start, rate) = (from.dot(axis), span.dot(axis));
        if rate.abs() < 1e-9 {
            return (start.abs() <= half).then_some(self);
        }
        let near = half * -rate.signum();
        self.narrow((near - start) / rate, (-near - start) / rate, axis * -rate.signum())
    }

    /// A segment that starts inside meets the shape at once, so nothing slips through a surface
    /// that moved over it.
    pub(crate) fn crossing(self) -> Option<Crossing> {
        (self.leaves >= 0.0 && self.enters <= 1.0)
            .then_some(Crossing { along: self.enters.max(0.0), normal: self.normal })
    }
}

/// Casts a segment at a box that is centred on the origin.
pub(crate) fn cast_at_box(from: Vec3, span: Vec3, half: Vec3) -> Option<Crossing> {
    Overlap::ALL
        .slab(from, span, Vec3::X, half.x)?
        .slab(from, span, Vec3::Y, half.y)?
        .slab(from, span, Vec3::Z, half.z)?
        .crossing()
}
