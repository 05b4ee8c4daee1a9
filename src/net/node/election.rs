//! When the coordinator vanishes, the oldest player that is still heard takes over.
//!
//! It first asks the others whether they have lost the coordinator too, and one no stops it. Each
//! yes brings whatever part of the log the candidate lacks, so nothing that anyone has seen is lost.
//! No majority is needed, since the last player of two must be able to go on. A network that splits
//! therefore makes two matches, which `reunion` joins again.

use std::{collections::BTreeSet, time::Duration};

use sim::{Order, PeerId};

use super::{Ending, Node};
use crate::{
    Dismissal, Role,
    roster::{Entry, Reign},
    wire::{Farewell, Garbled, Message},
};

/// Past a two-second blackout and the quiet before it, and short enough for play to go on within five.
const SUSPECTS_AFTER: Duration = Duration::from_secs(4);
/// A voter may have heard from the coordinator more lately than the candidate did.
const AGREES_AFTER: Duration = Duration::from_secs(2);
/// Added for a peer that is not next in line, or that hears none of several others and so is
/// probably the one who is cut off.
const HOLDS_BACK_FOR: Duration = Duration::from_millis(2500);
const BALLOTS_WITHIN: Duration = Duration::from_millis(600);
const TRIES_AGAIN_AFTER: Duration = Duration::from_millis(300);
const CROWN_OFFER_HOLDS_FOR: Duration = Duration::from_secs(6);
const MUST_FOLLOW_WITHIN: Duration = Duration::from_secs(6);
const GIVES_UP_ON_A_SHUNNED_HOST_AFTER: Duration = Duration::from_secs(4);

#[derive(Debug, Default)]
pub(super) struct Election {
    suspected_since: Option<Duration>,
    canvasses_at: Duration,
    /// Those who have not answered yet, and until when they are waited for.
    canvass: Option<(BTreeSet<PeerId>, Duration)>,
}

impl Node {
    pub(super) fn has_coordinator(&self) -> bool {
        self.is_coordinator() || self.post.silence(self.leader) < AGREES_AFTER
    }

    /// Asks the coordinator for the log.
    pub(super) fn follow(&mut self) {
        self.post.send(
            self.leader,
            &Message::Follow { length: self.log.length(), reign: self.roster.reign },
        );
    }

    pub(super) fn watch_coordinator(&mut self) {
        let now = self.post.now;
        if !self.has_coordinator() && self.accept_a_crown()
            || self.post.silence(self.leader) < SUSPECTS_AFTER
        {
            self.election = Election::default();
            return;
        }
        let suspected_for = now - *self.election.suspected_since.get_or_insert(now);
        if let Some((waited_for, until)) = &self.election.canvass {
            if now >= *until || waited_for.iter().all(|&peer| self.post.link_to(peer).is_none()) {
                self.take_over();
            }
            return;
        }
        let gone = self.post.contacts.get(&self.leader).and_then(|contact| contact.gone);
        if gone == Some(Dismissal::Misbehaved) && suspected_for >= GIVES_UP_ON_A_SHUNNED_HOST_AFTER
        {
            return self.end(Ending::HostMisbehaved, Farewell::Leaving);
        }

        let heard = BTreeSet::from_iter(self.post.heard());
        let others = self
            .post
            .contacts
            .iter()
            .filter(|(peer, it)| **peer != self.leader && it.gone.is_none());
        let is_cut_off = heard.is_empty() && others.count() > 0;
        let holds_back = is_cut_off
            || heard.iter().any(|&peer| self.place_in_line(peer) < self.place_in_line(self.me));
        if now >= self.election.canvasses_at
            && !(holds_back && suspected_for < HOLDS_BACK_FOR)
            && !self.is_knocking()
        {
            let canvass = Message::Canvass { length: self.log.length(), reign: self.roster.reign };
            heard.iter().for_each(|&peer| self.post.send(peer, &canvass));
            self.election.canvass = Some((heard, now + BALLOTS_WITHIN));
        }
    }

