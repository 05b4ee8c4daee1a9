//! The viewer's bookmarks and camera paths, saved beside the replay without a frame waiting for it.

use std::{
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use app::Saying;
use bevy::{
    prelude::*,
    tasks::{IoTaskPool, Task, block_on},
};
use replay::{Bookmark, CameraPath, Keyframe, Notes, ShelfError};

use super::Theatre;
use crate::menus::Bulletins;

pub(crate) struct Notebook {
    /// Notes that cannot be read are left as they are, and nothing can be added to them.
    notes: Result<Notes, String>,
    /// Which path keyframes go into. Past the last is one that does not exist yet.
    pub path_index: usize,
    replay: PathBuf,
    start_s: f64,
    is_unsaved: bool,
    saving: Option<Task<Result<(), ShelfError>>>,
}

impl Notebook {
    pub(super) fn of(replay: &Path, start_s: f64) -> Self {
        let notes = Notes::of(replay, start_s).map_err(|error| error.to_string());
        Self {
            notes,
            path_index: 0,
            replay: replay.into(),
            start_s,
            is_unsaved: false,
            saving: None,
        }
    }

    pub(crate) fn fault(&self) -> Option<&str> {
        self.notes.as_ref().err().map(String::as_str)
    }

    pub(crate) fn bookmarks(&self) -> &[Bookmark] {
        self.notes.as_ref().map_or(&[], |notes| &notes.bookmarks)
    }

    pub(crate) fn paths(&self) -> &[CameraPath] {
        self.notes.as_ref().map_or(&[], |notes| &notes.paths)
    }

    pub(crate) fn path(&self) -> Option<&CameraPath> {
        self.paths().get(self.path_index)
    }

    pub(crate) fn span_s(&self) -> Option<RangeInclusive<f64>> {
        self.path()?.span_s()
    }

    /// `edit` says what it did. Its change is taken back if that is an error.
    fn edit(
        &mut self,
        edit: impl FnOnce(&mut Notes, &mut usize) -> Result<String, String>,
    ) -> String {
        // Paths and bookmarks are named by editing the file, perhaps just now.
        if !self.is_unsaved && self.saving.is_none() {
            self.notes = Notes::of(&self.replay, self.start_s).map_err(|error| error.to_string());
        }
        let notes = match &mut self.notes {
            Ok(notes) => notes,
            Err(cause) => return cause.clone(),
        };
        let (mut edited, mut path_index) = (notes.clone(), self.path_index);
        let result = edit(&mut edited, &mut path_index);
        if result.is_ok() {
            (*notes, self.path_index, self.is_unsaved) = (edited, path_index, true);
        }
        result.unwrap_or_else(|cause| cause)
    }

    pub(super) fn toggle_bookmark(&mut self, time_s: f64) -> String {
        self.edit(|notes, _| match notes.toggle_bookmark(time_s) {
            true if notes.bookmarks.len() > Notes::MOST_BOOKMARKS => {
                Err(format!("A replay has at most {} bookmarks", Notes::MOST_BOOKMARKS))
            }
            true => Ok("Bookmark added".into()),
            false => Ok("Bookmark removed".into()),
        })
    }

    pub(super) fn add_keyframe(&mut self, keyframe: Keyframe) -> String {
        self.edit(|notes, index| {
            if *index >= notes.paths.len() {
                *index = notes.paths.len();
                notes.add_path();
            }
            let path = &mut notes.paths[*index];
            let (number, count) = (path.set(keyframe) + 1, path.keyframes().len());
            if count > CameraPath::MOST_KEYFRAMES || *index >= Notes::MOST_PATHS {
                let (paths, keyframes) = (Notes::MOST_PATHS, CameraPath::MOST_KEYFRAMES);
                return Err(format!("A replay has at most {paths} paths of {keyframes} keyframes"));
            }
            Ok(format!("Keyframe {number} of {count} in {}. The Path camera flies it", path.name))
        })
    }

    /// The nearest. A path goes with its last keyframe.
    pub(super) fn remove_keyframe(&mut self, time_s: f64) -> String {
        self.edit(|notes, index| {
            let path = notes.paths.get_mut(*index).ok_or("There is no keyframe to remove")?;
            let gaps_s = path.keyframes().iter().map(|it| (it.time_s - time_s).abs()).enumerate();
            path.remove(
                gaps_s.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(nearest, _)| nearest),
            );
            if path.keyframes().is_empty() {
                let name = notes.paths.remove(*index).name;
                // One press too many must not start on the next path.
                *index = notes.paths.len();
                return Ok(format!("{name} removed"));
            }
            Ok("Keyframe removed".into())
        })
    }
}

impl Drop for Notebook {
    fn drop(&mut self) {
        let earlier = self.saving.take().map(block_on);
        let last = self.notes.as_ref().ok().filter(|_| self.is_unsaved).map(Notes::save);
        if let Some(Err(error)) = last.or(earlier) {
            warn!("{error}");
        }
    }
}

pub(super) fn keep(
    mut theatre: ResMut<Theatre>,
    mut bulletins: ResMut<Bulletins>,
    time: Res<Time<Real>>,
) {
    let notebook = &mut theatre.notebook;
    if let Some(Err(error)) = notebook.saving.take_if(|task| task.is_finished()).map(block_on) {
        bulletins.post("notes", Saying::Fault(error.to_string()), &time);
    }
    if let (Ok(notes), None, true) = (&notebook.notes, &notebook.saving, notebook.is_unsaved) {
        let notes = notes.clone();
        notebook.saving = Some(IoTaskPool::get().spawn(async move { notes.save() }));
        notebook.is_unsaved = false;
    }
}
