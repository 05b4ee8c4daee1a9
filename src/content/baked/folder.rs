//! A bake's output on disk. Every read is checked against the hash that names it.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use super::{Blob, Digest, Manifest, Record};

/// No manifest, record or part is larger.
const MOST_BYTES: u64 = 256 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Shelf {
    /// What the game needs in order to start.
    Base,
    /// What only makes it sharper.
    Cdn,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{} {cause}", .path.display())]
pub struct Unreadable {
    pub path: PathBuf,
    pub cause: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Folder(pub PathBuf);

impl Folder {
    pub fn manifest_file(&self) -> PathBuf {
        self.shelf_folder(Shelf::Base).join("manifest")
    }

    fn shelf_folder(&self, shelf: Shelf) -> PathBuf {
        self.0.join(["base", "cdn"][shelf as usize])
    }

    /// Both shelves have every record, since `base` may be shipped before `cdn` is baked.
    pub fn records_folder(&self, shelf: Shelf) -> PathBuf {
        self.shelf_folder(shelf).join("records")
    }

    pub fn parts_folder(&self, shelf: Shelf) -> PathBuf {
        self.shelf_folder(shelf).join("parts")
    }

    pub fn record_file(&self, shelf: Shelf, key: Digest) -> PathBuf {
        self.records_folder(shelf).join(key.to_string())
    }

    pub fn part_file(&self, shelf: Shelf, digest: Digest) -> PathBuf {
        self.parts_folder(shelf).join(digest.to_string())
    }

    pub fn manifest(&self) -> Result<Manifest, Unreadable> {
        let path = self.manifest_file();
        Manifest::from_bytes(&read(&path)?)
            .map_err(|cause| Unreadable { path, cause: cause.into() })
    }

    /// From either shelf. `None` means "not yet".
    pub fn record(&self, key: Digest) -> Option<Record> {
        self.record_on(Shelf::Base, key).or_else(|| self.record_on(Shelf::Cdn, key))
    }

    pub fn record_on(&self, shelf: Shelf, key: Digest) -> Option<Record> {
        Record::from_bytes(&read(&self.record_file(shelf, key)).ok()?, key)
    }

    pub fn part(&self, shelf: Shelf, blob: Blob) -> Result<Vec<u8>, Unreadable> {
        let path = self.part_file(shelf, blob.digest);
        let bytes = read(&path)?;
        if Blob::of(&bytes) == blob {
            Ok(bytes)
        } else {
            Err(Unreadable { path, cause: "is damaged; bake again".into() })
        }
    }
}

fn read(path: &Path) -> Result<Vec<u8>, Unreadable> {
    let read = || -> io::Result<Vec<u8>> {
        let file = File::open(path)?;
        let mut bytes = Vec::with_capacity(file.metadata()?.len().min(MOST_BYTES) as usize);
        file.take(MOST_BYTES).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    read().map_err(|error| Unreadable {
        path: path.into(),
        cause: format!("cannot be read: {error}"),
    })
}
