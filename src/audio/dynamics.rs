//! Keeps the battle behind the viewer's own sounds, and the whole mix below full scale.

use glam::Vec2;

use crate::voice::{BLOCK, Block};

/// A decibel below full scale, which leaves room for a device's own resampling.
const CEILING: f32 = 0.89;
const LIMITER_RECOVERS_S: f32 = 0.12;

/// The power, in both channels together, above which the rest of the battle is held back: -23 dB.
const BATTLE_POWER: f32 = 0.005;
/// The viewer's own sounds count for this much toward that, so the battle ducks under a shot.
const OWN_SHARE: f32 = 0.5;
/// Slow enough to let each crack through.
const LEVELLER_RISES_S: f32 = 0.15;
const LEVELLER_FALLS_S: f32 = 0.5;

/// Moves a gain evenly to `wanted` over one block.
pub(crate) fn ramp(block: &mut Block, gain: &mut f32, wanted: f32) {
    let step = (wanted - *gain) / BLOCK as f32;
    for (index, frame) in block.iter_mut().enumerate() {
        *frame *= *gain + step * (index + 1) as f32;
    }
    *gain = wanted;
}

/// A slow compressor, of 2 to 1, on everything but the viewer's own sounds.
#[derive(Debug)]
pub(crate) struct Leveller {
    /// Over about one swing of a low note.
    power: f32,
    held_power: f32,
    gain: f32,
}

impl Leveller {
    pub(crate) fn new() -> Self {
        Self { power: 0.0, held_power: 0.0, gain: 1.0 }
    }

    pub(crate) fn level(&mut self, battle: &mut Block, own: &Block, block_s: f32) {
        let power_of = |block: &Block| {
            block.iter().map(|frame| frame.length_squared()).sum::<f32>() / BLOCK as f32
        };
        let part = |follows_s: f32| block_s / (block_s + follows_s);
        self.power +=
            (power_of(battle) + OWN_SHARE * power_of(own) + 1e-12 - self.power) * part(0.02);
        let follows_s =
            if self.power > self.held_power { LEVELLER_RISES_S } else { LEVELLER_FALLS_S };
        self.held_power += (self.power - self.held_power) * part(follows_s);
        let wanted = (BATTLE_POWER / self.held_power.max(BATTLE_POWER)).powf(0.25);
        ramp(battle, &mut self.gain, wanted);
    }
}

/// Delays the sound by one block, so that the gain is already down when a peak comes.
#[derive(Debug)]
pub(crate) struct Limiter {
    held: Block,
    held_allows: f32,
    gain: f32,
}

impl Limiter {
    pub(crate) fn new() -> Self {
        Self { held: [Vec2::ZERO; BLOCK], held_allows: 1.0, gain: 1.0 }
    }

    pub(crate) fn limit(&mut self, block: &mut Block, block_s: f32) {
        let peak = block.iter().fold(Vec2::ZERO, |peak, frame| peak.max(frame.abs())).max_element();
        let allows = CEILING / peak.max(CEILING);
        let recovered = self.gain + (1.0 - self.gain) * block_s / (block_s + LIMITER_RECOVERS_S);
        let wanted = recovered.min(self.held_allows).min(allows);
        std::mem::swap(block, &mut self.held);
        self.held_allows = allows;
        ramp(block, &mut self.gain, wanted);
    }
}
