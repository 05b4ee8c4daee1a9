//! Waking after a long stop. On some systems the clock has run on meanwhile, and on others it has not.

use std::time::Duration;

use sim::{Phase, Tick};

use super::{Ending, Node};
use crate::wire::Farewell;

/// Shorter than this, nobody will have been dropped or replaced.
const LONG_STOP: Duration = Duration::from_secs(3);
/// Still having company this long after waking shows that the stop cost this peer nothing.
const FORGOTTEN_AFTER: Duration = Duration::from_secs(20);
const LOOKS_FOR_THE_RESULTS_FOR: Duration = Duration::from_secs(15);

#[derive(Debug, Default)]
pub(super) struct Sleep {
    advanced_at: Option<Duration>,
    /// How long it was stopped with its clock running, and when it woke.
    missed: Option<(Duration, Duration)>,
    /// Set if the match ended meanwhile.
    gives_up_at: Option<Duration>,
}

impl Node {
    pub(super) fn notice_sleep(&mut self) {
        let (now, tick) = (self.post.now, self.tick());
        let stop = self.sleep.advanced_at.replace(now).map_or(Duration::ZERO, |then| now - then);
        if stop >= LONG_STOP && !self.post.contacts.is_empty() {
            let earlier = self.sleep.missed.map_or(Duration::ZERO, |(missed, _)| missed);
            self.sleep.missed = Some((earlier + stop, now));
            let phase = self.game.as_ref().map(|game| game.world().ledger().phase);
            if matches!(phase, Some(Phase::Battle { until, .. }) if tick >= until) {
                self.sleep.gives_up_at = Some(now + LOOKS_FOR_THE_RESULTS_FOR);
            }
        }
        let is_long_awake =
            self.sleep.missed.is_some_and(|(_, woke)| now >= woke + FORGOTTEN_AFTER);
        if is_long_awake && self.post.heard().next().is_some() {
            self.sleep.missed = None;
        }
        let is_over = self.game.as_ref().is_none_or(|game| !game.world().ledger().is_battle());
        match self.sleep.gives_up_at {
            Some(_) if is_over => self.sleep.gives_up_at = None,
            // Someone is still with it, so the match has not gone on elsewhere.
            Some(time) if now >= time && self.post.heard().next().is_some() => {
                self.sleep.gives_up_at = None
            }
            Some(time) if now >= time => self.end(Ending::Missed, Farewell::Leaving),
            _ => {}
        }
    }

    /// It must not blow a whistle of its own on what it knew before it slept.
    pub(super) fn has_slept_through_the_end(&self) -> bool {
        self.sleep.gives_up_at.is_some()
    }

    /// The match clock, less what this peer slept through.
    pub(super) fn waking_tick(&self) -> Tick {
        let missed_s = self.sleep.missed.map_or(0.0, |(missed, _)| missed.as_secs_f32());
        Tick(self.tick().0.saturating_sub(Tick(0).after(missed_s).0))
    }
}
