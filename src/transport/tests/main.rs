//! Real QUIC, on a simulated network and on loopback.

mod bench;
mod identity;
mod links;
mod sockets;
mod sonar;
mod uplink;
