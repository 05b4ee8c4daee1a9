//! The order of the queue, and how far down it to download at once.

use std::{collections::HashSet, time::Duration};

use super::Want;

const MOST_AT_ONCE: usize = 12;
/// The next part is asked for when those before it will be done in this long, which covers the
/// round trips that start it.
const LOOK_AHEAD_S: f32 = 0.3;
/// A download has this long before it may be interrupted, so that a restless view still gets parts.
const LEAST_RUN: Duration = Duration::from_millis(250);

/// Each part once, by its most urgent want, and the most urgent first.
pub(super) fn merge<'a>(wants: impl Iterator<Item = &'a Want>) -> Vec<Want> {
    let priority = |want: &Want| if want.priority.is_nan() { f32::MIN } else { want.priority };
    let mut wants: Vec<_> = wants.collect();
    wants.sort_by(|a, b| {
        a.is_prefetch.cmp(&b.is_prefetch).then(priority(b).total_cmp(&priority(a)))
    });
    let mut seen = HashSet::with_capacity(wants.len());
    wants.into_iter().filter(|want| seen.insert(want.blob)).cloned().collect()
}

/// Downloads that run together share the link equally, whatever their priority. So only as many
/// run as keep it full: one large part, or several small ones.
pub(super) struct Window {
    bytes: u64,
    taken_bytes: u64,
    taken_parts: usize,
    has_demand: bool,
}

impl Window {
    pub(super) fn new(speed_bytes_s: f32, is_slowed: bool) -> Self {
        let least_bytes = if is_slowed { 48 << 10 } else { 256 << 10 };
        let bytes = ((speed_bytes_s * LOOK_AHEAD_S) as u64).max(least_bytes);
        Self { bytes, taken_bytes: 0, taken_parts: 0, has_demand: false }
    }

    /// `running` counts those that are finishing outside the window too.
    pub(super) fn has_room_for_another(running: usize) -> bool {
        running < 2 * MOST_AT_ONCE
    }

    /// Parts are offered in the queue's order.
    pub(super) fn admits(&self, want: &Want) -> bool {
        let is_full = self.taken_bytes >= self.bytes || self.taken_parts >= MOST_AT_ONCE;
        !(is_full || (want.is_prefetch && self.has_demand))
    }

    pub(super) fn take(&mut self, want: &Want, missing_bytes: u64) {
        self.taken_bytes += missing_bytes;
        self.taken_parts += 1;
        self.has_demand |= !want.is_prefetch;
    }

    /// Of a download outside the window. What is nearly done is mostly on its way already.
    pub(super) fn is_worth_interrupting(&self, missing_bytes: u64, age: Duration) -> bool {
        missing_bytes > self.bytes && age >= LEAST_RUN
    }
}
