//! A closed shape of flat sides, whose edges can be bevelled or smoothed.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::models::face::{Corner, Face, Mapping, area_of};

/// How much lighter a bevel is, as if a painter had dry-brushed it.
const DRY_BRUSH: f32 = 1.4;
/// Sides whose normals agree more than this are one curved surface.
const SMOOTH_COSINE: f32 = 0.55;

#[derive(Default)]
pub(super) struct Polyhedron {
    points: Vec<Vec3>,
    /// Anticlockwise from outside.
    sides: Vec<Vec<usize>>,
}

impl Polyhedron {
    /// A skin over rings of equally many corners, closed at both ends.
    pub(super) fn over(rings: &[Vec<Vec3>]) -> Self {
        let count = rings[0].len();
        let mut sides: Vec<Vec<Vec3>> = vec![rings[0].iter().rev().copied().collect()];
        for pair in rings.windows(2) {
            sides.extend((0..count).map(|corner| {
                let next = (corner + 1) % count;
                vec![pair[0][corner], pair[0][next], pair[1][next], pair[1][corner]]
            }));
        }
        sides.push(rings[rings.len() - 1].clone());
        let volume = |side: &Vec<Vec3>| area_of(side.iter().copied()).dot(side[0] - rings[0][0]);
        if sides.iter().map(volume).sum::<f32>() < 0.0 {
            sides.iter_mut().for_each(|side| side.reverse());
        }
        Self::of(&sides)
    }

    pub(super) fn of(sides: &[Vec<Vec3>]) -> Self {
        let mut shape = Self::default();
        for side in sides {
            let mut indices: Vec<usize> = side.iter().map(|&at| shape.index_of(at)).collect();
            indices.dedup();
            if indices.first() == indices.last() {
                indices.pop();
            }
            shape.sides.extend((indices.len() >= 3).then_some(indices));
        }
        shape
    }

    fn index_of(&mut self, at: Vec3) -> usize {
        self.points.iter().rposition(|point| point.distance_squared(at) < 1e-6).unwrap_or_else(
            || {
                self.points.push(at);
                self.points.len() - 1
            },
        )
    }

    fn area(&self, side: &[usize]) -> Vec3 {
        area_of(side.iter().map(|&index| self.points[index]))
    }

    /// Each side shrinks, and strips close the gaps. A strip takes its normals from the sides that
    /// it joins, so that it is lit as a rounded edge.
    pub(super) fn bevelled(&self, bevel_m: f32) -> Vec<Face> {
        let mut faces = Vec::new();
        // By an edge's two points, its two corners in the side that it belongs to.
        let mut edges = BTreeMap::new();
        for side in &self.sides {
            let corners = self.shrunk(side, bevel_m);
            for index in (0..side.len()).filter(|_| bevel_m > 0.0) {
                let next = (index + 1) % side.len();
                edges.insert((side[index], side[next]), [corners[index], corners[next]]);
            }
            faces.extend(Face::new(corners, Mapping::Flat).into_convex());
        }
        let mut tips = vec![Vec::new(); self.points.len()];
        for (&(from, to), &[start, end]) in &edges {
            tips[from].push(start);
            if let Some(&[other_start, other_end]) = edges.get(&(to, from)).filter(|_| from < to) {
                let strip = Face::new([end, start, other_end, other_start], Mapping::Flat);
                let is_raised = start.normal.dot(other_end.at - start.at) < -0.1 * bevel_m;
                faces.push(strip.shaded(if is_raised { DRY_BRUSH } else { 1.0 }));
            }
        }
        for (mut tip, &point) in tips.into_iter().zip(&self.points).filter(|it| it.0.len() >= 3) {
            let outward = tip.iter().map(|it| it.normal).sum::<Vec3>().normalize_or(Vec3::Y);
            let (right, up) = outward.any_orthonormal_pair();
            let middle =
                tip.iter().map(|it| it.at - point).sum::<Vec3>() / tip.len() as f32 + point;
            let angle =
                |it: &Corner| libm::atan2f((it.at - middle).dot(up), (it.at - middle).dot(right));
            tip.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
            faces.push(Face::smooth(tip, Mapping::Flat).shaded(DRY_BRUSH));
        }
        faces
    }

    fn shrunk(&self, side: &[usize], by_m: f32) -> Vec<Corner> {
        let normal = self.area(side).normalize_or(Vec3::Y);
        let point = |index: usize| self.points[side[index % side.len()]];
        let corner = |index: usize| {
            let at = point(index);
            let (before, after) = (at - point(index + side.len() - 1), point(index + 1) - at);
            let [first, second] =
                [before, after].map(|edge| normal.cross(edge).normalize_or_zero());
            let mitre = (first + second) / (1.0 + first.dot(second)).max(0.2) * by_m;
            let room_m = before.length().min(after.length()) * 0.55;
            Corner::new(at + mitre.clamp_length_max(room_m), normal, 1.0)
        };
        (0..side.len()).map(corner).collect()
    }

    pub(super) fn smoothed(&self) -> Vec<Face> {
        let mut normals_at = vec![Vec::new(); self.points.len()];
        for side in &self.sides {
            let normal = self.area(side).normalize_or_zero();
            side.iter().for_each(|&index| normals_at[index].push(normal));
        }
        let face = |side: &Vec<usize>| {
            let own = self.area(side).normalize_or(Vec3::Y);
            let corner = |&index: &usize| {
                let alike = normals_at[index].iter().filter(|it| it.dot(own) > SMOOTH_COSINE);
                Corner::new(self.points[index], alike.sum::<Vec3>().normalize_or(own), 1.0)
            };
            Face::new(side.iter().map(corner).collect::<Vec<_>>(), Mapping::Boxed).into_convex()
        };
        self.sides.iter().flat_map(face).collect()
    }
}
