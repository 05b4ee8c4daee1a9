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
mod gain;
mod image;
mod layers;
mod levels;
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

pub(crate) use image::Image;
pub(crate) use levels::{Cut, SmallSides, memory_bytes, paint_large, paint_small};
pub(crate) use recipe::Recipe;
pub(crate) use swatch::swatch;
