//! Materials, through the module's public functions.

mod painting;
mod pictures;
mod recipes;

use std::{collections::BTreeMap, path::Path};

use content::{
    Source,
    baked::{Layer, Mips},
};

use super::{Image, Recipe, paint_small};

fn recipe(text: &str) -> Recipe {
    Recipe::parse(&Source::new("test.ron", text)).unwrap()
}

fn assets() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets"))
}

/// A recipe of the game's own, laid over those that it is like.
fn shipped(id: &str) -> Recipe {
    let source = Source::read(&assets().join(format!("{id}.ron"))).unwrap();
    let recipe = Recipe::parse(&source).unwrap_or_else(|error| panic!("{error}"));
    recipe.like().map_or(recipe.clone(), |parent| recipe.over(&shipped(parent)).unwrap())
}

/// A level as the GPU reads it.
struct Texels {
    side: usize,
    colour: Vec<u8>,
    normal: Vec<u8>,
}

impl Texels {
    fn of(side: u32, blocks: impl Fn(Layer) -> Vec<u8>) -> Self {
        let [colour, normal] = Layer::ALL.map(|layer| layer.unpack(&blocks(layer), side));
        Self { side: side as usize, colour, normal }
    }

    /// Red, green, blue, roughness, and the lean toward +u and +v.
    fn at(&self, x: usize, y: usize) -> [u8; 6] {
        let index = 4 * (y % self.side * self.side + x % self.side);
        let (colour, normal) = (&self.colour[index..], &self.normal[index..]);
        [colour[0], colour[1], colour[2], colour[3], normal[0], normal[1]]
    }
}

/// Those that both layers have, largest first.
fn small_levels(recipe: &Recipe, pictures: &BTreeMap<String, Image>) -> Vec<Texels> {
    let small = paint_small(recipe, pictures);
    let level = |side: u32| {
        Texels::of(side, |layer| {
            let (top, (_, part)) = (small.sides[layer as usize], &small.parts[layer as usize]);
            let above = (side.ilog2() + 1..=top.ilog2()).map(|power| Mips::level_bytes(1 << power));
            Mips::inflate_small(part, top).unwrap().split_off(above.sum())
        })
    };
    (0..=small.sides[0].min(small.sides[1]).ilog2()).rev().map(|power| level(1 << power)).collect()
}

#[track_caller]
fn assert_near(found: &[u8], wanted: &[u8], within: u8) {
    let is_near = found.iter().zip(wanted).all(|(found, &wanted)| found.abs_diff(wanted) <= within);
    assert!(is_near, "{found:?} is not within {within} of {wanted:?}");
}
