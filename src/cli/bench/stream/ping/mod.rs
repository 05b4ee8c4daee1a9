//! What a download adds to the ping of a real match, when both go through one bottleneck.
//!
//! The far end hosts the match and serves the parts. The near end joins, downloads, and times the
//! match's link. Each trial starts cold, so its figures include the throttle's search for the rate.

mod far;
mod kernel;
mod near;
mod parts;

use std::{net::Ipv4Addr, path::Path};

use app::{DataDir, Guest, Library};
use content::{Class, Skill};
use net::Role;
use serde::{Deserialize, Serialize};
use stream::ShapedLink;

pub(crate) use self::kernel::EndFlags;
use self::{
    far::{FarEnd, Ports},
    near::Measured,
};
use super::{Failed, LINK};
use crate::output::{self, Table};

/// The first is what the others are compared with.
const TRIALS: [Trial; 5] = [
    Trial { source: Source::Nothing, throttled: false, seconds: 15 },
    Trial { source: Source::Hub, throttled: true, seconds: 40 },
    Trial { source: Source::Nginx, throttled: true, seconds: 40 },
    Trial { source: Source::Hub, throttled: false, seconds: 8 },
    Trial { source: Source::Nginx, throttled: false, seconds: 8 },
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Source {
    Nothing,
    Hub,
    Nginx,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Trial {
    source: Source,
    throttled: bool,
    seconds: u64,
}

#[derive(Debug, Serialize)]
pub(super) struct Row {
    source: Source,
    throttled: bool,
    seconds: u64,
    idle_p95_ms: f32,
    /// A lost ping counts as a second.
    loaded_p95_ms: f32,
    added_ms: f32,
    /// The bytes of parts, over all that the link can carry. The match and every header take some
    /// of that, so the share of what is spare is a little higher.
    used_share: f32,
    pings: usize,
    lost_pings: usize,
}

/// On a [`ShapedLink`], in this process.
pub(super) fn measure(library: &Library) -> Result<Vec<Row>, Failed> {
    compare(|trial, content| {
        let ip = Ipv4Addr::LOCALHOST.into();
        let far = FarEnd::start(library, trial, ip, content)?;
        let link = ShapedLink::start(far.ports.parts, LINK)?;
        let ports = Ports { parts: link.address(), game: link.carry_datagrams(far.ports.game)? };
        near::run(library, trial, ip, ports, content)
    })
}

/// Through the kernel's own queue, between network namespaces. That link has no delay of its own.
pub(super) fn measure_in_kernel() -> Result<Vec<Row>, Failed> {
    let network = kernel::Network::make()?;
    compare(|trial, content| network.run(trial, content))
}

fn compare(run: impl Fn(Trial, &Path) -> Result<Measured, Failed>) -> Result<Vec<Row>, Failed> {
    let content = tempfile::tempdir()?;
    let longest_s = TRIALS.iter().map(|trial| trial.seconds).max().unwrap_or(0);
    parts::write(content.path(), u64::from(LINK.kbit) * 125 * longest_s)?;
    let mut rows: Vec<Row> = Vec::new();
    for trial @ Trial { source, throttled, seconds } in TRIALS {
        output::note(format_args!("playing for {seconds} s with {}", describe(source, throttled)));
        let Measured { p95_ms, pings, lost_pings, bytes_s } = run(trial, content.path())?;
        let idle_p95_ms = rows.first().map_or(p95_ms, |idle| idle.loaded_p95_ms);
        rows.push(Row {
            source,
            throttled,
            seconds,
            idle_p95_ms,
            loaded_p95_ms: p95_ms,
            added_ms: p95_ms - idle_p95_ms,
            used_share: bytes_s / (LINK.kbit as f32 * 125.0),
            pings,
            lost_pings,
        });
    }
    Ok(rows)
}

pub(super) fn table(rows: &[Row]) -> Table {
    let mut table = Table::new(&["beside"], &["p95 ping", "added", "lost", "link used"]);
    for row in rows {
        table.row(&[
            &describe(row.source, row.throttled),
            &format!("{:.1} ms", row.loaded_p95_ms),
            &format!("{:.1} ms", row.added_ms),
            &format!("{} of {}", row.lost_pings, row.pings),
            &format!("{:.0}%", row.used_share * 100.0),
        ]);
    }
    table
}

fn describe(source: Source, throttled: bool) -> &'static str {
    match (source, throttled) {
        (Source::Nothing, _) => "no download",
        (Source::Hub, true) => "the hub, throttled",
        (Source::Nginx, true) => "nginx, throttled",
        (Source::Hub, false) => "the hub, no throttle",
        (Source::Nginx, false) => "nginx, no throttle",
    }
}

/// A player whom a bot drives, with an identity and replays of its own in `folder`.
fn player(name: &str, library: &Library, folder: &Path) -> Result<(Guest, Library), Failed> {
    let (role, class, autopilot) = (Role::Player, Class::default(), Some(Skill::default()));
    let own = Library::new(library.assets, DataDir::locate(Some(folder.join("data")))?);
    Ok((Guest { name: name.into(), role, class, autopilot }, own))
}
