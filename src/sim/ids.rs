//! Who is who.

use serde::{Deserialize, Serialize};

use crate::random::mix;

/// One incarnation of a peer: a peer that restarts is a new one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PeerId(pub u32);

impl PeerId {
    /// Stands in the id of a ruling, which is the same whoever was coordinator.
    pub const LOG: Self = Self(u32::MAX);
    /// Stands in the id of a shot that a replica fired for show, which no other peer hears of.
    pub const SHOW: Self = Self(u32::MAX - 1);
}

/// Given out in order by the coordinator, and never reused.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TankId(pub u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EventId {
    pub peer: PeerId,
    pub sequence: u32,
}

impl EventId {
    /// The same on every peer and in every replay, so an effect always looks the same.
    pub fn seed(self) -> u64 {
        mix(u64::from(self.peer.0) << 32 | u64::from(self.sequence))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Team {
    Blue,
    Orange,
}

impl Team {
    pub const BOTH: [Self; 2] = [Self::Blue, Self::Orange];

    pub fn other(self) -> Self {
        match self {
            Self::Blue => Self::Orange,
            Self::Orange => Self::Blue,
        }
    }

    pub fn id(self) -> &'static str {
        ["blue", "orange"][self as usize]
    }
}

/// Those who win or lose together, share what they see, and cannot harm each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Side {
    Team(Team),
    Alone(TankId),
}

impl Side {
    pub fn team(self) -> Option<Team> {
        match self {
            Self::Team(team) => Some(team),
            Self::Alone(_) => None,
        }
    }
}
