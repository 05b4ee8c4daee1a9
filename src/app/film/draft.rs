//! A hidden folder in which an export grows, so that nothing half made is ever at its destination.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::atomic::{AtomicU32, Ordering},
};

use super::FilmError;

/// Dropping it removes all that is left in it, and any folder that was made only for it.
pub(super) struct Draft {
    folder: PathBuf,
    destination: PathBuf,
    /// Innermost first.
    made: Vec<PathBuf>,
}

impl Draft {
    /// Inside the destination, because a rename cannot leave its disk.
    pub(super) fn inside(destination: &Path) -> Result<Self, FilmError> {
        static DRAFTS: AtomicU32 = AtomicU32::new(0);
        let count = DRAFTS.fetch_add(1, Ordering::Relaxed);
        let missing = destination.ancestors().take_while(|folder| !folder.exists());
        let draft = Self {
            folder: destination.join(format!(".hulldown-export-{}-{count}", std::process::id())),
            destination: destination.to_owned(),
            made: missing.map(Path::to_owned).collect(),
        };
        fs::create_dir_all(&draft.folder).map_err(|source| draft.failure(source))?;
        Ok(draft)
    }

    pub(super) fn file(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.join(name)
    }

    /// Moves one of its files to the destination.
    pub(super) fn deliver(&self, name: impl AsRef<Path>, to: &Path) -> Result<(), FilmError> {
        let failure = |source| FilmError::Disk { path: to.to_owned(), source };
        fs::rename(self.file(name), to).map_err(failure)
    }

    pub(super) fn failure(&self, source: io::Error) -> FilmError {
        FilmError::Disk { path: self.destination.clone(), source }
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.folder);
        for folder in &self.made {
            // This fails, as it should, for one that holds anything.
            let _ = fs::remove_dir(folder);
        }
    }
}

/// The folder that a file is in, even when its path is only a name.
pub(super) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
