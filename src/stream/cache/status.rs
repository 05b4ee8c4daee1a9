//! What the cache reports about itself.

/// The folder as it was last seen. The counters cover one [`Cache`](super::Cache) and its clones
/// since it was opened.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct CacheStatus {
    /// The length of all slices, with their tables and the space that dropped parts leave.
    pub bytes: u64,
    /// In all slices together.
    pub parts: usize,
    /// This process's. Another that shares the folder may have its own.
    pub limit_bytes: u64,
    /// Oldest first.
    pub slices: Vec<SliceStatus>,
    /// How many parts or headers were found damaged.
    pub read_errors: u64,
    /// Files that were deleted to make room.
    pub evicted_slices: u64,
    /// What was copied out of evicted slices because it was in use.
    pub carried_bytes: u64,
}

/// One of the cache's files, which is evicted whole.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SliceStatus {
    /// Higher is newer.
    pub(crate) id: u64,
    /// Its length, with its table.
    pub bytes: u64,
    /// Never less than `bytes`: a slice stretches to hold its last part.
    pub capacity_bytes: u64,
    /// Those that can still be read from it.
    pub parts: usize,
}

/// The outcome of reading every part.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Verified {
    /// How many were checked, the damaged included.
    pub parts: usize,
    /// They have been dropped, unless the disk is read-only.
    pub damaged: usize,
}
