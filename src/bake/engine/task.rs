//! Tasks: typed functions whose results are cached.

use std::{collections::BTreeSet, sync::Mutex};

use content::{
    baked::{Blob, Digest},
    codec,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    Error, Fault,
    cache::{Cache, Cached, Found, MOST_BLOB_BYTES},
    crew::{Budget, Crew, lock},
};

/// The store of each asset's last exact results, for relaxed bakes to fall back on.
const LATEST: &str = "latest";

/// Names the code of a task or a generator. It is hashed whole, so raising the version of a task
/// also outdates all that schedules it.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Kind {
    /// No two kinds may have the same. Reports list tasks by it.
    pub name: &'static str,
    /// To be raised whenever the same input would give another output.
    pub version: u32,
    /// Every kind that it may run. Running another panics.
    pub schedules: &'static [&'static Kind],
}

/// A value of this type is all of the task's input.
pub trait Task: Serialize + Sync {
    /// It is what is cached, so [`put`](Context::put) large bytes and give only their name.
    type Output: Serialize + DeserializeOwned + Send;
    /// It is hashed with the value, to make the key of the result.
    const KIND: &'static Kind;

    /// Its peak. Only a task that schedules no other is asked.
    fn memory_bytes(&self) -> u64 {
        0
    }

    /// One that schedules no other may use rayon's parallel iterators.
    fn run(&self, context: &Context) -> Result<Self::Output, Fault>;
}

/// What all the tasks of one asset share.
#[derive(Clone, Copy)]
pub(super) struct Bench<'a> {
    pub cache: &'a Cache,
    pub crew: &'a Crew,
    pub budget: &'a Budget,
    pub relaxed: &'a [&'static str],
}

/// What running something involved, its scheduled tasks included.
#[derive(Debug, Default)]
pub(super) struct Trace {
    pub blobs: BTreeSet<Blob>,
    pub warnings: Vec<String>,
    pub tasks_run: Vec<&'static str>,
    pub found: Option<Found>,
    /// The subjects on which it took a stale result, or none.
    pub relaxed: BTreeSet<&'static str>,
    pub fallbacks: Vec<Fallback>,
}

/// An exact result that a relaxed bake may take once its inputs have changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Fallback {
    slot: Digest,
    key: Digest,
}

impl Fallback {
    pub(super) fn remember(self, cache: &Cache) -> Result<(), Error> {
        cache.drafts.write(&cache.file(LATEST, self.slot), &codec::encode(&self.key))
    }
}

/// A task's or a generator's way to the engine.
pub struct Context<'a> {
    bench: Bench<'a>,
    kind: &'static Kind,
    /// The asset, unless this is a task, which does not know whom it works for.
    asset: Option<&'a str>,
    trace: Mutex<Trace>,
}

impl<'a> Context<'a> {
    pub(super) fn new(bench: Bench<'a>, kind: &'static Kind, asset: Option<&'a str>) -> Self {
        Self { bench, kind, asset, trace: Mutex::default() }
    }

    pub(super) fn into_trace(self) -> Trace {
        std::mem::take(&mut lock(&self.trace))
    }

    /// Stores large bytes, so that only their name need be passed around and hashed. Over
    /// 256 MiB is a fault.
    pub fn put(&self, bytes: &[u8]) -> Result<Blob, Fault> {
        if bytes.len() as u64 > MOST_BLOB_BYTES {
            let limit = MOST_BLOB_BYTES >> 20;
            return Err(format!("makes a part that is larger than the limit of {limit} MiB").into());
        }
        let blob = self.bench.cache.put(bytes)?;
        lock(&self.trace).blobs.insert(blob);
        Ok(blob)
    }

    /// Bytes that were `put`, by this task or another. If the cache has lost them, the bake starts
    /// again.
    pub fn get(&self, blob: Blob) -> Result<Vec<u8>, Fault> {
        Ok(self.bench.cache.get(blob)?.ok_or(Error::Unsettled)?)
    }

    /// As [`Self::put`], for anything that can be serialised.
    pub fn put_value(&self, value: &impl Serialize) -> Result<Blob, Fault> {
        self.put(&codec::encode(value))
    }

    /// `T` must be the type that was given to [`Self::put_value`]. Over 64 MiB is a fault.
    pub fn get_value<T: DeserializeOwned>(&self, blob: Blob) -> Result<T, Fault> {
        codec::decode(&self.get(blob)?).map_err(|_| "is too large to bake".to_owned().into())
    }

