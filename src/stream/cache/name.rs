//! What slices are called.

use std::{
    fmt,
    hash::{BuildHasher, RandomState},
    path::{Path, PathBuf},
};

/// Sorts oldest first.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct SliceName {
    pub(super) number: u64,
    /// Numbers start again in an emptied folder. This keeps another process from taking the new
    /// slice for the one it knew.
    nonce: u32,
}

impl SliceName {
    pub(super) fn after(newest: Option<Self>) -> Self {
        let number = newest.map_or(1, |newest| newest.number.saturating_add(1));
        Self { number, nonce: RandomState::new().hash_one(number) as u32 }
    }

    /// Reads exactly what `Display` writes.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (number, nonce) = text.strip_suffix(".slice")?.split_once('-')?;
        let (number, nonce) = (number.parse().ok()?, u32::from_str_radix(nonce, 16).ok()?);
        Some(Self { number, nonce }).filter(|name| name.to_string() == text)
    }

    pub(super) fn path_in(self, folder: &Path) -> PathBuf {
        folder.join(self.to_string())
    }
}

impl fmt::Display for SliceName {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:06}-{:08x}.slice", self.number, self.nonce)
    }
}
