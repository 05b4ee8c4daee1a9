//! Carries messages between nodes with no QUIC. Each host's link to another has that host's number.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashMap},
    time::Duration,
};

use net::{Fingerprint, Gone, Input, LinkId, Node, Output, PACKET_OVERHEAD_BYTES};
use transport::{Limiter, Network};

/// A stream frame's header and a length, for a message that shares a datagram's packet.
const RIDING_OVERHEAD_BYTES: usize = 6;
const RESENT_AFTER: Duration = Duration::from_millis(200);
const MOST_SENDINGS: u32 = 20;
const HEALTH_EVERY: Duration = Duration::from_secs(1);

struct Line {
    fingerprint: Fingerprint,
    limiter: Limiter,
    health_at: Duration,
}

#[derive(Default)]
pub(super) struct Switchboard {
    lines: Vec<Line>,
    /// By arrival and then by sending, each with its place in `parcels`.
    arrivals: BinaryHeap<Reverse<(Duration, u64, usize)>>,
    parcels: Vec<Option<(usize, Input)>>,
    free_parcels: Vec<usize>,
    sent: u64,
    /// When the last message from one host to another arrives, so that the next does not overtake it.
    last_arrivals: HashMap<(usize, usize), Duration>,
}

impl Switchboard {
    pub(super) fn add(&mut self, fingerprint: Fingerprint, limiter: Limiter) {
        self.lines.push(Line { fingerprint, limiter, health_at: Duration::ZERO });
    }

    pub(super) fn limiter(&self, host: usize) -> &Limiter {
        &self.lines[host].limiter
    }

    pub(super) fn set_uplink(&mut self, host: usize, kbit: Option<u32>) {
        self.lines[host].limiter.set_uplink(kbit);
    }

    pub(super) fn next_arrival(&mut self, time: Duration) -> Option<(Duration, usize, Input)> {
        self.arrivals.peek().filter(|next| next.0.0 <= time)?;
        let Reverse((at, _, place)) = self.arrivals.pop()?;
        self.free_parcels.push(place);
        self.parcels[place].take().map(|(to, input)| (at, to, input))
    }

    fn deliver(&mut self, at: Duration, to: usize, input: Input) {
        let place = self.free_parcels.pop().unwrap_or(self.parcels.len());
        self.parcels.resize(self.parcels.len().max(place + 1), None);
        self.parcels[place] = Some((to, input));
        self.sent += 1;
        self.arrivals.push(Reverse((at, self.sent, place)));
    }

    /// `skew` is how far the node's own clock is ahead of `now`.
    pub(super) fn exchange(
        &mut self,
        from: usize,
        node: &mut Node,
        (now, skew): (Duration, Duration),
        network: &mut Network,
    ) {
        if now >= self.lines[from].health_at {
            self.lines[from].health_at = now + HEALTH_EVERY;
            for link in (0..self.lines.len() as u32).map(LinkId) {
                node.handle(
                    now + skew,
                    Input::Health {
                        link,
                        heard_at: now + skew,
                        round_trip: None,
                        is_relayed: false,
                    },
                );
            }
        }
        let back = LinkId(from as u32);
        let mut next = node.poll();
        while let Some(output) = std::mem::replace(&mut next, node.poll()) {
            let mut pass = |lines: &mut [Line], to: LinkId, ip_bytes: usize| {
                lines[from].limiter.spend(now + skew, ip_bytes);
                network.passage(now, from, Some(to.0 as usize), ip_bytes)
            };
            match output {
                Output::Datagram { link, bytes } => {
                    if let Some(at) =
                        pass(&mut self.lines, link, bytes.len() + PACKET_OVERHEAD_BYTES)
                    {
                        self.deliver(at, link.0 as usize, Input::Datagram { link: back, bytes });
                    }
                }
                Output::Message { link, bytes, .. } => {
                    let rides =
                        matches!(&next, Some(Output::Datagram { link: its, .. }) if *its == link);
                    let ip_bytes = bytes.len()
                        + if rides { RIDING_OVERHEAD_BYTES } else { PACKET_OVERHEAD_BYTES };
                    let mut tries = (0..MOST_SENDINGS).map(|count| RESENT_AFTER * count);
                    let at =
                        tries.find_map(|late| Some(pass(&mut self.lines, link, ip_bytes)? + late));
                    let last = self.last_arrivals.entry((from, link.0 as usize)).or_default();
                    *last = at.unwrap_or(now + RESENT_AFTER * MOST_SENDINGS).max(*last);
                    let at = *last;
                    self.deliver(at, link.0 as usize, Input::Message { link: back, bytes });
                }
                Output::Call { purpose, addresses, .. } => {
                    let Some(to) = addresses.iter().find_map(|&it| network.host_at(it)) else {
                        continue;
                    };
                    node.handle(now + skew, Input::Calling { purpose, link: LinkId(to as u32) });
                    for (end, other) in [(to, from), (from, to)] {
                        let (fingerprint, address) =
                            (self.lines[other].fingerprint, Some(Network::address(other)));
                        self.deliver(
                            now,
                            end,
                            Input::Opened { link: LinkId(other as u32), fingerprint, address },
                        );
                    }
                }
                Output::Close { link, farewell } => {
                    self.deliver(
                        now,
                        link.0 as usize,
                        Input::Closed { link: back, why: Gone::Farewell(farewell) },
                    );
                }
                Output::Name { .. } => {}
            }
        }
    }
}
