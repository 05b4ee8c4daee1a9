//! Parcels: bytes that every peer wants in the end, and none in a hurry.
//!
//! They are cut into pieces, which ride on datagrams where they can. In battle they use only the
//! credit that is left once a tick's own traffic has gone. After it they come before updates.

use std::collections::{BTreeMap, VecDeque};

use content::codec;
use serde::{Deserialize, Serialize};
use sim::{PeerId, Phase, Tick};

use super::Node;
use crate::{
    LinkId, PACKET_OVERHEAD_BYTES,
    wire::{Garbled, Message},
};

const MOST_PARCEL_BYTES: usize = 1 << 20;
/// Of this peer's own, for those who are behind, and of others' that have not been taken.
const MOST_KEPT_BYTES: usize = 16 << 20;
/// A match's parcels are of use until the one after it has ended.
const KEPT_FOR_GAMES: u32 = 2;
/// A shorter piece is mostly overhead, the more so with a packet and an acknowledgement of its own.
const LEAST_PIECE_BYTES: usize = 48;
const LEAST_LONE_PIECE_BYTES: usize = 280;
/// A longer one would not share a datagram's packet.
const MOST_PIECE_BYTES: usize = 600;
/// The message's own framing, its lane's and QUIC's.
const PIECE_OVERHEAD_BYTES: usize = 10;

#[derive(Debug, Serialize, Deserialize)]
struct Parcel {
    tick: Tick,
    /// Of its match.
    is_last: bool,
    contents: Vec<u8>,
}

/// One of this peer's own.
#[derive(Debug)]
struct Posted {
    tick: Tick,
    /// How many matches had begun.
    games: u32,
    /// As it is sent: three bytes of length, and a [`Parcel`].
    bytes: Vec<u8>,
}

#[derive(Debug, Default)]
pub(super) struct Parcels {
    /// Oldest first.
    posted: VecDeque<Posted>,
    posted_bytes: usize,
    /// How many older ones have been let go.
    forgotten: usize,
    last_closed: Option<Tick>,
    wanted_since: Option<Tick>,
    /// Some are waiting, and there is no battle.
    pub has_the_floor: bool,
    routes: BTreeMap<PeerId, Route>,
    delivered: VecDeque<(PeerId, Vec<u8>)>,
    delivered_bytes: usize,
}

/// To and from one member.
#[derive(Debug, Default)]
struct Route {
    /// Whatever was on its way is lost with a link, so each starts afresh.
    link: Option<LinkId>,
    has_asked: bool,
    /// The count of the next parcel to send, once it has asked for them.
    next: Option<usize>,
    unsent: VecDeque<u8>,
    confirmed: Option<Tick>,
    unread: Vec<u8>,
    /// The tick of the latest parcel from it, and whether that was a last one.
    received: Option<(Tick, bool)>,
}

impl Parcels {
    /// What this peer posted as the member that it was would not be taken from the one that it is.
    pub(super) fn start_afresh(&mut self) {
        self.forgotten += std::mem::take(&mut self.posted).len();
        (self.posted_bytes, self.last_closed) = (0, None);
    }

    fn route(&mut self, peer: PeerId, link: Option<LinkId>) -> &mut Route {
        let route = self.routes.entry(peer).or_default();
        if route.link != link {
            let Route { confirmed, received, .. } = *route;
            *route = Route { link, confirmed, received, ..Route::default() };
        }
        route
    }

    fn next_piece(&mut self, peer: PeerId, most_bytes: usize) -> Vec<u8> {
        let Some(Route { next: Some(next), unsent, .. }) = self.routes.get_mut(&peer) else {
            return Vec::new();
        };
        *next = self.forgotten.max(*next);
        while unsent.len() < most_bytes
            && let Some(Posted { bytes, .. }) = self.posted.get(*next - self.forgotten)
        {
            unsent.extend(bytes);
            *next += 1;
        }
        unsent.drain(..most_bytes.min(unsent.len())).collect()
    }
}

impl Node {
    /// Asks every member, present and to come, for its parcels from `since` on.
    pub fn want_parcels(&mut self, since: Tick) {
        self.parcels.wanted_since.get_or_insert(since);
    }

    /// For every member that asks before the match after the next begins. One of over a mebibyte is
    /// sent empty.
    pub fn post_parcel(&mut self, mut contents: Vec<u8>, is_last: bool) {
        if contents.len() > MOST_PARCEL_BYTES - 16 {
            contents.clear();
        }
        let (tick, games) = (self.tick(), self.roster.games);
        let parcel = codec::encode(&Parcel { tick, is_last, contents });
        let bytes = [&parcel.len().to_le_bytes()[..3], &parcel].concat();
        let parcels = &mut self.parcels;
        parcels.last_closed = is_last.then_some(tick).or(parcels.last_closed);
        parcels.posted_bytes += bytes.len();
        parcels.posted.push_back(Posted { tick, games, bytes });
        while let Some(oldest) = parcels.posted.pop_front_if(|oldest| {
            parcels.posted_bytes > MOST_KEPT_BYTES || games >= oldest.games + KEPT_FOR_GAMES
        }) {
            parcels.posted_bytes -= oldest.bytes.len();
            parcels.forgotten += 1;
        }
    }

