//! One pass down the queue, which starts and interrupts downloads.

use std::{
    collections::{HashMap, HashSet},
    mem,
    time::Instant,
};

use content::baked::Blob;

use super::Engine;
use crate::streamer::{
    Flag, Want,
    download::Manner,
    fault::{Fault, Obstacle, Role},
    lock,
    plan::Window,
    routes::Route,
    server::Server,
};

/// What a pass found.
#[derive(Default)]
pub(super) struct Outlook {
    /// Places in the queue of the parts that are coming.
    pub(super) waiting: Vec<usize>,
    pub(super) obstacles: HashMap<Blob, Obstacle>,
    pub(super) is_disk_behind: bool,
}

/// What holds for a whole pass.
#[derive(Clone, Copy)]
struct Conditions {
    now: Instant,
    is_pacing: bool,
    speed_bytes_s: Option<u64>,
}

impl Conditions {
    fn manner(self, server: &Server) -> Manner {
        let is_slowed = self.is_pacing || self.speed_bytes_s.or(server.flag.bytes_s()).is_some();
        if is_slowed && !server.ignores_ranges(self.now) { Manner::Pieces } else { Manner::Whole }
    }
}

/// A part that is being downloaded, or could be now.
struct Candidate {
    index: usize,
    via: Role,
    is_suspect: bool,
}

impl Engine {
    pub(super) fn schedule(&mut self, now: Instant) -> Outlook {
        let limits = self.orders.limits;
        let is_pacing = self.shared.pacer.is_pacing();
        let conditions = Conditions { now, is_pacing, speed_bytes_s: limits.speed_bytes_s };
        for (role, server) in self.routes.servers() {
            self.transfers.limit(role, limits.speed_bytes_s, server);
        }
        self.stop_what_is_forbidden(conditions);

        let backlog_bytes = lock(&self.shared.memory).unwritten_bytes();
        let is_disk_behind = self.shared.disk.is_behind(backlog_bytes, &limits, now);
        let mut outlook = Outlook { is_disk_behind, ..Outlook::default() };
        let missing = self.find_missing(now);
        let candidates = self.survey(&missing, backlog_bytes, conditions, &mut outlook);
        if self.orders.holds.is_empty() {
            self.read_flags(&candidates, &outlook, now);
            if !is_disk_behind {
                self.download(candidates, conditions);
            }
        }
        outlook
    }

    fn stop_what_is_forbidden(&mut self, conditions: Conditions) {
        let limits = self.orders.limits;
        let is_capped =
            limits.daily_bytes.is_some_and(|cap| self.shared.ledger.today_bytes() > cap);
        let was_pacing = mem::replace(&mut self.was_pacing, conditions.is_pacing);
        let is_kick_off = conditions.is_pacing && !was_pacing;
        let must_all_stop =
            !limits.is_on || is_capped || is_kick_off || !self.orders.holds.is_empty();
        self.transfers.interrupt(|transfer| {
            let Some(server) = self.routes.server(transfer.role) else { return true };
            let must_change = transfer.can_resume && transfer.manner != conditions.manner(server);
            must_all_stop || server.flag == Flag::Stop || must_change
        });
    }

    /// Gives the places in the queue of what is not at hand, and has the folders searched for it.
    fn find_missing(&mut self, now: Instant) -> Vec<usize> {
        let is_missing = |&index: &usize| !self.shared.has(self.queue[index].blob);
        let missing: Vec<_> = (0..self.queue.len()).filter(is_missing).collect();
        if self.look.is_empty() && !self.orders.sources.folders.is_empty() {
            let is_due = now - self.looked_at >= self.shared.timing.look_interval;
            let sought: Vec<_> = (missing.iter().map(|&index| &self.queue[index]))
                .filter(|want| is_due || !self.shared.folders.has_looked_for(want.blob))
                .cloned()
                .collect();
            if is_due {
                self.looked_at = now;
            }
            if !sought.is_empty() {
                self.look_in_folders(sought);
            }
        }
        missing
    }

