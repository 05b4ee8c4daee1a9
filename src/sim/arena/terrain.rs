//! The ground: its height anywhere, and where a line meets it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::lattice::{Lattice, SPACING_M};
use crate::geometry::Crossing;

const STRIDE_M: f32 = 8.0;

/// Each cell is two flat triangles, split from its north-west to its south-east corner. A mesh
/// that is split the same way shows exactly what shells hit.
#[derive(Debug, Clone)]
pub struct Terrain {
    pub lattice: Lattice,
    pub heights_m: Vec<f32>,
    /// How much of a road each point is, from 0 to 1.
    pub roads: Vec<f32>,
    pub water_level_m: Option<f32>,
    /// For each point, the highest ground within half a stride of its cell.
    ceilings_m: Vec<f32>,
}

impl Terrain {
    pub(super) fn new(
        lattice: Lattice,
        heights_m: Vec<f32>,
        roads: Vec<f32>,
        water_level_m: Option<f32>,
    ) -> Self {
        let highest_along = |values: &[f32], way: Vec2| -> Vec<f32> {
            let highest = |index: usize| {
                let (at, reach) = (lattice.place(index), way * (STRIDE_M / 2.0 + SPACING_M));
                let line = lattice.around(at - reach, at + reach, 0.0);
                line.map(|near| values[near]).fold(f32::MIN, f32::max)
            };
            (0..values.len()).map(highest).collect()
        };
        let ceilings_m = highest_along(&highest_along(&heights_m, Vec2::X), Vec2::Y);
        Self { lattice, heights_m, roads, water_level_m, ceilings_m }
    }

    /// The height of the cell's first corner, and the rise eastward and southward across it.
    fn triangle(&self, at: Vec2) -> (f32, Vec2, Vec2) {
        let ([nw, ne, sw, se], across) = self.lattice.cell(&self.heights_m, at);
        let rise = if across.x > across.y {
            Vec2::new(ne - nw, se - ne)
        } else {
            Vec2::new(se - sw, sw - nw)
        };
        (nw, rise, across)
    }

    /// Beyond the edge, the height at the edge.
    pub fn height_m(&self, at: Vec2) -> f32 {
        let (corner_m, rise, across) = self.triangle(at);
        corner_m + rise.dot(across)
    }

    pub fn ground(&self, at: Vec2) -> Vec3 {
        Vec3::new(at.x, self.height_m(at), at.y)
    }

    pub fn normal(&self, at: Vec2) -> Vec3 {
        let (_, rise, _) = self.triangle(at);
        Vec3::new(-rise.x, SPACING_M, -rise.y).normalize()
    }

    /// 0 on dry land.
    pub fn water_depth_m(&self, at: Vec2) -> f32 {
        self.water_level_m.map_or(0.0, |level_m| (level_m - self.height_m(at)).max(0.0))
    }

    /// The steepest rise per metre from a point of the lattice, which must not be on its border.
    pub(crate) fn steepness(&self, index: usize) -> f32 {
        let rise = |step: usize| {
            let from_here = |other: usize| (self.heights_m[other] - self.heights_m[index]).abs();
            from_here(index - step).max(from_here(index + step))
        };
        Vec2::new(rise(1), rise(self.lattice.side() as usize)).length() / SPACING_M
    }

    /// Exact at any length. Most of a line of sight is well above the ground, and is only strode over.
    pub(crate) fn cast(&self, from: Vec3, to: Vec3) -> Option<Crossing> {
        let strides = (from.xz().distance(to.xz()) / STRIDE_M).ceil().max(1.0);
        let step = (to - from) / strides;
        (0..strides as u32).find_map(|stride| {
            let start = from + step * stride as f32;
            let ceiling_m = self.ceilings_m[self.lattice.nearest((start + step / 2.0).xz())];
            if start.y + step.y.min(0.0) > ceiling_m {
                return None;
            }
            let crossing = self.cast_closely(start, start + step)?;
            Some(Crossing { along: (stride as f32 + crossing.along) / strides, ..crossing })
        })
    }

    /// The ground under a line bends only where the line crosses a triangle's edge, so those are
    /// the only places to look.
    fn cast_closely(&self, from: Vec3, to: Vec3) -> Option<Crossing> {
        let start = self.lattice.scaled(from.xz());
        let span = self.lattice.scaled(to.xz()) - start;
        let mut edges = [
            Edges::new(start.x, span.x),
            Edges::new(start.y, span.y),
            Edges::new(start.x - start.y, span.x - span.y),
        ];
        let altitude_m = |along: f32| {
            let point = from.lerp(to, along);
            point.y - self.height_m(point.xz())
        };
        let (mut along, mut above_m) = (0.0, altitude_m(0.0));
        while above_m > 0.0 {
            if along >= 1.0 {
                return None;
            }
            let next = edges.iter().map(|edges| edges.next).fold(1.0, f32::min);
            edges.iter_mut().for_each(|edges| edges.pass(next));
            let next_above_m = altitude_m(next);
            let part = if next_above_m < 0.0 { above_m / (above_m - next_above_m) } else { 1.0 };
            along = if part < 1.0 { along + (next - along) * part } else { next };
            above_m = next_above_m;
        }
        Some(Crossing { along, normal: self.normal(from.lerp(to, along).xz()) })
    }
}

/// Where a line crosses one family of parallel edges.
struct Edges {
    next: f32,
    step: f32,
}

impl Edges {
    fn new(start: f32, span: f32) -> Self {
        if span.abs() < 1e-6 {
            return Self { next: f32::MAX, step: 0.0 };
        }
        let first = if span > 0.0 { start.floor() + 1.0 } else { start.ceil() - 1.0 };
        Self { next: (first - start) / span, step: span.abs().recip() }
    }

    fn pass(&mut self, along: f32) {
        if self.next <= along {
            self.next += self.step;
        }
    }
}
