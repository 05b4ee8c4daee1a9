//! A network in virtual time. Each host has an uplink with a queue, and loses packets as it is told.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashSet},
    net::{IpAddr, Ipv4Addr, SocketAddr},
    time::Duration,
};

use crate::Packet;

const FIRST_ADDRESS: u32 = Ipv4Addr::new(10, 0, 0, 1).to_bits();
const PORT: u16 = 47_810;
/// A modem drops what would wait longer, once it holds a few full packets.
const LONGEST_QUEUE: Duration = Duration::from_millis(200);
const SHORTEST_QUEUE_BYTES: f64 = 4096.0;

/// One host's connection.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Conditions {
    /// `None` is unlimited.
    pub uplink_kbit: Option<u32>,
    /// Its share of a one-way trip: a packet takes the sender's and the receiver's.
    pub delay: Duration,
    /// Each packet that it sends takes up to this much longer, so packets overtake each other.
    pub jitter: Duration,
    /// The share of the packets that it sends that are lost.
    pub loss: f32,
    /// How many are lost in a row, on average. At 1 or less, each is lost or not by itself.
    pub burst: f32,
}

/// What one host has sent, at the IP level.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Traffic {
    pub bytes: u64,
    pub packets: u64,
    /// Dropped because the uplink's queue was full.
    pub overflowed: u64,
}

#[derive(Debug, Default)]
struct Host {
    conditions: Conditions,
    traffic: Traffic,
    busy_until: Duration,
    is_losing: bool,
    is_offline: bool,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Flight {
    arrives: Duration,
    number: u64,
    from: usize,
    to: usize,
    bytes: Vec<u8>,
}

/// Hosts are numbered from 0 as they are added. The same seed and the same calls give the same run.
#[derive(Debug)]
pub struct Network {
    hosts: Vec<Host>,
    flights: BinaryHeap<Reverse<Flight>>,
    cuts: HashSet<(usize, usize)>,
    sent: u64,
    dice: u64,
}

impl Network {
    pub fn new(seed: u64) -> Self {
        let dice = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1;
        Self { hosts: Vec::new(), flights: BinaryHeap::new(), cuts: HashSet::new(), sent: 0, dice }
    }

    pub fn add_host(&mut self, conditions: Conditions) -> usize {
        self.hosts.push(Host { conditions, ..Host::default() });
        self.hosts.len() - 1
    }

    pub fn address(host: usize) -> SocketAddr {
        (Ipv4Addr::from_bits(FIRST_ADDRESS + host as u32), PORT).into()
    }

    pub fn host_at(&self, address: SocketAddr) -> Option<usize> {
        let IpAddr::V4(ip) = address.ip() else { return None };
        let host = ip.to_bits().checked_sub(FIRST_ADDRESS)? as usize;
        (host < self.hosts.len() && address.port() == PORT).then_some(host)
    }

    pub fn conditions(&mut self, host: usize) -> &mut Conditions {
        &mut self.hosts[host].conditions
    }

    pub fn traffic(&self, host: usize) -> Traffic {
        self.hosts[host].traffic
    }

    /// An offline host neither sends nor receives.
    pub fn set_offline(&mut self, host: usize, is_offline: bool) {
        self.hosts[host].is_offline = is_offline;
    }

    /// Stops or restores the packets of one direction between two hosts.
    pub fn set_cut(&mut self, from: usize, to: usize, is_cut: bool) {
        if is_cut {
            self.cuts.insert((from, to));
        } else {
            self.cuts.remove(&(from, to));
        }
    }

    /// From 0 to 1, by xorshift*.
    fn roll(&mut self) -> f32 {
        self.dice ^= self.dice >> 12;
        self.dice ^= self.dice << 25;
        self.dice ^= self.dice >> 27;
        (self.dice.wrapping_mul(0x2545_f491_4f6c_dd1d) >> 40) as f32 / (1 << 24) as f32
    }

    pub fn send(&mut self, now: Duration, from: usize, packet: Packet) {
        let to = self.host_at(packet.address);
        if let Some(arrives) = self.passage(now, from, to, packet.ip_bytes())
            && let Some(to) = to
        {
            self.sent += 1;
            let flight = Flight { arrives, number: self.sent, from, to, bytes: packet.bytes };
            self.flights.push(Reverse(flight));
        }
    }

    /// When something of this size would arrive, unless it is lost. It is counted and queued as a
    /// packet is, for a caller that carries it there itself.
    pub fn passage(
        &mut self,
        now: Duration,
        from: usize,
        to: Option<usize>,
        ip_bytes: usize,
    ) -> Option<Duration> {
        let (fate, lateness) = (self.roll(), self.roll());
        let host = &mut self.hosts[from];
        let Conditions { uplink_kbit, delay, jitter, loss, burst } = host.conditions;
        host.traffic.bytes += ip_bytes as u64;
        host.traffic.packets += 1;
        let mut leaves = now;
        if let Some(kbit) = uplink_kbit {
            let time_for = |bytes: f64| Duration::from_secs_f64(bytes / (f64::from(kbit) * 125.0));
            leaves = host.busy_until.max(now) + time_for(ip_bytes as f64);
            if leaves - now > LONGEST_QUEUE.max(time_for(SHORTEST_QUEUE_BYTES)) {
                host.traffic.overflowed += 1;
                return None;
            }
            host.busy_until = leaves;
        }
        // Gilbert's model: a bad spell ends with a fixed chance, and begins often enough to make up `loss`.
        host.is_losing = match (burst > 1.0, host.is_losing) {
            (false, _) => fate < loss,
            (true, true) => fate >= 1.0 / burst,
            (true, false) => fate < loss / (burst * (1.0 - loss)),
        };
        let is_lost = host.is_losing || host.is_offline;
        let to = to.filter(|&to| !is_lost && !self.hosts[to].is_offline)?;
        let trip = delay + self.hosts[to].conditions.delay + jitter.mul_f32(lateness);
        (self.cuts.is_empty() || !self.cuts.contains(&(from, to))).then_some(leaves + trip)
    }

    /// The next packet to arrive by `time`: when, at which host, and with its sender's address.
    pub fn next_arrival(&mut self, time: Duration) -> Option<(Duration, usize, Packet)> {
        self.flights.peek().filter(|next| next.0.arrives <= time)?;
        let Reverse(Flight { arrives, from, to, bytes, .. }) = self.flights.pop()?;
        Some((arrives, to, Packet { address: Self::address(from), bytes }))
    }
}
