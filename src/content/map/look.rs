//! A map's light and colours. The rules never read these.

use serde::Deserialize;

use crate::Colour;

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Look {
    pub sun: Sun,
    pub sky: Colour,
    /// The sky at the horizon, which distant things fade into.
    pub haze: Colour,
    pub visibility_m: f32,
    pub ground: Ground,
    pub foliage: Colour,
    pub water: Colour,
    /// Whether snow lies on roofs, rocks and trees.
    pub snow: bool,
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

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ground {
    pub low: Colour,
    pub high: Colour,
    pub patches: Colour,
    pub cliff: Colour,
    pub road: Colour,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            sun: Sun::default(),
            sky: Colour::hex(0x3f7fd0),
            haze: Colour::hex(0xc9dcea),
            visibility_m: 1400.0,
            ground: Ground::default(),
            foliage: Colour::hex(0x4c7c32),
            water: Colour::hex(0x2f6f8a),
            snow: false,
        }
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
            low: Colour::hex(0x5b8a38),
            high: Colour::hex(0x86a048),
            patches: Colour::hex(0xa9a04e),
            cliff: Colour::hex(0x80776a),
            road: Colour::hex(0xb09a72),
        }
    }
}
