//! What the last bake into one folder knew of each asset.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    path::Path,
};

use content::{
    baked::{Blob, Digest},
    codec,
};
use serde::{Deserialize, Serialize};

use super::{Error, Made, cache::Cache, plan::Plan, sources::Stamp};

const STORE: &str = "journals";
const MOST_BYTES: u64 = 64 << 20;
/// Part of the journal's name, so that another layout is simply not found.
const LAYOUT: u32 = 1;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Journal(pub HashMap<String, Note>);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Note {
    pub inputs: Inputs,
    /// `None` if it failed.
    pub outcome: Option<Outcome>,
}

/// All that is known of an asset before anything is built.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Inputs {
    pub path: String,
    /// `None` until the stamp can be trusted.
    pub stamp: Option<Stamp>,
    pub source: Digest,
    pub generator: Digest,
    pub needs: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Outcome {
    /// Of each asset that it needs, in order.
    pub products: Vec<Option<Blob>>,
    pub made: Made,
    pub warnings: Vec<String>,
    pub is_exact: bool,
}

fn name(out: &Path) -> Digest {
    let out = out.canonicalize().unwrap_or_else(|_| out.into());
    Digest::of_value(&(LAYOUT, out.as_os_str().as_encoded_bytes()))
}

impl Journal {
    /// Empty if it is missing or damaged.
    pub(super) fn load(cache: &Cache, out: &Path) -> Self {
        let bytes = cache.read(STORE, name(out), MOST_BYTES).unwrap_or_default();
        codec::unseal(&bytes).unwrap_or_default()
    }

    /// An asset with no note could not even be read. Gives whether anything is new.
    pub(super) fn update(&mut self, notes: Vec<(&str, Option<Note>)>) -> bool {
        let mut has_changed = false;
        for (id, note) in notes {
            match (self.0.get_mut(id), note) {
                (Some(old), Some(note)) if *old == note => continue,
                (_, Some(note)) => drop(self.0.insert(id.into(), note)),
                (Some(old), None) if old.outcome.is_some() => old.outcome = None,
                (_, None) => continue,
            }
            has_changed = true;
        }
        has_changed
    }

    /// Gives the ids that it forgot, in order.
    pub(super) fn forget_all_but(&mut self, plan: &Plan) -> Vec<String> {
        let ids: HashSet<&str> = plan.nodes.iter().map(|node| node.id.as_str()).collect();
        let gone = self.0.extract_if(|id, _| !ids.contains(id.as_str()));
        BTreeSet::from_iter(gone.map(|(id, _)| id)).into_iter().collect()
    }

    pub(super) fn save(&self, cache: &Cache, out: &Path) -> Result<(), Error> {
        cache.drafts.write(&cache.file(STORE, name(out)), &codec::seal(self))
    }
}
