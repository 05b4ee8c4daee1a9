//! The links, who is at the end of each, and what is waiting to go out.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    net::SocketAddr,
    time::Duration,
};

use content::codec;
use sim::PeerId;

use crate::{
    Dismissal, Fingerprint, LinkId, Output, PACKET_OVERHEAD_BYTES, Purpose, Uplink,
    wire::{ClockQuestion, Farewell, Knock, Message},
};

/// A quiet link is pinged, so one that has been silent this long has something wrong with it.
const AMISS_AFTER: Duration = Duration::from_millis(2200);
/// The planned traffic leaves this much of the limiter free, for what cannot be planned.
const PLANNED_SHARE: f32 = 0.97;
const LEAST_PLANNED_SHARE: f32 = 0.3;
const OTHER_TRAFFIC_SETTLES_S: f32 = 1.5;

/// What this peer knows of another member from its own link to it.
#[derive(Debug, Default)]
pub struct Contact {
    /// As the carrier last gave it. `None` until one has been timed.
    pub round_trip: Option<Duration>,
    /// Where it last proved its key on a straight link. The roster has only what it claims.
    pub address: Option<SocketAddr>,
    /// The link goes through a third peer.
    pub is_relayed: bool,
    /// How many impossible things it has said.
    pub refused: u32,
    pub(super) link: Option<LinkId>,
    /// It may be in the future, for a newcomer that is given time to make its links.
    pub(super) heard_at: Duration,
    /// It has said that it is going, or is no longer listened to.
    pub(super) gone: Option<Dismissal>,
    /// When to call it, if that is this peer's part.
    pub(super) call_at: Option<Duration>,
    /// A call to it has ended, one way or the other.
    pub(super) was_tried: bool,
    /// It has announced that it is the coordinator now.
    pub(super) crowned_at: Option<Duration>,
    pub(super) follower: Follower,
}

/// The coordinator's notes on a member.
#[derive(Debug, Default)]
pub(super) struct Follower {
    /// How much of the log it has been sent, once it has said where to start.
    pub sent: Option<u32>,
    pub sent_at: Duration,
    pub must_follow_by: Duration,
    pub reached: u32,
    pub wished_at: Option<Duration>,
    pub accusers: BTreeSet<Fingerprint>,
    pub guests: Vec<PeerId>,
    pub clock_question: Option<(ClockQuestion, Duration)>,
}

impl Contact {
    pub(super) fn silence(&self, now: Duration) -> Duration {
        if self.gone.is_some() { Duration::MAX } else { now.saturating_sub(self.heard_at) }
    }

    pub(super) fn is_heard(&self, now: Duration) -> bool {
        self.link.is_some() && self.silence(now) < AMISS_AFTER
    }
}

#[derive(Debug)]
pub(super) enum Link {
    Calling(Purpose),
    Stranger(Box<Stranger>),
    Member(PeerId),
}

/// The other end of an open link, until it is known for a member.
#[derive(Debug)]
pub(super) struct Stranger {
    pub fingerprint: Fingerprint,
    pub address: Option<SocketAddr>,
    pub since: Duration,
    pub business: Business,
    /// What it has said as a member before this peer could know it for one.
    pub held: Vec<Vec<u8>>,
}

#[derive(Debug)]
pub(super) enum Business {
    Unstated,
    /// It says that it is this member, of whom the log has not told yet.
    Claims(PeerId),
    /// It has knocked. Whoever it becomes will have an id from `newer_than` on.
    Guest {
        knock: Knock,
        newer_than: PeerId,
        sponsored_at: Option<Duration>,
    },
    /// It is in another part of the match, and the two are comparing.
    Rival,
    /// This peer has knocked at it.
    Door,
}

#[derive(Debug, Default)]
pub(super) struct Post {
    pub now: Duration,
    pub links: BTreeMap<LinkId, Link>,
    /// Every member but this peer.
    pub contacts: BTreeMap<PeerId, Contact>,
    pub outbox: VecDeque<Output>,
    rate_bytes_s: f32,
    credit_bytes: f32,
    /// What the datagrams since the last reading of the uplink were expected to cost.
    planned_bytes: usize,
    last_reading: Option<(Duration, u64)>,
    /// Agreements, the log, handshakes, acknowledgements, and every error of estimate.
    other_bytes_s: f32,
}

impl Post {
    pub(super) fn at(now: Duration) -> Self {
        Self { now, ..Self::default() }
    }

