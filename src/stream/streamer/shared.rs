//! What the handles and the streamer's two threads share. No lock is held over disk work.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::PathBuf,
    sync::{Arc, Mutex, atomic::AtomicU64},
    time::Instant,
};

use content::baked::Blob;
use tokio::sync::Notify;

use super::{
    Limits, Sources, Status, Timing, Url, Want, fault::Obstacle, folders::Folders, http::Http,
    ledger::Ledger, lock, memory::Memory, notices::Notices, writer::Disk,
};
use crate::{Cache, Pacer};

pub(super) struct Shared {
    pub(super) cache: Cache,
    pub(super) pacer: Pacer,
    pub(super) timing: Timing,
    pub(super) http: Http,
    pub(super) ledger: Ledger,
    pub(super) folders: Folders,
    pub(super) disk: Disk,
    pub(super) notices: Notices,
    pub(super) memory: Mutex<Memory>,
    /// Wanted, and not as prefetch.
    pub(super) in_use: Mutex<Arc<HashSet<Blob>>>,
    pub(super) orders: Mutex<Orders>,
    pub(super) report: Mutex<Arc<Report>>,
    /// Servers that are not asked for records until then.
    pub(super) record_rests: Mutex<HashMap<Url, Instant>>,
    pub(super) downloaded_bytes: AtomicU64,
    pub(super) wake_engine: Notify,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum List {
    Named(&'static str),
    /// One for each call of `prime`, by its number.
    Priming(u64),
}

/// From the handles to the threads. Cheap to clone.
#[derive(Clone, Default)]
pub(super) struct Orders {
    pub(super) lists: BTreeMap<List, Arc<Vec<Want>>>,
    pub(super) lists_version: u64,
    pub(super) sources: Arc<Sources>,
    pub(super) limits: Limits,
    pub(super) holds: Vec<&'static str>,
    pub(super) primings: u64,
    /// Counts the changes after which an earlier [`Report`]'s obstacles may be gone.
    pub(super) epoch: u64,
    pub(super) is_ending: bool,
}

impl Orders {
    /// Gives back the old list, so that it can be freed outside the lock.
    pub(super) fn set_list(&mut self, list: List, wants: Vec<Want>) -> Option<Arc<Vec<Want>>> {
        self.lists_version += 1;
        match wants.is_empty() {
            true => self.lists.remove(&list),
            false => self.lists.insert(list, Arc::new(wants)),
        }
    }
}

/// From the engine to the handles.
#[derive(Default)]
pub(super) struct Report {
    pub(super) epoch: u64,
    pub(super) status: Status,
    pub(super) last_failure: Option<Obstacle>,
    pub(super) obstacles: HashMap<Blob, Obstacle>,
}

impl Shared {
    pub(super) fn new(cache: Cache, pacer: Pacer, ledger: Option<PathBuf>, timing: Timing) -> Self {
        Self {
            http: Http::new(timing.stall, pacer.clone()),
            cache,
            pacer,
            timing,
            ledger: Ledger::open(ledger),
            folders: Folders::default(),
            disk: Disk::default(),
            notices: Notices::default(),
            memory: Mutex::default(),
            in_use: Mutex::default(),
            orders: Mutex::default(),
            report: Mutex::default(),
            record_rests: Mutex::default(),
            downloaded_bytes: AtomicU64::new(0),
            wake_engine: Notify::new(),
        }
    }

    pub(super) fn order<T>(&self, change: impl FnOnce(&mut Orders) -> T) -> T {
        let result = change(&mut lock(&self.orders));
        self.wake_engine.notify_one();
        result
    }

    pub(super) fn has(&self, blob: Blob) -> bool {
        // Memory first: a part leaves it only once the cache has it.
        let is_in_memory = lock(&self.memory).has(blob);
        is_in_memory || self.cache.has(blob) || self.folders.has(blob)
    }

    pub(super) fn read(&self, blob: Blob) -> Option<Vec<u8>> {
        let from_memory = || lock(&self.memory).get(blob);
        let bytes = (self.folders.read(blob))
            .or_else(|| from_memory().map(Arc::unwrap_or_clone))
            .or_else(|| self.cache.read(blob));
        if bytes.is_none() {
            self.wake_engine.notify_one();
        }
        bytes
    }

    /// Of a wanted part that is not at hand.
    pub(super) fn obstacle(&self, blob: Blob) -> Option<Obstacle> {
        let epoch = lock(&self.orders).epoch;
        let report = lock(&self.report);
        report.obstacles.get(&blob).filter(|_| report.epoch == epoch).cloned()
    }
}
