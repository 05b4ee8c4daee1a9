//! A token bucket.

use std::time::Duration;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Bucket {
    pub per_s: f32,
    pub most: f32,
    level: f32,
    filled_at: Duration,
}

impl Bucket {
    pub(crate) fn full(per_s: f32, most: f32) -> Self {
        Self { per_s, most, level: most, filled_at: Duration::ZERO }
    }

    /// Negative while in debt.
    pub(crate) fn level(&self, now: Duration) -> f32 {
        (self.level + now.saturating_sub(self.filled_at).as_secs_f32() * self.per_s).min(self.most)
    }

    pub(crate) fn spend(&mut self, now: Duration, amount: f32) {
        (self.level, self.filled_at) = (self.level(now) - amount, now.max(self.filled_at));
    }

    /// Spends only if that leaves no debt.
    pub(crate) fn try_spend(&mut self, now: Duration, amount: f32) -> bool {
        let can_afford = self.level(now) >= amount;
        if can_afford {
            self.spend(now, amount);
        }
        can_afford
    }
}
