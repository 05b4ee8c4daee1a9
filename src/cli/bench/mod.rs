//! `bench`: figures measured on this machine.

mod bake;
mod balance;
mod fights;
mod frame;
mod hub;
mod hud;
mod net;
mod replay;
mod speed;
mod stream;

use std::{
    error::Error,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    thread,
    time::Duration,
};

use app::{Catalogue, Feed, Library};
use clap::{Args, Subcommand};
use content::{
    Skill,
    baked::{Folder, Shelf},
};
use indicatif::ParallelProgressIterator;
use rayon::prelude::*;
use session::{Lineup, Session};
use sim::{Mode, Rules, Stage};

use crate::{
    Engine,
    output::{self, Output},
    time,
};

#[derive(Debug, Subcommand)]
pub(crate) enum Bench {
    /// The cost of the rules and bots at 16, 64 and 256 tanks, on one core
    Sim {
        /// A name or a file
        #[arg(long, value_name = "NAME|FILE", default_value = "tundra")]
        map: PathBuf,
        /// Match time to simulate at each size
        #[arg(long, value_name = "TIME", default_value = "2:00", value_parser = time::parse_duration_s)]
        duration: f32,
    },
    /// Focus sets beside equal-rate updates, with real QUIC on simulated links; all of it takes a while
    Net(net::Flags),
    /// The size of replays, jumps and reverse, a crash, and tracks shared over thin links; about four minutes
    Replay(replay::Flags),
    /// Textures over shaped links: sharpness, ping, the GPU's budget and the main thread; ten minutes
    Stream(stream::Flags),
    #[command(hide = true)]
    StreamEnd(stream::ping::EndFlags),
    /// Cold, warm and shared bakes, many small assets beside ninja, and an edit while playing
    Bake(bake::Flags),
    /// The hub beside nginx, each sending parts to wrk; a minute
    Hub(hub::Flags),
    /// The HUD beside the same in bevy_ui and in egui; it needs the game, but no display
    Hud(hud::Flags),
    /// Frame times, CPU, draw calls and memory at each preset; it needs the game, but no display
    Frame(frame::Flags),
    /// Whether each map makes a real fight in each mode: kills, captures, stuck bots
    Fights {
        #[command(flatten)]
        subject: Subject,
        /// Full-length matches for each map and mode
        #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..=1000))]
        matches: u32,
    },
    /// Whether skill wins, and neither a side of a map nor a class does
    Balance {
        #[command(flatten)]
        subject: Subject,
        /// Full-length matches of hard against easy in all, and of equal skill on each map
        #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=10_000))]
        matches: u32,
    },
}

/// What to try, so that authors can measure their own maps and numbers.
#[derive(Debug, Args)]
pub(crate) struct Subject {
    /// A name or a file; may be repeated [default: the built-in maps]
    #[arg(long, value_name = "NAME|FILE")]
    map: Vec<PathBuf>,
    /// Your own copy of tanks.ron
    #[arg(long, value_name = "FILE")]
    tanks: Option<PathBuf>,
}

/// The game's content, once every texture in it is at full size.
fn baked_whole(library: &Library) -> Result<(Arc<Catalogue>, Folder), Box<dyn Error>> {
    let (feed, content) = (Feed::start(library)?, library.content_folder());
    feed.wait_for_catalogue();
    if feed.large_to_come() > 0 {
        output::note("baking every texture at full size first, which takes a few minutes");
    }
    while feed.large_to_come() > 0 {
        thread::sleep(Duration::from_millis(200));
    }
    let catalogue = feed.wait_for_records();
    let has_parts =
        fs::read_dir(content.parts_folder(Shelf::Cdn)).is_ok_and(|mut it| it.next().is_some());
    if !has_parts || catalogue.ids().any(|id| catalogue.large_parts(id).is_none()) {
        return Err("the content lacks its `cdn` parts; give --content a whole bake".into());
    }
    Ok((catalogue, content))
}

impl Bench {
    pub(crate) fn run(
        self,
        library: &Library,
        engine: Option<Engine>,
        output: Output,
    ) -> Result<(), Box<dyn Error>> {
        match self {
            Self::Sim { map, duration } => {
                let report = speed::measure(&library.stage(&map, None)?, duration);
                output.print(&report, &report)?;
            }
            Self::Net(flags) => {
                let report = net::measure(&flags, library)?;
                output.print(&report, &report)?;
            }
            Self::Replay(flags) => replay::run(&flags, library, output)?,
            Self::Bake(bake::Flags { notes: Some(folder), .. }) => {
                let count = bake::bake_notes(&folder)?;
                output.print(&count, &count)?;
            }
            Self::Bake(flags) => {
                let report = bake::measure(&flags, library, engine.is_some())?;
                output.print(&report, &report)?;
            }
            Self::Stream(flags) => {
                let report = stream::measure(&flags, library, engine.is_some())?;
                output.print(&report, &report)?;
            }
            Self::StreamEnd(flags) => flags.run(library)?,
            Self::Hub(flags) => {
                let report = hub::measure(&flags, library)?;
                output.print(&report, &report)?;
            }
            Self::Hud(flags) => {
                let report = hud::measure(flags, library, engine)?;
                output.print(&report, &report)?;
            }
            Self::Frame(flags) => {
                let report = frame::measure(flags, library, engine)?;
                output.print(&report, &report)?;
            }
            Self::Fights { subject, matches } => {
                let report = fights::measure(&subject.stages(library)?, matches);
                output.print(&report, &report)?;
            }
            Self::Balance { subject, matches } => {
                let report = balance::measure(&subject.stages(library)?, matches);
                output.print(&report, &report)?;
            }
        }
        Ok(())
    }
}

impl Subject {
    fn stages(mut self, library: &Library) -> Result<Vec<Stage>, app::Error> {
        if self.map.is_empty() {
            self.map.extend(library.built_in_map_names().map(PathBuf::from));
        }
        self.map.iter().map(|map| library.stage(map, self.tanks.as_deref())).collect()
    }
}

/// A match as the menu would start it, with every seat of the map taken by a bot.
fn full_match(stage: &Stage, mode: Mode, skills: [Skill; 2], seed: u64) -> Session {
    let bots = stage.arena.map.tanks;
    let duration_s = app::Choices::default().duration_s;
    let rules = Rules { mode, duration_s, score_limit: Some(mode.usual_score_limit(bots)), seed };
    Session::solo(stage.clone(), rules, &Lineup { player: None, bots, skills: Some(skills) })
}

/// Runs jobs on every core behind a progress bar, and keeps their order.
fn play_all<J: Sync, R: Send>(jobs: &[J], play: impl Fn(&J) -> R + Sync) -> Vec<R> {
    jobs.par_iter().with_max_len(1).progress().map(&play).collect()
}

fn make_folder(folder: &Path) -> Result<(), String> {
    fs::create_dir_all(folder)
        .map_err(|error| format!("{} cannot be made: {error}", folder.display()))
}

/// The value below which `share` of a sorted list lies.
fn percentile(sorted: &[f32], share: f32) -> Option<f32> {
    sorted.get((sorted.len().saturating_sub(1) as f32 * share).round() as usize).copied()
}
