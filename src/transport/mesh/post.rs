//! Packets in and out: whose each one is, and which way it goes.

use std::{
    net::SocketAddr,
    ops::Bound::{Excluded, Unbounded},
    time::Duration,
};

use bytes::BytesMut;
use quinn_proto::{DatagramEvent, Incoming};

use super::{
    Link, LinkId, Mesh, NOWHERE,
    envelope::Envelope,
    link::Stage,
    route::{Route, Way},
};
use crate::{Fingerprint, Packet};

/// Strangers can start handshakes and never finish them.
const MOST_OPENING_LINKS: usize = 96;
/// This far behind with its own traffic, a peer stops answering strangers and relaying.
const TOO_BUSY_S: f32 = 0.2;
/// The round trip of one link is timed this often, each in its turn.
const TIMES_A_LINK_EVERY: Duration = Duration::from_millis(500);
const TIMES_A_LINK_WHEN_SEARCHING_EVERY: Duration = Duration::from_millis(100);
const LONGEST_ROUND_TRIP: Duration = Duration::from_secs(5);
const TRIES_THE_STRAIGHT_WAY_EVERY: Duration = Duration::from_secs(2);

fn short(fingerprint: Fingerprint) -> u32 {
    u32::from_le_bytes([fingerprint[0], fingerprint[1], fingerprint[2], fingerprint[3]])
}

impl Mesh {
    pub fn handle_packet(&mut self, now: Duration, packet: &Packet) {
        self.now = now;
        match Envelope::open(&packet.bytes) {
            Some(Envelope::Forward { to, inner }) => self.relay(packet.address, to, inner),
            Some(Envelope::Forwarded { from, inner }) => {
                if let Some((relay, _)) = self.named_link_at(packet.address)
                    && let Some(inner) = Envelope::open(inner)
                {
                    self.receive(Way::Relayed { relay, name: from }, inner);
                }
            }
            Some(envelope) => self.receive(Way::Direct(packet.address), envelope),
            None => {}
        }
    }

    fn receive(&mut self, way: Way, envelope: Envelope) {
        match envelope {
            Envelope::Quic(bytes) => self.receive_quic(way, bytes),
            Envelope::Hail { link, sent_us, callee } => {
                let is_for_me = callee == 0 || callee == short(self.config.identity.fingerprint());
                if is_for_me
                    && !self.is_own_hail(LinkId(link), sent_us)
                    && self.may_answer(way, 1.0)
                {
                    self.post(way, Envelope::Echo { link, sent_us }.seal());
                }
            }
            Envelope::Echo { link, sent_us } => {
                let took_us = (self.now.as_micros() as u32).wrapping_sub(sent_us);
                let (id, took) = (LinkId(link), Duration::from_micros(took_us.into()));
                if took < LONGEST_ROUND_TRIP {
                    self.note_answer(id, way, took);
                    self.sonar.hear(id, sent_us, took);
                    let link = self.links.get_mut(&id);
                    if let Some(queue) = link.and_then(|it| it.route.note_echo(way, took, self.now))
                    {
                        self.limiter.note_queue(queue);
                    }
                }
            }
            Envelope::Forward { .. } | Envelope::Forwarded { .. } => {}
        }
    }

    /// Anyone can ask for an echo or a handshake, so each source has an allowance of its own.
    fn may_answer(&mut self, way: Way, cost: f32) -> bool {
        let source = match way {
            Way::Direct(address) => Some(address),
            Way::Relayed { relay, .. } => self.links.get(&relay).and_then(|it| it.route.direct()),
        };
        self.limiter.debt_s(self.now) < TOO_BUSY_S
            && source.is_some_and(|source| self.strangers.may_ask(source, cost, self.now))
    }

    fn receive_quic(&mut self, way: Way, bytes: &[u8]) {
        let (instant, mut reply) = (self.epoch + self.now, Vec::new());
        match self.endpoint.handle(instant, NOWHERE, None, None, BytesMut::from(bytes), &mut reply)
        {
            Some(DatagramEvent::ConnectionEvent(handle, event)) => {
                let Some(&id) = self.handles.get(&handle) else { return };
                let lost = self.with_link(id, |link, context| {
                    link.connection.handle_event(event);
                    let (is_genuine, lost) = link.digest(context);
                    if is_genuine {
                        link.route.note_arrival(way, context.now);
                    }
                    lost
                });
                self.limiter.note_packets(0, lost.unwrap_or(0));
            }
            Some(DatagramEvent::NewConnection(incoming)) => self.answer(way, incoming),
            Some(DatagramEvent::Response(_)) if self.may_answer(way, 1.0) => self.post(way, reply),
            _ => {}
        }
    }

    fn answer(&mut self, way: Way, incoming: Incoming) {
        const HANDSHAKE_COST: f32 = 10.0;
        if self.opening.len() >= MOST_OPENING_LINKS || !self.may_answer(way, HANDSHAKE_COST) {
            // The caller tries again.
            return self.endpoint.ignore(incoming);
        }
        let instant = self.epoch + self.now;
        if let Ok(connection) = self.endpoint.accept(incoming, instant, &mut Vec::new(), None) {
            let id = self.next_id();
            self.add(Link::new(id, connection, Route::new(way, Vec::new()), None, self.now));
        }
    }

