//! Tiling fractal noise, a row at a time, with no more detail than the canvas can hold.

use serde::{Deserialize, Serialize};

use super::{
    canvas::{Plane, Row, Scale, ease, fraction, mix, unit},
    dice::Dice,
    pattern::{Field, Strip},
};

/// Not 2, so that the lattices of the octaves do not line up.
const LACUNARITY: f32 = 2.13;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Noise {
    /// The width of the largest blots.
    pub size_m: f32,
    /// Their height over their width.
    pub tall: f32,
    pub octaves: u32,
    /// How strong each octave is beside the last.
    pub grit: f32,
    /// Folds it into sharp crests.
    pub ridged: bool,
    /// Below 1, only about this share of the tile is covered, in patches.
    pub cover: f32,
    /// How gradually a patch ends.
    pub soft: f32,
    /// Shows each cell or brick beneath a different part of the noise.
    pub per_element: bool,
    /// Breaks it into this many squares a side.
    pub blocks: u32,
}

impl Default for Noise {
    fn default() -> Self {
        Self {
            size_m: 0.5,
            tall: 1.0,
            octaves: 4,
            grit: 0.5,
            ridged: false,
            cover: 1.0,
            soft: 0.0,
            per_element: false,
            blocks: 0,
        }
    }
}

/// Noise with a mean of 0 and a variance of about 1.
pub(super) struct Fractal {
    scale: Scale,
    octaves: Vec<Octave>,
    ridged: bool,
    /// The variance of the noise inside one texel.
    blur: f32,
}

struct Octave {
    cells: [u32; 2],
    weight: f32,
    shift_v: f32,
    dice: Dice,
    /// For each texel of a row: its lattice column, how far through that it is, and that eased.
    column: Vec<u32>,
    through: Vec<f32>,
    eased: Vec<f32>,
}

impl Fractal {
    pub(super) fn new(noise: &Noise, scale: Scale, dice: Dice) -> Self {
        let steps = || {
            let first = (scale.tile_m / noise.size_m, 1.0_f32);
            let next =
                |&(cells, weight): &(f32, f32)| Some((cells * LACUNARITY, weight * noise.grit));
            std::iter::successors(Some(first), next).take(noise.octaves as usize)
        };
        let total = steps().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
        let (mut octaves, mut blur) = (Vec::new(), 0.0);
        for (index, (across, weight)) in (0..).zip(steps()) {
            let cells = [across, across / noise.tall].map(|cells| (cells.round() as u32).max(1));
            let cells_a_texel = cells[0].max(cells[1]) as f32 / scale.side as f32;
            let (weight, kept) = (weight / total, unit((0.8 - cells_a_texel) / 0.4));
            blur += weight * weight * mix(1.0, 0.6 * cells_a_texel * cells_a_texel, kept * kept);
            if kept > 0.0 {
                octaves.push(Octave::new(cells, weight * kept, scale, dice.of(index)));
            }
        }
        Self { scale, octaves, ridged: noise.ridged, blur }
    }

    pub(super) fn row(&self, y: usize, out: &mut [f32]) {
        out.fill(0.0);
        for octave in &self.octaves {
            let (v, weight) = (self.scale.middle(y), octave.weight);
            if self.ridged {
                // The constants give the folded noise the same mean and variance.
                octave.add(v, out, |value| weight * (0.8 - value.abs()) * 1.66);
            } else {
                octave.add(v, out, |value| weight * value);
            }
        }
    }
}

impl Octave {
    fn new(cells: [u32; 2], weight: f32, scale: Scale, mut dice: Dice) -> Self {
        let (shift_u, shift_v) = (dice.share(), dice.share());
        let places = || (0..scale.side).map(|x| scale.middle(x) * cells[0] as f32 + shift_u);
        let column = places().map(|place| place as u32).collect();
        let through = places().map(fraction).collect();
        let eased = places().map(|place| ease(fraction(place))).collect();
        Self { cells, weight, shift_v, dice, column, through, eased }
    }

