//! How one layer of a material is cut into parts.
//!
//! A part's name says all that is needed to choose it without reading it: `colour to 128` holds
//! every level up to that side, and `colour 512 gains 0.125` is one level.

use super::{Blob, Layer, Material, Part, planes};

/// One level that is a part by itself.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Mip {
    pub side: u32,
    pub blob: Blob,
    /// How much it adds to the mip below, from 0 to 1. About 0.1 is usual, and 0.3 is noisy.
    pub gain: f32,
}

/// The parts of one layer.
#[derive(Debug, Clone, PartialEq)]
pub struct Mips {
    pub layer: Layer,
    pub small_side: u32,
    /// Every level from `small_side` down to 1. It is in `base`.
    pub small: Blob,
    /// Doubling from twice `small_side`, and stopping early where the rest add nothing visible.
    /// They are in `cdn`, unless the recipe opts out of streaming.
    pub large: Vec<Mip>,
}

impl Mips {
    /// `own` is as in [`Material::part_name`], and `parts` are the entry's and its record's.
    pub fn of(own: &str, layer: Layer, parts: &[Part]) -> Option<Self> {
        let named = |start: &str| {
            let start = Material::part_name(own, &format!("{} {start} ", layer.name()));
            parts.iter().find_map(|part| Some((part.name.strip_prefix(&start)?, part.blob)))
        };
        let (small_side, small) = named("to")?;
        let small_side = small_side.parse().ok().filter(|&side| Material::is_a_side(side))?;
        let mip = |side: u32| {
            let (gain, blob) = named(&format!("{side} gains"))?;
            let gain = gain.parse().ok().filter(|gain| (0.0..=1.0).contains(gain))?;
            Some(Mip { side, blob, gain })
        };
        let sides = (small_side.ilog2() + 1..=Material::MAX_SIDE.ilog2()).map(|power| 1 << power);
        Some(Self { layer, small_side, small, large: sides.map_while(mip).collect() })
    }

    /// What a bake calls the part that becomes [`Self::small`].
    pub fn small_name(layer: Layer, small_side: u32) -> String {
        format!("{} to {small_side}", layer.name())
    }

    /// What a bake calls the part that becomes a [`Mip`].
    pub fn large_name(layer: Layer, side: u32, gain: f32) -> String {
        format!("{} {side} gains {gain:.3}", layer.name())
    }

    /// Of the largest level that there is a part for.
    pub fn side(&self) -> u32 {
        self.large.last().map_or(self.small_side, |mip| mip.side)
    }

    /// What the blocks of one level take.
    pub fn level_bytes(side: u32) -> usize {
        (side.div_ceil(4) as usize).pow(2) * planes::BLOCK_BYTES
    }

    /// The part that holds `blocks`, which are one level or all the small ones.
    pub fn deflate(layer: Layer, blocks: &[u8]) -> Vec<u8> {
        planes::deflate(layer, blocks)
    }

    /// The blocks of every small level, largest first. `None` if the part holds anything else.
    pub fn inflate_small(part: &[u8], small_side: u32) -> Option<Vec<u8>> {
        let powers = 0..=Some(small_side).filter(|&side| Material::is_a_side(side))?.ilog2();
        planes::inflate(part, powers.map(|power| Self::level_bytes(1 << power)).sum())
    }

    /// The blocks of one level. `None` if the part holds anything else.
    pub fn inflate(part: &[u8], side: u32) -> Option<Vec<u8>> {
        Material::is_a_side(side).then(|| planes::inflate(part, Self::level_bytes(side)))?
    }
}
