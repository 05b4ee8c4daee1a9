//! What a streamer is told, and what it answers.

use std::{path::PathBuf, sync::Arc, time::Duration};

use content::baked::Blob;

use super::Url;

/// Where parts come from, in the order in which they are tried.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Sources {
    /// Folders of parts named by hash, which a bake may still be filling.
    pub folders: Vec<PathBuf>,
    pub host: Option<Url>,
    pub cdn: Option<Url>,
}

/// What the player allows. By default downloads are on, with no limit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Limits {
    /// Off stops the network only: folders and the cache are still read.
    pub is_on: bool,
    pub speed_bytes_s: Option<u64>,
    /// By local date.
    pub daily_bytes: Option<u64>,
    pub write_bytes_s: Option<u64>,
}

impl Default for Limits {
    fn default() -> Self {
        Self { is_on: true, speed_bytes_s: None, daily_bytes: None, write_bytes_s: None }
    }
}

/// How long a streamer waits for things. The defaults suit the internet.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Timing {
    /// A server that is silent for this long has stalled. A match triples it, as a host then paces
    /// what it sends.
    pub stall: Duration,
    /// The rest after a first failure. It doubles with each further one.
    pub first_rest: Duration,
    pub longest_rest: Duration,
    /// How long [`prime`](super::Streamer::prime) goes on when nothing that it lacks is coming.
    pub patience: Duration,
    /// Between readings of the operator's `limit.txt`.
    pub flag_interval: Duration,
    /// Between looks at the folders, the cache and the ledger, which others may have changed.
    pub look_interval: Duration,
}

impl Default for Timing {
    fn default() -> Self {
        Self {
            stall: Duration::from_secs(6),
            first_rest: Duration::from_millis(250),
            longest_rest: Duration::from_secs(30),
            patience: Duration::from_secs(12),
            flag_interval: Duration::from_secs(30),
            look_interval: Duration::from_secs(2),
        }
    }
}

/// A part that is needed, or in use.
#[derive(Debug, Clone, PartialEq)]
pub struct Want {
    pub blob: Blob,
    /// Higher comes first.
    pub priority: f32,
    /// It is fetched only when nothing else is waiting, and only into free room in the cache.
    pub is_prefetch: bool,
    /// For [`Queued`], as is the distance.
    pub label: Arc<str>,
    pub distance_m: Option<f32>,
}

/// Whether a part is worth waiting for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Availability {
    AtHand,
    Coming,
    /// Every source has failed for now, or there is none, or downloads are off or capped. It is
    /// tried again for as long as it is wanted.
    Unavailable,
}

/// What a streamer is doing, for a panel.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Status {
    /// The parts under way, the next ten, and the last five to end.
    pub queue: Vec<Queued>,
    /// Wanted, not at hand and not [`Availability::Unavailable`].
    pub waiting_parts: usize,
    pub waiting_bytes: u64,
    pub speed_bytes_s: f32,
    /// Of parts, whether or not they proved sound.
    pub downloaded_bytes: u64,
    pub downloaded_parts: u64,
    /// Downloads of a part that this streamer had downloaded before.
    pub refetched_parts: u64,
    pub today_bytes: u64,
    /// Failed requests, less those for a part that another server may have.
    pub failures: u64,
    /// Why nothing is being downloaded.
    pub paused: Option<String>,
    /// What a server's `limit.txt` asks for.
    pub operator: Option<String>,
}

/// One row of [`Status::queue`].
#[derive(Debug, Clone, PartialEq)]
pub struct Queued {
    pub label: Arc<str>,
    pub bytes: u64,
    pub received_bytes: u64,
    pub distance_m: Option<f32>,
    pub speed_bytes_s: f32,
    /// `folder`, `host` or `CDN`; empty until one is chosen.
    pub source: &'static str,
    pub stage: Stage,
}

/// How far a part has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Waiting,
    /// Waiting for an idle moment.
    Prefetch,
    Downloading,
    Done,
    Failed,
}

impl Queued {
    pub(super) fn new(want: &Want, source: &'static str, stage: Stage) -> Self {
        Self {
            label: want.label.clone(),
            bytes: want.blob.bytes,
            received_bytes: if stage == Stage::Done { want.blob.bytes } else { 0 },
            distance_m: want.distance_m,
            speed_bytes_s: 0.0,
            source,
            stage,
        }
    }
}

/// The outcome of [`prime`](super::Streamer::prime).
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Primed {
    pub downloaded_bytes: u64,
    /// Those asked for that are now in the cache or a folder.
    pub parts: usize,
    /// Those that are not.
    pub failed: usize,
    /// Why not, as a sentence.
    pub cause: Option<String>,
}
