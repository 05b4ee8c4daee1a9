//! The list of what a bake made.

use std::collections::{BTreeMap, BTreeSet};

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
        /// The ids of the assets that it is drawn with: a map's materials and models, and a
        /// model's materials.
        references: Vec<String>,
        /// What it uses in place of other assets, however indirectly it refers to those.
        swaps: BTreeMap<String, String>,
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

    /// `id`, its references, theirs and so on, after its swaps and with each model's variants, as
    /// far as they are listed here. For a map, these are the assets whose parts it needs.
    pub fn drawn_with(&self, id: &str) -> BTreeSet<&str> {
        let no_swaps = BTreeMap::new();
        let swaps = match self.0.get(id) {
            Some(Entry::Built { swaps, .. }) => swaps,
            _ => &no_swaps,
        };
        let (mut found, mut waiting) = (BTreeSet::new(), vec![id]);
        // Finding variants is a search, so it is done once for each id, however often it is named.
        let mut followed = BTreeSet::new();
        while let Some(id) = waiting.pop() {
            let Some((id, entry)) = self.0.get_key_value(id) else { continue };
            let (true, Entry::Built { references, .. }) = (found.insert(id.as_str()), entry) else {
                continue;
            };
            let swapped = references.iter().map(|it| swaps.get(it).unwrap_or(it));
            for reference in swapped.filter(|&it| followed.insert(it)) {
                waiting.extend(self.variants(reference).chain([reference.as_str()]));
            }
        }
        found
    }

    /// `models/house_2` and so on, for `models/house`.
    fn variants(&self, id: &str) -> impl Iterator<Item = &str> {
        let prefix = format!("{id}_");
        let later = self.0.range(prefix.clone()..).map(|(id, _)| id.as_str());
        let alike = later.map_while(move |id| Some((id, id.strip_prefix(&prefix)?)));
        let is_variant =
            |(id, number): &(&str, &str)| id.starts_with("models/") && number.parse::<u8>().is_ok();
        alike.filter(is_variant).map(|(id, _)| id)
    }

    /// The error completes "the file …".
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, &'static str> {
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

    /// `None` if the bytes are damaged, or are the record of another key.
    pub fn from_bytes(bytes: &[u8], wanted: Digest) -> Option<Self> {
        let (key, record): (Digest, Self) = codec::unseal(bytes).ok()?;
        (key == wanted).then_some(record)
    }
}
