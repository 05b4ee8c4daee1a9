//! Where the bytes of each route come from.

mod cached;
mod uploads;

use std::{
    collections::VecDeque,
    fs::File,
    io::ErrorKind,
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use bytes::Bytes;
use content::baked::{Blob, Digest, Folder, Shelf};
use stream::Cache;
use tokio::sync::Semaphore;

use self::{cached::Cached, uploads::Uploads};
use crate::{
    Limits,
    reply::{OpenFile, Refusal, Source},
};

const MOST_KEPT: usize = 16;

pub(crate) struct Store {
    content: Folder,
    /// The oldest first.
    kept: Mutex<VecDeque<(Digest, Bytes)>>,
    cached: Option<Cached>,
    open_files: Arc<Semaphore>,
    pub uploads: Uploads,
}

impl Store {
    pub(crate) fn new(content: Folder, cache: Option<Cache>, limits: Limits) -> Self {
        Self {
            content,
            kept: Mutex::default(),
            cached: cache.map(Cached::new),
            open_files: Arc::new(Semaphore::new(limits.open_files)),
            uploads: Uploads::new(limits),
        }
    }

    pub(crate) fn keep(&self, bytes: Vec<u8>) -> Blob {
        let blob = Blob::of(&bytes);
        let mut kept = lock(&self.kept);
        kept.retain(|&(digest, _)| digest != blob.digest);
        kept.push_back((blob.digest, bytes.into()));
        if kept.len() > MOST_KEPT {
            kept.pop_front();
        }
        blob
    }

    pub(crate) async fn part(&self, digest: Digest) -> Result<Source, Refusal> {
        if let Some((_, bytes)) = lock(&self.kept).iter().find(|&&(kept, _)| kept == digest) {
            return Ok(Source::Memory(bytes.clone()));
        }
        let baked = [Shelf::Cdn, Shelf::Base].map(|shelf| self.content.part_file(shelf, digest));
        let found = self.open_first(baked.into_iter().chain(self.uploads.file(digest)));
        match (found, &self.cached) {
            (Err(Refusal::NotFound), Some(cached)) => cached.read(digest).await.map(Source::Memory),
            (found, _) => found,
        }
    }

    pub(crate) fn record(&self, key: Digest) -> Result<Source, Refusal> {
        self.open_first([Shelf::Cdn, Shelf::Base].map(|shelf| self.content.record_file(shelf, key)))
    }

    pub(crate) fn limit(&self) -> Result<Source, Refusal> {
        self.open_first([self.cdn_folder().join("limit.txt")])
    }

    fn cdn_folder(&self) -> PathBuf {
        self.content.0.join("cdn")
    }

    fn open_first(&self, paths: impl IntoIterator<Item = PathBuf>) -> Result<Source, Refusal> {
        let _permit = self.open_files.clone().try_acquire_owned().map_err(|_| Refusal::Busy)?;
        let mut refusal = Refusal::NotFound;
        for path in paths {
            match File::open(path).and_then(|file| Ok((file.metadata()?, file))) {
                Ok((about, file)) if about.is_file() => {
                    return Ok(Source::File(OpenFile { file, length: about.len(), _permit }));
                }
                Err(error)
                    if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
                {
                    refusal = error.into();
                }
                _ => {}
            }
        }
        Err(refusal)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
