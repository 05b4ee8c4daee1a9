//! What the netcode is doing at one peer, for the overlay.

use std::{
    collections::{BTreeMap, VecDeque},
    time::Duration,
};

use glam::Vec2;
use net::{Feed, Game, Heard, Node, Sharing};
use sim::{TICK_S, Tank, TankId, Tick};
use transport::Limiter;

const SAMPLES_EVERY: Duration = Duration::from_millis(250);
const ERRORS_SPAN: Duration = Duration::from_secs(2);

/// How a tank is being heard of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reception {
    /// Ten or more updates a second, from its owner.
    Focus,
    Relayed,
    /// Guidance, or under equal rates too few updates.
    Sparse,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Replica {
    pub tank: TankId,
    pub reception: Reception,
    /// It is one of the four that the player attends to most.
    pub is_attended: bool,
    /// From the replica to the real tank, and the turn between them. Only the lab knows.
    pub to_truth: Option<(Vec2, f32)>,
}

/// A quarter of a second. The errors are medians over the last two seconds: true ones in the lab, and
/// elsewhere how far each report found its replica to be out.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Sample {
    pub upload_kbit_s: f32,
    pub limit_kbit_s: f32,
    /// For each of the attended.
    pub attended_updates_per_s: Option<f32>,
    pub attended_error_m: Option<f32>,
    pub other_error_m: Option<f32>,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Netcode {
    pub sharing: Sharing,
    pub replicas: Vec<Replica>,
    /// How each other player, by its tank, hears of the player's. A helper is named by its tank too.
    pub audience: Vec<(TankId, Reception, Option<TankId>)>,
    /// The last [`Netcode::HISTORY`], oldest first.
    pub history: VecDeque<Sample>,
}

impl Netcode {
    pub const HISTORY: usize = 120;
}

/// Keeps the history of a peer, from one look at it after each of its ticks.
#[derive(Debug, Default)]
pub(crate) struct Gauge {
    history: VecDeque<Sample>,
    /// When the sample began, and what had been sent by then.
    began: Option<(Duration, u64)>,
    /// Of the attended and of the others, each with its time.
    errors_m: [VecDeque<(Duration, f32)>; 2],
    /// Looks at an attended tank in this sample, and how many of them found a new report.
    attended_looks: (u32, u32),
    looked_at: Tick,
    /// Of each tank's newest report at the last look.
    reported: BTreeMap<TankId, Tick>,
}

impl Gauge {
    /// `truth` gives a tank's real place and yaw.
    pub(crate) fn look(
        &mut self,
        node: &Node,
        limiter: &Limiter,
        now: Duration,
        truth: impl Fn(TankId) -> Option<(Vec2, f32)>,
    ) {
        let Some(game) = node.game() else { return };
        let world = game.world();
        for (tank, heard) in living_replicas(game) {
            let is_attended = game.attended().contains(&tank.id());
            let correction_m = (self.reported.insert(tank.id(), heard.reported)
                != Some(heard.reported))
            .then_some(heard.correction_m);
            if is_attended && world.now() > self.looked_at {
                self.attended_looks.0 += 1;
                self.attended_looks.1 += u32::from(correction_m.is_some());
            }
            let error_m = truth(tank.id()).map(|(at, _)| at.distance(tank.at()));
            if let Some(error_m) = error_m.or(correction_m) {
                self.errors_m[usize::from(!is_attended)].push_back((now, error_m));
            }
        }
        self.looked_at = world.now();
        self.reported.retain(|&tank, _| world.tank(tank).is_some());
        self.sample(limiter, now);
    }

    pub(crate) fn read(
        &self,
        node: &Node,
        truth: impl Fn(TankId) -> Option<(Vec2, f32)>,
    ) -> Netcode {
        let Some(game) = node.game() else { return Netcode::default() };
        let now = game.world().now();
        let replicas = living_replicas(game).map(|(tank, heard)| {
            let is_frequent = match node.sharing() {
                Sharing::FocusSets => heard.is_flowing(now),
                Sharing::EqualRate => heard.is_at_ten_hertz(now),
            };
            Replica {
                tank: tank.id(),
                reception: match (is_frequent, heard.is_relayed()) {
                    (false, _) => Reception::Sparse,
                    (true, false) => Reception::Focus,
                    (true, true) => Reception::Relayed,
                },
                is_attended: game.attended().contains(&tank.id()),
                to_truth: truth(tank.id())
                    .map(|(at, yaw)| (at - tank.at(), sim::wrap_angle(yaw - tank.state.body.yaw))),
            }
        });
        Netcode {
            sharing: node.sharing(),
            replicas: replicas.collect(),
            audience: audience(game),
            history: self.history.clone(),
        }
    }

    fn sample(&mut self, limiter: &Limiter, now: Duration) {
        let (began, sent) = *self.began.get_or_insert((now, limiter.sent_bytes()));
        if now >= began + SAMPLES_EVERY {
            let [attended_error_m, other_error_m] = self.errors_m.each_mut().map(|errors| {
                while errors.pop_front_if(|(at, _)| now > *at + ERRORS_SPAN).is_some() {}
                let mut errors_m = Vec::from_iter(errors.iter().map(|&(_, error_m)| error_m));
                let middle = errors_m.len() / 2;
                (!errors_m.is_empty())
                    .then(|| *errors_m.select_nth_unstable_by(middle, f32::total_cmp).1)
            });
            let (looks, reports) = std::mem::take(&mut self.attended_looks);
            self.history.drain(..self.history.len().saturating_sub(Netcode::HISTORY - 1));
            self.history.push_back(Sample {
                upload_kbit_s: (limiter.sent_bytes() - sent) as f32
                    / 125.0
                    / (now - began).as_secs_f32(),
                limit_kbit_s: limiter.rate_bytes_s() / 125.0,
                attended_updates_per_s: (looks > 0).then(|| reports as f32 / looks as f32 / TICK_S),
                attended_error_m,
                other_error_m,
            });
            self.began = Some((now, limiter.sent_bytes()));
        }
    }
}

fn living_replicas(game: &Game) -> impl Iterator<Item = (&Tank, &Heard)> {
    let living = game.world().tanks().iter().filter(|tank| tank.state.is_alive());
    living.filter_map(|tank| Some((tank, game.heard(tank.id())?)))
}

fn audience(game: &Game) -> Vec<(TankId, Reception, Option<TankId>)> {
    let ledger = game.world().ledger();
    let feeds = game.player().into_iter().flat_map(|tank| game.feeds(tank));
    Vec::from_iter(feeds.filter_map(|(peer, feed)| {
        let (reception, helper) = match feed {
            Feed::Focus => (Reception::Focus, None),
            Feed::Relayed { by, .. } => (Reception::Relayed, ledger.player_of(by)),
            Feed::Guidance => (Reception::Sparse, None),
        };
        Some((ledger.player_of(peer)?, reception, helper))
    }))
}
