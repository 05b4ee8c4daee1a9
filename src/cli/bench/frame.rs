//! `bench frame`: its flags and its report. The measuring needs the engine, and is in `game`.

use std::{collections::BTreeMap, error::Error, fmt, path::PathBuf};

use app::{FrameRun, FrameTrial, Graphics, Library, MB};
use clap::{Args, ValueEnum};
use indicatif::ProgressBar;
use serde::Serialize;

use super::{make_folder, percentile};
use crate::{Engine, output::Table, replay::parse_size};

/// The map of each replay, which has a bot in every seat.
const MAPS: [(&str, u32); 2] = [("quarry", 16), ("tundra", 64)];
const REPLAY_S: f32 = 55.0;

#[derive(Debug, Args)]
pub(crate) struct Flags {
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    size: (u32, u32),
    /// Frames over the 20 s of each replay, from 20 to 100000 [default: 1200, or 24 if drawn in software]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(20..=100_000))]
    frames: Option<u32>,
    /// One preset; may be repeated [default: all]
    #[arg(long, value_name = "PRESET")]
    only: Vec<Preset>,
    /// Saves a few frames of each run, which slows those frames
    #[arg(long, value_name = "DIR")]
    pictures: Option<PathBuf>,
    /// Counts draw calls and drops them, to time the CPU's work with no software renderer on its cores
    #[arg(long, conflicts_with = "pictures")]
    skip_draws: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
enum Preset {
    Low,
    Medium,
    High,
}

#[derive(Debug, Serialize)]
pub(super) struct Report {
    reference_fps: f64,
    presets: BTreeMap<Preset, Battles>,
    adapter: String,
    size: [u32; 2],
    frames: usize,
    skips_draws: bool,
}

#[derive(Debug, Serialize)]
struct Battles {
    #[serde(flatten)]
    usual: Figures,
    crowd: Figures,
}

#[derive(Debug, Serialize)]
struct Figures {
    fps: f64,
    tanks: u32,
    frame_ms: Spread,
    /// All the game's own systems.
    own_cpu_ms: Spread,
    /// The median of each set of those.
    cpu_ms: BTreeMap<&'static str, f64>,
    engine_cpu_ms: f64,
    draw_calls: f64,
    late_pipelines: usize,
    texture_bytes: u64,
    resident_bytes: Option<u64>,
}

#[derive(Debug, Serialize)]
struct Spread {
    median: f64,
    p95: f64,
    p99: f64,
    worst: f64,
}

impl Spread {
    fn of(values: &[f32]) -> Self {
        let mut sorted = values.to_vec();
        sorted.sort_by(f32::total_cmp);
        let [median, p95, p99, worst] = [0.5, 0.95, 0.99, 1.0]
            .map(|share| rounded(percentile(&sorted, share).unwrap_or_default()));
        Self { median, p95, p99, worst }
    }
}

fn rounded(value: f32) -> f64 {
    (f64::from(value) * 1000.0).round() / 1000.0
}

fn fps(frame_ms: &[f32]) -> f64 {
    rounded(frame_ms.len() as f32 * 1000.0 / frame_ms.iter().sum::<f32>())
}

impl Figures {
    fn of(run: &FrameRun, tanks: u32) -> Self {
        let own = |frame: usize| run.set_ms.iter().map(|(_, times)| times[frame]).sum::<f32>();
        Self {
            fps: fps(&run.frame_ms),
            tanks,
            frame_ms: Spread::of(&run.frame_ms),
            own_cpu_ms: Spread::of(&Vec::from_iter((0..run.frame_ms.len()).map(own))),
            cpu_ms: run
                .set_ms
                .iter()
                .map(|(name, times)| (*name, Spread::of(times).median))
                .collect(),
            engine_cpu_ms: Spread::of(&run.engine_ms).median,
            draw_calls: Spread::of(&run.draw_calls).median,
            late_pipelines: run.late_pipelines,
            texture_bytes: run.texture_bytes,
            resident_bytes: run.resident_bytes,
        }
    }
}

pub(super) fn measure(
    flags: Flags,
    library: &Library,
    engine: Option<Engine>,
) -> Result<Report, Box<dyn Error>> {
    let engine =
        engine.ok_or("`bench frame` draws, so it needs the game: run `hulldown bench frame`")?;
    let Flags { size, frames, only, pictures, skip_draws } = flags;
    pictures.as_deref().map_or(Ok(()), make_folder)?;
    let wanted = Preset::value_variants().iter().copied();
    let presets = Vec::from_iter(wanted.filter(|preset| only.is_empty() || only.contains(preset)));
    let folder = tempfile::tempdir()?;
    let record = |(map, _)| library.record_bots(map, REPLAY_S, &folder.path().join(map));
    let trial = FrameTrial {
        size: size.into(),
        frames,
        presets: presets.iter().map(|&preset| Graphics::ALL[preset as usize + 1]).collect(),
        replays: MAPS.into_iter().map(record).collect::<Result<_, _>>()?,
        pictures,
        skips_draws: skip_draws,
    };
    let progress = ProgressBar::new((presets.len() * MAPS.len()) as u64);
    let results = (engine.bench_frame)(library, &trial, &|| progress.inc(1));
    progress.finish_and_clear();
    let results = results?;
    let battles = |(index, preset): (usize, Preset)| {
        let [usual, crowd] = [0, 1].map(|map| Figures::of(&results.runs[map][index], MAPS[map].1));
        (preset, Battles { usual, crowd })
    };
    Ok(Report {
        reference_fps: fps(&results.reference_ms),
        presets: presets.into_iter().enumerate().map(battles).collect(),
        frames: results.reference_ms.len(),
        adapter: results.adapter,
        size: trial.size,
        skips_draws: trial.skips_draws,
    })
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let runs =
            self.presets.iter().flat_map(|(preset, it)| [(preset, &it.usual), (preset, &it.crowd)]);
        let titles = [
            "tanks",
            "fps",
            "× bare",
            "median ms",
            "p95",
            "p99",
            "worst",
            "draws",
            "late shaders",
            "textures MB",
            "process MB",
        ];
        let sets = runs.clone().take(1).flat_map(|(_, it)| it.cpu_ms.keys().copied());
        let cpu_titles =
            Vec::from_iter(["tanks", "own", "worst"].into_iter().chain(sets).chain(["engine"]));
        let mut tables = [Table::new(&["preset"], &titles), Table::new(&["preset"], &cpu_titles)];
        for (preset, run) in runs {
            let Spread { median, p95, p99, worst } = run.frame_ms;
            let counts = [run.draw_calls as u64, run.late_pipelines as u64, run.texture_bytes / MB];
            let frames =
                [format!("{:.1}", run.fps), format!("{:.2}", run.fps / self.reference_fps)]
                    .into_iter()
                    .chain([median, p95, p99, worst].map(|ms| format!("{ms:.1}")))
                    .chain(counts.map(|count| count.to_string()))
                    .chain([run
                        .resident_bytes
                        .map_or("-".into(), |bytes| (bytes / MB).to_string())]);
            let cpu = [run.own_cpu_ms.median, run.own_cpu_ms.worst]
                .into_iter()
                .chain(run.cpu_ms.values().copied());
            let cpu = cpu.chain([run.engine_cpu_ms]).map(|ms| format!("{ms:.2}"));
            for (table, cells) in
                tables.iter_mut().zip([Vec::from_iter(frames), Vec::from_iter(cpu)])
            {
                let head = [format!("{preset:?}").to_lowercase(), run.tanks.to_string()];
                table.row(&Vec::from_iter(
                    head.iter().chain(&cells).map(|it| it as &dyn fmt::Display),
                ));
            }
        }
        let (Self { adapter, size: [width, height], frames, reference_fps, .. }, [times, cpu]) =
            (self, tables);
        let skipped = if self.skips_draws { ", with no draw call made" } else { "" };
        write!(
            out,
            "{frames} frames of {width}x{height} on {adapter}{skipped}. A bare scene runs at {reference_fps:.1} a second.\n\n\
             {times}\nMedian milliseconds of CPU a frame: the game's own systems, each set of them, and the engine's with its waits for the GPU.\n\n{cpu}"
        )
    }
}
