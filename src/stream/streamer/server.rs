//! What is known of one server, and when to try it again. Time is an argument.

use std::{
    hash::{BuildHasher, RandomState},
    time::{Duration, Instant},
};

use super::{Flag, Timing, Url, fault::Fault};

/// One failure is an accident.
const STRIKES_TO_AIL: u32 = 2;

/// A run of failures, of a server or of one part on it.
pub(super) struct Setback {
    pub(super) fault: Fault,
    pub(super) strikes: u32,
    until: Instant,
}

impl Setback {
    pub(super) fn after(last: Option<&Self>, fault: Fault, timing: &Timing, now: Instant) -> Self {
        let strikes = last.map_or(0, |last| last.strikes).saturating_add(1);
        // A part that is missing may be baked or uploaded later, but seldom is.
        let scale = if fault == Fault::Missing { 8 } else { 1 };
        let doubled = timing.first_rest.saturating_mul(1 << (strikes - 1).min(16));
        let rest = (doubled.min(timing.longest_rest) * scale).max(fault.retry_after());
        Self { until: now + jittered(rest), fault, strikes }
    }

    pub(super) fn is_resting(&self, now: Instant) -> bool {
        now < self.until
    }

    /// Whether those who wait for the part had better not.
    pub(super) fn is_serious(&self) -> bool {
        self.strikes >= STRIKES_TO_AIL
            || self.fault == Fault::Missing
            || self.fault.retry_after() > Duration::from_secs(2)
    }
}

/// Up to half as long again, so that the clients of a server that has failed return at odd times.
fn jittered(rest: Duration) -> Duration {
    rest.mul_f64(1.0 + (RandomState::new().hash_one(()) % 512) as f64 / 1024.0)
}

pub(super) struct Server {
    pub(super) url: Url,
    pub(super) flag: Flag,
    pub(super) setback: Option<Setback>,
    /// It is tried after the other server, until it has answered something.
    pub(super) is_demoted: bool,
    flag_read_at: Option<Instant>,
    ignores_ranges_until: Option<Instant>,
    timing: Timing,
}

impl Server {
    pub(super) fn new(url: Url, timing: Timing) -> Self {
        let (flag, setback, is_demoted, flag_read_at, ignores_ranges_until) = Default::default();
        Self { url, flag, setback, is_demoted, flag_read_at, ignores_ranges_until, timing }
    }

    pub(super) fn is_resting(&self, now: Instant) -> bool {
        self.setback.as_ref().is_some_and(|setback| setback.is_resting(now))
    }

    pub(super) fn ailment(&self) -> Option<&Fault> {
        self.setback.as_ref().filter(|setback| setback.is_serious()).map(|setback| &setback.fault)
    }

    pub(super) fn ignores_ranges(&self, now: Instant) -> bool {
        self.ignores_ranges_until.is_some_and(|until| now < until)
    }

    pub(super) fn is_flag_due(&self, now: Instant) -> bool {
        !self.is_resting(now) && !self.was_flag_read_within(self.timing.flag_interval, now)
    }

    /// Downloads go on while the flag is read again, but do not start on an old reading.
    pub(super) fn knows_flag(&self, now: Instant) -> bool {
        self.was_flag_read_within(self.timing.flag_interval * 2, now)
    }

    fn was_flag_read_within(&self, span: Duration, now: Instant) -> bool {
        self.flag_read_at.is_some_and(|at| now - at < span)
    }

    /// `None` leaves the flag as it was.
    pub(super) fn read_flag(&mut self, flag: Option<Flag>, now: Instant) {
        self.flag = flag.unwrap_or(self.flag);
        self.is_demoted &= flag.is_none();
        self.flag_read_at = Some(now);
    }

    pub(super) fn recover(&mut self) {
        (self.setback, self.is_demoted) = (None, false);
    }

    /// Not for ever: a caching proxy may ignore ranges only of what it has yet to fetch.
    pub(super) fn ignore_ranges(&mut self, now: Instant) {
        self.ignores_ranges_until = Some(now + self.timing.longest_rest * 4);
    }

    pub(super) fn strike(&mut self, fault: Fault, now: Instant) {
        // Requests that were under way together fail together, which is one failure.
        if let Some(setback) = self.setback.as_mut().filter(|setback| setback.is_resting(now)) {
            setback.until = setback.until.max(now + fault.retry_after());
            return;
        }
        let is_grave = fault.is_of_whole_server();
        self.setback = Some(Setback::after(self.setback.as_ref(), fault, &self.timing, now));
        self.is_demoted = is_grave || self.ailment().is_some();
    }
}