    /// Spectators come last, since the coordinator also picks the map and removes people.
    fn place_in_line(&self, peer: PeerId) -> (bool, PeerId) {
        (self.roster.member(peer).is_none_or(|member| member.role == Role::Spectator), peer)
    }

    /// Nobody is followed for saying so while the old coordinator can still be heard.
    fn accept_a_crown(&mut self) -> bool {
        let now = self.post.now;
        let mut claimants =
            self.post.contacts.iter_mut().filter(|(_, contact)| contact.is_heard(now));
        let crowned = claimants.find_map(|(&peer, contact)| {
            contact.crowned_at.take().filter(|&at| now < at + CROWN_OFFER_HOLDS_FOR).map(|_| peer)
        });
        if let Some(peer) = crowned {
            self.leader = peer;
            self.clock.forget_samples();
            self.follow();
        }
        crowned.is_some()
    }

    pub(super) fn hear_canvass(&mut self, from: PeerId, length: u32, reign: Reign) {
        let contact = self.post.contacts.get(&from).filter(|_| self.is_coordinator());
        if contact.is_some_and(|it| it.follower.sent.is_some()) {
            // Nobody canvasses the one that it follows. So it has turned to a rival, and has been
            // passing over this log. It is welcomed afresh.
            return self.dismiss(from, Dismissal::Lost);
        }
        let agrees = !self.has_coordinator();
        let tail =
            (agrees && self.log.continues(length, reign)).then(|| self.log.batch_from(length));
        self.post.send(from, &Message::Ballot { agrees, tail });
    }

    pub(super) fn hear_ballot(
        &mut self,
        from: PeerId,
        agrees: bool,
        tail: Option<Vec<u8>>,
    ) -> Result<(), Garbled> {
        let Some((waited_for, _)) = &mut self.election.canvass else { return Ok(()) };
        if !waited_for.remove(&from) {
            return Ok(());
        }
        if !agrees {
            (self.election.canvass, self.election.canvasses_at) =
                (None, self.post.now + TRIES_AGAIN_AFTER);
        }
        self.tends_at = Duration::ZERO;
        tail.map_or(Ok(()), |tail| self.hear_batch(&tail))
    }

    fn take_over(&mut self) {
        self.election = Election::default();
        if self.roster.member(self.me).is_none() {
            // The old coordinator's last act was to drop this peer. Whoever follows it will call.
            return self.stand_alone();
        }
        let old = [self.roster.coordinator(), std::mem::replace(&mut self.leader, self.me)];
        self.clock.forget_samples();
        self.applicant.choice.is_ready = self.applicant.autopilot.is_some();
        self.append(Entry::Crowned(self.me));
        self.order(Order::TakeOver);
        let now = self.post.now;
        for contact in self.post.contacts.values_mut() {
            contact.follower = Default::default();
            contact.follower.must_follow_by = now.max(contact.heard_at) + MUST_FOLLOW_WITHIN;
        }
        for peer in old {
            let gone = self.post.contacts.get(&peer).and_then(|contact| contact.gone);
            self.dismiss(peer, gone.unwrap_or(Dismissal::Lost));
        }
        // The log may have stopped between a dismissal and the handing over of its tanks.
        self.deal_out_orphans();
        for peer in Vec::from_iter(self.post.contacts.keys().copied()) {
            self.post.send(peer, &Message::Crown);
        }
    }

    /// Puts this peer back on its own copy of the roster, and parts from everyone else.
    fn stand_alone(&mut self) {
        let Some(absentee) =
            self.roster.absentees.iter().find(|it| it.member.id == self.me).cloned()
        else {
            return self.end(Ending::NotLetIn, Farewell::Leaving);
        };
        self.post.close_all_but(None, Farewell::Rejoining);
        self.post.contacts.values_mut().for_each(|contact| contact.gone = Some(Dismissal::Lost));
        self.append(Entry::Joined { member: Box::new(absentee.member), returning: Some(self.me) });
        self.take_over();
    }
}
