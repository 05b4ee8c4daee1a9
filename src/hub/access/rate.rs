//! How often each address may do something.

use std::{
    collections::HashMap,
    net::IpAddr,
    sync::Mutex,
    time::{Duration, Instant},
};

use crate::{lock, reply::Refusal};

const MINUTE: Duration = Duration::from_secs(60);

pub(crate) struct Rate {
    what: &'static str,
    each: Duration,
    /// When each address will have its whole minute's worth again. One that has it is not here.
    rested_at: Mutex<HashMap<IpAddr, Instant>>,
}

impl Rate {
    pub(crate) fn new(what: &'static str, a_minute: u32) -> Self {
        Self { what, each: MINUTE / a_minute.max(1), rested_at: Mutex::default() }
    }

    pub(crate) fn spend(&self, from: IpAddr) -> Result<(), Refusal> {
        self.spend_if(true, from)
    }

    /// It refuses an address that has none left, whether or not this one counts.
    pub(super) fn spend_if(&self, counts: bool, from: IpAddr) -> Result<(), Refusal> {
        let (mut rested_at, now) = (lock(&self.rested_at), Instant::now());
        rested_at.retain(|_, at| *at > now);
        let after = rested_at.get(&from).copied().unwrap_or(now) + self.each;
        if after > now + MINUTE {
            let wait_s = (after - now - MINUTE).as_secs() + 1;
            return Err(Refusal::TooOften { what: self.what, wait_s });
        }
        rested_at.extend(counts.then_some((from, after)));
        Ok(())
    }
}
