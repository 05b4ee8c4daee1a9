//! What can go wrong with one asset, and with a whole bake.

use std::{io, path::PathBuf};

use content::FileError;

/// Why a task or an asset was not built.
#[derive(Debug)]
pub enum Fault {
    /// The author can mend it. Only this asset fails.
    Source {
        /// From 1, where the cause lies on one line.
        line: Option<usize>,
        /// Reads on from the file's name, as "is empty" does.
        cause: String,
    },
    /// No asset is to blame, and the bake stops.
    Machine(Error),
}

impl From<FileError> for Fault {
    fn from(FileError { line, cause, .. }: FileError) -> Self {
        Self::Source { line, cause }
    }
}

impl From<String> for Fault {
    fn from(cause: String) -> Self {
        Self::Source { line: None, cause }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Machine(error)
    }
}

/// Why a bake stopped. What it had written before stays whole.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A folder of sources cannot be listed.
    #[error("cannot read the assets in {}: {source}", .path.display())]
    Sources {
        /// The folder.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// The output or the cache cannot be written, as on a full disk.
    #[error("cannot write {}: {source}; {}", .path.display(), remedy(.source))]
    Write {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// No generator claims any file.
    #[error("there are no assets among the sources; is that the right folder?")]
    NoAssets,
    /// [`Options::only`](super::Options::only) names one that is not there.
    #[error("there is no asset `{id}`{hint}")]
    UnknownAsset {
        /// As it was asked for.
        id: String,
        /// Ends the sentence with a near match, or is empty.
        hint: String,
    },
    /// [`Options::only`](super::Options::only) needs the manifest of an earlier bake, and that is
    /// damaged.
    #[error("{0}, so one asset cannot be laid over it; bake everything")]
    CannotPatch(content::baked::Unreadable),
    /// The bake has already started again three times.
    #[error("sources or the cache kept changing during the bake; bake again")]
    Unsettled,
    /// With the system's reason.
    #[error("a thread cannot be started: {0}")]
    Thread(String),
}

fn remedy(error: &io::Error) -> &'static str {
    match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "make room, and try again",
        _ => "name a folder that you can write to",
    }
}

/// For `map_err`.
pub(super) fn cannot_write(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Error {
    |source| Error::Write { path: path.into(), source }
}
