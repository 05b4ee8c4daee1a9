//! A whole bake, from the scan to the manifest.

use std::{
    collections::HashSet,
    path::PathBuf,
    sync::atomic::{AtomicBool, AtomicUsize, Ordering},
    time::{Instant, SystemTime},
};

use content::baked::{Entry, Folder, Manifest, Shelf};

use super::{
    AssetReport, Collected, Error, Generator, Progress, RemoteUrl, Report, Sources,
    build::{Builder, Done, Postponed},
    cache::Cache,
    crew::{Budget, Crew},
    journal::{Journal, Note},
    output::Output,
    plan::Plan,
    sources::SourceFile,
    sweep::sweep,
    task::Bench,
};

/// A bake starts again when a source or the cache changes under it, this many times in all.
const ATTEMPTS: u32 = 4;

/// What to bake, where to, and with how much of the machine.
#[derive(Debug, Clone)]
pub struct Options {
    /// They are scanned afresh by each bake.
    pub sources: Sources,
    /// Where `base` and `cdn` go. It is made if need be.
    pub out: PathBuf,
    /// For tasks' results and the journal. Any number of outputs may share it, and it may be
    /// deleted.
    pub cache: PathBuf,
    /// A shared cache, which is asked for what the local one lacks. Its failures are warnings.
    pub remote: Option<RemoteUrl>,
    /// If there are any, only these and what they need are baked, over what `out` has.
    pub only: Vec<String>,
    /// Bakes only the assets of the last layer, those that they change and what those need. The
    /// result is to be laid over an earlier bake of the other layers.
    pub is_overlay: bool,
    /// Leaves the parts in `cdn` for another bake.
    pub is_base_only: bool,
    /// The subjects on which a stale result will do.
    pub relaxed: Vec<&'static str>,
    /// 0 for one on each core.
    pub threads: usize,
    /// What running tasks may [reserve](super::Task::memory_bytes) together.
    pub memory_bytes: u64,
    /// Past this, the local cache drops its oldest files that are not in use.
    pub cache_bytes: u64,
    /// Whether `out` may share files with the cache. It halves the disk that they take, but an edit
    /// of one is an edit of both.
    pub links_parts: bool,
}

impl Options {
    /// An exact bake of everything on all cores, with 1,500 MiB of memory and 2 GiB of cache.
    pub fn new(sources: Sources, out: PathBuf, cache: PathBuf) -> Self {
        Self {
            sources,
            out,
            cache,
            remote: None,
            only: Vec::new(),
            is_overlay: false,
            is_base_only: false,
            relaxed: Vec::new(),
            threads: 0,
            memory_bytes: 1500 << 20,
            cache_bytes: 2 << 30,
            links_parts: false,
        }
    }
}

/// Generators with their sources, cache and threads. It can bake any number of times.
pub struct Pipeline {
    generators: &'static [&'static dyn Generator],
    pub(super) options: Options,
    cache: Cache,
    output: Output,
    budget: Budget,
    has_baked: AtomicBool,
    pub(super) crew: Crew,
}

/// The first half of a bake: all that is needed to start.
pub(super) struct Base {
    pub report: Report,
    pub manifest: Manifest,
    pub postponed: Vec<Postponed>,
}

pub(super) type OnProgress<'a> = &'a (dyn Fn(Progress) + Sync);

