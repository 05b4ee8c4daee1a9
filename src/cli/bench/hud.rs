//! `bench hud`: its flags and its report. The measuring needs the engine, and is in `hud_bench`.

use std::{collections::BTreeMap, error::Error, fmt, path::PathBuf};

use app::{Contender, HudRun, HudTrial, Library};
use clap::Args;
use indicatif::ProgressBar;
use serde::Serialize;

use super::{make_folder, percentile};
use crate::{Engine, output::Table};

#[derive(Debug, Args)]
pub(crate) struct Flags {
    /// Frames in each scenario, from 12 to 3600
    #[arg(long, value_name = "N", default_value_t = 120, value_parser = clap::value_parser!(u32).range(12..=3600))]
    frames: u32,
    /// Times to run it all, up to 99; each frame counts at its median over the runs
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..=99))]
    runs: u32,
    /// Saves what each contender drew in each scenario
    #[arg(long, value_name = "DIR")]
    pictures: Option<PathBuf>,
}

#[derive(Debug, Serialize)]
pub(super) struct Report {
    frames: u32,
    runs: u32,
    scenarios: Vec<Scenario>,
}

#[derive(Debug, Serialize)]
struct Scenario {
    name: &'static str,
    /// By keys such as `ours_us`, `egui_p99_us` and `bevy_ui_worst_us`.
    #[serde(flatten)]
    micros: BTreeMap<String, f64>,
}

/// Each a title, a key's ending, and a percentile, which the mean has none of.
const FIGURES: [(&str, &str, Option<f32>); 4] = [
    ("median", "", Some(0.5)),
    ("mean", "_mean", None),
    ("p99", "_p99", Some(0.99)),
    ("worst", "_worst", Some(1.0)),
];

fn key(contender: Contender, suffix: &str) -> String {
    format!("{}{suffix}_us", contender.id())
}

pub(super) fn measure(
    flags: Flags,
    library: &Library,
    engine: Option<Engine>,
) -> Result<Report, Box<dyn Error>> {
    let engine =
        engine.ok_or("`bench hud` draws, so it needs the game: run `hulldown bench hud`")?;
    let Flags { frames, runs, pictures } = flags;
    pictures.as_deref().map_or(Ok(()), make_folder)?;
    let progress = ProgressBar::new(u64::from(runs) * Contender::ALL.len() as u64);
    let trial = HudTrial { frames: frames as usize, runs: runs as usize, pictures };
    let results = (engine.bench_hud)(library, &trial, &|| progress.inc(1));
    progress.finish_and_clear();
    Ok(Report { frames, runs, scenarios: summarise(&results?) })
}

fn summarise(runs: &[HudRun]) -> Vec<Scenario> {
    let mut scenarios: Vec<Scenario> = Vec::new();
    for HudRun { scenario: name, contender, micros } in runs {
        let alike = runs.iter().filter(|run| (run.scenario, run.contender) == (name, *contender));
        // A frame that is slow in one run only was interrupted; one that is dear is slow in all.
        let at_its_median = |frame: usize| figure(alike.clone().map(|run| run.micros[frame]), 0.5);
        let frames = Vec::from_iter((0..micros.len()).map(at_its_median));
        let place = scenarios.iter().position(|it| it.name == *name).unwrap_or_else(|| {
            scenarios.push(Scenario { name, micros: BTreeMap::new() });
            scenarios.len() - 1
        });
        for (_, suffix, share) in FIGURES {
            let mean = frames.iter().sum::<f32>() / frames.len() as f32;
            let value = share.map_or(mean, |share| figure(frames.iter().copied(), share));
            let tenths = (f64::from(value) * 10.0).round();
            scenarios[place].micros.insert(key(*contender, suffix), tenths / 10.0);
        }
    }
    scenarios
}

fn figure(values: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut sorted = Vec::from_iter(values);
    sorted.sort_by(f32::total_cmp);
    percentile(&sorted, share).unwrap_or_default()
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut table = Table::new(
            &["scenario", ""],
            &["ours", "bevy_ui", "egui", "times cheaper", "whole HUD"],
        );
        for (scenario, (name, suffix, _)) in
            self.scenarios.iter().flat_map(|it| FIGURES.map(|figure| (it, figure)))
        {
            let micros = Contender::ALL.map(|contender| scenario.micros[&key(contender, suffix)]);
            let gain = format!("{:.1}", micros[1].min(micros[2]) / micros[0]);
            let [ours, bevy_ui, egui, whole] = micros.map(|micros| format!("{micros:.0}"));
            let title = if suffix.is_empty() { scenario.name } else { "" };
            table.row(&[&title, &name, &ours, &bevy_ui, &egui, &gain, &whole]);
        }
        write!(
            out,
            "Microseconds of CPU a frame, with 64 tanks, from binding to buffers ready.\n\n{table}"
        )
    }
}
