//! One texture's place in the plan: what it has, what is seen of it, and what each mip is worth.

use std::{sync::Arc, time::Duration};

use content::baked::{Blob, Mip};

use crate::Glimpse;

/// A mip that was needed this lately still competes with those that are needed now.
const LINGERS_S: f32 = 3.0;
/// A resident mip gives way only to one that is worth this much more, so that two never take turns.
const STICKINESS: f32 = 2.0;
/// The gain that even the smoothest mip is credited with.
const LEAST_GAIN: f32 = 0.1;
/// After this many failures in a row, a texture stays as it is.
const MOST_FAILURES: u32 = 3;
const REST_AFTER_FAILURE: Duration = Duration::from_millis(500);

/// A texture that can be streamed. Its mips up to `small_side` are always resident.
#[derive(Debug, Clone, PartialEq)]
pub struct Chain {
    /// Its name in the download queue.
    pub label: Arc<str>,
    /// The side of the largest mip that it always has.
    pub small_side: u32,
    /// Doubling from there. `None` until it is known what they are.
    pub large: Option<Vec<Mip>>,
    /// It is kept at full size, seen or not.
    pub is_pinned: bool,
}

#[derive(Debug)]
pub(super) struct Texture {
    pub chain: Chain,
    /// How many of the large mips are on the GPU, and how many will be when its resize ends.
    pub resident: usize,
    pub resizing_to: Option<usize>,
    /// How many it has room for in this plan, and how many of those are at hand or on their way.
    pub allowed: usize,
    pub reachable: usize,
    /// It is to go back to its small mips.
    pub is_stale: bool,
    /// Texels across, that the nearest sight of it could show.
    pub needed_side: f32,
    pub seen: Glimpse,
    /// For each large mip: what it was worth when it was last needed, and when that was.
    memories: Vec<(f32, Duration)>,
    failures: u32,
    rests_until: Duration,
}

impl Texture {
    pub(super) fn new(chain: Chain) -> Self {
        Self {
            chain,
            resident: 0,
            resizing_to: None,
            allowed: 0,
            reachable: 0,
            is_stale: false,
            needed_side: 0.0,
            seen: Glimpse::NONE,
            memories: Vec::new(),
            failures: 0,
            rests_until: Duration::ZERO,
        }
    }

    pub(super) fn large(&self) -> &[Mip] {
        self.chain.large.as_deref().unwrap_or_default()
    }

    pub(super) fn blob(&self, index: usize) -> Blob {
        self.large()[index].blob
    }

    /// With this many large mips.
    pub(super) fn side(&self, count: usize) -> u32 {
        self.chain.small_side << count
    }

    /// Of every level, with this many large mips. A block-compressed texel is one byte.
    pub(super) fn texels(&self, count: usize) -> u64 {
        // The last two levels each take a whole block.
        (u64::from(self.side(count)).pow(2) * 4 - 16) / 3 + 32
    }

    /// How many large mips a sampler would read from, if it had them.
    pub(super) fn needed(&self) -> usize {
        let is_read = |mip: &&Mip| self.chain.is_pinned || self.needed_side * 2.0 > mip.side as f32;
        self.large().iter().take_while(is_read).count()
    }

    pub(super) fn is_in_view(&self) -> bool {
        self.needed_side > 0.0
    }

    /// What each mip that is needed or resident is worth, never more than the one below it. Those
    /// that have been out of sight for a while are worth less than nothing: the longer, the less.
    pub(super) fn appraise(&mut self, now: Duration, mut each: impl FnMut(usize, f32)) {
        self.memories.resize(self.large().len(), (0.0, now));
        let (needed, held) = (self.needed(), self.resizing_to.unwrap_or(0).max(self.resident));
        let mut worth = f32::MAX;
        for index in 0..needed.max(held) {
            if index < needed {
                self.memories[index] = (self.worth_now(&self.large()[index]), now);
            }
            let (last_worth, then) = self.memories[index];
            let age_s = now.saturating_sub(then).as_secs_f32();
            worth = worth.min(match (index < held, age_s < LINGERS_S) {
                (false, _) => last_worth,
                (true, true) => last_worth * STICKINESS / (1.0 + age_s),
                (true, false) => -age_s,
            });
            each(index, worth);
        }
    }

    /// Blur counts most, so what is near comes before what is far. Then come its share of the
    /// picture, its gain and its cost.
    fn worth_now(&self, mip: &Mip) -> f32 {
        if self.chain.is_pinned {
            return f32::MAX / STICKINESS;
        }
        let blur = self.needed_side * 2.0 / mip.side as f32;
        let prominence = self.seen.share.clamp(1e-6, 1.0).sqrt().sqrt();
        blur * blur * prominence * (LEAST_GAIN + mip.gain) / mip.side as f32
    }

    pub(super) fn has_given_up(&self) -> bool {
        self.failures >= MOST_FAILURES
    }

    pub(super) fn may_grow(&self, now: Duration) -> bool {
        self.resizing_to.is_none() && !self.is_stale && now >= self.rests_until
    }

    pub(super) fn note_outcome(&mut self, now: Duration, is_done: bool) {
        self.failures = if is_done { 0 } else { self.failures + 1 };
        self.rests_until = now + REST_AFTER_FAILURE * self.failures;
    }
}
