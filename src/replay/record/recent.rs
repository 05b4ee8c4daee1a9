//! The last seconds of a recording, kept in memory for the killcam.

use std::{collections::VecDeque, sync::Arc};

use sim::{MOST_MARKS, Stage, Tick};

use super::{Batch, Scribe};
use crate::{
    Heading, Replay,
    format::{Item, Record, Standing},
};

/// Fifteen seconds to show, and before those the ten for which an event can still be seen.
const KEPT_BATCHES: usize = 26;

/// Cheap to take on the match's thread, and made into a replay on another.
#[derive(Debug, Clone)]
pub struct Recent {
    heading: Heading,
    stage: Stage,
    /// What the batches that were let go come to.
    standing: Standing,
    marks: VecDeque<Record>,
    batches: VecDeque<Arc<Batch>>,
}

impl Recent {
    pub(super) fn new(heading: Heading, stage: Stage) -> Self {
        let standing = Standing::new(Some(&stage.arena));
        Self { heading, stage, standing, marks: VecDeque::new(), batches: VecDeque::new() }
    }

    pub(super) fn push(&mut self, batch: Arc<Batch>) {
        if self.batches.len() >= KEPT_BATCHES && batch.ticks.is_none() {
            return;
        }
        self.batches.push_back(batch);
        let is_full = self.batches.len() > KEPT_BATCHES;
        let Some(oldest) = self.batches.pop_front_if(|_| is_full) else { return };
        for record in &oldest.records {
            match &record.item {
                Item::Change(change) => self.standing.apply(change),
                Item::Mark { .. } => self.marks.push_back(record.clone()),
                _ => {}
            }
        }
        self.marks.drain(..self.marks.len().saturating_sub(MOST_MARKS));
    }

    /// Written and read as a file is, so it shows what the file will.
    pub fn replay(self) -> Option<Replay> {
        let first: Tick = *self.batches.iter().find_map(|batch| batch.ticks.as_ref())?.start();
        let changes = self.standing.changes_since(&Standing::new(Some(&self.stage.arena)));
        let mut records = Vec::from_iter(changes.into_iter().map(|it| Record::change(first, it)));
        records.extend(self.marks);
        let mut scribe = Scribe::new(Vec::new(), &self.heading, &self.stage).ok()?;
        for batch in self.batches {
            records.extend(batch.records.iter().cloned());
            if batch.ticks.is_some() {
                let (ticks, records) = (batch.ticks.clone(), std::mem::take(&mut records));
                scribe.write(&Batch { ticks, records, is_final: false }).ok()?;
            }
        }
        scribe.write(&Batch { records, ..Batch::default() }).ok()?;
        Replay::in_memory(scribe.finish().ok()?, self.stage).ok()
    }
}
