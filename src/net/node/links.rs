//! Making and keeping the mesh. Of any two members, the one who joined later calls.

use std::{net::SocketAddr, time::Duration};

use content::codec;
use sim::PeerId;

use super::{
    Ending, Node, Status,
    post::{Business, Contact, Link, Stranger},
};
use crate::{
    Dismissal, Fingerprint, Gone, LinkId, Output, Purpose,
    wire::{Farewell, Garbled, Message},
};

const CALL_PATIENCE: Duration = Duration::from_secs(5);
const CALLS_AGAIN_AFTER: Duration = Duration::from_millis(500);
/// Handshakes take turns, so on a thin uplink a newcomer needs a while to make its links.
const NEWCOMER_GRACE: Duration = Duration::from_secs(10);
const STRANGER_PATIENCE: Duration = Duration::from_secs(10);
const RIVAL_PATIENCE: Duration = Duration::from_secs(2);
/// A large map takes this long to come down a thin, shared uplink.
pub(super) const DOOR_PATIENCE: Duration = Duration::from_secs(120);
const MOST_HELD_BYTES: usize = 64 << 10;

impl Node {
    /// Follows the news of a member.
    pub(super) fn meet(&mut self, peer: PeerId) {
        if peer != self.me {
            let (now, mut contact) = (self.post.now, Contact::default());
            contact.heard_at = now + NEWCOMER_GRACE;
            contact.follower.must_follow_by = now + DOOR_PATIENCE;
            contact.call_at = (peer < self.me).then_some(now);
            self.hang_up(peer, Farewell::Dropped);
            self.post.contacts.insert(peer, contact);
        }
    }

    pub(super) fn keep_links(&mut self) {
        let now = self.post.now;
        let due = self.post.contacts.iter_mut().filter_map(|(&peer, contact)| {
            contact
                .call_at
                .take_if(|&mut at| now >= at)
                .filter(|_| contact.gone.is_none())
                .map(|_| peer)
        });
        let mut due = Vec::from_iter(due);
        // The coordinator first, and then from the newest, so that newcomers do not all call one peer.
        due.sort_by_key(|&peer| (peer != self.leader, std::cmp::Reverse(peer)));
        for member in due.into_iter().filter_map(|peer| self.roster.member(peer)) {
            self.post.outbox.push_back(Output::Call {
                purpose: Purpose::Member(member.id),
                addresses: member.addresses.clone(),
                fingerprint: Some(member.fingerprint),
                patience: CALL_PATIENCE,
            });
        }

        for link in Vec::from_iter(self.post.strangers().map(|(link, _)| link)) {
            let Some(stranger) = self.post.stranger(link) else { continue };
            let patience = match stranger.business {
                Business::Door => DOOR_PATIENCE,
                Business::Rival => RIVAL_PATIENCE,
                _ => STRANGER_PATIENCE,
            };
            if now >= stranger.since + patience {
                self.post.close(link, Farewell::NotNow);
                if self.status == Status::Knocking {
                    self.status = Status::Ended(Ending::NotLetIn);
                }
            } else {
                self.recognise(link);
                self.attend_to_guest(link);
            }
        }
    }

    pub(super) fn note_opened(
        &mut self,
        link: LinkId,
        fingerprint: Fingerprint,
        address: Option<SocketAddr>,
    ) {
        let stranger = Stranger {
            fingerprint,
            address,
            since: self.post.now,
            business: Business::Unstated,
            held: Vec::new(),
        };
        match self.post.links.insert(link, Link::Stranger(Box::new(stranger))) {
            Some(Link::Calling(Purpose::Member(peer))) => {
                let hello = Message::Hello { match_id: self.roster.match_id, peer: self.me };
                self.post.send_on(link, &hello);
                self.bind(link, peer);
            }
            Some(Link::Calling(Purpose::Door)) => self.knock(link),
            Some(Link::Calling(Purpose::Absentee(_))) => self.challenge(link, false),
            _ if self.status != Status::Joined => self.post.close(link, Farewell::NotNow),
            _ => {}
        }
    }

    /// Takes the other end of a link for a member.
    pub(super) fn bind(&mut self, link: LinkId, peer: PeerId) {
        let is_welcome =
            self.post.contacts.get(&peer).is_some_and(|contact| contact.gone.is_none());
        let Some(member) = self.roster.member(peer).filter(|_| is_welcome) else {
            return self.post.close(link, Farewell::Dropped);
        };
        self.post.outbox.push_back(Output::Name {
            link,
            peer,
            addresses: member.addresses.clone(),
        });
        self.hang_up(peer, Farewell::NotNow);
        let address = self.post.stranger(link).and_then(|stranger| stranger.address);
        let before = self.post.links.insert(link, Link::Member(peer));
        if let Some(contact) = self.post.contacts.get_mut(&peer) {
            (contact.link, contact.call_at, contact.was_tried) = (Some(link), None, true);
            contact.address = address.or(contact.address);
            contact.heard_at = self.post.now;
        }
        self.game.iter_mut().for_each(|game| game.note_link(peer, true));
        if peer == self.leader {
            self.follow();
        } else if self.is_coordinator() && self.roster.reign.term > 0 {
            self.post.send(peer, &Message::Crown);
        }
        if let Some(Link::Stranger(stranger)) = before {
            stranger.held.into_iter().for_each(|bytes| self.hear_message(link, bytes));
        }
    }

