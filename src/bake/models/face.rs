//! The convex polygons that every shape is made of.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

#[derive(Debug, Clone, Copy)]
pub(super) struct Corner {
    pub at: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    /// Multiplies the coat's colour.
    pub shade: f32,
}

/// Where a face's uvs come from. They are worked out once it is placed, so no scale stretches them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Mapping {
    /// In the face's plane, with v downhill.
    Flat,
    /// In the face's plane, with v along the grain.
    Along(Vec3),
    /// From the nearest side of a box, so that the faces of a curved surface agree.
    Boxed,
    /// The corners' own, in metres.
    Given,
    /// The corners' own, left exactly as they are.
    Fixed,
}

/// Anticlockwise from outside.
#[derive(Debug, Clone)]
pub(super) struct Face {
    pub corners: Vec<Corner>,
    pub mapping: Mapping,
    pub is_tyre: bool,
}

/// The way that is `turns` of a circle from +X.
pub(super) fn way(turns: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(turns * TAU);
    Vec2::new(cos, sin)
}

/// The polygon's normal, as long as its area is large.
pub(super) fn area_of(points: impl IntoIterator<Item = Vec3>) -> Vec3 {
    let mut points = points.into_iter();
    let first = points.next().unwrap_or_default();
    let fan = points.fold((Vec3::ZERO, Vec3::ZERO), |(sum, last), point| {
        (sum + last.cross(point - first), point - first)
    });
    fan.0 / 2.0
}

pub(super) fn bounds(points: impl IntoIterator<Item = Vec3>) -> (Vec3, Vec3) {
    let nothing = (Vec3::INFINITY, Vec3::NEG_INFINITY);
    points.into_iter().fold(nothing, |(low, high), point| (low.min(point), high.max(point)))
}

impl Corner {
    pub(super) fn new(at: Vec3, normal: Vec3, shade: f32) -> Self {
        Self { at, normal, uv: Vec2::ZERO, shade }
    }

    fn lerp(self, other: Self, share: f32) -> Self {
        Self {
            at: self.at.lerp(other.at, share),
            normal: self.normal + (other.normal - self.normal) * share,
            uv: self.uv.lerp(other.uv, share),
            shade: self.shade + (other.shade - self.shade) * share,
        }
    }
}

impl Face {
    pub(super) fn new(corners: impl Into<Vec<Corner>>, mapping: Mapping) -> Self {
        Self { corners: corners.into(), mapping, is_tyre: false }
    }

    pub(super) fn flat(points: &[Vec3]) -> Self {
        let normal = area_of(points.iter().copied()).normalize_or(Vec3::Y);
        let corners: Vec<_> = points.iter().map(|&at| Corner::new(at, normal, 1.0)).collect();
        Self::new(corners, Mapping::Flat)
    }

    /// Flat, and wound to be seen from `outward`.
    pub(super) fn facing(points: &[Vec3], outward: Vec3) -> Self {
        let face = Self::flat(points);
        if face.area().dot(outward) < 0.0 { face.reversed() } else { face }
    }

    /// Wound to be seen from where its corners' normals point.
    pub(super) fn smooth(corners: impl Into<Vec<Corner>>, mapping: Mapping) -> Self {
        let mut face = Self::new(corners, mapping);
        if face.area().dot(face.corners.iter().map(|corner| corner.normal).sum()) < 0.0 {
            face.corners.reverse();
        }
        face
    }

    pub(super) fn reversed(mut self) -> Self {
        self.corners.reverse();
        self.corners.iter_mut().for_each(|corner| corner.normal = -corner.normal);
        self
    }

    pub(super) fn shaded(mut self, by: f32) -> Self {
        self.corners.iter_mut().for_each(|corner| corner.shade *= by);
        self
    }

    pub(super) fn mapped(self, mapping: Mapping) -> Self {
        Self { mapping, ..self }
    }

    pub(super) fn points(&self) -> impl Iterator<Item = Vec3> {
        self.corners.iter().map(|corner| corner.at)
    }

    pub(super) fn area(&self) -> Vec3 {
        area_of(self.points())
    }

