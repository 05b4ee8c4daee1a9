//! A map as its author wrote it. `docs/maps.md` describes each field.
//!
//! Places are `(x, z)` in metres from the centre, with x east and z south. Bearings are degrees
//! clockwise from north.

mod limits;
mod look;

use glam::Vec2;
use serde::{Deserialize, Serialize};

pub use look::{Grade, Ground, Look, Sun, Undergrowth};

use crate::{FileError, PropKind, Source};

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Map {
    /// The version of the format, and of the generator that turns it into terrain.
    #[serde(default = "first_version")]
    pub version: u32,
    pub name: String,
    #[serde(default)]
    pub description: String,
    pub size_m: f32,
    /// How many tanks it is laid out for.
    pub tanks: u32,
    #[serde(default)]
    pub seed: u32,
    /// Everything but the control points is repeated half a turn about the centre.
    #[serde(default)]
    pub mirrored: bool,
    #[serde(default)]
    pub look: Look,
    #[serde(default)]
    pub roughness: Vec<Roughness>,
    #[serde(default)]
    pub shapes: Vec<Shape>,
    #[serde(default)]
    pub water_level_m: Option<f32>,
    #[serde(default)]
    pub roads: Vec<Road>,
    #[serde(default)]
    pub props: Vec<Prop>,
    #[serde(default)]
    pub rows: Vec<Row>,
    #[serde(default)]
    pub scatter: Vec<Scatter>,
    #[serde(default)]
    pub gates: Vec<Gate>,
    #[serde(default)]
    pub pads: Vec<Pad>,
    pub blue: Base,
    /// Left out on a mirrored map.
    #[serde(default)]
    pub orange: Option<Base>,
    /// Further places to start in free for all.
    #[serde(default)]
    pub spawns: Vec<Vec2>,
    pub points: Vec<Vec2>,
}

impl Map {
    /// Checks all that can be told from the text. Whether the layout can be driven is for the
    /// rules to say, once they have built it.
    pub fn parse(source: &Source) -> Result<Self, FileError> {
        let map = source.parse()?;
        limits::check(&map, source)?;
        Ok(map)
    }

    /// The ids of the assets that it names.
    pub fn references(&self) -> impl Iterator<Item = &str> {
        let look = &self.look;
        let models = self.props.iter().filter_map(|prop| prop.model.as_ref());
        let others = look.swaps.values().chain([&look.ambience]).chain(models);
        others.map(String::as_str).chain(look.ground.layers())
    }
}

/// One layer of rolling noise.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Roughness {
    pub height_m: f32,
    pub wavelength_m: f32,
}

/// An earthwork. Each is applied to what the earlier ones left.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Shape {
    Hill {
        at: Vec2,
        radius_m: f32,
        height_m: f32,
    },
    Ridge {
        path: Vec<Vec2>,
        width_m: f32,
        height_m: f32,
    },
    Terrace {
        path: Vec<Vec2>,
        radius_m: f32,
        level_m: f32,
        edge_m: f32,
    },
    Ramp {
        from: Vec2,
        to: Vec2,
        width_m: f32,
    },
    River {
        path: Vec<Vec2>,
        width_m: f32,
        #[serde(default)]
        fords: Vec<Vec2>,
    },
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Road {
    pub path: Vec<Vec2>,
    pub width_m: f32,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prop {
    pub kind: PropKind,
    pub at: Vec2,
    #[serde(default)]
    pub facing_deg: f32,
    #[serde(default = "full_size")]
    pub scale: f32,
    /// What stands opposite on a mirrored map, so that each half has its own landmarks.
    #[serde(default)]
    pub twin: Option<PropKind>,
    /// The id of a model to show in place of the kind's own. It stops what the kind stops.
    #[serde(default)]
    pub model: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Row {
    pub kind: PropKind,
    pub path: Vec<Vec2>,
    #[serde(default)]
    pub spacing_m: Option<f32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scatter {
    pub kind: PropKind,
    pub at: Vec2,
    pub radius_m: f32,
    pub count: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gate {
    pub at: Vec2,
    /// The way that tanks pass through it.
    #[serde(default)]
    pub facing_deg: f32,
    pub width_m: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pad {
    pub kind: PadKind,
    pub at: Vec2,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum PadKind {
    Repair,
    Speed,
    Reload,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Base {
    pub flag: Vec2,
    pub spawns: Vec<Vec2>,
}

fn first_version() -> u32 {
    1
}

fn full_size() -> f32 {
    1.0
}
