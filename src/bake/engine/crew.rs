//! The threads and the memory that tasks share.
//!
//! Only tasks that schedule nothing run on the pool, and only they reserve memory, which they do
//! before they enter it. So no thread of the pool ever waits for one that it has interrupted.

use std::{
    panic,
    sync::{
        Condvar, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

use rayon::{ThreadPool, ThreadPoolBuilder};
use thread_priority::ThreadPriority;

use super::Error;

/// Of 100: far behind a game, but not so far that it starves while one is drawn in software.
const LOW_PRIORITY: u8 = 25;

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn wait<'a, T>(signal: &Condvar, guard: MutexGuard<'a, T>) -> MutexGuard<'a, T> {
    signal.wait(guard).unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn lower_priority() {
    let low = LOW_PRIORITY.try_into().map_or(ThreadPriority::Min, ThreadPriority::Crossplatform);
    // Where it is refused, the work is still done.
    let _ = low.set_for_current();
}

pub(super) struct Crew(ThreadPool);

impl Crew {
    /// `threads` is 0 for one on each core.
    pub(super) fn new(threads: usize, is_in_background: bool) -> Result<Self, Error> {
        let pool = ThreadPoolBuilder::new().num_threads(threads).thread_name(|_| "bake".into());
        let pool = pool.start_handler(move |_| is_in_background.then(lower_priority).unwrap_or(()));
        pool.build().map(Self).map_err(|error| Error::Thread(error.to_string()))
    }

    pub(super) fn on_pool<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        self.0.install(work)
    }

    pub(super) fn discard(&self, value: impl Send + 'static) {
        self.0.spawn(move || drop(value));
    }

    /// Runs `work` on this thread and on others beside it, outside the pool, so that it may block.
    pub(super) fn together<R: Send>(&self, most: usize, work: impl Fn() -> R + Sync) -> Vec<R> {
        thread::scope(|scope| {
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, &work).ok();
            let others: Vec<_> =
                (1..most.min(self.0.current_num_threads())).flat_map(spawn).collect();
            let own = work();
            let joined = others.into_iter().map(|other| other.join());
            joined
                .map(|it| it.unwrap_or_else(|why| panic::resume_unwind(why)))
                .chain([own])
                .collect()
        })
    }

    /// The same for each item, keeping their order.
    pub(super) fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
    ) -> Vec<R> {
        let next = AtomicUsize::new(0);
        let take = || {
            let index = next.fetch_add(1, Ordering::Relaxed);
            Some((index, work(items.get(index)?)))
        };
        let shares = self.together(items.len(), || std::iter::from_fn(take).collect::<Vec<_>>());
        let mut results: Vec<(usize, R)> = shares.into_iter().flatten().collect();
        results.sort_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

pub(super) struct Budget {
    most_bytes: u64,
    reserved: Mutex<u64>,
    freed: Condvar,
}

pub(super) struct Reservation<'a>(&'a Budget, u64);

impl Budget {
    pub(super) fn new(most_bytes: u64) -> Self {
        Self { most_bytes, reserved: Mutex::new(0), freed: Condvar::new() }
    }

    /// Waits for room. A task that wants more than the whole budget runs alone.
    pub(super) fn reserve(&self, bytes: u64) -> Reservation<'_> {
        let (bytes, mut reserved) = (bytes.min(self.most_bytes), lock(&self.reserved));
        while *reserved + bytes > self.most_bytes {
            reserved = wait(&self.freed, reserved);
        }
        *reserved += bytes;
        Reservation(self, bytes)
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        *lock(&self.0.reserved) -= self.1;
        self.0.freed.notify_all();
    }
}
