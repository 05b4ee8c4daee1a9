//! What the host chooses, and sends to everyone.

use std::sync::{Arc, Mutex, PoisonError};

use content::{FileError, MAX_FILE_BYTES, Skill, Source, Specs, codec};
use serde::{Deserialize, Serialize};
use sim::{Arena, Mode, Rules, Stage};

use crate::{MAX_NAME_CHARS, is_line, wire};

/// Spectators and dedicated hosts, beside the seats.
pub(crate) const MOST_WATCHERS: usize = 16;
/// Far above [`content::MAX_SEATS`], for the benchmarks.
const MOST_SEATS: u32 = 2048;
pub(crate) const MOST_MEMBERS: usize = MOST_SEATS as usize + MOST_WATCHERS;

/// What the host chooses for a match, apart from the map.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// What the match is listed as.
    pub name: String,
    /// What scores.
    pub mode: Mode,
    /// Of the battle, unless the score limit ends it first.
    pub duration_s: f32,
    /// `None` is the mode's usual limit, and 0 is no limit.
    pub score_limit: Option<u32>,
    /// Of the first match. Each later one adds 1.
    pub seed: u64,
    /// Beside the players. `None` fills the map's seats.
    pub bots: Option<u32>,
    /// Of every bot.
    pub skill: Skill,
    /// The first match starts once this many players are in. Otherwise, when all are ready.
    pub wait_for: Option<u32>,
    /// The most tanks.
    pub seats: u32,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            name: "Hulldown".into(),
            mode: Mode::default(),
            duration_s: 8.0 * 60.0,
            score_limit: None,
            seed: 0,
            bots: None,
            skill: Skill::default(),
            wait_for: None,
            seats: content::MAX_SEATS,
        }
    }
}

impl Setup {
    pub(crate) fn is_sound(&self) -> bool {
        is_line(&self.name, MAX_NAME_CHARS)
            && self.rules(0, 0).is_sound()
            && (1..=MOST_SEATS).contains(&self.seats)
    }

    /// How many bots a match on `arena` would begin with.
    pub fn bots_beside(&self, players: u32, arena: &Arena) -> u32 {
        let wanted = self.bots.unwrap_or(arena.map.tanks.saturating_sub(players));
        wanted.min(self.seats.saturating_sub(players))
    }

    /// For the match that has `earlier` before it.
    pub(crate) fn rules(&self, tanks: u32, earlier: u32) -> Rules {
        let limit = self.score_limit.unwrap_or_else(|| self.mode.usual_score_limit(tanks));
        Rules {
            mode: self.mode,
            duration_s: self.duration_s,
            score_limit: (limit > 0).then_some(limit),
            seed: self.seed.wrapping_add(earlier.into()),
        }
    }
}

/// The text of a map and of the tank specs, compressed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PackedStage(Vec<u8>);

impl PackedStage {
    /// Neither is checked until a node builds it.
    pub fn new(map: &Source, tanks: &Source) -> Self {
        Self(wire::deflate(&codec::encode(&(map.text(), tanks.text()))))
    }

    fn build(&self) -> Result<Stage, FileError> {
        // Text that was saved in a one-byte encoding is up to three times as long in UTF-8.
        let texts = wire::inflate(&self.0, 6 * MAX_FILE_BYTES as usize);
        let texts = texts.and_then(|bytes| codec::decode::<(String, String)>(&bytes));
        let (map, tanks) = texts.map_err(|error| FileError {
            file: "the host's map".into(),
            line: None,
            cause: error.to_string(),
        })?;
        Ok(Stage {
            specs: Arc::new(Specs::parse(&Source::new("the host's tanks.ron", &tanks))?),
            arena: Arc::new(Arena::build(&Source::new("the host's map", &map))?),
        })
    }
}

/// Remembers the last stage that was built. Clones share it, so that many nodes in one process
/// build it once, and so that a host can build the next one away from the match's thread.
#[derive(Debug, Clone, Default)]
pub struct Stages(Arc<Mutex<Option<(PackedStage, Stage)>>>);

impl Stages {
    /// It is slow unless this is the one remembered, which it then becomes.
    pub fn build(&self, packed: &PackedStage) -> Result<Stage, FileError> {
        let last = self.0.lock().unwrap_or_else(PoisonError::into_inner).clone();
        match last {
            Some((known, stage)) if known == *packed => Ok(stage),
            _ => packed.build().inspect(|stage| self.remember(packed.clone(), stage.clone())),
        }
    }

    /// `stage` must have been built from the same texts.
    pub fn remember(&self, packed: PackedStage, stage: Stage) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some((packed, stage));
    }
}
