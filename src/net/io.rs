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
    /// For messages of up to 8 MiB. The others take 16 KiB.
    Steady,
    /// Behind all other traffic, which a loss in it does not hold up.
    Spare,
}

/// Why a call was made. The carrier only hands it back.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// To knock, and be let into a match.
    Door,
    /// To link to one who is on the roster.
    Member(PeerId),
    /// One who was lost, and may be playing on with others.
    Absentee(PeerId),
}

/// What a node asks its carrier to do, in order.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Output {
    /// To be answered at once with [`Input::Calling`], and later with `Opened` or `Closed`.
    Call {
        /// To be given back in [`Input::Calling`].
        purpose: Purpose,
        /// Any one that answers will do.
        addresses: Vec<SocketAddr>,
        /// The key that the other end must hold. `None` takes any.
        fingerprint: Option<Fingerprint>,
        /// How long to try before saying `Closed`.
        patience: Duration,
    },
    /// The other end is this member, for whom others may relay.
    Name {
        /// It is open.
        link: LinkId,
        /// The member's number in this match.
        peer: PeerId,
        /// Where it says that it can be reached.
        addresses: Vec<SocketAddr>,
    },
    /// It may be lost or overtaken, but not cut or changed.
    Datagram {
        /// It is open.
        link: LinkId,
        /// They fit in one packet.
        bytes: Vec<u8>,
    },
    /// It must arrive whole, or the link must close.
    Message {
        /// It is open.
        link: LinkId,
        /// It may overtake messages of the other lanes.
        lane: Lane,
        /// No more than the lane takes.
        bytes: Vec<u8>,
    },
    /// The node has forgotten the link already.
    Close {
        /// It may be open, or still being called.
        link: LinkId,
        /// For the other end's [`Gone::Farewell`].
        farewell: Vec<u8>,
    },
}

/// What a carrier tells its node.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Input {
    /// The answer to an [`Output::Call`].
    Calling {
        /// As the call gave it.
        purpose: Purpose,
        /// What the link will be known by, whether or not it opens.
        link: LinkId,
    },
    /// The other end holds this key, and knows the password. A relayed link has no address.
    Opened {
        /// One that no `Calling` has named was called by the other end.
        link: LinkId,
        /// The carrier has checked it.
        fingerprint: Fingerprint,
        /// As the carrier sees it, which may not be what the other end claims.
        address: Option<SocketAddr>,
    },
    /// An open link has ended, or a call has failed.
    Closed {
        /// Nothing more may come on it.
        link: LinkId,
        /// It decides whether the member is looked for, or barred.
        why: Gone,
    },
    /// The other end's [`Output::Datagram`].
    Datagram {
        /// This end's number for it.
        link: LinkId,
        /// They are not trusted: what does not decode closes the link.
        bytes: Vec<u8>,
    },
    /// The other end's [`Output::Message`], of any lane.
    Message {
        /// This end's number for it.
        link: LinkId,
        /// One whole message, trusted no more than a datagram.
        bytes: Vec<u8>,
    },
    /// For each open link, several times a second. The carrier keeps a quiet link from falling
    /// silent for more than two seconds.
    Health {
        /// It is open.
        link: LinkId,
        /// When any packet last came, by the times that the node is given.
        heard_at: Duration,
        /// `None` until one has been timed.
        round_trip: Option<Duration>,
        /// Its packets go through a third peer.
        is_relayed: bool,
    },
}

/// Why a link closed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Gone {
    /// It timed out, or never opened.
    Lost,
    /// The other end closed it, with the bytes of its [`Output::Close`].
    Farewell(Vec<u8>),
    /// The carrier closed it for a flood or an oversized message.
    Misbehaved,
}

/// The state of the limiter that all links share.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Uplink {
    /// Stated or estimated, at the IP level. The size of the focus sets follows from it.
    pub rate_bytes_s: f32,
    /// What can be sent now; negative in debt.
    pub credit_bytes: f32,
    /// At the IP level, since the start.
    pub sent_bytes: u64,
}
