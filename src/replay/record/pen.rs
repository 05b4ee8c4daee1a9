//! Follows one tank, and cuts what it has drawn into a track for each second.

use sim::{TICKS_PER_S, Tank, TankId, Tick};

use crate::{
    Look,
    format::{MOST_SEEN, Sample, Sights, Track},
};

#[derive(Debug, Default)]
pub(super) struct Pen {
    first: Tick,
    /// One for each tick from `first`.
    samples: Vec<Sample>,
    sights: Vec<(Tick, Vec<TankId>)>,
    looked: Tick,
    /// The last tick at which another peer owned it, or it was only held in place.
    estimated_at: Option<Tick>,
}

impl Pen {
    pub(super) fn is_empty(&self) -> bool {
        self.samples.is_empty()
    }

    pub(super) fn note(&mut self, now: Tick, tank: &Tank, look: Option<Look>, is_own: bool) {
        let last = self.samples.last().copied();
        let sample = Sample::of(tank, look, last.as_ref());
        match last {
            Some(last) => {
                let gap = now.0 + 1 - (self.first.0 + self.samples.len() as u32);
                let missed = (1..gap).map(|tick| last.toward(&sample, tick as f32 / gap as f32));
                self.samples.extend(missed);
            }
            None => self.first = now,
        }
        self.samples.push(sample);
        if !is_own {
            self.estimated_at = Some(now);
        }
        let sight = tank.sight();
        if sight.tick > self.looked {
            let mut seen = Vec::from_iter(sight.seen.iter().copied().take(MOST_SEEN));
            seen.sort();
            seen.dedup();
            self.sights.push((now, seen));
            self.looked = sight.tick;
        }
    }

    pub(super) fn hold_until(&mut self, tick: Tick) {
        if let Some(&last) = self.samples.last() {
            self.samples.resize((tick.0 + 1 - self.first.0) as usize, last);
            self.estimated_at = Some(tick);
        }
    }

    /// What it has drawn was in a part of a divided match that gave way, so it is not the true track.
    pub(super) fn disown(&mut self, last: Tick) {
        self.estimated_at = Some(last);
    }

    /// As much of `second` as it has, and whether that reaches its end.
    pub(super) fn track(&self, tank: TankId, second: Tick) -> Option<(Track, bool)> {
        let first = self.first.0.checked_sub(second.0).filter(|&first| first < TICKS_PER_S)?;
        let whole = (TICKS_PER_S - first + 1) as usize;
        let samples = &self.samples[..self.samples.len().min(whole)];
        let sights = self.sights.iter().filter(|(tick, _)| *tick < second + TICKS_PER_S);
        let sights =
            Sights::from_iter(sights.map(|(tick, seen)| (tick.0 - second.0, seen.clone())));
        let is_exact = self.estimated_at.is_none_or(|tick| tick < second);
        Some((
            Track::encode(tank, is_exact, second, first, samples, &sights),
            samples.len() == whole,
        ))
    }

    /// The same, and then forgets that second.
    pub(super) fn cut(&mut self, tank: TankId, second: Tick) -> Option<(Track, bool)> {
        let (track, next) = (self.track(tank, second)?, second + TICKS_PER_S);
        self.samples.drain(..self.samples.len().min((next.0 - self.first.0) as usize));
        self.sights.retain(|(tick, _)| *tick >= next);
        self.first = next;
        Some(track)
    }
}
