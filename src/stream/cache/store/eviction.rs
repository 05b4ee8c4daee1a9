//! Making room: the least recently used slices go, and their parts that are in use move on.

use std::collections::HashSet;

use content::baked::Digest;

use super::{CacheError, Place, Slice, SliceName, Store, read_verified};

/// A slice is evicted only if that frees one part in this many of it. This bounds the copying
/// that a freed byte costs, and makes every eviction a step forward.
const LEAST_GAIN_ONE_IN: u64 = 8;

/// A slice that is worth evicting.
struct Victim {
    name: SliceName,
    /// At least this much is free once its parts in use have been carried forward.
    gain_bytes: u64,
}

impl Store {
    /// Frees `bytes` under the limit. Nothing is evicted for a part that could not fit anyway.
    pub(super) fn make_room(&mut self, bytes: u64) -> Result<(), CacheError> {
        if self.excess_bytes(bytes) == 0 {
            return Ok(());
        }
        let all_in_use = CacheError::AllInUse { limit_bytes: self.budget.limit_bytes };
        let in_use = self.index.in_use();
        let victims = self.victims(&in_use);
        if victims.iter().map(|victim| victim.gain_bytes).sum::<u64>() < self.excess_bytes(bytes) {
            return Err(all_in_use);
        }
        let failure = self.evict_until_free(bytes, &victims, &in_use).err();
        if self.excess_bytes(bytes) == 0 { Ok(()) } else { Err(failure.unwrap_or(all_in_use)) }
    }

    /// Comes under a lowered limit, at the cost of parts in use if need be.
    pub(super) fn trim(&mut self) -> Result<(), CacheError> {
        let (in_use, nothing) = (self.index.in_use(), HashSet::new());
        let mut evict_all_but = |in_use| self.evict_until_free(0, &self.victims(in_use), in_use);
        evict_all_but(&in_use).and(evict_all_but(&nothing))
    }

    fn excess_bytes(&self, needed_bytes: u64) -> u64 {
        (self.bytes() + needed_bytes).saturating_sub(self.budget.limit_bytes)
    }

    /// Least recently used first.
    fn victims(&self, in_use: &HashSet<Digest>) -> Vec<Victim> {
        let appraise = |(&name, slice): (&SliceName, &Slice)| {
            let kept = slice.entries().filter(|entry| in_use.contains(&entry.blob.digest));
            let (parts, bytes) = kept
                .fold((0, 0), |(parts, bytes), entry| (parts + 1, bytes + entry.blob.bytes.max(1)));
            let gain_bytes = slice.bytes().saturating_sub(self.budget.cost_of_parts(parts, bytes));
            (gain_bytes >= slice.bytes() / LEAST_GAIN_ONE_IN).then_some(Victim { name, gain_bytes })
        };
        self.slices.iter().rev().filter_map(appraise).collect()
    }

    /// Each victim is tried once. One that cannot be deleted, as when a Windows program has it
    /// open, still counts towards the limit, and the next goes in its place.
    fn evict_until_free(
        &mut self,
        bytes: u64,
        victims: &[Victim],
        in_use: &HashSet<Digest>,
    ) -> Result<(), CacheError> {
        let mut outcome = Ok(());
        for victim in victims {
            if self.excess_bytes(bytes) == 0 {
                break;
            }
            outcome = outcome.and(self.evict(victim.name, in_use));
        }
        outcome
    }

    /// The slice is deleted before its parts are written again, so the limit holds throughout.
    /// Meanwhile the index still has them, and a read of one waits for the turn to end.
    fn evict(&mut self, name: SliceName, in_use: &HashSet<Digest>) -> Result<(), CacheError> {
        let path = name.path_in(&self.folder);
        let entries = self.slices.peek(&name).into_iter().flat_map(Slice::entries);
        let kept: Vec<_> = entries
            .filter(|entry| in_use.contains(&entry.blob.digest))
            .filter(|&entry| {
                self.index.find(entry.blob.digest) == Some(Place { slice: name, entry })
            })
            .map(|entry| (entry.blob, read_verified(&path, entry)))
            .collect();
        let stale = self.delete(name)?;
        self.index.report(|status| status.evicted_slices += 1);
        let carried = kept.into_iter().try_for_each(|(blob, bytes)| {
            let Some(bytes) = bytes else {
                self.count_damage(1);
                return Ok(());
            };
            self.append(blob, &bytes)?;
            self.index.report(|status| status.carried_bytes += blob.bytes);
            Ok(())
        });
        stale.into_iter().for_each(|place| self.index.forget(place));
        carried
    }
}
