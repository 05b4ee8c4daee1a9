//! A peer-to-peer protocol that spends a thin uplink on what each player is looking at.
//!
//! With no server, every peer tells every other about its own things, and 20 updates a second to
//! all fills 128 kbit/s at about 8 players. But a player can watch only a few things at once. So
//! each peer ranks what it sees by distance, aim and recent hits, and tells each owner the rank.
//! The owner sends 20 updates a second to its *focus set*, as many of the keenest as its uplink
//! allows, and peers with room to spare relay those to more. The rest get *guidance* about once a
//! second: a prediction that a bot drives their replica toward, so it moves plausibly until
//! somebody looks.
//!
//! Whatever changes another peer's things is a reliable request that goes straight to that peer.
//! One member is the coordinator, whose log gives all the same [`Roster`] and score. When it
//! vanishes, the oldest player carries the log on. What is left of the uplink carries parcels,
//! which are not read.
//!
//! # Driving it
//!
//! A [`Node`] is one peer. It has no socket, thread or clock, so hundreds can run on virtual time.
//!
//! 1. [`Node::host`] founds a match, and [`Node::join`] knocks at any member's door.
//! 2. Give [`Node::handle`] each [`Input`] from your links, and [`Node::command`] the player's
//!    wishes.
//! 3. Call [`Node::advance`] 60 times a second, with the controls, the camera and the [`Uplink`].
//! 4. Carry out each [`Output`] of [`Node::poll`], and draw the world of [`Node::game`].
//!
//! `./x example focus_sets` joins twelve nodes by queues, and prints who is in whose focus set.
//!
//! # Limits
//!
//! Every pair of peers needs a link with datagrams, ordered streams and a proven key; `transport`
//! makes those of QUIC. A peer refuses the impossible, but an owner is trusted with its own health,
//! so a modified client can cheat. A split network makes two matches, which join again when they
//! meet.
//!
//! # In another game
//!
//! It is not generic. It needs no engine, but is built on `sim` and `content`, Hulldown's rules, so
//! fork it. Replace `sim`'s `Peer` (step what is owned, drive the replicas, judge requests), the
//! packing of states and events in `wire`, the scores in `play/attention.rs`, and [`Setup`],
//! [`Choice`] and [`PackedStage`]. The budget, the relays, the log, the elections and the clock
//! need little but ids. `docs/netcode.md` has the whole protocol.

#![warn(missing_docs)]

mod io;
mod lineup;
mod node;
mod offer;
mod play;
mod roster;
mod setup;
mod text;
mod wire;

pub use io::{Gone, Input, Lane, LinkId, Output, PACKET_OVERHEAD_BYTES, Purpose, Uplink};
pub use node::{Applicant, Command, Contact, Ending, Node, Status};
pub use offer::Offer;
pub use play::{Feed, Game, Gaze, Heard, Sharing, Verdict};
pub use roster::{Choice, Dismissal, Fingerprint, Line, Member, News, Role, Roster};
pub use setup::{PackedStage, Setup, Stages};
pub use text::{MAX_CHAT_CHARS, MAX_NAME_CHARS, is_line, to_line};

/// Peers play together only if theirs are equal. It changes with the wire format and with the rules.
pub const PROTOCOL: u32 = 1;
