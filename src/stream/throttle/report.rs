//! What the throttle hears, and what it says of itself.

use std::{fmt, time::Duration};

/// One timed round trip of the match's traffic.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Echo {
    /// Whom it went to, by any number that stays the same. Each has a usual ping of its own.
    pub peer: u32,
    pub ping: Duration,
    /// Packets since the last echo. If all were lost, `ping` is only how long they were waited for.
    pub sent: u32,
    pub lost: u32,
}

impl Echo {
    pub(super) fn answered_ping_ms(&self) -> Option<f32> {
        (self.lost == 0 || self.lost < self.sent).then_some(self.ping.as_secs_f32() * 1e3)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ThrottleState {
    /// No match is being played.
    #[default]
    Free,
    Creeping,
    /// The rate is not being used, or the ping is in doubt.
    Holding,
    BackingOff,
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

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Health {
    pub ping_ms: Option<f32>,
    /// The share of packets, from 0 to 1.
    pub loss: f32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct ThrottleReport {
    pub state: ThrottleState,
    /// `None` is full speed.
    pub rate_bytes_s: Option<f32>,
    /// Of the match, while bytes are moving.
    pub active: Health,
    /// Of the match, while none are.
    pub idle: Health,
}
