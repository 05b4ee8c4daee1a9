//! What tasks have made, by the hash of their inputs. Nothing is believed until it has been hashed.

use std::{
    collections::{BTreeSet, HashSet},
    fs::{self, File},
    io::Read,
    path::PathBuf,
    time::{Duration, SystemTime},
};

use content::{
    baked::{Blob, Digest},
    codec,
};
use serde::{Deserialize, Serialize};

use super::{Error, RemoteUrl, action, drafts::Drafts, remote::Remote};

const ACTIONS: &str = "ac";
const BLOBS: &str = "cas";
const MOST_ACTION_BYTES: u64 = 1 << 20;
pub(super) const MOST_BLOB_BYTES: u64 = 256 << 20;
/// No bake takes this long to write one file.
const ABANDONED: Duration = Duration::from_secs(3600);

/// The result of a task.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Cached {
    /// Kept inside, so that an entry filed under the wrong key is not taken for right.
    pub key: Digest,
    pub value: Vec<u8>,
    /// All that the value may name.
    pub blobs: BTreeSet<Blob>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Found {
    Locally,
    Remotely,
}

pub(super) struct Cache {
    root: PathBuf,
    pub drafts: Drafts,
    pub remote: Option<Remote>,
}

impl Cache {
    pub(super) fn new(root: PathBuf, remote: Option<RemoteUrl>) -> Self {
        Self { drafts: Drafts(root.join("drafts")), root, remote: remote.map(Remote::new) }
    }

    pub(super) fn file(&self, store: &str, digest: Digest) -> PathBuf {
        self.root.join(store).join(digest.to_string())
    }

    pub(super) fn blob_file(&self, blob: Blob) -> PathBuf {
        self.file(BLOBS, blob.digest)
    }

    pub(super) fn read(&self, store: &str, digest: Digest, most_bytes: u64) -> Option<Vec<u8>> {
        let file = File::open(self.file(store, digest)).ok()?;
        let mut bytes = Vec::with_capacity(file.metadata().ok()?.len().min(most_bytes) as usize);
        file.take(most_bytes + 1).read_to_end(&mut bytes).ok().map(|_| bytes)
    }

    fn local_blob(&self, blob: Blob) -> Option<Vec<u8>> {
        let bytes = self.read(BLOBS, blob.digest, blob.bytes.min(MOST_BLOB_BYTES))?;
        (Blob::of(&bytes) == blob).then_some(bytes)
    }

    /// `None` if it is nowhere, or damaged wherever it is.
    pub(super) fn get(&self, blob: Blob) -> Result<Option<Vec<u8>>, Error> {
        let local = self.local_blob(blob);
        let (None, Some(remote)) = (&local, &self.remote) else { return Ok(local) };
        match remote.get(BLOBS, blob.digest, blob.bytes.min(MOST_BLOB_BYTES)) {
            Some(bytes) if Blob::of(&bytes) == blob => {
                self.drafts.write(&self.blob_file(blob), &bytes).map(|()| Some(bytes))
            }
            Some(_) => {
                remote.warn("has damaged files, which were made again");
                Ok(None)
            }
            None => Ok(None),
        }
    }

    pub(super) fn put(&self, bytes: &[u8]) -> Result<Blob, Error> {
        let blob = Blob::of(bytes);
        if self.read(BLOBS, blob.digest, blob.bytes).is_none_or(|kept| kept != bytes) {
            self.drafts.write(&self.blob_file(blob), bytes)?;
        }
        Ok(blob)
    }

