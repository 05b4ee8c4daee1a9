//! Turns a canvas into a chain of mips, and each of those into blocks.

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::{
    blocks,
    canvas::{Canvas, unit},
    light::Srgb,
};

/// How much of the normals' variance goes into roughness. Steps in height are drawn as cliffs one
/// texel wide, so all of it would make every surface matt from afar.
const VARIANCE_SHARE: f32 = 0.5;

#[derive(Clone, Copy, Default)]
struct Texel {
    colour: Vec3,
    roughness: f32,
    /// The normal over its z. Averaging this weighs normals by the area of surface that they
    /// stand for, and gives the same lean however finely the canvas was painted.
    lean: Vec2,
}

impl Texel {
    fn normal(&self) -> Vec3 {
        let normal = self.lean.extend(1.0);
        normal / normal.length()
    }

    fn average(four: [&Self; 4]) -> Self {
        let mean_normal = four.iter().map(|it| it.normal()).sum::<Vec3>() / 4.0;
        let variance = (1.0 - mean_normal.length_squared()).max(0.0);
        let roughness = four.iter().map(|it| it.roughness).sum::<f32>() / 4.0;
        // Variances add, and a microfacet lobe's is the fourth power of its roughness.
        let lobe = roughness * roughness * roughness * roughness + VARIANCE_SHARE * variance;
        Self {
            colour: four.iter().map(|it| it.colour).sum::<Vec3>() / 4.0,
            roughness: lobe.min(1.0).sqrt().sqrt(),
            lean: four.iter().map(|it| it.lean).sum::<Vec2>() / 4.0,
        }
    }
}

pub(super) struct Mip {
    rows: Vec<Vec<Texel>>,
}

impl Mip {
    pub(super) fn of(canvas: &Canvas) -> Self {
        let scale = canvas.scale;
        let per_metre = 0.5 / scale.texel_m();
        let row = |y: i32| {
            let [above, row, below] = [-1, 0, 1].map(|step| &canvas.rows[scale.wrap(y + step)]);
            let texel = |x: usize| {
                let [left, right] = [-1, 1].map(|step| row.height_m[scale.wrap(x as i32 + step)]);
                Texel {
                    colour: Vec3::from([0, 1, 2].map(|channel| unit(row.colour[channel][x]))),
                    roughness: unit(row.roughness[x]),
                    lean: Vec2::new(left - right, above.height_m[x] - below.height_m[x])
                        * per_metre,
                }
            };
            (0..scale.side).map(texel).collect()
        };
        Self { rows: (0..scale.side as i32).into_par_iter().map(row).collect() }
    }

    pub(super) fn side(&self) -> u32 {
        self.rows.len() as u32
    }

    pub(super) fn first_colour(&self) -> [f32; 3] {
        self.rows[0][0].colour.into()
    }

    pub(super) fn halved(&self) -> Self {
        let row = |pair: &[Vec<Texel>]| {
            let squares = pair[0].as_chunks().0.iter().zip(pair[1].as_chunks().0);
            squares.map(|([a, b], [c, d])| Texel::average([a, b, c, d])).collect()
        };
        Self { rows: self.rows.par_chunks_exact(2).map(row).collect() }
    }

    /// The bytes of a [`content::baked::Level`].
    pub(super) fn compressed(&self, srgb: &Srgb) -> Vec<u8> {
        let (last, blocks_a_side) = (self.rows.len() - 1, self.rows.len().div_ceil(4));
        let row_bytes = 16 * blocks_a_side;
        let mut bytes = vec![0; 2 * row_bytes * blocks_a_side];
        let (colours, normals) = bytes.split_at_mut(row_bytes * blocks_a_side);
        let rows = colours.par_chunks_mut(row_bytes).zip(normals.par_chunks_mut(row_bytes));
        rows.enumerate().for_each(|(y, (colours, normals))| {
            let pairs = colours.chunks_exact_mut(16).zip(normals.chunks_exact_mut(16));
            for (x, (colour, normal)) in pairs.enumerate() {
                // A mip smaller than a block repeats to fill it.
                let texels: [&Texel; 16] = std::array::from_fn(|i| {
                    &self.rows[(4 * y + i / 4) & last][(4 * x + i % 4) & last]
                });
                let encoded = |it: &Texel| it.colour.map(|light| f32::from(srgb.byte(light)));
                let normals = texels.map(|it| it.normal() * 127.5 + 127.5);
                colour[..8]
                    .copy_from_slice(&blocks::channel(texels.map(|it| it.roughness * 255.0)));
                colour[8..].copy_from_slice(&blocks::colour(&texels.map(encoded)));
                normal[..8].copy_from_slice(&blocks::channel(normals.map(|it| it.x)));
                normal[8..].copy_from_slice(&blocks::channel(normals.map(|it| it.y)));
            }
        });
        bytes
    }
}
