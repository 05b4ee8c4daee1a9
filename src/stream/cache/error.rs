//! Why a part was not stored.

use std::{
    io,
    path::{Path, PathBuf},
};

use content::baked::Digest;

/// Whatever the cause, the cache stays sound and can be tried again.
#[derive(Debug, thiserror::Error)]
pub enum CacheError {
    #[error("the bytes given for part {0} do not match its name")]
    Mismatch(Digest),
    #[error("a part of {bytes} bytes is too large for the cache, which takes {most_bytes} at most")]
    TooLarge { bytes: u64, most_bytes: u64 },
    /// Room could be made only by evicting parts that would be fetched again at once.
    #[error("the cache's {limit_bytes} bytes are filled by parts that are in use")]
    AllInUse { limit_bytes: u64 },
    #[error("another program is holding the cache in {}", folder.display())]
    Busy { folder: PathBuf },
    /// The disk is full or read-only, for instance.
    #[error("cannot write to the cache at {}: {cause}", path.display())]
    Disk { path: PathBuf, cause: io::Error },
}

impl CacheError {
    pub(super) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        |cause| Self::Disk { path: path.to_owned(), cause }
    }

    pub(super) fn is_missing_file(&self) -> bool {
        matches!(self, Self::Disk { cause, .. } if cause.kind() == io::ErrorKind::NotFound)
    }
}
