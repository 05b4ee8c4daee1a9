//! The search for the link's spare capacity.
//!
//! Crossing it is the only way to find it, and each crossing shows in a few pings. So the rate moves
//! quickly far from where it last crossed, on either side, and crawls near there.

use std::time::Duration;

const FIRST_BYTES_S: f32 = 64_000.0;
const LEAST_BYTES_S: f32 = 8_000.0;
const MOST_BYTES_S: f32 = 250_000_000.0;
/// Growths are in shares of the rate a second.
const QUICKEST_GROWTH: f32 = 0.9;
const SLOWEST_GROWTH: f32 = 0.025;
/// The rate crawls between these shares of the ceiling.
const CRAWLS_FROM: f32 = 0.8;
const CRAWLS_TO: f32 = 1.02;
const GROWTH_PER_SHARE_OUTSIDE: f32 = 2.0;
/// Of the capacity that a queue has shown, what is used next.
const CUT: f32 = 0.78;
/// A queue at less than this share of the ceiling comes as a surprise.
const SURPRISING_BELOW: f32 = 0.9;
/// A surprise is taken for a passing spike, unless its rate meets another this soon.
const CONFIRMED_WITHIN: Duration = Duration::from_millis(700);

#[derive(Debug, Clone)]
pub(super) struct Search {
    rate_bytes_s: f32,
    ceiling_bytes_s: Option<f32>,
    surprise: Option<Surprise>,
}

#[derive(Debug, Clone, Copy)]
struct Surprise {
    /// The rate that met it, which is soon tried again.
    rate_bytes_s: f32,
    /// How long that rate has been kept up since.
    retried_for: Duration,
}

impl Default for Search {
    fn default() -> Self {
        Self { rate_bytes_s: FIRST_BYTES_S, ceiling_bytes_s: None, surprise: None }
    }
}

impl Search {
    pub(super) fn rate_bytes_s(&self) -> f32 {
        self.rate_bytes_s
    }

    /// Whether a queue is to be expected at this rate.
    pub(super) fn is_near_the_ceiling(&self) -> bool {
        let near = SURPRISING_BELOW..SURPRISING_BELOW.recip();
        self.ceiling_bytes_s.is_some_and(|ceiling| near.contains(&(self.rate_bytes_s / ceiling)))
    }

    pub(super) fn creep(&mut self, time: Duration) {
        let mut growth = self.ceiling_bytes_s.map_or(QUICKEST_GROWTH, |ceiling| {
            let share = self.rate_bytes_s / ceiling;
            let outside = (share - share.clamp(CRAWLS_FROM, CRAWLS_TO)).abs();
            (SLOWEST_GROWTH + GROWTH_PER_SHARE_OUTSIDE * outside).min(QUICKEST_GROWTH)
        });
        match &mut self.surprise {
            Some(surprise) if self.rate_bytes_s < surprise.rate_bytes_s => growth = QUICKEST_GROWTH,
            Some(surprise) => surprise.retried_for += time,
            None => {}
        }
        self.surprise.take_if(|surprise| surprise.retried_for >= CONFIRMED_WITHIN);
        self.rate_bytes_s =
            (self.rate_bytes_s * (growth * time.as_secs_f32()).exp()).min(MOST_BYTES_S);
    }

    /// The link has been seen to carry this much and no more.
    pub(super) fn keep_under(&mut self, capacity_bytes_s: f32) {
        self.rate_bytes_s = self.rate_bytes_s.min(capacity_bytes_s * CUT).max(LEAST_BYTES_S);
    }

    /// The link seems to carry only `share` of the rate.
    pub(super) fn back_off(&mut self, share: f32, is_sudden: bool) {
        let Self { rate_bytes_s, ceiling_bytes_s, surprise } = *self;
        let is_early = ceiling_bytes_s.is_some_and(|it| rate_bytes_s < it * SURPRISING_BELOW);
        if (is_sudden || is_early) && surprise.is_none() {
            self.surprise = Some(Surprise { rate_bytes_s, retried_for: Duration::ZERO });
        } else {
            (self.ceiling_bytes_s, self.surprise) = (Some(rate_bytes_s * share), None);
        }
        self.keep_under(rate_bytes_s * share);
    }
}
