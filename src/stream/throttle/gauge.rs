//! Reads a queue's length, and loss that is out of the ordinary, from the match's echoes.

use std::{
    collections::{HashMap, VecDeque},
    time::Duration,
};

use super::{Echo, Health};

/// A peer's best ping is that of the last one or two of these, so that a new route is learnt.
const BEST_LASTS: Duration = Duration::from_secs(15);
/// A standing queue delays every echo. Jitter, or one peer's bad link, delays only some.
const ECHOES_TO_AGREE: usize = 3;
/// On a link with no jitter, a queue this long is taken to be the download's.
const LEAST_TOLERANCE_MS: f32 = 2.0;
/// The tolerance grows by this many times the usual gap between two pings.
const TOLERANCE_PER_JITTER: f32 = 1.8;
const JITTER_WEIGHT: f32 = 0.03;
const PING_WEIGHT: f32 = 0.1;
/// Loss is judged over about this many packets.
const LOSS_PACKETS: f32 = 200.0;
/// Over what the link loses with no download, and in a share of packets.
const LOSS_TOLERANCE: f32 = 0.05;
const LEAST_LOST_PACKETS: f32 = 5.0;

#[derive(Debug, Clone, Default)]
pub(super) struct Gauge {
    peers: HashMap<u32, Pings>,
    renews_at: Duration,
    queues_ms: VecDeque<f32>,
    jitter_ms: Mean,
    active: Tally,
    idle: Tally,
    /// Since the last verdict of loss.
    fresh: Loss,
}

#[derive(Debug, Clone, Copy)]
struct Pings {
    best_ms: f32,
    best_before_ms: f32,
    last_ms: f32,
}

impl Gauge {
    pub(super) fn hear(&mut self, now: Duration, echo: Echo, is_active: bool) {
        if now >= self.renews_at {
            self.renews_at = now + BEST_LASTS;
            self.peers.retain(|_, pings| {
                pings.best_before_ms = std::mem::replace(&mut pings.best_ms, f32::INFINITY);
                pings.best_before_ms.is_finite()
            });
        }
        let ping_ms = echo.ping.as_secs_f32() * 1e3;
        let first = Pings { best_ms: ping_ms, best_before_ms: ping_ms, last_ms: ping_ms };
        let pings = self.peers.entry(echo.peer).or_insert(first);
        pings.best_ms = pings.best_ms.min(ping_ms);
        let queue_ms = ping_ms - pings.best_ms.min(pings.best_before_ms);
        let step_ms = (ping_ms - std::mem::replace(&mut pings.last_ms, ping_ms)).abs();

        if self.queues_ms.len() == ECHOES_TO_AGREE {
            self.queues_ms.pop_front();
        }
        self.queues_ms.push_back(queue_ms);
        if is_active {
            self.active.add(ping_ms, echo);
            self.fresh.add(echo);
        } else {
            self.idle.add(ping_ms, echo);
            // One spike is not what the link is like.
            self.jitter_ms.add(step_ms.min(4.0 * self.tolerance_ms()), JITTER_WEIGHT);
        }
    }

    /// The queue that the last few echoes all met.
    pub(super) fn queue_ms(&self) -> f32 {
        self.queues_ms.iter().copied().reduce(f32::min).unwrap_or(0.0)
    }

    pub(super) fn newest_queue_ms(&self) -> f32 {
        self.queues_ms.back().copied().unwrap_or(0.0)
    }

    /// A shorter queue cannot be told from the link's own jitter.
    pub(super) fn tolerance_ms(&self) -> f32 {
        LEAST_TOLERANCE_MS + TOLERANCE_PER_JITTER * self.jitter_ms.value
    }

    /// Whether downloading has been losing the match packets. Each loss is held against it once.
    pub(super) fn take_loss(&mut self) -> bool {
        let usual = 2.0 * self.idle.loss.share() + LOSS_TOLERANCE;
        let is_lossy = self.fresh.lost >= LEAST_LOST_PACKETS + usual * self.fresh.sent;
        if is_lossy {
            self.fresh = Loss::default();
        }
        is_lossy
    }

    /// With downloads, and without.
    pub(super) fn health(&self) -> (Health, Health) {
        (self.active.health(), self.idle.health())
    }
}

/// A plain mean of the first values, and then one that forgets.
#[derive(Debug, Clone, Copy, Default)]
struct Mean {
    value: f32,
    count: u32,
}

impl Mean {
    fn add(&mut self, value: f32, weight: f32) {
        self.count = self.count.saturating_add(1);
        self.value += (value - self.value) * weight.max(1.0 / self.count as f32);
    }
}

#[derive(Debug, Clone, Copy, Default)]
struct Loss {
    sent: f32,
    lost: f32,
}

impl Loss {
    fn add(&mut self, echo: Echo) {
        let kept = (-(echo.sent as f32) / LOSS_PACKETS).exp();
        self.sent = self.sent * kept + echo.sent as f32;
        self.lost = self.lost * kept + echo.lost as f32;
    }

    fn share(&self) -> f32 {
        (self.lost / self.sent.max(1.0)).min(1.0)
    }
}

#[derive(Debug, Clone, Copy, Default)]
struct Tally {
    ping_ms: Mean,
    loss: Loss,
}

impl Tally {
    fn add(&mut self, ping_ms: f32, echo: Echo) {
        self.ping_ms.add(ping_ms, PING_WEIGHT);
        self.loss.add(echo);
    }

    fn health(&self) -> Health {
        let ping_ms = (self.ping_ms.count > 0).then_some(self.ping_ms.value);
        Health { ping_ms, loss: self.loss.share() }
    }
}
