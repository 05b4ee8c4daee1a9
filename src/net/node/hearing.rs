//! Sorts what comes in, and sees that each message is from someone who may say it.

use std::time::Duration;

use sim::{PeerId, Request};

use super::{Ending, Node, Status, post::Link};
use crate::{
    Input, LinkId,
    wire::{Datagram, Farewell, Garbled, Message},
};

impl Node {
    /// Takes one thing from the carrier. Bytes that do not decode close their link, and never
    /// panic.
    pub fn handle(&mut self, now: Duration, input: Input) {
        self.post.now = now;
        match input {
            Input::Calling { link, .. } | Input::Opened { link, .. }
                if matches!(self.status, Status::Ended(_)) =>
            {
                self.post.close(link, Farewell::Leaving);
            }
            Input::Calling { purpose, link } => {
                drop(self.post.links.insert(link, Link::Calling(purpose)))
            }
            Input::Opened { link, fingerprint, address } => {
                self.note_opened(link, fingerprint, address)
            }
            Input::Closed { link, why } => self.note_closed(link, why),
            Input::Message { link, bytes } => self.hear_message(link, bytes),
            Input::Datagram { link, bytes } => {
                if let Some(from) = self.member_heard_on(link, now)
                    && self.hear_datagram(from, &bytes).is_err()
                {
                    self.shun(from);
                }
            }
            Input::Health { link, heard_at, round_trip, is_relayed } => {
                if let Some(peer) = self.member_heard_on(link, heard_at) {
                    let contact = self.post.contacts.entry(peer);
                    contact
                        .and_modify(|it| (it.round_trip, it.is_relayed) = (round_trip, is_relayed));
                }
            }
        }
    }

    fn member_heard_on(&mut self, link: LinkId, at: Duration) -> Option<PeerId> {
        let &Link::Member(peer) = self.post.links.get(&link)? else { return None };
        self.post
            .contacts
            .entry(peer)
            .and_modify(|contact| contact.heard_at = contact.heard_at.max(at));
        Some(peer)
    }

    fn hear_datagram(&mut self, from: PeerId, bytes: &[u8]) -> Result<(), Garbled> {
        let (now, datagram) = (self.post.now, Datagram::decode(bytes, self.tick())?);
        if let Some(answer) = datagram.clock_answer.filter(|_| from == self.leader) {
            self.clock.hear(answer, now);
        }
        if let Some(question) = datagram.clock_question.filter(|_| self.is_coordinator()) {
            let contact = self.post.contacts.entry(from);
            contact.and_modify(|contact| contact.follower.clock_question = Some((question, now)));
            if (question.is_pressing || self.game.is_none()) && self.post.credit_s() > -0.1 {
                self.send_bare_datagram(from);
            }
        }
        self.with_game(|game, mail| game.hear(from, datagram, mail));
        Ok(())
    }

    pub(super) fn hear_message(&mut self, link: LinkId, bytes: Vec<u8>) {
        match self.member_heard_on(link, self.post.now) {
            Some(from) => {
                if Message::decode(&bytes)
                    .and_then(|message| self.hear_member(from, message))
                    .is_err()
                {
                    self.shun(from);
                }
            }
            None => {
                if self.hear_stranger(link, bytes).is_err() {
                    self.post.close(link, Farewell::Misbehaved);
                    if self.status == Status::Knocking {
                        self.status = Status::Ended(Ending::HostMisbehaved);
                    }
                }
            }
        }
    }

    fn hear_member(&mut self, from: PeerId, message: Message) -> Result<(), Garbled> {
        let (is_from_the_coordinator, is_coordinator) =
            (from == self.leader, self.is_coordinator());
        match message {
            Message::Ask { game, request } => {
                self.with_game(|it, mail| it.hear_request(from, game, request, mail));
                if is_coordinator && !matches!(request, Request::Claim(_)) {
                    self.awaiting_the_log.push(from);
                }
            }
            Message::Verdict { game, shooter, fired, refusal, aftermath }
                if game == self.roster.games =>
            {
                self.with_game(|it, mail| {
                    it.hear_verdict(from, (shooter, fired), refusal, &aftermath, mail)
                })
                .transpose()?;
            }
            Message::Log(batch) if is_from_the_coordinator => self.hear_batch(&batch)?,
            Message::Declined { instance, farewell } if is_from_the_coordinator => {
                self.turn_away(instance, farewell);
            }
            Message::Follow { length, reign } if is_coordinator => {
                self.hear_follow(from, length, reign)
            }
            Message::Reached { length } if is_coordinator => {
                self.post
                    .contacts
                    .entry(from)
                    .and_modify(|contact| contact.follower.reached = length);
            }
            Message::Wish(wish) if is_coordinator => self.grant(from, wish),
            Message::Decree(decree) if is_coordinator && self.roster.is_organiser(from) => {
                self.carry_out(decree);
            }
            Message::Accuse(accused) if is_coordinator => self.hear_accusation(from, accused),
            Message::Sponsor(petition) if is_coordinator => self.consider(from, &petition),
            Message::Canvass { length, reign } => self.hear_canvass(from, length, reign),
            Message::Ballot { agrees, tail } => self.hear_ballot(from, agrees, tail)?,
            Message::Crown if !is_from_the_coordinator => {
                let now = self.post.now;
                self.post.contacts.entry(from).and_modify(|contact| contact.crowned_at = Some(now));
                self.tends_at = Duration::ZERO;
            }
            Message::WantParcels(since) => self.hear_want(from, since),
            Message::Piece(bytes) => self.hear_piece(from, &bytes)?,
            Message::GotParcels(tick) => self.hear_receipt(from, tick),
            Message::Hello { .. }
            | Message::Knock(_)
            | Message::Rival { .. }
            | Message::Welcome(_) => {
                return Err(Garbled);
            }
            // It was meant for, or came from, a coordinator that has since been replaced.
            _ => {}
        }
        if is_coordinator && !self.awaiting_the_log.is_empty() {
            self.serve_those_awaiting_the_log();
        }
        Ok(())
    }
}
