//! Ten seconds of a replay, with late blocks laid over early ones and each fact once.
//!
//! What only some frames need is worked out when it is first asked for.

use std::{collections::BTreeMap, sync::OnceLock};

use sim::{Event, MOST_MARKS, Mark, Stage, Surface, TankId, Tick, What};

use super::Volume;
use crate::{
    Change,
    format::{Item, Kind, Motion, Record, STRETCH_TICKS, Standing, Track, second_of, stretch_of},
};

/// How many stretches back a checkpoint is looked for, in place of one that is lost.
const MOST_STRETCHES_REDONE: u32 = 6;
/// Over 400 tanks.
const MOST_TRACKS: usize = 4096;

pub(crate) struct Stretch {
    pub number: u32,
    /// In order of time.
    pub changes: Vec<(Tick, Change)>,
    /// In order of time, and then of id.
    pub events: Vec<Event>,
    /// In order of tank, and then of second.
    pub tracks: Vec<Lap>,
    pub is_damaged: bool,
    checkpoint: OnceLock<Standing>,
    marks: OnceLock<Vec<Mark>>,
    sightings: OnceLock<BTreeMap<TankId, Vec<(Tick, TankId)>>>,
}

/// One tank's second.
pub(crate) struct Lap {
    pub second: Tick,
    pub track: Track,
    motion: OnceLock<Option<Motion>>,
}

impl Lap {
    fn name(&self) -> (TankId, Tick) {
        (self.track.tank, self.second)
    }

    pub(crate) fn motion(&self) -> Option<&Motion> {
        self.motion.get_or_init(|| self.track.motion(self.second).ok()).as_ref()
    }
}

fn fits(what: &What, stage: &Stage) -> bool {
    match what {
        What::Landed { surface: Surface::Breakable(prop), .. } => *prop < stage.arena.props.len(),
        What::Ruled { ruling, .. } => super::frame::righted(ruling.clone()).is_sound(stage),
        _ => true,
    }
}

impl Stretch {
    pub(crate) fn read(volume: &Volume, stage: &Stage, number: u32) -> Self {
        let kinds = [Kind::PLAY, Kind::LATE].map(|kind| volume.index.within(kind, number));
        let mut blocks = kinds.concat();
        blocks.sort_by_key(|block| block.offset);
        let (mut changes, mut events, mut tracks) = (Vec::new(), Vec::new(), Vec::new());
        let mut reader = volume.reader();
        for block in &blocks {
            reader.read(block, |Record { tick, item }| match item {
                _ if stretch_of(tick) != number => {}
                Item::Change(change) => changes.push((tick, change)),
                Item::Event { id, at, what } if fits(&what, stage) => {
                    events.push(Event { id, tick, at, what });
                }
                Item::Track(track) if tick == second_of(tick) => {
                    tracks.push(Lap { second: tick, track, motion: OnceLock::new() });
                }
                _ => {}
            });
        }
        changes.sort_by_key(|&(tick, _)| tick);
        keep_the_last(&mut events, |event| (event.tick, event.id));
        tracks.sort_by_key(Lap::name);
        tracks.dedup_by(|later, kept| {
            let is_same = later.name() == kept.name();
            if is_same && later.track.worth() >= kept.track.worth() {
                std::mem::swap(later, kept);
            }
            is_same
        });
        tracks.truncate(MOST_TRACKS);
        Self {
            number,
            changes,
            events,
            tracks,
            is_damaged: reader.has_met_damage,
            checkpoint: OnceLock::new(),
            marks: OnceLock::new(),
            sightings: OnceLock::new(),
        }
    }

    pub(crate) fn first(&self) -> Tick {
        Tick(self.number * STRETCH_TICKS)
    }

    pub(crate) fn lap(&self, tank: TankId, second: Tick) -> Option<&Lap> {
        Some(&self.tracks[self.tracks.binary_search_by_key(&(tank, second), Lap::name).ok()?])
    }

