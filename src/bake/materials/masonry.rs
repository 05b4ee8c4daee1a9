//! What cells and bricks share: elements that differ, and the joints between them.

use glam::{Vec2, Vec4};

use super::{
    canvas::{Scale, unit},
    dice::Dice,
};

/// What sets one element apart.
#[derive(Clone, Copy)]
pub(super) struct Element {
    pub id: u32,
    pub pick: f32,
    pub height: f32,
    pub lean: Vec2,
}

impl Element {
    pub(super) fn new(mut dice: Dice, lift: f32, tilt: f32) -> Self {
        let (pick, height) = (dice.share(), 1.0 - lift * dice.share());
        let lean = Vec2::new(dice.signed(), dice.signed()) * tilt;
        Self { id: dice.0, pick, height, lean }
    }
}

/// How an element ends.
pub(super) struct Rim {
    half_gap_m: f32,
    round_m: f32,
    bevels_a_metre: f32,
    texels_a_metre: f32,
}

impl Rim {
    pub(super) fn new(gap_m: f32, bevel_m: f32, round_m: f32, scale: Scale) -> Self {
        let (bevels_a_metre, texels_a_metre) = (1.0 / bevel_m.max(1e-6), 1.0 / scale.texel_m());
        Self { half_gap_m: gap_m / 2.0, round_m, bevels_a_metre, texels_a_metre }
    }

    /// The cover and the bevel's height, from the distances to the joints round a texel.
    pub(super) fn at<const N: usize>(&self, joints_m: [Vec4; N]) -> (f32, f32) {
        let nearest_m = joints_m.into_iter().fold(Vec4::MAX, Vec4::min).min_element().max(0.0);
        let reach_m = self.round_m + self.half_gap_m;
        let mut inside_m = nearest_m - self.half_gap_m;
        if nearest_m < reach_m {
            let corner = joints_m.map(|it| (reach_m - it).max(Vec4::ZERO).length_squared());
            inside_m = self.round_m - corner.iter().sum::<f32>().sqrt();
        }
        // A texel wider than the gap also holds some of the neighbour.
        let neighbour = unit(0.5 - (nearest_m + self.half_gap_m) * self.texels_a_metre);
        let cover = unit(0.5 + inside_m * self.texels_a_metre) + neighbour;
        let short = 1.0 - unit(inside_m * self.bevels_a_metre);
        (cover.min(1.0), 1.0 - short * short)
    }
}