    /// Sorts the missing parts into those that are coming and those that are not. The day's data
    /// and the cache's free room go to the most wanted first.
    fn survey(
        &self,
        missing: &[usize],
        backlog_bytes: u64,
        Conditions { now, is_pacing, .. }: Conditions,
        outlook: &mut Outlook,
    ) -> Vec<Candidate> {
        let (shared, limits) = (&self.shared, self.orders.limits);
        let running_bytes: u64 = self.transfers.running().iter().map(|it| it.missing_bytes()).sum();
        let spent_bytes = shared.ledger.today_bytes().saturating_add(running_bytes);
        let mut allowed_bytes = limits.daily_bytes.unwrap_or(u64::MAX).saturating_sub(spent_bytes);
        let mut claimed_bytes = backlog_bytes;
        let may_prefetch = |blob: Blob, claimed_bytes: u64| {
            let has_room = shared.cache.has_room_for(claimed_bytes.saturating_add(blob.bytes));
            has_room && !shared.disk.is_refusing() && !self.routes.was_downloaded(blob)
        };

        let mut candidates = Vec::new();
        for &index in missing {
            let Want { blob, is_prefetch, .. } = self.queue[index];
            let needed_bytes = blob.bytes - self.transfers.parked_bytes(blob);
            let mut route = self.routes.route(blob, is_pacing, now);
            if let Some(transfer) = self.transfers.get(blob) {
                route.via = Some(transfer.role);
                route.obstacle.take_if(|_| transfer.is_receiving());
            } else if !shared.folders.has_looked_for(blob) || shared.folders.has(blob) {
                route = Route::default();
            } else if matches!(route.obstacle, Some(Obstacle::NoServer | Obstacle::TooLarge)) {
                // None of the player's limits is to blame for that.
            } else if !limits.is_on {
                route = Route::blocked(Obstacle::Off);
            } else if is_prefetch && !may_prefetch(blob, claimed_bytes) {
                route = Route::blocked(Obstacle::NoRoom);
            } else if needed_bytes > allowed_bytes {
                route = Route::blocked(Obstacle::Capped);
            } else if route.via.is_some() {
                allowed_bytes -= needed_bytes;
            }
            if let Some(via) = route.via {
                claimed_bytes += blob.bytes;
                candidates.push(Candidate { index, via, is_suspect: route.is_suspect });
            }
            match route.obstacle {
                Some(obstacle) => drop(outlook.obstacles.insert(blob, obstacle)),
                None => outlook.waiting.push(index),
            }
        }
        candidates
    }

    /// Only of servers that something is wanted from, so that a second visit makes no request.
    fn read_flags(&mut self, candidates: &[Candidate], outlook: &Outlook, now: Instant) {
        let is_stopped = |it: &Obstacle| {
            matches!(it, Obstacle::Stopped(_) | Obstacle::Failed(_, Fault::Missing))
        };
        let is_needed = !candidates.is_empty() || outlook.obstacles.values().any(is_stopped);
        for role in Role::IN_ORDER {
            // A server that is being passed over gets its chance to come back.
            let is_passed_over = |it: &Server| it.flag == Flag::Stop || it.is_demoted;
            if candidates.iter().any(|candidate| candidate.via == role)
                || (is_needed && self.routes.server(role).is_some_and(is_passed_over))
            {
                self.read_flag_if_due(role, now);
            }
        }
    }

    fn download(&mut self, mut candidates: Vec<Candidate>, conditions: Conditions) {
        let now = conditions.now;
        candidates.sort_by_key(|it| it.is_suspect);
        let is_slowed =
            self.routes.servers().any(|(_, it)| conditions.manner(it) == Manner::Pieces);
        let mut window = Window::new(self.speed.bytes_s(), is_slowed);
        let (mut admitted, mut wanted) = (HashSet::new(), HashSet::new());
        for Candidate { index, via, .. } in candidates {
            let (want, running) = (&self.queue[index], self.transfers.running());
            let Some(server) = self.routes.server(via) else { continue };
            let transfer = self.transfers.get(want.blob);
            wanted.extend(transfer.map(|_| want.blob));
            // One request at a time finds out whether an ailing server has recovered.
            let must_queue =
                || server.ailment().is_some() && running.iter().any(|it| it.role == via);
            if !window.admits(want) || (transfer.is_none() && must_queue()) {
                continue;
            }
            admitted.insert(want.blob);
            window.take(want, transfer.map_or(want.blob.bytes, |it| it.missing_bytes()));
            let may_start = server.knows_flag(now) && Window::has_room_for_another(running.len());
            if transfer.is_none() && may_start {
                self.transfers.start(want, (via, server), conditions.manner(server), now);
            }
        }
        self.transfers.interrupt(|transfer| {
            let blob = transfer.want.blob;
            let would_start_over = !transfer.can_resume && wanted.contains(&blob);
            !admitted.contains(&blob)
                && !would_start_over
                && window.is_worth_interrupting(transfer.missing_bytes(), transfer.age(now))
        });
    }
}
