//! Writes batches as blocks, with checkpoints and summaries between them and an index at the end. It
//! only ever appends, so whatever stops it leaves a file that plays.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::{self, Write},
    ops::RangeInclusive,
};

use sim::{Stage, TankId, Tick};

use super::Batch;
use crate::{
    Change, FORMAT_VERSION, Heading,
    format::{
        Block, Field, Index, Item, Kind, MAGIC, Moments, Packer, Record, STRETCH_TICKS, Standing,
        second_of, stretch_of,
    },
};

/// Writes batches as a file. It only appends, so whatever stops it leaves a file that plays.
pub struct Scribe<W> {
    out: W,
    packer: Packer,
    /// Each call's blocks go to `out` in one write.
    unwritten: Vec<u8>,
    written_bytes: u64,
    blocks: Vec<Block>,
    /// The heading and the stage, until they have been written a second time.
    spares: Vec<(Kind, Vec<u8>)>,

    span: Option<RangeInclusive<Tick>>,
    blank: Standing,
    standing: Standing,
    /// As it stood at the whistle, before anyone left.
    result: Option<Standing>,
    /// The seconds of the recording in which each tank's track is an estimate.
    estimated: BTreeMap<TankId, BTreeSet<Tick>>,
    tracks: usize,
    replaced_tracks: usize,
    moments: Moments,
    is_final: bool,
    is_indexed: bool,
}

impl<W: Write> Scribe<W> {
    /// Nothing is written until the first batch.
    pub fn new(out: W, heading: &Heading, stage: &Stage) -> io::Result<Self> {
        let (mut about, mut texts) = (Vec::new(), Vec::new());
        heading.put(&mut about);
        [stage.arena.text.to_string(), stage.specs.to_text()].put(&mut texts);
        let blank = Standing::new(Some(&stage.arena));
        let mut scribe = Self {
            out,
            packer: Packer::default(),
            unwritten: [MAGIC.as_slice(), &FORMAT_VERSION.to_le_bytes()].concat(),
            written_bytes: 0,
            blocks: Vec::new(),
            spares: vec![(Kind::HEADING, about), (Kind::STAGE, texts)],
            span: None,
            standing: blank.clone(),
            blank,
            result: None,
            estimated: BTreeMap::new(),
            tracks: 0,
            replaced_tracks: 0,
            moments: Moments::default(),
            is_final: false,
            is_indexed: false,
        };
        for (kind, contents) in scribe.spares.clone() {
            scribe.add(kind, Tick(0)..=Tick(0), &contents)?;
        }
        Ok(scribe)
    }

    /// Compresses, writes and flushes, so keep it off the match's thread. Batches must come in
    /// order.
    pub fn write(&mut self, batch: &Batch) -> io::Result<()> {
        let stretch = batch.ticks.as_ref().map(|ticks| stretch_of(*ticks.start()));
        let is_new_stretch =
            stretch.is_some() && stretch != self.span.as_ref().map(|span| stretch_of(*span.end()));
        if let Some(ticks) = &batch.ticks {
            let first = *self.span.as_ref().unwrap_or(ticks).start();
            self.span = Some(first..=*ticks.end());
            if is_new_stretch {
                self.add_checkpoint(*ticks.start(), &batch.records)?;
            }
        }
        let (mut play, mut moments, mut others) = (Vec::new(), Vec::new(), BTreeMap::new());
        for record in &batch.records {
            self.follow(record);
            let its = stretch_of(record.tick);
            let list: &mut Vec<&Record> = match record.item {
                Item::Moment(_) => &mut moments,
                Item::Mark { .. } => others.entry((Kind::MARKS, its)).or_default(),
                _ if Some(its) == stretch => &mut play,
                _ => others.entry((Kind::LATE, its)).or_default(),
            };
            list.push(record);
        }
        for ((kind, stretch), records) in others {
            let first = Tick(stretch * STRETCH_TICKS);
            self.add_records(kind, first..=first + (STRETCH_TICKS - 1), records)?;
        }
        if !moments.is_empty() {
            self.add_records(Kind::MOMENTS, self.span(), moments)?;
        }
        if let Some(ticks) = batch.ticks.clone() {
            self.add_records(Kind::PLAY, ticks, play)?;
        }
        if is_new_stretch {
            self.add_summary()?;
        }
        self.is_indexed = false;
        self.is_final |= batch.is_final;
        if batch.is_final {
            self.add_index()?;
        } else if self.is_final {
            // It stays a whole file while it grows, without the cost of an index each time.
            self.add_trailer(0)?;
        }
        self.flush()
    }

    /// Whether so many estimates have been replaced that a [`merge`](crate::merge) of the file alone
    /// would be much smaller.
    pub fn is_wasteful(&self) -> bool {
        self.replaced_tracks * 8 > self.tracks
    }

