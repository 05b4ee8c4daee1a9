//! One peer of a match.
//!
//! A [`Session`] has no thread or clock: its caller steps it, in real time or as fast as it can.
//! A [`Driver`] gives one its own thread, takes the player's controls and hands out frames.

mod driver;
mod lineup;
mod outcome;
mod solo;
mod statistics;

pub use driver::Driver;
pub use lineup::{Lineup, Player};
pub use outcome::{Outcome, PlayerResult};
pub use solo::Session;
pub use statistics::Statistics;
