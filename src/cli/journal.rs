//! Tells what happens in a match that has no window: to standard error, and perhaps to a file.

use std::{
    collections::VecDeque,
    fmt::Display,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use app::Portal;
use net::Line;
use session::{Outcome, Party};
use sim::{Frame, Mode};

use crate::{output, play};

const LINES_REMEMBERED: usize = 100;
const MOST_MAP_CHARS: usize = 40;
/// A log that is larger becomes `NAME.1`, in place of the last such.
const MOST_LOG_BYTES: u64 = 8 << 20;

#[derive(Default)]
pub(crate) struct Journal {
    log: Option<PathBuf>,
    has_joined: bool,
    has_told_of_the_hub: bool,
    games: u32,
    team_scores: [u32; 2],
    /// After a rejoin the roster has lines that were told before, among others that were not.
    told: VecDeque<Line>,
}

/// Afresh for each line, so that the file may be moved or removed at any time.
fn open(log: &Path) -> io::Result<File> {
    log.parent().map_or(Ok(()), fs::create_dir_all)?;
    if fs::metadata(log).is_ok_and(|it| it.is_file() && it.len() > MOST_LOG_BYTES) {
        fs::rename(log, log.with_added_extension("1"))?;
    }
    File::options().append(true).create(true).open(log)
}

impl Journal {
    pub(crate) fn logged_in(log: PathBuf) -> Result<Self, String> {
        open(&log)
            .map_err(|cause| format!("the log {} cannot be written: {cause}", log.display()))?;
        Ok(Self { log: Some(log), ..Self::default() })
    }

    pub(crate) fn note(&self, message: impl Display) {
        output::note(&message);
        self.log(message);
    }

    /// A full disk must not end the evening.
    fn log(&self, message: impl Display) {
        let write = |mut file: File| writeln!(file, "{} {message}", app::local_time_now());
        drop(self.log.as_deref().map(|log| open(log).and_then(write)));
    }

    /// Standard output has had it.
    pub(crate) fn log_outcome(&self, outcome: &Outcome) {
        self.log(play::scoreboard(outcome));
    }

    pub(crate) fn follow_the_hub(&mut self, portal: &Portal) {
        if !std::mem::replace(&mut self.has_told_of_the_hub, true) {
            let [open, secret] = portal.announcement();
            self.note(open);
            output::note(secret);
        }
    }

    pub(crate) fn follow_the_score(&mut self, frame: &Frame) {
        // Control scores every second, and free for all has no teams.
        let is_news =
            matches!(frame.rules.mode, Mode::Tdm | Mode::Ctf) && frame.team_scores != [0; 2];
        if std::mem::replace(&mut self.team_scores, frame.team_scores) != frame.team_scores
            && is_news
        {
            let (clock, [blue, orange]) = (app::clock(frame.time_s as f32), frame.team_scores);
            self.note(format_args!("[{clock}] Blue {blue}, orange {orange}"));
        }
    }

    pub(crate) fn follow(&mut self, party: &Party, is_founder: bool) {
        let (roster, Some(stage)) = (&party.roster, &party.stage) else { return };
        let mode = party.rules.map_or(roster.setup.mode, |rules| rules.mode).id();
        let map = net::to_line(&stage.arena.map.name, MOST_MAP_CHARS);
        if party.has_joined && !std::mem::replace(&mut self.has_joined, true) {
            let addresses =
                Vec::from_iter(party.addresses.iter().map(ToString::to_string)).join(", ");
            let (verb, name) = (if is_founder { "Hosting" } else { "Joined" }, &roster.setup.name);
            self.note(format_args!(
                "{verb} {name}'s match: {mode} on {map}. Others can join at {addresses}"
            ));
            if !party.is_playing {
                self.note(app::waiting_for(roster));
            }
            self.told = roster.lines.clone();
        }
        let since = self.told.iter().map(|line| line.tick).max().unwrap_or_default();
        let fresh =
            roster.lines.iter().filter(|line| line.tick >= since && !self.told.contains(line));
        for line in Vec::from_iter(fresh) {
            self.told.drain(..self.told.len().saturating_sub(LINES_REMEMBERED));
            self.told.push_back(line.clone());
            let clock = app::clock(line.tick.as_seconds() as f32);
            self.note(format_args!("[{clock}] {}", app::sentence(line)));
        }
        if party.is_playing && std::mem::replace(&mut self.games, roster.games) != roster.games {
            let (clock, players) =
                (app::clock(party.tick.as_seconds() as f32), roster.players().count());
            let games = roster.games;
            self.note(format_args!(
                "[{clock}] Match {games} is on: {mode} on {map}. Players: {players}"
            ));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_that_has_passed_its_limit_takes_the_place_of_the_one_before() {
        let folder = tempfile::tempdir().unwrap();
        let [log, older] = ["evening.log", "evening.log.1"].map(|name| folder.path().join(name));
        fs::write(&older, "").unwrap();
        File::create(&log).unwrap().set_len(MOST_LOG_BYTES).unwrap();
        let journal = Journal::logged_in(log.clone()).unwrap();
        journal.log("first");
        journal.log("second");
        assert!(fs::read_to_string(older).unwrap().ends_with(" first\n"));
        assert_eq!(fs::read_to_string(log).unwrap().lines().count(), 1);
    }
}
