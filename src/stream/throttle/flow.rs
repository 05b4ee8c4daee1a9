//! Hands out a rate in small, evenly spaced grants, and measures what comes of them.

use std::{ops::Range, time::Duration};

/// A late timer may make up this much.
const SLACK: Duration = Duration::from_micros(1500);
/// The speed is a mean over about this long.
const SPEED_S: f32 = 0.25;
/// Bytes count as moving for this long after they were last seen to.
const SETTLES_IN: Duration = Duration::from_millis(70);

/// What a grant is for. The bytes of one grant reach the bottleneck together, so they are few.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grain {
    /// A write to a socket.
    Write,
    /// A range asked of a server, which costs a request and a reply's headers.
    Request,
}

impl Grain {
    fn time(self) -> Duration {
        match self {
            Self::Request => Duration::from_millis(8),
            Self::Write => Duration::from_millis(2),
        }
    }

    /// Less would be mostly headers.
    fn least_bytes(self) -> u64 {
        match self {
            Self::Request => 1100,
            Self::Write => 400,
        }
    }
}

/// A [`Throttle`](super::Throttle)'s answer to a caller that has bytes to move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    /// Move some now.
    Go {
        /// No more than were asked for.
        bytes: u64,
    },
    /// Ask again after this long.
    Wait(Duration),
}

#[derive(Debug, Clone, Default)]
pub(super) struct Flow {
    /// Packets were lost with no queue to be seen, so the buffer may hold less than a grant.
    pub has_short_buffer: bool,
    next_grant_at: Duration,
    moved_at: Option<Duration>,
    /// As of `moved_at`.
    speed_bytes_s: f32,
    /// The last time, now over, in which nothing moved.
    lull: Range<Duration>,
    /// When the tab was opened, and the bytes on it.
    tab: (Duration, u64),
}

impl Flow {
    /// How much of the rate one grant is.
    pub(super) fn grant_time(&self, grain: Grain) -> Duration {
        if self.has_short_buffer { grain.time() / 2 } else { grain.time() }
    }

    pub(super) fn take(
        &mut self,
        now: Duration,
        rate_bytes_s: f32,
        most_bytes: u64,
        grain: Grain,
    ) -> Turn {
        if now < self.next_grant_at {
            return Turn::Wait(self.next_grant_at - now);
        }
        let share = (rate_bytes_s * self.grant_time(grain).as_secs_f32()) as u64;
        let bytes = share.max(grain.least_bytes()).min(most_bytes);
        self.next_grant_at = self.next_grant_at.max(now.saturating_sub(SLACK))
            + Duration::from_secs_f32(bytes as f32 / rate_bytes_s);
        Turn::Go { bytes }
    }

    pub(super) fn arrived(&mut self, now: Duration, bytes: u64) {
        self.speed_bytes_s = self.speed_bytes_s(now) + bytes as f32 / SPEED_S;
        self.tab.1 = self.tab.1.saturating_add(bytes);
        let lull = self.moved_at.replace(now).map_or(Duration::ZERO, |at| at + SETTLES_IN)..now;
        if lull.end > lull.start + SETTLES_IN {
            self.lull = lull;
        }
    }

    pub(super) fn speed_bytes_s(&self, now: Duration) -> f32 {
        let since = now.saturating_sub(self.moved_at.unwrap_or(now));
        self.speed_bytes_s * (-since.as_secs_f32() / SPEED_S).exp()
    }

    pub(super) fn open_tab(&mut self, now: Duration) {
        self.tab = (now, 0);
    }

    /// The mean speed since [`Self::open_tab`].
    pub(super) fn tab_bytes_s(&self, now: Duration) -> f32 {
        self.tab.1 as f32 / now.saturating_sub(self.tab.0).as_secs_f32().max(f32::EPSILON)
    }

    /// Whether a ping that was sent then travelled beside moving bytes.
    pub(super) fn was_moving_at(&self, time: Duration) -> bool {
        self.moved_at.is_some_and(|at| time < at + SETTLES_IN) && !self.lull.contains(&time)
    }
}
