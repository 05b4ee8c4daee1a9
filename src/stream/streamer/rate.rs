//! Limits and measures bytes per second. Time is an argument.

use std::time::{Duration, Instant};

/// Time that was not used is made up for, up to this much, so that late timers cost no speed.
const CREDIT: Duration = Duration::from_millis(50);
/// A limit of nothing would never end a wait.
const LEAST_BYTES_S: u64 = 125;
const SMOOTHING_S: f32 = 0.5;

/// Spaces out work so that it averages a rate.
#[derive(Default)]
pub(super) struct Limiter {
    bytes_s: Option<u64>,
    paid_until: Option<Instant>,
}

impl Limiter {
    pub(super) fn bytes_s(&self) -> Option<u64> {
        self.bytes_s
    }

    pub(super) fn set_rate(&mut self, bytes_s: Option<u64>) {
        let bytes_s = bytes_s.map(|rate| rate.max(LEAST_BYTES_S));
        if bytes_s != self.bytes_s {
            *self = Self { bytes_s, paid_until: None };
        }
    }

    pub(super) fn wait(&self, now: Instant) -> Duration {
        self.paid_until.map_or(Duration::ZERO, |until| until.saturating_duration_since(now))
    }

    pub(super) fn spend(&mut self, bytes: u64, now: Instant) {
        let Some(bytes_s) = self.bytes_s else { return };
        let earliest = now.checked_sub(CREDIT).unwrap_or(now);
        let from = self.paid_until.map_or(now, |until| until.max(earliest));
        self.paid_until = Some(from + Duration::from_secs_f64(bytes as f64 / bytes_s as f64));
    }
}

/// The recent speed of a growing count.
pub(super) struct Speedometer {
    bytes_s: f32,
    total_bytes: u64,
    at: Instant,
}

impl Speedometer {
    pub(super) fn new(now: Instant) -> Self {
        Self { bytes_s: 0.0, total_bytes: 0, at: now }
    }

    pub(super) fn bytes_s(&self) -> f32 {
        if self.bytes_s < 1.0 { 0.0 } else { self.bytes_s }
    }

    pub(super) fn update(&mut self, total_bytes: u64, now: Instant) {
        let elapsed_s = (now - self.at).as_secs_f32();
        if elapsed_s > 0.01 {
            let latest = (total_bytes - self.total_bytes) as f32 / elapsed_s;
            self.bytes_s += (latest - self.bytes_s) * (1.0 - (-elapsed_s / SMOOTHING_S).exp());
            (self.total_bytes, self.at) = (total_bytes, now);
        }
    }
}
