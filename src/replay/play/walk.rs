//! All that a replay holds, from its start to its end.

use sim::{Event, Sight, Stage, TRAIL_EVERY_TICKS, TankState, Tick};

use super::{Replay, Stretch, frame::shown};
use crate::{
    Change,
    format::{Kind, stretch_of},
};

/// One thing that [`Replay::walk`] comes to.
#[derive(Debug, Clone, PartialEq)]
pub enum Entry {
    /// Those of the first tick say how things stood then.
    Change(Change),
    /// Ten times a second, and whenever its health, life or timers change. The controls, the rates of
    /// turn and lean, the round, the epoch and the revision are not recorded, and are zero.
    State {
        /// As closely as a track holds it.
        state: TankState,
        /// It is its owner's own, and not another peer's estimate.
        is_exact: bool,
    },
    /// The tanks are in order of id.
    Sight(Sight),
    /// A shot, a hit or the like, once each.
    Event(Event),
}

impl Replay {
    /// In order of tick, and within one in the order of [`Entry`]'s kinds. It holds ten seconds in
    /// memory at a time.
    pub fn walk(&self) -> impl Iterator<Item = (Tick, Entry)> + use<> {
        let cache = self.cache.clone();
        let blocks = cache.volume.index.of_kind(Kind::PLAY);
        let mut numbers = Vec::from_iter(blocks.iter().map(|block| stretch_of(block.first)));
        numbers.dedup();
        numbers.into_iter().flat_map(move |number| {
            let mut entries =
                entries(Stretch::read(&cache.volume, &cache.stage, number), &cache.stage);
            entries.retain(|&(tick, _)| cache.volume.holds(tick));
            entries
        })
    }
}

fn entries(mut stretch: Stretch, stage: &Stage) -> Vec<(Tick, Entry)> {
    let changes = stretch.changes.drain(..).map(|(tick, change)| (tick, Entry::Change(change)));
    let mut entries = Vec::from_iter(changes);
    for lap in &stretch.tracks {
        let Some(motion) = lap.motion() else { continue };
        let is_told =
            |tick: &Tick| tick.0.is_multiple_of(TRAIL_EVERY_TICKS) || motion.changes_at(*tick);
        entries.extend(motion.ticks().filter(is_told).map(|tick| {
            let state = motion.sample(tick, 0.0).state(lap.track.tank, tick, &stage.specs);
            (tick, Entry::State { state, is_exact: lap.track.is_exact })
        }));
    }
    entries.extend(stretch.sights().map(|sight| (sight.tick, Entry::Sight(sight))));
    entries.extend(stretch.events.iter().map(|event| (event.tick, Entry::Event(shown(event)))));
    entries.sort_by_key(|&(tick, _)| tick);
    entries
}