    fn named_link_at(&self, address: SocketAddr) -> Option<(LinkId, u32)> {
        let is_there = |id: &LinkId| self.links[id].route.addresses.first() == Some(&address);
        self.names.iter().find(|(_, id)| is_there(id)).map(|(&name, &id)| (id, name))
    }

    /// Only between two peers that this one has links to, and so both know the password.
    fn relay(&mut self, source: SocketAddr, to: u32, inner: &[u8]) {
        let onward = self.names.get(&to).and_then(|id| self.links[id].route.direct());
        if let (Some((_, from)), Some(onward)) = (self.named_link_at(source), onward)
            && self.limiter.debt_s(self.now) < TOO_BUSY_S
        {
            self.post(Way::Direct(onward), Envelope::Forwarded { from, inner }.seal());
        }
    }

    /// The next in turn of the peers that are being heard.
    pub(super) fn pick_relay(&mut self, name: u32) -> Option<Way> {
        let is_fit = |&(&its_name, id): &(&u32, &LinkId)| {
            let link = &self.links[id];
            its_name != name && link.route.direct().is_some() && !link.is_quiet(self.now)
        };
        let earlier = self.names.range(..=self.last_relay);
        let later = self.names.range((Excluded(self.last_relay), Unbounded));
        let (&relay_name, &relay) = later.chain(earlier).find(is_fit)?;
        self.last_relay = relay_name;
        Some(Way::Relayed { relay, name })
    }

    /// Sends a probe that the straight way has not answered round by a relay as well.
    pub(super) fn try_a_detour(&mut self, id: LinkId) {
        const GRACE: Duration = Duration::from_millis(500);
        let Some(link) = self.links.get(&id) else { return };
        if !link.is_quiet(self.now.saturating_sub(GRACE)) {
            return;
        }
        let (fingerprint, address) = (link.fingerprint, link.route.addresses.first().copied());
        let detour = link.route.name.and_then(|name| self.pick_relay(name));
        if let Some(way) = detour.or(address.map(Way::Direct)) {
            self.with_link(id, |link, _| link.route.way = way);
        }
        if let (Some(address), Some(_)) = (address, detour) {
            self.hail(id, Way::Direct(address), fingerprint);
        }
    }

    /// Times the links in turn, and sees whether a detour is still needed.
    pub(super) fn survey(&mut self) {
        let is_open = |link: &&Link| link.stage == Stage::Open;
        let mut hails = Vec::new();
        if self.now >= self.time_a_link_at {
            let is_searching = self.limiter.is_searching();
            self.time_a_link_at = self.now
                + if is_searching { TIMES_A_LINK_WHEN_SEARCHING_EVERY } else { TIMES_A_LINK_EVERY };
            let later = self.links.range(LinkId(self.last_timed.0 + 1)..).map(|(_, link)| &**link);
            if let Some(link) = later.chain(self.links.values().map(Box::as_ref)).find(is_open) {
                self.last_timed = link.id;
                let lately = self.now.saturating_sub(TIMES_A_LINK_WHEN_SEARCHING_EVERY);
                if !self.sonar.has_timed_since(link.id, lately) {
                    hails.push((link.id, link.route.way, link.fingerprint));
                }
            }
        }
        if self.now >= self.try_straight_ways_at {
            self.try_straight_ways_at = self.now + TRIES_THE_STRAIGHT_WAY_EVERY;
            for link in self
                .links
                .values()
                .map(Box::as_ref)
                .filter(is_open)
                .filter(|it| it.route.direct().is_none())
            {
                let ways = link.route.addresses.iter().copied().map(Way::Direct);
                hails.extend(ways.map(|way| (link.id, way, link.fingerprint)));
            }
            self.strangers.forget_the_quiet(self.now);
        }
        for (id, way, fingerprint) in hails {
            self.hail(id, way, fingerprint);
        }
    }

    pub(super) fn hail(&mut self, id: LinkId, way: Way, callee: Option<Fingerprint>) {
        let (sent_us, callee) = (self.now.as_micros() as u32, callee.map_or(0, short));
        self.post(way, Envelope::Hail { link: id.0, sent_us, callee }.seal());
    }

    pub(super) fn post(&mut self, way: Way, bytes: Vec<u8>) {
        let packet = match way {
            Way::Direct(address) => Packet { address, bytes },
            Way::Relayed { relay, name } => {
                let Some(address) = self.links.get(&relay).and_then(|it| it.route.direct()) else {
                    return;
                };
                Packet { address, bytes: Envelope::Forward { to: name, inner: &bytes }.seal() }
            }
        };
        self.limiter.spend(self.now, packet.ip_bytes());
        self.outbox.push_back(packet);
    }
}
