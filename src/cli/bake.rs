//! `bake`: sources into content, once or on every save.

use std::{error::Error, fmt, path::PathBuf, str::FromStr, sync::mpsc};

use app::{Library, Origin};
use bake::engine::{
    AssetReport, Collected, News, Options, Pipeline, Progress, RemoteUrl, Report, Status, Watcher,
};
use clap::{Args, ValueEnum};
use content::baked::Shelf;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::output::{self, Output, Table};

#[derive(Debug, Args)]
pub(crate) struct Flags {
    /// Writes DIR/base and DIR/cdn [default: the game's own content, in the data folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Bake this asset and what it needs, and lay it over what is there; may be repeated
    #[arg(long, value_name = "ID")]
    only: Vec<String>,
    /// Stay, and bake again whenever a source is saved; --json then prints a line for each bake
    #[arg(long)]
    watch: bool,
    /// Share results through a server that speaks the Bazel HTTP cache protocol
    #[arg(long, value_name = "URL", env = "HULLDOWN_REMOTE_CACHE", hide_env_values = true)]
    remote_cache: Option<Server>,
    /// Do not wait for these; may be repeated
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    relax: Vec<Relax>,
    /// Leave the large mips, which take nearly all of the time, for another bake
    #[arg(long)]
    base_only: bool,
    /// Afterwards, remove the parts that the manifest no longer names
    #[arg(long)]
    collect: bool,
    /// Afterwards, draw contact sheets of the materials and models, and spectrograms of the sounds
    #[arg(long, value_name = "DIR", conflicts_with = "watch")]
    sheets: Option<PathBuf>,
    /// The most threads that compute [default: one on each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// The memory that tasks may take together, in MiB [default: 1500]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..))]
    memory: Option<u32>,
}

/// Empty is none, so that the flag can overrule the variable.
#[derive(Debug, Clone)]
struct Server(Option<RemoteUrl>);

impl FromStr for Server {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        (!text.is_empty()).then(|| text.parse()).transpose().map(Self)
    }
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Relax {
    /// Keep the ambient occlusion that an edited map or model had
    Ao,
    /// Keep the sound that an edited recipe had, or do without
    Audio,
}

impl Flags {
    pub(crate) fn run(self, library: &Library, output: Output) -> Result<(), Box<dyn Error>> {
        if matches!(library.origin, Origin::Baked(_)) {
            return Err("--content is for playing; a bake reads --assets and writes --out".into());
        }
        let usual = library.bake_options(self.out);
        let subject = |relax: &Relax| [bake::OCCLUSION, bake::AUDIO][*relax as usize];
        let options = Options {
            only: self.only,
            remote: self.remote_cache.and_then(|server| server.0),
            relaxed: self.relax.iter().map(subject).collect(),
            is_base_only: self.base_only,
            threads: self.jobs.unwrap_or(0).into(),
            memory_bytes: self.memory.map_or(usual.memory_bytes, |mb| u64::from(mb) << 20),
            ..usual
        };
        let pipeline = Pipeline::new(bake::GENERATORS, options)?;
        if self.watch {
            return watch(pipeline, self.collect, output);
        }

        let bar = Bar::new();
        let mut report = pipeline.bake(&|progress| bar.show(progress))?;
        drop(bar);
        let collected = self.collect.then(|| pipeline.collect());
        if collected == Some(None) {
            report
                .warnings
                .push("nothing was collected: another bake or a game is using the folder".into());
        }
        let summary = Summary::new(&report, collected.flatten());
        summary.note_trouble();
        output.print(&summary, &summary)?;
        if let Some(folder) = self.sheets {
            let count = crate::sheets::draw(pipeline.folder(), &folder)?;
            output::note(format_args!("Sheets drawn into {}: {count}", folder.display()));
        }
        match summary.failed {
            0 => Ok(()),
            count => Err(format!(
                "{count} of {} assets failed; mend them and bake again",
                report.assets.len()
            )
            .into()),
        }
    }
}