    /// It is cached with the result, and repeated in every report until its cause has gone.
    pub fn warn(&self, warning: impl Into<String>) {
        lock(&self.trace).warnings.push(warning.into());
    }

    /// Takes the cached result of an equal task, or else runs this one and waits for it.
    pub fn run<T: Task>(&self, task: &T) -> Result<T::Output, Fault> {
        let key = self.admit(task);
        self.cached::<T>(key)?.map_or_else(|| self.execute(task, key), Ok)
    }

    /// In parallel.
    pub fn run_all<T: Task>(&self, tasks: &[T]) -> Result<Vec<T::Output>, Fault> {
        self.bench.crew.map(tasks, |task| self.run(task)).into_iter().collect()
    }

    /// If the bake is relaxed about `subject`, takes what this task last made for this asset from
    /// any input. With nothing to take, it runs.
    pub fn run_or_stale<T: Task>(
        &self,
        subject: &'static str,
        task: &T,
    ) -> Result<T::Output, Fault> {
        self.at_hand(subject, task)?.map_or_else(|| self.run(task), Ok)
    }

    /// The same, but with nothing to take it does without.
    pub fn run_or_skip<T: Task>(
        &self,
        subject: &'static str,
        task: &T,
    ) -> Result<Option<T::Output>, Fault> {
        match self.at_hand(subject, task)? {
            None if self.bench.relaxed.contains(&subject) => {
                lock(&self.trace).relaxed.insert(subject);
                Ok(None)
            }
            None => self.run(task).map(Some),
            output => Ok(output),
        }
    }

    fn at_hand<T: Task>(
        &self,
        subject: &'static str,
        task: &T,
    ) -> Result<Option<T::Output>, Fault> {
        let asset = self.asset.expect("a task's result is cached as exact, so it cannot relax");
        let (slot, key) = (Digest::of_value(&(asset, T::KIND)), self.admit(task));
        lock(&self.trace).fallbacks.push(Fallback { slot, key });
        if !self.bench.relaxed.contains(&subject) {
            return Ok(None);
        }
        if let Some(exact) = self.cached::<T>(key)? {
            return Ok(Some(exact));
        }
        let latest = self.bench.cache.read(LATEST, slot, 64).and_then(|it| codec::decode(&it).ok());
        let stale = latest.map(|key| self.cached::<T>(key)).transpose()?.flatten();
        lock(&self.trace).relaxed.extend(stale.as_ref().map(|_| subject));
        Ok(stale)
    }

    pub(super) fn admit<T: Task>(&self, task: &T) -> Digest {
        let (own, other) = (self.kind.name, T::KIND.name);
        assert!(self.kind.schedules.contains(&T::KIND), "`{own}` must list `{other}` in its kind");
        Digest::of_value(&(T::KIND, task))
    }

    fn cached<T: Task>(&self, key: Digest) -> Result<Option<T::Output>, Error> {
        let Some((cached, found)) = self.bench.cache.find(key)? else { return Ok(None) };
        let Ok(output) = codec::decode(&cached.value) else { return Ok(None) };
        let mut trace = lock(&self.trace);
        trace.blobs.extend(cached.blobs);
        trace.warnings.extend(cached.warnings);
        trace.found = trace.found.max(Some(found));
        Ok(Some(output))
    }

    fn execute<T: Task>(&self, task: &T, key: Digest) -> Result<T::Output, Fault> {
        let context = Context::new(self.bench, T::KIND, None);
        let output = if T::KIND.schedules.is_empty() {
            let _memory = self.bench.budget.reserve(task.memory_bytes());
            self.bench.crew.on_pool(|| task.run(&context))
        } else {
            task.run(&context)
        }?;
        let Trace { blobs, mut warnings, tasks_run, .. } = context.into_trace();
        // Tasks that ran side by side may have warned in any order.
        warnings.sort();
        let cached = Cached { key, value: codec::encode(&output), blobs, warnings };
        self.bench.cache.keep(&cached)?;
        let mut trace = lock(&self.trace);
        trace.blobs.extend(cached.blobs);
        trace.warnings.extend(cached.warnings);
        trace.tasks_run.extend(tasks_run.into_iter().chain([T::KIND.name]));
        Ok(output)
    }
}
