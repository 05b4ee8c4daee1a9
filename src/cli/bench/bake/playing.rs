//! The real game in its window: its first launch, and a material edited while it plays.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::Stdio,
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use super::{Case, Failed, Report, hulldown, median, process::Owned};
use crate::output;

const PATIENCE: Duration = Duration::from_secs(600);
/// The floor of the default map.
const EDITED: &str = "materials/ochre_soil";
const EDITS: u32 = 3;

struct Log(Receiver<(Instant, String)>);

impl Log {
    /// When the game next logged a line that has `text`, in milliseconds from `since`.
    fn wait_for(&self, text: &str, since: Instant) -> Result<f64, String> {
        let mut last = String::new();
        while let Ok((at, line)) = self.0.recv_timeout(PATIENCE.saturating_sub(since.elapsed())) {
            if at >= since && line.contains(text) {
                return Ok(at.duration_since(since).as_secs_f64() * 1000.0);
            }
            last = line;
        }
        Err(format!("the game never logged `{text}`; it last said: {last}"))
    }
}

pub(super) fn measure(folder: &Path, report: &mut Report) -> Result<(), Failed> {
    output::note("launching the game with an empty data folder; leave its window alone");
    let mut command = hulldown(&folder.join("data"))?;
    command.args(["play", "--seed", "1", "--assets"]).arg(folder.join("assets"));
    // A first launch has no shaders in Mesa's cache either.
    command.envs([
        ("RUST_LOG", "error,game=debug"),
        ("NO_COLOR", "1"),
        ("MESA_SHADER_CACHE_DISABLE", "true"),
    ]);
    let launched = Instant::now();
    let mut game = Owned(command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?);
    let (lines, log) = mpsc::channel();
    let stderr = BufReader::new(game.0.stderr.take().ok_or("the game has no log")?);
    thread::spawn(move || {
        stderr.lines().map_while(Result::ok).try_for_each(|it| lines.send((Instant::now(), it)))
    });
    let log = Log(log);
    match log.wait_for("phase=battle", launched) {
        Ok(time_ms) => report.cases.push(Case::timed("first launch to a drivable tank", time_ms)),
        Err(cause) => {
            report.skipped.push(format!("playing: {cause}"));
            return Ok(());
        }
    }

    let file = folder.join(format!("assets/{EDITED}.ron"));
    let recipe = fs::read_to_string(&file)?;
    let digits = recipe.find("\"#").ok_or("the edited material has no colour")? + 2;
    let (mut shown, mut sharp) = (Vec::new(), Vec::new());
    for edit in 0..EDITS {
        let colour = format!("{:06x}", 0x2040c0 + edit * 0x400000);
        let saved = Instant::now();
        fs::write(&file, [&recipe[..digits], &colour, &recipe[digits + 6..]].concat())?;
        shown.push(log.wait_for(&format!("drawn={EDITED} edition={} ", edit + 2), saved)?);
        sharp
            .push(log.wait_for(&format!("drawn={EDITED} edition={} sharp=true", edit + 2), saved)?);
    }
    report.cases.push(Case::timed("a material edited while playing: on screen", median(shown)));
    report
        .cases
        .push(Case::timed("a material edited while playing: at full sharpness", median(sharp)));
    Ok(())
}
