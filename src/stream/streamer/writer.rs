//! The thread that moves parts from memory to the cache, so that no download waits on the disk.

use std::{
    collections::HashSet,
    sync::{
        Arc, Condvar, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use content::baked::Blob;

use super::{Limits, Sources, fault::Obstacle, lock, rate::Limiter, shared::Shared};
use crate::CacheError;

/// Downloads pause while more than this waits for the disk, or more than it may write in a few
/// seconds, or while one write has taken too long.
const MOST_BACKLOG_BYTES: u64 = 32 << 20;
const MOST_BACKLOG_S: u64 = 4;
const SLOW_WRITE: Duration = Duration::from_secs(1);
/// How long the last parts may delay the streamer's end.
const LAST_WRITES: Duration = Duration::from_secs(1);

/// The writer, as others see it.
#[derive(Default)]
pub(super) struct Disk {
    is_called: Mutex<bool>,
    call: Condvar,
    writing_since: Mutex<Option<Instant>>,
    is_refusing: AtomicBool,
}

impl Disk {
    pub(super) fn wake(&self) {
        *lock(&self.is_called) = true;
        self.call.notify_one();
    }

    pub(super) fn is_refusing(&self) -> bool {
        self.is_refusing.load(Ordering::Relaxed)
    }

    pub(super) fn is_behind(&self, backlog_bytes: u64, limits: &Limits, now: Instant) -> bool {
        let allowed = limits.write_bytes_s.unwrap_or(u64::MAX).saturating_mul(MOST_BACKLOG_S);
        backlog_bytes > allowed.min(MOST_BACKLOG_BYTES)
            || lock(&self.writing_since).is_some_and(|since| now - since > SLOW_WRITE)
    }

    fn sleep(&self, most: Duration) {
        let woken = self.call.wait_timeout_while(lock(&self.is_called), most, |called| !*called);
        *woken.unwrap_or_else(PoisonError::into_inner).0 = false;
    }
}

pub(super) fn run(shared: &Shared) {
    let mut writer = Writer { shared, kept: Arc::default() };
    let (mut limiter, mut looked_at) = (Limiter::default(), Instant::now());
    loop {
        let (orders, now) = (lock(&shared.orders).clone(), Instant::now());
        if orders.is_ending {
            while orders.holds.is_empty() && now.elapsed() < LAST_WRITES && writer.write().is_some()
            {
            }
            return shared.ledger.settle();
        }
        let mut wait = shared.timing.look_interval;
        if orders.holds.is_empty() {
            writer.keep_what_is_in_use();
            if now - looked_at >= shared.timing.look_interval {
                shared.cache.refresh();
                shared.ledger.settle();
                looked_at = now;
            }
            limiter.set_rate(orders.limits.write_bytes_s);
            if !limiter.wait(now).is_zero() {
                wait = wait.min(limiter.wait(now));
            } else if let Some(bytes) = writer.write() {
                limiter.spend(bytes, now);
                continue;
            }
        }
        shared.disk.sleep(wait);
    }
}

struct Writer<'a> {
    shared: &'a Shared,
    kept: Arc<HashSet<Blob>>,
}

impl Writer<'_> {
    fn keep_what_is_in_use(&mut self) {
        let in_use = lock(&self.shared.in_use).clone();
        if !Arc::ptr_eq(&in_use, &self.kept) {
            self.shared.cache.keep(in_use.iter().map(|blob| blob.digest).collect());
            self.kept = in_use;
        }
    }

    /// Deals with the next part, if there is one, and gives the bytes written.
    fn write(&mut self) -> Option<u64> {
        let shared = self.shared;
        let (part, bytes) = lock(&shared.memory).next_unwritten()?;
        self.keep_what_is_in_use();
        let may_write = !part.is_prefetch || shared.cache.has_room_for(part.blob.bytes);
        let is_written = may_write && self.insert(part.blob, &bytes);
        match is_written && !part.is_repeat {
            true => lock(&shared.memory).remove(part.blob),
            false => lock(&shared.memory).settle(part.blob),
        }
        shared.wake_engine.notify_one();
        Some(if is_written { part.blob.bytes } else { 0 })
    }

    fn insert(&self, blob: Blob, bytes: &[u8]) -> bool {
        let Shared { cache, disk, notices, .. } = self.shared;
        *lock(&disk.writing_since) = Some(Instant::now());
        let outcome = cache.insert(blob, bytes);
        *lock(&disk.writing_since) = None;
        disk.is_refusing.store(outcome.is_err(), Ordering::Relaxed);
        match &outcome {
            Ok(()) => {}
            Err(error) if is_for_want_of_room(error) => {
                notices.explain(&Obstacle::NoRoom, &Sources::default());
            }
            Err(error) => notices.say("cache", format!("Downloads stay in memory only: {error}.")),
        }
        outcome.is_ok()
    }
}

pub(super) fn is_for_want_of_room(error: &CacheError) -> bool {
    matches!(error, CacheError::AllInUse { .. } | CacheError::TooLarge { .. })
}
