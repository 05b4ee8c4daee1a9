//! One peer's links to all the others.

mod calls;
mod closure;
mod envelope;
#[cfg(test)]
mod format;
mod greeting;
mod lanes;
mod link;
mod post;
mod quic;
mod route;
mod sonar;
mod strangers;
mod tls;

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, VecDeque},
    net::{IpAddr, Ipv4Addr, SocketAddr},
    time::{Duration, Instant},
};

pub use calls::Callee;
pub use closure::Closure;
pub use lanes::Lane;
use quinn_proto::{ClientConfig, ConnectionHandle, Endpoint, EndpointEvent};
pub use sonar::Sounding;

use self::{
    calls::Call,
    link::{Context, Link, Stage},
    sonar::Sonar,
    strangers::Strangers,
};
use crate::{Fingerprint, Identity, Limiter, Packet, Password, bucket::Bucket};

/// The address that QUIC is given for everyone. It tells links apart by their connection ids.
const NOWHERE: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 1);
const MOST_ADDRESSES: usize = 6;
/// A steady message up to this long does not wait for the limiter.
const SHORT_MESSAGE_BYTES: usize = 700;
/// Long messages may claim this share of a busy uplink, and all of an idle one.
const BULK_SHARE: f32 = 0.35;
/// A piece of a long message holds the uplink for no longer than this.
const PIECE_S: f32 = 0.025;
/// An end that lets this much wait for it has stopped reading.
const MOST_BACKLOG_BYTES: usize = 4 * Lane::Steady.most_bytes();

#[derive(Debug, Clone)]
pub struct MeshConfig {
    pub identity: Identity,
    pub password: Password,
    /// Links open only between peers of the same number.
    pub protocol: u32,
    /// `None` finds the limit by itself.
    pub uplink_kbit: Option<u32>,
    /// Makes QUIC's own choices repeatable, for a simulation. Keys are random regardless.
    pub seed: Option<u64>,
}

