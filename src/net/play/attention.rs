//! How much this peer cares about each tank that it does not own.
//!
//! A score adds proximity, aim and recent interaction. What an owner is told is the score's rank: a
//! player has only so much attention, whether the field is crowded or empty, so everyone's first
//! choice counts the same.

use std::collections::BTreeMap;

use glam::Vec3;
use sim::{Pilot, Side, Tank, TankId, Tick, World};

const NEAR_M: f32 = 60.0;
const IN_RANGE_M: f32 = 300.0;
/// A tank this near is wanted whether or not it is watched. Its guided replica could be metres out,
/// and would shove one of this peer's tanks where nobody else expects.
const MAY_TOUCH_M: f32 = 16.0;
/// How far from the line of sight a tank still draws the eye.
const WIDE_GAZE_DEG: f32 = 22.0;
const SNIPING_GAZE_DEG: f32 = 5.0;
const AIM_WEIGHT: f32 = 1.2;
const INTERACTION_WEIGHT: f32 = 0.8;
const INTERACTION_FADES_S: f32 = 3.0;
const FLAG_WEIGHT: f32 = 0.3;
const FRIEND_FACTOR: f32 = 0.5;
const UNSPOTTED_FACTOR: f32 = 0.6;
/// Two tanks of nearly equal score should not trade places ten times a second.
const STAYING_FACTOR: f32 = 1.15;

/// A player watches about this many tanks at once.
const ATTENDED: usize = 4;
/// The level of each of the player's first choices. All others have less, by their score.
const PLAYER_LEVELS: [u8; 8] = [15, 14, 13, 12, 10, 9, 8, 7];
/// A bot's come after those that the player attends to.
const BOT_LEVELS: [u8; 2] = [11, 9];
const MOST_UNRANKED_LEVEL: f32 = 6.0;
/// From this level up, a watcher is worth a message of its own and a relay.
pub(super) const KEEN: u8 = 11;
/// From this one up it may soon be keen, and is relayed at half rate so that its replica is close by then.
pub(super) const WARM: u8 = 9;

/// Where the player's camera is, and which way it looks.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Gaze {
    /// In the world, in metres.
    pub eye: Vec3,
    /// Of length 1.
    pub direction: Vec3,
    /// It narrows what draws the eye from 22° to 5°.
    pub is_sniping: bool,
}

impl Gaze {
    /// For a tank with nobody at a camera.
    fn along_the_gun(tank: &Tank) -> Self {
        Self { eye: tank.pose.position, direction: tank.pose.gun_direction(), is_sniping: false }
    }
}

#[derive(Debug, Default)]
pub(super) struct Attention {
    /// The player's first choices, best first.
    pub ranked: Vec<TankId>,
    /// In order of tank. One that is left out has level 0.
    levels: Vec<(TankId, u8)>,
    interactions: BTreeMap<TankId, Tick>,
}

impl Attention {
    pub(super) fn attended(&self) -> &[TankId] {
        &self.ranked[..self.ranked.len().min(ATTENDED)]
    }

    pub(super) fn level(&self, tank: TankId) -> u8 {
        self.levels.binary_search_by_key(&tank, |&(id, _)| id).map_or(0, |at| self.levels[at].1)
    }

    pub(super) fn keenly_watched(&self) -> impl Iterator<Item = TankId> {
        self.levels.iter().filter(|&&(_, level)| level >= KEEN).map(|&(tank, _)| tank)
    }

    /// One of this peer's tanks has hit it, or been hit by it.
    pub(super) fn note_interaction(&mut self, tank: TankId, now: Tick) {
        self.interactions.insert(tank, now);
    }

