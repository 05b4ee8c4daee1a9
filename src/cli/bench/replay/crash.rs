//! What is lost when a game is killed outright.

use std::{
    fmt,
    io::{self, BufRead, BufReader, Write},
    path::Path,
    process::Stdio,
    thread,
    time::Duration,
};

use app::Library;
use replay::Replay;
use serde::Serialize;
use session::{Driver, Playable};
use sim::Stage;

use super::{Failed, battle, child, kept_in};
use crate::bench::bake::process::Owned;

const TANKS: u32 = 32;
/// At several places within a second, the worst among them.
const KILLED_AT_S: [f64; 4] = [2.2, 2.5, 2.75, 2.96];

#[derive(Debug, Serialize)]
pub(super) struct Report {
    /// From the last frame of each file to the last that its game showed.
    lost_s: Vec<f64>,
}

pub(super) fn measure(map: &Path, library: &Library, folder: &Path) -> Result<Report, Failed> {
    let kill_at = |time_s: f64| {
        let (path, mut command) = (folder.join(format!("killed-{time_s}")), child(library)?);
        command.arg("--map").arg(map).arg("--doomed").arg(&path).stdout(Stdio::piped());
        let mut game = Owned(command.spawn()?);
        let mut shown_s = 0.0;
        for line in BufReader::new(game.0.stdout.take().ok_or("the game has no output")?).lines() {
            shown_s = line?.parse().unwrap_or(shown_s);
            if shown_s >= time_s {
                game.0.kill()?;
            }
        }
        let mut replay = Replay::open(&path)?;
        Ok(shown_s - replay.frame(f64::MAX, None).time_s)
    };
    Ok(Report { lost_s: KILLED_AT_S.into_iter().map(kill_at).collect::<Result<_, Failed>>()? })
}

/// It also ends if nobody is reading.
pub(super) fn play_until_killed(stage: &Stage, path: &Path) -> Result<(), Failed> {
    let session = battle(stage, TANKS, 60.0).recorded_in(kept_in(path));
    let driver = Driver::start(Playable::Solo(Box::new(session)))?;
    driver.set_paused(false);
    while let Some(frame) = driver.frame(stage) {
        writeln!(io::stdout(), "{}", frame.time_s)?;
        thread::sleep(Duration::from_millis(5));
    }
    Ok(())
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let lost = Vec::from_iter(self.lost_s.iter().map(|lost_s| format!("{lost_s:.2} s")));
        writeln!(out, "Solo games that were killed outright lost {}.", lost.join(", "))
    }
}
