//! `bench replay`.

mod crash;
mod seeking;
mod sharing;
mod size;

use std::{
    error::Error,
    fmt,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    process::Command,
    sync::Arc,
};

use app::Library;
use clap::{Args, ValueEnum};
use content::{Class, Skill};
use replay::Heading;
use serde::Serialize;
use session::{Archive, Lineup, Player, Session};
use sim::{Mode, Rules, Stage};

use crate::{output::Output, time};

type Failed = Box<dyn Error>;

#[derive(Debug, Args)]
pub(crate) struct Flags {
    /// Run one part [default: all]
    #[arg(long, value_name = "PART")]
    only: Option<Part>,
    /// For seeking and the crash: a name or a file
    #[arg(long, value_name = "NAME|FILE", default_value = "tundra")]
    map: PathBuf,
    /// The length of the match to seek in; another is ten times as long
    #[arg(long, value_name = "TIME", default_value = "30:00", value_parser = time::parse_duration_s)]
    duration: f32,
    /// How many peers share their tracks
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = clap::value_parser!(u16).range(2..=64))]
    peers: u16,
    /// The length of their match
    #[arg(long, value_name = "TIME", default_value = "2:00", value_parser = time::parse_duration_s)]
    shared_duration: f32,
    /// Measure only seeking, in a replay of your own
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
    /// Record here in real time, and print the time, until killed
    #[arg(long, hide = true)]
    doomed: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Part {
    Size,
    Seeking,
    Crash,
    Sharing,
}

#[derive(Debug, Serialize)]
struct Report {
    size: Option<size::Report>,
    seeking: Option<seeking::Report>,
    crash: Option<crash::Report>,
    sharing: Option<sharing::Report>,
}

pub(super) fn run(flags: &Flags, library: &Library, output: Output) -> Result<(), Failed> {
    if let Some(file) = &flags.file {
        let report = seeking::Report(vec![seeking::probe(file)?]);
        return Ok(output.print(&report, &report)?);
    }
    let stage = library.stage(&flags.map, None)?;
    if let Some(file) = &flags.doomed {
        return crash::play_until_killed(&stage, file);
    }
    let scratch = tempfile::tempdir()?;
    let (folder, wants) = (scratch.path(), |part: Part| flags.only.is_none_or(|only| only == part));
    let peers = flags.peers.into();
    let report = Report {
        size: wants(Part::Size).then(|| size::measure(library, folder)).transpose()?,
        seeking: wants(Part::Seeking)
            .then(|| seeking::measure(&stage, flags.duration, library, folder))
            .transpose()?,
        crash: wants(Part::Crash)
            .then(|| crash::measure(&flags.map, library, folder))
            .transpose()?,
        sharing: wants(Part::Sharing)
            .then(|| sharing::measure(peers, flags.shared_duration, library, folder))
            .transpose()?,
    };
    Ok(output.print(&report, &report)?)
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let parts = [
            self.size.as_ref().map(ToString::to_string),
            self.seeking.as_ref().map(ToString::to_string),
            self.crash.as_ref().map(ToString::to_string),
            self.sharing.as_ref().map(ToString::to_string),
        ];
        write!(out, "{}", Vec::from_iter(parts.into_iter().flatten()).join("\n"))
    }
}

/// Keeps one match in this file, or with none in memory only.
#[derive(Debug)]
struct OneFile(Option<PathBuf>);

impl Archive for OneFile {
    fn create(&self, _: &Heading, _: &str) -> io::Result<Option<(PathBuf, File)>> {
        let path = self.0.clone().filter(|path| !path.exists());
        path.map(|path| Ok((path.clone(), File::create_new(path)?))).transpose()
    }
}

fn kept_in(path: &Path) -> Arc<OneFile> {
    Arc::new(OneFile(Some(path.into())))
}

/// Team deathmatch among normal bots, one of which drives for the player.
fn battle(stage: &Stage, tanks: u32, duration_s: f32) -> Session {
    let player =
        Player { name: "Player".into(), class: Class::Striker, autopilot: Some(Skill::Normal) };
    let lineup = Lineup { player: Some(player), bots: tanks - 1, skills: Some([Skill::Normal; 2]) };
    Session::solo(
        stage.clone(),
        Rules { mode: Mode::Tdm, duration_s, score_limit: None, seed: 1 },
        &lineup,
    )
}

/// This benchmark again, as a process of its own.
fn child(library: &Library) -> io::Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["bench", "replay", "--json", "--data-dir"]).arg(library.data_dir.path());
    Ok(command)
}

fn kb_per_tank_minute(path: &Path) -> Result<f64, Failed> {
    let about = replay::About::read(path)?;
    let tank_minutes = about.seats.len() as f64 * about.duration_s() / 60.0;
    Ok(fs::metadata(path)?.len() as f64 / 1000.0 / tank_minutes)
}
