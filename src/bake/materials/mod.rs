//! Paints tiling materials and skins from recipes. `docs/materials.md` describes the format.
//!
//! A [`Recipe`]'s layers are painted in turn on a canvas of colour, height and roughness. The
//! height gives the normals, and the result is halved into mips and compressed into blocks.
//! Everything is placed in metres and filtered to the canvas's texel, so a small canvas shows the
//! same surface as a large one.

mod blocks;
mod bricks;
mod canvas;
mod cells;
mod dice;
mod image;
mod layers;
mod light;
mod limits;
mod masonry;
mod mips;
mod noise;
mod pattern;
mod recipe;
mod relief;
mod resample;
mod scatter;
mod shapes;
mod stamp;
mod swatch;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use content::baked::Material;

pub(crate) use image::Image;
use light::Srgb;
use mips::Mip;
pub(crate) use recipe::Recipe;
pub(crate) use swatch::swatch;

pub(crate) const SMALL_SIDE: u32 = 256;

/// The main part, and the levels from its `small_side` down to 1.
///
/// A picture that `pictures` lacks is left unpainted.
pub(crate) fn paint_small(
    recipe: &Recipe,
    pictures: &BTreeMap<String, Image>,
) -> (Material, Vec<u8>) {
    let (side, srgb) = (recipe.side(), Srgb::new());
    let small_side = side.min(SMALL_SIDE);
    // Four samples a texel keep thin things, such as joints and blades, at their true weight.
    let mut mip = Mip::of(&layers::paint(recipe, pictures, side.min(2 * SMALL_SIDE)));
    let mut bytes = Vec::new();
    loop {
        if mip.side() <= small_side {
            bytes.extend(mip.compressed(&srgb));
        }
        if mip.side() == 1 {
            let (tile_m, metallic) = (recipe.tile_m(), recipe.metallic());
            let mean = mip.first_colour().map(|light| srgb.byte(light));
            return (Material { side, small_side, tile_m, metallic, mean }, bytes);
        }
        mip = mip.halved();
    }
}

/// The levels above the small ones, largest first, each with its side.
pub(crate) fn paint_large(
    recipe: &Recipe,
    pictures: &BTreeMap<String, Image>,
) -> Vec<(u32, Vec<u8>)> {
    let mut levels = Vec::new();
    if recipe.side() > SMALL_SIDE {
        let srgb = Srgb::new();
        let mut mip = Mip::of(&layers::paint(recipe, pictures, recipe.side()));
        while mip.side() > SMALL_SIDE {
            levels.push((mip.side(), mip.compressed(&srgb)));
            mip = mip.halved();
        }
    }
    levels
}

/// The most that [`paint_large`] holds at once, beside the pictures that it is lent.
pub(crate) fn memory_bytes(recipe: &Recipe) -> u64 {
    // The canvas and the first mip take 24 bytes a texel each, and the allocator may still hold
    // the planes that the last layer worked with.
    const BYTES_A_TEXEL: u64 = 60;
    const STAMPS_BYTES: u64 = 32 << 20;
    u64::from(recipe.side()).pow(2) * BYTES_A_TEXEL + STAMPS_BYTES
}
