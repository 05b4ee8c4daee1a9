//! The network thread's loop: it takes orders, schedules, waits for something to end, and reports.

mod report;
mod schedule;

use std::{
    collections::{HashSet, VecDeque},
    mem,
    sync::{Arc, atomic::Ordering},
    time::{Duration, Instant},
};

use tokio::task::JoinSet;

use super::{
    Flag, Queued, Stage, Status, Want,
    fault::{Fault, Obstacle, Role},
    lock,
    memory::Unwritten,
    plan,
    rate::Speedometer,
    routes::Routes,
    shared::{Orders, Shared},
    transfers::{Outcome, Transfer, Transfers},
};

/// Between passes while bytes are flowing, which bounds how long a download runs free into a match.
const BUSY_TICK: Duration = Duration::from_millis(20);
const RECENT_ROWS: usize = 5;

pub(super) struct Engine {
    shared: Arc<Shared>,
    orders: Orders,
    /// Every list, merged.
    queue: Vec<Want>,
    routes: Routes,
    transfers: Transfers,
    flag_readings: JoinSet<(Role, Result<Vec<u8>, Fault>)>,
    is_reading_flag: [bool; 2],
    /// At most one look in the folders, which gives what it found.
    look: JoinSet<Vec<Want>>,
    looked_at: Instant,
    speed: Speedometer,
    recent: VecDeque<Queued>,
    /// Only its counts of parts and failures are kept here.
    totals: Status,
    last_failure: Option<Obstacle>,
    was_pacing: bool,
}

impl Engine {
    pub(super) fn new(shared: Arc<Shared>) -> Self {
        Self {
            orders: Orders::default(),
            queue: Vec::new(),
            routes: Routes::new(shared.timing),
            transfers: Transfers::new(shared.clone()),
            flag_readings: JoinSet::new(),
            is_reading_flag: [false; 2],
            look: JoinSet::new(),
            looked_at: Instant::now(),
            speed: Speedometer::new(Instant::now()),
            recent: VecDeque::new(),
            totals: Status::default(),
            last_failure: None,
            was_pacing: false,
            shared,
        }
    }

    pub(super) async fn run(mut self) {
        loop {
            self.take_orders();
            if self.orders.is_ending {
                return;
            }
            let now = Instant::now();
            self.speed.update(self.shared.downloaded_bytes.load(Ordering::Relaxed), now);
            self.transfers.measure(now);
            let outlook = self.schedule(now);
            self.publish(outlook);

            let is_busy = !self.transfers.running().is_empty();
            let tick = if is_busy { BUSY_TICK } else { self.shared.timing.first_rest };
            tokio::select! {
                (transfer, outcome) = self.transfers.next_to_end() => self.end(transfer, outcome),
                Some(Ok((role, file))) = self.flag_readings.join_next() => self.take_flag(role, file),
                Some(Ok(found)) = self.look.join_next() => {
                    for want in found.iter().take(RECENT_ROWS) {
                        self.remember(Queued::new(want, "folder", Stage::Done));
                    }
                }
                () = next_order(&self.shared, now) => {}
                () = tokio::time::sleep(tick) => {}
            }
        }
    }

    fn take_orders(&mut self) {
        let orders = lock(&self.shared.orders).clone();
        for role in Role::IN_ORDER {
            if self.routes.set_server(role, &orders.sources) {
                self.transfers.interrupt(|transfer| transfer.role == role);
                (self.flag_readings, self.is_reading_flag) = Default::default();
            }
        }
        if orders.primings != self.orders.primings {
            self.routes.forgive_parts();
        }
        if orders.lists_version != self.orders.lists_version {
            self.queue = plan::merge(orders.lists.values().flat_map(|list| list.iter()));
            let demanded = self.queue.iter().filter(|want| !want.is_prefetch);
            let in_use: HashSet<_> = demanded.map(|want| want.blob).collect();
            *lock(&self.shared.in_use) = Arc::new(in_use);
        }
        self.orders = orders;
    }

    fn end(&mut self, transfer: Transfer, outcome: Outcome) {
        let (blob, role, now) = (transfer.want.blob, transfer.role, Instant::now());
        match outcome {
            Ok(bytes) => {
                let is_repeat = self.routes.was_downloaded(blob);
                self.routes.succeed(blob, role, now);
                self.totals.downloaded_parts += 1;
                self.totals.refetched_parts += u64::from(is_repeat);
                self.remember(transfer.row(Stage::Done));
                let in_use = lock(&self.shared.in_use).clone();
                let part = Unwritten { blob, is_prefetch: !in_use.contains(&blob), is_repeat };
                lock(&self.shared.memory).add(part, bytes, &in_use);
                self.shared.disk.wake();
            }
            Err(fault) => {
                let has_advanced = transfer.has_advanced() && fault == Fault::CutShort;
                if self.routes.fail(blob, role, &fault, has_advanced, now) {
                    self.remember(transfer.row(Stage::Failed));
                    self.complain(role, fault.clone());
                }
                if fault.spares_the_start() {
                    self.transfers.park(transfer);
                }
            }
        }
    }

    fn read_flag_if_due(&mut self, role: Role, now: Instant) {
        let Some(server) = self.routes.server(role).filter(|it| it.is_flag_due(now)) else {
            return;
        };
        if !mem::replace(&mut self.is_reading_flag[role as usize], true) {
            let (shared, url) = (self.shared.clone(), server.url.clone());
            self.flag_readings.spawn(async move {
                (role, shared.http.small_file(&url, Flag::FILE, Flag::MOST_BYTES).await)
            });
        }
    }

    fn take_flag(&mut self, role: Role, file: Result<Vec<u8>, Fault>) {
        self.is_reading_flag[role as usize] = false;
        let (Some(server), now) = (self.routes.server_mut(role), Instant::now()) else { return };
        match file {
            Ok(bytes) => server.read_flag(Some(Flag::parse(&bytes)), now),
            Err(fault) if fault.is_of_whole_server() => {
                server.strike(fault.clone(), now);
                self.complain(role, fault);
            }
            // A failing server is no reason to lift its limit.
            Err(Fault::Refused { status, .. }) if status.is_server_error() => {
                server.read_flag(None, now);
            }
            Err(Fault::CutShort) => server.read_flag(None, now),
            // Some stores answer 403 for a file that they lack.
            Err(_) => server.read_flag(Some(Flag::Open), now),
        }
    }

    fn look_in_folders(&mut self, wants: Vec<Want>) {
        let shared = self.shared.clone();
        self.look.spawn_blocking(move || {
            wants.into_iter().filter(|want| shared.folders.look_for(want.blob).is_some()).collect()
        });
    }

    fn complain(&mut self, role: Role, fault: Fault) {
        self.totals.failures += 1;
        let failure = self.last_failure.insert(Obstacle::Failed(role, fault));
        self.shared.notices.explain(failure, &self.orders.sources);
    }

    fn remember(&mut self, row: Queued) {
        self.recent.push_front(row);
        self.recent.truncate(RECENT_ROWS);
    }
}

/// A list that changes in every frame must not cost a pass in every frame.
async fn next_order(shared: &Shared, last_pass: Instant) {
    tokio::time::sleep_until((last_pass + BUSY_TICK).into()).await;
    shared.wake_engine.notified().await;
}
