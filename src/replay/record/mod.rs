//! Turns what one peer knows, tick by tick, into a batch of records for each second. It has no
//! thread, file or clock.
//!
//! It records the tanks that the peer owns exactly, and the rest as its replicas show them. The
//! owners' own tracks take the place of those estimates as they come: see [`sharing`].

mod chronicle;
mod pen;
mod recent;
mod scribe;
mod sharing;

use std::{
    collections::{BTreeMap, HashSet, VecDeque},
    ops::RangeInclusive,
    sync::Arc,
};

use content::baked::Blob;
pub use recent::Recent;
pub use scribe::Scribe;
use sim::{
    EVENT_MEMORY_S, Event, EventId, Mark, PeerId, Phase, Remark, Stage, TICKS_PER_S, TankId, Tick,
    World,
};

use self::{chronicle::Chronicle, pen::Pen, sharing::Sharing};
use crate::{
    Heading, Look,
    format::{Item, Record, Standing, second_of},
};

/// A second waits this long for its owners' tracks, so that on a good network no estimate is
/// written. With the second itself, this is what a killed process loses.
const WAITS_FOR_OWNERS_TICKS: u32 = TICKS_PER_S / 2;
/// So that the last kill plays out.
const RUNS_ON_S: f32 = 2.0;
/// As after a rejoin, or a laptop's sleep.
const CLOCK_LEAPS_S: RangeInclusive<f32> = -5.0..=300.0;

/// What a peer knows of a match beside its world.
#[derive(Debug, Clone, Copy)]
pub struct Witness<'a> {
    /// Who is recording. Its own tanks are recorded as exact.
    pub peer: PeerId,
    /// Its player's camera.
    pub look: Option<Look>,
    /// The latest lines, oldest first. Each is recorded once.
    pub chat: &'a Arc<[Remark]>,
}

/// Records on their way to a [`Scribe`].
#[derive(Debug, Clone, Default)]
pub struct Batch {
    /// The ticks that it adds to the recording, which lie within one second.
    pub(crate) ticks: Option<RangeInclusive<Tick>>,
    /// They may be about earlier ticks too.
    pub(crate) records: Vec<Record>,
    /// It brings the results, so the file is to be whole from here on.
    pub(crate) is_final: bool,
}

/// One round on one stage.
#[derive(Debug)]
pub struct Recorder {
    heading: Heading,
    stage: Stage,
    /// Who last observed. A peer that rejoins is a new one, in another world.
    observer: PeerId,
    standing: Standing,
    catalogue: Option<Blob>,
    first: Tick,
    /// The last tick that was observed, and the second that it is in.
    last: Tick,
    second: Tick,
    /// The first tick that will not be recorded, once that is known.
    end: Option<Tick>,
    pens: BTreeMap<TankId, Pen>,
    noted: HashSet<(EventId, Tick)>,
    chronicle: Chronicle,
    sharing: Sharing,

    /// The first tick that is in no batch yet.
    unbatched: Tick,
    pending: Vec<Record>,
    batched_at: Tick,
    batches: VecDeque<Arc<Batch>>,
    recent: Recent,
}

impl Recorder {
    /// Begins with the world as it is now.
    pub fn new(heading: Heading, world: &World, witness: Witness) -> Self {
        let (stage, now) = (world.stage().clone(), world.now());
        let mut recorder = Self {
            recent: Recent::new(heading.clone(), stage.clone()),
            standing: Standing::new(Some(&stage.arena)),
            observer: witness.peer,
            catalogue: None,
            heading,
            stage,
            first: now,
            last: now,
            second: second_of(now),
            end: None,
            pens: BTreeMap::new(),
            noted: HashSet::new(),
            chronicle: Chronicle::default(),
            sharing: Sharing::default(),
            unbatched: now,
            pending: Vec::new(),
            batched_at: now,
            batches: VecDeque::new(),
        };
        recorder.note_tanks(world, witness);
        recorder.note_changes(world, witness);
        recorder.note_events(world, witness.peer);
        recorder
    }

    /// For the [`Scribe`] that writes its batches.
    pub fn heading(&self) -> &Heading {
        &self.heading
    }

    /// The world's as it began. Another stage needs another recorder.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// The world's time when it began, which need not be 0.
    pub fn first_tick(&self) -> Tick {
        self.first
    }

