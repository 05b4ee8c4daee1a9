//! Brings one asset up to date by the cheapest means that will do, and says which that was.

use std::{
    panic::{self, AssertUnwindSafe},
    time::Instant,
};

use content::{
    FileError,
    baked::{Blob, Digest, Record, Shelf},
    codec,
};

use super::{
    Asset, AssetReport, Context, Error, Fault, Generator, Made, Status,
    cache::{Cached, Found},
    generator::Later,
    journal::{Inputs, Note, Outcome},
    output::Output,
    plan::Node,
    task::{Bench, Fallback, Trace},
};

/// A generator that panics fails its asset, and not the game that it runs in.
pub(super) fn guarded<T>(work: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
        Err(format!("met a bug in its generator: {text}").into())
    })
}

pub(super) struct Done {
    pub outcome: Result<Outcome, FileError>,
    pub report: AssetReport,
}

#[derive(Clone, Copy)]
pub(super) struct Builder<'a> {
    pub bench: Bench<'a>,
    pub output: &'a Output,
}

impl Builder<'_> {
    /// `last` explains what is done, and with `trusts_journal` can spare it.
    pub(super) fn update(
        self,
        node: &Node,
        needed: &[(&Node, &Done)],
        last: Option<&Note>,
        trusts_journal: bool,
    ) -> Result<Done, Error> {
        let started = Instant::now();
        let inputs = match (&node.inputs, needed.iter().find(|(_, done)| done.outcome.is_err())) {
            (Err(fault), _) => return Ok(failed(node, fault.clone(), started)),
            (_, Some((other, _))) => {
                let cause = format!("needs `{}`, which failed", other.id);
                let mut done = failed(node, node.fault_at(&other.id, cause), started);
                done.report.blocked_by = Some(other.id.clone());
                return Ok(done);
            }
            (Ok(inputs), None) => inputs,
        };
        let outcomes = || needed.iter().flat_map(|(_, done)| &done.outcome);
        let products: Vec<Option<Blob>> = outcomes().map(|it| it.made.product).collect();
        let change = what_changed(inputs, &products, last);
        let earlier = last.and_then(|note| note.outcome.as_ref());
        let is_placed =
            |it: &&Outcome| it.made.parts.iter().all(|it| self.output.has(Shelf::Base, it.blob));
        let standing = earlier.filter(|_| change.is_none()).filter(is_placed);
        if let Some(outcome) = standing.filter(|_| trusts_journal) {
            let mut report =
                report(&node.id, Status::Cached, AssetReport::UNCHANGED.into(), started);
            report.warnings.clone_from(&outcome.warnings);
            return Ok(Done { outcome: Ok(outcome.clone()), report });
        }

        let (made, trace, has_run) = match self.find_or_build(node, inputs, &products) {
            Ok(found) => found,
            Err(Fault::Source { line, cause }) => {
                return Ok(failed(node, node.fault(line, cause), started));
            }
            Err(Fault::Machine(error)) => return Err(error),
        };
        self.output.place(Shelf::Base, &made.parts, self.bench.cache)?;

        let is_equal = earlier.is_some_and(|earlier| earlier.made == made);
        let is_exact = trace.relaxed.is_empty();
        let why = change.unwrap_or_else(|| "its output was missing or damaged".into());
        let (status, reason) = if !trace.tasks_run.is_empty() || has_run && is_exact && !is_equal {
            (Status::Built, why)
        } else if !is_exact {
            (Status::Cached, format!("{why}; the bake is relaxed"))
        } else if standing.is_some() {
            (Status::Cached, AssetReport::UNCHANGED.into())
        } else if has_run {
            (Status::Cached, format!("{why}, but what it makes is the same"))
        } else {
            (Status::Cached, format!("{why}; {}", taken_from(trace.found)))
        };
        let report = AssetReport {
            tasks: trace.tasks_run,
            warnings: trace.warnings.clone(),
            relaxed: trace.relaxed.into_iter().collect(),
            ..report(&node.id, status, reason, started)
        };
        Ok(Done {
            outcome: Ok(Outcome { products, made, warnings: trace.warnings, is_exact }),
            report,
        })
    }

    /// A whole asset is cached as a task is, so that a shared cache is asked once for it. The last
    /// result is whether its generator ran.
    fn find_or_build(
        self,
        node: &Node,
        inputs: &Inputs,
        products: &[Option<Blob>],
    ) -> Result<(Made, Trace, bool), Fault> {
        let cache = self.bench.cache;
        let key = Digest::of_value(&(inputs.generator, &inputs.path, inputs.source, products));
        let remember = |all: &[Fallback]| all.iter().try_for_each(|it| it.remember(cache));
        if let Some((cached, found)) = cache.find(key)?
            && let Ok((made, fallbacks)) = codec::decode::<(Made, Vec<Fallback>)>(&cached.value)
        {
            remember(&fallbacks)?;
            let trace = Trace { warnings: cached.warnings, found: Some(found), ..Trace::default() };
            return Ok((made, trace, false));
        }

        let bytes = node.file.read().map_err(|_| Error::Unsettled)?;
        if Digest::of(&bytes) != inputs.source {
            return Err(Error::Unsettled.into());
        }
        let needed =
            Vec::from_iter(inputs.needs.iter().map(String::as_str).zip(products.iter().copied()));
        let asset = Asset { id: &node.id, path: &inputs.path, bytes: &bytes, needed: &needed };
        let context = Context::new(self.bench, node.generator.kind(), Some(&node.id));
        let made = guarded(|| node.generator.build(&asset, &context))?;
        let mut trace = context.into_trace();
        trace.warnings.sort();
        if trace.relaxed.is_empty() {
            remember(&trace.fallbacks)?;
            let value = codec::encode(&(&made, &trace.fallbacks));
            let mut blobs = std::mem::take(&mut trace.blobs);
            blobs.extend(made.parts.iter().map(|part| part.blob).chain(made.product));
            cache.keep(&Cached { key, value, blobs, warnings: trace.warnings.clone() })?;
        }
        Ok((made, trace, true))
    }

    pub(super) fn finish(self, job: &Postponed) -> Result<AssetReport, Error> {
        let started = Instant::now();
        let context = Context::new(self.bench, job.generator.kind(), None);
        let parts = match guarded(|| job.generator.finish(job.later.task, &context)) {
            Ok(parts) => parts,
            Err(Fault::Machine(error)) => return Err(error),
            Err(Fault::Source { line, cause }) => {
                let fault = FileError::new(&job.path, line, cause);
                return Ok(report(&job.id, Status::Failed, fault.to_string(), started));
            }
        };
        let was_placed = self.output.has_record(job.later.key);
        self.output.place_record(job.later.key, &Record(parts), self.bench.cache)?;
        let Trace { tasks_run, warnings, found, .. } = context.into_trace();
        let (status, reason) = if !tasks_run.is_empty() {
            (Status::Built, "its large parts were not baked yet".into())
        } else if was_placed {
            (Status::Cached, AssetReport::UNCHANGED.into())
        } else {
            (Status::Cached, format!("its large parts were {}", taken_from(found)))
        };
        Ok(AssetReport { tasks: tasks_run, warnings, ..report(&job.id, status, reason, started) })
    }
}

