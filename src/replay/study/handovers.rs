//! When tanks changed owner. A new owner carries on from the last state that it heard, and after a
//! divided match the old one may still be heard for a while, so an honest tank can leap just then.

use std::collections::HashMap;

use sim::{Event, PeerId, Phase, TankId, Tick};

use super::{Finding, Offence};
use crate::{Change, Replay};

/// Before it too: one part of a divided match learns of the other's handovers only when they meet.
const EXCUSED_S: f64 = 15.0;

#[derive(Default)]
pub(super) struct Handovers {
    owners: HashMap<TankId, PeerId>,
    seen: Vec<(TankId, Tick)>,
    /// When players came or went. It is the only sign of a handover from before the recording.
    news: Vec<Tick>,
    began: Option<Tick>,
}

impl Handovers {
    pub(super) fn note(&mut self, tick: Tick, change: Change) {
        match change {
            Change::Seat { tank, entrant, .. } => {
                let former = self.owners.insert(tank, entrant.owner);
                self.seen.extend(former.filter(|&it| it != entrant.owner).map(|_| (tank, tick)));
            }
            Change::Said(remark) if !remark.is_spoken => self.news.push(remark.tick),
            Change::Phase(Phase::Battle { began, .. }) => self.began = Some(began),
            _ => {}
        }
    }

    /// A merge of both parts of a divided match has two owners speaking for one tank.
    pub(super) fn note_event(&mut self, event: &Event) {
        let has_another_owner =
            |tank: &TankId| self.owners.get(tank).is_some_and(|&owner| owner != event.id.peer);
        let tank = event.what.author().filter(has_another_owner);
        self.seen.extend(tank.map(|tank| (tank, event.tick)));
    }

    pub(super) fn excuse(&self, finding: &Finding, replay: &Replay) -> bool {
        let after_s = match finding.offence {
            Offence::Ability => EXCUSED_S.max(replay.stage().specs.abilities.cooldown_s.into()),
            _ => EXCUSED_S,
        };
        let is_unseen = |tick: &Tick| {
            self.began.is_some_and(|began| began < *tick)
                && tick.as_seconds() <= *replay.about().span_s.start()
        };
        let its_own = self.seen.iter().filter(|it| it.0 == finding.tank).map(|it| it.1);
        (its_own.chain(self.news.iter().copied().filter(is_unseen)))
            .any(|tick| (-EXCUSED_S..after_s).contains(&(finding.time_s - tick.as_seconds())))
    }
}
