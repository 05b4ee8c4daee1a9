//! Says each cause once.

use std::{collections::HashSet, mem, sync::Mutex};

use super::{
    Sources,
    fault::{Fault, Obstacle},
    lock,
};

/// Far more than there are causes, unless a player meets hundreds of failing hosts.
const MOST_CAUSES: usize = 1024;

#[derive(Default)]
pub(super) struct Notices {
    causes: Mutex<HashSet<String>>,
    unread: Mutex<Vec<String>>,
}

impl Notices {
    pub(super) fn say(&self, cause: &str, sentence: String) {
        let mut causes = lock(&self.causes);
        if causes.len() < MOST_CAUSES && causes.insert(cause.into()) {
            lock(&self.unread).push(sentence);
        }
    }

    pub(super) fn explain(&self, obstacle: &Obstacle, sources: &Sources) {
        let sentence = obstacle.sentence(sources);
        // A server that goes down cuts its replies short and then refuses calls, which is one cause.
        let cause = match obstacle {
            Obstacle::Failed(role, Fault::Down(_) | Fault::CutShort) => {
                role.blame(sources, "is down")
            }
            _ => sentence.clone(),
        };
        self.say(&cause, sentence);
    }

    pub(super) fn take(&self) -> Vec<String> {
        mem::take(&mut lock(&self.unread))
    }
}