/// An asset's slow task, which is still to run.
#[derive(Clone)]
pub(super) struct Postponed {
    pub id: String,
    pub path: String,
    pub generator: &'static dyn Generator,
    pub later: Later,
}

fn what_changed(inputs: &Inputs, products: &[Option<Blob>], last: Option<&Note>) -> Option<String> {
    let path = &inputs.path;
    let Some(Note { inputs: before, outcome }) = last.filter(|last| last.inputs.path == *path)
    else {
        return Some(format!("`{path}` is new"));
    };
    if before.source != inputs.source {
        return Some(format!("`{path}` changed"));
    }
    if before.generator != inputs.generator {
        return Some("its generator changed".into());
    }
    let Some(outcome) = outcome else { return Some("it failed last time".into()) };
    let mut pairs = products.iter().zip(&outcome.products);
    match pairs.position(|(now, before)| now != before) {
        Some(index) => Some(format!("`{}`, which it needs, changed", inputs.needs[index])),
        None => (!outcome.is_exact).then(|| "it was not exact".into()),
    }
}

fn taken_from(found: Option<Found>) -> &'static str {
    match found {
        Some(Found::Remotely) => "taken from the remote cache",
        _ => "taken from the local cache",
    }
}

fn report(id: &str, status: Status, reason: String, started: Instant) -> AssetReport {
    let time_ms = started.elapsed().as_secs_f32() * 1000.0;
    let (blocked_by, tasks, warnings, relaxed) = Default::default();
    AssetReport { id: id.into(), status, reason, blocked_by, time_ms, tasks, warnings, relaxed }
}

fn failed(node: &Node, fault: FileError, started: Instant) -> Done {
    Done {
        report: report(&node.id, Status::Failed, fault.to_string(), started),
        outcome: Err(fault),
    }
}
