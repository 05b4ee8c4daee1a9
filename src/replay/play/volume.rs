//! A replay's bytes and their index, shared by every thread that reads them.

use std::{
    fs::File,
    io,
    ops::RangeInclusive,
    path::{Path, PathBuf},
    sync::Mutex,
};

use content::Specs;
use sim::{Arena, Stage, Tick};

use crate::{
    Error, FORMAT_VERSION, Heading, Moment,
    format::{Block, Field, Index, Kind, MAGIC, Moments, PREAMBLE_BYTES, Record, Source, Unpacker},
};

pub(crate) struct Volume {
    pub path: PathBuf,
    source: Source,
    /// When it was opened. It may still be growing.
    pub length: u64,
    pub version: u32,
    pub index: Index,
    pub heading: Heading,
    /// The ticks that it holds, in order. There is at least one.
    pub runs: Vec<RangeInclusive<Tick>>,
}

impl Volume {
    /// A file of up to `checked_bytes` has every block checked, as has one with no index.
    pub(crate) fn open(path: &Path, checked_bytes: u64) -> Result<Self, Error> {
        let open = || {
            // Opening a pipe would wait for ever.
            if !path.metadata()?.is_file() {
                return Err(io::Error::other("it is a folder or a device, and not a file"));
            }
            File::open(path)
        };
        let file = open().map_err(|cause| Error::Unreadable { path: path.into(), cause })?;
        Self::new(path.into(), Source::File(Mutex::new(file)), checked_bytes)
    }

    pub(crate) fn new(path: PathBuf, source: Source, checked_bytes: u64) -> Result<Self, Error> {
        let (length, version) = read_preamble(&path, &source)?;
        let listed = (length > checked_bytes).then(|| Index::listed(&source, length)).flatten();
        let index = listed.unwrap_or_else(|| Index::scanned(&source, length));
        let (heading, runs) = (first_intact(&source, length, &index, Kind::HEADING), runs(&index));
        match heading.filter(|it: &Heading| it.rules.is_sound() && !runs.is_empty()) {
            Some(heading) => Ok(Self { path, source, length, version, index, heading, runs }),
            None => Err(Error::NothingIntact(path)),
        }
    }

    pub(crate) fn span(&self) -> RangeInclusive<Tick> {
        *self.runs[0].start()..=*self.runs[self.runs.len() - 1].end()
    }

    pub(crate) fn holds(&self, tick: Tick) -> bool {
        let run = self.runs.get(self.runs.partition_point(|run| *run.end() < tick));
        run.is_some_and(|run| run.contains(&tick))
    }

    pub(crate) fn reader(&self) -> Reader<'_> {
        Reader {
            unpacker: Unpacker::new(&self.source, self.length),
            left_records: Reader::MOST_RECORDS,
            has_met_damage: false,
            is_spent: false,
        }
    }

    pub(crate) fn stage(&self) -> Result<Stage, Error> {
        let texts = first_intact(&self.source, self.length, &self.index, Kind::STAGE);
        let [map, specs]: [String; 2] =
            texts.ok_or_else(|| Error::NothingIntact(self.path.clone()))?;
        let build = || {
            let specs = Specs::parse(&content::Source::new("its tanks.ron", &specs))?.into();
            let arena = Arena::build_to_show(&content::Source::new("its map", &map))?.into();
            Ok(Stage { arena, specs })
        };
        build().map_err(|cause| Error::BadStage { path: self.path.clone(), cause })
    }

    pub(crate) fn moments(&self) -> Vec<Moment> {
        let (mut reader, mut moments, span) = (self.reader(), Moments::default(), self.span());
        for block in self.index.of_kind(Kind::MOMENTS) {
            reader
                .read(block, |record| record.moment().into_iter().for_each(|it| moments.note(it)));
        }
        let mut moments = moments.in_order();
        moments.retain(|moment| span.contains(&moment.tick));
        moments
    }
}

/// Reads the blocks that one question needs, up to a limit that no honest file comes near.
pub(crate) struct Reader<'a> {
    unpacker: Unpacker<'a>,
    pub left_records: usize,
    pub has_met_damage: bool,
    /// It has left something out, for being past the limit.
    pub is_spent: bool,
}

impl Reader<'_> {
    const MOST_BYTES: usize = 16 << 20;
    const MOST_RECORDS: usize = 250_000;

    /// Says whether it was intact, and begun within the limit.
    pub(crate) fn read(&mut self, block: &Block, mut take: impl FnMut(Record)) -> bool {
        self.is_spent |= self.unpacker.spent_bytes >= Self::MOST_BYTES;
        if self.is_spent {
            return false;
        }
        let Some(contents) = self.unpacker.contents(block.kind, block.offset) else {
            self.has_met_damage = true;
            return false;
        };
        for record in Record::decode_all(&contents, block.first) {
            if self.left_records == 0 {
                self.is_spent = true;
                break;
            }
            self.left_records -= 1;
            take(record);
        }
        true
    }
}

/// The file's length and its version.
fn read_preamble(path: &Path, source: &Source) -> Result<(u64, u32), Error> {
    let unreadable = |cause| Error::Unreadable { path: path.into(), cause };
    let length = source.length().map_err(unreadable)?;
    let mut bytes = vec![0; length.min(PREAMBLE_BYTES) as usize];
    source.read_at(0, &mut bytes).map_err(unreadable)?;
    let (magic, version) = bytes.split_at(bytes.len().min(MAGIC.len()));
    match version.try_into().map(u32::from_le_bytes) {
        _ if length == 0 => Err(Error::Empty(path.into())),
        _ if !MAGIC.starts_with(magic) => Err(Error::NotAReplay(path.into())),
        Ok(version @ 1..=FORMAT_VERSION) => Ok((length, version)),
        Ok(0) | Err(_) => Err(Error::NothingIntact(path.into())),
        Ok(version) => Err(Error::Newer { path: path.into(), version }),
    }
}

fn first_intact<T: Field>(source: &Source, length: u64, index: &Index, kind: Kind) -> Option<T> {
    let mut unpacker = Unpacker::new(source, length);
    let mut copies = index.of_kind(kind).iter().take(4);
    copies.find_map(|block| T::take(&mut &*unpacker.contents(kind, block.offset)?).ok())
}

fn runs(index: &Index) -> Vec<RangeInclusive<Tick>> {
    let mut parts = Vec::from_iter(index.of_kind(Kind::PLAY).iter().map(|it| (it.first, it.last)));
    parts.sort_unstable();
    let mut runs = Vec::<RangeInclusive<Tick>>::new();
    for (first, last) in parts {
        match runs.last_mut() {
            Some(run) if first <= *run.end() + 1 => *run = *run.start()..=last.max(*run.end()),
            _ => runs.push(first..=last),
        }
    }
    runs
}
