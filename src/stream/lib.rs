//! What to download, how fast, and the disk cache.

mod cache;

pub use cache::{Cache, CacheError, CacheStatus, SliceStatus, Verified};
