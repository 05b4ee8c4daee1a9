//! Small numbers in few bits, for tracks. Each byte is filled from its lowest bit.

use super::{Garbled, Read};

/// No number has more bits than this.
const WIDEST: u32 = 40;

#[derive(Debug, Default)]
pub(super) struct BitWriter {
    bytes: Vec<u8>,
    pending: u64,
    pending_bits: u32,
}

impl BitWriter {
    pub(super) fn bits(&mut self, value: u64, count: u32) {
        self.pending |= (value & ((1 << count) - 1)) << self.pending_bits;
        self.pending_bits += count;
        while self.pending_bits >= 8 {
            self.bytes.push(self.pending as u8);
            (self.pending, self.pending_bits) = (self.pending >> 8, self.pending_bits - 8);
        }
    }

    /// An exponential Golomb code: `order + 1` bits below 2 to the `order`, and two more for each
    /// doubling.
    pub(super) fn small(&mut self, value: u64, order: u32) {
        let shifted = value + (1 << order);
        let width = shifted.ilog2();
        self.bits(1 << (width - order), width - order + 1);
        self.bits(shifted, width);
    }

    /// For a number that is as likely to be large.
    pub(super) fn wide(&mut self, value: u64) {
        let width = u64::BITS - value.leading_zeros();
        self.small(width.into(), 3);
        self.bits(value, width.saturating_sub(1));
    }

    pub(super) fn finish(mut self) -> Vec<u8> {
        self.bits(0, (8 - self.pending_bits) % 8);
        self.bytes
    }
}

#[derive(Debug)]
pub(super) struct BitReader<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> BitReader<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    /// At least the next 56 bits, with zeros past the end.
    fn peek(&self) -> u64 {
        let rest = &self.bytes[self.position / 8..];
        let word = rest.first_chunk().copied().unwrap_or_else(|| {
            std::array::from_fn(|index| rest.get(index).copied().unwrap_or_default())
        });
        u64::from_le_bytes(word) >> (self.position % 8)
    }

    pub(super) fn bits(&mut self, count: u32) -> Read<u64> {
        if count > WIDEST || self.position + count as usize > self.bytes.len() * 8 {
            return Err(Garbled);
        }
        let value = self.peek() & ((1 << count) - 1);
        self.position += count as usize;
        Ok(value)
    }

    pub(super) fn small(&mut self, order: u32) -> Read<u64> {
        let zeros = self.peek().trailing_zeros();
        self.bits(zeros + 1)?;
        Ok((self.bits(zeros + order)? | 1 << (zeros + order)) - (1 << order))
    }

    pub(super) fn wide(&mut self) -> Read<u64> {
        match u32::try_from(self.small(3)?).or(Err(Garbled))?.checked_sub(1) {
            Some(width) => Ok(self.bits(width)? | 1 << width),
            None => Ok(0),
        }
    }
}
