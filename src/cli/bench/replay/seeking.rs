//! Opening, jumping and playing both ways. Each file is measured in a new process, so that its
//! memory is its own.

use std::{fmt, fs, hint::black_box, path::Path, process::Stdio, time::Instant};

use app::Library;
use replay::Replay;
use serde::{Deserialize, Serialize};
use sim::{Random, Stage};

use super::{Failed, battle, child, kept_in};
use crate::{
    bench::{bake::process::usage, percentile},
    output::{self, Table},
};

const TANKS: u32 = 64;
const OPENINGS: usize = 5;
const JUMPS: usize = 2000;
const FRAMES_PER_S: f64 = 60.0;
/// How much of the match is played each way.
const PLAYED_S: f64 = 120.0;
const FASTEST: f64 = 16.0;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Report(pub Vec<Probe>);

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Probe {
    tanks: usize,
    duration_s: f64,
    file_mb: f64,
    /// The median, with the arena built.
    open_ms: f32,
    jump_ms: f32,
    jump_p99_ms: f32,
    /// The baseline: every frame from the start to the middle, where the average jump lands, at
    /// the highest speed and with no waiting between frames.
    play_there_ms: f64,
    /// For a frame, at normal speed and at the highest.
    forward_us: [f64; 2],
    reverse_us: [f64; 2],
    /// Of the whole process. It is known only on Linux.
    peak_mb: Option<f64>,
}

pub(super) fn measure(
    stage: &Stage,
    duration_s: f32,
    library: &Library,
    folder: &Path,
) -> Result<Report, Failed> {
    let mut probes = Vec::new();
    for duration_s in [duration_s, duration_s * 10.0] {
        output::note(format_args!("Recording {} of {TANKS} tanks", app::clock(duration_s)));
        let path = folder.join(format!("seeking-{duration_s}"));
        battle(stage, TANKS, duration_s).recorded_in(kept_in(&path)).play_out(|_| {});
        let said = child(library)?.arg("--file").arg(&path).stderr(Stdio::inherit()).output()?;
        let report = serde_json::from_slice::<Report>(&said.stdout);
        probes.extend(report.or(Err("seeking failed, for the reason above"))?.0);
    }
    Ok(Report(probes))
}

fn time_ms<T>(work: impl FnOnce() -> T) -> f32 {
    let started = Instant::now();
    let _result = black_box(work());
    started.elapsed().as_secs_f32() * 1000.0
}

/// Every frame is through a tank's eyes, which is the dearer kind.
pub(super) fn probe(path: &Path) -> Result<Probe, Failed> {
    let mut openings = [(); OPENINGS].map(|()| time_ms(|| Replay::open(path)));
    openings.sort_by(f32::total_cmp);
    let mut replay = Replay::open(path)?;
    let about = replay.about().clone();
    let (start_s, duration_s) = (*about.span_s.start(), about.duration_s());
    let viewer = about.own_tank.or(about.seats.first().map(|seat| seat.id));

    let mut random = Random::new(1, 0);
    let times = (0..JUMPS).map(|_| start_s + duration_s * f64::from(random.between(0.0, 1.0)));
    let mut jumps = Vec::from_iter(times.map(|time_s| time_ms(|| replay.frame(time_s, viewer))));
    jumps.sort_by(f32::total_cmp);
    drop(replay);

    // With nothing read yet. It gives the time of all the frames, and their count.
    let play = |from_s: f64, length_s: f64, speed: f64| -> Result<(f64, f64), Failed> {
        let (mut replay, count) =
            (Replay::open(path)?, (length_s * FRAMES_PER_S / speed.abs()).ceil());
        let times = (0..count as u32).map(|frame| from_s + f64::from(frame) * speed / FRAMES_PER_S);
        let all_ms =
            time_ms(|| times.for_each(|time_s| drop(black_box(replay.frame(time_s, viewer)))));
        Ok((all_ms.into(), count.max(1.0)))
    };
    let (middle_s, played_s) = (start_s + duration_s / 2.0, PLAYED_S.min(duration_s / 2.0));
    let frame_us = |from_s: f64, speed: f64| {
        play(from_s, played_s, speed).map(|(all_ms, count)| all_ms * 1000.0 / count)
    };
    Ok(Probe {
        tanks: about.seats.len(),
        duration_s,
        file_mb: fs::metadata(path)?.len() as f64 / 1e6,
        open_ms: openings[OPENINGS / 2],
        jump_ms: jumps.iter().sum::<f32>() / JUMPS as f32,
        jump_p99_ms: percentile(&jumps, 0.99).unwrap_or_default(),
        play_there_ms: play(start_s, duration_s / 2.0, FASTEST)?.0,
        forward_us: [frame_us(middle_s, 1.0)?, frame_us(middle_s, FASTEST)?],
        reverse_us: [
            frame_us(middle_s + played_s, -1.0)?,
            frame_us(middle_s + played_s, -FASTEST)?,
        ],
        peak_mb: usage(std::process::id()).map(|(_, peak_bytes)| peak_bytes as f64 / 1e6),
    })
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let titles = Vec::from_iter(
            self.0
                .iter()
                .map(|it| format!("{} of {} tanks", app::clock(it.duration_s as f32), it.tanks)),
        );
        let mut table = Table::new(&[""], &Vec::from_iter(titles.iter().map(String::as_str)));
        let mut row = |title: &str, cell: fn(&Probe) -> String| {
            let cells =
                Vec::from_iter([title.to_owned()].into_iter().chain(self.0.iter().map(cell)));
            table.row(&Vec::from_iter(cells.iter().map(|cell| cell as &dyn fmt::Display)));
        };
        row("file, MB", |it| format!("{:.1}", it.file_mb));
        row("opening, ms", |it| format!("{:.0}", it.open_ms));
        row("a random jump, ms", |it| format!("{:.2}", it.jump_ms));
        row("at p99, ms", |it| format!("{:.2}", it.jump_p99_ms));
        row("playing there at 16×, ms", |it| format!("{:.0}", it.play_there_ms));
        row("which is this many jumps", |it| {
            format!("{:.0}", it.play_there_ms / f64::from(it.jump_ms))
        });
        row("a frame forward, µs", |it| format!("{:.0}", it.forward_us[0]));
        row("in reverse, µs", |it| format!("{:.0}", it.reverse_us[0]));
        row("forward at 16×, µs", |it| format!("{:.0}", it.forward_us[1]));
        row("in reverse at 16×, µs", |it| format!("{:.0}", it.reverse_us[1]));
        row("most memory, MB", |it| it.peak_mb.map_or("-".into(), |mb| format!("{mb:.1}")));
        write!(out, "Seeking, to a ready frame.\n\n{table}")
    }
}
