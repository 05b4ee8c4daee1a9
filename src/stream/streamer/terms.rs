//! What a streamer is told, and what it answers.

use std::{path::PathBuf, sync::Arc, time::Duration};

use content::baked::Blob;

use super::Url;

/// Where parts come from, in the order in which they are tried.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Sources {
    /// Folders of parts named by hash, which a bake may still be filling.
    pub folders: Vec<PathBuf>,
    /// A server that may have only some parts, such as a match's host.
    pub host: Option<Url>,
    /// Any static web server, with each part at `parts/HASH`.
    pub cdn: Option<Url>,
}

/// What the player allows. By default downloads are on, with no limit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Limits {
    /// Off stops the network only: folders and the cache are still read.
    pub is_on: bool,
    /// For all downloads together.
    pub speed_bytes_s: Option<u64>,
    /// By local date.
    pub daily_bytes: Option<u64>,
    /// To the cache. Downloads pause while too much waits to be written.
    pub write_bytes_s: Option<u64>,
}

impl Default for Limits {
    fn default() -> Self {
        Self { is_on: true, speed_bytes_s: None, daily_bytes: None, write_bytes_s: None }
    }
}

/// How long a streamer waits for things. The defaults suit the internet.
// Public only for the tests, which cannot wait that long.
#[doc(hidden)]
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Timing {
    /// A server that is silent for this long has stalled. A match triples it, as a host then paces
    /// what it sends.
    pub stall: Duration,
    /// The rest after a first failure. It doubles with each further one.
    pub first_rest: Duration,
    /// The doubling stops here.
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
    /// What comes is checked against this hash and size.
    pub blob: Blob,
    /// Higher comes first.
    pub priority: f32,
    /// It is fetched only when nothing else is waiting, and only into free room in the cache.
    pub is_prefetch: bool,
    /// For [`Queued`], as is the distance.
    pub label: Arc<str>,
    /// From the camera, to whatever needs it.
    pub distance_m: Option<f32>,
}

/// Whether a part is worth waiting for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Availability {
    /// [`read`](super::Streamer::read) will give it, unless it proves damaged.
    AtHand,
    /// It is queued or under way, or would be if it were wanted.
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
    /// The size of those parts.
    pub waiting_bytes: u64,
    /// Of all downloads together, of late.
    pub speed_bytes_s: f32,
    /// Of parts, whether or not they proved sound.
    pub downloaded_bytes: u64,
    /// Since the streamer started.
    // Public only for the tests.
    #[doc(hidden)]
    pub downloaded_parts: u64,
    /// Downloads of a part that this streamer had downloaded before.
    // Public only for the benchmarks and the tests.
    #[doc(hidden)]
    pub refetched_parts: u64,
    /// What counts against [`Limits::daily_bytes`].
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
    /// As its [`Want`] gave it.
    pub label: Arc<str>,
    /// Of the whole part.
    pub bytes: u64,
    /// So far.
    pub received_bytes: u64,
    /// As its [`Want`] gave it.
    pub distance_m: Option<f32>,
    /// 0 unless it is being downloaded.
    pub speed_bytes_s: f32,
    /// `folder`, `host` or `CDN`; empty until one is chosen.
    pub source: &'static str,
    /// A part that has ended stays in the queue for a while.
    pub stage: Stage,
}

/// How far a part has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Parts that are wanted more come first.
    Waiting,
    /// Waiting for an idle moment.
    Prefetch,
    /// Its bytes are being asked for now.
    Downloading,
    /// It is at hand.
    Done,
    /// It is tried again for as long as it is wanted.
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
    /// What was at hand already adds nothing.
    pub downloaded_bytes: u64,
    /// Those asked for that are now in the cache or a folder.
    pub parts: usize,
    /// Those that are not.
    pub failed: usize,
    /// Why not, as a sentence.
    pub cause: Option<String>,
}
