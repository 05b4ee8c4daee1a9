//! What clients can take of a hub.

use std::time::Duration;

/// The defaults are well above what a full match of 64 needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// A connection is closed when nothing has moved on it for this long, or when a request's
    /// headers have taken this long.
    pub idle: Duration,
    /// More wait until one closes.
    pub connections: usize,
    /// More are closed at once, so that one machine cannot shut out the rest.
    pub connections_per_address: usize,
    /// Files that are being sent at once. More are answered with 503.
    pub open_files: usize,
    pub upload_part_bytes: u64,
    pub upload_bytes_per_address: u64,
    pub upload_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            idle: Duration::from_secs(30),
            connections: 1024,
            connections_per_address: 256,
            open_files: 512,
            upload_part_bytes: 32 << 20,
            upload_bytes_per_address: 256 << 20,
            upload_bytes: 2 << 30,
        }
    }
}