/// Never reused.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LinkId(pub u32);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Event {
    /// The other end holds this key, and knows the password. A relayed link has no address.
    Opened {
        link: LinkId,
        fingerprint: Fingerprint,
        address: Option<SocketAddr>,
    },
    /// Not given for a link that [`Mesh::close`] closed.
    Closed {
        link: LinkId,
        closure: Closure,
    },
    Datagram {
        link: LinkId,
        bytes: Vec<u8>,
    },
    Message {
        link: LinkId,
        bytes: Vec<u8>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Health {
    /// A quiet link is pinged, so this is never long ago while the other end can be reached.
    pub heard_at: Duration,
    pub round_trip: Option<Duration>,
    pub is_relayed: bool,
}

/// Times are measured from any fixed moment. Call [`Mesh::advance`] after anything else and about
/// every 16 ms, and then take the packets and events.
pub struct Mesh {
    config: MeshConfig,
    endpoint: Endpoint,
    client: ClientConfig,
    epoch: Instant,
    now: Duration,
    limiter: Limiter,
    bulk: Bucket,
    strangers: Strangers,
    sonar: Sonar,

    last_id: u32,
    calls: BTreeMap<LinkId, Call>,
    links: BTreeMap<LinkId, Box<Link>>,
    handles: HashMap<ConnectionHandle, LinkId>,
    names: BTreeMap<u32, LinkId>,
    opening: BTreeSet<LinkId>,
    /// In the order that they will speak.
    due: VecDeque<LinkId>,
    backlogged: VecDeque<LinkId>,
    appointments: BinaryHeap<Reverse<(Duration, LinkId)>>,

    last_relay: u32,
    last_timed: LinkId,
    time_a_link_at: Duration,
    try_straight_ways_at: Duration,

    outbox: VecDeque<Packet>,
    events: VecDeque<Event>,
}

impl Mesh {
    pub fn new(config: MeshConfig) -> Self {
        let (endpoint, client) = quic::endpoint(&config);
        Self {
            limiter: Limiter::new(config.uplink_kbit),
            config,
            endpoint,
            client,
            epoch: Instant::now(),
            now: Duration::ZERO,
            bulk: Bucket::full(0.0, 0.0),
            strangers: Strangers::default(),
            sonar: Sonar::default(),
            last_id: 0,
            calls: BTreeMap::new(),
            links: BTreeMap::new(),
            handles: HashMap::new(),
            names: BTreeMap::new(),
            opening: BTreeSet::new(),
            due: VecDeque::new(),
            backlogged: VecDeque::new(),
            appointments: BinaryHeap::new(),
            last_relay: 0,
            last_timed: LinkId(0),
            time_a_link_at: Duration::ZERO,
            try_straight_ways_at: Duration::ZERO,
            outbox: VecDeque::new(),
            events: VecDeque::new(),
        }
    }

    pub fn limiter(&self) -> &Limiter {
        &self.limiter
    }

    pub fn set_uplink(&mut self, uplink_kbit: Option<u32>) {
        self.limiter.set_uplink(uplink_kbit);
    }

    /// Gives the other end of an open link the name that all peers know it by. Named links can
    /// relay and be relayed. `addresses` are tried in case a detour is no longer needed.
    pub fn name(&mut self, id: LinkId, name: u32, addresses: &[SocketAddr]) {
        if let Some(link) = self.links.get_mut(&id).filter(|link| link.stage == Stage::Open) {
            link.route.name = Some(name);
            if link.route.addresses.is_empty() {
                link.route.addresses.extend(addresses.iter().take(MOST_ADDRESSES));
            }
            self.names.retain(|_, named| *named != id);
            self.names.insert(name, id);
        }
    }

    /// It may be lost or overtaken. One of over about 1,100 bytes is dropped.
    pub fn send_datagram(&mut self, id: LinkId, bytes: Vec<u8>) {
        self.with_link(id, |link, _| {
            if link.stage == Stage::Open {
                link.is_due |= link.connection.datagrams().send(bytes.into(), true).is_ok();
            }
        });
    }

    pub fn send(&mut self, id: LinkId, lane: Lane, message: &[u8]) {
        let is_backlogged = self.with_link(id, |link, context| {
            if link.stage != Stage::Open {
                return false;
            }
            if link.lanes.backlog(lane) > MOST_BACKLOG_BYTES {
                link.fail(Closure::Lost, context);
            } else if lane == Lane::Urgent {
                link.send_urgently(message);
            } else if lane == Lane::Spare {
                link.lanes.queue(lane, message);
                link.is_due = true;
            } else {
                link.lanes.queue(lane, message);
                if link.lanes.backlog(lane) <= SHORT_MESSAGE_BYTES {
                    link.is_due |= link.lanes.write(lane, usize::MAX, &mut link.connection) > 0;
                }
            }
            link.lanes.backlog(Lane::Steady) > 0
        });
        if is_backlogged == Some(true) && !self.backlogged.contains(&id) {
            self.backlogged.push_back(id);
        }
    }

    /// Ends a link or a call. What was not yet delivered is lost, but for the farewell.
    pub fn close(&mut self, id: LinkId, farewell: Vec<u8>) {
        self.calls.remove(&id);
        self.with_link(id, |link, context| link.close(&Closure::Farewell(farewell), context));
    }

    /// Of each open link.
    pub fn health(&self) -> impl Iterator<Item = (LinkId, Health)> {
        self.links.values().filter(|link| link.stage == Stage::Open).map(|link| {
            let (round_trip, is_relayed) = (link.route.round_trip, link.route.direct().is_none());
            (link.id, Health { heard_at: link.heard_at, round_trip, is_relayed })
        })
    }

    /// Sends what has been asked for, and does what has come due.
    pub fn advance(&mut self, now: Duration) {
        self.now = now;
        self.let_links_speak();
        let mut woken = Vec::new();
        while let Some(&Reverse((time, id))) =
            self.appointments.peek().filter(|next| next.0.0 <= now)
        {
            self.appointments.pop();
            if let Some(link) = self.links.get_mut(&id).filter(|link| link.booked_for == time) {
                link.booked_for = Duration::MAX;
                woken.push(id);
            }
        }
        for id in woken {
            if self.with_link(id, Link::tend) == Some(true) {
                self.try_a_detour(id);
            }
            self.remove_if_finished(id);
        }
        self.let_links_speak();
        self.pursue_calls();
        self.pump_long_messages();
        self.sound();
        self.survey();
        self.limiter.review(now);
    }

    pub fn poll_packet(&mut self) -> Option<Packet> {
        self.outbox.pop_front()
    }

    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    fn next_id(&mut self) -> LinkId {
        self.last_id += 1;
        LinkId(self.last_id)
    }

    fn add(&mut self, link: Link) {
        let id = link.id;
        self.handles.insert(link.handle, id);
        self.opening.insert(id);
        self.links.insert(id, Box::new(link));
        self.due.push_back(id);
        self.let_links_speak();
    }

    /// Acts on a link, and then brings the mesh's lists up to date with it.
    fn with_link<R>(
        &mut self,
        id: LinkId,
        act: impl FnOnce(&mut Link, &mut Context) -> R,
    ) -> Option<R> {
        let link = self.links.get_mut(&id)?;
        let (was_due, stage, now) = (link.is_due, link.stage, self.now);
        let mut context = Context {
            now,
            instant: self.epoch + now,
            config: &self.config,
            events: &mut self.events,
        };
        let result = act(link, &mut context);
        while let Some(event) = link.connection.poll_endpoint_events() {
            if event.is_drained() {
                self.handles.remove(&link.handle);
            }
            if let Some(event) = self.endpoint.handle_event(link.handle, event) {
                link.connection.handle_event(event);
            }
        }
        if link.is_due && !was_due {
            self.due.push_back(id);
        }
        if link.stage != stage && !link.is_opening() {
            self.opening.remove(&id);
            self.names.retain(|_, named| *named != id);
        }
        let wakes_at = link.wakes_at(self.epoch);
        if wakes_at < link.booked_for {
            link.booked_for = wakes_at;
            self.appointments.push(Reverse((wakes_at, id)));
        }
        Some(result)
    }

    fn remove_if_finished(&mut self, id: LinkId) {
        if self.links.get(&id).is_some_and(|link| link.is_finished(self.now))
            && let Some(link) = self.links.remove(&id)
            && self.handles.get(&link.handle) == Some(&id)
        {
            self.handles.remove(&link.handle);
            self.endpoint.handle_event(link.handle, EndpointEvent::drained());
        }
    }

    fn let_links_speak(&mut self) {
        let mut packets = Vec::new();
        while let Some(id) = self.due.pop_front() {
            self.with_link(id, |link, context| {
                link.speak(context, |route, bytes| packets.push((route.way, bytes)));
            });
            self.limiter.note_packets(packets.len() as u32, 0);
            for (way, bytes) in packets.drain(..) {
                self.post(way, bytes);
            }
        }
    }

    /// A piece for each waiting link in turn.
    fn pump_long_messages(&mut self) {
        let (now, rate) = (self.now, self.limiter.rate_bytes_s());
        let piece = (rate * PIECE_S).clamp(300.0, 1100.0);
        (self.bulk.per_s, self.bulk.most) = (rate * BULK_SHARE, piece.max(rate * PIECE_S));
        let mut stalled = 0;
        while stalled < self.backlogged.len()
            && (self.limiter.is_idle(now)
                || self.limiter.debt_s(now) < PIECE_S && self.bulk.try_spend(now, piece))
            && let Some(id) = self.backlogged.pop_front()
        {
            let progress = self.with_link(id, |link, _| {
                let written = link.lanes.write(Lane::Steady, piece as usize, &mut link.connection);
                link.is_due |= written > 0;
                (written, link.lanes.backlog(Lane::Steady))
            });
            if let Some((written, 1..)) = progress {
                stalled = if written == 0 { stalled + 1 } else { 0 };
                self.backlogged.push_back(id);
            }
            self.let_links_speak();
        }
    }
}
