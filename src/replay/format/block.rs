//! The unit that is checked, compressed, and lost.

use std::{
    fs::File,
    io::{self, Read as _, Seek, SeekFrom},
    ops::RangeInclusive,
    sync::{Mutex, PoisonError},
};

use sim::Tick;

use super::LAST_TICK;

pub(crate) const MAGIC: &[u8; 16] = b"hulldown replay\n";
/// The magic, and four bytes of version.
pub(crate) const PREAMBLE_BYTES: u64 = 20;
/// Begins each block, so that the next can be found after damage.
pub(super) const SYNC: &[u8; 4] = b"\xfaHDB";
pub(super) const HEAD_BYTES: usize = 26;
const CHECKED_HEAD_BYTES: usize = HEAD_BYTES - 4;
/// Stored or unpacked. A block that claims more is damage, and nothing is allocated for it.
const MOST_BLOCK_BYTES: usize = 16 << 20;
/// Of what a block unpacks to, against what it takes in the file. Zstandard alone allows some 30,000
/// times, at which a small file would be hours of work.
const MOST_GROWTH: usize = 64;
const ZSTD_LEVEL: i32 = 3;

/// Kinds other than these are skipped.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Kind(pub u8);

impl Kind {
    pub(crate) const HEADING: Self = Self(0);
    pub(crate) const STAGE: Self = Self(1);
    pub(crate) const CHECKPOINT: Self = Self(2);
    /// Its ticks are those that it brings into the recording.
    pub(crate) const PLAY: Self = Self(3);
    /// More about ticks that are in it already, or are before its start.
    pub(crate) const LATE: Self = Self(4);
    pub(crate) const MARKS: Self = Self(5);
    pub(crate) const MOMENTS: Self = Self(6);
    pub(crate) const SUMMARY: Self = Self(7);
    pub(crate) const INDEX: Self = Self(8);
    pub(crate) const TRAILER: Self = Self(9);
}

/// Where one is, and what it is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Block {
    pub kind: Kind,
    pub first: Tick,
    pub last: Tick,
    pub offset: u64,
}

pub(crate) enum Source {
    File(Mutex<File>),
    Memory(Vec<u8>),
}

impl Source {
    pub(crate) fn read_at(&self, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        match self {
            Self::File(file) => {
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                file.seek(SeekFrom::Start(offset))?;
                file.read_exact(bytes)
            }
            Self::Memory(all) => all.get(offset as usize..).unwrap_or_default().read_exact(bytes),
        }
    }

    pub(crate) fn length(&self) -> io::Result<u64> {
        match self {
            Self::File(file) => {
                Ok(file.lock().unwrap_or_else(PoisonError::into_inner).metadata()?.len())
            }
            Self::Memory(all) => Ok(all.len() as u64),
        }
    }
}

pub(super) struct Head {
    bytes: [u8; HEAD_BYTES],
    pub block: Block,
    is_packed: bool,
    pub stored_bytes: usize,
    unpacked_bytes: usize,
}

impl Head {
    /// `None` unless there is a head here whose block fits the limits and the first `end` bytes.
    pub(super) fn read(source: &Source, offset: u64, end: u64) -> Option<Self> {
        let mut bytes = [0; HEAD_BYTES];
        source.read_at(offset, &mut bytes).ok()?;
        let word = |at: usize| u32::from_le_bytes(std::array::from_fn(|index| bytes[at + index]));
        let block =
            Block { kind: Kind(bytes[4]), first: Tick(word(6)), last: Tick(word(10)), offset };
        let (stored_bytes, unpacked_bytes) = (word(14) as usize, word(18) as usize);
        let is_sound = bytes.starts_with(SYNC)
            && stored_bytes.max(unpacked_bytes) <= MOST_BLOCK_BYTES
            && may_unpack(stored_bytes, unpacked_bytes)
            && offset + (HEAD_BYTES + stored_bytes) as u64 <= end
            && (block.first..=LAST_TICK).contains(&block.last);
        is_sound.then_some(Self {
            bytes,
            block,
            is_packed: bytes[5] != 0,
            stored_bytes,
            unpacked_bytes,
        })
    }

    /// What is stored, if it passes the check.
    pub(super) fn body(&self, source: &Source) -> Option<Vec<u8>> {
        let mut body = vec![0; self.stored_bytes];
        source.read_at(self.block.offset + HEAD_BYTES as u64, &mut body).ok()?;
        let (checked, sum) = self.bytes.split_at(CHECKED_HEAD_BYTES);
        (checksum(checked, &body) == sum).then_some(body)
    }
}

fn may_unpack(stored_bytes: usize, unpacked_bytes: usize) -> bool {
    unpacked_bytes <= (HEAD_BYTES + stored_bytes) * MOST_GROWTH
}

fn checksum(head: &[u8], body: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(head);
    hasher.update(body);
    hasher.finalize().to_le_bytes()
}

pub(crate) struct Unpacker<'a> {
    source: &'a Source,
    end: u64,
    zstd: Option<zstd::bulk::Decompressor<'static>>,
    /// All that it has read or unpacked, whether or not that was intact.
    pub spent_bytes: usize,
}

impl<'a> Unpacker<'a> {
    pub(crate) fn new(source: &'a Source, end: u64) -> Self {
        Self { source, end, zstd: None, spent_bytes: 0 }
    }

    /// `None` if it is damaged, or not of this kind.
    pub(crate) fn contents(&mut self, kind: Kind, offset: u64) -> Option<Vec<u8>> {
        let head = Head::read(self.source, offset, self.end).filter(|it| it.block.kind == kind)?;
        self.spent_bytes += HEAD_BYTES + head.stored_bytes.max(head.unpacked_bytes);
        let body = head.body(self.source)?;
        if !head.is_packed {
            return Some(body);
        }
        let zstd = self.zstd.get_or_insert_default();
        zstd.decompress(&body, head.unpacked_bytes)
            .ok()
            .filter(|it| it.len() == head.unpacked_bytes)
    }
}

#[derive(Default)]
pub(crate) struct Packer(Option<zstd::bulk::Compressor<'static>>);

impl Packer {
    pub(crate) fn pack(
        &mut self,
        kind: Kind,
        ticks: &RangeInclusive<Tick>,
        contents: &[u8],
        out: &mut Vec<u8>,
    ) -> io::Result<()> {
        if contents.len() > MOST_BLOCK_BYTES {
            return Err(io::Error::other("a block would be larger than the limit of 16 MiB"));
        }
        let zstd = match &mut self.0 {
            Some(zstd) => zstd,
            none => none.insert(zstd::bulk::Compressor::new(ZSTD_LEVEL)?),
        };
        let packed = Some(zstd.compress(contents)?).filter(|packed| {
            packed.len() < contents.len() && may_unpack(packed.len(), contents.len())
        });
        let (body, start) = (packed.as_deref().unwrap_or(contents), out.len());
        out.extend(SYNC);
        out.extend([kind.0, u8::from(packed.is_some())]);
        let words = [ticks.start().0, ticks.end().0, body.len() as u32, contents.len() as u32];
        out.extend(words.into_iter().flat_map(u32::to_le_bytes));
        out.extend(checksum(&out[start..], body));
        out.extend(body);
        Ok(())
    }
}
