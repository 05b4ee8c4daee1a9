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

    pub(super) fn add(&mut self, part: Unwritten, bytes: Vec<u8>, in_use: &HashSet<Blob>) {
        self.remove(part.blob);
        self.shrink_to(MOST_BYTES.saturating_sub(part.blob.bytes), in_use);
        self.parts.put(part.blob, Arc::new(bytes));
        self.bytes += part.blob.bytes;
        self.unwritten.push_back(part);
    }

    /// Drops the least recently read first, then those in use, and the unwritten last of all.
    fn shrink_to(&mut self, most_bytes: u64, in_use: &HashSet<Blob>) {
        if self.bytes <= most_bytes {
            return;
        }
        let unwritten: HashSet<_> = self.unwritten.iter().map(|part| part.blob).collect();
        let mut blobs: Vec<_> = self.parts.iter().rev().map(|(blob, _)| *blob).collect();
        blobs.sort_by_cached_key(|blob| (unwritten.contains(blob), in_use.contains(blob)));
        for blob in blobs {
            if self.bytes <= most_bytes {
                break;
            }
            self.remove(blob);
        }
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

#[cfg(test)]
mod tests {
    use content::baked::Digest;

    use super::*;

    #[test]
    fn past_128_mib_the_idle_go_first_then_those_in_use_and_the_unwritten_last() {
        let blob = |name: u8, bytes: u64| Blob { digest: Digest::of(&[name]), bytes };
        let [unwritten, in_use, idle, fresh] = [0, 1, 2, 3].map(|name| blob(name, 32 << 20));
        let mut memory = Memory::default();
        let mut add = |blob: Blob| {
            let part = Unwritten { blob, is_prefetch: false, is_repeat: false };
            memory.add(part, Vec::new(), &[in_use].into());
            if blob != unwritten {
                memory.settle(blob);
            }
            [unwritten, in_use, idle, fresh].map(|it| memory.has(it))
        };
        assert_eq!([unwritten, in_use, idle, fresh].map(&mut add)[3], [true; 4]);
        assert_eq!(add(blob(4, 1)), [true, true, false, true]);
        assert_eq!(add(blob(5, 96 << 20)), [true, false, false, false]);
    }
}
