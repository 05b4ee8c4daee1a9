//! What an author writes in `assets/models`. Points are in metres: x right, y up, z back.

use content::{Colour, FileError, Source};
use glam::{Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Recipe {
    /// Changes everything that is left to chance.
    #[serde(default)]
    pub(super) seed: u32,
    /// How high the dirt from the ground reaches.
    #[serde(default)]
    pub(super) grime_m: f32,
    /// Where the two coarser levels begin, if not by the model's size.
    #[serde(default)]
    pub(super) levels_from_m: Option<(f32, f32)>,
    /// How finely large faces are divided to carry occlusion, if not by the model's size.
    #[serde(default)]
    pub(super) shading_cell_m: Option<f32>,
    #[serde(default)]
    pub(super) coats: Vec<Coat>,
    pub(super) pieces: Vec<Piece>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Coat {
    pub name: String,
    pub material: String,
    #[serde(default = "white")]
    pub tint: Colour,
    #[serde(default = "one")]
    pub shade: f32,
    /// How much one shape's shade may differ from the next one's.
    #[serde(default)]
    pub vary: f32,
    #[serde(default)]
    pub finish: Finish,
    /// The coat that replaces it at the coarsest level, to save a draw.
    #[serde(default)]
    pub far: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Finish {
    #[default]
    Plain,
    Team,
    Leaves,
    Lamp,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Piece {
    #[serde(default = "body")]
    pub name: String,
    #[serde(default)]
    pub at_m: Vec3,
    #[serde(default)]
    pub fits_m: Option<Vec3>,
    pub shapes: Vec<Shape>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Axis {
    X,
    #[default]
    Y,
    Z,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) enum Shape {
    /// Scales, turns, moves, repeats and mirrors what it holds, in that order.
    Group {
        #[serde(default = "unscaled")]
        scale: Vec3,
        #[serde(default)]
        turn_deg: Vec3,
        #[serde(default)]
        at: Vec3,
        #[serde(default = "once")]
        repeat: u32,
        #[serde(default)]
        step_m: Vec3,
        #[serde(default)]
        step_deg: Vec3,
        #[serde(default)]
        mirror: Vec<Axis>,
        /// The first and last level at which its shapes are drawn, whatever their size.
        #[serde(default)]
        levels: Option<(usize, usize)>,
        #[serde(default)]
        part: Option<String>,
        #[serde(default)]
        shapes: Vec<Shape>,
    },
    Box {
        coat: String,
        from: Vec3,
        to: Vec3,
        #[serde(default)]
        bevel_m: f32,
        /// How far the top is drawn in at each side, in x and z.
        #[serde(default)]
        taper_m: Vec2,
    },
    /// An outline drawn out along an axis: (z, y) along X, (x, z) along Y, and (x, y) along Z.
    Prism {
        coat: String,
        #[serde(default)]
        along: Axis,
        span_m: Vec2,
        outline: Vec<Vec2>,
        #[serde(default)]
        bevel_m: f32,
    },
    /// The right half of a plan, as (x, z), raised through rings of (y, x scale, z scale, z shift).
    Loft {
        coat: String,
        plan: Vec<Vec2>,
        rings: Vec<Vec4>,
        #[serde(default)]
        bevel_m: f32,
        #[serde(default)]
        smooth: bool,
    },
    /// Each step of the profile is how far along the axis, and the radius there.
    Lathe {
        coat: String,
        #[serde(default)]
        at: Vec3,
        #[serde(default)]
        along: Axis,
        profile: Vec<Vec2>,
        #[serde(default = "ten")]
        sides: u32,
        #[serde(default)]
        faceted: bool,
        #[serde(default)]
        open: bool,
    },
    Beam {
        coat: String,
        from: Vec3,
        to: Vec3,
        size_m: Vec2,
        #[serde(default)]
        bevel_m: f32,
    },
    Pipe {
        coat: String,
        path: Vec<Vec3>,
        radius_m: f32,
        #[serde(default)]
        end_radius_m: Option<f32>,
        #[serde(default = "four")]
        sides: u32,
    },
    /// One face that looks toward +Z, with its middle at `at`.
    Panel {
        coat: String,
        #[serde(default)]
        at: Vec3,
        size_m: Vec2,
        #[serde(default)]
        arched: bool,
    },
    Truss {
        coat: String,
        from: Vec3,
        to: Vec3,
        /// At its two ends.
        width_m: Vec2,
        bays: u32,
        bar_m: f32,
    },
    /// Both sides of a ridge that lies along x. The slope is (z, y), from the ridge down.
    Roof {
        coat: String,
        span_m: Vec2,
        slope: Vec<Vec2>,
        thickness_m: f32,
        /// On each stretch of the slope.
        #[serde(default = "once")]
        courses: u32,
    },
    /// Cloth that flies toward +X from the top of its hoist.
    Banner { coat: String, at: Vec3, size_m: Vec2, wave_m: f32 },
    Rock {
        coat: String,
        at: Vec3,
        size_m: Vec3,
        #[serde(default = "ten")]
        facets: u32,
        #[serde(default)]
        squareness: f32,
        #[serde(default)]
        bevel_m: f32,
    },
    Lump {
        coat: String,
        at: Vec3,
        size_m: Vec3,
        #[serde(default)]
        squareness: f32,
        #[serde(default)]
        rough_m: f32,
        /// Along its longest side.
        #[serde(default = "four")]
        cells: u32,
        #[serde(default)]
        tufts: u32,
    },
    /// A crown of clumps, each (x, y, z, radius).
    Foliage {
        coat: String,
        clumps: Vec<Vec4>,
        #[serde(default)]
        tufts: u32,
    },
    /// A conifer's tiers, between two heights.
    Boughs { coat: String, span_m: Vec2, radius_m: f32, tiers: u32 },
    /// A track, pulled tight round circles of (z, y, radius).
    Belt { coat: String, width_m: f32, thickness_m: f32, around: Vec<Vec3> },
    /// Its axle lies along x. With teeth it is a sprocket.
    Wheel {
        coat: String,
        tyre: String,
        at: Vec3,
        radius_m: f32,
        width_m: f32,
        #[serde(default)]
        teeth: u32,
    },
}

impl Recipe {
    pub(crate) fn parse(source: &Source) -> Result<Self, FileError> {
        let recipe = source.parse()?;
        super::limits::check(&recipe, source)?;
        Ok(recipe)
    }

    pub(super) fn coat(&self, name: &str) -> Option<&Coat> {
        self.coats.iter().find(|coat| coat.name == name)
    }
}

impl Shape {
    /// A group has none.
    pub(super) fn coat(&self) -> Option<&str> {
        match self {
            Self::Group { .. } => None,
            Self::Box { coat, .. }
            | Self::Prism { coat, .. }
            | Self::Loft { coat, .. }
            | Self::Lathe { coat, .. }
            | Self::Beam { coat, .. }
            | Self::Pipe { coat, .. }
            | Self::Panel { coat, .. }
            | Self::Truss { coat, .. }
            | Self::Roof { coat, .. }
            | Self::Banner { coat, .. }
            | Self::Rock { coat, .. }
            | Self::Lump { coat, .. }
            | Self::Foliage { coat, .. }
            | Self::Boughs { coat, .. }
            | Self::Belt { coat, .. }
            | Self::Wheel { coat, .. } => Some(coat),
        }
    }
}

impl Axis {
    pub(super) fn unit(self) -> Vec3 {
        Vec3::AXES[self as usize]
    }
}

fn white() -> Colour {
    Colour([255; 3])
}

fn body() -> String {
    "body".into()
}

fn unscaled() -> Vec3 {
    Vec3::ONE
}

fn one() -> f32 {
    1.0
}

fn once() -> u32 {
    1
}

fn four() -> u32 {
    4
}

fn ten() -> u32 {
    10
}