/// Ends on Ctrl-C, or if its first bake cannot be done at all.
fn watch(pipeline: Pipeline, collects: bool, output: Output) -> Result<(), Box<dyn Error>> {
    let (end, ended) = mpsc::channel();
    let (interrupt, bar, has_baked) = (end.clone(), Bar::new(), std::sync::Once::new());
    ctrlc::set_handler(move || drop(interrupt.send(Ok(()))))?;
    let tell = move |news: News| match news {
        News::Progress(progress) => bar.show(progress),
        News::Baked { report, waiting, .. } => {
            bar.0.finish_and_clear();
            let summary = Summary::new(report, None);
            summary.note_trouble();
            output.print_line(&summary, &summary).unwrap_or_else(output::note);
            has_baked.call_once(|| {
                output::note(format_args!(
                    "watching, with {waiting} to bake at full size; Ctrl-C ends it"
                ));
            });
        }
        News::Finished { asset, waiting } if asset.is_news() => {
            let time_s = asset.time_ms / 1000.0;
            let report = Report { assets: vec![asset.clone()], time_s, ..Report::default() };
            let (summary, status) = (Summary::new(&report, None), asset.status.id());
            summary.note_trouble();
            let line =
                format!("{}: large parts {status}, in {time_s:.1} s; {waiting} to go", asset.id);
            output.print_line(&summary, line).unwrap_or_else(output::note);
        }
        News::Finished { .. } => {}
        News::Failed(error) if has_baked.is_completed() => {
            output::note(format_args!("error: {error}"))
        }
        News::Failed(error) => drop(end.send(Err(error.to_string()))),
    };
    let _watcher = Watcher::start(pipeline, collects, tell)?;
    Ok(ended.recv()??)
}

/// Shows only on a terminal, and only once the bake has proved long.
pub(crate) struct Bar(ProgressBar);

impl Bar {
    pub(crate) fn new() -> Self {
        let style =
            ProgressStyle::with_template("{prefix} {bar:30} {pos}/{len} {elapsed} {wide_msg}");
        Self(ProgressBar::no_length().with_style(style.expect("the template is fixed")))
    }

    pub(crate) fn show(&self, progress: Progress) {
        if self.0.elapsed().as_millis() > 400 && !self.0.is_finished() {
            self.0.set_prefix(if progress.shelf == Shelf::Base { "base" } else { "cdn " });
            self.0.set_length(progress.total as u64);
            self.0.set_position(progress.done as u64);
            self.0.set_message(progress.id.to_owned());
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

#[derive(Serialize)]
struct Summary<'a> {
    built: usize,
    cached: usize,
    failed: usize,
    time_s: f32,
    removed: &'a [String],
    warnings: &'a [String],
    collected: Option<Collected>,
    assets: &'a [AssetReport],
}

impl<'a> Summary<'a> {
    fn new(report: &'a Report, collected: Option<Collected>) -> Self {
        let [built, cached, failed] =
            [Status::Built, Status::Cached, Status::Failed].map(|it| report.count(it));
        let Report { assets, removed, warnings, time_s } = report;
        Self { built, cached, failed, time_s: *time_s, removed, warnings, collected, assets }
    }

    fn note_trouble(&self) {
        self.warnings.iter().for_each(|warning| output::note(format_args!("warning: {warning}")));
        for AssetReport { id, status, reason, warnings, blocked_by, .. } in self.assets {
            warnings
                .iter()
                .for_each(|warning| output::note(format_args!("warning: {id}: {warning}")));
            if *status == Status::Failed && blocked_by.is_none() {
                output::note(format_args!("error: {reason}"));
            }
        }
    }
}

/// The table leaves out the assets of which there is nothing to say.
impl fmt::Display for Summary<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut table = Table::new(&["asset", "status"], &["ms"]).with_remarks("reason");
        for asset in self.assets.iter().filter(|asset| asset.is_news()) {
            let relaxed = asset.relaxed.iter().map(|subject| format!(" (relaxed: {subject})"));
            let warnings = asset.warnings.iter().map(|warning| format!("; warning: {warning}"));
            let (status, reason) = (asset.status.id(), &asset.reason);
            let (status, reason) = (
                status.to_owned() + &relaxed.collect::<String>(),
                reason.clone() + &warnings.collect::<String>(),
            );
            table.row(&[&asset.id, &status, &format!("{:.0}", asset.time_ms), &reason]);
        }
        self.removed
            .iter()
            .for_each(|id| table.row(&[id, &"removed", &"", &"its source has gone"]));
        if !table.is_empty() {
            writeln!(out, "{table}")?;
        }
        let Self { built, cached, failed, time_s, .. } = self;
        write!(out, "{built} built, {cached} cached, {failed} failed, in {time_s:.2} s.")?;
        self.collected.iter().try_for_each(|Collected { files, bytes }| {
            write!(out, " Collected {files} stale files, {:.1} MB.", *bytes as f64 / 1e6)
        })
    }
}
