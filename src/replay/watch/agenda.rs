//! Spans of match time that do not overlap, booked in any order.

use std::collections::BTreeMap;

/// Each is kept by the bits of the time when it ends. No time is negative, so those sort as it does.
pub(super) struct Agenda<T>(BTreeMap<u64, T>);

impl<T> Agenda<T> {
    pub(super) fn new() -> Self {
        Self(BTreeMap::new())
    }

    pub(super) fn add(&mut self, end_s: f64, span: T) {
        self.0.insert(end_s.to_bits(), span);
    }

    /// The last that has ended by then.
    pub(super) fn before(&self, time_s: f64) -> Option<&T> {
        self.0.range(..=time_s.to_bits()).next_back().map(|(_, span)| span)
    }

    /// The first that has not.
    pub(super) fn after(&self, time_s: f64) -> Option<&T> {
        self.0.range(time_s.to_bits() + 1..).next().map(|(_, span)| span)
    }

    pub(super) fn into_order(self) -> impl Iterator<Item = T> {
        self.0.into_values()
    }
}
