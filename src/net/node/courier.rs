//! Carries a game's traffic, and puts on each datagram whatever else is waiting to go that way.

use std::time::Duration;

use sim::{PeerId, Refusal};

use super::{Node, clock::Clock, log::Log, post::Post};
use crate::{
    Game, Sharing,
    play::Mail,
    wire::{Datagram, Message},
};

pub(super) struct Courier<'a> {
    post: &'a mut Post,
    clock: &'a mut Clock,
    log: &'a Log,
    leader: PeerId,
    sharing: Sharing,
}

impl Mail for Courier<'_> {
    fn now(&self) -> Duration {
        self.post.now
    }

    fn sharing(&self) -> Sharing {
        self.sharing
    }

    fn credit_s(&self) -> f32 {
        self.post.credit_s()
    }

    fn send(&mut self, to: PeerId, message: &Message) {
        self.post.send(to, message);
        self.post.charge_a_packet();
    }

    fn send_datagram(&mut self, to: PeerId, mut datagram: Datagram) {
        let now = self.post.now;
        let Some(contact) = self.post.contacts.get_mut(&to) else { return };
        let Some(link) = contact.link else { return };
        let question = contact.follower.clock_question.take();
        datagram.clock_answer =
            question.map(|(question, came_at)| self.clock.answer(question, came_at, now));
        if to == self.leader {
            datagram.clock_question = self.clock.question(now);
        }
        if contact.follower.sent.is_some() {
            self.log.ride(to, self.post);
        }
        self.post.send_datagram(link, datagram.encode());
    }

    fn note(&mut self, from: PeerId, result: Result<(), Refusal>) {
        if result.is_err_and(Refusal::is_suspicious)
            && let Some(contact) = self.post.contacts.get_mut(&from)
        {
            contact.refused = contact.refused.saturating_add(1);
        }
    }
}

impl Node {
    /// Does nothing in the lobby.
    pub(super) fn with_game<R>(
        &mut self,
        act: impl FnOnce(&mut Game, &mut Courier) -> R,
    ) -> Option<R> {
        let &mut Self {
            ref mut post, ref mut clock, ref log, ref mut game, leader, sharing, ..
        } = self;
        let result = act(game.as_mut()?, &mut Courier { post, clock, log, leader, sharing });
        self.log_rulings();
        Some(result)
    }

    /// For a question about the clock, or its answer, that cannot wait for a ride.
    pub(super) fn send_bare_datagram(&mut self, to: PeerId) {
        let datagram = Datagram { tick: self.tick(), ..Datagram::default() };
        let &mut Self { ref mut post, ref mut clock, ref log, leader, sharing, .. } = self;
        Courier { post, clock, log, leader, sharing }.send_datagram(to, datagram);
    }
}
