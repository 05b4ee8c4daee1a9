//! When tanks changed owner. A new owner carries on from the last state that it heard, and after a
//! divided match the old one may still be heard for a while, so an honest tank can leap just then.

use std::collections::{BTreeSet, HashMap};

use sim::{Event, PeerId, Phase, TICKS_PER_S, TankId, Tick};

use super::{Finding, Offence};
use crate::{Change, Replay};

/// Before it too: one part of a divided match learns of the other's handovers only when they meet.
const EXCUSED_S: f64 = 15.0;

fn tick(time_s: f64) -> Tick {
    Tick((time_s * f64::from(TICKS_PER_S)).round() as u32)
}

pub(super) struct Handovers<'a> {
    replay: &'a Replay,
    owners: HashMap<TankId, PeerId>,
    /// All who have owned a tank.
    peers: BTreeSet<PeerId>,
    seen: BTreeSet<(TankId, Tick)>,
    /// Of any tank.
    ticks: BTreeSet<Tick>,
    /// When players came or went before the recording. It is the only sign of a handover then.
    news: BTreeSet<Tick>,
    began: Option<Tick>,
}

impl<'a> Handovers<'a> {
    pub(super) fn new(replay: &'a Replay) -> Self {
        let (owners, peers, seen, ticks, news) = Default::default();
        Self { replay, owners, peers, seen, ticks, news, began: None }
    }

    pub(super) fn note(&mut self, tick: Tick, change: Change) {
        match change {
            Change::Seat { tank, entrant, .. } => {
                self.peers.insert(entrant.owner);
                let former = self.owners.insert(tank, entrant.owner);
                if former.is_some_and(|it| it != entrant.owner) {
                    self.add(tank, tick);
                }
            }
            Change::Said(remark)
                if !remark.is_spoken
                    && remark.tick.as_seconds() <= *self.replay.about().span_s.start() =>
            {
                self.news.insert(remark.tick);
            }
            Change::Phase(Phase::Battle { began, .. }) => self.began = Some(began),
            _ => {}
        }
    }

    /// A merge of both parts of a divided match has two owners speaking for one tank.
    pub(super) fn note_event(&mut self, event: &Event) {
        let has_another_owner =
            |tank: &TankId| self.owners.get(tank).is_some_and(|&owner| owner != event.id.peer);
        if let Some(tank) = event.what.author().filter(has_another_owner) {
            self.add(tank, event.tick);
        }
    }

    fn add(&mut self, tank: TankId, tick: Tick) {
        self.seen.insert((tank, tick));
        self.ticks.insert(tick);
    }

    /// Whether a shooter and its victim may have been in different parts of the match. A file of
    /// several peers that stops in mid-battle may stop just short of showing it.
    pub(super) fn may_be_divided(&self, time_s: f64) -> bool {
        let (about, last_s) = (self.replay.about(), time_s + EXCUSED_S);
        let is_cut_short = matches!(about.phase, Phase::Battle { .. })
            && last_s > *about.span_s.end()
            && self.peers.len() > 1;
        self.ticks.range(tick(time_s - EXCUSED_S)..=tick(last_s)).next().is_some() || is_cut_short
    }

    pub(super) fn excuse(&self, &Finding { time_s, tank, offence, .. }: &Finding) -> bool {
        let cooldown_s = self.replay.stage().specs.abilities.cooldown_s;
        let after_s =
            if offence == Offence::Ability { EXCUSED_S.max(cooldown_s.into()) } else { EXCUSED_S };
        let (first, last) = (tick(time_s - after_s), tick(time_s + EXCUSED_S));
        let latest_news = self.news.range(first..=last).next_back();
        self.seen.range((tank, first)..=(tank, last)).next().is_some()
            || latest_news.zip(self.began).is_some_and(|(&news, began)| began < news)
    }
}
