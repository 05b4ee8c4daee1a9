//! What the browser shows of each replay, and its search and its orders.

use std::{cmp::Ordering, path::PathBuf};

use serde::{Deserialize, Serialize};
use sim::{Mode, Phase, Side, Tally};

use crate::About;

/// One file of a [`Shelf`](crate::Shelf).
#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    /// To open, rename or delete it by.
    pub path: PathBuf,
    /// The file's, without its extension or its seal.
    pub name: String,
    /// Without its notes.
    pub bytes: u64,
    /// In Unix seconds: when it was recorded, or if it does not say, when it was written.
    pub date: u64,
    /// False too if its notes cannot be read.
    pub is_favourite: bool,
    /// It is automatic and has no notes, so it will be pruned in its turn.
    pub may_be_pruned: bool,
    /// Or why it cannot be played.
    pub summary: Result<Summary, String>,
}

/// The little of an [`About`] that a list shows. A shelf keeps it, so that listing opens no replay
/// twice.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// Its name.
    pub map: String,
    /// What scored.
    pub mode: Mode,
    /// In Unix seconds.
    pub recorded_at: u64,
    /// Of the recording, which for a clip is less than the match.
    pub length_s: f64,
    /// No part of the file is known to be damaged or missing.
    pub is_complete: bool,
    /// From the recorder's side.
    pub result: MatchResult,
    /// Blue's, then orange's; nothing in free for all.
    pub team_scores: Option<[u32; 2]>,
    /// Of the recorder's tank, if it had one.
    pub score: Option<Tally>,
    /// Everyone but the bots.
    pub players: Vec<String>,
}

/// In the order of a sort.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum MatchResult {
    /// The recorder's side won.
    Victory,
    /// It was played out, and nobody won.
    Draw,
    /// Another side won.
    Defeat,
    /// The recorder had no tank. It is a team's name or a player's.
    WonBy(String),
    /// The recording ends before the whistle.
    Unfinished,
}

impl std::fmt::Display for MatchResult {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Victory => out.pad("Victory"),
            Self::Draw => out.pad("Draw"),
            Self::Defeat => out.pad("Defeat"),
            Self::WonBy(winner) => out.pad(&format!("Won by {winner}")),
            Self::Unfinished => out.pad("Unfinished"),
        }
    }
}

impl Summary {
    /// The result is told from the side of [`About::own_tank`].
    pub fn of(about: &About) -> Self {
        let own = about.own_tank.and_then(|tank| about.seat(tank));
        let result = match (about.winner, own) {
            _ if !matches!(about.phase, Phase::Results { .. }) => MatchResult::Unfinished,
            (None, _) => MatchResult::Draw,
            (Some(winner), Some(own)) if winner == own.side => MatchResult::Victory,
            (Some(_), Some(_)) => MatchResult::Defeat,
            (Some(Side::Team(team)), None) => MatchResult::WonBy(team.id().into()),
            (Some(Side::Alone(tank)), None) => {
                MatchResult::WonBy(about.seat(tank).map_or("someone", |seat| &seat.name).into())
            }
        };
        let players = about.seats.iter().filter(|seat| !seat.is_bot);
        Self {
            map: about.map.clone(),
            mode: about.rules.mode,
            recorded_at: about.recorded_at,
            length_s: about.duration_s(),
            is_complete: about.is_complete,
            result,
            team_scores: about.rules.mode.has_teams().then_some(about.team_scores),
            score: own.map(|seat| seat.tally),
            players: players.map(|seat| seat.name.to_string()).collect(),
        }
    }
}

/// Each has its natural direction: the newest, longest or best first, and words from A.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum SortBy {
    /// The newest first. It also settles ties in every other order.
    #[default]
    Date,
    /// The file's, in capitals or not.
    Name,
    /// By name. From here on, files that cannot be played come last.
    Map,
    /// In the order that the modes are declared.
    Mode,
    /// The longest first.
    Length,
    /// In the order of [`MatchResult`].
    Result,
    /// The recorder's, as a scoreboard ranks it.
    Score,
}

/// Which rows to show, and in what order. The default is all of them, newest first.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Query {
    /// A row must have every one of its words somewhere, in capitals or not.
    pub search: String,
    /// It narrows the search further.
    pub only_favourites: bool,
    /// Ties go to the newer.
    pub sort_by: SortBy,
    /// Against the order's natural direction.
    pub is_reversed: bool,
}

impl Query {
    /// The indices of the rows to show, in order. The search reads a row's name, map, mode, result
    /// and players, and `more_words` for it, such as its date as the browser writes that.
    pub fn select(&self, rows: &[Row], more_words: impl Fn(&Row) -> String) -> Vec<usize> {
        let search = self.search.to_lowercase();
        let is_found = |row: &Row| {
            let facts = row.summary.as_ref().map_or(String::new(), |it| {
                format!("{} {} {} {}", it.map, it.mode.id(), it.result, it.players.join(" "))
            });
            let text = format!("{} {facts} {}", row.name, more_words(row)).to_lowercase();
            search.split_whitespace().all(|word| text.contains(word))
        };
        let is_shown = |row: &Row| {
            (row.is_favourite || !self.only_favourites)
                && (search.trim().is_empty() || is_found(row))
        };
        let mut shown = Vec::from_iter((0..rows.len()).filter(|&index| is_shown(&rows[index])));
        shown.sort_by(|&a, &b| {
            let (a, b) = (&rows[a], &rows[b]);
            let order = self
                .sort_by
                .compare(a, b)
                .then(b.date.cmp(&a.date))
                .then_with(|| b.name.cmp(&a.name));
            if self.is_reversed { order.reverse() } else { order }
        });
        shown
    }
}

impl SortBy {
    fn compare(self, a: &Row, b: &Row) -> Ordering {
        fn small(text: &str) -> impl Iterator<Item = char> {
            text.chars().flat_map(char::to_lowercase)
        }
        let rank = |summary: &Summary| (summary.score.is_none(), summary.score.map(Tally::ranking));
        match (self, &a.summary, &b.summary) {
            (Self::Date, ..) => Ordering::Equal,
            (Self::Name, ..) => small(&a.name).cmp(small(&b.name)),
            (Self::Map, Ok(a), Ok(b)) => small(&a.map).cmp(small(&b.map)),
            (Self::Mode, Ok(a), Ok(b)) => (a.mode as u8).cmp(&(b.mode as u8)),
            (Self::Length, Ok(a), Ok(b)) => b.length_s.total_cmp(&a.length_s),
            (Self::Result, Ok(a), Ok(b)) => a.result.cmp(&b.result),
            (Self::Score, Ok(a), Ok(b)) => rank(a).cmp(&rank(b)),
            (_, a, b) => a.is_err().cmp(&b.is_err()),
        }
    }
}
