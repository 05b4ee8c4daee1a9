//! All that the hub knows of a running match. The field names are the keys of its JSON.

use content::{Class, Skill};
use serde::{Deserialize, Serialize};
use sim::{Mode, Side, Tally, Team};

/// The match that a hub stands beside.
pub trait Match: Send + Sync {
    /// It must not wait. `None` before the match has opened, and once it has been left.
    fn live(&self) -> Option<Live>;

    /// It may take a moment.
    fn order(&self, order: Order) -> Result<(), Denial>;
}

/// Why an order was not carried out: a sentence for the organiser, which names no path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Denial {
    Invalid(String),
    /// It makes sense, but not as things stand.
    NotNow(String),
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Live {
    pub name: String,
    pub state: Stage,
    /// How many matches have begun.
    pub number: u32,
    pub map: String,
    pub mode: Mode,
    /// Of the countdown, the battle or the results.
    pub remaining_s: Option<f32>,
    pub score_limit: Option<u32>,
    pub team_scores: Option<[u32; 2]>,
    pub winner: Option<String>,
    /// In the lobby, a sentence on what will start the match.
    pub waiting_for: Option<String>,
    /// Best first.
    pub players: Vec<Score>,
    pub members: Vec<Member>,
    pub chat: Vec<ChatLine>,
    /// The UDP port to join at.
    pub port: u16,
    pub seats: u32,
    pub next: Next,
    /// What the next match can be played on.
    pub maps: Vec<String>,
    /// Whether orders are heeded. They are not while another player has taken the match over.
    pub in_charge: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Lobby,
    Countdown,
    Battle,
    Results,
}

/// A row of a scoreboard.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Score {
    name: String,
    team: Option<&'static str>,
    bot: bool,
    class: Class,
    #[serde(flatten)]
    tally: Tally,
}

impl Score {
    pub fn new(name: &str, side: Side, is_bot: bool, class: Class, tally: Tally) -> Self {
        Self { name: name.into(), team: side.team().map(Team::id), bot: is_bot, class, tally }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Member {
    /// What [`Order::Kick`] takes.
    pub id: u32,
    pub name: String,
    /// `player`, `spectator` or `dedicated`.
    pub role: &'static str,
    pub ready: bool,
    /// It is the one that runs this hub.
    pub host: bool,
    pub ping_ms: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ChatLine {
    pub name: String,
    pub text: String,
    /// Typed by the player, and not said of them.
    pub spoken: bool,
}

impl From<&sim::Remark> for ChatLine {
    fn from(remark: &sim::Remark) -> Self {
        Self { name: (*remark.name).into(), text: (*remark.text).into(), spoken: remark.is_spoken }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Next {
    pub map: String,
    pub mode: Mode,
    /// `None` fills the map.
    pub bots: Option<u32>,
    pub skill: Skill,
    pub duration_s: f32,
}

/// Each that is `None` stays as it is.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct NextChange {
    pub map: Option<String>,
    pub mode: Option<Mode>,
    #[serde(deserialize_with = "given")]
    pub bots: Option<Option<u32>>,
    pub skill: Option<Skill>,
    pub duration_s: Option<f32>,
}

/// Tells `null` from a key that is left out.
fn given<'de, D: serde::Deserializer<'de>>(json: D) -> Result<Option<Option<u32>>, D::Error> {
    Option::deserialize(json).map(Some)
}

#[derive(Debug, Clone, PartialEq)]
pub enum Order {
    Next(NextChange),
    /// Begins the next match, whatever is going on.
    Start,
    BackToLobby,
    Kick(u32),
}
