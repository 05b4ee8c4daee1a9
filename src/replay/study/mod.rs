//! What can be learnt by walking through a replay's facts.

mod driving;
mod gunnery;
mod handovers;
mod roll;
mod stats;
mod verify;

pub use stats::{ByZone, Stats, TankStats, Wreck};
pub use verify::{Finding, Offence, Verdict, verify};
