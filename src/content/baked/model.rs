//! A baked model. It is in metres, stands on the origin and faces -Z.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::codec;

const MOST_LODS: usize = 3;
/// Far beyond what a bake lets through.
const MOST_REACH_M: f32 = 10_000.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Model {
    #[serde(deserialize_with = "codec::at_most::<{ Model::MOST_PIECES }, _, _>")]
    pub pieces: Vec<Piece>,
}

/// What moves as one. Its vertices are relative to the joint that it turns on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    pub name: String,
    /// Where its joint is while the model is at rest.
    pub at_m: Vec3,
    /// The box that it was drawn to fit, where the game stretches it to the rules' own.
    pub fits_m: Option<Vec3>,
    /// The finest first.
    #[serde(deserialize_with = "codec::at_most::<MOST_LODS, _, _>")]
    pub lods: Vec<Lod>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Lod {
    /// The distance from which it is drawn, in an unzoomed view.
    pub from_m: f32,
    #[serde(deserialize_with = "codec::at_most::<{ Model::MOST_MATERIALS }, _, _>")]
    pub surfaces: Vec<Surface>,
}

/// The triangles of one material: one draw.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Surface {
    /// An asset's id, looked up when the model is loaded. [`Surface::SKIN`] is the tank's own skin,
    /// and one that begins with `#` is among the parts of the model itself.
    pub material: String,
    pub vertices: Vec<Vertex>,
    /// Anticlockwise from outside.
    pub indices: Vec<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// In metres, with v running down a wall or a roof.
    pub uv: Vec2,
    /// Multiplies the material's colour: `(byte / 180)²`, so 180 leaves it as it is.
    pub tint: [u8; 3],
    /// Ambient occlusion: 255 sees the whole sky.
    pub openness: u8,
    pub finish: Finish,
}

/// What the shader does to a vertex beside texturing it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Finish {
    Plain,
    /// Multiplied by the team's colour.
    Team,
    /// Its texture moves toward +v as the tank drives forward.
    Track,
    /// Thins out near the camera.
    Leaves,
    /// Glows.
    Lamp,
    /// Rolls about an axle that lies along x, at this (y, z).
    Wheel {
        axle_m: Vec2,
        radius_m: f32,
    },
}

impl Surface {
    pub const SKIN: &str = "skin";
}

impl Vertex {
    pub const UNTINTED: [u8; 3] = [180; 3];

    fn is_sound(&self) -> bool {
        let has_axle = match self.finish {
            Finish::Wheel { axle_m, radius_m } => axle_m.is_finite() && radius_m.is_finite(),
            _ => true,
        };
        is_in_reach(self.position) && self.normal.is_finite() && self.uv.is_finite() && has_axle
    }
}

impl Model {
    pub const MOST_PIECES: usize = 16;
    /// In one level of one piece.
    pub const MOST_MATERIALS: usize = 64;

    pub fn to_bytes(&self) -> Vec<u8> {
        codec::pack(self)
    }

    /// `None` if the bytes are not a sound model.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        codec::unpack(bytes).ok().filter(|model: &Self| model.pieces.iter().all(Piece::is_sound))
    }

    pub fn piece(&self, name: &str) -> Option<&Piece> {
        self.pieces.iter().find(|piece| piece.name == name)
    }
}

impl Piece {
    fn is_sound(&self) -> bool {
        let is_drawable = |surface: &Surface| {
            surface.indices.len().is_multiple_of(3)
                && surface.indices.iter().all(|&index| (index as usize) < surface.vertices.len())
                && surface.vertices.iter().all(Vertex::is_sound)
        };
        is_in_reach(self.at_m)
            && self.fits_m.is_none_or(|size| is_in_reach(size) && size.min_element() >= 0.001)
            && !self.lods.is_empty()
            && self.lods.iter().all(|lod| (0.0..=MOST_REACH_M).contains(&lod.from_m))
            && self.lods.iter().flat_map(|lod| &lod.surfaces).all(is_drawable)
    }
}

/// NaN is not.
fn is_in_reach(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(MOST_REACH_M)).all()
}
