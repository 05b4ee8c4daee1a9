//! Divides a replay into takes: first the highlights, then other kills and captures where they fit,
//! and then whatever fills the gaps.

use sim::TankId;

use crate::{
    Highlight, Moment, MomentKind, Replay, highlights,
    watch::{
        agenda::Agenda,
        highlights::{LEAD_S, LINGER_S},
    },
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

/// Takes, end to end over the whole replay.
#[derive(Debug)]
pub(super) struct Schedule(Vec<Run>);

/// Takes of one length and topic. A gap is one run, since a file may claim to last a year.
#[derive(Debug)]
struct Run {
    whole: Take,
    /// The number of its first take.
    first: usize,
    count: usize,
}

impl Schedule {
    pub(super) fn of(replay: &Replay) -> Self {
        let (start_s, end_s) = replay.about().span_s.clone().into_inner();
        let (mut schedule, mut reached_s) = (Self(Vec::new()), start_s);
        // A gap too short for a take of its own goes to a neighbour.
        for mut take in takes_of_moments(replay) {
            if take.start_s - reached_s < SHORTEST_S {
                take.start_s = reached_s;
            } else {
                schedule.fill(reached_s, take.start_s);
            }
            reached_s = take.end_s;
            schedule.add(take, 1);
        }
        match schedule.0.last_mut() {
            Some(last) if end_s - reached_s < SHORTEST_S => last.whole.end_s = end_s,
            _ => schedule.fill(reached_s, end_s),
        }
        schedule
    }

    fn add(&mut self, whole: Take, count: usize) {
        let first = self.0.last().map_or(0, |last| last.first + last.count);
        self.0.push(Run { whole, first, count });
    }

    fn fill(&mut self, start_s: f64, end_s: f64) {
        let count = ((end_s - start_s) / LONGEST_FILLER_S).ceil().max(1.0) as usize;
        let climax_s = start_s.midpoint(end_s);
        self.add(Take { start_s, end_s, climax_s, topic: Topic::Anyone }, count);
    }

    /// With its number. A time outside the replay has the first or the last.
    pub(super) fn take_at(&self, time_s: f64) -> (usize, Take) {
        let begun = self.0.partition_point(|run| run.whole.start_s <= time_s);
        let run = &self.0[begun.saturating_sub(1)];
        let share = (time_s - run.whole.start_s) / (run.whole.end_s - run.whole.start_s);
        let place = ((share * run.count as f64) as usize).min(run.count - 1);
        (run.first + place, run.take(place))
    }

    pub(super) fn takes(&self) -> impl Iterator<Item = Take> {
        self.0.iter().flat_map(|run| (0..run.count).map(move |place| run.take(place)))
    }
}

impl Run {
    fn take(&self, place: usize) -> Take {
        if self.count == 1 {
            return self.whole;
        }
        let Take { start_s, end_s, topic, .. } = self.whole;
        let at_s =
            |part: f64| start_s + (end_s - start_s) * (place as f64 + part) / self.count as f64;
        Take { start_s: at_s(0.0), end_s: at_s(1.0), climax_s: at_s(0.5), topic }
    }
}

/// In order, with gaps between them.
fn takes_of_moments(replay: &Replay) -> impl Iterator<Item = Take> {
    let (start_s, end_s) = replay.about().span_s.clone().into_inner();
    let mut takes = Agenda::new();
    for take in highlights(replay).iter().flat_map(takes_of) {
        takes.add(take.end_s, take);
    }
    let mut others = Vec::from_iter(replay.moments().iter().filter_map(Take::of));
    others.sort_by_key(|take| match take.topic {
        Topic::Kill { killer, victim } => {
            let is_player = |tank| replay.about().seat(tank).is_some_and(|seat| !seat.is_bot);
            if is_player(killer) || is_player(victim) { 0 } else { 1 }
        }
        _ => 2,
    });
    for mut take in others {
        take.start_s = take.start_s.max(takes.before(take.climax_s).map_or(start_s, |it| it.end_s));
        take.end_s = take.end_s.min(takes.after(take.climax_s).map_or(end_s, |it| it.start_s));
        if take.climax_s - take.start_s >= LEAST_LEAD_S
            && take.end_s - take.climax_s >= LEAST_LINGER_S
        {
            takes.add(take.end_s, take);
        }
    }
    takes.into_order()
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
