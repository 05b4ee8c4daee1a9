//! The square of points on which heights, footing and paths are all kept.

use glam::{UVec2, Vec2};

pub(crate) const SPACING_M: f32 = 2.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Lattice {
    side: u32,
}

impl Lattice {
    pub(crate) fn covering(size_m: f32) -> Self {
        Self { side: (size_m / SPACING_M).ceil() as u32 + 1 }
    }

    /// Points along one edge.
    pub fn side(self) -> u32 {
        self.side
    }

    pub(crate) fn point_count(self) -> usize {
        (self.side * self.side) as usize
    }

    /// From the centre to each edge.
    pub fn half_m(self) -> f32 {
        (self.side - 1) as f32 * SPACING_M / 2.0
    }

    pub fn index(self, point: UVec2) -> usize {
        (point.y * self.side + point.x) as usize
    }

    pub(crate) fn point(self, index: usize) -> UVec2 {
        UVec2::new(index as u32 % self.side, index as u32 / self.side)
    }

    pub fn place(self, index: usize) -> Vec2 {
        self.point(index).as_vec2() * SPACING_M - self.half_m()
    }

    pub(crate) fn is_border(self, index: usize) -> bool {
        let point = self.point(index);
        point.min_element() == 0 || point.max_element() == self.side - 1
    }

    /// A place in units of the spacing, from the north-west corner.
    pub(crate) fn scaled(self, at: Vec2) -> Vec2 {
        (at + self.half_m()) / SPACING_M
    }

    fn nearest_point(self, at: Vec2) -> UVec2 {
        (self.scaled(at) + 0.5).as_uvec2().min(UVec2::splat(self.side - 1))
    }

    pub(crate) fn nearest(self, at: Vec2) -> usize {
        self.index(self.nearest_point(at))
    }

    /// The values at the corners of the cell around `at` (north-west, north-east, south-west,
    /// south-east), and how far across the cell `at` lies.
    #[inline]
    pub(crate) fn cell(self, values: &[f32], at: Vec2) -> ([f32; 4], Vec2) {
        let scaled = self.scaled(at);
        let corner = scaled.as_uvec2().min(UVec2::splat(self.side - 2));
        let (north, south) = (self.index(corner), self.index(corner + UVec2::Y));
        let across = (scaled - corner.as_vec2()).clamp(Vec2::ZERO, Vec2::ONE);
        ([values[north], values[north + 1], values[south], values[south + 1]], across)
    }

    /// Every point of the rectangle that holds `from` and `to` with a margin around them.
    pub fn around(self, from: Vec2, to: Vec2, margin_m: f32) -> impl Iterator<Item = usize> {
        let (first, last) = self.corners(from, to, margin_m);
        (first.y..=last.y)
            .flat_map(move |y| (first.x..=last.x).map(move |x| self.index(UVec2::new(x, y))))
    }

    pub(super) fn count_around(self, from: Vec2, to: Vec2, margin_m: f32) -> usize {
        let (first, last) = self.corners(from, to, margin_m);
        (last - first + 1).element_product() as usize
    }

    fn corners(self, from: Vec2, to: Vec2, margin_m: f32) -> (UVec2, UVec2) {
        (self.nearest_point(from.min(to) - margin_m), self.nearest_point(from.max(to) + margin_m))
    }
}
