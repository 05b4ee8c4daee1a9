//! A streamer, with a real cache, against real servers on loopback.

mod faults;
mod limits;
mod machine;
mod order;
mod servers;
mod sources;
mod storage;

use std::{
    fs,
    path::{Path, PathBuf},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use content::baked::{Blob, Digest};
use stream::{Availability, Cache, Echo, Pacer, Primed, Sources, Streamer, Timing, Url, Want};
use tempfile::TempDir;

const QUICK: Timing = Timing {
    stall: Duration::from_secs(30),
    first_rest: Duration::from_millis(5),
    longest_rest: Duration::from_millis(200),
    patience: Duration::from_secs(30),
    flag_interval: Duration::from_secs(30),
    look_interval: Duration::from_millis(20),
};
const IMPATIENT: Timing = Timing { patience: Duration::from_millis(200), ..QUICK };
const ROOMY_BYTES: u64 = 256 << 20;

/// Parts of these sizes, each unlike any other at every offset.
fn parts(sizes: &[usize]) -> Vec<Vec<u8>> {
    let part = |(seed, &bytes): (usize, &usize)| {
        let words = (0..bytes.div_ceil(32)).map(|at| Digest::of(&(seed << 24 | at).to_le_bytes()));
        let hex: Vec<u8> = words.take(257).flat_map(|word| word.to_string().into_bytes()).collect();
        let mut part = hex.repeat(bytes.div_ceil(hex.len()));
        part.truncate(bytes);
        part
    };
    sizes.iter().enumerate().map(part).collect()
}

fn blobs(parts: &[Vec<u8>]) -> Vec<Blob> {
    parts.iter().map(|part| Blob::of(part)).collect()
}

/// The most wanted first.
fn wants(parts: &[Vec<u8>]) -> Vec<Want> {
    let want = |(index, blob): (usize, Blob)| Want {
        blob,
        priority: -(index as f32),
        is_prefetch: false,
        label: index.to_string().into(),
        distance_m: None,
    };
    blobs(parts).into_iter().enumerate().map(want).collect()
}

fn file_of(folder: &Path, part: &[u8]) -> PathBuf {
    folder.join(Digest::of(part).to_string())
}

fn fill(folder: &Path, parts: &[Vec<u8>]) {
    fs::create_dir_all(folder).unwrap();
    parts.iter().for_each(|part| fs::write(file_of(folder, part), part).unwrap());
}

#[track_caller]
fn until(mut condition: impl FnMut() -> bool) {
    let began = Instant::now();
    while !condition() {
        assert!(began.elapsed() < Duration::from_secs(60), "it never happened");
        thread::sleep(Duration::from_millis(2));
    }
}

/// The pacer hears a healthy match until this is dropped.
fn play_match(pacer: &Pacer) -> mpsc::Sender<()> {
    let echo = Echo { ping: Duration::from_millis(10), sent: 1, ..Echo::default() };
    let (pacer, (playing, over)) = (pacer.clone(), mpsc::channel());
    pacer.hear(echo);
    thread::spawn(move || {
        while over.recv_timeout(Duration::from_millis(50)) == Err(RecvTimeoutError::Timeout) {
            pacer.hear(echo);
        }
    });
    playing
}

struct Client {
    streamer: Streamer,
    home: TempDir,
}

impl Client {
    fn of(cdn: &Url) -> Self {
        Self::with(cdn, QUICK, ROOMY_BYTES)
    }

    fn with(cdn: &Url, timing: Timing, cache_bytes: u64) -> Self {
        Self::at(tempfile::tempdir().unwrap(), cdn, timing, cache_bytes)
    }

    fn at(home: TempDir, cdn: &Url, timing: Timing, cache_bytes: u64) -> Self {
        let cache = Cache::open(&home.path().join("cache"), cache_bytes);
        let ledger = Some(home.path().join("ledger"));
        let streamer = Streamer::start_with(cache, Pacer::default(), ledger, timing).unwrap();
        streamer.set_sources(Sources { cdn: Some(cdn.clone()), ..Sources::default() });
        Self { streamer, home }
    }

    fn restart(self, cdn: &Url) -> Self {
        drop(self.streamer);
        Self::at(self.home, cdn, QUICK, ROOMY_BYTES)
    }

    fn want(&self, parts: &[Vec<u8>]) {
        self.streamer.want("view", wants(parts));
    }

    fn prime(&self, parts: &[Vec<u8>]) -> Primed {
        self.streamer.prime(&blobs(parts), |done, total| assert!(done <= total))
    }

    #[track_caller]
    fn wait_for(&self, parts: &[Vec<u8>]) {
        for (blob, part) in blobs(parts).into_iter().zip(parts) {
            until(|| self.streamer.has(blob));
            assert!(self.streamer.read(blob).as_ref() == Some(part));
        }
    }

    #[track_caller]
    fn wait_until_unavailable(&self, part: &[u8]) {
        let blob = Blob::of(part);
        until(|| self.streamer.availability(blob) == Availability::Unavailable);
    }

    #[track_caller]
    fn assert_one_notice(&self, cause: &str) {
        let notices = self.streamer.take_notices();
        assert!(matches!(&notices[..], [it] if it.contains(cause)), "{cause}: {notices:?}");
    }

    #[track_caller]
    fn assert_no_notice(&self) {
        assert_eq!(self.streamer.take_notices(), [""; 0]);
    }
}
