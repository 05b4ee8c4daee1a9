//! `replay dump`: a line for each fact. The text and the JSON have the same kinds and fields.

mod lines;

use std::{
    error::Error,
    io::{self, BufWriter, Write},
    path::PathBuf,
};

use app::{exact_clock, match_span_s, tank_named};
use clap::Args;
use replay::Entry;
use replay::Replay;
use serde_json::Value;
use sim::{Tick, What};

use self::lines::{Describer, Line};
use super::{rounded, warn_of_gaps};
use crate::{output::Output, time::parse_time_s};

#[derive(Debug, Args)]
pub(crate) struct Flags {
    pub(super) file: PathBuf,
    /// As 90, 90.5 or 1:30 [default: the start]
    #[arg(long, value_name = "TIME", value_parser = parse_time_s)]
    from: Option<f64>,
    /// [default: the end]
    #[arg(long, value_name = "TIME", value_parser = parse_time_s)]
    to: Option<f64>,
    /// Only the lines that are about this tank
    #[arg(long, value_name = "NAME")]
    tank: Option<String>,
    /// Leave out the tanks' states and what they see, which are most of it
    #[arg(long)]
    events: bool,
}

impl Flags {
    pub(super) fn run(self, output: Output) -> Result<(), Box<dyn Error>> {
        let replay = Replay::open(&self.file)?;
        let about = replay.about();
        warn_of_gaps(&self.file, about);
        let is_whole = self.from.is_none() && self.to.is_none();
        let span_s =
            if is_whole { about.span_s.clone() } else { match_span_s(about, self.from, self.to)? };
        let tank = self.tank.map(|name| tank_named(about, &name)).transpose()?;
        let (describer, mut out) = (Describer::new(&replay), BufWriter::new(io::stdout().lock()));
        let is_wanted = |(tick, entry): &(Tick, Entry)| {
            let is_routine = matches!(entry, Entry::State { .. } | Entry::Sight(_));
            tick.as_seconds() >= *span_s.start() && !(self.events && is_routine)
        };
        let entries = replay.walk().take_while(|(tick, _)| tick.as_seconds() <= *span_s.end());
        let written = entries.filter(is_wanted).try_for_each(|(tick, entry)| {
            let line = describer.line(&entry);
            if tank.is_some_and(|tank| !line.tanks.contains(&tank)) || is_told_as_a_change(&entry) {
                return Ok(());
            }
            let time_s = tick.as_seconds() - about.span_s.start();
            if output.json {
                line.write_json(tick, time_s, &mut out)
            } else {
                line.write_text(tick, time_s, &mut out)
            }
        });
        match written.and_then(|()| out.flush()) {
            // The reader, such as `head`, has all that it wanted.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            result => Ok(result.map_err(|error| format!("cannot print the dump: {error}"))?),
        }
    }
}

/// A ruling that adds nothing to the change that it makes.
fn is_told_as_a_change(entry: &Entry) -> bool {
    use sim::Ruling::{CoordinatorChanged, FlagChanged, PadTaken, Scored};
    matches!(entry, Entry::Event(sim::Event { what: What::Ruled { ruling, .. }, .. })
        if !matches!(ruling, CoordinatorChanged { .. } | FlagChanged { .. } | PadTaken { .. } | Scored(_)))
}

impl Line {
    fn write_json(&self, tick: Tick, time_s: f64, out: &mut impl Write) -> io::Result<()> {
        write!(out, r#"{{"tick":{},"time_s":{},"kind":"{}""#, tick.0, rounded(time_s), self.kind)?;
        self.fields.iter().try_for_each(|(key, value)| write!(out, r#","{key}":{value}"#))?;
        writeln!(out, "}}")
    }

    fn write_text(&self, tick: Tick, time_s: f64, out: &mut impl Write) -> io::Result<()> {
        write!(out, "{:>8} {:>6}  {:<11}", exact_clock(time_s), tick.0, self.kind)?;
        for (key, value) in self.fields.iter().filter(|(_, value)| !value.is_null()) {
            match value {
                Value::String(word) if word.chars().all(char::is_alphanumeric) => {
                    write!(out, " {key}={word}")?
                }
                _ => write!(out, " {key}={value}")?,
            }
        }
        writeln!(out)
    }
}
