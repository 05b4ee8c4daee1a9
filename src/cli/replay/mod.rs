//! The `replay` commands, and the flags of `watch` and `export`.

mod dump;
mod flags;
mod info;
mod stats;
mod verify;

use std::{
    error::Error,
    path::{Path, PathBuf},
};

use app::{HubLink, Library, match_span_s};
use clap::Subcommand;
pub(crate) use flags::{ExportFlags, WatchFlags, parse_size};
use replay::{About, Replay};
use serde_json::json;
use sim::TankId;

use crate::{
    output::{self, Output},
    time::parse_time_s,
};

#[derive(Debug, Subcommand)]
pub(crate) enum Tool {
    /// Print what a replay is of, its scoreboard, its highlights and anything that it lacks
    Info { file: PathBuf },
    /// Print where every tank is at one time
    State {
        file: PathBuf,
        /// From the replay's start, as 90, 90.5 or 1:30
        #[arg(long, value_name = "TIME", value_parser = parse_time_s)]
        at: f64,
    },
    /// Print every fact, tick by tick; with --json, as JSON Lines
    Dump(dump::Flags),
    /// Print accuracy, damage by armour zone and where the match was fought
    Stats {
        file: PathBuf,
        /// Also draw the heat map as a picture
        #[arg(long, value_name = "FILE.png")]
        heat_map: Option<PathBuf>,
    },
    /// Check the checksums, and then look for impossible speeds, fire rates and hits
    Verify { file: PathBuf },
    /// Save part of a replay as a replay of its own
    Clip {
        file: PathBuf,
        /// As 90, 90.5 or 1:30 [default: the start]
        #[arg(long, value_name = "TIME", value_parser = parse_time_s)]
        from: Option<f64>,
        /// [default: the end]
        #[arg(long, value_name = "TIME", value_parser = parse_time_s)]
        to: Option<f64>,
        /// A file that does not exist yet
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Join several players' replays of one match, with each tank as its owner recorded it
    Merge {
        /// The result is from the point of view of the first
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// A file that does not exist yet
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Upload a replay to a hub's library
    Share {
        file: PathBuf,
        /// The organiser's link, or the address of a hub whose match you have sat in [default: the
        /// last match's hub]
        #[arg(long, value_name = "LINK")]
        to: Option<HubLink>,
    },
}

impl Tool {
    fn files(&mut self) -> &mut [PathBuf] {
        match self {
            Self::Merge { files, .. } => files,
            Self::Info { file }
            | Self::State { file, .. }
            | Self::Dump(dump::Flags { file, .. })
            | Self::Stats { file, .. }
            | Self::Verify { file }
            | Self::Clip { file, .. }
            | Self::Share { file, .. } => std::slice::from_mut(file),
        }
    }

    pub(crate) fn run(mut self, library: &Library, output: Output) -> Result<(), Box<dyn Error>> {
        for file in self.files() {
            *file = library.replay_file(file)?;
        }
        match self {
            Self::Info { file } => info::summary(&file, output),
            Self::State { file, at } => info::state(&file, at, output),
            Self::Dump(flags) => flags.run(output),
            Self::Stats { file, heat_map } => {
                stats::run(&file, heat_map.as_deref(), library.assets, output)
            }
            Self::Verify { file } => verify::run(&file, output),
            Self::Clip { file, from, to, out } => {
                let source = Replay::open(&file)?;
                warn_of_gaps(&file, source.about());
                replay::clip(&file, match_span_s(source.about(), from, to)?, &out)?;
                info::written(&out, output)
            }
            Self::Merge { files, out } => {
                for file in &files {
                    warn_of_gaps(file, &About::read_checked(file)?);
                }
                replay::merge(&files, &out)?;
                info::written(&out, output)
            }
            Self::Share { file, to } => {
                let last = HubLink::last(&library.data_dir);
                let hub = to.map(|to| to.or_as_before(last.clone())).or(last);
                let url = hub
                    .ok_or("no match has been joined from here; name a hub with --to")?
                    .share(&file)?;
                Ok(output.print(&json!({ "url": url }), format_args!("Shared at {url}"))?)
            }
        }
    }
}

fn warn_of_gaps(file: &Path, about: &About) {
    if !about.is_complete {
        let missing = about.missing.join(" ");
        output::note(format_args!("warning: {} is incomplete. {missing}", file.display()));
    }
}

fn name_of(tank: TankId, about: &About) -> String {
    about.seat(tank).map_or_else(|| format!("#{}", tank.0), |seat| seat.name.to_string())
}

/// For JSON, in which an `f32` would show its error as a dozen more digits.
fn rounded(value: impl Into<f64>) -> f64 {
    (value.into() * 1000.0).round() / 1000.0 + 0.0
}
