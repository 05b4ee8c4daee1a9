//! Verified parts that are on their way to the cache, or that it will not hold.

use std::{
    collections::{HashSet, VecDeque},
    sync::Arc,
};

use content::baked::Blob;
use lru::LruCache;

const MOST_BYTES: u64 = 128 << 20;

/// A part that has yet to be offered to the cache.
#[derive(Clone, Copy)]
pub(super) struct Unwritten {
    pub(super) blob: Blob,
    pub(super) is_prefetch: bool,
    /// The cache has lost it once, so it stays in memory too.
    pub(super) is_repeat: bool,
}

pub(super) struct Memory {
    parts: LruCache<Blob, Arc<Vec<u8>>>,
    bytes: u64,
    unwritten: VecDeque<Unwritten>,
}

impl Default for Memory {
    fn default() -> Self {
        Self { parts: LruCache::unbounded(), bytes: 0, unwritten: VecDeque::new() }
    }
}

impl Memory {
    pub(super) fn has(&self, blob: Blob) -> bool {
        self.parts.contains(&blob)
    }

    pub(super) fn get(&mut self, blob: Blob) -> Option<Arc<Vec<u8>>> {
        self.parts.get(&blob).cloned()
    }

    pub(super) fn is_unwritten(&self, blob: Blob) -> bool {
        self.unwritten.iter().any(|part| part.blob == blob)
    }

    pub(super) fn unwritten_bytes(&self) -> u64 {
        self.unwritten.iter().map(|part| part.blob.bytes).sum()
    }

    /// Makes room by dropping the least recently read, and what is in use last of all.
    pub(super) fn add(&mut self, part: Unwritten, bytes: Vec<u8>, in_use: &HashSet<Blob>) {
        self.remove(part.blob);
        while self.bytes + part.blob.bytes > MOST_BYTES {
            let oldest_first = self.parts.iter().rev().map(|(blob, _)| *blob);
            let worth = |blob: &Blob| (self.is_unwritten(*blob), in_use.contains(blob));
            let Some(least) = oldest_first.min_by_key(worth) else { break };
            self.remove(least);
        }
        self.parts.put(part.blob, Arc::new(bytes));
        self.bytes += part.blob.bytes;
        self.unwritten.push_back(part);
    }

    pub(super) fn next_unwritten(&self) -> Option<(Unwritten, Arc<Vec<u8>>)> {
        let part = *self.unwritten.front()?;
        Some((part, self.parts.peek(&part.blob)?.clone()))
    }

    /// It stays in memory, but is no longer on its way.
    pub(super) fn settle(&mut self, blob: Blob) {
        self.unwritten.retain(|part| part.blob != blob);
    }

    pub(super) fn remove(&mut self, blob: Blob) {
        self.settle(blob);
        if self.parts.pop(&blob).is_some() {
            self.bytes -= blob.bytes;
        }
    }
}
