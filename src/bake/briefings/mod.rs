//! Films a map's briefing. `docs/maps.md` describes the format.
//!
//! The camera's flight follows from the [`Recipe`] and the map alone. Bots then fight there, and
//! the stretch of their battle that puts the most in the picture is recorded.

mod battle;
mod flight;
mod recipe;

pub(crate) use battle::record;
pub(crate) use flight::Flight;
pub(crate) use recipe::{Recipe, Script};