    /// How many of its changes have been made by `tick`.
    pub(crate) fn changes_by(&self, tick: Tick) -> usize {
        self.changes.partition_point(|&(made, _)| made <= tick)
    }

    pub(crate) fn standing_at(&self, tick: Tick, volume: &Volume, stage: &Stage) -> Standing {
        let checkpoint = self.checkpoint.get_or_init(|| checkpoint(volume, stage, self.number));
        let mut standing = checkpoint.clone();
        self.changes[..self.changes_by(tick)].iter().for_each(|(_, change)| standing.apply(change));
        standing
    }

    /// Its own, after as many earlier ones as can still be there. They are in order of birth.
    pub(crate) fn marks(&self, volume: &Volume) -> &[Mark] {
        self.marks.get_or_init(|| {
            let (mut reader, mut marks) = (volume.reader(), Vec::new());
            let blocks = volume.index.before(Kind::MARKS, self.number + 1);
            for blocks in blocks.chunk_by(|a, b| stretch_of(a.first) == stretch_of(b.first)).rev() {
                let (number, mut found) = (stretch_of(blocks[0].first), Vec::new());
                for block in blocks {
                    reader.read(block, |record| found.extend(record.mark()));
                }
                found.retain(|mark| stretch_of(mark.born) == number);
                keep_the_last(&mut found, |mark| (mark.born, mark.id));
                marks.splice(..0, found);
                if marks.partition_point(|mark| mark.born < self.first()) >= MOST_MARKS {
                    break;
                }
            }
            marks
        })
    }

    /// When a tank was seen, and by which, in order of time.
    pub(crate) fn sightings_of(&self, tank: TankId) -> &[(Tick, TankId)] {
        let all = self.sightings.get_or_init(|| {
            let mut all = BTreeMap::<TankId, Vec<_>>::new();
            for Lap { second, track, .. } in &self.tracks {
                for (tick, seen) in track.sights().unwrap_or_default() {
                    let sighting = (*second + tick, track.tank);
                    seen.into_iter().for_each(|seen| all.entry(seen).or_default().push(sighting));
                }
            }
            all.values_mut().for_each(|sightings| sightings.sort_unstable());
            all
        });
        all.get(&tank).map_or(&[], Vec::as_slice)
    }

    /// Leaves nothing for a frame to work out.
    pub(super) fn prepare(&self, volume: &Volume, stage: &Stage) {
        self.standing_at(self.first(), volume, stage);
        self.marks(volume);
        self.sightings_of(TankId(0));
        for lap in &self.tracks {
            lap.motion();
        }
    }
}

/// Sorts by `name`, and of those with one name keeps the one that came last.
pub(crate) fn keep_the_last<T, N: Ord>(list: &mut Vec<T>, name: impl Fn(&T) -> N) {
    list.reverse();
    list.sort_by_key(&name);
    list.dedup_by_key(|item| name(item));
}

/// If its own is lost, an earlier one and the changes since, or failing that the next.
fn checkpoint(volume: &Volume, stage: &Stage, number: u32) -> Standing {
    let (mut standing, mut reader) = (Standing::new(Some(&stage.arena)), volume.reader());
    let mut apply = |block: &_| {
        reader.read(block, |record| {
            if let Item::Change(change) = &record.item {
                standing.apply(change);
            }
        })
    };
    let (index, earliest) = (&volume.index, number.saturating_sub(MOST_STRETCHES_REDONE));
    let all = index.of_kind(Kind::CHECKPOINT);
    let (so_far, later) = all.split_at(index.before(Kind::CHECKPOINT, number + 1).len());
    let near = so_far.iter().rev().take_while(|block| stretch_of(block.first) >= earliest);
    match near.into_iter().find(|block| apply(block)).map(|block| stretch_of(block.first)) {
        Some(found) => {
            for block in (found..number).flat_map(|skipped| index.within(Kind::PLAY, skipped)) {
                apply(block);
            }
        }
        None => drop(later.iter().take(MOST_STRETCHES_REDONE as usize).any(apply)),
    }
    standing
}
