//! The disk cache: parts, named by their hash, in a few large files that are evicted whole.

mod budget;
mod error;
mod format;
mod index;
mod lock;
mod name;
mod slice;
mod status;
mod store;

use std::{
    collections::HashSet,
    fmt,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use content::baked::{Blob, Digest};

use self::{
    budget::Budget,
    index::{Index, Place},
    store::{Reading, Store},
};
pub use self::{
    error::CacheError,
    status::{CacheStatus, SliceStatus, Verified},
};

/// A handle on a folder of parts that stays under a size limit. Processes may share the folder.
///
/// [`has`](Self::has), [`keep`](Self::keep) and [`status`](Self::status) answer from memory. The
/// rest wait on the disk.
#[derive(Clone)]
pub struct Cache(Arc<Shared>);

struct Shared {
    folder: PathBuf,
    index: Arc<Index>,
    store: Mutex<Store>,
}

impl Cache {
    /// Reads the slices' tables and evicts what is over the limit. The folder is made by the first
    /// insertion. A cache that cannot be used is empty, and [`insert`](Self::insert) says why.
    pub fn open(folder: &Path, limit_bytes: u64) -> Self {
        let index = Arc::new(Index::new());
        let store = Store::open(folder.to_owned(), Budget { limit_bytes }, Arc::clone(&index));
        Self(Arc::new(Shared { folder: folder.to_owned(), index, store: Mutex::new(store) }))
    }

    /// It may not exist yet.
    pub fn folder(&self) -> &Path {
        &self.0.folder
    }

    /// Whether the part was there when the folder was last seen. This does not count as use.
    pub fn has(&self, blob: Blob) -> bool {
        self.0.index.find(blob.digest).is_some_and(|place| place.entry.blob == blob)
    }

    /// Whether a part of this size could be inserted without evicting anything.
    // For the streamer's prefetching, and public only for the tests.
    #[doc(hidden)]
    pub fn has_room_for(&self, bytes: u64) -> bool {
        let (used_bytes, limit_bytes) = self.0.index.fill();
        Budget { limit_bytes }.cost_of_part(bytes) <= limit_bytes.saturating_sub(used_bytes)
    }

    /// The part's bytes, checked against its hash. This counts as use of its slice. A part that is
    /// damaged is counted and dropped.
    pub fn read(&self, blob: Blob) -> Option<Vec<u8>> {
        self.has(blob).then(|| self.read_by_digest(blob.digest))?
    }

    /// As [`read`](Self::read), for a caller that does not know the part's size.
    pub fn read_by_digest(&self, digest: Digest) -> Option<Vec<u8>> {
        let Reading::Sound(place, bytes) = self.read_at(self.0.index.find(digest)?) else {
            return None;
        };
        self.0.index.note_use(place.slice);
        Some(bytes)
    }

    /// Stores the part, evicting as needed, unless `bytes` are not `blob`. For a part that is
    /// already there, this only counts as use.
    pub fn insert(&self, blob: Blob, bytes: &[u8]) -> Result<(), CacheError> {
        if Blob::of(bytes) != blob {
            return Err(CacheError::Mismatch(blob.digest));
        }
        self.store().insert(blob, bytes)
    }

    /// Replaces the set of parts that are carried forward when this process evicts their slice.
    /// Once they fill the cache, insertions fail with [`CacheError::AllInUse`].
    pub fn keep(&self, in_use: HashSet<Digest>) {
        self.0.index.set_in_use(in_use);
    }

    /// Evicts down to the new limit. Parts in use go only if nothing else is worth evicting.
    pub fn set_limit(&self, limit_bytes: u64) {
        self.store().set_budget(Budget { limit_bytes });
    }

    /// Notices what other processes added or removed, and a deleted folder. It also saves the
    /// order of use, as do an insertion and dropping the last handle.
    pub fn refresh(&self) {
        self.store().refresh();
    }

    /// It answers from memory, so a frame may ask.
    pub fn status(&self) -> CacheStatus {
        self.0.index.status()
    }

    /// Reads every part and drops the damaged. `progress` hears the bytes done and the bytes in
    /// all. This does not count as use.
    pub fn verify(&self, mut progress: impl FnMut(u64, u64)) -> Verified {
        self.refresh();
        let mut places = self.0.index.places();
        places.sort_unstable_by_key(|place| (place.slice, place.entry.offset));
        let total_bytes = places.iter().map(|place| place.entry.blob.bytes).sum();
        let (mut verified, mut done_bytes) = (Verified::default(), 0);
        progress(done_bytes, total_bytes);
        for place in places {
            let reading = self.read_at(place);
            verified.parts += usize::from(!matches!(reading, Reading::Absent));
            verified.damaged += usize::from(matches!(reading, Reading::Damaged));
            done_bytes += place.entry.blob.bytes;
            progress(done_bytes, total_bytes);
        }
        verified
    }

    /// Removes every slice. Other files stay, and so do slices of another version.
    pub fn clear(&self) -> Result<(), CacheError> {
        self.store().clear()
    }

    /// The hash vouches for the bytes, so only a read that fails has to wait for a turn.
    fn read_at(&self, place: Place) -> Reading {
        match slice::read_verified(&place.slice.path_in(self.folder()), place.entry) {
            Some(bytes) => Reading::Sound(place, bytes),
            None => self.store().read_carefully(place.entry.blob.digest),
        }
    }

    fn store(&self) -> MutexGuard<'_, Store> {
        self.0.store.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Cache {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("Cache").field(&self.folder()).finish()
    }
}
