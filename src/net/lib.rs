//! The peer protocol, with no socket or clock.
//!
//! A [`Node`] is one peer. It founds a match or knocks at any member's door, is handed what its
//! links deliver as [`Input`]s, and says what to send as [`Output`]s.
//!
//! One member is the coordinator. Its log of entries gives every member the same [`Roster`] and the
//! same scoreboard, and when it vanishes the oldest player left carries the log on. It simulates no
//! more than anyone else.
//!
//! In play, each peer tells every owner how much it attends to that owner's tanks. The owner sends
//! 20 updates a second to as many of the most attentive as its uplink allows, has others with room to
//! spare relay them to more, and sends the rest guidance about once a second. Whatever changes
//! another peer's things is a reliable request that goes straight to that peer.
//!
//! What is left of the uplink carries parcels, which a node passes on unread.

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
pub const PROTOCOL: u32 = 4;
