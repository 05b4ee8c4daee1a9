//! Where a file's blocks are: from the list at its end, or by looking through all of it.

use std::ops::Range;

use sim::Tick;

use super::{
    Block, Field, Garbled, Kind, LAST_TICK, PREAMBLE_BYTES, Read, STRETCH_TICKS, Source, Unpacker,
    block::{HEAD_BYTES, Head, SYNC},
    stretch_of,
};

/// It holds the index's offset, and is never compressed.
const TRAILER_BYTES: u64 = HEAD_BYTES as u64 + 8;
const SEARCHED_AT_ONCE: u64 = 16 << 10;
/// A scan gives up once it has read this much for nothing, as a file of false heads would have it do.
const MOST_WASTED_BYTES: u64 = 256 << 20;

#[derive(Debug, Clone, Default)]
pub(crate) struct Index {
    /// By kind, then by stretch, and then as they lie in the file.
    blocks: Vec<Block>,
    /// The bytes that a scan found to be no intact block.
    pub damage: Vec<Range<u64>>,
    /// The file ends with a trailer.
    pub is_sealed: bool,
}

impl Index {
    fn new(mut blocks: Vec<Block>, damage: Vec<Range<u64>>, is_sealed: bool) -> Self {
        // These speak of one stretch, which bounds all that is done with their ticks.
        let by_stretch = Kind::CHECKPOINT..=Kind::MARKS;
        blocks.retain(|it| {
            !by_stretch.contains(&it.kind) || stretch_of(it.first) == stretch_of(it.last)
        });
        blocks.sort_unstable_by_key(|block| (block.kind, stretch_of(block.first), block.offset));
        blocks.dedup();
        blocks.shrink_to_fit();
        Self { blocks, damage, is_sealed }
    }

    /// `blocks` are in the order of the file.
    pub(crate) fn encode(blocks: &[Block]) -> Vec<u8> {
        let (mut out, mut before) = (Vec::new(), (0, 0));
        for block in blocks {
            u32::from(block.kind.0).put(&mut out);
            (block.offset - before.0).put(&mut out);
            (i64::from(block.first.0) - before.1).put(&mut out);
            (block.last.0 - block.first.0).put(&mut out);
            before = (block.offset, block.first.0.into());
        }
        out
    }

    fn decode(mut input: &[u8], length: u64) -> Read<Vec<Block>> {
        let (mut blocks, mut offset, mut first) = (Vec::new(), 0_u64, 0_i64);
        while !input.is_empty() {
            let kind = Kind(u32::take(&mut input)?.try_into().or(Err(Garbled))?);
            let gap = u64::take(&mut input)?;
            offset = offset.saturating_add(gap);
            first = first.saturating_add(i64::take(&mut input)?);
            let last = first.saturating_add(u32::take(&mut input)?.into());
            if gap < PREAMBLE_BYTES || offset >= length || first < 0 || last > LAST_TICK.0.into() {
                return Err(Garbled);
            }
            blocks.push(Block { kind, first: Tick(first as u32), last: Tick(last as u32), offset });
        }
        Ok(blocks)
    }

    /// Takes the file's word that its blocks are intact.
    pub(crate) fn listed(source: &Source, length: u64) -> Option<Self> {
        let mut unpacker = Unpacker::new(source, length);
        let trailer = unpacker.contents(Kind::TRAILER, length.checked_sub(TRAILER_BYTES)?)?;
        let offset = u64::from_le_bytes(trailer.try_into().ok()?).min(length);
        let blocks = Self::decode(&unpacker.contents(Kind::INDEX, offset)?, length).ok()?;
        Some(Self::new(blocks, Vec::new(), true))
    }

    /// Checks every block.
    pub(crate) fn scanned(source: &Source, length: u64) -> Self {
        let (mut blocks, mut damage) = (Vec::<Block>::new(), Vec::<Range<u64>>::new());
        let (mut offset, mut wasted_bytes) = (PREAMBLE_BYTES, 0);
        while offset < length {
            let head = Head::read(source, offset, length);
            if let Some(head) = head.as_ref().filter(|head| head.body(source).is_some()) {
                blocks.push(head.block);
                offset += (HEAD_BYTES + head.stored_bytes) as u64;
                continue;
            }
            wasted_bytes += SEARCHED_AT_ONCE + head.map_or(0, |head| head.stored_bytes as u64);
            let next = next_sync(source, offset + 1, length);
            let next = next.filter(|_| wasted_bytes < MOST_WASTED_BYTES).unwrap_or(length);
            let start = damage.pop_if(|last| last.end == offset).map_or(offset, |last| last.start);
            damage.push(start..next);
            offset = next;
        }
        let is_sealed = blocks.last().is_some_and(|last| last.kind == Kind::TRAILER);
        Self::new(blocks, damage, is_sealed)
    }

    pub(crate) fn of_kind(&self, kind: Kind) -> &[Block] {
        let from = self.blocks.partition_point(|block| block.kind < kind);
        &self.blocks[from..self.blocks.partition_point(|block| block.kind <= kind)]
    }

    pub(crate) fn before(&self, kind: Kind, stretch: u32) -> &[Block] {
        let (blocks, first) = (self.of_kind(kind), stretch.saturating_mul(STRETCH_TICKS));
        &blocks[..blocks.partition_point(|block| block.first.0 < first)]
    }

    pub(crate) fn within(&self, kind: Kind, stretch: u32) -> &[Block] {
        &self.before(kind, stretch + 1)[self.before(kind, stretch).len()..]
    }
}

fn next_sync(source: &Source, mut from: u64, length: u64) -> Option<u64> {
    while from + SYNC.len() as u64 <= length {
        let mut bytes = vec![0; SEARCHED_AT_ONCE.min(length - from) as usize];
        // A part that the disk cannot give back is passed over like any other damage.
        if source.read_at(from, &mut bytes).is_ok()
            && let Some(place) = bytes.windows(SYNC.len()).position(|window| window == SYNC)
        {
            return Some(from + place as u64);
        }
        from += (bytes.len() - SYNC.len() + 1) as u64;
    }
    None
}
