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
/// A rest is drawn out while the ping stays high, until nothing has moved for this long.
const LONGEST_REST: Duration = Duration::from_millis(800);
/// A queue this long is met with a rest, and a shorter one with a pause just long enough to empty it.
const LONG_QUEUE: Duration = Duration::from_millis(80);
const SHARE_AT_A_LONG_QUEUE: f32 = 0.7;
/// A rate that is used less than this has not been put to the test, and does not grow.
const USED_SHARE: f32 = 0.65;
/// The download is blamed for this many packets beyond twice the idle loss and this share.
const LOST_PACKETS: f32 = 4.0;
const LOSS_SHARE: f32 = 0.04;

/// It has no clock or socket. Times are measured from any fixed moment.
#[derive(Debug, Clone, Default)]
pub struct Throttle {
    flow: Flow,
    gauge: Gauge,
    search: Search,
    state: ThrottleState,
    heard_at: Option<Duration>,
    /// When a grant was last asked for, and the coarsest grain asked for in this match.
    asked_at: Option<Duration>,
    grain: Duration,
    /// When the state of resting or backing off began, and when its pause ends.
    paused_at: Duration,
    resumes_at: Duration,
    burst: Duration,
    active: Tally,
    idle: Tally,
    /// While active, since loss was last acted on.
    unanswered: Tally,
}

impl Throttle {
    pub const ECHO_EVERY: Duration = Duration::from_millis(50);

    /// How often it needs an echo: less often while there is nothing to pace, to spare the match's
    /// uplink.
    pub fn echo_every(&self, now: Duration) -> Duration {
        let is_wanted = self.asked_at.is_some_and(|at| now < at + SILENCE);
        let is_learning = !self.is_pacing(now) || self.state == ThrottleState::Resting;
        if is_wanted || is_learning { Self::ECHO_EVERY } else { ECHO_EVERY_WHEN_UNUSED }
    }

    pub fn is_pacing(&self, now: Duration) -> bool {
        self.heard_at.is_some_and(|at| now < at + SILENCE)
    }

    pub fn hear(&mut self, now: Duration, echo: Echo) {
        if !self.is_pacing(now) {
            // Another match may be on another network. It opens with a look at the idle ping.
            *self = Self { flow: std::mem::take(&mut self.flow), ..Self::default() };
            self.pause(now, ThrottleState::Resting, 2 * REST);
        }
        let since = self.heard_at.replace(now).map_or(Duration::ZERO, |at| now.saturating_sub(at));
        let ping = echo.ping.min(SILENCE);
        let is_active = self.flow.was_moving_at(now.saturating_sub(ping));
        if is_active {
            self.active.add(echo);
            self.unanswered.add(echo);
        } else {
            self.idle.add(echo);
        }
        let grain = is_active.then_some(self.grain);
        let queue =
            echo.answered_ping_ms().and_then(|ms| self.gauge.hear(now, echo.peer, ms, grain));
        match self.state {
            ThrottleState::Resting => self.go_on_resting(now),
            // This echo left before the pause had had its effect.
            ThrottleState::BackingOff if now < self.resumes_at + ping => self.gauge.start_afresh(),
            _ if is_active => self.steer(now, since.min(2 * Self::ECHO_EVERY), queue),
            _ => self.state = ThrottleState::Holding,
        }
    }

    /// Grants from 1 to `most_bytes`, or says when to ask again.
    pub fn take(&mut self, now: Duration, most_bytes: u64, grain: Grain) -> Turn {
        if !self.is_pacing(now) {
            return Turn::Go { bytes: most_bytes };
        }
        (self.asked_at, self.grain) = (Some(now), self.grain.max(grain.time()));
        match self.state {
            ThrottleState::Resting => Turn::Wait(Self::ECHO_EVERY / 2),
            _ if now < self.resumes_at => Turn::Wait(self.resumes_at - now),
            _ => self.flow.take(now, self.search.rate_bytes_s(), most_bytes, grain),
        }
    }

    /// Granted bytes have come in or been sent.
    pub fn arrived(&mut self, now: Duration, bytes: u64) {
        self.flow.arrived(now, bytes);
    }

    pub fn report(&self, now: Duration) -> ThrottleReport {
        let is_pacing = self.is_pacing(now);
        ThrottleReport {
            state: if is_pacing { self.state } else { ThrottleState::Free },
            rate_bytes_s: is_pacing.then_some(self.search.rate_bytes_s()),
            active: self.active.health(),
            idle: self.idle.health(),
        }
    }

    fn steer(&mut self, now: Duration, elapsed: Duration, queue: Option<Queue>) {
        self.burst += elapsed;
        let used = (self.flow.speed_bytes_s(now) / self.search.rate_bytes_s()).min(1.0);
        let usual_loss = 2.0 * self.idle.health().loss + LOSS_SHARE;
        if let Some(Queue { length, growth, is_sudden }) = queue {
            // A buffer that is full hides how much too fast the rate is.
            let most_share = if length < LONG_QUEUE { 1.0 } else { SHARE_AT_A_LONG_QUEUE };
            self.search.back_off((1.0 + growth).recip().min(most_share), is_sudden);
            let is_in_doubt = is_sudden || length >= LONG_QUEUE;
            let state =
                if is_in_doubt { ThrottleState::Resting } else { ThrottleState::BackingOff };
            self.pause(now, state, length.min(REST));
        } else if self.unanswered.lost_beyond(usual_loss) >= LOST_PACKETS {
            let lost = std::mem::take(&mut self.unanswered).health().loss;
            self.search.back_off(1.0 - lost.min(0.5), false);
            self.pause(now, ThrottleState::Resting, REST);
        } else if self.burst >= BURST {
            self.pause(now, ThrottleState::Resting, REST);
        } else if used >= USED_SHARE && !self.gauge.is_in_doubt() {
            self.search.creep(elapsed);
            self.state = ThrottleState::Creeping;
        } else {
            self.state = ThrottleState::Holding;
        }
    }

    fn pause(&mut self, now: Duration, state: ThrottleState, time: Duration) {
        (self.state, self.paused_at, self.resumes_at) = (state, now, now + time);
        self.gauge.start_afresh();
    }

    fn go_on_resting(&mut self, now: Duration) {
        if !self.flow.was_moving_at(now.saturating_sub(LONGEST_REST))
            && now >= self.paused_at + LONGEST_REST
        {
            self.gauge.accept_delays();
        } else if now < self.resumes_at || self.gauge.is_in_doubt() {
            return;
        }
        self.gauge.start_afresh();
        (self.state, self.burst) = (ThrottleState::Holding, Duration::ZERO);
    }
}
