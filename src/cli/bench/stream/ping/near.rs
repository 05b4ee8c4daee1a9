//! The player who joins the match, downloads, and whose ping is measured.

use std::{
    net::IpAddr,
    path::Path,
    sync::mpsc::{self, Sender},
    time::{Duration, Instant},
};

use app::{Connection, Library, MatchEchoes};
use content::baked::Blob;
use serde::{Deserialize, Serialize};
use session::{Driver, EchoListener, Playable};
use stream::{Cache, Pacer, Sources, Streamer, Throttle, Want};
use transport::Sounding;

use super::{Failed, Ports, Source, Trial, parts, player};
use crate::bench::percentile;

const JOINS_WITHIN: Duration = Duration::from_secs(30);
const CACHE_BYTES: u64 = 1 << 30;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Measured {
    pub p95_ms: f32,
    pub pings: usize,
    pub lost_pings: usize,
    pub bytes_s: f32,
}

/// Notes every ping on its way to the pacer, and has them come as often with no download as with one.
struct Tap {
    pacer: MatchEchoes,
    soundings: Sender<Sounding>,
}

impl EchoListener for Tap {
    fn echo_every(&self) -> Duration {
        Throttle::ECHO_EVERY
    }

    fn hear(&self, sounding: Sounding) {
        self.pacer.hear(sounding);
        let _ = self.soundings.send(sounding);
    }
}

pub(super) fn run(
    library: &Library,
    trial: Trial,
    ip: IpAddr,
    ports: Ports,
    content: &Path,
) -> Result<Measured, Failed> {
    let (folder, pacer) = (tempfile::tempdir()?, Pacer::default());
    let cache = Cache::open(&folder.path().join("cache"), CACHE_BYTES);
    let heeded = if trial.throttled { pacer.clone() } else { Pacer::default() };
    let streamer = Streamer::start(cache, heeded, None)?;
    let url = Some(format!("http://{}", ports.parts).parse()?);
    streamer.set_sources(match trial.source {
        Source::Hub => Sources { host: url, ..Sources::default() },
        _ => Sources { cdn: url, ..Sources::default() },
    });

    let (guest, library) = player("Near", library, folder.path())?;
    let connection = Connection { bind: Some(ip), port: Some(0), ..Connection::default() };
    let (soundings, heard) = mpsc::channel();
    let lan = connection.join(&guest, &ports.game.to_string(), &library)?;
    let lan = lan.heard_by(Tap { pacer: MatchEchoes(pacer), soundings });
    let _driver = Driver::start(Playable::Lan(Box::new(lan)))?;
    heard.recv_timeout(JOINS_WITHIN).map_err(|_| "the match did not start")?;

    if trial.source != Source::Nothing {
        streamer.want("bench", parts::list(content)?.into_iter().zip(1..).map(want).collect());
    }
    let (began, mut all) = (Instant::now(), Vec::new());
    while began.elapsed().as_secs() < trial.seconds {
        all.push(heard.recv_timeout(JOINS_WITHIN).map_err(|_| "the match broke up")?);
    }
    let (status, elapsed_s) = (streamer.status(), began.elapsed().as_secs_f32());
    if status.failures > 0 || status.refetched_parts > 0 {
        return Err(format!("the download failed: {}", streamer.take_notices().join(" ")).into());
    }
    let mut pings_ms = Vec::from_iter(all.iter().map(|it| it.took.as_secs_f32() * 1e3));
    pings_ms.sort_by(f32::total_cmp);
    Ok(Measured {
        p95_ms: percentile(&pings_ms, 0.95).ok_or("no ping was timed")?,
        pings: all.len(),
        lost_pings: all.iter().filter(|sounding| sounding.is_lost).count(),
        bytes_s: status.downloaded_bytes as f32 / elapsed_s,
    })
}

fn want((blob, place): (Blob, u16)) -> Want {
    let priority = f32::from(place).recip();
    Want { blob, priority, is_prefetch: false, label: "part".into(), distance_m: None }
}
