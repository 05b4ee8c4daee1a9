//! A joiner, a server and a match's pings on one bottleneck, in virtual time.

use std::{collections::VecDeque, time::Duration};

use stream::{Echo, Grain, Throttle, Turn};

const STEP_S: f64 = 0.000_25;
const SEGMENT_BYTES: f64 = 1448.0;
const PACKET_HEADER_BYTES: f64 = 52.0;
const REPLY_HEADER_BYTES: u64 = 300;
/// As a streamer has for one part.
const REQUESTS_AT_ONCE: usize = 24;
const MOST_REQUEST_BYTES: u64 = 64 << 10;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Server {
    /// It paces its writes by a throttle of its own.
    Hub,
    /// It sends each reply at once.
    Static,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Scene {
    pub server: Server,
    /// The capacity at each second.
    pub mbit: fn(f64) -> f64,
    pub buffer_ms: f64,
    /// Of each peer, the server's first.
    pub pings_ms: &'static [f64],
    /// A peer whose pings do not cross the bottleneck.
    pub neighbour: Option<usize>,
    /// Added to every ping at each second, whatever is downloaded.
    pub detour_ms: fn(f64) -> f64,
    /// The mean of an exponential delay.
    pub jitter_ms: f64,
    pub loss: f64,
    /// The seconds that are measured.
    pub window_s: (f64, f64),
    pub seed: u64,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Figures {
    pub added_p95_ms: f64,
    pub used_share: f64,
    /// Of the pings, for want of room in the buffer.
    pub dropped_share: f64,
}

struct Dice(u64);

impl Dice {
    fn roll(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        ((self.0 >> 11) as f64 + 0.5) / (1_u64 << 53) as f64
    }
}

/// A throttle, the echoes on their way to it, and a timer as coarse as a real one.
#[derive(Default)]
struct End {
    throttle: Throttle,
    echoes: Vec<(f64, Echo)>,
    wakes_at_s: f64,
}

impl End {
    fn listen(&mut self, now_s: f64) {
        for (_, echo) in self.echoes.extract_if(.., |(at_s, _)| *at_s <= now_s) {
            self.throttle.hear(Duration::from_secs_f64(now_s), echo);
        }
    }

    fn take(&mut self, now_s: f64, most_bytes: u64, grain: Grain) -> Option<u64> {
        // Nothing is asked for until the match has begun.
        let now = Duration::from_secs_f64(now_s);
        if now_s < self.wakes_at_s || !self.throttle.is_pacing(now) {
            return None;
        }
        match self.throttle.take(now, most_bytes, grain) {
            Turn::Go { bytes } => return Some(bytes),
            Turn::Wait(time) => self.wakes_at_s = ((now + time).as_secs_f64() * 1e3).ceil() / 1e3,
        }
        None
    }
}

struct Run {
    scene: Scene,
    dice: Dice,
    joiner: End,
    hub: End,
    /// When each reaches the server, and the bytes of its reply that are not yet written.
    requests: VecDeque<(f64, u64)>,
    /// When each write reaches the joiner, its bytes, and whether it ends a reply.
    writes: VecDeque<(f64, u64, bool)>,
    under_way: usize,
    empty_at_s: f64,
    pings: usize,
    /// Without and with the queue.
    measured_ms: Vec<(f64, f64)>,
    dropped: usize,
    payload_bytes: f64,
}

pub(super) fn run(scene: Scene) -> Figures {
    let mut run = Run {
        scene,
        dice: Dice(scene.seed),
        joiner: End::default(),
        hub: End::default(),
        requests: VecDeque::new(),
        writes: VecDeque::new(),
        under_way: 0,
        empty_at_s: 0.0,
        pings: 0,
        measured_ms: Vec::new(),
        dropped: 0,
        payload_bytes: 0.0,
    };
    let (mut capacity_bytes, mut pings_at_s) = (0.0, 0.0);
    for now_s in (0..(scene.window_s.1 / STEP_S) as u32).map(|step| f64::from(step) * STEP_S) {
        if now_s < scene.window_s.0 {
            (run.payload_bytes, run.dropped, capacity_bytes) = (0.0, 0, 0.0);
            run.measured_ms.clear();
        }
        capacity_bytes += run.bytes_s(now_s) * STEP_S;
        if now_s >= pings_at_s {
            // The two ends ping in turn, and not in step with their grants.
            pings_at_s += 0.024 + 0.002 * run.dice.roll();
            run.ping(now_s);
        }
        run.download(now_s);
        run.serve(now_s);
    }
    let p95 = |mut all: Vec<f64>| {
        all.sort_by(f64::total_cmp);
        all[all.len() * 95 / 100]
    };
    let dropped_share = run.dropped as f64 / (run.dropped + run.measured_ms.len()) as f64;
    let (idle, loaded) = run.measured_ms.into_iter().unzip();
    let used_share = run.payload_bytes / capacity_bytes;
    Figures { added_p95_ms: p95(loaded) - p95(idle), used_share, dropped_share }
}

impl Run {
    fn bytes_s(&self, now_s: f64) -> f64 {
        (self.scene.mbit)(now_s) * 125_000.0
    }

    fn one_way_s(&self) -> f64 {
        self.scene.pings_ms[0] / 2e3
    }

    fn ping(&mut self, now_s: f64) {
        let (scene, is_joiners) = (self.scene, self.pings.is_multiple_of(2));
        let peer = if is_joiners { self.pings / 2 % scene.pings_ms.len() } else { 0 };
        self.pings += 1;
        let crosses = scene.neighbour != Some(peer);
        let waiting_ms = if crosses { (self.empty_at_s - now_s).max(0.0) * 1e3 } else { 0.0 };
        let idle_ms = (scene.detour_ms)(now_s) - scene.jitter_ms * self.dice.roll().ln();
        let delay_ms = idle_ms + waiting_ms.min(scene.buffer_ms);
        // What does not fit waits at its sender, and takes the room that a ping would have had.
        let is_dropped = waiting_ms > scene.buffer_ms && self.dice.roll() < 0.3;
        let is_lost = is_dropped || self.dice.roll() < scene.loss;
        self.dropped += usize::from(is_dropped);
        self.measured_ms.extend((crosses && !is_lost).then_some((idle_ms, delay_ms)));

        let took_s = if is_lost { 1.0 } else { (scene.pings_ms[peer] + delay_ms) / 1e3 };
        let ping = Duration::from_secs_f64(took_s);
        let echo = Echo { peer: peer as u32, ping, sent: 1, lost: is_lost.into() };
        let end = if is_joiners { &mut self.joiner } else { &mut self.hub };
        end.echoes.push((now_s + took_s, echo));
    }

    fn download(&mut self, now_s: f64) {
        self.joiner.listen(now_s);
        while let Some((_, bytes, is_last)) = self.writes.pop_front_if(|it| it.0 <= now_s) {
            let header_bytes = if is_last { REPLY_HEADER_BYTES } else { 0 };
            self.payload_bytes += bytes as f64 - header_bytes as f64;
            let now = Duration::from_secs_f64(now_s);
            self.joiner.throttle.arrived(now, bytes.saturating_sub(header_bytes));
            self.under_way -= usize::from(is_last);
        }
        while self.under_way < REQUESTS_AT_ONCE
            && let Some(bytes) = self.joiner.take(now_s, MOST_REQUEST_BYTES, Grain::Request)
        {
            self.under_way += 1;
            self.requests.push_back((now_s + self.one_way_s(), bytes + REPLY_HEADER_BYTES));
        }
    }

    fn serve(&mut self, now_s: f64) {
        self.hub.listen(now_s);
        while let Some(&(_, left)) = self.requests.front().filter(|it| it.0 <= now_s) {
            let granted = match self.scene.server {
                Server::Hub => self.hub.take(now_s, left, Grain::Write),
                Server::Static => Some(left),
            };
            let Some(bytes) = granted else { return };
            self.hub.throttle.arrived(Duration::from_secs_f64(now_s), bytes);
            self.requests[0].1 -= bytes;
            self.requests.pop_front_if(|it| it.1 == 0);
            let ip_bytes =
                bytes as f64 + (bytes as f64 / SEGMENT_BYTES).ceil() * PACKET_HEADER_BYTES;
            self.empty_at_s = self.empty_at_s.max(now_s) + ip_bytes / self.bytes_s(now_s);
            self.writes.push_back((self.empty_at_s + self.one_way_s(), bytes, bytes == left));
        }
    }
}
