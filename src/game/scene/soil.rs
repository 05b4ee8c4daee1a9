//! Which of a map's materials lies where.

use app::Catalogue;
use bevy::prelude::*;
use content::{Colour, Look, Map};
use sim::{noise, smoothstep};

use super::linear;

/// How much of the low ground is covered by the high, by patches, and by the shore.
pub(super) fn cover(map: &Map, at: Vec2, height_m: f32) -> Vec3 {
    let mottle = |layer: u32, size_m: f32| noise(map.seed.wrapping_add(layer), at / size_m);
    let high = smoothstep(-6.0, 8.0, height_m + mottle(1, 45.0) * 6.0);
    let patch = smoothstep(0.15, 0.6, mottle(2, 38.0) * 0.75 + mottle(3, 11.0) * 0.35);
    let shore =
        map.water_level_m.map_or(0.0, |level_m| smoothstep(level_m + 1.0, level_m + 0.1, height_m));
    Vec3::new(high, patch, shore)
}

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
