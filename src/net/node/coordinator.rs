//! The coordinator's part in who is a member: admitting, dismissing, and granting wishes.

use std::time::Duration;

use sim::PeerId;

use super::Node;
use crate::{
    Dismissal, Member, Role,
    roster::{Entry, Reign},
    setup::MOST_WATCHERS,
    text::unique_name,
    wire::{Farewell, Message, Petition, Wish},
};

/// Well past a two-second blackout and the quiet before it.
const DROPS_AFTER: Duration = Duration::from_secs(6);
/// Each wish is sent on to everyone, so no member may make them faster than this.
const WISHES_EVERY: Duration = Duration::from_millis(150);
/// With different keys. Keys cost nothing to make, so hearsay drops a member and never bars it.
const ACCUSERS_NEEDED: usize = 2;
/// Those whom one member has vouched for and who have not made their links yet. Its word is all that
/// says they exist.
const MOST_UNPROVEN_GUESTS: usize = 4;
/// A full match keeps the seat of one who was lost for this long.
const SEAT_KEPT_FOR_S: f32 = 120.0;

impl Node {
    pub(super) fn coordinate(&mut self) {
        let now = self.post.now;
        let lapsed = self.post.contacts.iter().filter_map(|(&peer, contact)| {
            let is_astray =
                contact.follower.sent.is_none() && now >= contact.follower.must_follow_by;
            let is_lost = is_astray || contact.silence(now) >= DROPS_AFTER;
            Some((peer, contact.gone.or(is_lost.then_some(Dismissal::Lost))?))
        });
        for (peer, why) in Vec::from_iter(lapsed) {
            self.dismiss(peer, why);
        }
        self.begin_if_due();
        self.dress_tanks();
        self.look_for_absentees();
    }

    pub(super) fn dismiss(&mut self, peer: PeerId, why: Dismissal) {
        if let Some(member) = self.roster.member(peer).filter(|_| peer != self.me) {
            let tank = self.tank_of(member);
            self.append(Entry::Dismissed { peer, why, tank });
            self.deal_out_orphans();
        }
    }

    /// `door` is the member that was knocked at.
    pub(super) fn consider(&mut self, door: PeerId, petition: &Petition) {
        let Petition { knock, fingerprint, newer_than, waited } = petition;
        let twins = self.roster.members().filter(|member| member.fingerprint == *fingerprint);
        let twins = Vec::from_iter(twins.map(|twin| (twin.id, twin.instance == knock.instance)));
        if twins.iter().any(|&(twin, is_same)| is_same && twin >= *newer_than) {
            return;
        }
        // A member with this key is either a second copy of the game, or this one before it crashed.
        for (twin, is_same) in twins {
            let Some(contact) = self.post.contacts.get(&twin) else { continue };
            let is_a_second_copy = !is_same && contact.silence(self.post.now) <= *waited;
            match (is_a_second_copy, contact.is_heard(self.post.now)) {
                (true, _) => {}
                // A little longer will tell.
                (false, true) => return,
                (false, false) => self.dismiss(twin, Dismissal::Lost),
            }
        }
        match self.objection(petition) {
            Some(farewell) if door == self.me => self.turn_away(knock.instance, farewell),
            Some(farewell) => {
                self.post.send(door, &Message::Declined { instance: knock.instance, farewell })
            }
            None if self.may_vouch(door) => self.admit(petition),
            // It asks again.
            None => {}
        }
    }

    fn may_vouch(&mut self, door: PeerId) -> bool {
        let roster = &self.roster;
        self.post.contacts.get_mut(&door).is_none_or(|contact| {
            let guests = &mut contact.follower.guests;
            guests.retain(|&guest| roster.member(guest).is_some_and(|it| !it.is_linked));
            let has_room = guests.len() < MOST_UNPROVEN_GUESTS;
            guests.extend(has_room.then_some(roster.next_peer));
            has_room
        })
    }

