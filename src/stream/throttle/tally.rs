//! The match's ping and loss, averaged.

use super::{Echo, Health};

const PING_WEIGHT: f32 = 0.1;
/// Loss is averaged over about this many packets.
const LOSS_PACKETS: f32 = 100.0;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Tally {
    ping_ms: Option<f32>,
    sent: f32,
    lost: f32,
}

impl Tally {
    pub(super) fn add(&mut self, echo: Echo) {
        if let Some(ping_ms) = echo.answered_ping_ms() {
            let mean_ms = self.ping_ms.get_or_insert(ping_ms);
            *mean_ms += (ping_ms - *mean_ms) * PING_WEIGHT;
        }
        let kept = (-(echo.sent as f32) / LOSS_PACKETS).exp();
        self.sent = self.sent * kept + echo.sent as f32;
        self.lost = self.lost * kept + echo.lost as f32;
    }

    /// How many more packets were lost than `share` of them.
    pub(super) fn lost_beyond(&self, share: f32) -> f32 {
        self.lost - share * self.sent
    }

    pub(super) fn health(&self) -> Health {
        Health { ping_ms: self.ping_ms, loss: (self.lost / self.sent.max(1.0)).min(1.0) }
    }
}
