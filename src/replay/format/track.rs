//! One tank through one second: what it saw, its vitals and its curves. A track needs no other to be
//! read, and includes the first tick of the next second, so nothing is blended between two.

use std::sync::Arc;

use glam::Vec2;
use sim::{TICKS_PER_S, TankId, Tick};

use super::{
    CURVES, Garbled, LAST_TICK, Read, Sample, TANK_CURVES, Vitals,
    bits::{BitReader, BitWriter},
    curve::{self, Key},
    field::{fields, unzigzag, zigzag},
    state::{DEADLINES, LIFE, TIMERS, VIEW},
};

const TICK_BITS: u32 = 6;
/// A deadline that passed longer ago than this is left out.
const DEADLINES_KEPT_TICKS: u32 = 3 * TICKS_PER_S;
/// An estimate may be metres out, and is usually replaced, so it is drawn with fewer keys.
const ESTIMATE_SLACK_STEPS: f32 = 4.0;
/// In one look.
pub(crate) const MOST_SEEN: usize = 64;

/// Each look, with its tick within the second and the enemies that it found in order of id.
pub(crate) type Sights = Vec<(u32, Vec<TankId>)>;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Track {
    pub tank: TankId,
    /// It is the owner's own, and not another peer's estimate.
    pub is_exact: bool,
    pub bits: Arc<[u8]>,
}

fields!(Track { tank, is_exact, bits });

impl Track {
    /// `samples` has one for each tick, from tick `first` of the `second`.
    pub(crate) fn encode(
        tank: TankId,
        is_exact: bool,
        second: Tick,
        first: u32,
        samples: &[Sample],
        sights: &Sights,
    ) -> Self {
        let mut out = BitWriter::default();
        let last = first + samples.len() as u32 - 1;
        out.small(first.into(), 0);
        out.small((TICKS_PER_S - last).into(), 0);
        write_sights(sights, &mut out);
        write_vitals(second, samples, &mut out);
        let has_a_camera = samples.iter().any(|sample| sample.vitals[VIEW] > 0);
        let curves = if has_a_camera { CURVES } else { TANK_CURVES };
        out.small((curves - TANK_CURVES) as u64, 0);
        let mut values = Vec::with_capacity(samples.len());
        for curve in 0..curves {
            values.clear();
            values.extend(samples.iter().map(|sample| sample.levels[curve]));
            curve::write(&values, if is_exact { 1.0 } else { ESTIMATE_SLACK_STEPS }, &mut out);
        }
        Self { tank, is_exact, bits: out.finish().into() }
    }

    /// Its first and last tick within the second, and the rest.
    fn open(&self) -> Read<(u32, u32, BitReader<'_>)> {
        let mut input = BitReader::new(&self.bits);
        let (first, short_by) = (input.small(0)?, input.small(0)?);
        if first + short_by > TICKS_PER_S.into() {
            return Err(Garbled);
        }
        Ok((first as u32, TICKS_PER_S - short_by as u32, input))
    }

    /// Of two tracks of one second, the one for which this is greater is played.
    pub(crate) fn worth(&self) -> impl Ord + use<> {
        let worth = |(first, last, _)| (last, self.is_exact, last - first);
        self.open().ok().map(worth)
    }

    pub(crate) fn sights(&self) -> Read<Sights> {
        read_sights(&mut self.open()?.2)
    }

    pub(crate) fn motion(&self, second: Tick) -> Read<Motion> {
        let (first, last, mut input) = self.open()?;
        read_sights(&mut input)?;
        let vitals = read_vitals(second, &mut input)?;
        // Any beyond those that are known come last, and are left unread.
        let curves = (TANK_CURVES as u64 + input.small(0)?).min(CURVES as u64) as usize;
        let (mut keys, mut starts) = (Vec::with_capacity(64), [0; CURVES + 1]);
        for curve in 0..CURVES {
            if curve < curves {
                curve::read((last - first) as u8, &mut input, &mut keys)?;
            } else {
                keys.push(Key { tick: 0, steps: 0.0 });
            }
            starts[curve + 1] = keys.len() as u16;
        }
        keys.shrink_to_fit();
        Ok(Motion { first: second + first, length: last - first, vitals, keys, starts })
    }
}

/// Each as the tanks that have come into sight or gone out of it since the last.
fn write_sights(sights: &Sights, out: &mut BitWriter) {
    out.small(sights.len() as u64, 1);
    let mut before: &[TankId] = &[];
    for (tick, seen) in sights {
        let mut toggled = Vec::from_iter(seen.iter().filter(|tank| !before.contains(tank)));
        toggled.extend(before.iter().filter(|tank| !seen.contains(tank)));
        toggled.sort();
        out.bits((*tick).into(), TICK_BITS);
        out.small(toggled.len() as u64, 0);
        let mut next = 0;
        for tank in toggled {
            out.small(u64::from(tank.0) - next, 2);
            next = u64::from(tank.0) + 1;
        }
        before = seen;
    }
}