    fn objection(&self, petition: &Petition) -> Option<Farewell> {
        let roster = &self.roster;
        let players = roster.players().count();
        if roster
            .absentees
            .iter()
            .any(|it| it.is_barred() && it.member.fingerprint == petition.fingerprint)
        {
            Some(Farewell::Kicked)
        } else if petition.knock.role == Role::Player {
            let kept = roster.absentees.iter().filter(|it| {
                (it.why, it.member.role) == (Dismissal::Lost, Role::Player)
                    && it.member.fingerprint != petition.fingerprint
                    && self.tick().seconds_since(it.since) < SEAT_KEPT_FOR_S
            });
            (players + kept.count() >= roster.setup.seats as usize).then_some(Farewell::Full)
        } else {
            (roster.members().len() - players >= MOST_WATCHERS).then_some(Farewell::NoRoomToWatch)
        }
    }

    fn admit(&mut self, petition: &Petition) {
        let Petition { knock, fingerprint, .. } = petition;
        let before = (self.roster.absentees.iter())
            .filter(|it| (it.member.fingerprint, it.member.role) == (*fingerprint, knock.role))
            .max_by_key(|it| (it.member.instance == knock.instance, it.member.name == knock.name));
        let ledger = self.game.as_ref().map(|game| game.world().ledger());
        let seat = before.and_then(|before| ledger?.seat(before.tank?)).filter(|seat| seat.present);
        let is_taken = |name: &str| {
            let seated =
                ledger.into_iter().flat_map(|it| it.seats()).map(|seat| &*seat.entrant.name);
            let members = self.roster.members().map(|member| member.name.as_str());
            members.chain(seated).any(|taken| taken.to_lowercase() == name)
        };
        let member = Member {
            id: self.roster.next_peer,
            name: seat.map_or_else(
                || unique_name(&knock.name, is_taken),
                |it| it.entrant.name.to_string(),
            ),
            role: knock.role,
            choice: knock.choice,
            skin: knock.skin,
            is_linked: false,
            fingerprint: *fingerprint,
            instance: knock.instance,
            addresses: knock.addresses.clone(),
            said: 0,
        };
        let (returning, tank) = (before.map(|before| before.member.id), seat.map(|seat| seat.id));
        self.append(Entry::Joined { member: Box::new(member.clone()), returning });
        self.seat_latecomer(&member, tank);
    }

    pub(super) fn hear_follow(&mut self, from: PeerId, length: u32, reign: Reign) {
        // Once for each link, or a member could have the whole log sent again and again.
        if self.post.contacts.get(&from).is_none_or(|contact| contact.follower.sent.is_some()) {
            return;
        }
        if !self.log.continues(length, reign) {
            // It has entries that the last coordinator told nobody else. It is welcomed afresh.
            return self.dismiss(from, Dismissal::Lost);
        }
        if let Some(contact) = self.post.contacts.get_mut(&from) {
            (contact.follower.sent, contact.follower.reached) = (Some(length), length);
            self.awaiting_the_log.push(from);
        }
    }

    pub(super) fn grant(&mut self, peer: PeerId, wish: Wish) {
        let now = self.post.now;
        let Some(member) = self.roster.member(peer) else { return };
        let entry = match wish {
            Wish::Choose { choice, is_linked }
                if (choice, is_linked) != (member.choice, member.is_linked) =>
            {
                Entry::Chose { peer, choice, is_linked }
            }
            Wish::Say { earlier, text } if earlier == member.said => Entry::Said { peer, text },
            Wish::Wear(skin) if skin != member.skin => Entry::Wore { peer, skin },
            Wish::Offer(offer) if self.roster.would_take(peer, offer) => {
                Entry::Offered { peer, offer }
            }
            _ => return,
        };
        if let Some(contact) = self.post.contacts.get_mut(&peer) {
            if contact.follower.wished_at.is_some_and(|at| now < at + WISHES_EVERY) {
                return;
            }
            contact.follower.wished_at = Some(now);
        }
        self.append(entry);
    }

    pub(super) fn hear_accusation(&mut self, from: PeerId, accused: PeerId) {
        if let Some((contact, accuser)) =
            self.post.contacts.get_mut(&accused).zip(self.roster.member(from))
        {
            contact.follower.accusers.insert(accuser.fingerprint);
            if contact.follower.accusers.len() >= ACCUSERS_NEEDED {
                self.dismiss(accused, Dismissal::Reported);
            }
        }
    }
}
