//! What the throttle hears, and what it says of itself.

use std::{fmt, time::Duration};

/// One timed round trip of the match's traffic.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Echo {
    /// Whom it went to, by any number that stays the same. Each has a usual ping of its own.
    pub peer: u32,
    /// There and back, with no wait at the other end.
    pub ping: Duration,
    /// Packets since the last echo. If all were lost, `ping` is only how long they were waited for.
    pub sent: u32,
    /// Of those `sent`.
    pub lost: u32,
}

impl Echo {
    pub(super) fn answered_ping_ms(&self) -> Option<f32> {
        (self.lost == 0 || self.lost < self.sent).then_some(self.ping.as_secs_f32() * 1e3)
    }
}

/// What a throttle is doing with its rate. It displays as a few words for a panel.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ThrottleState {
    /// No match is being played.
    #[default]
    Free,
    /// The rate is being used and no queue is seen, so it grows.
    Creeping,
    /// The rate is not being used, or the ping is in doubt.
    Holding,
    /// A queue was seen. The rate is cut, and nothing is granted while the queue empties.
    BackingOff,
    /// Nothing is granted, so that the ping is seen without downloads.
    Resting,
}

impl fmt::Display for ThrottleState {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Free => "full speed",
            Self::Creeping => "creeping up",
            Self::Holding => "holding",
            Self::BackingOff => "backing off",
            Self::Resting => "resting",
        })
    }
}

/// How the match's traffic has fared of late.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Health {
    /// `None` until an echo has been answered.
    pub ping_ms: Option<f32>,
    /// The share of packets, from 0 to 1.
    pub loss: f32,
}

/// Comparing `active` with `idle` shows what downloads cost the match.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct ThrottleReport {
    /// `Free` whenever there is no rate.
    pub state: ThrottleState,
    /// `None` is full speed.
    pub rate_bytes_s: Option<f32>,
    /// Of the match, while bytes are moving.
    pub active: Health,
    /// Of the match, while none are.
    pub idle: Health,
}
