//! Holds a match's outcome back until its file can be opened.

use std::time::{Duration, Instant};

use super::desk::Desk;
use crate::{Outcome, Recording};

/// A disk that has hung must not keep the result from anyone.
const WAITS_AT_MOST: Duration = Duration::from_secs(5);

pub(super) struct Herald {
    recording: Option<Recording>,
    held: Option<(Outcome, Instant)>,
}

impl Herald {
    pub(super) fn new(recording: Option<Recording>) -> Self {
        Self { recording, held: None }
    }

    pub(super) fn hear(&mut self, outcome: Option<Outcome>) {
        self.held = outcome.map(|outcome| (outcome, Instant::now())).or(self.held.take());
    }

    pub(super) fn report_if_due(&mut self, desk: &Desk) {
        let recording = self.recording.as_ref();
        let due = self.held.take_if(|(_, since)| {
            recording.is_none_or(Recording::is_written) || since.elapsed() >= WAITS_AT_MOST
        });
        if let Some((outcome, _)) = due {
            desk.report(Outcome { replay: recording.and_then(Recording::path), ..outcome });
        }
    }
}
