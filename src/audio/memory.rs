//! Plays each cue once, however the frames fall.

use std::collections::HashMap;

use crate::{
    cues::{Cause, Cue, LATEST_S},
    scene::Scene,
};

/// A clock that is being corrected may slip back by this much without anything being replayed.
const SLIPS_S: f64 = 0.25;

/// How a scene follows from the last.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Passage {
    Cut,
    Still,
    Backwards,
    Forwards,
}

#[derive(Debug, Default)]
pub(crate) struct Memory {
    /// The last scene's cut and time.
    last: Option<(u32, f64)>,
    furthest_s: f64,
    /// Each with its time.
    heard: HashMap<Cause, f64>,
}

impl Memory {
    pub(crate) fn passage_to(&self, scene: &Scene) -> Passage {
        match self.last.filter(|&(cut, _)| cut == scene.cut) {
            None => Passage::Cut,
            Some((_, last_s)) if scene.time_s > last_s => Passage::Forwards,
            Some((_, last_s)) if scene.time_s < last_s => Passage::Backwards,
            Some(_) => Passage::Still,
        }
    }

    /// Hands `play` the cues that are new.
    pub(crate) fn note(&mut self, scene: &Scene, passage: Passage, mut play: impl FnMut(&Cue)) {
        let now_s = scene.time_s;
        self.last = Some((scene.cut, now_s));
        if passage == Passage::Cut || now_s < self.furthest_s - SLIPS_S {
            // All that is past is taken as heard, and what lies ahead is to be heard afresh.
            self.heard.clear();
            self.heard.extend(scene.cues.iter().map(|cue| (cue.cause, cue.time_s)));
            self.furthest_s = now_s;
        } else if passage == Passage::Forwards {
            let began_s = self.furthest_s - LATEST_S;
            for cue in &scene.cues {
                // One that only a step back has brought into view again is old news.
                if self.heard.insert(cue.cause, cue.time_s).is_none() && cue.time_s >= began_s {
                    play(cue);
                }
            }
            self.furthest_s = self.furthest_s.max(now_s);
            self.heard.retain(|_, time_s| now_s - *time_s <= LATEST_S + 2.0 * SLIPS_S);
        }
    }
}
