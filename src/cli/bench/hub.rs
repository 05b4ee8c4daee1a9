//! `bench hub`: `serve` beside nginx, each sending a bake's parts to wrk.

use std::{
    error::Error,
    fmt::{self, Display},
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Command, Stdio},
};

use app::Library;
use clap::Args;
use content::baked::Shelf;
use serde::{Deserialize, Serialize};

use super::bake::{
    nginx::Nginx,
    process::{Owned, usage},
};
use crate::{
    cache::megabytes,
    output::{self, Table},
};

type Failed = Box<dyn Error>;

/// The servers take turns, so that a change in the machine's load falls on both.
const ROUNDS: usize = 3;
/// Each a name, and the bytes to ask for of each part if not all.
const LOADS: [(&str, Option<u64>); 2] = [("whole parts", None), ("64 KiB ranges", Some(64 << 10))];

const SCRIPT: &str = r#"
local requests, turn = {}, 0
function init(arguments)
  for path in io.lines(arguments[1]) do
    requests[#requests + 1] = wrk.format("GET", path, { Range = arguments[2] })
  end
end
function request()
  turn = turn % #requests + 1
  return requests[turn]
end
function done(run)
  local errors = run.errors
  print(string.format('{"bytes": %d, "requests": %d, "time_us": %d, "errors": %d}', run.bytes,
    run.requests, run.duration, errors.connect + errors.read + errors.write + errors.status))
end
"#;

#[derive(Debug, Args)]
pub(crate) struct Flags {
    /// That wrk keeps open
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = clap::value_parser!(u32).range(1..=256))]
    connections: u32,
    /// Of each of a server's three turns at each load
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..=600))]
    seconds: u32,
}

#[derive(Serialize)]
pub(super) struct Report {
    connections: u32,
    parts: usize,
    parts_bytes: u64,
    loads: Vec<Load>,
    /// The hub's peak memory, before and after. They are known only on Linux.
    idle_bytes: Option<u64>,
    peak_bytes: Option<u64>,
}

/// Medians of the rounds.
#[derive(Serialize)]
struct Load {
    name: &'static str,
    hub: Rate,
    nginx: Rate,
    share_of_nginx: f64,
}

#[derive(Serialize, Clone, Copy)]
struct Rate {
    bytes_s: f64,
    requests_s: f64,
}

#[derive(Deserialize)]
struct Run {
    bytes: f64,
    requests: f64,
    time_us: f64,
    errors: u64,
}

pub(super) fn measure(flags: &Flags, library: &Library) -> Result<Report, Failed> {
    let (content, scratch) = (super::baked_whole(library)?.1, tempfile::tempdir()?);
    let content = content.0.canonicalize().map(content::baked::Folder)?;
    let mut parts = Vec::new();
    for entry in fs::read_dir(content.parts_folder(Shelf::Cdn))? {
        let entry = entry?;
        parts.push((format!("/parts/{}\n", entry.file_name().display()), entry.metadata()?.len()));
    }
    parts.sort();
    fs::write(scratch.path().join("paths"), String::from_iter(parts.iter().map(|it| &*it.0)))?;
    fs::write(scratch.path().join("script.lua"), SCRIPT)?;

    let nginx = Nginx::at_full_speed(&content.0.join("cdn"), &scratch.path().join("nginx"))?;
    let (hub, hub_url) = serve(&content.0, &scratch.path().join("data"))?;
    let (urls, peak) =
        ([hub_url, format!("http://{}/", nginx.address)], || usage(hub.0.id()).map(|it| it.1));
    let (idle_bytes, mut loads) = (peak(), Vec::new());
    for (name, range_bytes) in LOADS {
        output::note(format_args!("{name}…"));
        let mut rates = [Vec::new(), Vec::new()];
        for _ in 0..ROUNDS {
            for (url, rates) in urls.iter().zip(&mut rates) {
                rates.push(wrk(flags, url, range_bytes, scratch.path())?);
            }
        }
        let [hub, nginx] = rates.map(|mut rates| {
            rates.sort_by(|a, b| a.bytes_s.total_cmp(&b.bytes_s));
            rates[ROUNDS / 2]
        });
        loads.push(Load { name, hub, nginx, share_of_nginx: hub.bytes_s / nginx.bytes_s });
    }
    let (connections, parts_bytes) = (flags.connections, parts.iter().map(|it| it.1).sum());
    Ok(Report {
        connections,
        parts: parts.len(),
        parts_bytes,
        loads,
        idle_bytes,
        peak_bytes: peak(),
    })
}

/// In a process of its own, so that its memory is its own.
fn serve(content: &Path, data: &Path) -> Result<(Owned, String), Failed> {
    let mut command = Command::new(std::env::current_exe()?);
    command
        .args(["serve", "--bind", "127.0.0.1", "--port", "0", "--json"])
        .env_remove("HULLDOWN_PASSWORD");
    command.arg("--content").arg(content).arg("--data-dir").arg(data);
    let (mut hub, mut line) = (Owned(command.stdout(Stdio::piped()).spawn()?), String::new());
    hub.0.stdout.as_mut().map(|out| BufReader::new(out).read_line(&mut line)).transpose()?;
    let said: serde_json::Value =
        serde_json::from_str(&line).map_err(|_| "the hub would not start")?;
    Ok((hub, said["url"].as_str().unwrap_or_default().into()))
}

fn wrk(flags: &Flags, url: &str, range_bytes: Option<u64>, scratch: &Path) -> Result<Rate, Failed> {
    let mut command = Command::new("wrk");
    command.current_dir(scratch).args(["-t", "1", "-s", "script.lua", "--timeout", "30"]);
    command.args(["-c", &flags.connections.to_string(), "-d", &flags.seconds.to_string()]);
    command
        .args([url, "--", "paths"])
        .args(range_bytes.map(|bytes| format!("bytes=0-{}", bytes - 1)));
    let said =
        command.stderr(Stdio::inherit()).output().map_err(|_| "wrk is not installed")?.stdout;
    let last = String::from_utf8_lossy(&said).lines().last().map(serde_json::from_str::<Run>);
    let run = last.and_then(Result::ok).ok_or("wrk gave no result")?;
    if run.errors > 0 {
        return Err(format!("{} of wrk's requests to {url} failed", run.errors).into());
    }
    let time_s = run.time_us / 1e6;
    Ok(Rate { bytes_s: run.bytes / time_s, requests_s: run.requests / time_s })
}

impl Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { connections, parts, parts_bytes, .. } = self;
        writeln!(
            out,
            "{parts} parts, {}, to {connections} connections on loopback\n",
            megabytes(*parts_bytes)
        )?;
        let numbers = ["hub MB/s", "nginx MB/s", "hub requests/s", "nginx requests/s", "share"];
        let mut table = Table::new(&["load"], &numbers);
        for Load { name, hub, nginx, share_of_nginx } in &self.loads {
            let [own, theirs] =
                [hub, nginx].map(|it| ((it.bytes_s / 1e6).round(), it.requests_s.round()));
            let share = format!("{:.0}%", share_of_nginx * 100.0);
            table.row(&[name, &own.0, &theirs.0, &own.1, &theirs.1, &share]);
        }
        writeln!(out, "{table}")?;
        self.idle_bytes.zip(self.peak_bytes).map_or(Ok(()), |(idle, peak)| {
            write!(
                out,
                "The hub's memory: {} idle, and {} at most.",
                megabytes(idle),
                megabytes(peak)
            )
        })
    }
}
