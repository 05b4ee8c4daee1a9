//! The colours of a map's ground.

use app::{Catalogue, cover};
use bevy::prelude::*;
use content::{Colour, Look, Map};

use super::linear;

/// What the map's materials average to, for all that is too small to show them.
#[derive(Resource, Debug, Clone, Copy)]
pub(crate) struct Soil {
    layers: [Vec3; 6],
    pub foliage: Vec3,
    pub dust: Vec3,
}

impl Soil {
    pub(crate) fn new(look: &Look, catalogue: &Catalogue) -> Self {
        let colour =
            |id: &str| linear(catalogue.colour(look.swapped(id)).unwrap_or(Colour::hex(0x8a8a80)));
        let layers @ [_, high, _, _, road, _] = look.ground.layers().map(colour);
        let foliage = colour(if look.snow { "materials/needles" } else { "materials/leaves" });
        Self { layers, foliage, dust: if look.snow { high } else { road } }
    }

    /// Cliffs are darkened, to be read on a map.
    pub(crate) fn colour(&self, map: &Map, at: Vec3, road: f32, cliff: f32) -> Vec3 {
        let [low, high, patches, shore, roads, cliffs] = self.layers;
        let cover = cover(map, at.xz(), at.y);
        let soil = low.lerp(high, cover.x).lerp(patches, cover.y).lerp(shore, cover.z);
        soil.lerp(roads, road).lerp(cliffs * 0.6, cliff)
    }
}
