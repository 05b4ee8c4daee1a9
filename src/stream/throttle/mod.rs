//! How fast to download beside a match.
//!
//! A download hurts a match by filling the queue of the link that they share. The throttle hands
//! out bytes a few milliseconds' worth at a time (`flow`), so that no queue forms below the link's
//! capacity. It sees a queue begin in the match's own pings (`gauge`), and keeps its rate a little
//! under where that last happened (`search`).

mod flow;
mod gauge;
mod pacer;
mod report;
mod search;
mod tally;

use std::time::Duration;

use self::{
    flow::Flow,
    gauge::{Gauge, Queue},
    search::Search,
    tally::Tally,
};
pub use self::{
    flow::{Grain, Turn},
    pacer::Pacer,
    report::{Echo, Health, ThrottleReport, ThrottleState},
};

/// With no echo for this long, the match is over.
const SILENCE: Duration = Duration::from_secs(2);
const ECHO_EVERY_WHEN_UNUSED: Duration = Duration::from_millis(400);
/// After this much downloading comes a rest, in which the ping is seen without it.
const BURST: Duration = Duration::from_secs(10);
const REST: Duration = Duration::from_millis(300);
/// Long enough to see whether the link loses packets by itself.
const REST_AFTER_LOSS: Duration = Duration::from_secs(1);
/// A delay that lasts this long with nothing moving is not the download's.
const PATIENCE: Duration = Duration::from_millis(800);
/// A busy machine delays pings by up to this much. Where no queue is expected, a shorter one only
/// holds the rate: if the download made it, it will soon be longer.
const NOISE: Duration = Duration::from_millis(12);
/// A queue this long may be a full buffer, with much more waiting behind it.
const FLOOD: Duration = Duration::from_millis(80);
const PATIENCE_WITH_A_FLOOD: Duration = Duration::from_secs(8);
/// A rate that is used less than this has not been put to the test, and does not grow.
const USED_SHARE: f32 = 0.65;
/// The download is blamed for this many packets beyond twice the idle loss and this share.
const LOST_PACKETS: f32 = 5.0;
const LOSS_SHARE: f32 = 0.04;

#[derive(Debug, Clone, Copy, Default)]
enum Phase {
    Creeping,
    #[default]
    Holding,
    /// Nothing is granted until then, which lets a short queue empty.
    BackingOff {
        until: Duration,
    },
    /// Nothing is granted until then, nor while the ping stays high.
    Resting {
        until: Duration,
        is_flooded: bool,
    },
}

/// It has no clock or socket. Times are measured from any fixed moment.
#[derive(Debug, Clone, Default)]
pub struct Throttle {
    flow: Flow,
    gauge: Gauge,
    search: Search,
    phase: Phase,
    heard_at: Option<Duration>,
    asked_at: Option<Duration>,
    /// The coarsest that has been asked for in this match.
    grain: Option<Grain>,
    /// Of downloading, since the last rest.
    burst: Duration,
    active: Tally,
    idle: Tally,
    /// As `active`, since loss was last acted on.
    unanswered: Tally,
}

impl Throttle {
    /// While there is something to pace. See [`Self::echo_every`].
    pub const ECHO_EVERY: Duration = Duration::from_millis(50);

    /// How often it needs an echo: less often while there is nothing to pace, to spare the match's
    /// uplink.
    pub fn echo_every(&self, now: Duration) -> Duration {
        let is_wanted = self.asked_at.is_some_and(|at| now < at + SILENCE);
        let is_learning = !self.is_pacing(now) || matches!(self.phase, Phase::Resting { .. });
        if is_wanted || is_learning { Self::ECHO_EVERY } else { ECHO_EVERY_WHEN_UNUSED }
    }

    /// Whether an echo has come in the last two seconds. If none has, it allows full speed.
    pub fn is_pacing(&self, now: Duration) -> bool {
        self.heard_at.is_some_and(|at| now < at + SILENCE)
    }

    /// Steers the rate by one round trip. The first after a silence starts it afresh.
    pub fn hear(&mut self, now: Duration, echo: Echo) {
        if !self.is_pacing(now) {
            // Another match may be on another network. It opens with a look at the idle ping.
            *self = Self::default();
            self.enter(Phase::Resting { until: now + 2 * REST, is_flooded: false });
        }
        let since = self.heard_at.replace(now).map_or(Duration::ZERO, |at| now.saturating_sub(at));
        let sent_at = now.saturating_sub(echo.ping);
        let is_active = self.flow.was_moving_at(sent_at);
        if is_active {
            self.active.add(echo);
            self.unanswered.add(echo);
        } else {
            self.idle.add(echo);
        }
        let grain = self.grain.filter(|_| is_active);
        let grain = grain.map_or(Duration::ZERO, |grain| self.flow.grant_time(grain));
        let queue =
            echo.answered_ping_ms().and_then(|ms| self.gauge.hear(now, echo.peer, ms, grain));
        match self.phase {
            Phase::Resting { until, is_flooded } => self.go_on_resting(now, until, is_flooded),
            // This echo left before the pause had had its effect.
            Phase::BackingOff { until } if sent_at < until => self.gauge.start_afresh(),
            _ if is_active => self.steer(now, since.min(2 * Self::ECHO_EVERY), queue),
            _ => self.phase = Phase::Holding,
        }
    }

