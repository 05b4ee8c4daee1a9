//! One direction of a bottleneck: a first-in, first-out buffer in front of a slow wire.

use std::{
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    time::Duration,
};

use tokio::time::Instant;

use super::LinkShape;

const SEGMENT_BYTES: usize = 1448;
const TCP_HEADER_BYTES: usize = 52;
const UDP_HEADER_BYTES: usize = 28;
/// TCP is taken a millisecond's worth at a time, which is as fine as the timer is.
const PIECE_S: f64 = 0.001;
pub(super) const LARGEST_PIECE_BYTES: usize = 44 * SEGMENT_BYTES;

pub(super) struct Queue {
    kbit: AtomicU32,
    delay: Duration,
    buffer: Duration,
    /// When all that is in the buffer will have left it.
    empty_at: Mutex<Instant>,
    /// Connections wait here for room, in turn.
    door: tokio::sync::Mutex<()>,
}

impl Queue {
    pub(super) fn new(LinkShape { kbit, delay, buffer }: LinkShape) -> Self {
        Self {
            kbit: kbit.into(),
            delay,
            buffer,
            empty_at: Mutex::new(Instant::now()),
            door: Default::default(),
        }
    }

    pub(super) fn set_kbit(&self, kbit: u32) {
        self.kbit.store(kbit, Relaxed);
    }

    pub(super) fn delay(&self) -> Duration {
        self.delay
    }

    /// How much of a connection to pass to [`Self::send_piece`] at once.
    pub(super) fn piece_bytes(&self) -> usize {
        let segments = (self.bytes_s() * PIECE_S) as usize / SEGMENT_BYTES;
        (segments * SEGMENT_BYTES).clamp(SEGMENT_BYTES, LARGEST_PIECE_BYTES)
    }

    /// Gives when it arrives. A relay cannot drop TCP's packets, so it waits for room instead,
    /// which keeps the buffer as full as a sender that ignores delay does.
    pub(super) async fn send_piece(&self, bytes: usize) -> Instant {
        let _next_in_line = self.door.lock().await;
        while self.backlog() > self.buffer {
            tokio::time::sleep(self.backlog().saturating_sub(self.buffer)).await;
        }
        self.append(Instant::now(), bytes + bytes.div_ceil(SEGMENT_BYTES) * TCP_HEADER_BYTES)
    }

    /// Gives when it arrives, unless the buffer is over full.
    pub(super) fn send_datagram(&self, now: Instant, bytes: usize) -> Option<Instant> {
        // The piece that filled the buffer may overhang it.
        let most = self.buffer + self.time_for(2 * self.piece_bytes());
        (self.backlog() <= most).then(|| self.append(now, bytes + UDP_HEADER_BYTES))
    }

    fn append(&self, now: Instant, ip_bytes: usize) -> Instant {
        let mut empty_at = self.empty_at.lock().unwrap_or_else(PoisonError::into_inner);
        *empty_at = (*empty_at).max(now) + self.time_for(ip_bytes);
        *empty_at + self.delay
    }

    fn backlog(&self) -> Duration {
        *self.empty_at.lock().unwrap_or_else(PoisonError::into_inner) - Instant::now()
    }

    fn time_for(&self, bytes: usize) -> Duration {
        Duration::from_secs_f64(bytes as f64 / self.bytes_s())
    }

    fn bytes_s(&self) -> f64 {
        f64::from(self.kbit.load(Relaxed).max(1)) * 125.0
    }
}
