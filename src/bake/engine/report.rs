//! What a bake did, and why.

use serde::Serialize;

/// How an asset came out of one bake.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// A task ran for it, or its build made something new.
    Built,
    /// An earlier result stands, or all its tasks were found in a cache.
    Cached,
    /// Its source is at fault, or something that it needs has failed.
    Failed,
}

impl Status {
    /// The word that it is serialised as.
    pub fn id(self) -> &'static str {
        ["built", "cached", "failed"][self as usize]
    }
}

/// One asset's line of a [`Report`].
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct AssetReport {
    /// As [`Generator::id`](super::Generator::id) gave it.
    pub id: String,
    /// Of both its halves, if it postponed a task: the worse counts.
    pub status: Status,
    /// For a person: what changed, or why it failed.
    pub reason: String,
    /// Where it has failed only because something that it needs has.
    pub blocked_by: Option<String>,
    /// Wall time, which overlaps that of other assets.
    pub time_ms: f32,
    /// The tasks that ran. The others were cached.
    pub tasks: Vec<&'static str>,
    /// They are repeated by every bake until their cause has gone.
    pub warnings: Vec<String>,
    /// The subjects on which it is not exact.
    pub relaxed: Vec<&'static str>,
}

impl AssetReport {
    pub(super) const UNCHANGED: &str = "nothing changed";

    pub(super) fn has_changed(&self) -> bool {
        self.reason != Self::UNCHANGED
    }

    /// Whether there is anything to say about it.
    pub fn is_news(&self) -> bool {
        self.has_changed() || !self.warnings.is_empty()
    }

    /// Adds what its postponed task did.
    pub(super) fn absorb(&mut self, later: Self) {
        let outranks = matches!(
            (self.status, later.status),
            (_, Status::Failed) | (Status::Cached, Status::Built)
        );
        if outranks || !self.has_changed() {
            (self.status, self.reason) = (later.status, later.reason);
        }
        self.time_ms += later.time_ms;
        self.tasks.extend(later.tasks);
        self.warnings.extend(later.warnings);
    }
}

/// What one bake did with each asset, and why.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Report {
    /// In order of id.
    pub assets: Vec<AssetReport>,
    /// Assets whose source has gone since the last bake.
    pub removed: Vec<String>,
    /// About the bake as a whole.
    pub warnings: Vec<String>,
    /// Wall time, from the scan on.
    pub time_s: f32,
}

impl Report {
    /// How many assets came out so.
    pub fn count(&self, status: Status) -> usize {
        self.assets.iter().filter(|asset| asset.status == status).count()
    }

    /// `None` for one that was not part of this bake.
    pub fn asset(&self, id: &str) -> Option<&AssetReport> {
        self.assets.iter().find(|asset| asset.id == id)
    }
}

/// Told as each asset is done: first for `base`, and then from nought again for `cdn`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress<'a> {
    /// Which half of the bake this is.
    pub shelf: content::baked::Shelf,
    /// This one included. Threads may tell their counts out of order.
    pub done: usize,
    /// The assets in this half.
    pub total: usize,
    /// The asset that has just been done.
    pub id: &'a str,
}
