//! The match's clock: this peer's own, plus an offset that slews toward the coordinator's.

use std::{collections::VecDeque, time::Duration};

use sim::{TICKS_PER_S, Tick};

use crate::wire::{ClockAnswer, ClockQuestion};

/// The quickest exchange of the last few was the least delayed by queues, so it alone is believed.
const SAMPLES: usize = 8;
/// Until there are this many, questions are answered at once instead of waiting for a ride.
const PRESSING_SAMPLES: usize = 3;
const ASKS_EVERY: Duration = Duration::from_secs(1);
const PRESSES_EVERY: Duration = Duration::from_millis(300);
const LONGEST_EXCHANGE_S: f64 = 3.0;
/// More than two running clocks part by while a sample is kept.
const DRIFT_S: f64 = 0.05;
/// Too little for a player to feel.
const SLEW: f64 = 0.03;
const JUMPS_BEYOND_S: f64 = 0.25;

#[derive(Debug, Default)]
pub(super) struct Clock {
    offset_s: f64,
    /// The time that an exchange took, and the offset that it gave.
    samples: VecDeque<(f64, f64)>,
    slewed_at: Duration,
    asks_at: Duration,
}

impl Clock {
    pub(super) fn showing(tick: Tick, now: Duration) -> Self {
        Self { offset_s: tick.as_seconds() - now.as_secs_f64(), slewed_at: now, ..Self::default() }
    }

    fn time_s(&self, now: Duration) -> f64 {
        now.as_secs_f64() + self.offset_s
    }

    pub(super) fn tick(&self, now: Duration) -> Tick {
        // A caller that wakes at exactly the tick must not find it a rounding error short.
        Tick((self.time_s(now) * f64::from(TICKS_PER_S) + 1e-3) as u32)
    }

    /// On this peer's own clock.
    pub(super) fn time_of(&self, tick: Tick) -> Duration {
        Duration::try_from_secs_f64(tick.as_seconds() - self.offset_s).unwrap_or_default()
    }

    pub(super) fn slew(&mut self, now: Duration) {
        let most_s =
            now.saturating_sub(std::mem::replace(&mut self.slewed_at, now)).as_secs_f64() * SLEW;
        if let Some(&(_, target_s)) = self.samples.iter().min_by(|a, b| a.0.total_cmp(&b.0)) {
            let error_s = target_s - self.offset_s;
            let is_far_out = error_s.abs() > JUMPS_BEYOND_S;
            self.offset_s += if is_far_out { error_s } else { error_s.clamp(-most_s, most_s) };
        }
    }

    /// For a new coordinator, or on becoming it.
    pub(super) fn forget_samples(&mut self) {
        self.samples.clear();
    }

    /// A question should go now, in a datagram of its own if need be.
    pub(super) fn is_overdue(&self, now: Duration) -> bool {
        let is_pressing = self.samples.len() < PRESSING_SAMPLES;
        now >= self.asks_at + if is_pressing { Duration::ZERO } else { ASKS_EVERY }
    }

    pub(super) fn question(&mut self, now: Duration) -> Option<ClockQuestion> {
        (now >= self.asks_at).then(|| {
            let is_pressing = self.samples.len() < PRESSING_SAMPLES;
            self.asks_at = now + if is_pressing { PRESSES_EVERY } else { ASKS_EVERY };
            ClockQuestion { asked_ms: now.as_millis() as u16, is_pressing }
        })
    }

    pub(super) fn answer(
        &self,
        question: ClockQuestion,
        came_at: Duration,
        now: Duration,
    ) -> ClockAnswer {
        let tick = self.tick(now);
        ClockAnswer {
            asked_ms: question
                .asked_ms
                .wrapping_add(now.saturating_sub(came_at).as_millis() as u16),
            past_tick_ms: ((self.time_s(now) - tick.as_seconds()) * 1000.0).round() as u32,
            tick,
        }
    }

    pub(super) fn hear(&mut self, answer: ClockAnswer, now: Duration) {
        let took_s = f64::from((now.as_millis() as u16).wrapping_sub(answer.asked_ms)) / 1000.0;
        if took_s < LONGEST_EXCHANGE_S && answer.tick.0 < u32::MAX / 2 {
            let theirs_s =
                answer.tick.as_seconds() + f64::from(answer.past_tick_ms.min(100)) / 1000.0;
            let offset_s = theirs_s + took_s / 2.0 - now.as_secs_f64();
            // Each is right to within half of what it took. If two cannot both be, a clock has stopped
            // since the older, as some do in sleep.
            self.samples.retain(|&(then_took_s, then_s)| {
                (offset_s - then_s).abs() <= (took_s + then_took_s) / 2.0 + DRIFT_S
            });
            self.samples.drain(..self.samples.len().saturating_sub(SAMPLES - 1));
            self.samples.push_back((took_s, offset_s));
        }
    }
}
