//! What peers tell each other reliably.

use std::{net::SocketAddr, time::Duration};

use content::codec;
use serde::{Deserialize, Serialize};
use sim::{Ledger, PeerId, Refusal, Request, Rules, Skin, TankId, Tick};

use super::{Garbled, deflate, inflate};
use crate::{
    Choice, Fingerprint, Lane, MAX_CHAT_CHARS, MAX_NAME_CHARS, Offer, PackedStage, Role, Roster,
    Setup, is_line,
    roster::{MOST_ADDRESSES, Reign},
};

const MOST_WELCOME_BYTES: usize = 16 << 20;
/// Of any message that is not for the steady lane, whichever lane it came by.
const MOST_SHORT_BYTES: usize = 16 << 10;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Message {
    /// To the owner of what it would change. `game` counts the matches begun.
    Ask {
        game: u32,
        request: Request,
    },
    /// The answer to a claim. `aftermath` is a datagram with the victim's section in it.
    Verdict {
        game: u32,
        shooter: TankId,
        fired: Tick,
        refusal: Option<Refusal>,
        aftermath: Vec<u8>,
    },
    /// A batch, from the coordinator.
    Log(Vec<u8>),
    /// To the coordinator: send the log from here. `reign` is that of the last entry held.
    Follow {
        length: u32,
        reign: Reign,
    },
    /// To the coordinator, once the log has brought the results.
    Reached {
        length: u32,
    },
    Wish(Wish),
    /// To the coordinator: this peer has misbehaved.
    Accuse(PeerId),

    /// A caller's first words are one of these three.
    Hello {
        match_id: u64,
        peer: PeerId,
    },
    Knock(Knock),
    Rival {
        standing: Standing,
        is_reply: bool,
    },

    /// From the member that was knocked at to the coordinator, and back if the answer is no.
    Sponsor(Petition),
    Declined {
        instance: u64,
        farewell: Farewell,
    },
    /// Compressed.
    Welcome(Vec<u8>),

    /// From the next in line, when the coordinator is silent.
    Canvass {
        length: u32,
        reign: Reign,
    },
    /// `tail` is the batch that the candidate lacks.
    Ballot {
        agrees: bool,
        tail: Option<Vec<u8>>,
    },
    /// The sender is the coordinator now.
    Crown,

    /// Send your parcels from this tick on. It is said once on each link.
    WantParcels(Tick),
    /// The next bytes of the sender's parcels.
    Piece(Vec<u8>),
    /// The last parcel of a match, which was posted at this tick, has come.
    GotParcels(Tick),

    /// From the dedicated host that founded the match, to another who coordinates it.
    Decree(Decree),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Decree {
    Start,
    BackToLobby,
    SetUp(Box<Setup>),
    Stage(PackedStage),
    Kick(PeerId),
}

impl Message {
    pub(crate) fn lane(&self) -> Lane {
        match self {
            Self::Log(_) | Self::Welcome(_) | Self::Ballot { .. } | Self::Decree(_) => Lane::Steady,
            Self::WantParcels(_) | Self::Piece(_) | Self::GotParcels(_) => Lane::Spare,
            _ => Lane::Urgent,
        }
    }

    pub(crate) fn decode(bytes: &[u8]) -> Result<Self, Garbled> {
        let message: Self = codec::decode(bytes)?;
        let is_sound = match &message {
            Self::Knock(knock) | Self::Sponsor(Petition { knock, .. }) => {
                is_line(&knock.name, MAX_NAME_CHARS) && knock.addresses.len() <= MOST_ADDRESSES
            }
            Self::Wish(Wish::Say { text, .. }) => is_line(text, MAX_CHAT_CHARS),
            Self::Wish(Wish::Offer(offer)) => offer.is_sound(),
            _ => true,
        };
        let fits = message.lane() == Lane::Steady || bytes.len() <= MOST_SHORT_BYTES;
        if is_sound && fits { Ok(message) } else { Err(Garbled) }
    }
}

/// What a member asks the coordinator to log. It is sent again until the log shows it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Wish {
    Choose {
        choice: Choice,
        is_linked: bool,
    },
    /// `earlier` counts the lines that it has said before.
    Say {
        earlier: u32,
        text: String,
    },
    Wear(Option<Skin>),
    Offer(Offer),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Knock {
    pub name: String,
    pub role: Role,
    pub choice: Choice,
    pub skin: Option<Skin>,
    pub instance: u64,
    pub addresses: Vec<SocketAddr>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Petition {
    pub knock: Knock,
    pub fingerprint: Fingerprint,
    /// A member with an id from here on was admitted for this very knock.
    pub newer_than: PeerId,
    pub waited: Duration,
}

/// How strong one part of a divided match is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Standing {
    pub match_id: u64,
    pub has_coordinator: bool,
    /// The match clock, less any time that the speaker slept through.
    pub tick: Tick,
    /// Members that are being heard, the speaker included.
    pub heads: u32,
    pub reign: Reign,
}

/// The last words on a link.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Farewell {
    Leaving,
    /// The speaker is going over to another part of the match, or must be welcomed afresh.
    Rejoining,
    /// The log says that the listener is no longer a member.
    Dropped,
    Kicked,
    Misbehaved,
    Full,
    NoRoomToWatch,
    /// The speaker is itself between matches or coordinators.
    NotNow,
}

/// All that a newcomer needs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Welcome {
    pub you: PeerId,
    pub door: PeerId,
    pub tick: Tick,
    pub log_length: u32,
    pub roster: Roster,
    pub stage: PackedStage,
    /// The bytes are a datagram, with every tank as the door sees it.
    pub game: Option<(Rules, Ledger, Vec<u8>)>,
}

impl Welcome {
    pub(crate) fn pack(&self) -> Message {
        Message::Welcome(deflate(&codec::encode(self)))
    }

    pub(crate) fn unpack(bytes: &[u8]) -> Result<Self, Garbled> {
        let welcome: Self = codec::decode(&inflate(bytes, MOST_WELCOME_BYTES)?)?;
        let is_sound = welcome.roster.is_sound()
            && welcome.you != welcome.door
            && [welcome.you, welcome.door]
                .iter()
                .all(|&peer| welcome.roster.member(peer).is_some())
            && welcome.tick.0.max(welcome.log_length) < u32::MAX / 2
            && welcome.game.as_ref().is_none_or(|(rules, ledger, _)| {
                rules.is_sound()
                    && ledger.seats().iter().all(|seat| is_line(&seat.entrant.name, MAX_NAME_CHARS))
            });
        if is_sound { Ok(welcome) } else { Err(Garbled) }
    }
}