    /// Each member's come in order. One may come twice.
    pub fn take_parcel(&mut self) -> Option<(PeerId, Vec<u8>)> {
        let parcel = self.parcels.delivered.pop_front()?;
        self.parcels.delivered_bytes -= parcel.1.len() + size_of_val(&parcel);
        Some(parcel)
    }

    /// Whether this peer and each member that it hears have had one another's last parcel.
    pub fn has_exchanged_parcels(&self) -> bool {
        let Parcels { routes, last_closed, .. } = &self.parcels;
        self.post.heard().filter_map(|peer| routes.get(&peer)).all(|route| {
            route.received.map_or(route.next.is_none(), |(_, is_last)| is_last)
                && (route.next.is_none() || route.confirmed >= *last_closed)
        })
    }

    pub(super) fn send_parcels(&mut self) {
        let Self { parcels, post, .. } = self;
        // Others ask even a peer that wants none itself.
        parcels.routes.retain(|peer, _| post.contacts.contains_key(peer));
        let Some(since) = parcels.wanted_since else { return };
        let phase = self.game.as_ref().map(|game| game.world().ledger().phase);
        let is_at_rest = matches!(phase, None | Some(Phase::Results { .. }));

        let (count, mut waiting) = (parcels.forgotten + parcels.posted.len(), Vec::new());
        parcels.has_the_floor = false;
        for (&peer, contact) in &post.contacts {
            let route = parcels.route(peer, contact.link);
            let is_owed = route.next.is_some_and(|next| next < count) || !route.unsent.is_empty();
            if let Some(link) = contact.link.filter(|_| is_owed || !route.has_asked) {
                waiting.push((!post.has_datagram_for(link), route.next, peer, link));
                parcels.has_the_floor |= is_owed && is_at_rest;
            }
        }
        // Those with a datagram to ride on go first, and then whoever is furthest behind.
        waiting.sort();
        for (is_alone, _, peer, link) in waiting {
            let route = parcels.route(peer, Some(link));
            if !is_alone && !std::mem::replace(&mut route.has_asked, true) {
                let since = route.received.map_or(since, |(tick, _)| tick);
                post.send_on(link, &Message::WantParcels(since));
            }
            let spare_bytes = post.spare_bytes();
            let is_dear = is_alone && !is_at_rest;
            if spare_bytes < if is_dear { LEAST_LONE_PIECE_BYTES } else { LEAST_PIECE_BYTES } {
                continue;
            }
            let overhead_bytes =
                PIECE_OVERHEAD_BYTES + usize::from(is_alone) * PACKET_OVERHEAD_BYTES;
            let most_bytes =
                if is_at_rest { MOST_PIECE_BYTES } else { spare_bytes.min(MOST_PIECE_BYTES) };
            let piece = parcels.next_piece(peer, most_bytes - overhead_bytes);
            if piece.is_empty() {
                continue;
            }
            if !is_at_rest {
                post.count_as_planned(piece.len() + overhead_bytes);
            }
            post.send_on(link, &Message::Piece(piece));
            if is_alone {
                post.charge_a_packet();
            }
        }
    }

    pub(super) fn hear_want(&mut self, from: PeerId, since: Tick) {
        let parcels = &mut self.parcels;
        let earlier = parcels.posted.iter().take_while(|it| it.tick < since).count();
        let (first, closed_before) =
            (parcels.forgotten + earlier, parcels.last_closed.filter(|&tick| tick < since));
        let route = parcels.route(from, self.post.link_to(from));
        route.next.get_or_insert(first);
        route.confirmed = route.confirmed.max(closed_before);
    }

    pub(super) fn hear_receipt(&mut self, from: PeerId, tick: Tick) {
        self.parcels.route(from, self.post.link_to(from)).confirmed = Some(tick);
    }

    pub(super) fn hear_piece(&mut self, from: PeerId, piece: &[u8]) -> Result<(), Garbled> {
        let route = self.parcels.route(from, self.post.link_to(from));
        route.unread.extend(piece);
        let mut whole = Vec::new();
        while let Some((&[low, middle, high], rest)) = route.unread.split_first_chunk() {
            let length = u32::from_le_bytes([low, middle, high, 0]) as usize;
            if length > MOST_PARCEL_BYTES {
                return Err(Garbled);
            }
            let Some(bytes) = rest.get(..length) else { break };
            let Parcel { tick, is_last, contents } = codec::decode(bytes)?;
            route.unread.drain(..3 + length);
            route.received = Some((tick, is_last));
            if is_last {
                self.post.send(from, &Message::GotParcels(tick));
            }
            whole.push((from, contents));
        }
        for parcel in whole {
            if self.parcels.delivered_bytes < MOST_KEPT_BYTES {
                self.parcels.delivered_bytes += parcel.1.len() + size_of_val(&parcel);
                self.parcels.delivered.push_back(parcel);
            }
        }
        Ok(())
    }
}
