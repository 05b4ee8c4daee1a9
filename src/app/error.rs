//! Why something that the user asked for cannot be done.

use std::{io, path::PathBuf};

use content::FileError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("there is no map or file named `{name}`; choose one of {}, or give the path of a .ron file", .known.join(", "))]
    UnknownMap { name: String, known: Vec<String> },
    #[error("there is no home folder to keep settings in; name a folder with --data-dir")]
    NoHome,
    #[error("{} is a file, so it cannot be the data folder; name a folder with --data-dir", .0.display())]
    DataDirIsFile(PathBuf),
    #[error("there is no folder {}; give --assets a folder of recipes, such as the game's `assets`", .0.display())]
    NoAssets(PathBuf),
    #[error("{0}; --content takes a folder that `bake --out` has written")]
    NoContent(content::baked::Unreadable),
    #[error("{}: {cause}\nIt takes one line, cdn = \"URL\"; mend it or delete it", .path.display())]
    Sources { path: PathBuf, cause: String },
    #[error("{0}")]
    FailedToBake(String),
    #[error("{0}")]
    BadAddress(String),
    #[error("no machine named `{0}` was found; check the spelling, or give its IP address")]
    UnknownHost(String),
    #[error(transparent)]
    Identity(#[from] transport::IdentityError),
    #[error(transparent)]
    Lan(#[from] session::LanError),
    #[error(transparent)]
    ReplayFile(#[from] replay::Error),
    /// A hub or another web server did not do what was asked.
    #[error("{0}")]
    Web(String),
    /// What was asked for is not in a replay, or makes no sense.
    #[error("{0}")]
    Replay(String),
    #[error(transparent)]
    Shelf(#[from] replay::ShelfError),
    #[error(transparent)]
    Film(#[from] crate::FilmError),
    #[error("a thread cannot be started: {0}")]
    Thread(io::Error),
    #[error(transparent)]
    Hub(#[from] hub::HubError),
    #[error("cannot save {}: {source}; name a writable folder with --data-dir", .path.display())]
    Save { path: PathBuf, source: io::Error },
}
