//! What goes on the wire.

use std::net::SocketAddr;

/// One UDP datagram.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Packet {
    /// Where it is going, or where it came from.
    pub address: SocketAddr,
    pub bytes: Vec<u8>,
}

impl Packet {
    /// What it costs an uplink: its bytes, with the IP and UDP headers.
    pub fn ip_bytes(&self) -> usize {
        self.bytes.len() + if self.address.is_ipv4() { 28 } else { 48 }
    }
}