    /// Each lattice point has a value and a slope; either alone would show the lattice.
    fn add(&self, v: f32, out: &mut [f32], shape: impl Fn(f32) -> f32) {
        let [columns, rows] = self.cells;
        let place = v * rows as f32 + self.shift_v;
        let (down, eased_down) = (fraction(place), ease(fraction(place)));
        let [upper, lower] = [0, 1].map(|step| self.dice.of((place as u32 + step) % rows));
        let corner = |row: Dice, column: u32, down: f32| {
            let bits = row.of(column).0 as i32;
            let signed = |shift: i32| ((bits >> shift) & 1023) as f32 / 128.0 - 4.0;
            [0.35 * signed(0) + signed(10) * down, signed(20)]
        };
        // Along this row, each column of the lattice comes down to a value and a slope.
        let mut posts = Vec::with_capacity(columns as usize + 3);
        posts.extend((0..columns).map(|column| {
            let (above, below) = (corner(upper, column, down), corner(lower, column, down - 1.0));
            [mix(above[0], below[0], eased_down), mix(above[1], below[1], eased_down)]
        }));
        (0..3).for_each(|index| posts.push(posts[index]));
        let between = |left: [f32; 2], right: [f32; 2], through: f32, eased: f32| {
            shape(mix(left[0] + left[1] * through, right[0] + right[1] * (through - 1.0), eased))
        };
        // Four texels at a time, so that the arithmetic is done in one vector.
        let places = self.through.as_chunks::<4>().0.iter().zip(self.eased.as_chunks::<4>().0);
        let texels = out.as_chunks_mut::<4>().0.iter_mut().zip(self.column.as_chunks::<4>().0);
        for ((out, columns), (through, eased)) in texels.zip(places) {
            if columns[0] == columns[3] {
                let (left, right) = (posts[columns[0] as usize], posts[columns[0] as usize + 1]);
                *out = std::array::from_fn(|i| out[i] + between(left, right, through[i], eased[i]));
            } else {
                *out = std::array::from_fn(|i| {
                    let column = columns[i] as usize;
                    out[i] + between(posts[column], posts[column + 1], through[i], eased[i])
                });
            }
        }
    }
}

pub(super) struct NoiseField<'a> {
    noise: &'a Noise,
    fractal: Fractal,
    /// The whole tile, where the noise is not read in order.
    plane: Option<Plane>,
}

impl<'a> NoiseField<'a> {
    pub(super) fn new(noise: &'a Noise, is_warped: bool, scale: Scale, dice: Dice) -> Self {
        let fractal = Fractal::new(noise, scale, dice);
        let plane = (is_warped || noise.per_element || noise.blocks > 0)
            .then(|| Plane::from_rows(scale, |y, row| fractal.row(y, row)));
        Self { noise, fractal, plane }
    }

    fn gather(&self, plane: &Plane, elements: &[u32], strip: &mut Strip) {
        let blocks = self.noise.blocks as f32;
        for (x, value) in strip.relief.iter_mut().enumerate() {
            let (mut u, mut v) = (strip.u[x], strip.v[x]);
            if blocks > 0.0 {
                [u, v] = [u, v].map(|along| (along * blocks) as i32 as f32 / blocks);
            }
            if self.noise.per_element {
                u += f32::from(elements[x] as u8) / 256.0;
                v += f32::from((elements[x] >> 8) as u8) / 256.0;
            }
            *value = plane.at(u, v);
        }
    }
}

impl Field for NoiseField<'_> {
    fn fill(&self, y: usize, beneath: &Row, strip: &mut Strip) {
        match &self.plane {
            Some(plane) => self.gather(plane, &beneath.element, strip),
            None => self.fractal.row(y, &mut strip.relief),
        }
        let Noise { cover: share, soft, blocks, .. } = *self.noise;
        let texels = strip.relief.iter_mut().zip(&mut strip.pick).zip(&mut strip.cover);
        if share >= 1.0 {
            for ((value, pick), cover) in texels {
                *value *= 0.25;
                (*pick, *cover) = (0.5 + *value, 1.0);
            }
            return;
        }
        // The logistic curve is close to the normal distribution's.
        let shore = libm::logf((1.0 - share) / share.max(1e-9)) / 1.7;
        // Detail too fine to draw softens the edge instead, so patches weigh the same at any scale.
        let blur = if blocks > 0 { 0.0 } else { self.fractal.blur };
        let sharpness = 1.0 / (9.0 * soft * soft + 18.0 * blur + 1e-6).sqrt();
        for ((value, pick), cover) in texels {
            let inland = *value - shore;
            (*pick, *cover) = (unit(inland), ease(0.5 + inland * sharpness));
            *value = 0.5 + 0.5 * *pick;
        }
    }
}
