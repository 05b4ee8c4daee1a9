//! Where the bytes of each route come from.

mod cached;
mod uploads;

use std::{
    collections::VecDeque,
    fs::{self, File},
    io::ErrorKind,
    path::PathBuf,
    sync::{Arc, Mutex},
};

use bytes::Bytes;
use content::baked::{Blob, Digest, Folder, Shelf};
use stream::Cache;
use tokio::sync::Semaphore;

use self::{cached::Cached, uploads::Uploads};
use crate::{
    Limits, lock,
    reply::{OpenFile, Refusal, Source},
};

const MOST_KEPT: usize = 16;

pub(crate) struct Store {
    content: Vec<Folder>,
    /// The oldest first.
    kept: Mutex<VecDeque<(Digest, Bytes)>>,
    cached: Option<Cached>,
    open_files: Arc<Semaphore>,
    pub uploads: Uploads,
}

impl Store {
    pub(crate) fn new(content: Vec<Folder>, cache: Option<Cache>, limits: Limits) -> Self {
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
        let baked = self.shelves().map(|(folder, shelf)| folder.part_file(shelf, digest));
        let uploaded = std::iter::once_with(|| self.uploads.file(digest)).flatten();
        let found = self.open_first(baked.chain(uploaded));
        match (found, &self.cached) {
            (Err(Refusal::NotFound), Some(cached)) => cached.read(digest).await.map(Source::Memory),
            (found, _) => found,
        }
    }

    pub(crate) fn record(&self, key: Digest) -> Result<Source, Refusal> {
        self.open_first(self.shelves().map(|(folder, shelf)| folder.record_file(shelf, key)))
    }

    pub(crate) fn limit(&self) -> Result<Source, Refusal> {
        self.open_first(self.content.iter().map(|folder| folder.0.join("cdn").join("limit.txt")))
    }

    fn shelves(&self) -> impl Iterator<Item = (&Folder, Shelf)> {
        self.content.iter().flat_map(|folder| [(folder, Shelf::Cdn), (folder, Shelf::Base)])
    }

    /// A link could lead anywhere, and opening a pipe would wait for ever, so only plain files count.
    pub(crate) fn open_first(
        &self,
        paths: impl IntoIterator<Item = PathBuf>,
    ) -> Result<Source, Refusal> {
        let _permit = self.open_files.clone().try_acquire_owned().map_err(|_| Refusal::Busy)?;
        let mut refusal = Refusal::NotFound;
        for path in paths {
            let open = |about: fs::Metadata| match about.is_file() {
                true => Ok((File::open(&path)?, about.len())),
                false => Err(ErrorKind::NotFound.into()),
            };
            match fs::symlink_metadata(&path).and_then(open) {
                Ok((file, length)) => return Ok(Source::File(OpenFile { file, length, _permit })),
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
