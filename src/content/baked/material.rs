//! A baked surface: two tiling, block-compressed textures.

use dds::{ColorFormat, DecodeOptions, Format, ImageViewMut, Size};
use serde::{Deserialize, Serialize};

use crate::{Colour, codec};

/// The main part of a material or a skin. Each of the asset's other parts is a [`Level`], named by
/// its side, except that the part `small` holds every level from `small_side` down to 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Material {
    /// Of the largest level.
    pub side: u32,
    pub small_side: u32,
    /// How much of the world one repeat covers.
    pub tile_m: f32,
    pub metallic: f32,
    /// What it averages to from afar, in sRGB.
    pub mean: [u8; 3],
}

impl Material {
    pub const SMALL: &str = "small";
    pub const MAX_SIDE: u32 = 4096;

    /// `None` if the bytes are not a sound material.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        codec::decode(bytes).ok().filter(|it: &Self| {
            let is_a_side = |side: u32| side.is_power_of_two() && side >= 4;
            is_a_side(it.side)
                && is_a_side(it.small_side)
                && (it.small_side..=Self::MAX_SIDE).contains(&it.side)
                && (0.01..=1000.0).contains(&it.tile_m)
                && (0.0..=1.0).contains(&it.metallic)
        })
    }

    /// `own` is empty, or names one of a model's own materials, as `#0` does.
    pub fn part_name(own: &str, part: &str) -> String {
        if own.is_empty() { part.into() } else { format!("{own} {part}") }
    }

    pub fn colour(&self) -> Colour {
        Colour(self.mean)
    }
}

/// One mip, square. As bytes it is `colour` and then `normal`, which are equally long.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Level<'a> {
    pub side: u32,
    /// BC3: sRGB colour, with roughness in alpha.
    pub colour: &'a [u8],
    /// BC5: the normal's lean toward +u (right) and +v (down the picture), with 0.5 for none.
    pub normal: &'a [u8],
}

impl<'a> Level<'a> {
    /// The levels in `bytes`, halving from `side`. `None` unless they fill it exactly.
    pub fn split(mut bytes: &'a [u8], mut side: u32) -> Option<Vec<Self>> {
        let mut levels = Vec::new();
        while !bytes.is_empty() {
            let length = (side.div_ceil(4) as usize).pow(2) * 16;
            let (colour, rest) = bytes.split_at_checked(length).filter(|_| side > 0)?;
            let (normal, rest) = rest.split_at_checked(length)?;
            levels.push(Self { side, colour, normal });
            (bytes, side) = (rest, side / 2);
        }
        Some(levels).filter(|levels| !levels.is_empty())
    }

    /// Four bytes a texel, for what cannot read blocks.
    pub fn unpacked_colour(&self) -> Vec<u8> {
        unpack(self.colour, self.side, Format::BC3_UNORM)
    }

    pub fn unpacked_normal(&self) -> Vec<u8> {
        unpack(self.normal, self.side, Format::BC5_UNORM)
    }
}

fn unpack(mut blocks: &[u8], side: u32, format: Format) -> Vec<u8> {
    let mut texels = vec![0; (side as usize).pow(2) * 4];
    let view = ImageViewMut::new(&mut texels, Size::new(side, side), ColorFormat::RGBA_U8)
        .expect("the buffer was made to fit");
    dds::decode(&mut blocks, view, format, &DecodeOptions::default())
        .expect("any bytes are blocks, and `split` measured them");
    texels
}
