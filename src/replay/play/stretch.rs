//! Ten seconds of a replay, with late blocks laid over early ones and each fact once.
//!
//! What only some frames need is worked out when it is first asked for.

use std::sync::OnceLock;

use sim::{Event, MOST_MARKS, Mark, Sight, Stage, Surface, TankId, Tick, What};

use super::{Volume, volume::Reader};
use crate::{
    Change,
    format::{
        Block, Item, Kind, Motion, Record, STRETCH_TICKS, Standing, Track, second_of, stretch_of,
    },
};

/// How many stretches back a checkpoint is looked for, in place of one that is lost.
const MOST_STRETCHES_REDONE: u32 = 6;
/// Twice what a full match has. These three bound the memory that a stretch takes once it is decoded.
const MOST_TRACKS: usize = 1280;
/// Four times what a full match has.
const MOST_LOOKS: usize = 8192;
const MOST_FACTS: usize = 65_000;

/// The tank that was seen, when, and by which.
type Sighting = (TankId, Tick, TankId);

pub(crate) struct Stretch {
    pub number: u32,
    /// In order of time.
    pub changes: Vec<(Tick, Change)>,
    /// In order of time, and then of id.
    pub events: Vec<Event>,
    /// In order of tank, and then of second.
    pub tracks: Vec<Lap>,
    pub is_damaged: bool,
    /// It has more facts or tracks than are read.
    pub is_overfull: bool,
    checkpoint: OnceLock<Standing>,
    marks: OnceLock<Vec<Mark>>,
    sightings: OnceLock<Vec<Sighting>>,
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
        reader.left_records = MOST_FACTS;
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
        let is_overfull = reader.is_spent || tracks.len() > MOST_TRACKS;
        tracks.truncate(MOST_TRACKS);
        tracks.shrink_to_fit();
        Self {
            number,
            changes,
            events,
            tracks,
            is_damaged: reader.has_met_damage,
            is_overfull,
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
            let stretches = blocks.chunk_by(|a, b| stretch_of(a.first) == stretch_of(b.first));
            // No block is written without a mark, so any further back have none that still shows.
            for blocks in stretches.rev().take(MOST_MARKS + 1) {
                marks.splice(..0, marks_in(blocks, &mut reader));
                if marks.partition_point(|mark| mark.born < self.first()) >= MOST_MARKS {
                    break;
                }
            }
            marks
        })
    }

    /// The same, with none of the earlier ones.
    pub(crate) fn own_marks(&self, volume: &Volume) -> Vec<Mark> {
        marks_in(volume.index.within(Kind::MARKS, self.number), &mut volume.reader())
    }

    /// In order of the tank that looked.
    pub(super) fn sights(&self) -> impl Iterator<Item = Sight> {
        let all = self.tracks.iter().flat_map(|lap| {
            let (tank, sights) = (lap.track.tank, lap.track.sights().unwrap_or_default());
            sights.into_iter().map(move |(tick, seen)| Sight {
                tank,
                tick: lap.second + tick,
                seen,
            })
        });
        all.take(MOST_LOOKS)
    }

    /// In order of time.
    pub(super) fn sightings_of(&self, tank: TankId) -> &[Sighting] {
        let all = self.sightings.get_or_init(|| {
            let mut all = Vec::new();
            for Sight { tank: spotter, tick, seen } in self.sights() {
                all.extend(seen.into_iter().map(|seen| (seen, tick, spotter)));
            }
            // As one number, which compares with no branch. This sort is a large part of a jump.
            all.sort_unstable_by_key(|&(seen, tick, spotter)| {
                u128::from(seen.0) << 64 | u128::from(tick.0) << 32 | u128::from(spotter.0)
            });
            all
        });
        &all[all.partition_point(|it| it.0 < tank)..all.partition_point(|it| it.0 <= tank)]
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

/// Each once, in order of birth.
fn marks_in(blocks: &[Block], reader: &mut Reader) -> Vec<Mark> {
    let mut marks = Vec::new();
    for block in blocks {
        let belongs = |mark: &Mark| stretch_of(mark.born) == stretch_of(block.first);
        reader.read(block, |record| marks.extend(record.mark().filter(belongs)));
    }
    keep_the_last(&mut marks, |mark| (mark.born, mark.id));
    marks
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
