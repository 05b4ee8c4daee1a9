//! The replays folder: naming, listing, renaming and pruning what is in it.

mod listing;
mod names;
mod notes;
mod notes_text;
mod rows;

use std::{
    fs::{self, File, OpenOptions, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

pub use names::{EXTENSION, safe_name};
pub use notes::{Bookmark, Notes};
pub use rows::{MatchResult, Query, Row, SortBy, Summary};

use names::Seal;

/// Why a file is as it was.
#[derive(Debug, thiserror::Error)]
pub enum ShelfError {
    /// Some system would refuse it. The text says why.
    #[error("{0}")]
    BadName(String),
    /// Capitals make no difference.
    #[error("there is already a replay named {0}; choose another name")]
    NameTaken(String),
    /// Some process has it open from [`Shelf::create`].
    #[error("{} is still being recorded; try again when its match is over", .0.display())]
    Recording(PathBuf),
    /// The notes cannot be read, and so are not saved over.
    #[error(transparent)]
    Notes(#[from] content::FileError),
    /// The notes hold too much to be read back. The text says what.
    #[error("{0}")]
    OverLimit(String),
    /// The system refused.
    #[error("cannot {doing} {}: {source}", .path.display())]
    Disk {
        /// A verb, such as "rename".
        doing: &'static str,
        /// The replay, its notes or the folder.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
}

fn failure(doing: &'static str, path: &Path) -> impl FnOnce(io::Error) -> ShelfError {
    move |source| ShelfError::Disk { doing, path: path.to_owned(), source }
}

/// The folder is not created until something is recorded.
#[derive(Debug, Clone)]
pub struct Shelf {
    folder: PathBuf,
}

/// A replay file, as the folder lists it.
struct Entry {
    path: PathBuf,
    /// Without the extension or a seal.
    name: String,
    is_automatic: bool,
    bytes: u64,
    modified: SystemTime,
}

impl Shelf {
    /// It does not touch the disk.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    /// It may not exist yet.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// A new, empty file for an automatic recording, named as near to `title` as is safe. No
    /// process prunes, renames or deletes it through a shelf while it stays open.
    pub fn create(&self, title: &str) -> io::Result<(PathBuf, File)> {
        fs::create_dir_all(&self.folder)?;
        let (seal, title) = (Seal::of(&self.folder), safe_name(title));
        let mut options = OpenOptions::new();
        options.read(true).write(true).create_new(true);
        // A lock on Windows would shut readers out. There, others may read and write, not delete.
        #[cfg(windows)]
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 0b011);
        let mut copy = 1;
        loop {
            let name = if copy == 1 { title.clone() } else { format!("{title} ({copy})") };
            let path = self.folder.join(format!("{}.{EXTENSION}", seal.put_on(&name)));
            match options.open(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => copy += 1,
                opened => {
                    let file = opened?;
                    if cfg!(unix) {
                        // A file system with no locks can still record.
                        let _ = file.try_lock();
                    }
                    return Ok((path, file));
                }
            }
        }
    }

    /// Deletes the oldest automatic recordings until the rest fit in `limit_bytes`, and returns
    /// them. One with notes, as a favourite has, neither goes nor counts. The newest always stays.
    pub fn prune(&self, limit_bytes: u64) -> Result<Vec<PathBuf>, ShelfError> {
        let mut entries = self.entries()?;
        entries.retain(|entry| entry.is_automatic && !Notes::file_beside(&entry.path).exists());
        entries.sort_by(|a, b| (a.modified, &a.name).cmp(&(b.modified, &b.name)));
        let mut bytes: u64 = entries.iter().map(|entry| entry.bytes).sum();
        entries.pop();
        let mut pruned = Vec::new();
        for entry in entries {
            if bytes > limit_bytes && self.delete(&entry.path).is_ok() {
                bytes -= entry.bytes;
                pruned.push(entry.path);
            }
        }
        Ok(pruned)
    }

    /// Returns its new path. Its notes go with it, and it is never pruned again.
    pub fn rename(&self, replay: &Path, name: &str) -> Result<PathBuf, ShelfError> {
        let name = names::typed_name(name).map_err(ShelfError::BadName)?;
        let renamed = replay.with_file_name(format!("{name}.{EXTENSION}"));
        if renamed == replay {
            return Ok(renamed);
        }
        require_finished(replay)?;
        // Capitals make no difference on Windows or macOS, where the folder may be copied to.
        let folded = |path: &Path| path.to_string_lossy().to_lowercase();
        let is_taken =
            |entry: &Entry| entry.path != replay && folded(&entry.path) == folded(&renamed);
        let (notes, renamed_notes) = (Notes::file_beside(replay), Notes::file_beside(&renamed));
        let is_respelling = folded(replay) == folded(&renamed);
        if self.entries()?.iter().any(is_taken)
            || !is_respelling && (renamed.exists() || notes.exists() && renamed_notes.exists())
        {
            return Err(ShelfError::NameTaken(name.to_owned()));
        }
        fs::rename(replay, &renamed).map_err(failure("rename", replay))?;
        if notes.exists()
            && let Err(error) = fs::rename(&notes, renamed_notes)
        {
            let _ = fs::rename(&renamed, replay);
            return Err(failure("rename", &notes)(error));
        }
        Ok(renamed)
    }

    /// It is kept in the replay's notes. A favourite is never pruned.
    pub fn set_favourite(&self, replay: &Path, is_favourite: bool) -> Result<(), ShelfError> {
        replay.metadata().map_err(failure("find", replay))?;
        let mut notes = Notes::of(replay, 0.0)?;
        notes.is_favourite = is_favourite;
        notes.save()
    }

    /// With its notes.
    pub fn delete(&self, replay: &Path) -> Result<(), ShelfError> {
        require_finished(replay)?;
        remove_if_there(replay)?;
        remove_if_there(&Notes::file_beside(replay))
    }

    fn entries(&self) -> Result<Vec<Entry>, ShelfError> {
        let listing = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            listing => listing.map_err(failure("read", &self.folder))?,
        };
        let seal = Seal::of(&self.folder);
        let entry = |path: PathBuf| {
            path.extension().filter(|ending| ending.eq_ignore_ascii_case(EXTENSION))?;
            let metadata = path.metadata().ok().filter(fs::Metadata::is_file)?;
            let stem = path.file_stem()?.to_string_lossy().into_owned();
            let unsealed = seal.take_off(&stem);
            Some(Entry {
                name: unsealed.unwrap_or(&stem).to_owned(),
                is_automatic: unsealed.is_some(),
                bytes: metadata.len(),
                modified: metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH),
                path,
            })
        };
        Ok(listing.flatten().filter_map(|found| entry(found.path())).collect())
    }
}

fn require_finished(replay: &Path) -> Result<(), ShelfError> {
    let is_held = |file: File| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
    if cfg!(unix) && File::open(replay).is_ok_and(is_held) {
        return Err(ShelfError::Recording(replay.to_owned()));
    }
    Ok(())
}

fn remove_if_there(path: &Path) -> Result<(), ShelfError> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(failure("delete", path)(error))
        }
        _ => Ok(()),
    }
}

/// Writes beside and renames, so that a crash, a power cut or a full disk leaves the old file whole.
fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let draft = path.with_added_extension(std::process::id().to_string());
    let write = |mut file: File| file.write_all(contents).and_then(|()| file.sync_all());
    File::create(&draft).and_then(write).and_then(|()| fs::rename(&draft, path)).inspect_err(|_| {
        let _ = fs::remove_file(&draft);
    })
}
