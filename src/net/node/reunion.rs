//! Joining the parts of a match again after a split, an outage or a laptop's sleep.
//!
//! A coordinator keeps calling the members that it has lost. When one answers, the two compare their
//! parts, and whoever is in the weaker one knocks at the other's door. It gets its tank and score
//! back as that part knows them.

use std::{cmp::Reverse, time::Duration};

use super::{
    Node,
    post::{Business, Link},
};
use crate::{
    Dismissal, LinkId, Member, Output, Purpose,
    roster::Absentee,
    wire::{Farewell, Message, Standing},
};

const LOOKED_FOR_S: f32 = 15.0 * 60.0;
const MOST_CALLS: usize = 6;
const PATIENCE: Duration = Duration::from_secs(15);
const CALLS_EVERY: Duration = Duration::from_millis(300);
/// A part whose clock is this far behind has been asleep.
const ASLEEP_S: f32 = 2.0;

impl Standing {
    fn beats(&self, other: &Self) -> bool {
        let key = |own: &Self, other: &Self| {
            let is_ahead = own.tick.seconds_since(other.tick) > ASLEEP_S;
            (own.has_coordinator, is_ahead, own.heads, Reverse(own.reign))
        };
        key(self, other) > key(other, self)
    }
}

impl Node {
    pub(super) fn look_for_absentees(&mut self) {
        let (now, tick) = (self.post.now, self.tick());
        if now < self.looks_at || self.roster.absentees.is_empty() {
            return;
        }
        self.looks_at = now + CALLS_EVERY;
        let called = Vec::from_iter(self.post.links.values().filter_map(|link| match link {
            Link::Calling(Purpose::Absentee(peer)) => Some(*peer),
            _ => None,
        }));
        let wanted = self.roster.absentees.iter().filter(|absentee| {
            absentee.why == Dismissal::Lost
                && tick.seconds_since(absentee.since) < LOOKED_FOR_S
                && !called.contains(&absentee.member.id)
                && self
                    .post
                    .strangers()
                    .all(|(_, it)| it.fingerprint != absentee.member.fingerprint)
        });
        // Each in its turn.
        let next = wanted
            .min_by_key(|it| it.member.id.0.wrapping_sub(self.last_looked_for.0.wrapping_add(1)));
        if let Some(member) =
            next.map(|absentee| &absentee.member).filter(|_| called.len() < MOST_CALLS)
        {
            self.last_looked_for = member.id;
            self.post.outbox.push_back(Output::Call {
                purpose: Purpose::Absentee(member.id),
                addresses: member.addresses.clone(),
                fingerprint: Some(member.fingerprint),
                patience: PATIENCE,
            });
        }
    }

    fn standing(&self) -> Standing {
        Standing {
            match_id: self.roster.match_id,
            has_coordinator: self.has_coordinator(),
            tick: self.waking_tick(),
            heads: self.post.heard().count() as u32 + 1,
            reign: self.roster.reign,
        }
    }

    pub(super) fn challenge(&mut self, link: LinkId, is_reply: bool) {
        self.post
            .stranger(link)
            .into_iter()
            .for_each(|stranger| stranger.business = Business::Rival);
        self.post.send_on(link, &Message::Rival { standing: self.standing(), is_reply });
    }

    pub(super) fn weigh_rival(&mut self, link: LinkId, theirs: Standing, is_reply: bool) {
        let own = self.standing();
        let Some(fingerprint) = self.post.stranger(link).map(|stranger| stranger.fingerprint)
        else {
            return;
        };
        // A stranger's boast must not empty a match that is going well.
        let was_lost =
            |it: &Absentee| it.why == Dismissal::Lost && it.member.fingerprint == fingerprint;
        let is_unheard = |it: &Member| {
            it.fingerprint == fingerprint
                && self.post.contacts.get(&it.id).is_some_and(|it| !it.is_heard(self.post.now))
        };
        let is_credible = !own.has_coordinator
            || self.roster.absentees.iter().any(was_lost)
            || self.roster.members().any(is_unheard);
        if theirs.match_id != own.match_id || self.is_knocking() {
            self.post.close(link, Farewell::NotNow);
        } else if is_credible && theirs.has_coordinator && theirs.beats(&own) {
            self.knock(link);
        } else if !is_reply && own.beats(&theirs) {
            self.challenge(link, true);
        }
        // Otherwise the link is left to lapse, which keeps the two from asking again at once.
    }
}