    /// Names the art that the host offers, from the next tick that is observed.
    pub fn set_catalogue(&mut self, catalogue: Blob) {
        self.catalogue = Some(catalogue);
    }

    /// Whether the clock has not leapt so far that another recording should begin.
    pub fn can_reach(&self, now: Tick) -> bool {
        self.has_ended() || CLOCK_LEAPS_S.contains(&now.seconds_since(self.last))
    }

    /// It observes no more, though it still takes owners' tracks.
    pub fn has_ended(&self) -> bool {
        self.end.is_some_and(|end| self.second >= end)
    }

    /// To be called after each step, or after as many as were taken at once.
    pub fn observe(&mut self, world: &World, witness: Witness) {
        let now = world.now();
        if self.has_ended() || now <= self.last {
            return self.wait(now);
        }
        self.note_events(world, witness.peer);
        let has_rejoined = std::mem::replace(&mut self.observer, witness.peer) != witness.peer;
        if has_rejoined {
            self.pens.values_mut().for_each(|pen| pen.disown(self.last));
        }
        if has_rejoined || now > self.last + TICKS_PER_S {
            self.hold_until(Tick(now.0 - 1), witness.peer);
        }
        self.note_tanks(world, witness);
        self.close_seconds(now, witness.peer);
        self.last = now;
        if !self.has_ended() {
            self.chronicle.look_for_escapes(world, &mut self.pending);
            self.note_changes(world, witness);
        }
        self.wait(now);
    }

    /// Lets time pass with nothing to observe.
    pub fn wait(&mut self, now: Tick) {
        while self.unbatched < self.second {
            let second = second_of(self.unbatched);
            let has_waited = now >= second + TICKS_PER_S + WAITS_FOR_OWNERS_TICKS;
            if !has_waited && self.sharing.awaits(second) {
                return;
            }
            self.batch_until(second + (TICKS_PER_S - 1), false);
            self.batched_at = now;
        }
        if self.has_ended() && now >= self.batched_at + TICKS_PER_S {
            self.batch_the_late();
            self.batched_at = now;
        }
    }

    /// Ends the recording here, unless it has ended, and keeps nothing back. A match that never took
    /// a step gives no batch.
    pub fn finish(&mut self) {
        if !self.has_ended() {
            if self.last > self.first {
                self.batch_all_so_far(false);
            } else {
                self.pending.clear();
            }
            (self.end, self.unbatched) = (Some(self.second), self.second);
            self.sharing.close();
        }
        self.wait(Tick(u32::MAX));
        self.batched_at = self.last;
    }

    /// The next batch to write, about once a second. They pile up until they are taken.
    pub fn poll(&mut self) -> Option<Arc<Batch>> {
        self.batches.pop_front()
    }

    /// The last seconds, up to the last tick that was observed.
    pub fn recent(&self) -> Recent {
        let mut recent = self.recent.clone();
        let last = if self.has_ended() { Tick(self.second.0.saturating_sub(1)) } else { self.last };
        let mut records = self.pending.clone();
        records.extend(self.unfinished_tracks());
        let mut first = self.unbatched;
        while first <= last {
            let until = last.min(second_of(first) + (TICKS_PER_S - 1));
            recent.push(Arc::new(take_batch(&mut records, Some(first..=until), until)));
            first = until + 1;
        }
        recent
    }

    fn note_tanks(&mut self, world: &World, witness: Witness) {
        let ledger = world.ledger();
        let player = ledger.player_of(witness.peer);
        // Until its owner's next step, a tank is still where the last round left it.
        for tank in world.tanks().iter().filter(|tank| tank.state.round == self.heading.round) {
            let is_own = ledger.owner_of(tank.id()) == Some(witness.peer);
            let look = witness.look.filter(|_| player == Some(tank.id()));
            self.pens.entry(tank.id()).or_default().note(world.now(), tank, look, is_own);
        }
    }

    fn note_changes(&mut self, world: &World, witness: Witness) {
        let (now, own) = (world.now(), world.ledger().player_of(witness.peer));
        let standing = Standing::of(world, own, witness.chat.clone(), self.catalogue);
        for change in standing.changes_since(&self.standing) {
            self.chronicle.note_change(now, &change, &self.standing, &mut self.pending);
            self.pending.push(Record::change(now, change));
        }
        self.standing = standing;
        if let (Phase::Results { until, .. }, None) = (self.standing.phase, self.end) {
            // By the coordinator's clock, so that every peer's file ends with the same second.
            let began = until.0.saturating_sub(Tick(0).after(world.specs().modes.results_s).0);
            let last = Tick(began).min(now).after(RUNS_ON_S).max(now);
            self.end = Some(second_of(last) + TICKS_PER_S);
            self.batch_all_so_far(true);
        }
    }

