//! Finds what no honest tank could have done, by the specs that the replay itself holds.
//!
//! Only an owner's own account is judged. Another peer's estimate of a tank may leap or lag through
//! no fault of its owner.

use std::collections::{BTreeMap, HashMap, VecDeque};

use content::Class;
use sim::{EVENT_MEMORY_S, TankId, TankState, Tick};

use super::{driving::Driving, gunnery::Gunnery, handovers::Handovers, roll};
use crate::{
    Entry, Replay,
    format::{second_of, stretch_of},
};

/// An offence that goes on is reported this often.
const REPEATED_AFTER_S: f64 = 10.0;
/// Two states further apart than this have a gap in the recording between them.
const UNBROKEN_S: f32 = 0.25;
/// Of one a second for each tank and sort, before any is excused. It takes hours of cheating to reach.
const MOST_FINDINGS: usize = 100_000;

/// The sorts of thing that no honest tank does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Offence {
    /// It drove faster than it can, or leapt.
    Speed,
    /// It had more than its class's most.
    Health,
    /// It came back early, or where it fell.
    Respawn,
    /// It fired before it could have reloaded.
    FireRate,
    /// It used its ability before the wait was over.
    Ability,
    /// Its shell was too fast, or began far from it.
    Shell,
    /// It scored a hit that its shell could not have made, as through a wall.
    Hit,
}

impl Offence {
    /// A word for scripts, such as `fire_rate`.
    pub fn id(self) -> &'static str {
        ["speed", "health", "respawn", "fire_rate", "ability", "shell", "hit"][self as usize]
    }
}

/// One offence. One that goes on is found again every ten seconds.
#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    /// Match time.
    pub time_s: f64,
    /// The offender.
    pub tank: TankId,
    /// Its sort. `deed` has the figures.
    pub offence: Offence,
    /// What it did, to follow its name.
    pub deed: String,
}

/// What [`verify()`] found. No findings prove little where little could be judged.
#[derive(Debug, Clone, PartialEq)]
pub struct Verdict {
    /// In order of time.
    pub findings: Vec<Finding>,
    /// Of all tanks' tracks, how much is their owners' own and so could be judged.
    pub judged_share: f32,
}

/// The latest states of each tank, oldest first, each with whether it is exact.
#[derive(Default)]
pub(super) struct History(HashMap<TankId, VecDeque<(TankState, bool)>>);

impl History {
    /// The state in force at a tick, if it is the owner's own.
    pub(super) fn exact(&self, tank: TankId, tick: Tick) -> Option<&TankState> {
        let (state, is_exact) = self.0.get(&tank)?.iter().rfind(|(state, _)| state.tick <= tick)?;
        (*is_exact && tick.seconds_since(state.tick) <= UNBROKEN_S).then_some(state)
    }

    /// Every class that it may have been at a tick.
    pub(super) fn classes(&self, tank: TankId, tick: Tick) -> Vec<Class> {
        self.exact(tank, tick).map_or(Class::ALL.to_vec(), |state| vec![state.class])
    }

    fn add(&mut self, state: TankState, is_exact: bool) {
        let states = self.0.entry(state.id).or_default();
        states.push_back((state, is_exact));
        while states
            .pop_front_if(|(old, _)| state.tick.seconds_since(old.tick) > EVENT_MEMORY_S)
            .is_some()
        {}
    }

    /// Lets go of the tanks that have long since left.
    fn forget(&mut self, now: Tick) {
        let is_recent = |state: &TankState| now.seconds_since(state.tick) <= 2.0 * EVENT_MEMORY_S;
        self.0.retain(|_, states| states.back().is_some_and(|(state, _)| is_recent(state)));
    }
}

#[derive(Default)]
pub(super) struct Findings {
    all: Vec<Finding>,
    /// The second of each tank's latest of each sort.
    latest: BTreeMap<(TankId, Offence), Tick>,
}

impl Findings {
    pub(super) fn add(&mut self, tick: Tick, tank: TankId, offence: Offence, deed: String) {
        let second = second_of(tick);
        if self.all.len() < MOST_FINDINGS
            && self.latest.insert((tank, offence), second) != Some(second)
        {
            self.all.push(Finding { time_s: tick.as_seconds(), tank, offence, deed });
        }
    }
}

/// It does not look for damage to the file: [`Replay::open_checked`] does.
pub fn verify(replay: &Replay) -> Verdict {
    let (mut history, mut findings) = (History::default(), Findings::default());
    let (mut driving, mut gunnery) = (Driving::default(), Gunnery::new(replay));
    let (mut handovers, mut states) = (Handovers::new(replay), [0_u64; 2]);
    // What the victims' owners said of the shooters.
    let (mut hearsay, mut stretch) = (Findings::default(), 0);
    for (tick, entry) in roll::entries(replay) {
        match entry {
            Entry::Change(change) => handovers.note(tick, change),
            Entry::State { state, is_exact } => {
                let last = history.exact(state.id, tick);
                if is_exact {
                    driving.judge(last, &state, &replay.stage().specs, &mut findings);
                }
                states[usize::from(is_exact)] += 1;
                history.add(state, is_exact);
            }
            Entry::Event(event) => {
                handovers.note_event(&event);
                gunnery.judge(&event, &history, &mut findings);
            }
            Entry::Sight(_) => {}
        }
        gunnery.judge_hits_before(tick, &history, &mut hearsay);
        if std::mem::replace(&mut stretch, stretch_of(tick)) != stretch {
            history.forget(tick);
            gunnery.forget(tick);
        }
    }
    gunnery.judge_hits_before(Tick(u32::MAX), &history, &mut hearsay);

    let mut findings = findings.all;
    findings.extend(hearsay.all.into_iter().filter(|it| !handovers.may_be_divided(it.time_s)));
    findings.sort_by(|a, b| a.time_s.total_cmp(&b.time_s));
    findings.truncate(MOST_FINDINGS);
    let mut reported = BTreeMap::new();
    findings.retain(|finding| !handovers.excuse(finding));
    findings.retain(|&Finding { time_s, tank, offence, .. }| {
        let reported_s = reported.entry((tank, offence)).or_insert(f64::MIN);
        let is_news = time_s - *reported_s >= REPEATED_AFTER_S;
        if is_news {
            *reported_s = time_s;
        }
        is_news
    });
    Verdict { findings, judged_share: states[1] as f32 / (states[0] + states[1]).max(1) as f32 }
}
