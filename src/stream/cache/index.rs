//! What can be answered from memory. Its lock is never held over disk work.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use content::baked::Digest;
use lru::LruCache;

use super::{CacheStatus, format::Entry, name::SliceName};

/// Where a part is kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Place {
    pub(super) slice: SliceName,
    pub(super) entry: Entry,
}

pub(super) struct Index(Mutex<Known>);

struct Known {
    places: HashMap<Digest, Place>,
    in_use: Arc<HashSet<Digest>>,
    /// The slices that were used since the folder's order was last written.
    used: LruCache<SliceName, ()>,
    status: CacheStatus,
}

impl Index {
    pub(super) fn new() -> Self {
        Self(Mutex::new(Known {
            places: HashMap::new(),
            in_use: Arc::default(),
            used: LruCache::unbounded(),
            status: CacheStatus::default(),
        }))
    }

    pub(super) fn find(&self, digest: Digest) -> Option<Place> {
        self.known().places.get(&digest).copied()
    }

    pub(super) fn places(&self) -> Vec<Place> {
        self.known().places.values().copied().collect()
    }

    pub(super) fn add(&self, place: Place) {
        self.known().places.insert(place.entry.blob.digest, place);
    }

    /// A part that has since been found elsewhere stays.
    pub(super) fn forget(&self, place: Place) {
        let (places, digest) = (&mut self.known().places, place.entry.blob.digest);
        if places.get(&digest) == Some(&place) {
            places.remove(&digest);
        }
    }

    pub(super) fn in_use(&self) -> Arc<HashSet<Digest>> {
        Arc::clone(&self.known().in_use)
    }

    pub(super) fn set_in_use(&self, in_use: HashSet<Digest>) {
        self.known().in_use = Arc::new(in_use);
    }

    pub(super) fn note_use(&self, slice: SliceName) {
        self.known().used.put(slice, ());
    }

    pub(super) fn has_uses(&self) -> bool {
        !self.known().used.is_empty()
    }

    /// Least recent first.
    pub(super) fn take_uses(&self) -> Vec<SliceName> {
        let used = &mut self.known().used;
        std::iter::from_fn(|| used.pop_lru()).map(|(slice, ())| slice).collect()
    }

    pub(super) fn status(&self) -> CacheStatus {
        let known = self.known();
        CacheStatus { parts: known.places.len(), ..known.status.clone() }
    }

    /// The bytes that are taken, and the limit.
    pub(super) fn fill(&self) -> (u64, u64) {
        let status = &self.known().status;
        (status.bytes, status.limit_bytes)
    }

    pub(super) fn report(&self, change: impl FnOnce(&mut CacheStatus)) {
        change(&mut self.known().status);
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
