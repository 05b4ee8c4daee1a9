//! Assets that one game lists for another: a host's whole catalogue, or a player's own skin.

use std::collections::BTreeMap;

use content::{
    baked::{Blob, Digest, Entry, Manifest, Record},
    codec,
};
use serde::{Deserialize, Serialize};

const MAGIC: &[u8] = b"hulldown bundle 1\n";
/// Ten times the game's own.
const MOST_ASSETS: usize = 4096;

/// It travels as a part, so it is verified by its hash, as is everything that it names.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bundle {
    pub manifest: Manifest,
    pub records: BTreeMap<Digest, Record>,
}

impl Bundle {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        [MAGIC, &codec::encode(self)].concat()
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let bundle: Self = codec::decode(bytes.strip_prefix(MAGIC)?).ok()?;
        (bundle.manifest.0.len() <= MOST_ASSETS).then_some(bundle)
    }

    /// Takes `entry` as `id`, with its record if `from` has that.
    pub(crate) fn adopt(&mut self, id: &str, entry: &Entry, from: &Self) {
        self.manifest.0.insert(id.into(), entry.clone());
        if let Entry::Built { later: Some(key), .. } = entry
            && let Some(record) = from.records.get(key)
        {
            self.records.entry(*key).or_insert_with(|| record.clone());
        }
    }

    /// The keys of the records that it lacks.
    pub(crate) fn unlisted(&self) -> Vec<Digest> {
        let keys = self.manifest.0.values().filter_map(|entry| match entry {
            Entry::Built { later, .. } => *later,
            _ => None,
        });
        keys.filter(|key| !self.records.contains_key(key)).collect()
    }

    pub(crate) fn base_blobs(&self) -> impl Iterator<Item = Blob> {
        self.manifest.0.values().flat_map(base_blobs)
    }
}

pub(crate) fn base_blobs(entry: &Entry) -> impl Iterator<Item = Blob> {
    let parts = if let Entry::Built { parts, .. } = entry { parts.as_slice() } else { &[] };
    parts.iter().map(|part| part.blob)
}
