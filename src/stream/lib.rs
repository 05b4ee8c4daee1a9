//! What to download, how fast, and the disk cache.
