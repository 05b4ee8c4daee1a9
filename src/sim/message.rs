//! What peers say to each other. A transport only has to carry these.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{Fact, PeerId, Plate, Score, TankId, Team, Tick};

#[derive(Debug, Clone, PartialEq)]
pub enum Outgoing {
    /// For every other peer.
    Fact(Fact),
    Request {
        to: PeerId,
        request: Request,
    },
}

/// Asks the owner of something to change it. Each is harmless if it arrives twice.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// To the victim's owner.
    Claim(Claim),
    /// To the coordinator, until its log shows it.
    Score(Score),
    /// To the coordinator, for as long as the tank is there.
    Touch { tank: TankId, object: Object },
    /// To the coordinator.
    Break { tank: TankId, round: u32, prop: usize, falls_toward: Vec2 },
}

impl Request {
    /// The sender's tank that it is made for, if it depends on where that is.
    pub fn tank(&self) -> Option<TankId> {
        match *self {
            Self::Claim(Claim { shooter: tank, .. }) | Self::Touch { tank, .. } => Some(tank),
            Self::Score(_) | Self::Break { .. } => None,
        }
    }
}

/// Something of the coordinator's that answers to a tank coming near.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Object {
    Pad(usize),
    Gate(usize),
    Flag(Team),
    /// Where a flag is brought to. A late request to take one must not pass for this.
    OwnBase,
}

/// A shooter's word that its shell struck a tank.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    pub shooter: TankId,
    /// With the shooter, this names the shot: a gun fires at most once in a tick.
    pub fired: Tick,
    pub victim: TankId,
    pub life: u32,
    pub plate: Plate,
    pub ricocheted: bool,
}

/// Why a request or a report changed nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Refusal {
    /// This peer does not own what it would change.
    NotMine,
    /// The sender does not own the tank that it speaks for.
    NotTheirs,
    /// It was fair once: the tank has died, the pad is gone, it has been counted, or play is over.
    Outdated,
    Protected,
    FriendlyFire,
    /// Sooner than the gun reloads, or the ability returns.
    TooSoon,
    TooFar,
    TooFast,
    Impossible,
}

impl Refusal {
    /// Whether it takes more than delay to explain.
    pub fn is_suspicious(self) -> bool {
        !matches!(self, Self::NotMine | Self::Outdated | Self::Protected)
    }
}

pub(crate) fn require(holds: bool, refusal: Refusal) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(refusal) }
}
