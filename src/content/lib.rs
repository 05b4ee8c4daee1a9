//! Authored data, such as tank specs and maps, and the [`baked`] data that is made from recipes.
//!
//! A file becomes a [`Source`], which is text however it was saved. [`Map::parse`] and
//! [`Specs::parse`] then check every number once, so nothing downstream meets a NaN or an absurd
//! size. Each refusal is a [`FileError`] with the file, the line and the cause.
//!
//! What is sent or stored in binary goes through [`codec`].

pub mod baked;
mod check;
pub mod codec;
mod colour;
mod explain;
mod locate;
mod map;
mod props;
mod source;
mod specs;

pub use check::{Check, Checked};
pub use colour::Colour;
pub use map::{
    Base, Gate, Grade, Ground, Look, Map, Pad, PadKind, Prop, Road, Roughness, Row, Scatter, Shape,
    Sun, Undergrowth,
};
pub use props::{Footprint, PropKind, Solid, Toughness};
pub use source::{FileError, MAX_FILE_BYTES, Source};
pub use specs::{
    Abilities, Ability, Armour, Class, Dimensions, Guns, Modes, Pads, Skill, SkillSpec, Specs,
    TankSpec,
};

/// The most tanks in one match.
pub const MAX_SEATS: u32 = 64;
