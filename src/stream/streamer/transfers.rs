//! The downloads under way, and the starts of those that were interrupted.

use std::{
    cell::RefCell,
    future::poll_fn,
    rc::Rc,
    sync::Arc,
    task::Poll,
    time::{Duration, Instant},
};

use content::baked::Blob;
use futures_util::{FutureExt, future::LocalBoxFuture};
use lru::LruCache;

use super::{
    Queued, Stage, Want,
    download::{Download, Manner, Progress},
    fault::{Fault, Role},
    rate::{Limiter, Speedometer},
    server::Server,
    shared::Shared,
};

const MOST_PARKED_BYTES: usize = 32 << 20;

pub(super) type Outcome = Result<Vec<u8>, Fault>;

pub(super) struct Transfer {
    pub(super) want: Want,
    pub(super) role: Role,
    pub(super) manner: Manner,
    pub(super) can_resume: bool,
    started_at: Instant,
    resumed_bytes: u64,
    progress: Rc<Progress>,
    speed: Speedometer,
    /// Dropping it cancels its requests.
    download: LocalBoxFuture<'static, Outcome>,
}

impl Transfer {
    pub(super) fn age(&self, now: Instant) -> Duration {
        now - self.started_at
    }

    pub(super) fn missing_bytes(&self) -> u64 {
        self.want.blob.bytes - self.progress.bytes()
    }

    pub(super) fn is_receiving(&self) -> bool {
        self.progress.received_bytes.get() > 0
    }

    /// Whether it resumed an earlier one and got further.
    pub(super) fn has_advanced(&self) -> bool {
        self.resumed_bytes > 0 && self.progress.bytes() > self.resumed_bytes
    }

    pub(super) fn row(&self, stage: Stage) -> Queued {
        let row = Queued::new(&self.want, self.role.name(), stage);
        let received_bytes = row.received_bytes.max(self.progress.bytes());
        let speed_bytes_s = match stage {
            Stage::Downloading => self.speed.bytes_s(),
            _ => {
                let elapsed_s = self.started_at.elapsed().as_secs_f32().max(1e-3);
                self.progress.received_bytes.get() as f32 / elapsed_s
            }
        };
        Queued { received_bytes, speed_bytes_s, ..row }
    }
}

pub(super) struct Transfers {
    shared: Arc<Shared>,
    running: Vec<Transfer>,
    parked: LruCache<Blob, Vec<u8>>,
    player_limiter: Rc<RefCell<Limiter>>,
    operator_limiters: [Rc<RefCell<Limiter>>; 2],
}

impl Transfers {
    pub(super) fn new(shared: Arc<Shared>) -> Self {
        let (running, player_limiter, operator_limiters) = Default::default();
        Self { shared, running, parked: LruCache::unbounded(), player_limiter, operator_limiters }
    }

    pub(super) fn running(&self) -> &[Transfer] {
        &self.running
    }

    pub(super) fn get(&self, blob: Blob) -> Option<&Transfer> {
        self.running.iter().find(|transfer| transfer.want.blob == blob)
    }

    pub(super) fn parked_bytes(&self, blob: Blob) -> u64 {
        self.parked.peek(&blob).map_or(0, |start| start.len() as u64)
    }

    pub(super) fn limit(&self, role: Role, player_bytes_s: Option<u64>, server: &Server) {
        self.player_limiter.borrow_mut().set_rate(player_bytes_s);
        self.operator_limiters[role as usize].borrow_mut().set_rate(server.flag.bytes_s());
    }

    pub(super) fn measure(&mut self, now: Instant) {
        for transfer in &mut self.running {
            transfer.speed.update(transfer.progress.received_bytes.get(), now);
        }
    }

    pub(super) fn start(
        &mut self,
        want: &Want,
        (role, server): (Role, &Server),
        manner: Manner,
        now: Instant,
    ) {
        let can_resume = !server.ignores_ranges(now);
        let start = self.parked.pop(&want.blob).filter(|_| can_resume).unwrap_or_default();
        let progress = Rc::new(Progress { start: start.into(), ..Progress::default() });
        let download = Download {
            shared: self.shared.clone(),
            server: server.url.clone(),
            blob: want.blob,
            manner,
            progress: progress.clone(),
            limiters: [self.player_limiter.clone(), self.operator_limiters[role as usize].clone()],
        };
        self.running.push(Transfer {
            want: want.clone(),
            role,
            manner,
            can_resume,
            started_at: now,
            resumed_bytes: progress.bytes(),
            progress,
            speed: Speedometer::new(now),
            download: download.run().boxed_local(),
        });
    }

    pub(super) fn interrupt(&mut self, mut should_stop: impl FnMut(&Transfer) -> bool) {
        let stopped: Vec<_> = self.running.extract_if(.., |it| should_stop(it)).collect();
        stopped.into_iter().for_each(|transfer| self.park(transfer));
    }

    /// Keeps what it has received, for the next attempt.
    pub(super) fn park(&mut self, transfer: Transfer) {
        let mut start = transfer.progress.start.take();
        start.shrink_to_fit();
        if !start.is_empty() {
            self.parked.put(transfer.want.blob, start);
        }
        let mut bytes: usize = self.parked.iter().map(|(_, start)| start.len()).sum();
        // The latest stays whatever its size, or a huge part could never get through a bad link.
        while bytes > MOST_PARKED_BYTES && self.parked.len() > 1 {
            bytes -= self.parked.pop_lru().map_or(0, |(_, start)| start.len());
        }
    }

    /// Drives every download until one ends. Cancel-safe.
    pub(super) async fn next_to_end(&mut self) -> (Transfer, Outcome) {
        poll_fn(|context| {
            for index in 0..self.running.len() {
                if let Poll::Ready(outcome) = self.running[index].download.poll_unpin(context) {
                    return Poll::Ready((self.running.remove(index), outcome));
                }
            }
            Poll::Pending
        })
        .await
    }
}
