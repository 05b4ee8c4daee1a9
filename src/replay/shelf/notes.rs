//! What a user adds to a replay. It is kept in a file beside it, so the replay never changes.

use std::path::{Path, PathBuf};

use content::Source;

use super::{ShelfError, failure, notes_text, remove_if_there, replace};
use crate::CameraPath;

/// A time that the user has marked.
#[derive(Debug, Clone, PartialEq)]
pub struct Bookmark {
    /// Match time.
    pub time_s: f64,
    /// May be empty.
    pub name: String,
}

/// Times here are match time. In the file they count from the replay's start, as a user's do.
#[derive(Debug, Clone, PartialEq)]
pub struct Notes {
    /// It keeps the replay from being pruned, as any note does.
    pub is_favourite: bool,
    /// In order of time.
    pub bookmarks: Vec<Bookmark>,
    /// No two may have the same name, in capitals or not.
    pub paths: Vec<CameraPath>,
    file: PathBuf,
    pub(super) start_s: f64,
}

impl Notes {
    /// With more, [`Self::save`] fails.
    pub const MOST_BOOKMARKS: usize = 1000;
    /// Of cameras. With more, [`Self::save`] fails.
    pub const MOST_PATHS: usize = 64;
    pub(crate) const MOST_NAME_CHARS: usize = 60;
    /// A bookmark this near to a time is the one at that time.
    const SAME_TIME_S: f64 = 0.5;

    /// Where a replay's notes are kept, whether or not it has any.
    pub fn file_beside(replay: &Path) -> PathBuf {
        replay.with_added_extension("notes.ron")
    }

    /// Empty if there are none yet. A file that cannot be read is an error, and so is never saved
    /// over. `start_s` is the match time at which the replay starts.
    pub fn of(replay: &Path, start_s: f64) -> Result<Self, ShelfError> {
        let file = Self::file_beside(replay);
        let mut notes = Self::empty(file, start_s);
        if notes.file.exists() {
            notes_text::read(&Source::read(&notes.file)?, &mut notes)?;
        }
        Ok(notes)
    }

    /// For notes that are in no file, and so cannot be saved.
    pub fn from_bytes(bytes: &[u8], start_s: f64) -> Result<Self, ShelfError> {
        let mut notes = Self::empty(PathBuf::new(), start_s);
        notes_text::read(&Source::decode("the notes", bytes)?, &mut notes)?;
        Ok(notes)
    }

    fn empty(file: PathBuf, start_s: f64) -> Self {
        Self { is_favourite: false, bookmarks: Vec::new(), paths: Vec::new(), file, start_s }
    }

    /// All or nothing. Empty notes leave no file.
    pub fn save(&self) -> Result<(), ShelfError> {
        if !self.is_favourite && self.bookmarks.is_empty() && self.paths.is_empty() {
            return remove_if_there(&self.file);
        }
        let text = notes_text::write(self);
        // What could not be read back must not replace what can.
        Source::decode("", text.as_bytes())
            .and_then(|source| notes_text::read(&source, &mut self.clone()))
            .map_err(|error| {
                ShelfError::OverLimit(format!("the notes were not saved: {}", error.cause))
            })?;
        replace(&self.file, text.as_bytes()).map_err(failure("save", &self.file))
    }

    /// Adds one, or removes the one that is there. Returns whether there is one now.
    pub fn toggle_bookmark(&mut self, time_s: f64) -> bool {
        let is_here = |mark: &Bookmark| (mark.time_s - time_s).abs() < Self::SAME_TIME_S;
        if let Some(index) = self.bookmarks.iter().position(is_here) {
            self.bookmarks.remove(index);
            return false;
        }
        let index = self.bookmarks.partition_point(|mark| mark.time_s < time_s);
        self.bookmarks.insert(index, Bookmark { time_s, name: String::new() });
        true
    }

    /// By its name, in capitals or not.
    pub fn path(&self, name: &str) -> Option<&CameraPath> {
        self.paths.iter().find(|path| is_same_name(&path.name, name))
    }

    /// Adds an empty path, with a name that no other has.
    pub fn add_path(&mut self) -> &mut CameraPath {
        let mut names = (1..).map(|number: usize| format!("Path {number}"));
        let name = names.find(|name| self.path(name).is_none()).unwrap_or_default();
        self.paths.push_mut(CameraPath::new(name))
    }
}

pub(super) fn is_same_name(one: &str, other: &str) -> bool {
    one.trim().to_lowercase() == other.trim().to_lowercase()
}
