//! The folder of slices, and every change to it.
//!
//! Work is done in turns: take the folder's lock, catch up with what other processes did, make the
//! change, write down the order of use, and let go.

mod eviction;
mod survey;

use std::{fs, io, path::PathBuf, sync::Arc, time::Duration};

use content::baked::{Blob, Digest};
use lru::LruCache;

use super::{
    CacheError, SliceStatus,
    budget::Budget,
    index::{Index, Place},
    lock::FolderLock,
    name::SliceName,
    slice::{Slice, read_verified},
};

/// How long a change waits for another process: above an eviction's time on a slow disk.
const PATIENCE: Duration = Duration::from_secs(15);
/// How long to wait when a look without the lock will do.
const BRIEF_PATIENCE: Duration = Duration::from_millis(250);

pub(super) struct Store {
    folder: PathBuf,
    budget: Budget,
    slices: LruCache<SliceName, Slice>,
    index: Arc<Index>,
}

/// What a careful read finds.
pub(super) enum Reading {
    Sound(Place, Vec<u8>),
    Damaged,
    Absent,
}

impl Store {
    pub(super) fn open(folder: PathBuf, budget: Budget, index: Arc<Index>) -> Self {
        let mut store = Self { folder, budget, slices: LruCache::unbounded(), index };
        // A folder that cannot be trimmed can still be read.
        let _ = store.change(BRIEF_PATIENCE, Self::trim);
        store
    }

    pub(super) fn refresh(&mut self) {
        self.turn(BRIEF_PATIENCE, |_, _| ());
    }

    pub(super) fn set_budget(&mut self, budget: Budget) {
        self.budget = budget;
        // If this fails, the next insertion tries again and says why.
        let _ = self.change(PATIENCE, Self::trim);
    }

    /// `bytes` must be `blob`.
    pub(super) fn insert(&mut self, blob: Blob, bytes: &[u8]) -> Result<(), CacheError> {
        let most_bytes = self.budget.most_part_bytes();
        if blob.bytes > most_bytes {
            return Err(CacheError::TooLarge { bytes: blob.bytes, most_bytes });
        }
        let insert = |store: &mut Self| {
            if let Some(place) = store.index.find(blob.digest) {
                if place.entry.blob == blob {
                    store.index.note_use(place.slice);
                    return Ok(());
                }
                // Its slot has the wrong length, which no read of this part would find out.
                store.drop_damaged(place, true);
            }
            store.make_room(store.budget.cost_of_part(blob.bytes))?;
            store.append(blob, bytes)
        };
        match self.change(PATIENCE, insert) {
            // This is the first part, or the folder has been deleted.
            Err(error) if error.is_missing_file() => {
                fs::create_dir_all(&self.folder).map_err(CacheError::at(&self.folder))?;
                self.change(PATIENCE, insert)
            }
            outcome => outcome,
        }
    }

    /// Reads while nobody can move the part, which tells damage from an eviction.
    pub(super) fn read_carefully(&mut self, digest: Digest) -> Reading {
        self.turn(PATIENCE, |store, locked| {
            // The slot may have been vacated too recently for the file's time to show it.
            if let Some(place) = store.index.find(digest).filter(|_| locked.is_ok()) {
                store.reload(place.slice);
            }
            let Some(place) = store.index.find(digest) else { return Reading::Absent };
            let path = place.slice.path_in(&store.folder);
            match read_verified(&path, place.entry) {
                Some(bytes) => Reading::Sound(place, bytes),
                None if path.exists() => {
                    store.drop_damaged(place, locked.is_ok());
                    Reading::Damaged
                }
                None => {
                    store.index.forget(place);
                    Reading::Absent
                }
            }
        })
    }

    pub(super) fn clear(&mut self) -> Result<(), CacheError> {
        let cleared = self.change(PATIENCE, |store| {
            // One slice that cannot be removed does not save the rest.
            let outcomes: Vec<_> =
                store.order().into_iter().map(|name| store.remove(name)).collect();
            outcomes.into_iter().collect()
        });
        cleared.or_else(|error| if error.is_missing_file() { Ok(()) } else { Err(error) })
    }

