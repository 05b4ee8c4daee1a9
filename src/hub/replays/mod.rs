//! The hub's library: a folder of its own, so that no private replay is ever near it.

mod intake;
mod listed;
mod report;
mod standings;

use std::{
    collections::HashMap,
    fs, io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::SystemTime,
};

use content::baked::Digest;
use replay::{About, EXTENSION};
use serde::{Deserialize, Serialize};

pub use self::listed::Listed;
pub(crate) use self::{report::Report, standings::standings};
use crate::{Limits, lock};

const ID_DIGITS: usize = 12;

/// How a replay came. It is also the name of its folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    /// Recorded here.
    Hosted,
    /// By the organiser.
    Added,
    /// By a player.
    Shared,
}

impl Source {
    const ALL: [Self; 3] = [Self::Hosted, Self::Added, Self::Shared];

    fn folder(self) -> &'static str {
        ["hosted", "added", "shared"][self as usize]
    }
}

/// Clones are one library. It needs no running hub, so a match that ends with its host is still added.
#[derive(Debug, Clone)]
pub struct Replays {
    folder: PathBuf,
    more: Option<PathBuf>,
    limits: Limits,
    /// What was read of each file. One that is no replay has none.
    known: Arc<Mutex<HashMap<Found, Option<Arc<Shelved>>>>>,
    /// Held from finding room and a name until the file has them.
    adding: Arc<Mutex<()>>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct Found {
    path: PathBuf,
    bytes: u64,
    modified: SystemTime,
}

#[derive(Debug)]
pub(crate) struct Shelved {
    pub path: PathBuf,
    pub about: About,
    pub listed: Listed,
    /// It changes with the file.
    pub stamp: Digest,
}

impl Replays {
    /// New replays go to `folder`, and those in `more` are listed too. Neither need exist yet.
    pub fn new(folder: PathBuf, more: Option<PathBuf>) -> Self {
        let (limits, known, adding) = Default::default();
        Self { folder, more, limits, known, adding }
    }

    pub fn within(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The newest first. It reads the disk.
    pub(crate) fn list(&self) -> Vec<Arc<Shelved>> {
        let mut known = lock(&self.known);
        let mut before = std::mem::take(&mut *known);
        for (place, root) in [&self.folder].into_iter().chain(&self.more).enumerate() {
            for source in Source::ALL {
                for found in files_in(&root.join(source.folder())) {
                    let is_open = place > 0 || self.more.is_none();
                    let read = || Shelved::read(&found, source, is_open).map(Arc::new);
                    let shelved = before.remove(&found).unwrap_or_else(read);
                    known.insert(found, shelved);
                }
            }
        }
        let mut all = Vec::from_iter(known.values().flatten().cloned());
        all.sort_by(|a, b| (b.about.recorded_at, &b.path).cmp(&(a.about.recorded_at, &a.path)));
        all
    }

    pub(crate) fn find(&self, id: &str) -> Option<Arc<Shelved>> {
        self.list().into_iter().find(|shelved| shelved.listed.id == id)
    }

    pub(crate) fn delete(&self, shelved: &Shelved) -> io::Result<()> {
        fs::remove_file(&shelved.path)
    }
}

/// Links are left out, since one could lead to a private replay.
fn files_in(folder: &Path) -> Vec<Found> {
    let is_a_folder = fs::symlink_metadata(folder).is_ok_and(|it| it.is_dir());
    let entries = fs::read_dir(folder).into_iter().filter(|_| is_a_folder).flatten().flatten();
    let found = entries.filter_map(|entry| {
        let (path, about) = (entry.path(), entry.metadata().ok().filter(fs::Metadata::is_file)?);
        path.extension().filter(|ending| ending.eq_ignore_ascii_case(EXTENSION))?;
        Some(Found { path, bytes: about.len(), modified: about.modified().ok()? })
    });
    found.collect()
}

impl Shelved {
    /// Its id outlasts a restart, a move of the folder, and a password that is set later.
    fn read(found: &Found, source: Source, is_open: bool) -> Option<Self> {
        let about = About::read(&found.path).ok()?;
        let name = found.path.file_stem()?.to_string_lossy();
        let id = Digest::of_value(&(is_open, source.folder(), &name, about.match_id)).to_string();
        let listed = Listed::new(&id[..ID_DIGITS], &name, source, found.bytes, &about);
        let stamp = Digest::of_value(&(&id, found.bytes, format!("{:?}", found.modified)));
        Some(Self { path: found.path.clone(), about, listed, stamp })
    }
}
