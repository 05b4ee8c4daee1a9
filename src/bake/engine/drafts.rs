//! Files appear whole or not at all, whoever is killed and however full the disk is.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::atomic::{AtomicU64, Ordering},
    time::{Duration, SystemTime},
};

use super::fault::{Error, cannot_write};

/// A folder for files that are being written, on the same disk as where they are going.
#[derive(Debug)]
pub(super) struct Drafts(pub PathBuf);

impl Drafts {
    pub(super) fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        self.write_dated(path, bytes, None)
    }

    pub(super) fn write_dated(
        &self,
        path: &Path,
        bytes: &[u8],
        modified: Option<SystemTime>,
    ) -> Result<(), Error> {
        self.place(path, |draft| {
            let mut file = File::create_new(draft)?;
            file.write_all(bytes)?;
            // A disk that keeps no times costs a hash at the next bake, and nothing else.
            let _ = modified.map(|time| file.set_modified(time));
            Ok(())
        })
    }

    /// `make` creates a file at the path that it is given, which is then moved to `path`.
    pub(super) fn place(
        &self,
        path: &Path,
        make: impl Fn(&Path) -> io::Result<()>,
    ) -> Result<(), Error> {
        let attempt = || {
            let draft = self.new_name();
            let placed = make(&draft).and_then(|()| fs::rename(&draft, path));
            // Renaming one link of a file onto another succeeds and leaves both.
            let _ = fs::remove_file(&draft);
            placed
        };
        // Folders are made only when missed, which also mends ones that were deleted meanwhile.
        let with_folders = |_| {
            [self.0.as_path()].into_iter().chain(path.parent()).try_for_each(fs::create_dir_all)?;
            attempt()
        };
        attempt().or_else(with_folders).map_err(cannot_write(path))
    }

    fn new_name(&self) -> PathBuf {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        // Containers that share a folder can share a process id too.
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let count = COUNT.fetch_add(1, Ordering::Relaxed);
        self.0.join(format!("{}-{now}-{count}", std::process::id()))
    }

    /// Removes what bakes that were killed left behind, if it is at least this old.
    pub(super) fn clear(&self, age: Duration) {
        for entry in fs::read_dir(&self.0).into_iter().flatten().flatten() {
            let modified = entry.metadata().and_then(|it| it.modified());
            if modified.is_ok_and(|time| time.elapsed().unwrap_or_default() >= age) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}