    pub(super) fn read_uplink(&mut self, uplink: Uplink) {
        (self.rate_bytes_s, self.credit_bytes) = (uplink.rate_bytes_s, uplink.credit_bytes);
        let planned = std::mem::take(&mut self.planned_bytes) as f32;
        if let Some((then, sent)) = self.last_reading.replace((self.now, uplink.sent_bytes)) {
            let other = uplink.sent_bytes.saturating_sub(sent) as f32 - planned;
            let kept = (-(self.now - then).as_secs_f32() / OTHER_TRAFFIC_SETTLES_S).exp();
            self.other_bytes_s = self.other_bytes_s * kept + other / OTHER_TRAFFIC_SETTLES_S;
        }
    }

    /// What there is for updates and guidance.
    pub(super) fn capacity_bytes_s(&self, gives_way: bool) -> f32 {
        let least = self.rate_bytes_s * LEAST_PLANNED_SHARE;
        if gives_way {
            least
        } else {
            (self.rate_bytes_s * PLANNED_SHARE - self.other_bytes_s).max(least)
        }
    }

    pub(super) fn credit_s(&self) -> f32 {
        self.credit_bytes / self.rate_bytes_s.max(1.0)
    }

    pub(super) fn link_to(&self, peer: PeerId) -> Option<LinkId> {
        self.contacts.get(&peer)?.link
    }

    /// Dropped if there is no link: whatever must arrive is repeated by its sender.
    pub(super) fn send(&mut self, to: PeerId, message: &Message) {
        if let Some(link) = self.link_to(to) {
            self.send_on(link, message);
        }
    }

    pub(super) fn send_on(&mut self, link: LinkId, message: &Message) {
        let bytes = codec::encode(message);
        // A long one is paced by the carrier, and one that rides with a datagram has no packet of its own.
        self.credit_bytes -= bytes.len().min(500) as f32;
        self.outbox.push_back(Output::Message { link, lane: message.lane(), bytes });
    }

    /// Counts a packet for messages that will travel without a datagram.
    pub(super) fn charge_a_packet(&mut self) {
        self.credit_bytes -= PACKET_OVERHEAD_BYTES as f32;
    }

    pub(super) fn send_datagram(&mut self, link: LinkId, bytes: Vec<u8>) {
        let cost = bytes.len() + PACKET_OVERHEAD_BYTES;
        self.credit_bytes -= cost as f32;
        self.planned_bytes += cost;
        self.outbox.push_back(Output::Datagram { link, bytes });
    }

    /// What can be sent now with no debt.
    pub(super) fn spare_bytes(&self) -> usize {
        self.credit_bytes as usize
    }

    /// Keeps bytes that would have gone unused from being taken off the capacity.
    pub(super) fn count_as_planned(&mut self, bytes: usize) {
        self.planned_bytes += bytes;
    }

    pub(super) fn has_datagram_for(&self, link: LinkId) -> bool {
        self.outbox.iter().any(|it| matches!(it, Output::Datagram { link: to, .. } if *to == link))
    }

    pub(super) fn close(&mut self, link: LinkId, farewell: Farewell) {
        if let Some(Link::Member(peer)) = self.links.remove(&link) {
            self.contacts.entry(peer).and_modify(|contact| contact.link = None);
        }
        self.outbox.push_back(Output::Close { link, farewell: codec::encode(&farewell) });
    }

    pub(super) fn close_all_but(&mut self, kept: Option<LinkId>, farewell: Farewell) {
        let links = Vec::from_iter(self.links.keys().copied().filter(|&link| Some(link) != kept));
        links.into_iter().for_each(|link| self.close(link, farewell));
    }

    pub(super) fn stranger(&mut self, link: LinkId) -> Option<&mut Stranger> {
        match self.links.get_mut(&link)? {
            Link::Stranger(stranger) => Some(stranger),
            _ => None,
        }
    }

    pub(super) fn strangers(&self) -> impl Iterator<Item = (LinkId, &Stranger)> {
        self.links.iter().filter_map(|(&id, link)| match link {
            Link::Stranger(stranger) => Some((id, &**stranger)),
            _ => None,
        })
    }

    pub(super) fn heard(&self) -> impl Iterator<Item = PeerId> {
        self.contacts
            .iter()
            .filter(|(_, contact)| contact.is_heard(self.now))
            .map(|(&peer, _)| peer)
    }

    pub(super) fn silence(&self, peer: PeerId) -> Duration {
        self.contacts.get(&peer).map_or(Duration::MAX, |contact| contact.silence(self.now))
    }
}
