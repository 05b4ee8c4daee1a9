//! A peer's world, and its only way to change it: by announcing facts and making requests.

use std::collections::VecDeque;

use glam::Vec3;

use crate::{Event, EventId, Fact, Outgoing, PeerId, Request, Ruling, TankState, What, World};

#[derive(Debug)]
pub(crate) struct Voice {
    pub id: PeerId,
    pub world: World,
    pub(super) outbox: VecDeque<Outgoing>,
    /// Requests about what this peer itself owns. They take the same path, minus the wire.
    pub(super) to_self: VecDeque<Request>,
    next_sequence: u32,
    next_imagined: u32,
}

impl Voice {
    pub(super) fn new(id: PeerId, world: World) -> Self {
        Self {
            id,
            world,
            outbox: VecDeque::new(),
            to_self: VecDeque::new(),
            next_sequence: 0,
            next_imagined: 0,
        }
    }

    pub(crate) fn announce(&mut self, fact: Fact) {
        self.world.apply(&fact);
        self.outbox.push_back(Outgoing::Fact(fact));
    }

    pub(crate) fn announce_state(&mut self, state: TankState) {
        let epoch = self.world.ledger().seat(state.id).map_or(state.epoch, |seat| seat.epoch);
        let (revision, tick) = (state.revision + 1, self.world.now());
        self.announce(Fact::State(TankState { epoch, revision, tick, ..state }));
    }

    pub(crate) fn announce_event(&mut self, at: Vec3, what: What) -> EventId {
        let id = EventId { peer: self.id, sequence: self.next_sequence };
        self.next_sequence += 1;
        self.announce(Fact::Event(Event { id, tick: self.world.now(), at, what }));
        id
    }

    /// An event for this peer's eyes alone.
    pub(crate) fn imagine_event(&mut self, at: Vec3, what: What) -> EventId {
        let id = EventId { peer: PeerId::SHOW, sequence: self.next_imagined };
        self.next_imagined += 1;
        self.world.apply(&Fact::Event(Event { id, tick: self.world.now(), at, what }));
        id
    }

    pub(crate) fn rule(&mut self, ruling: Ruling) {
        self.announce(Fact::Event(self.world.next_ruling(self.world.now(), ruling)));
    }

    /// Sends a request to whoever owns the thing that it would change.
    pub(crate) fn ask(&mut self, request: Request) {
        let ledger = self.world.ledger();
        let owner = match request {
            Request::Claim(claim) => ledger.owner_of(claim.victim),
            _ => Some(ledger.coordinator),
        };
        match owner {
            Some(to) if to == self.id => self.to_self.push_back(request),
            Some(to) => self.outbox.push_back(Outgoing::Request { to, request }),
            None => {}
        }
    }

    pub(crate) fn is_coordinator(&self) -> bool {
        self.world.ledger().coordinator == self.id
    }
}
