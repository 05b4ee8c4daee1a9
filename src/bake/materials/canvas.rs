//! What layers are painted on. Each channel of a row is a slice of its own, so that loops vectorise.

use rayon::prelude::*;

/// How fine a canvas is.
#[derive(Debug, Clone, Copy)]
pub(super) struct Scale {
    /// A power of two.
    pub side: usize,
    pub tile_m: f32,
}

impl Scale {
    pub(super) fn texel_m(self) -> f32 {
        self.tile_m / self.side as f32
    }

    /// How far across the tile the middle of a texel is, from 0 to 1.
    pub(super) fn middle(self, index: usize) -> f32 {
        (index as f32 + 0.5) / self.side as f32
    }

    pub(super) fn wrap(self, index: i32) -> usize {
        index as usize & (self.side - 1)
    }
}

pub(super) struct Canvas {
    pub scale: Scale,
    pub rows: Vec<Row>,
}

#[derive(Clone)]
pub(super) struct Row {
    /// In linear light.
    pub colour: [Vec<f32>; 3],
    pub height_m: Vec<f32>,
    pub roughness: Vec<f32>,
    /// The dice of the cell or brick that was last painted here.
    pub element: Vec<u32>,
}

impl Canvas {
    pub(super) fn new(scale: Scale) -> Self {
        let filled = |value: f32| vec![value; scale.side];
        let row = Row {
            colour: [0.216; 3].map(filled),
            height_m: filled(0.0),
            roughness: filled(0.9),
            element: vec![0; scale.side],
        };
        Self { scale, rows: vec![row; scale.side] }
    }
}

/// One number for each texel of a tile.
pub(super) struct Plane {
    scale: Scale,
    values: Vec<f32>,
}

impl Plane {
    /// `fill` is given each row's index and zeros.
    pub(super) fn from_rows(scale: Scale, fill: impl Fn(usize, &mut [f32]) + Sync) -> Self {
        let mut plane = Self { scale, values: vec![0.0; scale.side * scale.side] };
        plane.rows_mut().enumerate().for_each(|(y, row)| fill(y, row));
        plane
    }

    pub(super) fn rows_mut(&mut self) -> rayon::slice::ChunksMut<'_, f32> {
        self.values.par_chunks_mut(self.scale.side)
    }

    /// Rows beyond the edge wrap round.
    pub(super) fn row(&self, y: i32) -> &[f32] {
        &self.values[self.scale.wrap(y) * self.scale.side..][..self.scale.side]
    }

    /// Blends the four nearest texels. `u` and `v` are in tiles, and over -1.
    pub(super) fn at(&self, u: f32, v: f32) -> f32 {
        let split = |along: f32| {
            let texels = (along + 2.0) * self.scale.side as f32 - 0.5;
            (texels as i32, texels - texels as i32 as f32)
        };
        let ((x, right), (y, down)) = (split(u), split(v));
        let (near, far) = (self.scale.wrap(x), self.scale.wrap(x + 1));
        let across = |row: &[f32]| mix(row[near], row[far], right);
        mix(across(self.row(y)), across(self.row(y + 1)), down)
    }
}

pub(super) fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// Clamps to 0..=1.
pub(super) fn unit(value: f32) -> f32 {
    value.clamp(0.0, 1.0)
}

/// Rises smoothly from 0 to 1 as `value` does.
pub(super) fn ease(value: f32) -> f32 {
    let value = unit(value);
    value * value * (3.0 - 2.0 * value)
}

/// The fraction of a number, without the library call that `floor` is on older processors.
pub(super) fn fraction(value: f32) -> f32 {
    let rest = value - value as i32 as f32;
    if rest < 0.0 { rest + 1.0 } else { rest }
}
