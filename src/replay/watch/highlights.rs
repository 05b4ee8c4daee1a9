//! The best parts of a match, and the marks on its timeline. Both follow from its moments, so
//! finding them decodes no track.

use std::{
    collections::{BTreeMap, HashSet},
    ops::RangeInclusive,
};

use sim::{Phase, Side, TankId};

use super::agenda::Agenda;
use crate::{About, Moment, MomentKind, Replay};

/// Enough to see a shot lined up, and then the wreck burn.
pub(super) const LEAD_S: f64 = 3.5;
pub(super) const LINGER_S: f64 = 2.0;
/// Kills by one tank this close together are one feat.
const CHAINED_WITHIN_S: f64 = 8.0;
const LONG_SHOT_M: f32 = 150.0;
/// Highlights take up no more than this share of a replay, unless it is very short.
const MOST_SHARE: f64 = 0.25;
const ALWAYS_ROOM_S: f64 = 20.0;
/// What the recorder did is of more interest to the recorder.
const OWN_FACTOR: f32 = 2.0;
/// Of a name in a caption. No player's is longer, but a file's may be, and each kill repeats two.
const MOST_NAME_BYTES: usize = 96;

/// Why a part of a match is worth watching.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HighlightKind {
    /// Kills by one tank, each within 8 s of the last.
    MultiKill,
    /// A kill from 150 m or more, or else the longest of the match.
    LongShot,
    /// The shell glanced off something first.
    RicochetKill,
    /// The kill that ended the match.
    WinningKill,
    /// Of a flag or a point.
    Capture,
    /// A tank was left with little health, and lived.
    NarrowEscape,
}

/// A part of a match that is worth watching.
#[derive(Debug, Clone, PartialEq)]
pub struct Highlight {
    /// Match time, with a few seconds before and after the feat.
    pub span_s: RangeInclusive<f64>,
    /// Where two would overlap, the more interesting is kept.
    pub kind: HighlightKind,
    /// Whom to follow. Taking a point is no one tank's feat.
    pub tank: Option<TankId>,
    /// Such as "Double kill by Ada".
    pub caption: String,
    /// In order, and never empty.
    pub moments: Vec<Moment>,
}

/// Which symbol a [`TimelineMark`] has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MarkKind {
    /// One that the scoreboard counts.
    Kill,
    /// Of a flag or a point.
    Capture,
}

/// A kill or a capture, ready to be drawn on a timeline.
#[derive(Debug, Clone, PartialEq)]
pub struct TimelineMark {
    /// Match time.
    pub time_s: f64,
    /// For its symbol. `side` is for its colour.
    pub kind: MarkKind,
    /// The side that gained by it.
    pub side: Option<Side>,
    /// Whether the recorder's tank had a part in it.
    pub is_own: bool,
    /// Such as "Ada destroys Bo from 80 m".
    pub caption: String,
}

/// Every kill and capture, in order.
pub fn timeline_marks(replay: &Replay) -> Vec<TimelineMark> {
    let about = replay.about();
    let mark = |moment: &Moment| {
        let (kind, side, tanks) = match moment.kind {
            MomentKind::Kill { killer, victim, .. } => {
                (MarkKind::Kill, about.seat(killer).map(|it| it.side), [Some(killer), Some(victim)])
            }
            MomentKind::FlagCaptured { team, by } => {
                (MarkKind::Capture, Some(Side::Team(team)), [by, None])
            }
            MomentKind::PointCaptured { team, .. } => {
                (MarkKind::Capture, Some(Side::Team(team)), [None; 2])
            }
            MomentKind::Phase(_) | MomentKind::NarrowEscape { .. } => return None,
        };
        let is_own = about.own_tank.is_some() && tanks.contains(&about.own_tank);
        Some(TimelineMark {
            time_s: moment.time_s(),
            kind,
            side,
            is_own,
            caption: caption(moment, about),
        })
    };
    replay.moments().iter().filter_map(mark).collect()
}

/// In order, and none overlaps another. A match with any kill has at least one.
pub fn highlights(replay: &Replay) -> Vec<Highlight> {
    best_of(replay.moments(), replay.about())
}