    /// An entry is found only with every blob that it names, whole and on this disk.
    pub(super) fn find(&self, key: Digest) -> Result<Option<(Cached, Found)>, Error> {
        let local = self.read(ACTIONS, key, MOST_ACTION_BYTES);
        let remote = self.remote.as_ref().and_then(|it| it.get(ACTIONS, key, MOST_ACTION_BYTES));
        if let Some((result, cached)) = self.open(key, local.as_deref())? {
            let is_lost = |blob: &Blob| self.remote.iter().any(|it| it.lacks(BLOBS, blob.digest));
            let is_listed = remote.as_deref().and_then(action::result_in) == Some(result);
            if !is_listed || cached.blobs.iter().chain([&result]).any(is_lost) {
                self.share(result, &cached);
            }
            return Ok(Some((cached, Found::Locally)));
        }
        let Some((result, cached)) = self.open(key, remote.as_deref())? else { return Ok(None) };
        self.drafts.write(&self.file(ACTIONS, key), &action_for(result, &cached))?;
        Ok(Some((cached, Found::Remotely)))
    }

    fn open(&self, key: Digest, action: Option<&[u8]>) -> Result<Option<(Blob, Cached)>, Error> {
        let Some(result) = action.and_then(action::result_in) else { return Ok(None) };
        let cached = self.get(result)?.and_then(|bytes| codec::decode::<Cached>(&bytes).ok());
        let Some(cached) = cached.filter(|cached| cached.key == key) else { return Ok(None) };
        for &blob in &cached.blobs {
            if self.get(blob)?.is_none() {
                return Ok(None);
            }
        }
        Ok(Some((result, cached)))
    }

    pub(super) fn keep(&self, cached: &Cached) -> Result<(), Error> {
        let result = self.put(&codec::encode(cached))?;
        self.drafts.write(&self.file(ACTIONS, cached.key), &action_for(result, cached))?;
        self.share(result, cached);
        Ok(())
    }

    /// The entry goes last, so that nobody finds it before its blobs.
    fn share(&self, result: Blob, cached: &Cached) {
        let Some(remote) = self.remote.as_ref().filter(|it| it.takes_uploads()) else { return };
        let send = |&blob: &Blob| {
            self.local_blob(blob).is_some_and(|bytes| remote.put(BLOBS, blob.digest, &bytes))
        };
        if cached.blobs.iter().chain([&result]).all(send) {
            remote.put(ACTIONS, cached.key, &action_for(result, cached));
        }
    }

    /// Removes the oldest blobs until the rest fit, and then the entries whose results those were. An
    /// entry that has lost any other blob is a miss.
    pub(super) fn trim(&self, most_bytes: u64, in_use: &HashSet<Digest>) {
        self.drafts.clear(ABANDONED);
        let mut blobs = Vec::from_iter(self.files_in(BLOBS));
        blobs.sort_unstable();
        let mut total: u64 = blobs.iter().map(|&(_, bytes, _)| bytes).sum();
        let mut removed = HashSet::new();
        for (_, bytes, digest) in blobs.into_iter().filter(|(.., it)| !in_use.contains(it)) {
            if total > most_bytes && fs::remove_file(self.file(BLOBS, digest)).is_ok() {
                total -= bytes;
                removed.insert(digest);
            }
        }
        if removed.is_empty() {
            return;
        }
        for (.., key) in self.files_in(ACTIONS) {
            let entry = self.read(ACTIONS, key, MOST_ACTION_BYTES).unwrap_or_default();
            if action::result_in(&entry).is_some_and(|it| removed.contains(&it.digest)) {
                let _ = fs::remove_file(self.file(ACTIONS, key));
            }
        }
    }

    /// Each with when it was written, and its size.
    fn files_in(&self, store: &str) -> impl Iterator<Item = (SystemTime, u64, Digest)> {
        fs::read_dir(self.root.join(store)).into_iter().flatten().flatten().filter_map(|entry| {
            let (metadata, name) = (entry.metadata().ok()?, entry.file_name());
            Some((metadata.modified().ok()?, metadata.len(), Digest::parse(name.to_str()?)?))
        })
    }
}

fn action_for(result: Blob, cached: &Cached) -> Vec<u8> {
    action::encode([result].into_iter().chain(cached.blobs.iter().copied()))
}
