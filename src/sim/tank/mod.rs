//! One tank: what it is at an instant, and how it drives, aims and takes a hit.

pub(crate) mod armour;
pub(crate) mod collision;
pub(crate) mod driving;
pub(crate) mod gun;
mod pose;
mod state;

pub use armour::{Module, Plate, Section, Zone};
pub use driving::{Body, Drive};
pub use pose::Pose;
pub use state::{Controls, TankState, Timers};
