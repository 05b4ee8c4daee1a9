//! Adding a replay to the library. It is whole on the disk before it has a name that is listed.

use std::{
    fs::{self, File},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use replay::{EXTENSION, Replay, safe_name};
use tempfile::NamedTempFile;

use super::{Found, Replays, Shelved, Source, files_in};
use crate::{lock, reply::Refusal};

const DRAFTS: &str = ".drafts";
/// Longer than any upload may take, so one that is this old was left by a hub that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

impl Replays {
    /// Copies the recording of a match that was hosted here. The oldest of those make room for it.
    pub fn add_hosted(&self, recording: &Path, title: &str) -> io::Result<()> {
        let mut draft = self.draft()?;
        let bytes = io::copy(&mut File::open(recording)?, &mut draft)?;
        let _turn = lock(&self.adding);
        let mut older = files_in(&self.folder.join(Source::Hosted.folder()));
        older.sort_by_key(|found| std::cmp::Reverse(found.modified));
        while !self.has_room(&older, bytes)
            && let Some(oldest) = older.pop()
        {
            fs::remove_file(oldest.path)?;
        }
        self.place(draft, title, Source::Hosted).map(drop)
    }

    pub(crate) fn draft(&self) -> io::Result<NamedTempFile> {
        let folder = self.folder.join(DRAFTS);
        fs::create_dir_all(&folder)?;
        for entry in fs::read_dir(&folder)?.flatten() {
            let modified = entry.metadata().and_then(|it| it.modified());
            if modified.is_ok_and(|at| at.elapsed().is_ok_and(|age| age > ABANDONED_AFTER)) {
                drop(fs::remove_file(entry.path()));
            }
        }
        NamedTempFile::new_in(folder)
    }

    /// Checks an upload. The flag is whether it is new: one that is here already is not added again,
    /// but the organiser's takes the place of a player's, so that the standings count it.
    pub(crate) fn add_upload(
        &self,
        draft: NamedTempFile,
        name: Option<&str>,
        source: Source,
    ) -> Result<(Arc<Shelved>, bool), Refusal> {
        let map = check(draft.path())?;
        let (_turn, bytes) = (lock(&self.adding), fs::read(draft.path())?);
        let is_the_same = |other: &Arc<Shelved>| {
            other.listed.bytes == bytes.len() as u64
                && fs::read(&other.path).is_ok_and(|other| other == bytes)
        };
        let shared = self.folder.join(Source::Shared.folder());
        let (replaced, kept): (Vec<_>, Vec<_>) = (self.list().into_iter().filter(is_the_same))
            .partition(|same| source == Source::Added && same.path.starts_with(&shared));
        if let Some(same) = kept.into_iter().next() {
            return Ok((same, false));
        }
        if !self.has_room(&files_in(&self.folder.join(source.folder())), bytes.len() as u64) {
            return Err(Refusal::LibraryFull);
        }
        let title = name.map(title_of).filter(|title| !title.is_empty()).unwrap_or(&map);
        let path = self.place(draft, title, source)?;
        replaced.iter().try_for_each(|same| self.delete(same))?;
        let added = self.list().into_iter().find(|shelved| shelved.path == path);
        Ok((added.ok_or(Refusal::NoSuchReplay)?, true))
    }

    fn has_room(&self, files: &[Found], more_bytes: u64) -> bool {
        let bytes: u64 = files.iter().map(|found| found.bytes).sum();
        files.len() < self.limits.library_files && bytes + more_bytes <= self.limits.library_bytes
    }

    fn place(&self, mut draft: NamedTempFile, title: &str, source: Source) -> io::Result<PathBuf> {
        let (folder, title) = (self.folder.join(source.folder()), safe_name(title));
        fs::create_dir_all(&folder)?;
        let mut copy = 1;
        loop {
            let name = if copy == 1 { title.clone() } else { format!("{title} ({copy})") };
            let path = folder.join(format!("{name}.{EXTENSION}"));
            match draft.persist_noclobber(&path) {
                Ok(_) => return Ok(path),
                Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => {
                    (draft, copy) = (failure.file, copy + 1);
                }
                Err(failure) => return Err(failure.error),
            }
        }
    }
}

/// Gives the name of its map.
fn check(upload: &Path) -> Result<String, Refusal> {
    let replay = Replay::open_checked(upload).map_err(|error| blame(&error, upload))?;
    match replay.about().missing.first() {
        None => Ok(replay.about().map.clone()),
        Some(gap) => Err(Refusal::Invalid(format!(
            "the replay is incomplete. {gap} `hulldown replay clip` can save a whole part of it"
        ))),
    }
}

/// Without its path, which is the host's own business.
pub(super) fn blame(error: &replay::Error, path: &Path) -> Refusal {
    Refusal::Invalid(error.to_string().replace(&path.display().to_string(), "the file"))
}

/// A file's name, less its ending and the seal of an automatic recording.
fn title_of(name: &str) -> &str {
    let name = match name.trim().rsplit_once('.') {
        Some((stem, ending)) if ending.eq_ignore_ascii_case(EXTENSION) => stem,
        _ => name.trim(),
    };
    match name.rsplit_once(" ~") {
        Some((title, seal)) if seal.len() == 5 && u32::from_str_radix(seal, 16).is_ok() => title,
        _ => name,
    }
}
