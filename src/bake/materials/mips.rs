//! Turns a canvas into a chain of mips, and each of those into blocks.

use content::baked::Layer;
use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::{
    blocks,
    canvas::{Canvas, unit},
    gain::Rows,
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

    /// From 0 to 255.
    fn stored_normal(&self) -> Vec3 {
        self.normal() * 127.5 + 127.5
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

    /// What the layer's blocks stand for.
    pub(super) fn rows(&self, layer: Layer, srgb: &Srgb) -> Rows {
        let byte = |value: f32| (value + 0.5) as u8;
        let bytes = |texel: &Texel| match layer {
            Layer::Colour => {
                let [red, green, blue] = texel.colour.to_array().map(|light| srgb.byte(light));
                [red, green, blue, byte(texel.roughness * 255.0)]
            }
            Layer::Normal => texel.stored_normal().extend(0.0).to_array().map(byte),
        };
        self.rows.par_iter().map(|row| row.iter().map(bytes).collect()).collect()
    }

    /// The layer's blocks.
    pub(super) fn compressed(&self, layer: Layer, srgb: &Srgb) -> Vec<u8> {
        let (last, blocks_a_side) = (self.rows.len() - 1, self.rows.len().div_ceil(4));
        let mut bytes = vec![0; 16 * blocks_a_side * blocks_a_side];
        bytes.par_chunks_mut(16 * blocks_a_side).enumerate().for_each(|(y, row)| {
            for (x, block) in row.chunks_exact_mut(16).enumerate() {
                // A mip smaller than a block repeats to fill it.
                let texels: [&Texel; 16] = std::array::from_fn(|i| {
                    &self.rows[(4 * y + i / 4) & last][(4 * x + i % 4) & last]
                });
                let halves = match layer {
                    Layer::Colour => {
                        let encoded = |it: &Texel| it.colour.map(|it| f32::from(srgb.byte(it)));
                        let roughness = texels.map(|it| it.roughness * 255.0);
                        [blocks::channel(roughness), blocks::colour(&texels.map(encoded))]
                    }
                    Layer::Normal => {
                        let normals = texels.map(Texel::stored_normal);
                        [0, 1].map(|axis| blocks::channel(normals.map(|it| it[axis])))
                    }
                };
                block.copy_from_slice(halves.as_flattened());
            }
        });
        bytes
    }
}
