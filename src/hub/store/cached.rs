//! Parts that the host itself has downloaded.
//!
//! The cache reads and verifies a part whole, and a paced client asks for hundreds of ranges of it,
//! so the last few stay in memory.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex},
};

use bytes::Bytes;
use content::baked::Digest;
use stream::Cache;

use crate::{lock, reply::Refusal};

/// One part more than this may be in memory.
const MOST_BYTES: usize = 64 << 20;

pub(super) struct Cached {
    cache: Cache,
    /// The least recently used first.
    recent: Mutex<VecDeque<(Digest, Bytes)>>,
    /// One is read at a time, so that many requests for a part read it once.
    reading: Arc<tokio::sync::Mutex<()>>,
}

impl Cached {
    pub(super) fn new(cache: Cache) -> Self {
        Self { cache, recent: Mutex::default(), reading: Arc::default() }
    }

    pub(super) async fn read(&self, digest: Digest) -> Result<Bytes, Refusal> {
        if let Some(bytes) = self.recall(digest) {
            return Ok(bytes);
        }
        let turn = self.reading.clone().lock_owned().await;
        if let Some(bytes) = self.recall(digest) {
            return Ok(bytes);
        }
        self.make_room()?;
        let cache = self.cache.clone();
        // The turn goes with the read, which carries on even if the client has left.
        let read = tokio::task::spawn_blocking(move || (cache.read_by_digest(digest), turn));
        let (bytes, _turn) = read.await.map_err(|_| Refusal::Busy)?;
        let bytes = Bytes::from(bytes.ok_or(Refusal::NotFound)?);
        lock(&self.recent).push_back((digest, bytes.clone()));
        Ok(bytes)
    }

    fn recall(&self, digest: Digest) -> Option<Bytes> {
        let mut recent = lock(&self.recent);
        let place = recent.iter().position(|&(held, _)| held == digest)?;
        let (_, bytes) = recent.remove(place)?;
        recent.push_back((digest, bytes.clone()));
        Some(bytes)
    }

    /// Forgetting a part that is still being sent would free nothing.
    fn make_room(&self) -> Result<(), Refusal> {
        let mut recent = lock(&self.recent);
        while recent.iter().map(|(_, bytes)| bytes.len()).sum::<usize>() > MOST_BYTES {
            let unused = recent.iter().position(|(_, bytes)| bytes.is_unique());
            recent.remove(unused.ok_or(Refusal::Busy)?);
        }
        Ok(())
    }
}