    /// A turn whose work is done only if the lock is had.
    fn change(
        &mut self,
        patience: Duration,
        work: impl FnOnce(&mut Self) -> Result<(), CacheError>,
    ) -> Result<(), CacheError> {
        self.turn(patience, |store, locked| locked.and_then(|()| work(store)))
    }

    /// Without the lock, as on a read-only disk, the folder is still looked at, and `work` is told.
    fn turn<T>(
        &mut self,
        patience: Duration,
        work: impl FnOnce(&mut Self, Result<(), CacheError>) -> T,
    ) -> T {
        let lock = FolderLock::take(&self.folder, patience);
        self.survey(lock.is_ok());
        let outcome = match lock {
            Ok(lock) => {
                let written = lock.read_order();
                self.adopt_order(&written);
                let outcome = work(self, Ok(()));
                self.apply_uses();
                let order = self.order();
                if order != written {
                    // Losing the order only makes for a worse choice of what to evict.
                    let _ = lock.write_order(&order);
                }
                outcome
            }
            Err(error) => work(self, Err(error)),
        };
        self.publish();
        outcome
    }

    /// Adds a part to the newest slice, or to a new one. There must be room under the limit.
    fn append(&mut self, blob: Blob, bytes: &[u8]) -> Result<(), CacheError> {
        let newest = self.slices.iter().max_by_key(|(name, _)| **name);
        let name = match newest {
            Some((&name, slice)) if slice.has_room(self.budget.slice_bytes()) => name,
            _ => SliceName::after(newest.map(|(&name, _)| name)),
        };
        let path = name.path_in(&self.folder);
        let create = || Slice::create(path.clone(), self.budget.slots());
        let slice = self.slices.try_get_or_insert_mut(name, create);
        let entry = slice.and_then(|slice| slice.append(blob, bytes));
        self.index.add(Place { slice: name, entry: entry.map_err(CacheError::at(&path))? });
        Ok(())
    }

    fn remove(&mut self, name: SliceName) -> Result<(), CacheError> {
        self.delete(name)?.into_iter().for_each(|place| self.index.forget(place));
        Ok(())
    }

    /// Deletes a slice, and returns the places that the index has yet to forget.
    fn delete(&mut self, name: SliceName) -> Result<Vec<Place>, CacheError> {
        let path = name.path_in(&self.folder);
        match fs::remove_file(&path) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                Err(CacheError::Disk { path, cause })
            }
            _ => Ok(self.slices.pop(&name).map_or_else(Vec::new, |slice| places(name, &slice))),
        }
    }

    fn bytes(&self) -> u64 {
        self.slices.iter().map(|(_, slice)| slice.bytes()).sum()
    }

    fn drop_damaged(&mut self, place: Place, may_mend: bool) {
        self.index.forget(place);
        if let Some(slice) = self.slices.peek_mut(&place.slice) {
            slice.drop_entry(place.entry, may_mend);
        }
        self.count_damage(1);
    }

    fn count_damage(&self, damaged: u64) {
        self.index.report(|status| status.read_errors += damaged);
    }

    fn publish(&self) {
        let describe = |(name, slice): (&SliceName, &Slice)| SliceStatus {
            id: name.number,
            bytes: slice.bytes(),
            capacity_bytes: slice.bytes().max(self.budget.slice_bytes()),
            parts: slice.parts(),
        };
        let mut slices: Vec<_> = self.slices.iter().map(describe).collect();
        slices.sort_by_key(|slice| slice.id);
        let bytes = self.bytes();
        self.index.report(|status| {
            status.bytes = bytes;
            status.limit_bytes = self.budget.limit_bytes;
            status.slices = slices;
        });
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        // A turn writes down the order of use.
        if self.index.has_uses() {
            self.refresh();
        }
    }
}

fn places(name: SliceName, slice: &Slice) -> Vec<Place> {
    slice.entries().map(|entry| Place { slice: name, entry }).collect()
}
