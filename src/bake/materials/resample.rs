//! Scales pictures in linear light, to shrink a large one or to lay one on a canvas.

use glam::Vec4;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Image,
    canvas::{Row, Scale, fraction},
    light::Srgb,
    pattern::{Field, Strip},
};

/// A user's picture in a recipe.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Decal {
    pub id: String,
    #[serde(default = "once")]
    pub repeats: (u32, u32),
    /// The share of each repeat that it spans, keeping its shape. Without one it fills the repeat.
    #[serde(default)]
    pub size: Option<f32>,
}

fn once() -> (u32, u32) {
    (1, 1)
}

/// The picture's pixels that make up one new pixel along an axis, and their weights.
type Taps = Vec<(usize, f32)>;

/// A box `span` pixels wide at `middle`. At its least, 1, that is linear interpolation.
fn taps(middle: f32, span: f32, pixels: u32, wraps: bool) -> Taps {
    let span = span.max(1.0);
    let (from, to, pixels) = (middle - span / 2.0, middle + span / 2.0, pixels as i32);
    let (mut first, mut end) = (from.floor() as i32, to.ceil() as i32);
    if !wraps {
        (first, end) = (first.max(0), end.min(pixels));
    }
    let weight = |pixel: i32| (to.min(pixel as f32 + 1.0) - from.max(pixel as f32)) / span;
    (first..end).map(|pixel| (pixel.rem_euclid(pixels) as usize, weight(pixel))).collect()
}

struct Sampler<'a> {
    image: &'a Image,
    srgb: Srgb,
    columns: Vec<Taps>,
    rows: Vec<Taps>,
}

impl Sampler<'_> {
    /// Each pixel's light and alpha. Clear pixels lend no colour to their neighbours.
    fn row(&self, y: usize) -> impl Iterator<Item = ([f32; 3], f32)> {
        let width = self.image.width as usize;
        let mut blended = vec![Vec4::ZERO; width];
        for &(row, weight) in &self.rows[y] {
            let pixels = &self.image.rgba.as_chunks::<4>().0[row * width..];
            for (sum, &[red, green, blue, alpha]) in blended.iter_mut().zip(pixels) {
                let [red, green, blue] = [red, green, blue].map(|byte| self.srgb.light(byte));
                *sum += Vec4::new(red, green, blue, 1.0) * (weight * f32::from(alpha) / 255.0);
            }
        }
        self.columns.iter().map(move |taps| {
            let sum: Vec4 = taps.iter().map(|&(x, weight)| blended[x] * weight).sum();
            ((sum.truncate() / sum.w.max(1e-9)).into(), sum.w.min(1.0))
        })
    }
}

pub(super) fn shrunk(image: &Image, width: u32, height: u32) -> Image {
    let axis = |from: u32, to: u32| {
        let span = from as f32 / to as f32;
        (0..to).map(|index| taps((index as f32 + 0.5) * span, span, from, false)).collect()
    };
    let (columns, rows) = (axis(image.width, width), axis(image.height, height));
    let sampler = Sampler { image, srgb: Srgb::new(), columns, rows };
    let mut rgba = vec![0; 4 * (width * height) as usize];
    rgba.par_chunks_mut(4 * width as usize).enumerate().for_each(|(y, row)| {
        for (pixel, (light, alpha)) in row.as_chunks_mut().0.iter_mut().zip(sampler.row(y)) {
            let [red, green, blue] = light.map(|light| sampler.srgb.byte(light));
            *pixel = [red, green, blue, (alpha * 255.0 + 0.5) as u8];
        }
    });
    Image { width, height, rgba }
}

pub(super) struct DecalField<'a>(Sampler<'a>);

impl<'a> DecalField<'a> {
    pub(super) fn new(decal: &Decal, image: &'a Image, scale: Scale) -> Self {
        let (across, down) = decal.repeats;
        // Where it keeps its shape, this many of its pixels would span the tile.
        let pixels_a_tile =
            decal.size.map(|size| (image.width * across).max(image.height * down) as f32 / size);
        let axis = |pixels: u32, repeats: u32| {
            let pixels_a_tile = pixels_a_tile.unwrap_or((pixels * repeats) as f32);
            let taps = |index: usize| {
                let from_middle = fraction(scale.middle(index) * repeats as f32) - 0.5;
                let middle = pixels as f32 / 2.0 + from_middle * pixels_a_tile / repeats as f32;
                taps(middle, pixels_a_tile / scale.side as f32, pixels, decal.size.is_none())
            };
            (0..scale.side).map(taps).collect()
        };
        let (columns, rows) = (axis(image.width, across), axis(image.height, down));
        Self(Sampler { image, srgb: Srgb::new(), columns, rows })
    }
}

impl Field for DecalField<'_> {
    fn fill(&self, y: usize, _: &Row, strip: &mut Strip) {
        for (x, (light, alpha)) in self.0.row(y).enumerate() {
            let brightness = (0.21 * light[0] + 0.72 * light[1] + 0.07 * light[2]).sqrt();
            (strip.colour[x], strip.cover[x]) = (light, alpha);
            (strip.pick[x], strip.relief[x]) = (brightness, brightness);
        }
    }
}
