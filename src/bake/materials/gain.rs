//! Measures how much a mip adds to the one below, as a GPU would enlarge that in its place.

use content::baked::Layer;
use glam::Vec4;
use rayon::prelude::*;

/// Differences are in steps of an sRGB byte. This many is a gain of 1.
const FULL_GAIN_STEPS: f32 = 64.0;
/// A mip shows if it changes the whole picture by this much, or any one patch by the second, as a
/// hairline on a plain ground does.
const VISIBLE_OVERALL_STEPS: f32 = 1.0;
const VISIBLE_IN_A_PATCH_STEPS: f32 = 4.0;
const PATCH_SIDE: usize = 4;

/// A level of one layer before it is compressed, as rows of RGBA.
pub(super) type Rows = Vec<Vec<[u8; 4]>>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Gain {
    /// From 0 to 1.
    pub share: f32,
    pub is_visible: bool,
}

impl Gain {
    /// `below` has half the side of `mip`, which is at least a patch wide.
    pub(super) fn of(layer: Layer, mip: &Rows, below: &Rows) -> Self {
        let weights = weights(layer);
        let patches_in_band = |(index, band): (usize, &[Vec<[u8; 4]>])| {
            let mut squares = vec![0.0; mip.len() / PATCH_SIDE];
            for (row, y) in band.iter().zip(index * PATCH_SIDE..) {
                for (x, (&texel, blurred)) in row.iter().zip(enlarged_row(below, y)).enumerate() {
                    let error = (vector(texel) - blurred) * weights;
                    squares[x / PATCH_SIDE] += error.length_squared();
                }
            }
            squares.into_iter().map(|sum: f32| sum / PATCH_SIDE.pow(2) as f32)
        };
        // Gathered before they are summed, so that the sum does not depend on the threads.
        let squares: Vec<f32> =
            mip.par_chunks(PATCH_SIDE).enumerate().flat_map_iter(patches_in_band).collect();
        // The eye goes to the worst patches, so they are pooled by the fourth power.
        let fourths: f64 = squares.iter().map(|&square| f64::from(square * square)).sum();
        let overall_steps = (fourths / squares.len() as f64).sqrt().sqrt() as f32;
        let worst_steps = squares.into_iter().fold(0.0, f32::max).sqrt();
        Self {
            share: (overall_steps / FULL_GAIN_STEPS).min(1.0),
            is_visible: overall_steps >= VISIBLE_OVERALL_STEPS
                || worst_steps >= VISIBLE_IN_A_PATCH_STEPS,
        }
    }
}

/// What a step in each channel does to the lit picture. A step in grey is 1.
fn weights(layer: Layer) -> Vec4 {
    match layer {
        Layer::Colour => Vec4::new(0.55, 0.75, 0.37, 0.2),
        // Under a low sun, half a degree of lean moves a mid grey by about half a step.
        Layer::Normal => Vec4::new(0.4, 0.4, 0.0, 0.0),
    }
}

fn vector(texel: [u8; 4]) -> Vec4 {
    Vec4::from(texel.map(f32::from))
}

/// Row `y` of `rows` at twice their size, by a bilinear filter that wraps.
fn enlarged_row(rows: &Rows, y: usize) -> impl Iterator<Item = Vec4> {
    let last = rows.len() - 1;
    let nearest_two =
        move |at: usize| (at / 2, (at / 2 + if at % 2 == 1 { 1 } else { last }) & last);
    let (near, far) = nearest_two(y);
    let pairs = rows[near].iter().zip(&rows[far]);
    let row = Vec::from_iter(pairs.map(|(&near, &far)| vector(near).lerp(vector(far), 0.25)));
    (0..2 * rows.len()).map(nearest_two).map(move |(near, far)| row[near].lerp(row[far], 0.25))
}
