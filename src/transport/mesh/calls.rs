//! Opening links. A call hails every address, then tries relays, and shakes hands only where it has
//! had an echo. Handshakes are large, so they take turns.

use std::{net::SocketAddr, time::Duration};

use super::{
    Closure, Event, Link, LinkId, MOST_ADDRESSES, Mesh, NOWHERE,
    route::{Route, Way},
    tls::SERVER_NAME,
};
use crate::Fingerprint;

const FIRST_HAILS_EVERY: Duration = Duration::from_millis(300);
const LATER_HAILS_EVERY: Duration = Duration::from_secs(1);
const FIRST_HAILS: u32 = 10;
const HAILS_BEFORE_A_RELAY: u32 = 3;
/// The share of an uplink that one handshake at a time can use.
const BYTES_S_PER_HANDSHAKE: f32 = 12_000.0;

/// Whom to open a link to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Callee {
    pub addresses: Vec<SocketAddr>,
    /// The key that must answer. `None` trusts whoever does.
    pub fingerprint: Option<Fingerprint>,
    /// What other peers have named their links to it, if one of them may relay.
    pub name: Option<u32>,
    /// How long to go on hailing.
    pub patience: Duration,
}

#[derive(Debug)]
pub(super) struct Call {
    callee: Callee,
    hails: u32,
    hail_at: Duration,
    first_hailed: Option<Duration>,
    last_hailed: Duration,
    answer: Option<(Way, Duration)>,
}

impl Mesh {
    /// The link is later [`Event::Opened`] or [`Event::Closed`].
    pub fn call(&mut self, mut callee: Callee) -> LinkId {
        callee.addresses.truncate(MOST_ADDRESSES);
        let id = self.next_id();
        let call = Call {
            callee,
            hails: 0,
            hail_at: self.now,
            first_hailed: None,
            last_hailed: self.now,
            answer: None,
        };
        self.calls.insert(id, call);
        id
    }

    /// Two machines can share an identity and an address, such as a container bridge's. A hail for
    /// the other then comes straight back.
    pub(super) fn is_own_hail(&self, id: LinkId, sent_us: u32) -> bool {
        self.calls.get(&id).is_some_and(|call| call.last_hailed.as_micros() as u32 == sent_us)
    }

    pub(super) fn note_answer(&mut self, id: LinkId, way: Way, took: Duration) {
        if let Some(call) = self.calls.get_mut(&id)
            && !matches!(call.answer, Some((Way::Direct(_), _)))
        {
            call.answer = Some((way, took));
        }
    }

    pub(super) fn pursue_calls(&mut self) {
        if self.calls.is_empty() {
            return;
        }
        let most = (self.limiter.rate_bytes_s() / BYTES_S_PER_HANDSHAKE).clamp(2.0, 16.0) as usize;
        for id in Vec::from_iter(self.calls.keys().copied()) {
            let Some(mut call) = self.calls.remove(&id) else { continue };
            let can_send = self.limiter.credit_bytes(self.now) > 0.0;
            match call.answer {
                Some((way, took)) if can_send && self.opening.len() < most => {
                    self.shake_hands(id, call.callee, way, took);
                    continue;
                }
                None if call
                    .first_hailed
                    .is_some_and(|at| self.now >= at + call.callee.patience) =>
                {
                    self.events
                        .push_back(Event::Closed { link: id, closure: Closure::Unreachable });
                    continue;
                }
                None if can_send && self.now >= call.hail_at => self.hail_everywhere(id, &mut call),
                _ => {}
            }
            self.calls.insert(id, call);
        }
    }

    fn hail_everywhere(&mut self, id: LinkId, call: &mut Call) {
        let Callee { addresses, fingerprint, name, .. } = &call.callee;
        let detour = name.filter(|_| call.hails >= HAILS_BEFORE_A_RELAY);
        let detour = detour.and_then(|name| self.pick_relay(name));
        for way in addresses.iter().copied().map(Way::Direct).chain(detour) {
            self.hail(id, way, *fingerprint);
        }
        (call.hails, call.last_hailed) = (call.hails + 1, self.now);
        call.first_hailed.get_or_insert(self.now);
        call.hail_at =
            self.now + if call.hails < FIRST_HAILS { FIRST_HAILS_EVERY } else { LATER_HAILS_EVERY };
    }

    fn shake_hands(&mut self, id: LinkId, callee: Callee, way: Way, took: Duration) {
        let instant = self.epoch + self.now;
        match self.endpoint.connect(instant, self.client.clone(), NOWHERE, SERVER_NAME) {
            Ok(connection) => {
                let mut route = Route::new(way, callee.addresses);
                route.note_echo(way, took, self.now);
                self.add(Link::new(id, connection, route, callee.fingerprint, self.now));
            }
            Err(_) => self.events.push_back(Event::Closed { link: id, closure: Closure::Lost }),
        }
    }
}
