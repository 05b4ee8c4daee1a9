//! What is fixed before a match begins, and the same on every peer.

use std::sync::Arc;

use content::Specs;
use serde::{Deserialize, Serialize};

use crate::Arena;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Tdm,
    Ffa,
    Ctf,
    Control,
}

impl Mode {
    pub const ALL: [Self; 4] = [Self::Tdm, Self::Ffa, Self::Ctf, Self::Control];

    pub fn id(self) -> &'static str {
        ["tdm", "ffa", "ctf", "control"][self as usize]
    }

    /// As people read it.
    pub fn name(self) -> &'static str {
        ["Team deathmatch", "Free for all", "Capture the flag", "Control"][self as usize]
    }

    pub fn has_teams(self) -> bool {
        self != Self::Ffa
    }

    /// A limit that even teams of bots reach at about the end of a full-length match.
    pub fn usual_score_limit(self, tanks: u32) -> u32 {
        match self {
            Self::Tdm => (tanks * 4).max(10),
            Self::Ffa => 15 + tanks / 16 * 5,
            Self::Ctf => 5,
            Self::Control => 600,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    pub mode: Mode,
    pub duration_s: f32,
    pub score_limit: Option<u32>,
    pub seed: u64,
}

/// Cheap to clone, and shared between threads.
#[derive(Debug, Clone)]
pub struct Stage {
    pub arena: Arc<Arena>,
    pub specs: Arc<Specs>,
}
