//! `bench bake`. Every figure is of a whole process, from its start to its exit or to a line of its
//! log, in scratch folders that hold a copy of the assets.

mod many;
pub(super) mod nginx;
mod playing;
pub(super) mod process;

use std::{
    env,
    error::Error,
    fmt, fs,
    path::{Path, PathBuf},
    process::Command,
    time::SystemTime,
};

use app::{Library, Origin};
use clap::{Args, ValueEnum};
use serde::Serialize;

pub(super) use self::many::bake_notes;
use self::{nginx::Nginx, process::Baked};
use crate::output::{self, Table};

type Failed = Box<dyn Error>;

/// Runs of a quick case, of which the median is given.
const REPEATS: usize = 11;

#[derive(Debug, Args)]
pub(crate) struct Flags {
    /// Measure only these; may be repeated
    #[arg(long, value_name = "PART", value_delimiter = ',')]
    pub only: Vec<Part>,
    /// Bakes the many small assets in this folder; `many` runs it as a process of its own
    #[arg(long, hide = true)]
    pub notes: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Part {
    /// Everything from cold, then unchanged, touched, copied, and from nginx
    Game,
    /// 1,000 and 10,000 small assets, unchanged, beside ninja
    Many,
    /// The first launch, and an edit while playing; needs the game's binary and a display
    Playing,
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct Report {
    cases: Vec<Case>,
    /// Each says why.
    skipped: Vec<String>,
}

#[derive(Debug, Default, Serialize)]
struct Case {
    name: String,
    time_ms: f64,
    /// Of ninja, on the same graph.
    baseline_ms: Option<f64>,
    built: Option<u64>,
    cores_busy: Option<f64>,
    peak_mb: Option<f64>,
    base_mb: Option<f64>,
    cdn_mb: Option<f64>,
}

impl Case {
    fn timed(name: &str, time_ms: f64) -> Self {
        Self { name: name.into(), time_ms, ..Self::default() }
    }

    fn baked(name: &str, baked: &Baked) -> Self {
        Self { built: Some(baked.built), ..Self::timed(name, baked.time_ms) }
    }
}

pub(super) fn measure(
    flags: &Flags,
    library: &Library,
    has_window: bool,
) -> Result<Report, Failed> {
    let scratch = tempfile::Builder::new().prefix("hulldown-bench-").tempdir()?;
    let (mut report, root) = (Report::default(), scratch.path());
    let wants = |part: Part| flags.only.is_empty() || flags.only.contains(&part);
    if wants(Part::Game) {
        game(library, root, &mut report)?;
    }
    if wants(Part::Many) {
        many::measure(root, &mut report)?;
    }
    if wants(Part::Playing) {
        if has_window {
            let folder = root.join("playing");
            copy_assets(library, &folder.join("assets"))?;
            playing::measure(&folder, &mut report)?;
        } else {
            report.skipped.push("playing: it needs `hulldown`, not `hulldown-headless`".into());
        }
    }
    Ok(report)
}

/// This program, with none of the user's own folders or caches.
fn hulldown(data_dir: &Path) -> Result<Command, Failed> {
    let mut command = Command::new(env::current_exe()?);
    command
        .env("HULLDOWN_DATA_DIR", data_dir)
        .env_remove("HULLDOWN_ASSETS")
        .env_remove("HULLDOWN_REMOTE_CACHE");
    Ok(command)
}

fn game(library: &Library, root: &Path, report: &mut Report) -> Result<(), Failed> {
    let bake = |data: &str, assets: &str, out: &str, more: &[&str]| {
        let mut command = hulldown(&root.join(data))?;
        command.args(["bake", "--json", "--assets"]).arg(root.join(assets));
        process::bake(command.arg("--out").arg(root.join(out)).args(more))
    };
    let files = copy_assets(library, &root.join("assets"))?;
    output::note("baking everything from cold, which takes minutes");
    let cold = bake("data", "assets", "out", &[])?;
    let megabytes = |shelf: &str| Some(folder_bytes(&root.join("out").join(shelf)) as f64 / 1e6);
    report.cases.push(Case {
        cores_busy: cold.cpu_ms.map(|cpu_ms| cpu_ms / cold.time_ms),
        peak_mb: cold.peak_bytes.map(|bytes| bytes as f64 / 1e6),
        base_mb: megabytes("base"),
        cdn_mb: megabytes("cdn"),
        ..Case::baked("everything, cold", &cold)
    });

    let again =
        (0..REPEATS).map(|_| bake("data", "assets", "out", &[])).collect::<Result<Vec<_>, _>>()?;
    let built = Some(again.iter().map(|it| it.built).sum());
    let time_ms = median(again.iter().map(|it| it.time_ms).collect());
    report.cases.push(Case { built, ..Case::timed("nothing changed", time_ms) });

    for file in &files {
        fs::File::options().write(true).open(file)?.set_modified(SystemTime::now())?;
    }
    report.cases.push(Case::baked("every source touched", &bake("data", "assets", "out", &[])?));
    copy_assets(library, &root.join("copy"))?;
    report
        .cases
        .push(Case::baked("the sources copied elsewhere", &bake("data", "copy", "out", &[])?));

    match Nginx::start(&root.join("nginx")) {
        Ok(nginx) => {
            let shared = ["--remote-cache", &format!("http://{}", nginx.address)];
            report
                .cases
                .push(Case::baked("filling nginx", &bake("data", "assets", "out", &shared)?));
            let fetched = bake("empty", "assets", "fetched", &shared)?;
            report.cases.push(Case::baked("an empty local cache and a warm nginx", &fetched));
        }
        Err(cause) => report.skipped.push(format!("the shared cache: {cause}")),
    }
    Ok(())
}

fn copy_assets(library: &Library, to: &Path) -> Result<Vec<PathBuf>, Failed> {
    let mut files = Vec::new();
    let mut write = |path: &Path, bytes: &[u8]| {
        let file = to.join(path);
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(&file, bytes).map(|()| files.push(file))
    };
    if let Origin::Folder(from) = &library.origin {
        for file in files_under(from) {
            write(file.strip_prefix(from)?, &fs::read(&file)?)?;
        }
    } else {
        library.assets.under("assets").try_for_each(|(path, bytes)| write(path.as_ref(), bytes))?;
    }
    Ok(files)
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let under = |entry: fs::DirEntry| match entry.file_type() {
        Ok(kind) if kind.is_dir() => files_under(&entry.path()),
        _ => Vec::from_iter(Some(entry.path()).filter(|path| path.is_file())),
    };
    entries.flat_map(under).collect()
}

pub(super) fn folder_bytes(folder: &Path) -> u64 {
    files_under(folder).iter().flat_map(fs::metadata).map(|metadata| metadata.len()).sum()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let time = |ms: f64| {
            if ms < 1000.0 { format!("{ms:.1} ms") } else { format!("{:.1} s", ms / 1000.0) }
        };
        let mut table = Table::new(&["case"], &["time", "ninja", "built"]).with_remarks("");
        for case in &self.cases {
            let remarks = [
                case.cores_busy.map(|cores| format!("{cores:.2} cores busy")),
                case.peak_mb.map(|mb| format!("{mb:.0} MB of memory")),
                case.base_mb
                    .zip(case.cdn_mb)
                    .map(|(base, cdn)| format!("base {base:.1} MB, cdn {cdn:.0} MB")),
            ];
            table.row(&[
                &case.name,
                &time(case.time_ms),
                &case.baseline_ms.map(time).unwrap_or_default(),
                &case.built.map(|count| count.to_string()).unwrap_or_default(),
                &Vec::from_iter(remarks.into_iter().flatten()).join(", "),
            ]);
        }
        write!(out, "{table}")?;
        self.skipped.iter().try_for_each(|what| write!(out, "\nSkipped {what}."))
    }
}
