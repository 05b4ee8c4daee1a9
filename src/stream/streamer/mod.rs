//! Brings parts to hand from local folders, a match's host and a CDN, the most wanted first.
//!
//! A [`Streamer`] leaves orders in `shared` state and never waits for its two threads. On the
//! network thread the `engine` merges the lists of wants (`plan`), picks a server for each missing
//! part (`routes`, `server`) and runs a `download` for the first few. A verified part goes to
//! `memory`, where it is at hand at once, and the `writer` thread moves it on to the cache.

mod download;
mod engine;
mod errands;
mod fault;
mod flag;
mod folders;
mod http;
mod ledger;
mod memory;
mod notices;
mod plan;
mod prime;
mod rate;
mod routes;
mod server;
mod shared;
mod terms;
mod threads;
mod transfers;
mod url;
mod writer;

use std::{
    io,
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError, atomic::Ordering},
};

use content::baked::{Blob, Digest, Record};

pub use self::{
    flag::Flag,
    terms::{Availability, Limits, Primed, Queued, Sources, Stage, Status, Timing, Want},
    url::{Url, UrlError},
};
use self::{
    shared::{List, Shared},
    threads::Threads,
};
use crate::{Cache, Pacer};

/// A handle on the threads that download. They end with its last clone.
///
/// Only [`read`](Self::read), [`prime`](Self::prime), [`record`](Self::record) and
/// [`upload`](Self::upload) wait on the disk or the network. The rest may be called in a frame.
#[derive(Clone)]
pub struct Streamer {
    shared: Arc<Shared>,
    threads: Arc<Threads>,
}

impl Streamer {
    /// `ledger` is a file in which to keep the day's data use across restarts.
    pub fn start(cache: Cache, pacer: Pacer, ledger: Option<PathBuf>) -> io::Result<Self> {
        Self::start_with(cache, pacer, ledger, Timing::default())
    }

    /// As [`Self::start`], with other waits.
    // Public only for the tests.
    #[doc(hidden)]
    pub fn start_with(
        cache: Cache,
        pacer: Pacer,
        ledger: Option<PathBuf>,
        timing: Timing,
    ) -> io::Result<Self> {
        let shared = Arc::new(Shared::new(cache, pacer, ledger, timing));
        Ok(Self { threads: Arc::new(Threads::start(&shared)?), shared })
    }

    /// There are none at first. They may change at any time, as when a match is joined.
    pub fn set_sources(&self, sources: Sources) {
        self.shared.folders.set(&sources.folders);
        self.shared.order(|orders| {
            orders.epoch += u64::from(*orders.sources != sources);
            orders.sources = Arc::new(sources);
        });
    }

    /// They count from now on, for downloads under way too.
    pub fn set_limits(&self, limits: Limits) {
        self.shared.order(|orders| {
            orders.epoch += u64::from(orders.limits != limits);
            orders.limits = limits;
        });
        self.shared.disk.wake();
    }

    /// Replaces the list of that name, which reorders and cancels downloads. Parts in it that are
    /// at hand count as in use, and the cache keeps them.
    pub fn want(&self, list: &'static str, wants: Vec<Want>) {
        let list = List::Named(list);
        let before = lock(&self.shared.orders).lists.get(&list).cloned();
        if before.as_deref().map_or(&[][..], Vec::as_slice) != wants {
            self.shared.order(|orders| orders.set_list(list, wants));
        }
    }

    /// In the cache or in memory, or wanted and found in a folder.
    pub fn has(&self, blob: Blob) -> bool {
        self.shared.has(blob)
    }

    /// Only a wanted part is looked for, so one that is not wanted is taken to be coming if there
    /// is anywhere to look.
    pub fn availability(&self, blob: Blob) -> Availability {
        let has_nowhere_to_look = || {
            let orders = lock(&self.shared.orders);
            let Sources { folders, host, cdn } = &*orders.sources;
            folders.is_empty() && !(orders.limits.is_on && (host.is_some() || cdn.is_some()))
        };
        if self.has(blob) {
            Availability::AtHand
        } else if has_nowhere_to_look() || self.shared.obstacle(blob).is_some() {
            Availability::Unavailable
        } else {
            Availability::Coming
        }
    }

    /// Gives the verified part. It waits on the disk, but never on the network. A damaged part is
    /// no longer at hand, and is fetched again if it is wanted.
    pub fn read(&self, blob: Blob) -> Option<Vec<u8>> {
        self.shared.read(blob)
    }

    /// Files in the folders that are not what their names say, for a bake to mend.
    pub fn take_damaged(&self) -> Vec<PathBuf> {
        self.shared.folders.take_damaged()
    }

    /// Pauses downloads and cache writes. `why` is shown as [`Status::paused`].
    pub fn hold(&self, why: &'static str) -> Hold {
        self.shared.order(|orders| orders.holds.push(why));
        Hold { shared: self.shared.clone(), why }
    }

    /// Waits until these are in the cache or a folder, verified, or cannot be had. `progress` hears
    /// the bytes done and the bytes in all. If they do not all fit, it takes the first that do.
    pub fn prime(&self, blobs: &[Blob], progress: impl FnMut(u64, u64)) -> Primed {
        prime::prime(&self.shared, blobs, progress)
    }

    /// Waits for `records/KEY` from the host, or else the CDN.
    pub fn record(&self, key: Digest) -> Option<Record> {
        self.threads.wait_for(errands::record(self.shared.clone(), key)).flatten()
    }

    /// Waits for a paced `PUT parts/HASH`. The error is a sentence for a player.
    pub fn upload(&self, to: &Url, bytes: Vec<u8>) -> Result<(), String> {
        let outcome =
            self.threads.wait_for(errands::upload(self.shared.clone(), to.clone(), bytes));
        outcome.unwrap_or_else(|| Err("The streamer has stopped.".into()))
    }

    /// Sentences for a player. Each cause is given once.
    pub fn take_notices(&self) -> Vec<String> {
        self.shared.notices.take()
    }

    /// As the network thread last left it. It copies a few rows, so a frame may ask.
    pub fn status(&self) -> Status {
        let report = lock(&self.shared.report).clone();
        Status {
            downloaded_bytes: self.shared.downloaded_bytes.load(Ordering::Relaxed),
            today_bytes: self.shared.ledger.today_bytes(),
            ..report.status.clone()
        }
    }

    /// The one that it was started with.
    pub fn cache(&self) -> &Cache {
        &self.shared.cache
    }

    /// For the match to tell its [echoes](Pacer::hear) to.
    pub fn pacer(&self) -> &Pacer {
        &self.shared.pacer
    }
}

/// Downloads and cache writes are paused until it is dropped.
#[must_use = "the pause ends when this is dropped"]
pub struct Hold {
    shared: Arc<Shared>,
    why: &'static str,
}

impl Drop for Hold {
    fn drop(&mut self) {
        self.shared.order(|orders| {
            let index = orders.holds.iter().position(|why| *why == self.why);
            index.map(|index| orders.holds.remove(index))
        });
        self.shared.disk.wake();
    }
}

/// Everything behind these locks is whole between statements, so a panic elsewhere spoils nothing.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
