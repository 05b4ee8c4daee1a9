//! The bytes of a slice: a header twice, a table of slots, then the parts end to end.
//!
//! ```text
//! header  "HD-SLICE" | version u32 | slots u32 | CRC-32
//! slot    SHA-256 | offset u32 | length u32 | CRC-32      all zeros while vacant
//! ```
//!
//! Numbers are little-endian. Slots have fixed places and their own checksums, so damage to one
//! says nothing about the next, and the second header tells damage from a newer version.

use content::{
    baked::{Blob, Digest},
    codec,
};

/// The magic and the version.
const SIGNATURE: &[u8; 12] = b"HD-SLICE\x01\0\0\0";
const HEADER_BYTES: usize = 20;
pub(super) const HEADERS_BYTES: usize = 2 * HEADER_BYTES;
pub(super) const SLOT_BYTES: usize = 44;
pub(super) const MOST_SLOTS: u32 = 8192;
/// With the largest slice, this keeps offsets within 32 bits.
pub(super) const MOST_PART_BYTES: u64 = 256 << 20;

/// Where a slot starts. The slot after the last is where the parts start.
pub(super) fn slot_offset(slot: u32) -> u64 {
    HEADERS_BYTES as u64 + u64::from(slot) * SLOT_BYTES as u64
}

/// What the first bytes of a file show it to be.
pub(super) enum Headers {
    Sound {
        slots: u32,
    },
    /// One of the two is damaged.
    Mendable {
        slots: u32,
    },
    /// Ours, but neither can be read.
    Ruined,
    /// Ours, but its writer stopped before their end.
    Unfinished,
    /// A stranger's file, or another version's.
    Foreign,
}

impl Headers {
    pub(super) fn encode(slots: u32) -> Vec<u8> {
        with_checksum([&SIGNATURE[..], &slots.to_le_bytes()].concat()).repeat(2)
    }

    /// `bytes` are the first [`HEADERS_BYTES`], or all that there are.
    pub(super) fn decode(bytes: &[u8]) -> Self {
        let is_signed = bytes.iter().zip(SIGNATURE).all(|(byte, expected)| byte == expected);
        if bytes.len() < HEADERS_BYTES {
            return if is_signed { Self::Unfinished } else { Self::Foreign };
        }
        let (first, second) = bytes.split_at(HEADER_BYTES);
        match Self::slots(first).or_else(|| Self::slots(second)) {
            Some(slots) if first == second => Self::Sound { slots },
            Some(slots) => Self::Mendable { slots },
            // A power cut can leave zeros in place of what was written.
            None if is_signed || is_blank(bytes) => Self::Ruined,
            None => Self::Foreign,
        }
    }

    fn slots(header: &[u8]) -> Option<u32> {
        let slots = u32::from_le_bytes(checked(header)?.strip_prefix(SIGNATURE)?.try_into().ok()?);
        (slots <= MOST_SLOTS).then_some(slots)
    }
}

/// A slot that is filled: one part, and where it lies in the file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Entry {
    pub(super) blob: Blob,
    pub(super) offset: u64,
}

impl Entry {
    pub(super) fn encode(self) -> Vec<u8> {
        let mut bytes = codec::encode(&self.blob.digest);
        bytes.extend((self.offset as u32).to_le_bytes());
        bytes.extend((self.blob.bytes as u32).to_le_bytes());
        with_checksum(bytes)
    }

    pub(super) fn decode(slot: &[u8]) -> Option<Self> {
        let (rest, bytes) = checked(slot)?.split_last_chunk()?;
        let (digest, offset) = rest.split_last_chunk()?;
        let digest: Digest = codec::decode(digest).ok()?;
        let blob = Blob { digest, bytes: u32::from_le_bytes(*bytes).into() };
        let offset = u32::from_le_bytes(*offset).into();
        (blob.bytes <= MOST_PART_BYTES).then_some(Self { blob, offset })
    }

    pub(super) fn end(self) -> u64 {
        self.offset + self.blob.bytes
    }
}

pub(super) fn is_blank(bytes: &[u8]) -> bool {
    bytes == &[0; SLOT_BYTES][..bytes.len().min(SLOT_BYTES)]
}

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn checked(bytes: &[u8]) -> Option<&[u8]> {
    let (body, checksum) = bytes.split_last_chunk()?;
    (crc32fast::hash(body) == u32::from_le_bytes(*checksum)).then_some(body)
}
