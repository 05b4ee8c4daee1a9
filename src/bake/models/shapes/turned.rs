//! Round shapes.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use crate::models::face::{Corner, Face, Mapping, way};

/// Steps of a profile whose normals agree more than this are one curve.
const SMOOTH_COSINE: f32 = 0.82;

pub(super) struct Lathe {
    pub at: Vec3,
    pub axis: Vec3,
    pub sides: u32,
    pub faceted: bool,
    pub open: bool,
}

/// Two ways square to `axis`, the second as nearly up as it can be.
pub(super) fn across(axis: Vec3) -> (Vec3, Vec3) {
    let right = if axis.y.abs() > 0.99 { Vec3::X.reject_from(axis) } else { Vec3::Y.cross(axis) };
    let right = right.normalize_or(Vec3::X);
    (right, axis.cross(right))
}

/// Without the steps that stray less than `slack_m` from a straight line.
pub(super) fn simplified(profile: &[Vec2], slack_m: f32) -> Vec<Vec2> {
    let (first, last) = (profile[0], profile[profile.len() - 1]);
    let stray_m = |&index: &usize| {
        let (line, step) = (last - first, profile[index] - first);
        step.distance(line * (step.dot(line) / line.length_squared().max(1e-9)).clamp(0.0, 1.0))
    };
    match (1..profile.len() - 1).max_by(|a, b| stray_m(a).total_cmp(&stray_m(b))) {
        Some(worst) if stray_m(&worst) >= slack_m.min(profile[worst].y * 0.4) => {
            let mut kept = simplified(&profile[..=worst], slack_m);
            kept.pop();
            kept.extend(simplified(&profile[worst..], slack_m));
            kept
        }
        _ => vec![first, last],
    }
}

impl Lathe {
    pub(super) fn turn(&self, profile: &[Vec2]) -> Vec<Face> {
        let mut profile = profile.to_vec();
        if profile[0].x > profile[profile.len() - 1].x {
            profile.reverse();
        }
        profile.dedup();
        let (right, up) = across(self.axis);
        let turns = |side: u32| (side as f32 + 0.5) / self.sides as f32;
        let outward = |side: u32| {
            let way = way(turns(side % self.sides));
            right * way.x + up * way.y
        };
        let point = |step: Vec2, side| self.at + self.axis * step.x + outward(side) * step.y;
        let normals: Vec<Vec2> =
            profile.windows(2).map(|pair| (pair[1] - pair[0]).perp().normalize_or_zero()).collect();

        let (mut faces, mut v_m) = (Vec::new(), 0.0);
        for (band, pair) in profile.windows(2).enumerate() {
            let own = normals[band];
            let blend = |other: Option<&Vec2>| {
                own + other.copied().filter(|it| it.dot(own) > SMOOTH_COSINE).unwrap_or_default()
            };
            let ends = [blend(normals.get(band.wrapping_sub(1))), blend(normals.get(band + 1))];
            let length_m = pair[0].distance(pair[1]);
            let is_tube =
                pair[0].y.max(pair[1].y) < pair[0].y.min(pair[1].y) * 1.45 && own.y.abs() > 0.5;
            for side in 0..self.sides {
                let corners =
                    [(0, side), (0, side + 1), (1, side + 1), (1, side)].map(|(end, side)| {
                        let normal = self.axis * ends[end].x + outward(side) * ends[end].y;
                        let u_m = turns(side) * TAU * (pair[0].y + pair[1].y) / 2.0;
                        Corner {
                            uv: Vec2::new(u_m, v_m - length_m * end as f32),
                            ..Corner::new(point(pair[end], side), normal, 1.0)
                        }
                    });
                faces.push(match (self.faceted, is_tube) {
                    (true, _) => Face::flat(&corners.map(|corner| corner.at)),
                    (_, true) => Face::new(corners, Mapping::Given),
                    // Only on something as large as a roof does it show which way v runs.
                    _ if length_m > 0.8 => Face::new(corners, Mapping::Flat),
                    _ => Face::new(corners, Mapping::Boxed),
                });
            }
            v_m -= length_m;
        }
        for (step, outward) in [(profile[0], -self.axis), (profile[profile.len() - 1], self.axis)] {
            if step.y > 0.0 && !self.open {
                let rim: Vec<Vec3> = (0..self.sides).map(|side| point(step, side)).collect();
                faces.push(Face::facing(&rim, outward));
            }
        }
        faces
    }
}

/// A tube with open ends, whose radius changes evenly along it.
pub(super) fn pipe(path: &[Vec3], radii_m: [f32; 2], sides: u32) -> Vec<Face> {
    let length_m: f32 = path.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    let mut right = across((path[1] - path[0]).normalize_or(Vec3::Y)).0;
    let mut gone_m = 0.0;
    let ring = |(index, &at): (usize, &Vec3)| -> Vec<Corner> {
        let (before, after) =
            (at - path[index.saturating_sub(1)], path[(index + 1).min(path.len() - 1)] - at);
        let axis = (before.normalize_or_zero() + after.normalize_or_zero()).normalize_or(Vec3::Y);
        right = right.reject_from_normalized(axis).normalize_or(axis.any_orthonormal_vector());
        gone_m += before.length();
        let radius_m = radii_m[0] + (radii_m[1] - radii_m[0]) * gone_m / length_m.max(1e-6);
        let corner = |side: u32| {
            let way = way(((side % sides) as f32 + 0.5) / sides as f32);
            let normal = right * way.x + axis.cross(right) * way.y;
            let u_m = side as f32 / sides as f32 * TAU * (radii_m[0] + radii_m[1]) / 2.0;
            Corner {
                uv: Vec2::new(u_m, -gone_m),
                ..Corner::new(at + normal * radius_m, normal, 1.0)
            }
        };
        (0..=sides).map(corner).collect()
    };
    let rings: Vec<_> = path.iter().enumerate().map(ring).collect();
    let mut faces = Vec::new();
    for pair in rings.windows(2) {
        faces.extend((0..sides as usize).map(|side| {
            let quad = [pair[0][side], pair[0][side + 1], pair[1][side + 1], pair[1][side]];
            Face::new(quad, Mapping::Given)
        }));
    }
    faces
}