    /// A shot that a replica fired for show never happened, and its owner will tell of the real one.
    fn note_events(&mut self, world: &World, me: PeerId) {
        let real = world.events().rev().filter(|event| event.id.peer != PeerId::SHOW);
        let (mut known, mut fresh) = (0, Vec::new());
        for event in real {
            match self.noted.insert((event.id, event.tick)) {
                true => fresh.push(event),
                // They are in the order that they were heard, so the rest are known too.
                false if known == 8 => break,
                false => known += 1,
            }
        }
        for event in fresh.into_iter().rev() {
            if event.id.peer == me {
                self.sharing.note_own(event);
            }
            self.chronicle.note_heard(event, world);
            if !self.sharing.has_brought(event) {
                self.record_event(event);
            }
        }
    }

    fn record_event(&mut self, event: &Event) {
        self.chronicle.note_event(event, &mut self.pending);
        self.pending.extend(Mark::left_by(event).map(Record::from));
        self.pending.push(event.clone().into());
    }

    /// This peer does not know what the tanks did meanwhile, so they stand, and none slides across
    /// the gap.
    fn hold_until(&mut self, last: Tick, me: PeerId) {
        while self.last < last && !self.has_ended() {
            self.last = last.min(self.second + TICKS_PER_S);
            self.pens.values_mut().for_each(|pen| pen.hold_until(self.last));
            self.close_seconds(self.last, me);
        }
    }

    fn close_seconds(&mut self, now: Tick, me: PeerId) {
        while self.second + TICKS_PER_S <= now && !self.has_ended() {
            let second = self.second;
            let tracks = self.pens.iter_mut().filter_map(|(&tank, pen)| pen.cut(tank, second));
            let tracks = Vec::from_iter(tracks);
            self.pens.retain(|_, pen| !pen.is_empty());
            self.second = second + TICKS_PER_S;
            self.share(second, &tracks, me);
            let tracks = tracks.into_iter().map(|(track, _)| Item::Track(track));
            self.pending.extend(tracks.map(|item| Record { tick: second, item }));
            self.hear_the_early();
            self.noted.retain(|&(_, tick)| now.seconds_since(tick) <= EVENT_MEMORY_S + 1.0);
            self.chronicle.forget(second);
        }
    }

    fn unfinished_tracks(&self) -> impl Iterator<Item = Record> {
        let pens = self.pens.iter().filter(|_| !self.has_ended());
        let tracks = pens.filter_map(|(&tank, pen)| pen.track(tank, self.second));
        tracks.map(|(track, _)| Record { tick: self.second, item: Item::Track(track) })
    }

    /// The second under way is written as far as it has gone, and again when it is over.
    fn batch_all_so_far(&mut self, is_final: bool) {
        self.wait(Tick(u32::MAX));
        let tracks = Vec::from_iter(self.unfinished_tracks());
        self.pending.extend(tracks);
        self.batch_until(self.last, is_final);
        self.batched_at = self.last;
    }

    fn batch_until(&mut self, last: Tick, is_final: bool) {
        let ticks = Some(self.unbatched..=last).filter(|ticks| !ticks.is_empty());
        self.unbatched = last + 1;
        let batch = take_batch(&mut self.pending, ticks, last);
        self.issue(Batch { is_final, ..batch });
    }

    fn batch_the_late(&mut self) {
        let last = self.last.min(self.second + (TICKS_PER_S - 1));
        let batch = take_batch(&mut self.pending, None, last);
        if !batch.records.is_empty() {
            self.issue(batch);
        }
    }

    fn issue(&mut self, batch: Batch) {
        let batch = Arc::new(batch);
        self.recent.push(batch.clone());
        self.batches.push_back(batch);
    }
}

/// An event from a peer whose clock is ahead stays for a later batch.
fn take_batch(records: &mut Vec<Record>, ticks: Option<RangeInclusive<Tick>>, last: Tick) -> Batch {
    let records = records.extract_if(.., |record| record.tick <= last).collect();
    Batch { ticks, records, is_final: false }
}
