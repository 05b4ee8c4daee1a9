//! The match's pings, for whatever shares the network with it.

use std::time::Duration;

use transport::Sounding;

/// It is called on the match's thread, so it must not wait. It hears nothing in the lobby, nor
/// while there is no other peer.
pub trait EchoListener: Send {
    /// Asked at each step. At 20 a second, echoes take about 12 kbit/s of each peer's uplink.
    fn echo_every(&self) -> Duration;

    fn hear(&self, sounding: Sounding);
}