    /// Closes the link to a member, if there is one.
    pub(super) fn hang_up(&mut self, peer: PeerId, farewell: Farewell) {
        if let Some(link) = self.post.link_to(peer) {
            self.post.close(link, farewell);
            self.note_unlinked(peer);
        }
    }

    fn note_unlinked(&mut self, peer: PeerId) {
        self.game.iter_mut().for_each(|game| game.note_link(peer, false));
        if let Some(contact) = self.post.contacts.get_mut(&peer) {
            (contact.link, contact.follower.sent) = (None, None);
            contact.follower.must_follow_by = self.post.now + NEWCOMER_GRACE;
        }
    }

    pub(super) fn note_closed(&mut self, link: LinkId, why: Gone) {
        let farewell = match &why {
            Gone::Farewell(bytes) => codec::decode::<Farewell>(bytes).ok(),
            _ => None,
        };
        let peer = match self.post.links.remove(&link) {
            Some(Link::Member(peer)) => {
                self.note_unlinked(peer);
                peer
            }
            Some(Link::Calling(Purpose::Member(peer))) => peer,
            Some(Link::Calling(Purpose::Door)) => return self.note_door_shut(farewell),
            Some(Link::Stranger(stranger)) if matches!(stranger.business, Business::Door) => {
                return self.note_door_shut(farewell);
            }
            _ => return,
        };
        let gone = match farewell {
            Some(Farewell::Kicked) if peer == self.leader => {
                return self.end(Ending::Kicked, Farewell::Leaving);
            }
            Some(Farewell::Misbehaved) if peer == self.leader => {
                return self.end(Ending::Shunned, Farewell::Leaving);
            }
            _ if why == Gone::Misbehaved => return self.shun(peer),
            Some(Farewell::Leaving) => Some(Dismissal::Left),
            Some(Farewell::NotNow) | None => None,
            Some(_) => Some(Dismissal::Lost),
        };
        if let Some(contact) = self.post.contacts.get_mut(&peer) {
            (contact.gone, contact.was_tried) = (contact.gone.or(gone), true);
            let must_call = peer < self.me && contact.link.is_none();
            contact.call_at = must_call.then_some(self.post.now + CALLS_AGAIN_AFTER);
        }
        self.tends_at = Duration::ZERO;
    }

    /// Stops listening to a member that has misbehaved, and tells the coordinator.
    pub(super) fn shun(&mut self, peer: PeerId) {
        self.hang_up(peer, Farewell::Misbehaved);
        self.post
            .contacts
            .entry(peer)
            .and_modify(|contact| contact.gone = Some(Dismissal::Misbehaved));
        self.post.send(self.leader, &Message::Accuse(peer));
    }

    pub(super) fn hear_stranger(&mut self, link: LinkId, bytes: Vec<u8>) -> Result<(), Garbled> {
        let (match_id, newer_than) = (self.roster.match_id, self.roster.next_peer);
        let Some(stranger) = self.post.stranger(link) else { return Ok(()) };
        match (Message::decode(&bytes)?, &stranger.business) {
            (Message::Welcome(welcome), Business::Door) => self.enter(link, &welcome)?,
            (Message::Hello { match_id: theirs, peer }, Business::Unstated)
                if theirs == match_id =>
            {
                stranger.business = Business::Claims(peer);
                self.recognise(link);
            }
            (Message::Knock(knock), Business::Unstated | Business::Rival) => {
                stranger.business = Business::Guest { knock, newer_than, sponsored_at: None };
                self.attend_to_guest(link);
            }
            (Message::Rival { standing, is_reply }, Business::Unstated | Business::Rival) => {
                stranger.business = Business::Rival;
                self.weigh_rival(link, standing, is_reply);
            }
            // Two rivals may both have spoken first.
            (Message::Rival { .. }, Business::Door | Business::Guest { .. }) => {}
            // An urgent message can overtake the welcome, or the log that tells of its sender.
            (_, Business::Door | Business::Claims(_)) => {
                stranger.held.push(bytes);
                if stranger.held.iter().map(Vec::len).sum::<usize>() > MOST_HELD_BYTES {
                    return Err(Garbled);
                }
            }
            _ => self.post.close(link, Farewell::NotNow),
        }
        Ok(())
    }

    /// Checks a caller's word against the key that the roster has for it, once the roster has one.
    fn recognise(&mut self, link: LinkId) {
        let Some(Stranger { fingerprint, business: Business::Claims(peer), .. }) =
            self.post.stranger(link)
        else {
            return;
        };
        match self.roster.member(*peer) {
            Some(member) if member.fingerprint == *fingerprint => {
                let peer = *peer;
                self.bind(link, peer);
            }
            None if *peer >= self.roster.next_peer => {}
            _ => self.post.close(link, Farewell::Dropped),
        }
    }
}
