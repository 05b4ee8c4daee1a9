//! Pairwise rapid agreement: a request goes straight to the owner of what it would change.
//!
//! A stream loses what it was carrying when its link breaks, and a tank may change owner meanwhile.
//! So a claim is kept until its verdict comes, and sent again to each new link or owner. The victim's
//! owner knows a shot that it has applied, so it still counts once.

use std::{collections::VecDeque, time::Duration};

use sim::{Claim, PeerId, Refusal, Request, TankId, Tick, World};

/// After this the victim's owner would refuse it.
const CLAIM_LIVES_S: f32 = 8.0;
/// The rules repeat a touch many times a second until it is answered. Once a round trip is enough.
const REPEATS_AFTER_S: f32 = 0.3;
const RETRIES_AFTER_S: f32 = 0.5;
const MOST_VERDICTS: usize = 256;

/// What became of a hit that this peer claimed.
// Public only for the benchmarks.
#[doc(hidden)]
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Verdict {
    /// The victim's owner.
    pub judge: PeerId,
    /// `None` if no answer ever came.
    pub took: Option<Duration>,
    /// `None` if the hit counted.
    pub refusal: Option<Refusal>,
}

#[derive(Debug)]
struct Pending {
    claim: Claim,
    made_at: Duration,
    sent_to: Option<PeerId>,
    not_before: Tick,
}

#[derive(Debug, Default)]
pub(super) struct Agreements {
    pending: Vec<Pending>,
    asked: Vec<(Request, Tick)>,
    pub verdicts: VecDeque<Verdict>,
}

impl Agreements {
    pub(super) fn claim(&mut self, claim: Claim, made_at: Duration) {
        self.pending.push(Pending { claim, made_at, sent_to: None, not_before: Tick(0) });
    }

    /// Whether a request to the coordinator is not a mere repeat.
    pub(super) fn is_worth_asking(&mut self, mut request: Request, now: Tick) -> bool {
        if let Request::Break { falls_toward, .. } = &mut request {
            *falls_toward = glam::Vec2::ZERO;
        }
        self.asked.retain(|&(_, at)| now.seconds_since(at) < REPEATS_AFTER_S);
        let is_new = self.asked.iter().all(|(asked, _)| *asked != request);
        if is_new {
            self.asked.push((request, now));
        }
        is_new
    }

    /// The claims that the victim's present owner has not been sent, if it can be reached.
    pub(super) fn unsent(
        &mut self,
        world: &World,
        can_reach: impl Fn(PeerId) -> bool,
    ) -> Vec<(PeerId, Claim)> {
        let now = world.now();
        let is_lapsed = |it: &mut Pending| now.seconds_since(it.claim.fired) > CLAIM_LIVES_S;
        for Pending { sent_to, .. } in Vec::from_iter(self.pending.extract_if(.., is_lapsed)) {
            self.record(Verdict {
                judge: sent_to.unwrap_or(PeerId::LOG),
                took: None,
                refusal: None,
            });
        }
        let due = self.pending.iter_mut().filter(|pending| now >= pending.not_before);
        Vec::from_iter(due.filter_map(|pending| {
            let owner =
                world.ledger().owner_of(pending.claim.victim).filter(|&it| can_reach(it))?;
            (pending.sent_to.replace(owner) != Some(owner)).then_some((owner, pending.claim))
        }))
    }

    pub(super) fn note_new_link(&mut self, peer: PeerId) {
        for pending in &mut self.pending {
            pending.sent_to.take_if(|&mut to| to == peer);
        }
    }

    pub(super) fn settle(
        &mut self,
        judge: PeerId,
        (shooter, fired): (TankId, Tick),
        refusal: Option<Refusal>,
        (now, tick): (Duration, Tick),
    ) {
        let is_it = |it: &Pending| {
            (it.claim.shooter, it.claim.fired, it.sent_to) == (shooter, fired, Some(judge))
        };
        let Some(index) = self.pending.iter().position(is_it) else { return };
        if refusal == Some(Refusal::NotMine) {
            // One of the two has yet to read of a change of owner.
            let pending = &mut self.pending[index];
            (pending.sent_to, pending.not_before) = (None, tick.after(RETRIES_AFTER_S));
        } else {
            let Pending { made_at, .. } = self.pending.remove(index);
            self.record(Verdict { judge, took: Some(now.saturating_sub(made_at)), refusal });
        }
    }

    fn record(&mut self, verdict: Verdict) {
        self.verdicts.drain(..self.verdicts.len().saturating_sub(MOST_VERDICTS - 1));
        self.verdicts.push_back(verdict);
    }
}
