//! Why a replay cannot be read or made.

use std::{io, path::PathBuf};

use crate::FORMAT_VERSION;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{} is empty, so nothing was recorded in it", .0.display())]
    Empty(PathBuf),
    #[error("{} is not a Hulldown replay, but another kind of file", .0.display())]
    NotAReplay(PathBuf),
    #[error(
        "{} is in the newer replay format {version}, and this Hulldown reads format {FORMAT_VERSION}; update the game",
        .path.display()
    )]
    Newer { path: PathBuf, version: u32 },
    #[error("{} cannot be read: {cause}", .path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{} is cut short or damaged, and no part of the match is intact", .0.display())]
    NothingIntact(PathBuf),
    #[error("{} has a map or tank specs that this Hulldown cannot use: {cause}", .path.display())]
    BadStage { path: PathBuf, cause: content::FileError },
    #[error("{} cannot be written: {cause}", .path.display())]
    Unwritable { path: PathBuf, cause: io::Error },
    #[error("{} exists already; choose another name, or delete it first", .0.display())]
    Exists(PathBuf),
    #[error("{} and {} are not of the same match, so they cannot be merged", .0.display(), .1.display())]
    OtherMatch(PathBuf, PathBuf),
    #[error("nothing was recorded between those times; choose a part of the replay")]
    NothingThere,
}