    /// Forgets all but the ping without downloads, as if the next echo were a match's first.
    pub(super) fn begin_again(&mut self) {
        let (flow, idle) = (std::mem::take(&mut self.flow), std::mem::take(&mut self.idle));
        *self = Self { flow, idle, heard_at: self.heard_at, ..Self::default() };
        self.enter(Phase::Resting {
            until: self.heard_at.unwrap_or_default() + 2 * REST,
            is_flooded: false,
        });
    }

    /// Grants from 1 to `most_bytes`, or says when to ask again.
    pub fn take(&mut self, now: Duration, most_bytes: u64, grain: Grain) -> Turn {
        if !self.is_pacing(now) {
            return Turn::Go { bytes: most_bytes };
        }
        (self.asked_at, self.grain) = (Some(now), self.grain.max(Some(grain)));
        match self.phase {
            Phase::Resting { .. } => Turn::Wait(Self::ECHO_EVERY / 2),
            Phase::BackingOff { until } if now < until => Turn::Wait(until - now),
            _ => self.flow.take(now, self.search.rate_bytes_s(), most_bytes, grain),
        }
    }

    /// Granted bytes have come in or been sent.
    pub fn arrived(&mut self, now: Duration, bytes: u64) {
        self.flow.arrived(now, bytes);
    }

    /// For a panel. It changes nothing.
    pub fn report(&self, now: Duration) -> ThrottleReport {
        let is_pacing = self.is_pacing(now);
        ThrottleReport {
            state: match self.phase {
                _ if !is_pacing => ThrottleState::Free,
                Phase::Creeping => ThrottleState::Creeping,
                Phase::Holding => ThrottleState::Holding,
                Phase::BackingOff { .. } => ThrottleState::BackingOff,
                Phase::Resting { .. } => ThrottleState::Resting,
            },
            rate_bytes_s: is_pacing.then_some(self.search.rate_bytes_s()),
            active: self.active.health(),
            idle: self.idle.health(),
        }
    }

    fn steer(&mut self, now: Duration, elapsed: Duration, queue: Option<Queue>) {
        self.burst += elapsed;
        let rest = |time| Phase::Resting { until: now + time, is_flooded: false };
        let usual_loss = 2.0 * self.idle.health().loss + LOSS_SHARE;
        let is_expected = self.search.is_near_the_ceiling() || self.flow.has_short_buffer;
        let queue = queue.filter(|queue| is_expected || queue.length >= NOISE);
        if let Some(Queue { length, growth, is_sudden }) = queue {
            self.search.back_off((1.0 + growth).recip(), is_sudden);
            let (until, is_flooded) = (now + length.min(REST), length >= FLOOD);
            self.enter(if is_sudden || is_flooded {
                Phase::Resting { until, is_flooded }
            } else {
                Phase::BackingOff { until }
            });
        } else if self.unanswered.lost_beyond(usual_loss) >= LOST_PACKETS {
            let lost = std::mem::take(&mut self.unanswered).health().loss;
            self.search.back_off(1.0 - lost.min(0.5), false);
            self.flow.has_short_buffer = true;
            self.enter(rest(REST_AFTER_LOSS));
        } else if self.gauge.is_in_doubt(now) {
            self.phase = Phase::Holding;
        } else if self.burst >= BURST {
            self.enter(rest(REST));
        } else {
            self.flow.open_tab(now);
            self.phase = Phase::Holding;
            if self.flow.speed_bytes_s(now) >= USED_SHARE * self.search.rate_bytes_s() {
                self.search.creep(elapsed);
                self.phase = Phase::Creeping;
            }
        }
    }

    fn go_on_resting(&mut self, now: Duration, until: Duration, is_flooded: bool) {
        let patience = if is_flooded { PATIENCE_WITH_A_FLOOD } else { PATIENCE };
        if now < until {
            return;
        }
        if self.gauge.is_in_doubt(now) {
            if self.flow.was_moving_at(now.saturating_sub(patience)) {
                return;
            }
            self.gauge.accept_delays();
        }
        if is_flooded {
            // The link has been busy ever since the last good echo, with just these bytes.
            self.search.keep_under(self.flow.tab_bytes_s(now));
        }
        self.burst = Duration::ZERO;
        self.flow.open_tab(now);
        self.enter(Phase::Holding);
    }

    fn enter(&mut self, phase: Phase) {
        self.phase = phase;
        self.gauge.start_afresh();
    }
}
