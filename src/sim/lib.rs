//! The rules of Hulldown, with no engine, socket or clock.
//!
//! An [`Arena`] is built from a map's text, and with the tank specs makes a [`Stage`]. Each
//! participant is a [`Peer`] with its own [`World`]. The first is the coordinator, which gives
//! [`Order`]s to seat the tanks and open a round.
//!
//! Sixty times a second a peer steps the tanks that it owns, by its player's [`Controls`] or a
//! bot's, and announces what they did as [`Fact`]s. To change what another peer owns it sends a
//! [`Request`]; the owner checks it, applies it and announces the result. A solo match is the same
//! thing with nobody listening.
//!
//! A network cannot carry every state. It carries a [`Report`] now and then, and the peer that hears
//! it keeps a replica of the tank moving in between.
//!
//! Facts are all that change a world, and a world gives a [`Frame`]: all there is to show.

mod arena;
mod bots;
mod call_signs;
mod contact;
mod crowd;
mod fact;
mod frame;
mod geometry;
mod ids;
mod message;
mod nav;
mod peer;
mod random;
mod referee;
mod replica;
mod report;
mod rules;
mod shared;
mod skin;
mod tank;
mod time;
mod world;

pub use arena::{
    Arena, Breakage, Fixtures, GateState, Lattice, PlacedGate, PlacedProp, Sites, Surface, Terrain,
};
pub use call_signs::call_signs;
pub use contact::Contact;
pub use fact::{Entrant, Event, Fact, FlagChange, Hit, Pilot, Ruling, Score, Sight, What};
pub use frame::{FlagView, Frame, PointView, Remark, ShellView, TankView};
pub use geometry::{smoothstep, wrap_angle, yaw_of};
pub use ids::{EventId, PeerId, Side, TankId, Team};
pub use message::{Claim, Object, Outgoing, Refusal, Request};
pub use peer::Peer;
pub use random::{Random, noise};
pub use referee::Order;
pub use replica::Replication;
pub use report::{Guidance, Motion, Report, Vitals};
pub use rules::{Mode, Rules, Stage};
pub use skin::{Skin, SkinError};
pub use tank::{
    Body, Controls, Drive, Module, Plate, Pose, Section, TankState, Timers, Zone, gun::Trajectory,
};
pub use time::{TICK_S, TICKS_PER_S, Tick};
pub use world::{
    EVENT_MEMORY_S, FlagState, Knowledge, Ledger, MOST_MARKS, Mark, Phase, PointState, Seat,
    TRAIL_EVERY_TICKS, Tally, Tank, Trail, TrailPoint, World,
};
