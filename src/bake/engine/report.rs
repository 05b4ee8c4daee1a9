//! What a bake did, and why.

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Built,
    Cached,
    Failed,
}

impl Status {
    pub fn id(self) -> &'static str {
        ["built", "cached", "failed"][self as usize]
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct AssetReport {
    pub id: String,
    pub status: Status,
    pub reason: String,
    /// Where it has failed only because something that it needs has.
    pub blocked_by: Option<String>,
    pub time_ms: f32,
    /// The tasks that ran. The others were cached.
    pub tasks: Vec<&'static str>,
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

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Report {
    /// In order of id.
    pub assets: Vec<AssetReport>,
    /// Assets whose source has gone since the last bake.
    pub removed: Vec<String>,
    /// About the bake as a whole.
    pub warnings: Vec<String>,
    pub time_s: f32,
}

impl Report {
    pub fn count(&self, status: Status) -> usize {
        self.assets.iter().filter(|asset| asset.status == status).count()
    }

    pub fn asset(&self, id: &str) -> Option<&AssetReport> {
        self.assets.iter().find(|asset| asset.id == id)
    }
}

/// Told as each asset is done: first for `base`, and then from nought again for `cdn`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress<'a> {
    pub shelf: content::baked::Shelf,
    pub done: usize,
    pub total: usize,
    pub id: &'a str,
}
