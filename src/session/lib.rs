//! One peer of a match.
//!
//! A [`Session`] is a solo match, with no thread or clock: its caller steps it, in real time or as
//! fast as it can. A [`Lan`] is one peer of a networked match, on a real socket. A [`Simulation`] is
//! all the peers of one, on a simulated network in virtual time, and a [`Lab`] is one of those with a
//! player in it.
//!
//! A [`Driver`] gives a session, a LAN peer or a lab its own thread, takes the player's controls and
//! hands out frames.
//!
//! A session or a peer that is given an [`Archive`] keeps a [`Recording`] of each match.

mod driver;
mod lab;
mod lan;
mod lineup;
mod netcode;
mod outcome;
mod recording;
mod simulation;
mod solo;
mod statistics;
mod wiring;

pub use driver::{Driver, LinkReport, Party, Playable, Remote};
pub use lab::{Lab, LabSettings};
pub use lan::{Browser, DEFAULT_PORT, EchoListener, Lan, LanError, LanOptions, Listing};
pub use lineup::{Lineup, Player};
pub use netcode::{Netcode, Reception, Replica, Sample};
pub use outcome::{Outcome, PlayerResult};
pub use recording::{Archive, Recording};
pub use simulation::{Carrier, Newcomer, Simulation};
pub use solo::Session;
pub use statistics::Statistics;
pub use wiring::Failure;
