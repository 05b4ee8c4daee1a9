//! How a size limit is cut into slices.

use super::format::{MOST_PART_BYTES, MOST_SLOTS, slot_offset};

const SLICES_TO_A_LIMIT: u64 = 16;
const LEAST_SLICE_BYTES: u64 = 16 << 10;
/// What an eviction carries forward passes through memory, so this bounds that too.
const MOST_SLICE_BYTES: u64 = 256 << 20;
/// Smaller parts fill a slice's table first, which only makes for more slices.
const BYTES_TO_A_SLOT: u64 = 16 << 10;
const LEAST_SLOTS: u32 = 32;

#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub(super) limit_bytes: u64,
}

impl Budget {
    /// A slice takes parts until it has reached this length, so its last may overhang.
    pub(super) fn slice_bytes(self) -> u64 {
        (self.limit_bytes / SLICES_TO_A_LIMIT).clamp(LEAST_SLICE_BYTES, MOST_SLICE_BYTES)
    }

    pub(super) fn slots(self) -> u32 {
        ((self.slice_bytes() / BYTES_TO_A_SLOT) as u32).clamp(LEAST_SLOTS, MOST_SLOTS)
    }

    pub(super) fn most_part_bytes(self) -> u64 {
        self.limit_bytes.saturating_sub(self.empty_slice_bytes()).min(MOST_PART_BYTES)
    }

    /// The most that the folder grows by when one part is stored.
    pub(super) fn cost_of_part(self, bytes: u64) -> u64 {
        bytes.max(1).saturating_add(self.empty_slice_bytes())
    }

    /// The most that the folder grows by when `parts` of `bytes` in all are stored.
    pub(super) fn cost_of_parts(self, parts: u64, bytes: u64) -> u64 {
        let filled_by_bytes = bytes / (self.slice_bytes() - self.empty_slice_bytes());
        let new_slices = filled_by_bytes + parts.div_ceil(self.slots().into());
        bytes + new_slices * self.empty_slice_bytes()
    }

    fn empty_slice_bytes(self) -> u64 {
        slot_offset(self.slots())
    }
}
