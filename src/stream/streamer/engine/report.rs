//! Tells the handles, and the player, what the last pass found.

use std::{mem, sync::Arc};

use super::{Engine, schedule::Outlook};
use crate::streamer::{
    Flag, Queued, Stage, Status,
    fault::{Fault, Obstacle},
    lock,
    shared::Report,
};

const WAITING_ROWS: usize = 10;

impl Engine {
    pub(super) fn publish(&self, outlook: Outlook) {
        let obstacles = self.obstacles_to_announce(&outlook);
        for obstacle in &obstacles {
            self.shared.notices.explain(obstacle, &self.orders.sources);
        }
        let waiting = outlook.waiting.iter().map(|&index| self.queue[index].blob.bytes);
        let status = Status {
            queue: self.rows(&outlook),
            waiting_parts: outlook.waiting.len(),
            waiting_bytes: waiting.fold(0, u64::saturating_add),
            speed_bytes_s: self.speed.bytes_s(),
            paused: self.why_paused(&outlook, obstacles.first().copied()),
            operator: self.operator(),
            ..self.totals.clone()
        };
        let (epoch, last_failure) = (self.orders.epoch, self.last_failure.clone());
        let report = Report { epoch, status, last_failure, obstacles: outlook.obstacles };
        let _freed_outside_the_lock =
            mem::replace(&mut *lock(&self.shared.report), Arc::new(report));
    }

    /// Each once. Failed requests are announced as they happen, and the rest are no surprise.
    fn obstacles_to_announce<'a>(&self, outlook: &'a Outlook) -> Vec<&'a Obstacle> {
        let mut announced = Vec::new();
        for want in &self.queue {
            let Some(obstacle) = outlook.obstacles.get(&want.blob) else { continue };
            let is_news = match obstacle {
                Obstacle::Capped | Obstacle::TooLarge | Obstacle::Stopped(_) => true,
                Obstacle::NoRoom => !want.is_prefetch,
                Obstacle::Failed(_, fault) => *fault == Fault::NoRanges,
                Obstacle::NoServer | Obstacle::Off => false,
            };
            if is_news && !announced.contains(&obstacle) {
                announced.push(obstacle);
            }
        }
        announced
    }

    fn rows(&self, outlook: &Outlook) -> Vec<Queued> {
        let running = self.transfers.running().iter().map(|it| it.row(Stage::Downloading));
        let waiting = (outlook.waiting.iter().map(|&index| &self.queue[index]))
            .filter(|want| self.transfers.get(want.blob).is_none())
            .take(WAITING_ROWS)
            .map(|want| {
                let stage = if want.is_prefetch { Stage::Prefetch } else { Stage::Waiting };
                let received_bytes = self.transfers.parked_bytes(want.blob);
                Queued { received_bytes, ..Queued::new(want, "", stage) }
            });
        running.chain(waiting).chain(self.recent.iter().cloned()).collect()
    }

    fn why_paused(&self, outlook: &Outlook, obstacle: Option<&Obstacle>) -> Option<String> {
        if let Some(why) = self.orders.holds.first() {
            Some((*why).into())
        } else if !self.orders.limits.is_on {
            Some(Obstacle::Off.sentence(&self.orders.sources))
        } else if outlook.is_disk_behind {
            Some("The disk has yet to catch up.".into())
        } else {
            let obstacle = obstacle.filter(|_| outlook.waiting.is_empty());
            obstacle.map(|obstacle| obstacle.sentence(&self.orders.sources))
        }
    }

    fn operator(&self) -> Option<String> {
        let requests = self.routes.servers().filter_map(|(role, server)| match server.flag {
            Flag::Open => None,
            Flag::Slow { bytes_s } => Some(format!("{}: {} kbit/s", role.name(), bytes_s / 125)),
            Flag::Stop => Some(format!("{}: stopped", role.name())),
        });
        requests.reduce(|first, second| format!("{first}; {second}"))
    }
}
