//! A row of the library. The field names are the keys of its JSON.

use replay::{About, EXTENSION};
use serde::{Deserialize, Serialize};
use sim::{Mode, Phase, Side};

use super::{Shelved, Source};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Listed {
    pub id: String,
    pub name: String,
    pub source: Source,
    /// The path of its file.
    pub url: String,
    pub bytes: u64,
    /// In Unix seconds.
    pub recorded_at: u64,
    pub map: String,
    pub mode: Mode,
    pub duration_s: f64,
    /// Nothing of the file is missing.
    pub complete: bool,
    /// The match was played to its end.
    pub finished: bool,
    pub winner: Option<String>,
    pub team_scores: Option<[u32; 2]>,
    /// The names of all but the bots.
    pub people: Vec<String>,
}

impl Listed {
    pub(super) fn new(id: &str, name: &str, source: Source, bytes: u64, about: &About) -> Self {
        let winner = about.winner.and_then(|side| match side {
            Side::Team(team) => Some(team.id().to_owned()),
            Side::Alone(tank) => about.seat(tank).map(|seat| seat.name.to_string()),
        });
        let people = about.seats.iter().filter(|seat| !seat.is_bot);
        Self {
            id: id.into(),
            name: name.into(),
            source,
            url: format!("/replays/{id}.{EXTENSION}"),
            bytes,
            recorded_at: about.recorded_at,
            map: about.map.clone(),
            mode: about.rules.mode,
            duration_s: (about.duration_s() * 100.0).floor() / 100.0,
            complete: about.is_complete,
            finished: matches!(about.phase, Phase::Results { .. }),
            winner,
            team_scores: about.rules.mode.has_teams().then_some(about.team_scores),
            people: people.map(|seat| seat.name.to_string()).collect(),
        }
    }
}

impl Shelved {
    /// Whether it has every word of `search` somewhere, in capitals or not. Every tank's name counts,
    /// since that of a player who left is a bot's by the end.
    pub(crate) fn matches(&self, search: &str) -> bool {
        let Listed { name, map, mode, winner, source, .. } = &self.listed;
        let words = [name, map, mode.id(), mode.name(), source.folder()].into_iter();
        let words =
            words.chain(winner.as_deref()).chain(self.about.seats.iter().map(|it| &*it.name));
        let text = Vec::from_iter(words).join(" ").to_lowercase();
        search.to_lowercase().split_whitespace().all(|word| text.contains(word))
    }
}