    /// Moves it to where it belongs, and lays its texture on it, shifted by `shift_m`.
    pub(super) fn place(&mut self, placing: &Affine3A, shift_m: Vec2) {
        let volume = placing.matrix3.determinant();
        let turn_normal = placing.matrix3.inverse().transpose();
        for corner in &mut self.corners {
            corner.at = placing.transform_point3(corner.at);
            corner.normal = (turn_normal * corner.normal).normalize_or(Vec3::Y);
        }
        if volume < 0.0 {
            self.corners.reverse();
        }
        let mut normal = self.area().normalize_or(Vec3::Y);
        // Courses of stone stay level from one shape to the next, so only u shifts on a wall.
        let (mut grain, mut shift_m) = (Vec3::NEG_Y, shift_m);
        match self.mapping {
            Mapping::Fixed => return,
            Mapping::Given => {
                let scale = libm::cbrtf(volume.abs());
                return self.corners.iter_mut().for_each(|it| it.uv = it.uv * scale + shift_m);
            }
            Mapping::Along(along) => grain = placing.transform_vector3(along).normalize_or(grain),
            Mapping::Flat => shift_m.y = 0.0,
            Mapping::Boxed => {
                let axis = Vec3::AXES[normal.abs().max_position()];
                (normal, shift_m.y) = (axis * normal.dot(axis).signum(), 0.0);
            }
        }
        let in_plane =
            |way: Vec3| Some(way.reject_from_normalized(normal)).filter(|it| it.length() > 0.05);
        let down = (in_plane(grain).or_else(|| in_plane(placing.z_axis.normalize().into())))
            .map_or_else(|| normal.any_orthonormal_vector(), Vec3::normalize);
        let right = normal.cross(down);
        for corner in &mut self.corners {
            corner.uv = Vec2::new(corner.at.dot(right), corner.at.dot(down)) + shift_m;
        }
    }

    /// What is left of it where `point · normal <= distance`.
    pub(super) fn clipped(&self, normal: Vec3, distance: f32) -> Self {
        const HAIR_M: f32 = 1e-5;
        let mut corners = Vec::new();
        for (index, &corner) in self.corners.iter().enumerate() {
            let next = self.corners[(index + 1) % self.corners.len()];
            let [here, there] = [corner, next].map(|it| it.at.dot(normal) - distance);
            if here <= HAIR_M {
                corners.push(corner);
            }
            if here.min(there) < -HAIR_M && here.max(there) > HAIR_M {
                corners.push(corner.lerp(next, here / (here - there)));
            }
        }
        Self { corners, ..*self }
    }

    /// Itself if it is convex, and otherwise triangles, cut off one ear at a time.
    pub(super) fn into_convex(mut self) -> Vec<Self> {
        let normal = self.area().normalize_or_zero();
        let left = |a: Vec3, b: Vec3, point: Vec3| (b - a).cross(point - a).dot(normal);
        let mut ears = Vec::new();
        loop {
            let count = self.corners.len();
            let ear = |tip: usize| [count - 1, 0, 1].map(|step| self.corners[(tip + step) % count]);
            let bend = |tip: usize| {
                let [a, b, c] = ear(tip);
                left(a.at, b.at, c.at)
            };
            let is_empty = |tip: usize| {
                let [a, b, c] = ear(tip).map(|corner| corner.at);
                let is_inside = |at| left(a, b, at).min(left(b, c, at)).min(left(c, a, at)) >= 0.0;
                !self.points().any(|at| ![a, b, c].contains(&at) && is_inside(at))
            };
            let tip = (0..count).find(|&tip| bend(tip) > 0.0 && is_empty(tip));
            let Some(tip) = tip.filter(|_| (0..count).any(|tip| bend(tip) < -1e-6)) else { break };
            ears.push(Self { corners: ear(tip).into(), ..self });
            self.corners.remove(tip);
        }
        ears.push(self);
        ears
    }
}

/// A level point.
pub(super) fn on_plan(at: Vec2, height_m: f32) -> Vec3 {
    at.extend(height_m).xzy()
}

/// In metres, as if projected from the nearest side of a box.
pub(super) fn boxed_uv(at: Vec3, normal: Vec3) -> Vec2 {
    [Vec2::new(at.z, -at.y), at.xz(), Vec2::new(at.x, -at.y)][normal.abs().max_position()]
}
