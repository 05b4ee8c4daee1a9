//! Fetches other games' assets, and gathers those whose base parts have come.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use content::baked::Blob;
use stream::{Streamer, Url, Want};

use super::{
    bundle::{Bundle, base_blobs},
    catalogue::WORN,
};

/// Above every mip: without them there is nothing to sharpen.
const PRIORITY: f32 = f32::MAX;
/// A host's catalogue may bring this much of `base` that this game lacks, and a skin a 64th of it.
const MOST_BASE_BYTES: u64 = 256 << 20;

/// What a match or a replay shows of other games' content.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Loan {
    /// Where it is fetched from. With none, only what the cache has is used.
    pub hub: Option<Url>,
    /// The host's.
    pub catalogue: Option<Blob>,
    /// The bundles of the players' own skins.
    pub skins: BTreeSet<Blob>,
}

#[derive(Default)]
pub(super) struct Borrower {
    /// `None` for one that is not a bundle.
    opened: BTreeMap<Blob, Option<Bundle>>,
    asked: Vec<Want>,
    /// Whether the last gathering left out anything that has come.
    pub has_refused: bool,
}

impl Borrower {
    /// What can be shown of `loan` just now. The rest is asked for.
    pub(super) fn gather(&mut self, loan: &Loan, own: &Bundle, streamer: &Streamer) -> Bundle {
        let lent = || loan.catalogue.iter().chain(&loan.skins).copied();
        self.opened.retain(|blob, _| lent().any(|it| it == *blob));
        let own_blobs: HashSet<Blob> = own.base_blobs().collect();
        let (mut gathered, mut wants) = (Bundle::default(), Vec::new());
        let mut want = |label: &str, blob: Blob| {
            let (priority, label) = (PRIORITY, label.into());
            wants.push(Want { blob, priority, is_prefetch: false, label, distance_m: None });
        };
        let mut has_refused = false;
        for blob in lent() {
            let is_a_skin = loan.catalogue != Some(blob);
            want(if is_a_skin { "a player's skin" } else { "the host's catalogue" }, blob);
            let Some(bundle) = self.open(blob, streamer) else { continue };
            has_refused |= bundle.is_none();
            let Some(bundle) = bundle else { continue };
            let mut room_bytes = MOST_BASE_BYTES / if is_a_skin { 64 } else { 1 };
            let worn = format!("{WORN}{}", blob.digest);
            for (id, entry) in bundle.manifest.0.iter().take(if is_a_skin { 1 } else { usize::MAX })
            {
                let foreign =
                    Vec::from_iter(base_blobs(entry).filter(|it| !own_blobs.contains(it)));
                let left =
                    foreign.iter().try_fold(room_bytes, |room, it| room.checked_sub(it.bytes));
                has_refused |= left.is_none();
                let Some(left) = left else { continue };
                room_bytes = left;
                foreign.iter().for_each(|&blob| want(id, blob));
                if foreign.iter().all(|&blob| streamer.has(blob)) {
                    gathered.adopt(if is_a_skin { &worn } else { id }, entry, bundle);
                }
            }
        }
        self.has_refused = has_refused;
        wants.retain(|_| loan.hub.is_some());
        if wants != self.asked {
            streamer.want("borrowed", wants.clone());
            self.asked = wants;
        }
        gathered
    }

    /// `None` until it has come.
    fn open(&mut self, blob: Blob, streamer: &Streamer) -> Option<&Option<Bundle>> {
        if !self.opened.contains_key(&blob) && streamer.has(blob) {
            self.opened.insert(blob, Bundle::from_bytes(&streamer.read(blob)?));
        }
        self.opened.get(&blob)
    }
}