impl Pipeline {
    /// The first generator that claims a file has it. Nothing is baked yet.
    pub fn new(
        generators: &'static [&'static dyn Generator],
        options: Options,
    ) -> Result<Self, Error> {
        options.sources.check()?;
        Ok(Self {
            generators,
            cache: Cache::new(options.cache.clone(), options.remote.clone()),
            output: Output::open(Folder(options.out.clone()), options.links_parts)?,
            has_baked: AtomicBool::new(false),
            budget: Budget::new(options.memory_bytes),
            crew: Crew::new(options.threads, false)?,
            options,
        })
    }

    /// To read the manifest and the parts from.
    pub fn folder(&self) -> &Folder {
        &self.output.folder
    }

    /// An asset that fails is in the report, and is no error.
    pub fn bake(&self, progress: &(dyn Fn(Progress) + Sync)) -> Result<Report, Error> {
        let started = Instant::now();
        let (mut report, manifest) = until_settled(|trusts_journal| {
            let Base { mut report, manifest, postponed } = self.base(trusts_journal, progress)?;
            for later in self.finish_all(&postponed, progress)? {
                let index = report.assets.binary_search_by(|asset| asset.id.cmp(&later.id));
                report.assets[index.expect("its first half was reported")].absorb(later);
            }
            Ok((report, manifest))
        })?;
        if report.assets.iter().any(AssetReport::has_changed) {
            self.trim_cache(&manifest);
        }
        report.warnings.extend(self.remote_warnings());
        Ok(Report { time_s: started.elapsed().as_secs_f32(), ..report })
    }

    /// Removes the parts that the manifest no longer names. `None` if another bake, or a game that
    /// bakes, is using the folder.
    pub fn collect(&self) -> Option<Collected> {
        self.output.collect()
    }

    pub(super) fn trim_cache(&self, manifest: &Manifest) {
        self.cache.trim(self.options.cache_bytes, &self.output.named_by(manifest));
    }

    pub(super) fn remote_warnings(&self) -> impl Iterator<Item = String> {
        self.cache.remote.iter().flat_map(|remote| remote.take_warnings())
    }

    /// The files that are assets, with their stamps.
    pub(super) fn survey(&self) -> Result<Vec<SourceFile>, Error> {
        let mut files = self.options.sources.scan()?;
        files.retain(|file| self.generators.iter().any(|it| it.id(&file.path).is_some()));
        Ok(files)
    }

    pub(super) fn builder<'a>(&'a self, crew: &'a Crew) -> Builder<'a> {
        let Self { cache, budget, output, options, .. } = self;
        Builder { bench: Bench { cache, crew, budget, relaxed: &options.relaxed }, output }
    }

    pub(super) fn base(&self, trusts_journal: bool, progress: OnProgress) -> Result<Base, Error> {
        let (started, scanned_at) = (Instant::now(), SystemTime::now());
        let (mut journal, files) = self.crew.on_pool(|| {
            rayon::join(
                || Journal::load(&self.cache, &self.options.out),
                || self.options.sources.scan(),
            )
        });
        let files = files?;
        let plan = self.crew.on_pool(|| Plan::new(self.generators, files, &journal, scanned_at));
        if plan.nodes.is_empty() {
            return Err(Error::NoAssets);
        }
        let is_wanted = match self.options.is_overlay {
            true => plan.select_layer(self.options.sources.0.len() - 1),
            false => plan.select(&self.options.only)?,
        };
        // The journal does not know what a remote cache lacks, so the first bake asks about everything.
        let is_in_step =
            self.cache.remote.is_none() || self.has_baked.swap(true, Ordering::Relaxed);
        let trusts_journal = trusts_journal && is_in_step;
        let tally = Tally::new(Shelf::Base, is_wanted.iter().filter(|&&it| it).count(), progress);
        let done = sweep(&plan, &is_wanted, &self.crew, |node, needed| {
            let last = journal.0.get(&node.id);
            let done = self.builder(&self.crew).update(node, needed, last, trusts_journal);
            tally.count(&node.id);
            done
        })?;

        let (mut base, notes) = self.gather(&plan, done, trusts_journal);
        let is_patch = !self.options.only.is_empty();
        let Base { manifest, report, .. } = &mut base;
        let write_up = || {
            report.removed = if is_patch { Vec::new() } else { journal.forget_all_but(&plan) };
            journal.update(notes) || !report.removed.is_empty()
        };
        let (published, has_changed) =
            self.crew.on_pool(|| rayon::join(|| self.output.publish(manifest, is_patch), write_up));
        published?;
        if has_changed {
            journal.save(&self.cache, &self.options.out)?;
        }
        // Among thousands of assets, freeing these takes a tenth of a bake that has nothing to do.
        self.crew.discard((plan, journal));
        base.report.time_s = started.elapsed().as_secs_f32();
        Ok(base)
    }

    /// Sorts what was done into the report, the manifest, the work that is left and the journal.
    fn gather<'a>(
        &self,
        plan: &'a Plan,
        done: Vec<Option<Done>>,
        trusts_records: bool,
    ) -> (Base, Vec<(&'a str, Option<Note>)>) {
        let stray = |path: &String| format!("`{path}` is not a kind of file that is baked");
        let mut report =
            Report { warnings: plan.strays.iter().map(stray).collect(), ..Report::default() };
        let (mut entries, mut postponed, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        for (node, done) in plan.nodes.iter().zip(done) {
            let Some(Done { outcome, report: mut line }) = done else { continue };
            let entry = match &outcome {
                Ok(outcome) => {
                    let made = &outcome.made;
                    let dangling = made.references.iter().filter(|id| plan.find(id).is_none());
                    line.warnings.extend(dangling.map(|id| {
                        format!("refers to `{id}`, which is not there{}", plan.hint(id))
                    }));
                    let later = made.later.filter(|_| !self.options.is_base_only);
                    let later =
                        later.filter(|it| !trusts_records || !self.output.has_record(it.key));
                    postponed.extend(later.map(|later| Postponed {
                        id: node.id.clone(),
                        path: node.file.path.clone(),
                        generator: node.generator,
                        later,
                    }));
                    Entry::Built {
                        parts: made.parts.clone(),
                        later: made.later.map(|it| it.key),
                        references: made.references.clone(),
                        swaps: made.swaps.clone(),
                    }
                }
                Err(fault) => match line.blocked_by.clone() {
                    Some(by) => Entry::Blocked { by },
                    None => Entry::Failed { cause: fault.to_string() },
                },
            };
            entries.push((node.id.clone(), entry));
            let note =
                node.inputs.clone().ok().map(|inputs| Note { inputs, outcome: outcome.ok() });
            notes.push((node.id.as_str(), note));
            report.assets.push(line);
        }
        (Base { report, manifest: Manifest(entries.into_iter().collect()), postponed }, notes)
    }

    fn finish_all(
        &self,
        jobs: &[Postponed],
        progress: OnProgress,
    ) -> Result<Vec<AssetReport>, Error> {
        // Two assets with equal recipes share one task.
        let mut keys = HashSet::new();
        let jobs: Vec<&Postponed> = jobs.iter().filter(|job| keys.insert(job.later.key)).collect();
        let (tally, failures) = (Tally::new(Shelf::Cdn, jobs.len(), progress), AtomicUsize::new(0));
        let finished = self.crew.map(&jobs, |job| {
            let finish = || self.builder(&self.crew).finish(job);
            let finished = (failures.load(Ordering::Relaxed) == 0).then(finish)?;
            failures.fetch_add(finished.is_err().into(), Ordering::Relaxed);
            tally.count(&job.id);
            Some(finished)
        });
        finished.into_iter().flatten().collect()
    }
}

/// Runs `attempt` again, without the journal's word, for as long as things change under it.
pub(super) fn until_settled<T>(
    mut attempt: impl FnMut(bool) -> Result<T, Error>,
) -> Result<T, Error> {
    let mut results = (0..ATTEMPTS).map(|count| attempt(count == 0));
    results.find(|result| !matches!(result, Err(Error::Unsettled))).unwrap_or(Err(Error::Unsettled))
}

struct Tally<'a> {
    shelf: Shelf,
    total: usize,
    done: AtomicUsize,
    progress: OnProgress<'a>,
}

impl<'a> Tally<'a> {
    fn new(shelf: Shelf, total: usize, progress: OnProgress<'a>) -> Self {
        Self { shelf, total, done: AtomicUsize::new(0), progress }
    }

    fn count(&self, id: &str) {
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        (self.progress)(Progress { shelf: self.shelf, done, total: self.total, id });
    }
}
