//! A new file from part of one, or from several of one match. Tracks are copied as they are, so
//! nothing is lost to quantising twice.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File},
    io::{self, BufWriter, ErrorKind},
    ops::RangeInclusive,
    path::Path,
};

use sim::{MOST_MARKS, Mark, Stage, TICKS_PER_S, Tick};

use crate::{
    Batch, Change, Error, Moment, MomentKind, Scribe,
    format::{Item, Kind, Moments, Record, STRETCH_TICKS, Standing, second_of, stretch_of},
    play::{SIGHTINGS_KEPT_TICKS, Stretch, Volume, keep_the_last},
};

/// An honest result is about as large as its sources, or smaller. But the whole standing is written
/// again for each stretch, so a forged file with a vast one could fill the disk.
const MOST_GROWTH: u64 = 4;
const ALWAYS_ALLOWED_BYTES: u64 = 16 << 20;

/// `span_s` is in match time, as `About::span_s` is. The clip shows just what the file does then,
/// with the score, the scorches and the smoke from before. `out` must not exist.
pub fn clip(path: &Path, span_s: RangeInclusive<f64>, out: &Path) -> Result<(), Error> {
    let tick = |time_s: &f64| Tick((time_s * f64::from(TICKS_PER_S)).round() as u32);
    splice(&[Volume::open(path, u64::MAX)?], tick(span_s.start())..=tick(span_s.end()), out)
}

/// Takes each second of each tank from a file in which it is exact, and every event once. The score
/// is that of the first file to hold each time. `out` must not exist.
pub fn merge(paths: &[impl AsRef<Path>], out: &Path) -> Result<(), Error> {
    let volumes = paths.iter().map(|path| Volume::open(path.as_ref(), u64::MAX));
    let volumes = volumes.collect::<Result<Vec<_>, _>>()?;
    let name = |volume: &Volume| (volume.heading.match_id, volume.heading.round);
    if let Some(other) = volumes.iter().find(|volume| name(volume) != name(&volumes[0])) {
        return Err(Error::OtherMatch(volumes[0].path.clone(), other.path.clone()));
    }
    splice(&volumes, Tick(0)..=Tick(u32::MAX), out)
}

fn splice(volumes: &[Volume], wanted: RangeInclusive<Tick>, out: &Path) -> Result<(), Error> {
    let runs = volumes.iter().flat_map(|volume| &volume.runs);
    let runs = runs.map(|run| *run.start().max(wanted.start())..=*run.end().min(wanted.end()));
    let runs = runs.filter(|run| !run.is_empty());
    let ends = runs.clone().map(|run| *run.start()).min().zip(runs.map(|run| *run.end()).max());
    let (first, last) = ends.ok_or(Error::NothingThere)?;
    let stage = volumes[0].stage()?;
    let file = File::create_new(out).map_err(|cause| match cause.kind() {
        ErrorKind::AlreadyExists => Error::Exists(out.into()),
        _ => Error::Unwritable { path: out.into(), cause },
    })?;
    let splicer = Splicer {
        standing: Standing::new(Some(&stage.arena)),
        moments: moments(volumes, &(first..=last)),
        volumes,
        stage: &stage,
        span: first..=last,
        follows: None,
        records: Vec::new(),
    };
    splicer.write(file).map_err(|cause| {
        drop(fs::remove_file(out));
        Error::Unwritable { path: out.into(), cause }
    })
}

/// The first to hold a tick gives its score.
fn leader(volumes: &[Volume], tick: Tick) -> Option<usize> {
    volumes.iter().position(|volume| volume.holds(tick))
}

/// Latest first. Peers hear of a capture at different ticks, so only kills are taken from all.
fn moments(volumes: &[Volume], span: &RangeInclusive<Tick>) -> Vec<Moment> {
    let is_ricochet = |it: &Moment| matches!(it.kind, MomentKind::Kill { by_ricochet: true, .. });
    let mut all = Moments::default();
    for (place, volume) in volumes.iter().enumerate() {
        for moment in volume.moments().into_iter().filter(|moment| span.contains(&moment.tick)) {
            let is_kill = matches!(moment.kind, MomentKind::Kill { .. });
            let is_news = all.account_of(&moment).is_none() || is_ricochet(&moment);
            if is_news && (is_kill || leader(volumes, moment.tick) == Some(place)) {
                all.note(moment);
            }
        }
    }
    all.in_order().into_iter().rev().collect()
}

struct Splicer<'a> {
    volumes: &'a [Volume],
    stage: &'a Stage,
    span: RangeInclusive<Tick>,
    moments: Vec<Moment>,
    /// What has been written comes to this.
    standing: Standing,
    /// The volume that led at the last tick written, and the tick after that.
    follows: Option<(usize, Tick)>,
    /// For the next batch.
    records: Vec<Record>,
}

