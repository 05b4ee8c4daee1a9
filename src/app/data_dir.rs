//! Where a user's own files are kept.

use std::{
    fs::{self, OpenOptions},
    io::{self, Write},
    path::{Path, PathBuf},
};

use replay::Shelf;

use crate::Error;

/// It is not created until something is saved.
#[derive(Debug, Clone)]
pub struct DataDir(PathBuf);

impl DataDir {
    /// `chosen`, or the platform's usual place.
    pub fn locate(chosen: Option<PathBuf>) -> Result<Self, Error> {
        let usual =
            || Some(directories::ProjectDirs::from("", "", "Hulldown")?.data_dir().to_owned());
        match chosen.or_else(usual) {
            Some(path) if path.is_file() => Err(Error::DataDirIsFile(path)),
            Some(path) => Ok(Self(path)),
            None => Err(Error::NoHome),
        }
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// What the game bakes for itself.
    pub fn content_folder(&self) -> PathBuf {
        self.0.join("content")
    }

    pub(crate) fn bake_cache(&self) -> PathBuf {
        self.0.join("cache").join("bake")
    }

    /// The parts that have been downloaded.
    pub fn part_cache(&self) -> PathBuf {
        self.0.join("cache").join("parts")
    }

    pub(crate) fn lab_cache(&self) -> PathBuf {
        self.0.join("cache").join("lab")
    }

    pub(crate) fn kept_records(&self) -> PathBuf {
        self.0.join("cache").join("records")
    }

    /// What has been downloaded today. It is no cache, or clearing one would lift the cap.
    pub(crate) fn data_ledger(&self) -> PathBuf {
        self.0.join("data-used")
    }

    pub(crate) fn settings_file(&self) -> PathBuf {
        self.0.join("settings.toml")
    }

    pub(crate) fn identity_file(&self) -> PathBuf {
        self.0.join("identity")
    }

    /// The replays that a hub shows.
    pub(crate) fn hub_folder(&self) -> PathBuf {
        self.0.join("hub")
    }

    pub(crate) fn token_file(&self) -> PathBuf {
        self.0.join("organiser-token")
    }

    pub(crate) fn last_hub_file(&self) -> PathBuf {
        self.0.join("last-hub")
    }

    /// Writes a line that other users of this machine cannot read.
    pub(crate) fn write_secret(&self, file: &Path, line: &str) -> io::Result<()> {
        let mut options = OpenOptions::new();
        // On Windows a user's data folder is that user's alone.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        fs::create_dir_all(&self.0)?;
        writeln!(options.write(true).create(true).truncate(true).open(file)?, "{line}")
    }

    pub fn logs_folder(&self) -> PathBuf {
        self.0.join("logs")
    }

    pub fn replays(&self) -> Shelf {
        Shelf::new(self.0.join("replays"))
    }

    pub fn screenshots_folder(&self) -> PathBuf {
        self.0.join("screenshots")
    }

    /// For exports from the menu.
    pub fn videos_folder(&self) -> PathBuf {
        self.0.join("videos")
    }

    pub(crate) fn maps_folder(&self) -> PathBuf {
        self.0.join("maps")
    }
}
