//! The few stretches that were used last, and a thread that reads the next before it is needed.

use std::{
    collections::VecDeque,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        mpsc::{self, SyncSender},
    },
    thread,
};

use sim::Stage;

use super::{Stretch, Volume};

/// A frame needs up to four, and a camera that looks ahead or back a few more.
const MOST_STRETCHES: usize = 10;

pub(super) struct Cache {
    pub volume: Volume,
    pub stage: Stage,
    /// The last used last.
    kept: Mutex<VecDeque<Arc<Stretch>>>,
}

impl Cache {
    pub(super) fn new(volume: Volume, stage: Stage) -> Self {
        Self { volume, stage, kept: Mutex::default() }
    }

    fn kept(&self) -> MutexGuard<'_, VecDeque<Arc<Stretch>>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The lock is not held while one is read, so neither thread waits for the other's disk.
    pub(super) fn stretch(&self, number: u32) -> Arc<Stretch> {
        let known = self.kept().iter().find(|it| it.number == number).cloned();
        let stretch =
            known.unwrap_or_else(|| Arc::new(Stretch::read(&self.volume, &self.stage, number)));
        let mut kept = self.kept();
        kept.retain(|it| it.number != number);
        kept.push_back(stretch.clone());
        let is_full = kept.len() > MOST_STRETCHES;
        let oldest = kept.pop_front_if(|_| is_full);
        drop((kept, oldest));
        stretch
    }

    /// The thread prepares each stretch whose number it is sent, and ends with the sender.
    pub(super) fn read_ahead(self: Arc<Self>) -> SyncSender<u32> {
        let (sender, numbers) = mpsc::sync_channel(4);
        let prepare = move || {
            for number in numbers {
                self.stretch(number).prepare(&self.volume, &self.stage);
            }
        };
        // Without it, each frame reads what it needs.
        drop(thread::Builder::new().name("replay".into()).spawn(prepare));
        sender
    }
}
