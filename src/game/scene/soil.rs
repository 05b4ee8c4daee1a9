//! The colours of a map's ground.

use app::{Catalogue, cover};
use bevy::prelude::*;
use content::{Colour, Look, Map};

use super::linear;

/// What the map's materials average to, for all that is too small to show them.
#[derive(Resource, Debug, Clone, Copy, PartialEq)]
pub(crate) struct Soil {
    layers: [Vec3; 6],
    pub foliage: Vec3,
    pub dust: Vec3,
    pub stone: Vec3,
}

impl Soil {
    pub(crate) fn new(look: &Look, catalogue: &Catalogue) -> Self {
        let colour =
            |id: &str| linear(catalogue.colour(look.swapped(id)).unwrap_or(Colour::hex(0x8a8a80)));
        let layers @ [_, high, _, _, road, cliff] = look.ground.layers().map(colour);
        let foliage = colour(if look.snow { "materials/needles" } else { "materials/leaves" });
        Self { layers, foliage, dust: if look.snow { high } else { road }, stone: cliff }
    }

    /// Cliffs are darkened, to be read on a map.
    pub(crate) fn colour(&self, map: &Map, at: Vec3, road: f32, cliff: f32) -> Vec3 {
        let [.., roads, cliffs] = self.layers;
        self.covered(cover(map, at.xz(), at.y)).lerp(roads, road).lerp(cliffs * 0.6, cliff)
    }

    pub(super) fn covered(&self, cover: Vec3) -> Vec3 {
        let [low, high, patches, shore, ..] = self.layers;
        low.lerp(high, cover.x).lerp(patches, cover.y).lerp(shore, cover.z)
    }
}
