//! What a match's own page shows. Making it reads the whole replay.

use std::collections::BTreeMap;

use bytes::Bytes;
use heat_map::HeatMap;
use replay::{About, Change, Entry, Replay, Stats};
use serde::Serialize;
use sim::{TankId, Team};

use super::{Listed, Shelved, intake::blame};
use crate::{ChatLine, Score, reply::Refusal};

/// In free for all, the chart has a line for each of the best few.
const MOST_LINES: usize = 5;
/// More than a chart has pixels.
const MOST_POINTS: f64 = 1000.0;
const MOST_CHAT_LINES: usize = 1000;

/// The field names are the keys of its JSON. Times count from the replay's start.
#[derive(Serialize)]
pub(crate) struct Report {
    #[serde(flatten)]
    listed: Listed,
    players: Vec<Player>,
    highlights: Vec<Highlight>,
    scores: Vec<Line>,
    chat: Vec<Said>,
    heat_map: Heat,
    #[serde(skip)]
    pub picture: Bytes,
}

#[derive(Serialize)]
struct Player {
    #[serde(flatten)]
    score: Score,
    shots: u32,
    hits: u32,
}

#[derive(Serialize)]
struct Highlight {
    from_s: f64,
    to_s: f64,
    caption: String,
}

#[derive(Serialize)]
struct Line {
    name: String,
    team: Option<&'static str>,
    points: Points,
}

/// Each a time, and the score from then on.
#[derive(Serialize, Default)]
struct Points(Vec<(f64, u32)>);

#[derive(Serialize)]
struct Said {
    time_s: f64,
    #[serde(flatten)]
    line: ChatLine,
}

#[derive(Serialize)]
struct Heat {
    url: String,
    side_m: f32,
    hottest_s: f32,
}

impl Report {
    pub(crate) fn of(shelved: &Shelved) -> Result<Self, Refusal> {
        let replay = Replay::open(&shelved.path).map_err(|error| blame(&error, &shelved.path))?;
        let (about, stats) = (replay.about(), Stats::of(&replay));
        let mut seats = Vec::from_iter(&about.seats);
        seats.sort_by_key(|seat| seat.tally.ranking());
        let players = seats.iter().map(|seat| {
            let score = Score::new(&seat.name, seat.side, seat.is_bot, seat.class, seat.tally);
            let gunnery = stats.tanks.get(&seat.id).copied().unwrap_or_default();
            Player { score, shots: gunnery.shots, hits: gunnery.hits() }
        });
        let highlights = replay::highlights(&replay).into_iter().map(|it| Highlight {
            from_s: elapsed_s(*it.span_s.start(), about),
            to_s: elapsed_s(*it.span_s.end(), about),
            caption: it.caption,
        });
        let Story { teams, mut kills, chat } = Story::of(&replay);
        let scores = if about.rules.mode.has_teams() {
            let line = |(team, points): (Team, _)| Line {
                name: team.id().into(),
                team: Some(team.id()),
                points,
            };
            Team::BOTH.into_iter().zip(teams).map(line).collect()
        } else {
            let best = seats.iter().take(MOST_LINES);
            let points = |tank| kills.remove(&tank).unwrap_or_default();
            let lines = best.clone().zip(best.map(|seat| seat.id).map(points));
            lines
                .map(|(seat, points)| Line { name: (*seat.name).into(), team: None, points })
                .collect()
        };
        let map = HeatMap::new(&replay, &stats);
        let heat_map = Heat {
            url: format!("/api/replays/{}/heat.png", shelved.listed.id),
            side_m: replay.stage().arena.terrain.lattice.half_m() * 2.0,
            hottest_s: map.hottest_s(),
        };
        Ok(Self {
            listed: shelved.listed.clone(),
            players: players.collect(),
            highlights: highlights.collect(),
            scores,
            chat,
            heat_map,
            picture: map.bare().into(),
        })
    }
}

fn elapsed_s(time_s: f64, about: &About) -> f64 {
    ((time_s - about.span_s.start()).max(0.0) * 10.0).floor() / 10.0
}

#[derive(Default)]
struct Story {
    teams: [Points; 2],
    kills: BTreeMap<TankId, Points>,
    chat: Vec<Said>,
}

impl Story {
    fn of(replay: &Replay) -> Self {
        let (about, mut story) = (replay.about(), Self::default());
        let step_s = about.duration_s() / MOST_POINTS;
        for (tick, entry) in replay.walk() {
            let (Entry::Change(change), time_s) = (entry, elapsed_s(tick.as_seconds(), about))
            else {
                continue;
            };
            match change {
                Change::Scores(scores) => {
                    for (points, score) in story.teams.iter_mut().zip(scores) {
                        points.note(time_s, score, step_s);
                    }
                }
                Change::Tally { tank, tally } => {
                    story.kills.entry(tank).or_default().note(time_s, tally.kills, step_s);
                }
                Change::Said(remark) if remark.is_spoken && story.chat.len() < MOST_CHAT_LINES => {
                    story.chat.push(Said { time_s, line: ChatLine::from(&remark) });
                }
                _ => {}
            }
        }
        story
    }
}

impl Points {
    /// Changes within `step_s` of one another are one point.
    fn note(&mut self, time_s: f64, score: u32, step_s: f64) {
        match self.0.last_mut() {
            Some((_, last)) if *last == score => {}
            Some((since_s, last)) if time_s - *since_s <= step_s => *last = score,
            _ => self.0.push((time_s, score)),
        }
    }
}
