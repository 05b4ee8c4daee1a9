//! How fast to download beside a match.
//!
//! A download hurts a match by filling the queue of the link that they share. The throttle hands
//! out bytes a few milliseconds' worth at a time, so that no queue forms below the link's capacity,
//! and finds that capacity from the match's own pings.

mod gauge;
mod pacer;
mod report;

use std::time::Duration;

use self::gauge::Gauge;
pub use self::{
    pacer::Pacer,
    report::{Echo, Health, ThrottleReport, ThrottleState},
};

/// With no echo for this long, the match is over.
const SILENCE: Duration = Duration::from_secs(2);
const FIRST_BYTES_S: f32 = 64_000.0;
const LEAST_BYTES_S: f32 = 8_000.0;
/// A late timer may make up this much.
const SLACK: Duration = Duration::from_millis(2);
/// Bytes still show in a ping this long after they moved.
const ACTIVE_FOR: Duration = Duration::from_millis(100);

/// What a grant is for. The bytes of one grant reach the bottleneck together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Grain {
    /// Each costs a request and its headers.
    Request,
    Write,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    Go {
        bytes: u64,
    },
    /// Ask again after this long.
    Wait(Duration),
}

/// It has no clock or socket. Times are measured from any fixed moment.
#[derive(Debug, Clone, Default)]
pub struct Throttle {
    gauge: Gauge,
    rate_bytes_s: f32,
    state: ThrottleState,
    heard_at: Option<Duration>,
    moved_at: Option<Duration>,
    next_grant_at: Duration,
}

impl Throttle {
    pub const ECHO_EVERY: Duration = Duration::from_millis(50);

    pub fn hear(&mut self, now: Duration, echo: Echo) {
        if !self.is_pacing(now) {
            self.rate_bytes_s = FIRST_BYTES_S;
        }
        self.heard_at = Some(now);
        let is_active = self.moved_at.is_some_and(|at| now < at + ACTIVE_FOR);
        self.gauge.hear(now, echo, is_active);
        let tolerance_ms = self.gauge.tolerance_ms();
        let (state, factor) = if self.gauge.take_loss() || self.gauge.queue_ms() > tolerance_ms {
            (ThrottleState::BackingOff, 0.85)
        } else if is_active && self.gauge.newest_queue_ms() < tolerance_ms {
            (ThrottleState::Creeping, 1.04)
        } else {
            (ThrottleState::Holding, 1.0)
        };
        self.state = state;
        self.rate_bytes_s = (self.rate_bytes_s * factor).clamp(LEAST_BYTES_S, 1e9);
    }

    pub fn is_pacing(&self, now: Duration) -> bool {
        self.heard_at.is_some_and(|at| now < at + SILENCE)
    }

    pub fn take(&mut self, now: Duration, most_bytes: u64, grain: Grain) -> Turn {
        if !self.is_pacing(now) {
            return Turn::Go { bytes: most_bytes };
        }
        if now < self.next_grant_at {
            return Turn::Wait(self.next_grant_at - now);
        }
        let seconds = if grain == Grain::Request { 0.01 } else { 0.002 };
        let bytes = ((self.rate_bytes_s * seconds) as u64).max(1000).min(most_bytes);
        self.next_grant_at = self.next_grant_at.max(now.saturating_sub(SLACK))
            + Duration::from_secs_f32(bytes as f32 / self.rate_bytes_s);
        Turn::Go { bytes }
    }

    pub fn arrived(&mut self, now: Duration, _bytes: u64) {
        self.moved_at = Some(now);
    }

    pub fn report(&self, now: Duration) -> ThrottleReport {
        let (active, idle) = self.gauge.health();
        let is_pacing = self.is_pacing(now);
        let state = if is_pacing { self.state } else { ThrottleState::Free };
        ThrottleReport { state, rate_bytes_s: is_pacing.then_some(self.rate_bytes_s), active, idle }
    }
}
