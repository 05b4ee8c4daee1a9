//! `dedicated`: a host with no window and no tank, for a whole evening.

mod settings;

use std::{error::Error, path::PathBuf};

use app::{Choices, Gathering, Guest, Library, Programme};
use clap::Args;
use net::Role;

use self::settings::Settings;
use crate::{arguments::NetFlags, journal::Journal, lan::Headless, output::Output};

#[derive(Debug, Args)]
pub(crate) struct Flags {
    /// Its settings, such as the `dedicated.toml` that comes with the game [default: every built-in
    /// map in turn, filled with bots]
    file: Option<PathBuf>,
    #[command(flatten)]
    pub net: NetFlags,
}

impl Flags {
    /// A flag counts for more than the file.
    pub(crate) fn run(self, library: &Library, output: Output) -> Result<(), Box<dyn Error>> {
        let Settings { connection, rotation, wait_for, log } =
            Settings::read(self.file.as_deref(), library)?;
        let journal = Journal::logged_in(
            log.unwrap_or(library.data_dir.logs_folder().join("dedicated.log")),
        )?;
        let choices = rotation.first().cloned().unwrap_or_default();
        let Choices { class, skill, .. } = choices;
        let guest = Guest {
            name: choices.clean_name(),
            role: Role::Dedicated,
            class,
            autopilot: Some(skill),
        };
        let matches = self.net.matches.unwrap_or(0);
        let programme = Programme { choices, rotation, wait_for, is_endless: matches == 0 };
        let gathering = Gathering::host(&self.net.over(connection), &guest, programme, library)?;
        Headless { door: None, matches, journal, output }.run(gathering, library)
    }
}
