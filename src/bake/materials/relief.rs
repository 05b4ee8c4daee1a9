//! Patterns that read the height painted so far, for shading, wear and dirt.

use serde::{Deserialize, Serialize};

use super::{
    canvas::{Canvas, Plane, Row, ease, mix, unit},
    pattern::{Field, Strip},
};

/// Compares each texel's height with that of its surroundings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Relief {
    pub radius_m: f32,
    /// The difference that has most of the effect.
    pub depth_m: f32,
    /// Looks up the tile for the surroundings, so that ledges are lit and cast shadows.
    #[serde(default)]
    pub from_above: f32,
}

#[derive(Clone, Copy)]
pub(super) enum Reading {
    /// Covers everything, and picks from hollows at 0 to edges at 1.
    Both,
    Hollows,
    Edges,
}

pub(super) struct ReliefField {
    reading: Reading,
    depth_m: f32,
    /// The heights, blurred along u only.
    smeared: Plane,
    /// The rows that finish the blur, by their offset.
    taps: Vec<(i32, f32)>,
}

impl ReliefField {
    pub(super) fn new(relief: &Relief, reading: Reading, canvas: &Canvas) -> Self {
        let scale = canvas.scale;
        let radius = (relief.radius_m / scale.texel_m()).min(scale.side as f32 / 16.0);
        let smeared =
            Plane::from_rows(scale, |y, out| smear(&canvas.rows[y].height_m, radius, out));
        // A tent, so that the effect fades with distance and leaves no band.
        let (middle, reach) = (-relief.from_above * radius, (1.4 * radius).max(0.7) + 0.5);
        let weight = |offset: i32| (reach - (offset as f32 - middle).abs()).max(0.0);
        let offsets = (middle - reach) as i32..=(middle + reach) as i32;
        let total: f32 = offsets.clone().map(weight).sum();
        let taps = offsets.map(|offset| (offset, weight(offset) / total)).collect();
        Self { reading, depth_m: relief.depth_m, smeared, taps }
    }
}

/// A wrapping box blur whose radius need not be whole.
fn smear(row: &[f32], radius: f32, out: &mut [f32]) {
    let (whole, last) = (radius as usize, row.len() - 1);
    let (rest, scale) = (radius - whole as f32, 1.0 / (2.0 * radius + 1.0));
    let at = |index: usize| row[index & last];
    let first = row.len() - whole;
    let mut sum: f32 = (0..=2 * whole).map(|step| at(first + step)).sum();
    for (x, out) in out.iter_mut().enumerate() {
        let next = at(x + whole + 1);
        *out = (sum + rest * (at(first + x - 1) + next)) * scale;
        sum += next - at(first + x);
    }
}

impl Field for ReliefField {
    fn fill(&self, y: usize, beneath: &Row, strip: &mut Strip) {
        strip.pick.copy_from_slice(&beneath.height_m);
        for &(offset, weight) in &self.taps {
            for (proud_m, near_m) in strip.pick.iter_mut().zip(self.smeared.row(y as i32 + offset))
            {
                *proud_m -= weight * near_m;
            }
        }
        for (pick, cover) in strip.pick.iter_mut().zip(&mut strip.cover) {
            let proud = *pick / (*pick * *pick + 0.5 * self.depth_m * self.depth_m).sqrt();
            (*pick, *cover) = match self.reading {
                Reading::Both => (mix(0.5, 1.0, proud), 1.0),
                Reading::Hollows => (unit(-proud), ease(-1.2 * proud)),
                Reading::Edges => (unit(proud), ease(1.2 * proud)),
            };
        }
    }
}

/// Everything on one side of a height.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Contour {
    pub height_m: f32,
    /// The span of heights over which it fades.
    pub soft_m: f32,
}

impl Contour {
    pub(super) fn reversed(self) -> Self {
        Self { soft_m: -self.soft_m, ..self }
    }
}

impl Field for Contour {
    fn fill(&self, _: usize, beneath: &Row, strip: &mut Strip) {
        let texels = strip.cover.iter_mut().zip(&mut strip.pick);
        for ((cover, pick), height_m) in texels.zip(&beneath.height_m) {
            let past = (height_m - self.height_m) / self.soft_m;
            (*cover, *pick) = (ease(0.5 + past), past / 3.0);
        }
    }
}
