//! Where matches are recorded: the file that `--record` names, or else the replays folder.

use std::{
    fs::{self, File, OpenOptions},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use content::baked::Digest;
use replay::Heading;
use session::Archive;

use crate::{Library, Settings, replays::recording_title};

/// The settings are read for each file, so a change in the menu counts from the next match.
impl Archive for Library {
    fn create(&self, heading: &Heading, player: &str) -> io::Result<Option<(PathBuf, File)>> {
        let created = self.create_replay(heading, player)?;
        Ok(created.inspect(|(path, _)| self.logbook.note_recording(path)))
    }

    fn manifest(&self) -> String {
        let manifest = fs::read(self.shipped_folder().manifest_file());
        manifest.map(|it| Digest::of(&it).to_string()).unwrap_or_default()
    }

    fn saving(&self) -> Box<dyn Send> {
        Box::new(self.hold_downloads("a replay is being saved"))
    }

    fn close(&self, _path: &Path) {
        if let Some(limit_bytes) = self.replays_bytes().filter(|_| self.record.is_none()) {
            drop(self.data_dir.replays().prune(limit_bytes));
        }
    }
}

impl Library {
    fn create_replay(
        &self,
        heading: &Heading,
        player: &str,
    ) -> io::Result<Option<(PathBuf, File)>> {
        let blame = |path: &Path, cause: io::Error| {
            io::Error::other(format!("{} cannot be written: {cause}", path.display()))
        };
        if let Some(path) = &self.record {
            return create_beside(path).map(Some).map_err(|cause| blame(path, cause));
        }
        let Some(limit_bytes) = self.replays_bytes() else { return Ok(None) };
        let shelf = self.data_dir.replays();
        // Room is made first too, since a game that is killed prunes nothing.
        drop(shelf.prune(limit_bytes));
        let title = recording_title(&heading.map, heading.rules.mode, player);
        shelf.create(&title).map(Some).map_err(|cause| blame(shelf.folder(), cause))
    }

    fn replays_bytes(&self) -> Option<u64> {
        Settings::load(&self.data_dir).0.replays_bytes()
    }
}

/// Two games may find one file empty. On Windows a lock would shut readers out.
fn claim(file: &File) -> bool {
    !cfg!(unix) || !matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock))
}

/// `path` if there is nothing in it, and otherwise the first of `name-2`, `name-3`… that is free.
fn create_beside(path: &Path) -> io::Result<(PathBuf, File)> {
    match path.metadata() {
        Ok(found) if found.is_dir() => return Err(io::Error::other("it is a folder; name a file")),
        Ok(found) if found.len() == 0 => {
            let file = OpenOptions::new().write(true).open(path)?;
            if !found.is_file() || claim(&file) {
                return Ok((path.into(), file));
            }
        }
        Ok(_) => {}
        Err(_) => path.parent().map_or(Ok(()), fs::create_dir_all)?,
    }
    let (mut numbered, mut number) = (path.to_owned(), 1);
    loop {
        match File::create_new(&numbered) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            Ok(file) if !claim(&file) => {}
            created => return Ok((numbered, created?)),
        }
        number += 1;
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        numbered =
            path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default());
    }
}