    /// Adds the index, which spares a reader from scanning the file, and gives `out` back.
    pub fn finish(mut self) -> io::Result<W> {
        if !self.is_indexed {
            self.add_index()?;
        }
        self.flush()?;
        Ok(self.out)
    }

    fn span(&self) -> RangeInclusive<Tick> {
        self.span.clone().unwrap_or(Tick(0)..=Tick(0))
    }

    fn follow(&mut self, record: &Record) {
        match &record.item {
            Item::Change(change) => {
                self.standing.apply(change);
                if let Change::Phase(_) = change {
                    self.result = self.standing.is_over().then(|| self.standing.clone());
                }
            }
            Item::Track(track) if track.is_exact => {
                self.tracks += 1;
                let seconds = self.estimated.get_mut(&track.tank);
                self.replaced_tracks +=
                    usize::from(seconds.is_some_and(|it| it.remove(&record.tick)));
            }
            Item::Track(track) if record.tick >= second_of(*self.span().start()) => {
                self.estimated.entry(track.tank).or_default().insert(record.tick);
            }
            _ => record.moment().into_iter().for_each(|moment| self.moments.note(moment)),
        }
    }

    fn add_checkpoint(&mut self, tick: Tick, coming: &[Record]) -> io::Result<()> {
        let mut standing = self.standing.clone();
        for record in coming.iter().filter(|record| record.tick <= tick) {
            if let Item::Change(change) = &record.item {
                standing.apply(change);
            }
        }
        let changes = standing.changes_since(&self.blank).into_iter();
        let records = Vec::from_iter(changes.map(|change| Record::change(tick, change)));
        self.add_records(Kind::CHECKPOINT, tick..=tick, &records)
    }

    fn add_summary(&mut self) -> io::Result<()> {
        let (span, standing) = (self.span(), self.result.as_ref().unwrap_or(&self.standing));
        let bare = Standing::new(None);
        let scoreboard = Standing { chat: bare.chat.clone(), ..standing.clone() };
        let mut items =
            Vec::from_iter(scoreboard.changes_since(&bare).into_iter().map(Item::Change));
        for &tank in standing.seats.keys() {
            let seconds = self.estimated.get(&tank).map_or(0, BTreeSet::len) as u32;
            items.extend((seconds > 0).then_some(Item::Estimated { tank, seconds }));
        }
        let records =
            Vec::from_iter(items.into_iter().map(|item| Record { tick: *span.start(), item }));
        if let Some(last) = self.blocks.iter().rposition(|block| block.kind == Kind::SUMMARY) {
            self.blocks.remove(last);
        }
        self.add_records(Kind::SUMMARY, span, &records)
    }

    fn add_index(&mut self) -> io::Result<()> {
        // Without these two nothing plays, so they are at both ends.
        for (kind, contents) in std::mem::take(&mut self.spares) {
            self.add(kind, Tick(0)..=Tick(0), &contents)?;
        }
        self.blocks.retain(|block| block.kind != Kind::MOMENTS);
        let moments = Vec::from_iter(self.moments.in_order().into_iter().map(Record::from));
        self.add_records(Kind::MOMENTS, self.span(), &moments)?;
        self.add_summary()?;
        let (offset, index) = (self.offset(), Index::encode(&self.blocks));
        self.packer.pack(Kind::INDEX, &self.span(), &index, &mut self.unwritten)?;
        self.is_indexed = true;
        self.add_trailer(offset)
    }

    fn add_trailer(&mut self, index_offset: u64) -> io::Result<()> {
        let span = self.span();
        self.packer.pack(Kind::TRAILER, &span, &index_offset.to_le_bytes(), &mut self.unwritten)
    }

    pub(crate) fn offset(&self) -> u64 {
        self.written_bytes + self.unwritten.len() as u64
    }

    fn add_records<'a>(
        &mut self,
        kind: Kind,
        ticks: RangeInclusive<Tick>,
        records: impl IntoIterator<Item = &'a Record>,
    ) -> io::Result<()> {
        let contents = Record::encode_all(records, *ticks.start());
        self.add(kind, ticks, &contents)
    }

    fn add(&mut self, kind: Kind, ticks: RangeInclusive<Tick>, contents: &[u8]) -> io::Result<()> {
        let (first, last) = (*ticks.start(), *ticks.end());
        self.blocks.push(Block { kind, first, last, offset: self.offset() });
        self.packer.pack(kind, &ticks, contents, &mut self.unwritten)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.write_all(&self.unwritten)?;
        self.written_bytes += self.unwritten.len() as u64;
        self.unwritten.clear();
        self.out.flush()
    }
}
