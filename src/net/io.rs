//! What a node needs of whatever carries its bytes.

use std::{net::SocketAddr, time::Duration};

use sim::PeerId;

use crate::Fingerprint;

/// What a node expects each datagram to cost beyond its own bytes: IPv4, UDP, QUIC, and a share of
/// an acknowledgement. What it really costs is learnt from [`Uplink::sent_bytes`].
pub const PACKET_OVERHEAD_BYTES: usize = 54;

/// The carrier's number for a link. None is used twice.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LinkId(pub u32);

/// Messages in one lane arrive once and in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    /// Ahead of all other traffic.
    Urgent,
    /// Of any length.
    Steady,
    /// Behind all other traffic, which a loss in it does not hold up.
    Spare,
}

/// Why a call was made. The carrier only hands it back.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Door,
    Member(PeerId),
    /// One who was lost, and may be playing on with others.
    Absentee(PeerId),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Output {
    /// To be answered at once with [`Input::Calling`], and later with `Opened` or `Closed`.
    Call {
        purpose: Purpose,
        addresses: Vec<SocketAddr>,
        fingerprint: Option<Fingerprint>,
        patience: Duration,
    },
    /// The other end is this member, for whom others may relay.
    Name {
        link: LinkId,
        peer: PeerId,
        addresses: Vec<SocketAddr>,
    },
    Datagram {
        link: LinkId,
        bytes: Vec<u8>,
    },
    Message {
        link: LinkId,
        lane: Lane,
        bytes: Vec<u8>,
    },
    Close {
        link: LinkId,
        farewell: Vec<u8>,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Input {
    Calling {
        purpose: Purpose,
        link: LinkId,
    },
    /// The other end holds this key, and knows the password. A relayed link has no address.
    Opened {
        link: LinkId,
        fingerprint: Fingerprint,
        address: Option<SocketAddr>,
    },
    Closed {
        link: LinkId,
        why: Gone,
    },
    Datagram {
        link: LinkId,
        bytes: Vec<u8>,
    },
    Message {
        link: LinkId,
        bytes: Vec<u8>,
    },
    /// For each open link, several times a second. The carrier keeps a quiet link from falling
    /// silent for more than two seconds.
    Health {
        link: LinkId,
        heard_at: Duration,
        round_trip: Option<Duration>,
        is_relayed: bool,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Gone {
    Lost,
    Farewell(Vec<u8>),
    /// The carrier closed it for a flood or an oversized message.
    Misbehaved,
}

/// The state of the limiter that all links share.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Uplink {
    pub rate_bytes_s: f32,
    /// What can be sent now; negative in debt.
    pub credit_bytes: f32,
    /// At the IP level, since the start.
    pub sent_bytes: u64,
}
