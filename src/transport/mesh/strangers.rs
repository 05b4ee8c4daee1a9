//! Keeps whoever can reach the port from spending this peer's uplink on answers.

use std::{collections::HashMap, net::SocketAddr, time::Duration};

use crate::bucket::Bucket;

const EACH_PER_S: f32 = 30.0;
const EACH_BURST: f32 = 90.0;
const MOST_SOURCES: usize = 4096;

#[derive(Debug, Default)]
pub(super) struct Strangers(HashMap<SocketAddr, Bucket>);

impl Strangers {
    /// An echo costs 1.
    pub(super) fn may_ask(&mut self, source: SocketAddr, cost: f32, now: Duration) -> bool {
        if self.0.len() >= MOST_SOURCES && !self.0.contains_key(&source) {
            return false;
        }
        self.0.entry(source).or_insert(Bucket::full(EACH_PER_S, EACH_BURST)).try_spend(now, cost)
    }

    pub(super) fn forget_the_quiet(&mut self, now: Duration) {
        self.0.retain(|_, bucket| bucket.level(now) < EACH_BURST);
    }
}
