//! A baked surface: two tiling, block-compressed textures.

use dds::{ColorFormat, DecodeOptions, Format, ImageViewMut, Size};
use serde::{Deserialize, Serialize};

use crate::{Colour, codec};

/// The main part of a material or a skin. Its other parts are the [`Mips`](super::Mips) of each
/// [`Layer`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Material {
    /// As it was painted. A layer's largest mip is smaller where the rest add nothing visible.
    pub side: u32,
    /// How much of the world one repeat covers.
    pub tile_m: f32,
    pub metallic: f32,
    /// What it averages to from afar, in sRGB.
    pub mean: [u8; 3],
}

impl Material {
    pub const MAX_SIDE: u32 = 4096;

    /// `None` if the bytes are not a sound material.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        codec::decode(bytes).ok().filter(|it: &Self| {
            Self::is_a_side(it.side)
                && (0.01..=1000.0).contains(&it.tile_m)
                && (0.0..=1.0).contains(&it.metallic)
        })
    }

    /// A texture's largest mip must be whole blocks.
    pub(super) fn is_a_side(side: u32) -> bool {
        side.is_power_of_two() && (4..=Self::MAX_SIDE).contains(&side)
    }

    /// `own` is empty, or names one of a model's own materials, as `#0` does.
    pub fn part_name(own: &str, part: &str) -> String {
        if own.is_empty() { part.into() } else { format!("{own} {part}") }
    }

    pub fn colour(&self) -> Colour {
        Colour(self.mean)
    }
}

/// One of a material's textures. In both, a block of 4 by 4 texels is 16 bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Layer {
    /// BC3: sRGB colour, with roughness in alpha.
    Colour,
    /// BC5: the normal's lean toward +u (right) and +v (down the picture), with 0.5 for none.
    Normal,
}

impl Layer {
    pub const ALL: [Self; 2] = [Self::Colour, Self::Normal];

    pub fn name(self) -> &'static str {
        match self {
            Self::Colour => "colour",
            Self::Normal => "normal",
        }
    }

    /// The level that `blocks` begins with, at four bytes a texel, for what cannot read blocks.
    /// Texels that have no block are zero.
    pub fn unpack(self, mut blocks: &[u8], side: u32) -> Vec<u8> {
        let format = match self {
            Self::Colour => Format::BC3_UNORM,
            Self::Normal => Format::BC5_UNORM,
        };
        let mut texels = vec![0; (side as usize).pow(2) * 4];
        let view = ImageViewMut::new(&mut texels, Size::new(side, side), ColorFormat::RGBA_U8)
            .expect("the buffer was made to fit");
        // Any bytes are blocks, so it can fail only by running out of them.
        let _ = dds::decode(&mut blocks, view, format, &DecodeOptions::default());
        texels
    }
}
