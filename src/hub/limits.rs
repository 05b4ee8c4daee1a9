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
    pub replay_bytes: u64,
    /// From its first byte to its last.
    pub replay_upload_time: Duration,
    /// Of each of the library's three folders.
    pub library_bytes: u64,
    pub library_files: usize,
    /// These three are for each address, and a minute's worth may come at once. Fetching parts is
    /// not counted.
    pub requests_a_minute: u32,
    pub replays_a_minute: u32,
    pub wrong_passwords_a_minute: u32,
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
            replay_bytes: 128 << 20,
            replay_upload_time: Duration::from_secs(300),
            library_bytes: 4 << 30,
            library_files: 2000,
            requests_a_minute: 1200,
            replays_a_minute: 60,
            wrong_passwords_a_minute: 10,
        }
    }
}
