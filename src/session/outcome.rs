//! How a match ended. The field names are the keys of `play --json`.

use std::path::PathBuf;

use content::Class;
use serde::Serialize;
use sim::{Mode, Phase, Pilot, Side, Team, World};

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Outcome {
    /// A team, a player's name in free for all, or nothing for a draw.
    pub winner: Option<String>,
    pub duration_s: f32,
    /// Where the match was recorded, if it was.
    pub replay: Option<PathBuf>,
    pub map: String,
    pub mode: Mode,
    pub seed: u64,
    /// Blue's, then orange's; nothing in free for all.
    pub team_scores: Option<[u32; 2]>,
    /// Best first.
    pub players: Vec<PlayerResult>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct PlayerResult {
    pub name: String,
    pub team: Option<&'static str>,
    pub bot: bool,
    /// The class that it was seated with.
    pub class: Class,
    pub kills: u32,
    pub deaths: u32,
    pub damage: u32,
    pub captures: u32,
}

impl Outcome {
    /// While the results are showing.
    pub fn of(world: &World) -> Option<Self> {
        let ledger = world.ledger();
        let Phase::Results { winner, lasted_s, .. } = ledger.phase else { return None };
        let mut seats = Vec::from_iter(ledger.seats());
        seats.sort_by_key(|seat| seat.tally.ranking());
        let players = (seats.into_iter())
            .map(|seat| PlayerResult {
                name: seat.entrant.name.to_string(),
                team: seat.entrant.team.map(Team::id),
                bot: seat.entrant.pilot != Pilot::Player,
                class: seat.entrant.class,
                kills: seat.tally.kills,
                deaths: seat.tally.deaths,
                damage: seat.tally.damage,
                captures: seat.tally.captures,
            })
            .collect();
        Some(Self {
            winner: winner.and_then(|side| match side {
                Side::Team(team) => Some(team.id().to_owned()),
                Side::Alone(tank) => ledger.seat(tank).map(|seat| seat.entrant.name.to_string()),
            }),
            duration_s: lasted_s,
            replay: None,
            map: world.arena().map.name.clone(),
            mode: world.rules().mode,
            seed: world.rules().seed,
            team_scores: world.rules().mode.has_teams().then_some(ledger.team_scores),
            players,
        })
    }
}