impl Splicer<'_> {
    fn write(mut self, file: File) -> io::Result<()> {
        let (first, last) = (*self.span.start(), *self.span.end());
        let mut scribe = Scribe::new(BufWriter::new(file), &self.volumes[0].heading, self.stage)?;
        let source_bytes: u64 = self.volumes.iter().map(|volume| volume.length).sum();
        // The first frames look back this far.
        let lead_in = second_of(Tick(first.0.saturating_sub(SIGHTINGS_KEPT_TICKS)));
        let kinds = |volume: &'_ Volume| {
            [Kind::PLAY, Kind::LATE].map(|it| volume.index.of_kind(it)).concat()
        };
        let numbers = self.volumes.iter().flat_map(kinds).map(|block| stretch_of(block.first));
        for &number in BTreeSet::from_iter(numbers).range(stretch_of(lead_in)..=stretch_of(last)) {
            let read = |volume| Stretch::read(volume, self.stage, number);
            let stretches = Vec::from_iter(self.volumes.iter().map(read));
            let is_first = number == stretch_of(first);
            let marks = self.marks(&stretches, is_first);
            if is_first {
                let before = &marks[..marks.partition_point(|mark| mark.born < second_of(first))];
                let before = &before[before.len().saturating_sub(MOST_MARKS)..];
                self.records.extend(before.iter().copied().map(Record::from));
            }
            let ticks = number * STRETCH_TICKS..(number + 1) * STRETCH_TICKS;
            let seconds = ticks.step_by(TICKS_PER_S as usize).map(Tick);
            for second in seconds.filter(|second| (lead_in..=last).contains(second)) {
                self.gather(second, &stretches);
                let born =
                    marks.iter().filter(|it| second_of(it.born) == second && it.born <= last);
                let born = born.filter(|_| second >= second_of(first));
                self.records.extend(born.copied().map(Record::from));
                self.write_second(second, &stretches, &mut scribe)?;
            }
            if scribe.offset() > source_bytes * MOST_GROWTH + ALWAYS_ALLOWED_BYTES {
                let cause = format!("it would be over {MOST_GROWTH} times the size of its sources");
                return Err(io::Error::other(cause));
            }
        }
        scribe.finish()?.into_inner()?.sync_all()
    }

    fn marks(&self, stretches: &[Stretch], with_earlier: bool) -> Vec<Mark> {
        let each = self.volumes.iter().zip(stretches).rev();
        let mut marks = Vec::from_iter(each.flat_map(|(volume, it)| {
            if with_earlier { it.marks(volume).to_vec() } else { it.own_marks(volume) }
        }));
        keep_the_last(&mut marks, |mark| (mark.born, mark.id));
        marks
    }

    /// The best track of each tank, and each event as its author's owner told it.
    fn gather(&mut self, second: Tick, stretches: &[Stretch]) {
        let (mut tracks, mut events) = (BTreeMap::new(), BTreeMap::new());
        for stretch in stretches {
            for lap in stretch.tracks.iter().filter(|lap| lap.second == second) {
                let best = tracks.entry(lap.track.tank).or_insert(&lap.track);
                if lap.track.worth() > best.worth() {
                    *best = &lap.track;
                }
            }
            for event in stretch.events.iter().filter(|event| second_of(event.tick) == second) {
                let lap = event.what.author().and_then(|author| stretch.lap(author, second));
                let best = events.entry((event.tick, event.id)).or_insert(event);
                if lap.is_some_and(|lap| lap.track.is_exact) {
                    *best = event;
                }
            }
        }
        let tracks = tracks.into_values().cloned().map(Item::Track);
        self.records.extend(tracks.map(|item| Record { tick: second, item }));
        let events = events.into_values().filter(|event| event.tick <= *self.span.end());
        self.records.extend(events.cloned().map(Record::from));
    }

    /// A batch for each run of ticks that one volume leads.
    fn write_second(
        &mut self,
        second: Tick,
        stretches: &[Stretch],
        scribe: &mut Scribe<BufWriter<File>>,
    ) -> io::Result<()> {
        let ticks = (0..TICKS_PER_S).map(|tick| second + tick).filter(|it| self.span.contains(it));
        let led = Vec::from_iter(ticks.map(|tick| (tick, leader(self.volumes, tick))));
        for run in led.chunk_by(|a, b| a.1 == b.1) {
            let ((first, Some(place)), (last, _)) = (run[0], run[run.len() - 1]) else { continue };
            let stretch = &stretches[place];
            let mut changes = Vec::new();
            let mut from = stretch.changes.partition_point(|&(tick, _)| tick < first);
            if self.follows.replace((place, last + 1)) != Some((place, first)) {
                let standing = stretch.standing_at(first, &self.volumes[place], self.stage);
                changes.extend(
                    standing.changes_since(&self.standing).into_iter().map(|it| (first, it)),
                );
                from = stretch.changes_by(first);
            }
            changes.extend_from_slice(&stretch.changes[from..stretch.changes_by(last)]);
            // The result is the first file's player's, as that file was.
            changes.retain(|(_, change)| place == 0 || !matches!(change, Change::Own { .. }));
            for (tick, change) in changes {
                self.standing.apply(&change);
                self.records.push(Record::change(tick, change));
            }
            while let Some(moment) = self.moments.pop_if(|moment| moment.tick <= last) {
                self.records.push(moment.into());
            }
            let records = std::mem::take(&mut self.records);
            scribe.write(&Batch { ticks: Some(first..=last), records, is_final: false })?;
        }
        Ok(())
    }
}
