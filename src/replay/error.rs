//! Why a replay cannot be read or made.

use std::{io, path::PathBuf};

use crate::FORMAT_VERSION;

/// Why a replay cannot be read or made. It displays as a sentence for the player. Damage that
/// leaves anything to play is no error: see [`About::missing`](crate::About::missing).
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file has no bytes.
    #[error("{} is empty, so nothing was recorded in it", .0.display())]
    Empty(PathBuf),
    /// It does not begin as a replay does.
    #[error("{} is not a Hulldown replay, but another kind of file", .0.display())]
    NotAReplay(PathBuf),
    /// Its format is past [`FORMAT_VERSION`].
    #[error(
        "{} is in the newer replay format {version}, and this Hulldown reads format {FORMAT_VERSION}; update the game",
        .path.display()
    )]
    Newer {
        /// The replay.
        path: PathBuf,
        /// What its first bytes say.
        version: u32,
    },
    /// It is missing, say, or a folder.
    #[error("{} cannot be read: {cause}", .path.display())]
    Unreadable {
        /// The replay.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// It lacks its heading, its stage or any whole second.
    #[error("{} is cut short or damaged, and no part of the match is intact", .0.display())]
    NothingIntact(PathBuf),
    /// The texts that it holds do not build.
    #[error("{} has a map or tank specs that this Hulldown cannot use: {cause}", .path.display())]
    BadStage {
        /// The replay.
        path: PathBuf,
        /// With the line that is at fault.
        cause: content::FileError,
    },
    /// A clip or a merge failed, and left no file.
    #[error("{} cannot be written: {cause}", .path.display())]
    Unwritable {
        /// What was to be made.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// A clip or a merge never writes over a file.
    #[error("{} exists already; choose another name, or delete it first", .0.display())]
    Exists(PathBuf),
    /// The first file of a merge, and one that differs from it.
    #[error("{} and {} are not of the same match, so they cannot be merged", .0.display(), .1.display())]
    OtherMatch(PathBuf, PathBuf),
    /// A clip's span misses all that was recorded.
    #[error("nothing was recorded between those times; choose a part of the replay")]
    NothingThere,
}
