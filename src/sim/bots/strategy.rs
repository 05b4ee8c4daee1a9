//! Where a bot should be, for the sake of the mode.

use content::PadKind;
use glam::Vec2;

use super::Situation;
use crate::{FlagState, Mode, Random, Tank, Team, Tick, World, geometry::distance_to_segment};

const HUNTS_WITHIN_M: f32 = 190.0;
const TRAIL_GOES_COLD_S: f32 = 7.0;
const SEEKS_REPAIR_BELOW: f32 = 0.45;
const SEEKS_REPAIR_WITHIN_M: f32 = 110.0;
const DETOURS_FOR_A_PAD_M: f32 = 35.0;
const ANSWERS_FLAG_WITHIN_M: f32 = 130.0;
const GUARDS_WITHIN_M: f32 = 55.0;
const DASHES_WITHIN_M: f32 = 90.0;
const RECONSIDERS_POINT_S: f32 = 8.0;
const JOINS_THE_PUSH: f32 = 0.9;
const PUSH_LASTS_S: f64 = 80.0;

#[derive(Debug, Clone, Copy)]
pub(super) struct Goal {
    pub at: Vec2,
    /// Shoot on the move, and stop for nobody.
    pub is_urgent: bool,
    /// Fight without leaving this circle about `centre`.
    pub ground_m: Option<f32>,
    pub centre: Vec2,
}

impl Goal {
    fn fight_toward(at: Vec2) -> Self {
        Self { at, is_urgent: false, ground_m: None, centre: at }
    }

