//! Where a user's own files are kept.

use std::path::{Path, PathBuf};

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

    pub fn bake_cache(&self) -> PathBuf {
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

    pub(crate) fn logs_folder(&self) -> PathBuf {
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

    pub fn maps_folder(&self) -> PathBuf {
        self.0.join("maps")
    }
}
