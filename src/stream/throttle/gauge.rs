//! Tells a queue from a long way and from jitter, by the match's pings.

use std::{
    collections::{BTreeMap, VecDeque},
    time::Duration,
};

/// A peer's best ping is that of the last one or two of these, so that a new route is learnt.
const BEST_LASTS: Duration = Duration::from_secs(20);
/// A standing queue delays every echo, and jitter only some.
const ECHOES_TO_AGREE: usize = 3;
/// Long enough for a peer's turn to come round again.
const DOUBT_LASTS: Duration = Duration::from_millis(200);
/// On a link with no jitter, a queue this long is taken to be the download's.
const LEAST_TOLERANCE_MS: f32 = 1.5;
/// Jitter is taken to reach this many times the median step from one ping to the next. A queue
/// changes smoothly, so it hardly adds to that.
const JITTER_PER_STEP: f32 = 3.5;
const JITTER_STEPS: usize = 63;
/// Beyond the tolerance, from one echo to the next.
const SUDDEN_MS: f32 = 4.0;

/// Pings that have stayed too long.
#[derive(Debug, Clone, Copy)]
pub(super) struct Queue {
    pub length: Duration,
    /// In seconds a second, which is also the share by which the link is overloaded.
    pub growth: f32,
    /// It came all at once and has not grown since, which is not what creeping does to a link.
    pub is_sudden: bool,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Gauge {
    peers: BTreeMap<u32, Peer>,
    renews_at: Duration,
    /// The latest, if each was over its tolerance. A queue on this machine's own link shows here
    /// soonest, and one on the way to a single peer shows only in that peer's.
    late: Streak,
}

#[derive(Debug, Clone)]
struct Peer {
    best_ms: f32,
    best_before_ms: f32,
    last_ms: Option<f32>,
    steps_ms: VecDeque<f32>,
    late: Streak,
}

impl Gauge {
    /// `grain` is the queue that a single grant makes.
    pub(super) fn hear(
        &mut self,
        now: Duration,
        peer: u32,
        ping_ms: f32,
        grain: Duration,
    ) -> Option<Queue> {
        if now >= self.renews_at {
            self.renews_at = now + BEST_LASTS;
            self.peers.retain(|_, peer| peer.renew());
        }
        let peer = self.peers.entry(peer).or_insert_with(Peer::new);
        peer.best_ms = peer.best_ms.min(ping_ms);
        let queue_ms = ping_ms - peer.best_ms.min(peer.best_before_ms);
        let jitter_ms = peer.jitter_ms(ping_ms);
        let excess_ms = queue_ms - LEAST_TOLERANCE_MS - jitter_ms.max(grain.as_secs_f32() * 1e3);
        let late = (excess_ms > 0.0).then_some(Late { at: now, queue_ms, excess_ms, jitter_ms });
        let (own, shared) = (peer.late.add(late), self.late.add(late));
        shared.or(own)
    }

    /// Whether the last echo was late, or the last from any peer that has just been heard.
    pub(super) fn is_in_doubt(&self, now: Duration) -> bool {
        let mut lates = self.peers.values().filter_map(|peer| peer.late.0.back());
        !self.late.0.is_empty() || lates.any(|late| now < late.at + DOUBT_LASTS)
    }

    /// What has been heard so far has been acted on.
    pub(super) fn start_afresh(&mut self) {
        self.late.0.clear();
        self.peers.values_mut().for_each(|peer| peer.late.0.clear());
    }

    /// Takes a delay that has outlasted a rest for part of the way: the download did not cause it,
    /// and cannot cure it.
    pub(super) fn accept_delays(&mut self) {
        for peer in self.peers.values_mut() {
            if let Some(late) = peer.late.0.back().filter(|_| peer.late.0.len() > 1) {
                peer.best_ms = peer.best_ms.min(peer.best_before_ms) + late.queue_ms;
                peer.best_before_ms = peer.best_ms;
            }
        }
    }
}

impl Peer {
    fn new() -> Self {
        Self {
            best_ms: f32::INFINITY,
            best_before_ms: f32::INFINITY,
            last_ms: None,
            steps_ms: VecDeque::new(),
            late: Streak::default(),
        }
    }

    /// Says whether it has been heard since the last time.
    fn renew(&mut self) -> bool {
        self.best_before_ms = std::mem::replace(&mut self.best_ms, f32::INFINITY);
        self.best_before_ms.is_finite()
    }

    /// Takes this ping into account.
    fn jitter_ms(&mut self, ping_ms: f32) -> f32 {
        if let Some(last_ms) = self.last_ms.replace(ping_ms) {
            self.steps_ms.truncate(JITTER_STEPS - 1);
            self.steps_ms.push_front((ping_ms - last_ms).abs());
        }
        let mut steps_ms = Vec::from(self.steps_ms.clone());
        steps_ms.sort_by(f32::total_cmp);
        JITTER_PER_STEP * steps_ms.get(steps_ms.len().saturating_sub(1) / 2).unwrap_or(&0.0)
    }
}

#[derive(Debug, Clone, Copy)]
struct Late {
    at: Duration,
    queue_ms: f32,
    /// What jitter and the grain do not explain.
    excess_ms: f32,
    jitter_ms: f32,
}

/// The last of an unbroken run of late echoes.
#[derive(Debug, Clone, Default)]
struct Streak(VecDeque<Late>);

impl Streak {
    fn add(&mut self, late: Option<Late>) -> Option<Queue> {
        let Some(last) = late else {
            self.0.clear();
            return None;
        };
        self.0.push_back(last);
        if self.0.len() > ECHOES_TO_AGREE {
            self.0.pop_front();
        }
        let first = self.0.front().filter(|_| self.0.len() == ECHOES_TO_AGREE)?;
        let grown_ms = (last.queue_ms - first.queue_ms - last.jitter_ms).max(0.0);
        // The later echo is late by the growth too, so less time lay between sending them.
        let apart_ms = (last.at.saturating_sub(first.at).as_secs_f32() * 1e3 - grown_ms).max(50.0);
        Some(Queue {
            length: Duration::from_secs_f32(last.queue_ms / 1e3),
            growth: grown_ms / apart_ms,
            is_sudden: first.excess_ms > SUDDEN_MS + grown_ms,
        })
    }
}
