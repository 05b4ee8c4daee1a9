//! What is made on the spot to be tried or measured: replays of bots, and a map to edit.

use std::{
    fs,
    path::{Path, PathBuf},
};

use content::Skill;
use sim::Mode;

use crate::{Choices, Error, Library};

impl Library {
    /// Control on a built-in map with every seat taken, the same each time.
    pub fn record_bots(&self, map: &str, duration_s: f32, file: &Path) -> Result<PathBuf, Error> {
        let choices = Choices {
            name: "Pathfinder".into(),
            map: map.into(),
            mode: Mode::Control,
            skill: Skill::Hard,
            duration_s,
            seed: Some(1),
            ..Choices::default()
        };
        let library =
            Self { record: Some(file.into()), logbook: Default::default(), ..self.clone() };
        let outcome = choices.start(&library, true)?.play_out(|_| {});
        outcome.replay.ok_or_else(|| Error::Replay(format!("{} cannot be written", file.display())))
    }

    /// A copy of a built-in map among the player's own. One that is there already is left as it is.
    pub fn sandbox(&self) -> Result<PathBuf, Error> {
        let (folder, model) = (self.data_dir.maps_folder(), self.map_source("quarry".as_ref())?);
        let path = folder.join("sandbox.ron");
        let text = model.text().replacen("\"Quarry\"", "\"Sandbox\"", 1);
        let write = || fs::create_dir_all(&folder).and_then(|()| fs::write(&path, text));
        match if path.exists() { Ok(()) } else { write() } {
            Ok(()) => Ok(path),
            Err(source) => Err(Error::Save { path, source }),
        }
    }

    /// It is made afresh, so that it is always of this version's maps.
    pub fn sample_replay(&self) -> Result<PathBuf, Error> {
        let file = self.data_dir.path().join("cache").join("Sample battle.hdreplay");
        drop(fs::remove_file(&file));
        self.record_bots("village", 120.0, &file)
    }
}
