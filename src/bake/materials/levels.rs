//! Cuts a material into the parts that are shipped and those that are streamed. The cut is biased
//! by frequency: the more detail a layer has, the more of it is shipped.

use std::collections::BTreeMap;

use content::baked::{Layer, Material, Mips};

use super::{Image, Recipe, gain::Gain, layers, light::Srgb, mips::Mip};

/// Every layer ships the levels up to this side.
const PLAIN_SMALL_SIDE: u32 = 128;
/// A layer ships this level too if it gains at least `NOISY_GAIN`.
const NOISY_SMALL_SIDE: u32 = 256;
const NOISY_GAIN: f32 = 0.075;

/// A part's name and bytes.
pub(crate) type Cut = (String, Vec<u8>);

/// The side of the largest small mip of each of [`Layer::ALL`].
pub(crate) type SmallSides = [u32; 2];

#[derive(PartialEq)]
pub(crate) struct Small {
    pub about: Material,
    pub sides: SmallSides,
    pub parts: [Cut; 2],
}

/// A picture that `pictures` lacks is left unpainted.
pub(crate) fn paint_small(recipe: &Recipe, pictures: &BTreeMap<String, Image>) -> Small {
    let (side, srgb) = (recipe.side(), Srgb::new());
    // Four samples a texel keep thin things, such as joints and blades, at their true weight.
    let painted = Mip::of(&layers::paint(recipe, pictures, side.min(2 * NOISY_SMALL_SIDE)));
    let mut mips = chain(painted, 1);
    mips.retain(|mip| mip.side() <= NOISY_SMALL_SIDE);
    let sides = Layer::ALL.map(|layer| {
        // What is painted no larger than this is not worth a second task.
        let is_whole = side <= NOISY_SMALL_SIDE;
        let gain = || Gain::of(layer, &mips[0].rows(layer, &srgb), &mips[1].rows(layer, &srgb));
        if is_whole || gain().share >= NOISY_GAIN { mips[0].side() } else { PLAIN_SMALL_SIDE }
    });
    let parts = Layer::ALL.map(|layer| {
        let small_side = sides[layer as usize];
        let small = mips.iter().filter(|mip| mip.side() <= small_side);
        let blocks = Vec::from_iter(small.flat_map(|mip| mip.compressed(layer, &srgb)));
        (Mips::small_name(layer, small_side), Mips::deflate(layer, &blocks))
    });
    let mean = mips[mips.len() - 1].first_colour().map(|light| srgb.byte(light));
    let about = Material { side, tile_m: recipe.tile_m(), metallic: recipe.metallic(), mean };
    Small { about, sides, parts }
}

/// The levels above the small ones, without those at the top that add nothing visible.
pub(crate) fn paint_large(
    recipe: &Recipe,
    pictures: &BTreeMap<String, Image>,
    small_sides: SmallSides,
) -> Vec<Cut> {
    let srgb = Srgb::new();
    let painted = Mip::of(&layers::paint(recipe, pictures, recipe.side()));
    let mips = chain(painted, small_sides[0].min(small_sides[1]));
    let mut parts = Vec::new();
    for layer in Layer::ALL {
        let (mut rows, mut is_needed) = (mips[0].rows(layer, &srgb), false);
        let pairs = mips.iter().zip(&mips[1..]);
        for (mip, below) in pairs.filter(|(mip, _)| mip.side() > small_sides[layer as usize]) {
            let rows_below = below.rows(layer, &srgb);
            let gain = Gain::of(layer, &rows, &rows_below);
            // A chain of mips has no gaps, so all below a visible one are kept.
            is_needed |= gain.is_visible;
            if is_needed {
                let part = Mips::deflate(layer, &mip.compressed(layer, &srgb));
                parts.push((Mips::large_name(layer, mip.side(), gain.share), part));
            }
            rows = rows_below;
        }
    }
    parts
}

/// The most that [`paint_large`] holds at once, beside the pictures that it is lent.
pub(crate) fn memory_bytes(recipe: &Recipe) -> u64 {
    // The canvas and the first mip take 24 bytes a texel each, and the allocator may still hold
    // the planes that the last layer worked with.
    const BYTES_A_TEXEL: u64 = 60;
    const STAMPS_BYTES: u64 = 32 << 20;
    u64::from(recipe.side()).pow(2) * BYTES_A_TEXEL + STAMPS_BYTES
}

/// From `top` down to `least_side`.
fn chain(top: Mip, least_side: u32) -> Vec<Mip> {
    std::iter::successors(Some(top), |mip| (mip.side() > least_side).then(|| mip.halved()))
        .collect()
}