fn best_of(moments: &[Moment], about: &About) -> Vec<Highlight> {
    let (start_s, end_s) = about.span_s.clone().into_inner();
    let highlight = |kind, caption, moments: &[Moment]| Highlight {
        span_s: (moments[0].time_s() - LEAD_S).max(start_s)
            ..=(moments[moments.len() - 1].time_s() + LINGER_S).min(end_s),
        kind,
        tank: actor(&moments[0]),
        caption,
        moments: moments.to_vec(),
    };
    let mut found: Vec<(f32, Highlight)> = Vec::new();
    for chain in kill_chains(moments) {
        let feat = match chain.len() {
            2 => "Double kill".into(),
            3 => "Triple kill".into(),
            count => format!("{count} kills in a row"),
        };
        let caption = format!("{feat} by {}", name(actor(&chain[0]), about));
        found
            .push((chain.len() as f32 * 2.0, highlight(HighlightKind::MultiKill, caption, &chain)));
    }
    let longest_m = moments.iter().filter_map(range_m).fold(0.0, f32::max);
    let is_results = |it: &&Moment| matches!(it.kind, MomentKind::Phase(Phase::Results { .. }));
    let ended_s = moments.iter().find(is_results).map(Moment::time_s);
    let early_winners = early_winners(moments, about);
    let has_won_early = |tank| early_winners.contains(&about.seat(tank).map(|seat| seat.side));
    for moment in moments {
        let is_last = ended_s.is_some_and(|ended_s| (ended_s - moment.time_s()).abs() < 0.5);
        let (interest, kind) = match moment.kind {
            MomentKind::Kill { by_ricochet: true, .. } => (7.0, HighlightKind::RicochetKill),
            MomentKind::Kill { killer, .. } if is_last && has_won_early(killer) => {
                (6.5, HighlightKind::WinningKill)
            }
            MomentKind::Kill { range_m, .. } if range_m >= LONG_SHOT_M.min(longest_m) => {
                (range_m / 45.0, HighlightKind::LongShot)
            }
            MomentKind::FlagCaptured { .. } => (20.0, HighlightKind::Capture),
            MomentKind::PointCaptured { .. } => (3.5, HighlightKind::Capture),
            MomentKind::NarrowEscape { health, .. } => {
                (2.0 + 40.0 / (health as f32 + 15.0), HighlightKind::NarrowEscape)
            }
            MomentKind::Kill { .. } | MomentKind::Phase(_) => continue,
        };
        let lead = if kind == HighlightKind::WinningKill { "The winning shot: " } else { "" };
        let caption = format!("{lead}{}", caption(moment, about));
        found.push((interest, highlight(kind, caption, &[*moment])));
    }
    for (interest, highlight) in &mut found {
        *interest *= if about.own_tank.is_some() && highlight.tank == about.own_tank {
            OWN_FACTOR
        } else {
            1.0
        };
    }
    choose(found, ((end_s - start_s) * MOST_SHARE).max(ALWAYS_ROOM_S))
}

/// The most interesting first, while there is room.
fn choose(mut found: Vec<(f32, Highlight)>, mut room_s: f64) -> Vec<Highlight> {
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut chosen = Agenda::<Highlight>::new();
    for (_, highlight) in found {
        let (start_s, end_s) = highlight.span_s.clone().into_inner();
        let is_free = chosen.after(start_s).is_none_or(|other| end_s <= *other.span_s.start());
        if is_free && start_s < end_s && room_s > 0.0 {
            room_s -= end_s - start_s;
            chosen.add(end_s, highlight);
        }
    }
    chosen.into_order().collect()
}

fn kill_chains(moments: &[Moment]) -> Vec<Vec<Moment>> {
    let mut kills: BTreeMap<Option<TankId>, Vec<Moment>> = BTreeMap::new();
    for kill in moments.iter().filter(|moment| range_m(moment).is_some()) {
        kills.entry(actor(kill)).or_default().push(*kill);
    }
    let is_chained = |a: &Moment, b: &Moment| b.time_s() - a.time_s() <= CHAINED_WITHIN_S;
    let chains = kills.values().flat_map(|kills| kills.chunk_by(is_chained));
    chains.filter(|chain| chain.len() > 1).map(<[Moment]>::to_vec).collect()
}

/// By the score and not by the clock, in a mode that counts kills.
fn early_winners(moments: &[Moment], about: &About) -> HashSet<Option<Side>> {
    let counts_kills = matches!(about.rules.mode, sim::Mode::Tdm | sim::Mode::Ffa);
    let winner = |moment: &Moment| match moment.kind {
        MomentKind::Phase(Phase::Results { winner, lasted_s, .. }) => {
            (counts_kills && lasted_s < about.rules.duration_s).then_some(winner)
        }
        _ => None,
    };
    moments.iter().filter_map(winner).collect()
}

fn range_m(moment: &Moment) -> Option<f32> {
    if let MomentKind::Kill { range_m, .. } = moment.kind { Some(range_m) } else { None }
}

fn actor(moment: &Moment) -> Option<TankId> {
    match moment.kind {
        MomentKind::Kill { killer: tank, .. } | MomentKind::NarrowEscape { tank, .. } => Some(tank),
        MomentKind::FlagCaptured { by, .. } => by,
        MomentKind::PointCaptured { .. } | MomentKind::Phase(_) => None,
    }
}

fn name(tank: Option<TankId>, about: &About) -> &str {
    let name: &str = tank.and_then(|tank| about.seat(tank)).map_or("Someone", |seat| &seat.name);
    &name[..name.floor_char_boundary(MOST_NAME_BYTES)]
}

fn caption(moment: &Moment, about: &About) -> String {
    let who = name(actor(moment), about);
    match moment.kind {
        MomentKind::Kill { victim, range_m, by_ricochet, .. } => {
            let how =
                if by_ricochet { "with a ricochet".into() } else { format!("from {range_m:.0} m") };
            format!("{who} destroys {} {how}", name(Some(victim), about))
        }
        MomentKind::FlagCaptured { team, .. } => {
            format!("{who} captures the flag for {}", team.id())
        }
        MomentKind::PointCaptured { point, team } => {
            let letter = ["A", "B", "C"].get(point).unwrap_or(&"?");
            format!("Point {letter} falls to {}", team.id())
        }
        MomentKind::NarrowEscape { health, .. } => format!("{who} gets away with {health} health"),
        MomentKind::Phase(_) => String::new(),
    }
}
