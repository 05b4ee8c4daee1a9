//! Divides a replay into takes: first the highlights, then other kills and captures where they fit,
//! and then whatever fills the gaps.

use sim::TankId;

use crate::{
    Highlight, Moment, MomentKind, Replay, highlights,
    watch::highlights::{LEAD_S, LINGER_S},
};

/// Any shorter, and a viewer has not found their bearings before the next cut.
const SHORTEST_S: f64 = 3.0;
const LONGEST_FILLER_S: f64 = 7.0;
const LEAST_LEAD_S: f64 = 2.0;
const LEAST_LINGER_S: f64 = 1.2;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Topic {
    Kill {
        killer: TankId,
        victim: TankId,
    },
    Tank(TankId),
    Point(usize),
    /// Whoever turns out to be busiest.
    Anyone,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Take {
    pub start_s: f64,
    pub end_s: f64,
    /// The instant that it is for.
    pub climax_s: f64,
    pub topic: Topic,
}

pub(super) fn takes(replay: &Replay) -> Vec<Take> {
    let (start_s, end_s) = replay.about().span_s.clone().into_inner();
    let mut takes = Vec::from_iter(highlights(replay).iter().flat_map(takes_of));
    let mut others = Vec::from_iter(replay.moments().iter().filter_map(Take::of));
    others.sort_by_key(|take| match take.topic {
        Topic::Kill { killer, victim } => {
            let is_player = |tank| replay.about().seat(tank).is_some_and(|seat| !seat.is_bot);
            if is_player(killer) || is_player(victim) { 0 } else { 1 }
        }
        _ => 2,
    });
    for mut take in others {
        let next = takes.partition_point(|other| other.end_s <= take.climax_s);
        take.start_s = take.start_s.max(takes[..next].last().map_or(start_s, |it| it.end_s));
        take.end_s = take.end_s.min(takes.get(next).map_or(end_s, |it| it.start_s));
        if take.climax_s - take.start_s >= LEAST_LEAD_S
            && take.end_s - take.climax_s >= LEAST_LINGER_S
        {
            takes.insert(next, take);
        }
    }
    filled(takes, start_s, end_s)
}

impl Take {
    fn of(moment: &Moment) -> Option<Self> {
        let topic = match moment.kind {
            MomentKind::Kill { killer, victim, .. } => Topic::Kill { killer, victim },
            MomentKind::FlagCaptured { by, .. } => by.map_or(Topic::Anyone, Topic::Tank),
            MomentKind::NarrowEscape { tank, .. } => Topic::Tank(tank),
            MomentKind::PointCaptured { point, .. } => Topic::Point(point),
            MomentKind::Phase(_) => return None,
        };
        let climax_s = moment.time_s();
        Some(Self { start_s: climax_s - LEAD_S, end_s: climax_s + LINGER_S, climax_s, topic })
    }
}

/// One for each of its moments that has time for one.
fn takes_of(highlight: &Highlight) -> Vec<Take> {
    let (start_s, end_s) = highlight.span_s.clone().into_inner();
    let mut takes: Vec<Take> = Vec::new();
    for take in highlight.moments.iter().filter_map(Take::of) {
        let Some(last) = takes.last_mut() else {
            takes.push(Take { start_s, end_s, ..take });
            continue;
        };
        let cut_s = (last.climax_s + LINGER_S).min(take.climax_s - LEAST_LEAD_S);
        if cut_s >= last.climax_s + LEAST_LINGER_S {
            last.end_s = cut_s;
            takes.push(Take { start_s: cut_s, end_s, ..take });
        }
    }
    takes
}

/// A gap too short for a take of its own goes to a neighbour.
fn filled(takes: Vec<Take>, start_s: f64, end_s: f64) -> Vec<Take> {
    let fillers = |from_s: f64, to_s: f64| {
        let count = ((to_s - from_s) / LONGEST_FILLER_S).ceil().max(1.0);
        let at_s = move |part: f64| from_s + (to_s - from_s) * part / count;
        (0..count as u32).map(f64::from).map(move |index| Take {
            start_s: at_s(index),
            end_s: at_s(index + 1.0),
            climax_s: at_s(index + 0.5),
            topic: Topic::Anyone,
        })
    };
    let (mut all, mut reached_s) = (Vec::new(), start_s);
    for mut take in takes {
        if take.start_s - reached_s < SHORTEST_S {
            take.start_s = reached_s;
        } else {
            all.extend(fillers(reached_s, take.start_s));
        }
        reached_s = all.push_mut(take).end_s;
    }
    match all.last_mut() {
        Some(last) if end_s - reached_s < SHORTEST_S => last.end_s = end_s,
        _ => all.extend(fillers(reached_s, end_s)),
    }
    all
}
