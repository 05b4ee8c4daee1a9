//! The list of what a bake made.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Blob, Digest};
use crate::codec;

const MAGIC: &[u8] = b"hulldown content\n";
const VERSION: u8 = 1;

/// By asset id, such as `materials/rust`. It depends on the sources alone: not on the order of the
/// edits, nor on whether the large parts have been baked yet.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest(pub BTreeMap<String, Entry>);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Entry {
    Built {
        /// In `base`.
        parts: Vec<Part>,
        /// The hash of the inputs of its parts in `cdn`. It names their [`Record`].
        later: Option<Digest>,
    },
    Failed {
        cause: String,
    },
    /// An asset that it needs has failed.
    Blocked {
        by: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    pub name: String,
    pub blob: Blob,
}

/// The parts in `cdn` of one asset. While there is no record, they are not baked yet.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record(pub Vec<Part>);

impl Part {
    /// The name of the part that every asset has, which says what the others are.
    pub const MAIN: &str = "main";
}

impl Entry {
    pub fn part(&self, name: &str) -> Option<Blob> {
        let Self::Built { parts, .. } = self else { return None };
        parts.iter().find(|part| part.name == name).map(|part| part.blob)
    }
}

impl Manifest {
    pub fn to_bytes(&self) -> Vec<u8> {
        [MAGIC, &[VERSION], &codec::seal(self)].concat()
    }

    /// The error completes "the file …".
    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self, &'static str> {
        match bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first) {
            Some((&VERSION, rest)) => codec::unseal(rest).or(Err("is damaged; bake again")),
            Some(_) => Err("was baked by a newer Hulldown; bake again with this one"),
            None => Err("is not a manifest of Hulldown's"),
        }
    }
}

impl Record {
    /// The key is kept inside, so that a record under the wrong name is not taken for right.
    pub fn to_bytes(&self, key: Digest) -> Vec<u8> {
        codec::seal(&(key, self))
    }

    pub(super) fn from_bytes(bytes: &[u8], wanted: Digest) -> Option<Self> {
        let (key, record): (Digest, Self) = codec::unseal(bytes).ok()?;
        (key == wanted).then_some(record)
    }
}
