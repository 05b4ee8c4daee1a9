//! Why a part was not stored.

use std::{
    io,
    path::{Path, PathBuf},
};

use content::baked::Digest;

/// Whatever the cause, the cache stays sound and can be tried again.
#[derive(Debug, thiserror::Error)]
pub enum CacheError {
    /// The bytes do not have this hash, or not the size that was given with it.
    #[error("the bytes given for part {0} do not match its name")]
    Mismatch(Digest),
    /// No eviction could make room for it.
    #[error("a part of {bytes} bytes is too large for the cache, which takes {most_bytes} at most")]
    TooLarge {
        /// The part's size.
        bytes: u64,
        /// What the limit leaves for one part, up to 256 MiB.
        most_bytes: u64,
    },
    /// Room could be made only by evicting parts that would be fetched again at once.
    #[error("the cache's {limit_bytes} bytes are filled by parts that are in use")]
    AllInUse {
        /// Raising it is the cure.
        limit_bytes: u64,
    },
    /// Another process has kept the lock for 15 s.
    #[error("another program is holding the cache in {}", folder.display())]
    Busy {
        /// The cache's.
        folder: PathBuf,
    },
    /// The disk is full or read-only, for instance.
    #[error("cannot write to the cache at {}: {cause}", path.display())]
    Disk {
        /// The file or folder that was refused.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
}

impl CacheError {
    pub(super) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        |cause| Self::Disk { path: path.to_owned(), cause }
    }

    pub(super) fn is_missing_file(&self) -> bool {
        matches!(self, Self::Disk { cause, .. } if cause.kind() == io::ErrorKind::NotFound)
    }
}
