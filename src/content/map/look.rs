//! A map's light, materials and sound. The rules never read these.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::Colour;

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Look {
    pub sun: Sun,
    pub sky: Colour,
    /// The sky at the horizon, which distant things fade into.
    pub haze: Colour,
    pub visibility_m: f32,
    pub ground: Ground,
    /// Materials and models to use in place of others, by id.
    pub swaps: BTreeMap<String, String>,
    /// The id of a sound.
    pub ambience: String,
    pub water: Colour,
    /// Whether snow lies on roofs, rocks and trees.
    pub snow: bool,
    /// How thickly it falls, from 0 to 1.
    pub snowfall: f32,
    /// The share of the sky that they cover.
    pub clouds: f32,
    /// The share of the open land that is cut into fields of the `high` and `patches` materials.
    pub farmland: f32,
    pub grade: Grade,
    pub undergrowth: Undergrowth,
}

/// What is done to every colour in the picture.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Grade {
    /// From -1, which is blue, to 1, which is amber.
    pub warmth: f32,
    pub saturation: f32,
    pub contrast: f32,
}

/// What stands on the ground near the camera. Each number is how thickly, from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Undergrowth {
    /// Grass, on three of the [`Ground`]'s layers.
    pub low: f32,
    pub high: f32,
    pub patches: f32,
    /// Of the grass, in place of its ground's.
    pub colour: Option<Colour>,
    pub flowers: f32,
    pub stones: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sun {
    pub bearing_deg: f32,
    pub height_deg: f32,
    pub colour: Colour,
    /// 1 is a clear afternoon.
    pub strength: f32,
}

/// The ids of materials.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ground {
    pub low: String,
    pub high: String,
    pub patches: String,
    pub shore: String,
    pub road: String,
    pub cliff: String,
}

impl Ground {
    pub const NAMES: [&str; 6] = ["low", "high", "patches", "shore", "road", "cliff"];

    /// Each covers those before it.
    pub fn layers(&self) -> [&str; 6] {
        [&self.low, &self.high, &self.patches, &self.shore, &self.road, &self.cliff]
            .map(String::as_str)
    }
}

impl Look {
    /// The asset that this map uses for `id`.
    pub fn swapped<'a>(&'a self, id: &'a str) -> &'a str {
        self.swaps.get(id).map_or(id, String::as_str)
    }
}

impl Default for Look {
    fn default() -> Self {
        Self {
            sun: Sun::default(),
            sky: Colour::hex(0x3f7fd0),
            haze: Colour::hex(0xc9dcea),
            visibility_m: 1400.0,
            ground: Ground::default(),
            swaps: BTreeMap::new(),
            ambience: "sounds/ambience_village".into(),
            water: Colour::hex(0x2f6f8a),
            snow: false,
            snowfall: 0.0,
            clouds: 0.35,
            farmland: 0.0,
            grade: Grade::default(),
            undergrowth: Undergrowth::default(),
        }
    }
}

impl Default for Grade {
    fn default() -> Self {
        Self { warmth: 0.0, saturation: 1.0, contrast: 1.0 }
    }
}

impl Default for Undergrowth {
    fn default() -> Self {
        Self { low: 1.0, high: 1.0, patches: 0.7, colour: None, flowers: 0.3, stones: 0.3 }
    }
}

impl Default for Sun {
    fn default() -> Self {
        Self { bearing_deg: 250.0, height_deg: 42.0, colour: Colour::hex(0xfff3dc), strength: 1.0 }
    }
}

impl Default for Ground {
    fn default() -> Self {
        Self {
            low: "materials/grass".into(),
            high: "materials/meadow".into(),
            patches: "materials/dry_grass".into(),
            shore: "materials/mud".into(),
            road: "materials/dirt".into(),
            cliff: "materials/granite".into(),
        }
    }
}
