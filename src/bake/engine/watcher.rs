//! Bakes again whenever a source is saved.
//!
//! It polls. A few hundred `stat` calls cost less than a frame's worth of anything, and they see
//! every editor's way of saving, on every kind of disk.
//!
//! The large parts of an edited asset are baked at once. Those that were missing from the start wait
//! in a second lane at low priority, so that neither a game nor an edit waits for them.

use std::{
    collections::HashSet,
    sync::{Arc, Condvar, Mutex},
    thread,
    time::{Duration, Instant},
};

use content::baked::{Digest, Manifest};

use super::{
    AssetReport, Error, Pipeline, Progress, Report,
    build::Postponed,
    crew::{Crew, lock, lower_priority, wait},
    pipeline::{Base, until_settled},
    sources::SourceFile,
};

const POLL: Duration = Duration::from_millis(100);
/// An editor may take this long between emptying a file and filling it.
const SETTLE: Duration = Duration::from_millis(30);
/// After an error such as a full disk, which can go away with no source changing.
const RETRY: Duration = Duration::from_secs(10);

/// What a [`Watcher`] tells, on its own threads.
pub enum News<'a> {
    /// One more asset's `base` is done.
    Progress(Progress<'a>),
    /// `base` is whole, and this many assets have large parts to come.
    Baked {
        /// Of `base` alone.
        report: &'a Report,
        /// As it has just been written.
        manifest: &'a Manifest,
        /// Each of them ends in a [`News::Finished`], unless it is edited first.
        waiting: usize,
    },
    /// The large parts of one asset have been placed, or have failed.
    Finished {
        /// Of its postponed task alone.
        asset: &'a AssetReport,
        /// How many assets still have large parts to come.
        waiting: usize,
    },
    /// The bake stopped. It is tried again after ten seconds, or at the next save.
    Failed(&'a Error),
}

#[derive(Default)]
struct Work {
    urgent: Vec<Postponed>,
    /// The last is next.
    background: Vec<Postponed>,
    running: HashSet<Digest>,
    /// When to bake again even if no source has changed.
    redo_at: Option<Instant>,
    is_stopping: bool,
}

impl Work {
    fn waiting(&self) -> usize {
        self.urgent.len() + self.background.len() + self.running.len()
    }
}

struct Shared {
    pipeline: Pipeline,
    work: Mutex<Work>,
    changed: Condvar,
    tell: Box<dyn Fn(News) + Send + Sync>,
}

/// Dropping it waits for nothing: its threads end after the task that each has in hand.
pub struct Watcher(Arc<Shared>);

impl Watcher {
    /// With `collects`, stale parts are removed after the first bake.
    pub fn start(
        pipeline: Pipeline,
        collects: bool,
        tell: impl Fn(News) + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let slow_crew = Crew::new(pipeline.options.threads, true)?;
        let (work, changed) = Default::default();
        let watcher = Self(Arc::new(Shared { pipeline, work, changed, tell: Box::new(tell) }));
        watcher.spawn(move |shared| shared.watch(collects))?;
        watcher.spawn(|shared| shared.finish(&shared.pipeline.crew, |work| &mut work.urgent))?;
        watcher.spawn(move |shared| {
            lower_priority();
            shared.finish(&slow_crew, |work| &mut work.background);
        })?;
        Ok(watcher)
    }

    fn spawn(&self, run: impl FnOnce(&Shared) + Send + 'static) -> Result<(), Error> {
        let shared = self.0.clone();
        let spawned = thread::Builder::new().name("watch".into()).spawn(move || run(&shared));
        spawned.map(drop).map_err(|error| Error::Thread(error.to_string()))
    }

    /// Moves the large parts of these assets to the front of the background lane, the first foremost.
    pub fn prefer(&self, ids: &[String]) {
        let rank = |job: &Postponed| ids.iter().rev().position(|id| *id == job.id);
        lock(&self.0.work).background.sort_by_cached_key(rank);
    }

    /// Bakes again now, as when a part was found damaged and has been removed.
    pub fn nudge(&self) {
        lock(&self.0.work).redo_at = Some(Instant::now());
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        lock(&self.0.work).is_stopping = true;
        self.0.changed.notify_all();
    }
}

impl Shared {
    fn watch(&self, collects: bool) {
        let mut baked: Option<Option<Vec<SourceFile>>> = None;
        while !lock(&self.work).is_stopping {
            let started = Instant::now();
            let mut files = self.pipeline.survey().ok();
            // A large tree is looked at less often.
            let pause = POLL.max(started.elapsed() * 10);
            let is_redo = lock(&self.work).redo_at.take_if(|at| *at <= started).is_some();
            if baked.as_ref() == Some(&files) && !is_redo {
                thread::sleep(pause);
                continue;
            }
            while baked.is_some() {
                thread::sleep(SETTLE);
                let earlier = std::mem::replace(&mut files, self.pipeline.survey().ok());
                if earlier == files {
                    break;
                }
            }
            let is_first = baked.replace(files).is_none();
            let progress = |progress: Progress| (self.tell)(News::Progress(progress));
            match until_settled(|trusts| self.pipeline.base(trusts && !is_redo, &progress)) {
                Ok(base) => self.hand_out(base, is_first, collects),
                Err(error) => self.fail(&error),
            }
        }
    }

    fn hand_out(&self, base: Base, is_first: bool, collects: bool) {
        let Base { mut report, manifest, mut postponed } = base;
        if is_first && collects {
            self.pipeline.collect();
        }
        report.warnings.extend(self.pipeline.remote_warnings());
        let mut work = lock(&self.work);
        postponed.retain(|job| !work.running.contains(&job.later.key));
        let is_edited = |job: &Postponed| {
            !is_first && report.asset(&job.id).is_some_and(AssetReport::has_changed)
                || work.urgent.iter().any(|earlier| earlier.later == job.later)
        };
        let (urgent, mut background): (Vec<_>, Vec<_>) =
            postponed.into_iter().rev().partition(is_edited);
        background.sort_by_cached_key(|job| {
            work.background.iter().position(|earlier| earlier.id == job.id)
        });
        (work.urgent, work.background) = (urgent, background);
        // Under the lock, so that nobody hears of large parts before the manifest that names them.
        (self.tell)(News::Baked { report: &report, manifest: &manifest, waiting: work.waiting() });
        drop(work);
        self.changed.notify_all();
        self.pipeline.trim_cache(&manifest);
    }

    fn fail(&self, error: &Error) {
        let mut work = lock(&self.work);
        (work.urgent, work.background) = Default::default();
        if matches!(error, Error::Unsettled) {
            work.redo_at = Some(Instant::now());
        } else {
            work.redo_at = Some(Instant::now() + RETRY);
            (self.tell)(News::Failed(error));
        }
    }

    fn finish(&self, crew: &Crew, lane: fn(&mut Work) -> &mut Vec<Postponed>) {
        let mut work = lock(&self.work);
        while !work.is_stopping {
            let Some(job) = lane(&mut work).pop() else {
                work = wait(&self.changed, work);
                continue;
            };
            work.running.insert(job.later.key);
            drop(work);
            let finished = self.pipeline.builder(crew).finish(&job).inspect_err(|it| self.fail(it));
            work = lock(&self.work);
            work.running.remove(&job.later.key);
            if let Ok(asset) = &finished {
                (self.tell)(News::Finished { asset, waiting: work.waiting() });
            }
        }
    }
}
