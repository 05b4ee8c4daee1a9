//! A throttle that tasks share, with a clock.

use std::{
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use super::{Echo, Grain, Throttle, ThrottleReport, ThrottleState, Turn};

/// Everything that shares a link with the match waits on one of these. It allows full speed unless
/// echoes are being heard.
#[derive(Debug, Clone, Default)]
pub struct Pacer(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    began: Instant,
    throttle: Mutex<Throttle>,
    is_ignored: AtomicBool,
    /// Held by the caller that is next. Tokio's lock is first come, first served.
    line: tokio::sync::Mutex<()>,
}

impl Default for Shared {
    fn default() -> Self {
        Self {
            began: Instant::now(),
            throttle: Mutex::default(),
            is_ignored: false.into(),
            line: Default::default(),
        }
    }
}

impl Pacer {
    /// Call it every [`Self::echo_every`] while a match is being played.
    pub fn hear(&self, echo: Echo) {
        self.throttle().hear(self.now(), echo);
    }

    /// See [`Throttle::echo_every`].
    pub fn echo_every(&self) -> Duration {
        self.throttle().echo_every(self.now())
    }

    /// Whether echoes are being heard, and heeded.
    pub fn is_pacing(&self) -> bool {
        !self.is_ignored() && self.throttle().is_pacing(self.now())
    }

    /// While it is ignored it allows full speed, and still reports what that does to the ping.
    pub fn set_ignored(&self, is_ignored: bool) {
        if self.0.is_ignored.swap(is_ignored, Ordering::Relaxed) != is_ignored {
            self.throttle().begin_again();
        }
    }

    fn is_ignored(&self) -> bool {
        self.0.is_ignored.load(Ordering::Relaxed)
    }

    /// Waits for its turn, and grants from 1 to `most_bytes` to ask a server for now. A caller
    /// that stops waiting has taken nothing.
    ///
    /// A grant is a few milliseconds' worth, so a round trip holds several: ask for the next
    /// without waiting for the last to arrive.
    pub async fn permit(&self, most_bytes: u64) -> u64 {
        self.wait_for(most_bytes, Grain::Request).await
    }

    /// As [`Self::permit`], in the smaller pieces that a sender can afford.
    pub async fn permit_write(&self, most_bytes: u64) -> u64 {
        self.wait_for(most_bytes, Grain::Write).await
    }

    /// Call it as granted bytes come in or are sent. The rate grows only while it is used.
    pub fn arrived(&self, bytes: u64) {
        self.throttle().arrived(self.now(), bytes);
    }

    /// For a panel. While it is ignored, the state is `Free`.
    pub fn report(&self) -> ThrottleReport {
        let report = self.throttle().report(self.now());
        match self.is_ignored() {
            true => ThrottleReport { state: ThrottleState::Free, rate_bytes_s: None, ..report },
            false => report,
        }
    }

    async fn wait_for(&self, most_bytes: u64, grain: Grain) -> u64 {
        if !self.is_pacing() {
            return most_bytes;
        }
        let _next_in_line = self.0.line.lock().await;
        loop {
            let turn = self.throttle().take(self.now(), most_bytes, grain);
            match turn {
                Turn::Go { bytes } => return bytes,
                Turn::Wait(time) => tokio::time::sleep(time).await,
            }
        }
    }

    fn throttle(&self) -> MutexGuard<'_, Throttle> {
        self.0.throttle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn now(&self) -> Duration {
        self.0.began.elapsed()
    }
}
