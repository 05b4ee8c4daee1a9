//! The way to the other end of a link: straight there, or through a third peer.
//!
//! QUIC is never told. It sees one fixed address, so a link changes its way without a handshake.

use std::{net::SocketAddr, time::Duration};

use super::LinkId;

/// After the straight way has been proved, packets that were already on a detour change nothing.
const ECHO_HOLDS_FOR: Duration = Duration::from_secs(3);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    Direct(SocketAddr),
    /// `name` is what the relay calls the other end.
    Relayed {
        relay: LinkId,
        name: u32,
    },
}

#[derive(Debug, Clone)]
pub(super) struct Route {
    pub way: Way,
    /// Where the other end may be. The first is the last that worked.
    pub addresses: Vec<SocketAddr>,
    pub name: Option<u32>,
    pub round_trip: Option<Duration>,
    quickest: Option<Duration>,
    echoed_at: Option<Duration>,
}

impl Route {
    pub(super) fn new(way: Way, addresses: Vec<SocketAddr>) -> Self {
        let mut route =
            Self { way, addresses, name: None, round_trip: None, quickest: None, echoed_at: None };
        route.note_arrival(way, Duration::ZERO);
        route
    }

    pub(super) fn direct(&self) -> Option<SocketAddr> {
        match self.way {
            Way::Direct(address) => Some(address),
            Way::Relayed { .. } => None,
        }
    }

    /// A packet that only the other end can have made came this way. A detour is followed back,
    /// since the other end may have taken it for want of hearing this one.
    pub(super) fn note_arrival(&mut self, way: Way, now: Duration) {
        match way {
            Way::Direct(address) => {
                if self.addresses.first() != Some(&address) {
                    self.addresses.retain(|&known| known != address);
                    self.addresses.insert(0, address);
                    self.addresses.truncate(super::MOST_ADDRESSES);
                }
                if self.direct().is_some() {
                    self.way = way;
                }
            }
            Way::Relayed { .. } if self.echoed_at.is_some_and(|at| now < at + ECHO_HOLDS_FOR) => {}
            Way::Relayed { .. } => self.way = way,
        }
    }

    /// Gives how much longer than its best the round trip took, if it went straight.
    pub(super) fn note_echo(
        &mut self,
        way: Way,
        took: Duration,
        now: Duration,
    ) -> Option<Duration> {
        let is_straight = matches!(way, Way::Direct(address) if self.addresses.contains(&address));
        if is_straight && self.direct().is_none() {
            (self.way, self.round_trip, self.echoed_at) = (way, None, Some(now));
        }
        if way == self.way {
            self.round_trip = Some(self.round_trip.map_or(took, |usual| (usual * 3 + took) / 4));
        }
        let quickest = self.quickest.filter(|_| is_straight);
        if is_straight {
            self.quickest = Some(quickest.map_or(took, |quickest| quickest.min(took)));
        }
        Some(took.saturating_sub(quickest?))
    }
}
