//! Finds the records that name an asset's large parts: in the content, or else where the parts are.

use std::{fs, path::PathBuf};

use content::baked::{Digest, Folder, Record};
use stream::Streamer;

#[derive(Debug, Clone)]
pub(crate) struct Records {
    pub content: Vec<Folder>,
    /// Those that were downloaded, so that their cached parts can be used offline.
    pub kept: PathBuf,
}

impl Records {
    pub(crate) fn on_disk(&self, key: Digest) -> Option<Record> {
        let kept = || Record::from_bytes(&fs::read(self.kept.join(key.to_string())).ok()?, key);
        self.content.iter().find_map(|folder| folder.record(key)).or_else(kept)
    }

    /// One that cannot be kept is fetched again the next time.
    pub(crate) fn fetch(&self, key: Digest, streamer: &Streamer) -> Option<Record> {
        let record = streamer.record(key)?;
        let keep = |()| fs::write(self.kept.join(key.to_string()), record.to_bytes(key));
        drop(fs::create_dir_all(&self.kept).and_then(keep));
        Some(record)
    }
}