fn read_sights(input: &mut BitReader) -> Read<Sights> {
    let (mut sights, mut seen) = (Sights::new(), Vec::new());
    for _ in 0..at_most(TICKS_PER_S.into(), input.small(1)?)? {
        let tick = at_most((TICKS_PER_S - 1).into(), input.bits(TICK_BITS)?)? as u32;
        let mut next = 0;
        for _ in 0..input.small(0)? {
            let tank = TankId(at_most(u32::MAX.into(), next + input.small(2)?)? as u32);
            match seen.binary_search(&tank) {
                Ok(place) => drop(seen.remove(place)),
                Err(place) => seen.insert(place, tank),
            }
            at_most(2 * MOST_SEEN as u64, seen.len() as u64)?;
            next = u64::from(tank.0) + 1;
        }
        at_most(MOST_SEEN as u64, seen.len() as u64)?;
        sights.push((tick, seen.clone()));
    }
    Ok(sights)
}

fn at_most(most: u64, number: u64) -> Read<u64> {
    if number <= most { Ok(number) } else { Err(Garbled) }
}

/// Each tick at which any changes, starting from all zeros.
fn write_vitals(second: Tick, samples: &[Sample], out: &mut BitWriter) {
    let (mut known, mut groups) = (Vitals::default(), Vec::new());
    for (tick, sample) in samples.iter().enumerate() {
        let mut vitals = sample.vitals;
        for deadline in &mut vitals[DEADLINES..] {
            if Tick(*deadline) + DEADLINES_KEPT_TICKS < second {
                *deadline = 0;
            }
        }
        if tick == 0 || vitals != known {
            groups.push((tick, std::mem::replace(&mut known, vitals), vitals));
        }
    }
    out.small(groups.len() as u64 - 1, 0);
    for (tick, before, after) in groups {
        if tick > 0 {
            out.bits(tick as u64, TICK_BITS);
        }
        let changed = Vec::from_iter((0..after.len()).filter(|&it| before[it] != after[it]));
        out.small(changed.len() as u64, 2);
        let mut next = 0;
        for field in changed {
            out.small((field - std::mem::replace(&mut next, field + 1)) as u64, 0);
            let value = u64::from(after[field]);
            let is_timer = field >= TIMERS && value > 0;
            out.wide(if is_timer { zigzag(value as i64 - i64::from(second.0)) + 1 } else { value });
        }
    }
}

fn read_vitals(second: Tick, input: &mut BitReader) -> Read<Vec<(u32, Vitals)>> {
    let (mut vitals, mut all) = (Vitals::default(), Vec::new());
    for group in 0..=at_most(TICKS_PER_S.into(), input.small(0)?)? {
        let tick = if group == 0 { 0 } else { input.bits(TICK_BITS)? as u32 };
        let mut field = 0;
        for _ in 0..input.small(2)? {
            field += input.small(0)? as usize;
            let mut value = input.wide()? as i64;
            if let Some(known) = vitals.get_mut(field) {
                if field >= TIMERS && value > 0 {
                    value = unzigzag(value as u64 - 1) + i64::from(second.0);
                }
                *known = value.clamp(0, LAST_TICK.0.into()) as u32;
            }
            field += 1;
        }
        all.push((tick, vitals));
    }
    Ok(all)
}

/// A track, decoded. Before its first tick and after its last, the tank stands as it does then.
#[derive(Debug)]
pub(crate) struct Motion {
    first: Tick,
    length: u32,
    /// Each from its tick on, which counts from `first`.
    vitals: Vec<(u32, Vitals)>,
    keys: Vec<Key>,
    /// Where each curve's keys begin.
    starts: [u16; CURVES + 1],
}

impl Motion {
    fn vitals_at(&self, tick: u32) -> &Vitals {
        let later = self.vitals.iter().position(|&(from, _)| from > tick);
        &self.vitals[later.unwrap_or(self.vitals.len()) - 1].1
    }

    fn level(&self, curve: usize, tick: f32) -> f32 {
        curve::value(&self.keys[self.starts[curve].into()..self.starts[curve + 1].into()], tick)
    }

    /// `part` of the way from `tick` to the next, unless that is in another life or view.
    pub(crate) fn sample(&self, tick: Tick, part: f32) -> Sample {
        let own = tick.0.saturating_sub(self.first.0).min(self.length);
        let (vitals, next) = (*self.vitals_at(own), self.vitals_at(own + 1));
        let level = |curve: usize| {
            let is_cut =
                vitals[LIFE] != next[LIFE] || curve >= TANK_CURVES && vitals[VIEW] != next[VIEW];
            self.level(curve, own as f32 + if is_cut || tick < self.first { 0.0 } else { part })
        };
        Sample { levels: std::array::from_fn(level), vitals }
    }

    /// Its place, yaw and speed.
    pub(crate) fn whereabouts(&self, tick: Tick) -> (Vec2, f32, f32) {
        let own = tick.0.saturating_sub(self.first.0) as f32;
        Sample::whereabouts(|curve| self.level(curve, own))
    }

    /// The ticks that it holds, less the one that begins the next second.
    pub(crate) fn ticks(&self) -> impl Iterator<Item = Tick> + use<> {
        let last =
            (self.first.0 + self.length).min(super::second_of(self.first).0 + TICKS_PER_S - 1);
        (self.first.0..=last).map(Tick)
    }

    pub(crate) fn changes_at(&self, tick: Tick) -> bool {
        self.vitals.iter().any(|&(from, _)| self.first + from == tick)
    }
}