    fn hurry_to(at: Vec2) -> Self {
        Self { is_urgent: true, ..Self::fight_toward(at) }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Role {
    /// Makes for the objective.
    Runner,
    /// Fights its way there.
    Escort,
    Guard,
}

#[derive(Debug)]
pub(super) struct Strategy {
    role: Role,
    /// The control points lie one on each lane, so they are the way through it in every mode.
    lane: Option<Vec2>,
    /// The last place picked to wander to, and the centre of the area that it was picked in.
    stroll: Option<(Vec2, Vec2)>,
    point: Option<(usize, Tick)>,
    /// Where it is taking the flag by.
    retreat: Option<Vec2>,
}

impl Strategy {
    pub(super) fn new(me: &Tank, world: &World, random: &mut Random) -> Self {
        let role = match random.unit() {
            // Those who have just come back defend the base anyway, and a large team has many.
            roll if roll < (1.8 / world.ledger().seats().len() as f32).min(0.15) => Role::Guard,
            // The faster the tank, the likelier it is to be the one that runs.
            roll if roll < world.spec_of(me).forward_m_s / 22.0 => Role::Runner,
            _ => Role::Escort,
        };
        let lane = match me.side.team().filter(|_| world.rules().mode == Mode::Ctf) {
            Some(team) if random.chance(JOINS_THE_PUSH) => lane_of_push(team, world),
            _ => random.index(3),
        };
        let lane = world.arena().sites.points[lane] + random.in_disc(25.0);
        Self {
            role,
            lane: world.arena().nav.nearest_open(lane),
            stroll: None,
            point: None,
            retreat: None,
        }
    }

    pub(super) fn think(&mut self, situation: Situation, random: &mut Random) -> Goal {
        let Situation { me, world, .. } = situation;
        if !world.carries_flag(me.id())
            && let Some(goal) = pad_worth_fetching(situation)
        {
            return goal;
        }
        match (world.rules().mode, me.side.team()) {
            (Mode::Ctf, Some(team)) => self.play_flags(situation, team, random),
            (Mode::Control, Some(team)) => self.play_points(situation, team, random),
            _ => self.seek_a_fight(situation, random),
        }
    }

    fn seek_a_fight(&mut self, situation: Situation, random: &mut Random) -> Goal {
        let arena = situation.world.arena();
        // A small match would be hide and seek, if nobody crossed the map to join the fight.
        let reach_m = if self.lane.is_some() { HUNTS_WITHIN_M } else { f32::MAX };
        if let Some(at) = nearest_enemy(situation, situation.me.at(), reach_m) {
            return Goal::fight_toward(at);
        }
        self.lane.take_if(|lane| situation.distance_m(*lane) < 25.0);
        Goal::fight_toward(
            self.lane.unwrap_or_else(|| {
                self.wander(situation, Vec2::ZERO, arena.map.size_m * 0.33, random)
            }),
        )
    }

    fn play_flags(&mut self, situation: Situation, team: Team, random: &mut Random) -> Goal {
        let Situation { me, world, .. } = situation;
        let home = world.arena().sites.flags[team as usize];
        let (ours, theirs) = (world.flag_at(team), world.flag_at(team.other()));
        let flags = [team, team.other()].map(|team| world.ledger().flags[team as usize]);
        let answers = |flag: Vec2| situation.distance_m(flag) < ANSWERS_FLAG_WITHIN_M;
        self.retreat.take_if(|_| !world.carries_flag(me.id()));
        match flags {
            _ if world.carries_flag(me.id()) => Goal::hurry_to(self.way_home(situation, home)),
            [_, FlagState::Dropped { .. }] if answers(theirs) || self.role == Role::Runner => {
                Goal::hurry_to(theirs)
            }
            [FlagState::Dropped { .. }, _]
                if answers(ours) && self.role != Role::Runner || self.role == Role::Guard =>
            {
                Goal::fight_toward(self.wander(situation, ours, GUARDS_WITHIN_M / 2.0, random))
            }
            [FlagState::Carried { .. }, _]
                if answers(ours) && self.role != Role::Runner || self.role == Role::Guard =>
            {
                Goal { is_urgent: situation.distance_m(ours) > 50.0, ..Goal::fight_toward(ours) }
            }
            _ if self.role == Role::Guard => Goal::fight_toward(
                nearest_enemy(situation, home, GUARDS_WITHIN_M * 2.0)
                    .unwrap_or_else(|| self.wander(situation, home, GUARDS_WITHIN_M, random)),
            ),
            // Stay between the carrier and those who are chasing it.
            [_, FlagState::Carried { .. }] if answers(theirs) => Goal::fight_toward(
                nearest_enemy(situation, theirs, 100.0)
                    .unwrap_or(theirs + (theirs - home).normalize_or_zero() * 25.0),
            ),
            [_, flag] => {
                let prize = if flag == FlagState::Home {
                    theirs
                } else {
                    world.arena().sites.flags[team.other() as usize].midpoint(theirs)
                };
                self.lane.take_if(|lane| {
                    situation.distance_m(*lane) < 30.0
                        || situation.distance_m(prize) < lane.distance(prize) * 0.8
                });
                let is_urgent = flag == FlagState::Home
                    && (self.role == Role::Runner || situation.distance_m(prize) < DASHES_WITHIN_M);
                Goal { is_urgent, ..Goal::fight_toward(self.lane.unwrap_or(prize)) }
            }
        }
    }

    /// Through the lane where friends most outnumber the enemies that they have seen.
    fn way_home(&mut self, situation: Situation, home: Vec2) -> Vec2 {
        let Situation { me, world, .. } = situation;
        let danger_m = |lane: Vec2| {
            let is_on_the_way = |at: Vec2| {
                distance_to_segment(me.at(), lane, at).min(distance_to_segment(lane, home, at))
                    < 60.0
            };
            let tanks = world
                .tanks()
                .iter()
                .filter(|tank| tank.state.is_alive() && is_on_the_way(tank.at()));
            let odds_m = tanks.map(|tank| match tank.side == me.side {
                true => -15.0,
                false if world.is_spotted(tank, me.side) => 60.0,
                false => 0.0,
            });
            situation.distance_m(lane) + lane.distance(home) + odds_m.sum::<f32>()
        };
        let lane = *self.retreat.get_or_insert_with(|| {
            let lanes = world.arena().sites.points.into_iter();
            lanes.min_by(|&a, &b| danger_m(a).total_cmp(&danger_m(b))).unwrap_or(home)
        });
        if situation.distance_m(lane) < 50.0 || situation.distance_m(home) < lane.distance(home) {
            self.retreat = Some(home);
        }
        lane
    }

    fn play_points(&mut self, situation: Situation, team: Team, random: &mut Random) -> Goal {
        let world = situation.world;
        let (places, radius_m) = (world.arena().sites.points, world.specs().modes.point_radius_m);
        let is_safe = |point: usize| {
            let state = world.ledger().points[point];
            state.owner == Some(team) && state.grip_per_s == 0.0 && state.grip.abs() == 1.0
        };
        self.point.take_if(|&mut (point, until)| situation.now() >= until && is_safe(point));
        let (point, _) = *self.point.get_or_insert_with(|| {
            let size_m = world.arena().map.size_m;
            let cost = |point: usize| {
                let held_m = if is_safe(point) && self.role != Role::Guard { size_m } else { 0.0 };
                (
                    situation.distance_m(places[point]) * 0.5
                        + held_m
                        + random.between(0.0, size_m * 0.6),
                    point,
                )
            };
            let cheapest = (0..places.len()).map(cost).min_by(|a, b| a.0.total_cmp(&b.0));
            (cheapest.map_or(0, |(_, point)| point), situation.now().after(RECONSIDERS_POINT_S))
        });
        let (centre, distance_m) = (places[point], situation.distance_m(places[point]));
        if is_safe(point) {
            let intruder = nearest_enemy(situation, centre, GUARDS_WITHIN_M * 2.0);
            return Goal::fight_toward(
                intruder.unwrap_or_else(|| self.wander(situation, centre, GUARDS_WITHIN_M, random)),
            );
        }
        let at = self.wander(situation, centre, radius_m * 0.8, random);
        let is_there = distance_m < radius_m;
        let is_urgent =
            !is_there && (self.role == Role::Runner || distance_m < DASHES_WITHIN_M / 2.0);
        Goal { at, is_urgent, ground_m: is_there.then_some(radius_m), centre }
    }

    /// One open place after another, around `centre`.
    fn wander(
        &mut self,
        situation: Situation,
        centre: Vec2,
        radius_m: f32,
        random: &mut Random,
    ) -> Vec2 {
        self.stroll.take_if(|&mut (to, around)| {
            around != centre || to.distance(centre) > radius_m || situation.distance_m(to) < 5.0
        });
        let nav = &situation.world.arena().nav;
        let pick = || {
            let mut places = (0..12).map(|_| centre + random.in_disc(radius_m));
            (
                places
                    .find(|&at| nav.is_open(at) && situation.distance_m(at) > radius_m * 0.8)
                    .unwrap_or(centre),
                centre,
            )
        };
        self.stroll.get_or_insert_with(pick).0
    }
}

/// Spread evenly, two large teams grind in the middle and never reach a flag, so each masses on a
/// lane of its own. It follows from the clock, so bots on different peers agree without a word.
fn lane_of_push(team: Team, world: &World) -> usize {
    let push = (world.now().as_seconds() / PUSH_LASTS_S) as u64;
    let draw = |stream: u64| Random::new(world.rules().seed, stream).index(2);
    let mut lanes = [0, 2];
    // Every other push, one of the two goes up the middle.
    if push % 2 == 1 {
        lanes[draw(push << 1 | 1)] = 1;
    }
    lanes[draw(push << 1) ^ team as usize]
}

/// Where the side last saw its enemy that is nearest to `centre`, or was last shot from.
fn nearest_enemy(situation: Situation, centre: Vec2, within_m: f32) -> Option<Vec2> {
    let Situation { me, world, attack, .. } = situation;
    world
        .living_enemies(me.side)
        .filter_map(|enemy| enemy.sighting(me.side))
        .filter(|sighting| situation.now() < sighting.tick.after(TRAIL_GOES_COLD_S))
        .map(|sighting| sighting.at)
        .chain(attack.map(|attack| attack.from))
        .filter(|&at| at.distance(centre) < within_m && situation.distance_m(at) > 6.0)
        .min_by(|a, b| a.distance_squared(centre).total_cmp(&b.distance_squared(centre)))
}

fn pad_worth_fetching(situation: Situation) -> Option<Goal> {
    let world = situation.world;
    let is_hurt = situation.health_share() < SEEKS_REPAIR_BELOW;
    let reach_m = |kind: PadKind| match kind {
        PadKind::Repair if is_hurt => SEEKS_REPAIR_WITHIN_M,
        PadKind::Repair if situation.health_share() > 0.75 => 0.0,
        _ => DETOURS_FOR_A_PAD_M,
    };
    let pads = world.arena().sites.pads.iter().zip(&world.ledger().fixtures.pads_ready_at);
    pads.filter(|&(pad, &ready_at)| {
        situation.now() >= ready_at && situation.distance_m(pad.at) < reach_m(pad.kind)
    })
    .min_by(|a, b| situation.distance_m(a.0.at).total_cmp(&situation.distance_m(b.0.at)))
    .map(|(pad, _)| Goal {
        is_urgent: is_hurt && pad.kind == PadKind::Repair,
        ..Goal::fight_toward(pad.at)
    })
}
