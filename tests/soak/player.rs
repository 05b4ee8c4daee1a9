//! One running game. Each run under a name adds to that name's `out` and `log`.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    process::{Child, Command},
};

use crate::lan;

pub(crate) struct Player {
    pub name: String,
    pub process: Child,
    folder: PathBuf,
}

impl Player {
    pub(crate) fn start(root: &Path, name: &str, machine: usize, words: &str) -> Self {
        let folder = root.join(name);
        fs::create_dir_all(&folder).unwrap();
        let file = |name| File::options().append(true).create(true).open(folder.join(name));
        let process = lan::command_on(machine, env!("CARGO_BIN_EXE_hulldown-headless"))
            .current_dir(root)
            .args(words.split(' '))
            .args(["--data-dir", name])
            .stdout(file("out").unwrap())
            .stderr(file("log").unwrap())
            .spawn();
        Self { name: name.into(), process: process.unwrap(), folder }
    }

    pub(crate) fn signal(&self, name: &str) {
        let script = format!("kill -{name} {}", self.process.id());
        Command::new("sh").args(["-c", &script]).status().unwrap();
    }

    pub(crate) fn count_in_log(&self, text: &str) -> usize {
        fs::read_to_string(self.folder.join("log")).unwrap().matches(text).count()
    }

    pub(crate) fn results_printed(&self) -> usize {
        fs::read_to_string(self.folder.join("out")).unwrap().matches(". Seed ").count()
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
