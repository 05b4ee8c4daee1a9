//! Match time.

use std::ops::Add;

use serde::{Deserialize, Serialize};

pub const TICKS_PER_S: u32 = 60;
/// The length of one step of the rules.
pub const TICK_S: f32 = 1.0 / TICKS_PER_S as f32;

/// A step of the rules, on the coordinator's clock.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default, Serialize, Deserialize,
)]
pub struct Tick(pub u32);

impl Tick {
    pub fn after(self, seconds: f32) -> Self {
        self + (seconds * TICKS_PER_S as f32).round() as u32
    }

    /// Negative if `earlier` is in fact later.
    pub fn seconds_since(self, earlier: Self) -> f32 {
        (i64::from(self.0) - i64::from(earlier.0)) as f32 / TICKS_PER_S as f32
    }

    pub fn as_seconds(self) -> f64 {
        f64::from(self.0) / f64::from(TICKS_PER_S)
    }

    /// True once in each `period`. Different `turn`s spread periodic work over the ticks.
    pub(crate) fn is_turn(self, turn: u32, period: u32) -> bool {
        self.0 % period == turn % period
    }
}

impl Add<u32> for Tick {
    type Output = Self;

    fn add(self, ticks: u32) -> Self {
        Self(self.0.saturating_add(ticks))
    }
}
