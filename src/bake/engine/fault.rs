//! What can go wrong with one asset, and with a whole bake.

use std::{io, path::PathBuf};

use content::FileError;

/// Why a task or an asset was not built.
#[derive(Debug)]
pub enum Fault {
    /// The author can mend it. Only this asset fails.
    Source { line: Option<usize>, cause: String },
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
    #[error("cannot read the assets in {}: {source}", .path.display())]
    Sources { path: PathBuf, source: io::Error },
    #[error("cannot write {}: {source}; {}", .path.display(), remedy(.source))]
    Write { path: PathBuf, source: io::Error },
    #[error("there are no assets among the sources; is that the right folder?")]
    NoAssets,
    #[error("there is no asset `{id}`{hint}")]
    UnknownAsset { id: String, hint: String },
    #[error("{0}, so one asset cannot be laid over it; bake everything")]
    CannotPatch(content::baked::Unreadable),
    #[error("sources or the cache kept changing during the bake; bake again")]
    Unsettled,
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
