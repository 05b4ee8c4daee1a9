//! Time spent in each place, and its colour.

use glam::Vec3;
use sim::{Lattice, smoothstep};

use crate::canvas::rgb;

/// From cold to hot. Each is lighter than the last, so they keep their order in grey.
const COLOURS: [u32; 6] = [0x3d2a8c, 0x7d2a9c, 0xc43a7c, 0xf2683c, 0xfdb52e, 0xfff8c4];
const BLUR: [f32; 7] = [0.02, 0.095, 0.23, 0.31, 0.23, 0.095, 0.02];
/// Heat is counted for a square of this side.
pub(crate) const SQUARE_M: f32 = 10.0;

pub(crate) struct Heat {
    /// For each point of the lattice, the seconds spent in a square that is as busy as it.
    pub seconds: Vec<f32>,
    hottest_s: f32,
}

impl Heat {
    pub(crate) fn new(lattice: Lattice, presence_s: &[f32]) -> Self {
        let side = lattice.side() as usize;
        let blurred = |values: &[f32], step: usize| -> Vec<f32> {
            let at = |index: usize| {
                let along = index / step % side;
                let taps = BLUR
                    .iter()
                    .enumerate()
                    .filter(|(tap, _)| (3..side + 3).contains(&(along + tap)));
                taps.map(|(tap, weight)| values[index + tap * step - 3 * step] * weight).sum()
            };
            (0..values.len()).map(at).collect()
        };
        let points_in_square = (SQUARE_M * (side - 1) as f32 / lattice.half_m() / 2.0).powi(2);
        let mut seconds = blurred(&blurred(presence_s, 1), side);
        seconds.iter_mut().for_each(|seconds| *seconds *= points_in_square);
        let mut visited = Vec::from_iter(seconds.iter().copied().filter(|&seconds| seconds > 0.0));
        visited.sort_by(f32::total_cmp);
        let busy_s = visited.get(visited.len() * 998 / 1000).copied().unwrap_or(1.0);
        Self { seconds, hottest_s: round_number(busy_s.max(1.0) * 1.2) }
    }

    /// Where a time lies on the scale: 0 at its cold end and 1 at its hot. It goes by the square
    /// root, or a few camps would hide every route.
    pub(crate) fn share_of(&self, seconds: f32) -> f32 {
        (seconds.max(0.0) / self.hottest_s).sqrt()
    }

    pub(crate) fn seconds_at(&self, share: f32) -> f32 {
        self.hottest_s * share * share
    }

    /// The colour at a share of the scale, over what lies under it.
    pub(crate) fn over(under: Vec3, share: f32) -> Vec3 {
        let scaled = share.clamp(0.0, 0.9999) * (COLOURS.len() - 1) as f32;
        let colour =
            rgb(COLOURS[scaled as usize]).lerp(rgb(COLOURS[scaled as usize + 1]), scaled.fract());
        under.lerp(colour, smoothstep(0.0, 0.5, share) * 0.9)
    }
}

/// The nearest of 1, 2 or 5 times a power of ten.
pub(crate) fn round_number(value: f32) -> f32 {
    let power = 10_f32.powf(value.log10().floor());
    power
        * match value / power {
            ..1.5 => 1.0,
            ..3.2 => 2.0,
            ..7.1 => 5.0,
            _ => 10.0,
        }
}