    /// `owned` is in order. With no `camera`, the player's gun stands in for it.
    pub(super) fn review(&mut self, world: &World, owned: &[TankId], camera: Option<Gaze>) {
        let now = world.now();
        self.interactions
            .retain(|_, &mut tick| now.seconds_since(tick) < 4.0 * INTERACTION_FADES_S);
        let others = Vec::from_iter(
            world
                .tanks()
                .iter()
                .filter(|tank| tank.state.is_alive() && owned.binary_search(&tank.id()).is_err()),
        );
        let is_player = |tank: &&Tank| {
            world.ledger().seat(tank.id()).is_some_and(|seat| seat.entrant.pilot == Pilot::Player)
        };
        let own = owned.iter().filter_map(|&id| world.tank(id));
        let player = own.clone().find(is_player);
        let mut levels = vec![0; others.len()];

        let mut ranked = Vec::new();
        if let Some(gaze) = camera.or(player.map(Gaze::along_the_gun)) {
            let scores = self.scores(&others, gaze, player.map(|tank| tank.side), world);
            for &(score, index) in &scores {
                levels[index] = (score.sqrt() * 8.0).min(MOST_UNRANKED_LEVEL) as u8;
            }
            for (index, level) in best(scores, &PLAYER_LEVELS) {
                levels[index] = level;
                ranked.push(others[index].id());
            }
        }
        for bot in own.filter(|tank| !is_player(tank) && tank.state.is_alive()) {
            let scores = self.scores(&others, Gaze::along_the_gun(bot), Some(bot.side), world);
            for (index, level) in best(scores, &BOT_LEVELS) {
                levels[index] = levels[index].max(level);
            }
        }
        for own in owned.iter().filter_map(|&id| world.living(id)) {
            for (level, other) in levels.iter_mut().zip(&others) {
                if own.at().distance(other.at()) < MAY_TOUCH_M {
                    *level = KEEN.max(*level);
                }
            }
        }
        self.ranked = ranked;
        self.levels =
            others.iter().map(|tank| tank.id()).zip(levels).filter(|it| it.1 > 0).collect();
    }

    /// Each with its index.
    fn scores(
        &self,
        tanks: &[&Tank],
        gaze: Gaze,
        side: Option<Side>,
        world: &World,
    ) -> Vec<(f32, usize)> {
        let width = if gaze.is_sniping { SNIPING_GAZE_DEG } else { WIDE_GAZE_DEG }.to_radians();
        let falls_off = |value: f32, scale: f32| 1.0 / (1.0 + (value / scale).powi(2));
        let score = |tank: &Tank| {
            let (toward, distance_m) = (tank.pose.position - gaze.eye).normalize_and_length();
            // For small angles, the chord is the angle.
            let aim = falls_off(toward.distance(gaze.direction), width).powi(2);
            let interaction = self.interactions.get(&tank.id()).map_or(0.0, |&tick| {
                (-world.now().seconds_since(tick) / INTERACTION_FADES_S).exp()
            });
            let mut score = falls_off(distance_m, NEAR_M)
                + AIM_WEIGHT * aim * falls_off(distance_m, IN_RANGE_M)
                + INTERACTION_WEIGHT * interaction;
            if world.carries_flag(tank.id()) {
                score += FLAG_WEIGHT;
            }
            if self.attended().contains(&tank.id()) {
                score *= STAYING_FACTOR;
            }
            match side {
                Some(side) if side == tank.side => score * FRIEND_FACTOR,
                Some(side) if !world.is_spotted(tank, side) => score * UNSPOTTED_FACTOR,
                _ => score,
            }
        };
        tanks.iter().map(|tank| score(tank)).zip(0..).collect()
    }
}

/// The indices of the highest scores, each with the level of its rank.
fn best(mut scores: Vec<(f32, usize)>, levels: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    let higher_first = |a: &(f32, usize), b: &(f32, usize)| b.0.total_cmp(&a.0);
    if scores.len() > levels.len() {
        scores.select_nth_unstable_by(levels.len(), higher_first);
        scores.truncate(levels.len());
    }
    scores.sort_by(higher_first);
    scores.into_iter().map(|(_, index)| index).zip(levels.iter().copied())
}
