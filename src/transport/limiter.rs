//! The one uplink that all of a peer's links share. QUIC's congestion control cannot guard it,
//! since each connection sees only its own small part.

use std::{collections::VecDeque, time::Duration};

use crate::bucket::Bucket;

/// Of a stated uplink, what is used. The rest lets a queue drain after a burst.
const USED_SHARE: f32 = 0.97;
/// What may be saved up and sent at once, and so the longest queue that this peer makes itself.
const BURST_S: f32 = 0.025;
const SMALLEST_BURST_BYTES: f32 = 200.0;

/// With no stated uplink, the rate moves between these.
const MOST_BYTES_S: f32 = 2_500_000.0;
const LEAST_BYTES_S: f32 = 4_000.0;
const REVIEW_EVERY: Duration = Duration::from_millis(250);
/// A cut needs this long to show in the delay.
const SETTLES_IN: Duration = Duration::from_millis(750);
/// A queue of this peer's own delays every link, and jitter does not, so the least of several counts.
const DELAY_SAMPLES: usize = 4;
const QUEUE_TO_CUT_AT: Duration = Duration::from_millis(40);
const QUEUE_TO_GROW_UNDER: Duration = Duration::from_millis(20);
/// Poor Wi-Fi loses less than this, and loses it at any rate.
const LOSS_TO_CUT_AT: f32 = 0.15;
const PACKETS_TO_JUDGE_LOSS: u32 = 100;
/// A full uplink goes on losing. What an outage lost is learnt all at once, and is no reason to slow down.
const LOSSY_BATCHES_TO_CUT_AT: u32 = 4;
const CUT: f32 = 0.75;
/// Growth is careful up to a little past the rate of the last cut, and quick beyond.
const CAREFUL_GROWTH: f32 = 1.01;
const QUICK_GROWTH: f32 = 1.08;

#[derive(Debug, Clone)]
pub struct Limiter {
    bucket: Bucket,
    sent_bytes: u64,
    /// Set when no uplink was stated.
    search: Option<Search>,
}

#[derive(Debug, Clone, Default)]
struct Search {
    queues: VecDeque<Duration>,
    sent: u32,
    lost: u32,
    /// In a row.
    lossy_batches: u32,
    reviewed_at: Duration,
    sent_by_then: u64,
    sending_bytes_s: f32,
    cut_at: Option<(Duration, f32)>,
}

impl Limiter {
    /// With no uplink stated, it starts high and backs off when delay or loss grows.
    pub fn new(uplink_kbit: Option<u32>) -> Self {
        let mut limiter = Self { bucket: Bucket::full(0.0, 0.0), sent_bytes: 0, search: None };
        limiter.set_uplink(uplink_kbit);
        limiter
    }

    pub fn set_uplink(&mut self, uplink_kbit: Option<u32>) {
        self.search = uplink_kbit.is_none().then(Search::default);
        self.set_rate(uplink_kbit.map_or(MOST_BYTES_S, |kbit| kbit as f32 * 125.0 * USED_SHARE));
    }

    fn set_rate(&mut self, bytes_s: f32) {
        self.bucket.per_s = bytes_s;
        self.bucket.most = (bytes_s * BURST_S).max(SMALLEST_BURST_BYTES);
    }

    pub fn rate_bytes_s(&self) -> f32 {
        self.bucket.per_s
    }

    /// What can be sent now. It is negative after something that could not wait.
    pub fn credit_bytes(&self, now: Duration) -> f32 {
        self.bucket.level(now)
    }

    /// At the IP level, since the start.
    pub fn sent_bytes(&self) -> u64 {
        self.sent_bytes
    }

    pub fn spend(&mut self, now: Duration, ip_bytes: usize) {
        self.bucket.spend(now, ip_bytes as f32);
        self.sent_bytes += ip_bytes as u64;
    }

    pub(crate) fn is_idle(&self, now: Duration) -> bool {
        self.credit_bytes(now) >= self.bucket.most
    }

    /// How long the debt would take to pay.
    pub(crate) fn debt_s(&self, now: Duration) -> f32 {
        (-self.credit_bytes(now) / self.bucket.per_s).max(0.0)
    }

    pub(crate) fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    /// How much longer than its best a round trip took.
    pub(crate) fn note_queue(&mut self, queue: Duration) {
        if let Some(search) = &mut self.search {
            if search.queues.len() == DELAY_SAMPLES {
                search.queues.pop_front();
            }
            search.queues.push_back(queue);
        }
    }

    pub(crate) fn note_packets(&mut self, sent: u32, lost: u32) {
        if let Some(search) = &mut self.search {
            search.sent += sent;
            search.lost += lost;
        }
    }

    pub(crate) fn review(&mut self, now: Duration) {
        let rate = self.rate_bytes_s();
        let Some(search) = self.search.as_mut().filter(|it| now >= it.reviewed_at + REVIEW_EVERY)
        else {
            return;
        };
        let sent = self.sent_bytes - std::mem::replace(&mut search.sent_by_then, self.sent_bytes);
        let elapsed = now - std::mem::replace(&mut search.reviewed_at, now);
        search.sending_bytes_s =
            (search.sending_bytes_s + sent as f32 / elapsed.as_secs_f32()) / 2.0;

        let mut is_lossy = false;
        if search.sent >= PACKETS_TO_JUDGE_LOSS {
            let lost_many = search.lost as f32 > search.sent as f32 * LOSS_TO_CUT_AT;
            search.lossy_batches = if lost_many { search.lossy_batches + 1 } else { 0 };
            is_lossy = search.lossy_batches >= LOSSY_BATCHES_TO_CUT_AT;
            (search.sent, search.lost) = (0, 0);
        }
        if search.cut_at.is_some_and(|(cut_at, _)| now < cut_at + SETTLES_IN) {
            return search.queues.clear();
        }
        let queue = search.queues.iter().min().filter(|_| search.queues.len() == DELAY_SAMPLES);
        let next = if is_lossy || queue.is_some_and(|&queue| queue > QUEUE_TO_CUT_AT) {
            let too_much = rate.min(search.sending_bytes_s).max(rate.min(LEAST_BYTES_S));
            search.cut_at = Some((now, too_much));
            too_much * CUT
        } else if queue.is_some_and(|&queue| queue < QUEUE_TO_GROW_UNDER) {
            let is_near_the_cut = search.cut_at.is_some_and(|(_, too_much)| rate < too_much * 1.1);
            rate * if is_near_the_cut { CAREFUL_GROWTH } else { QUICK_GROWTH }
        } else {
            rate
        };
        self.set_rate(next.clamp(LEAST_BYTES_S, MOST_BYTES_S));
    }
}
