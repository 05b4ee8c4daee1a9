//! How to move in a fight: stop and face the threat, fire, then shift or hide while reloading.

use glam::{Vec2, Vec3};

use super::{
    Situation,
    driver::{ARRIVED_M, Course},
    gunner::Target,
    strategy::Goal,
};
use crate::{
    Random, Tick,
    geometry::{wrap_angle, yaw_of},
};

const STANDS_TO_FIGHT_WITHIN_M: f32 = 105.0;
const TOO_CLOSE_M: f32 = 45.0;
/// Turned this far, the front still faces the enemy and the side is at a glancing angle.
const ANGLING_DEG: f32 = 14.0;
const LONGEST_HOLD_S: f32 = 2.0;
const LONGEST_SHIFT_S: f32 = 3.0;
/// A duel is kept up this long after the enemy was last in the line of fire.
const PATIENCE_S: f32 = 1.5;
const SPOTS_TRIED: usize = 8;

#[derive(Debug, Default)]
pub(super) struct Tactics {
    duel: Option<Duel>,
}

#[derive(Debug)]
struct Duel {
    threat: Vec2,
    lapses: Tick,
    stance: Stance,
    last_shot: Option<Tick>,
}

#[derive(Debug, Clone, Copy)]
enum Stance {
    Hold { angle: f32, until: Tick },
    Shift { to: Vec2, until: Tick },
    Hide { cover: Vec2, firing_spot: Vec2 },
}

impl Tactics {
    pub(super) fn think(
        &mut self,
        situation: Situation,
        goal: Goal,
        target: Option<Target>,
        random: &mut Random,
    ) -> Course {
        let (me, now) = (situation.me, situation.now());
        self.duel.take_if(|duel| goal.is_urgent || now >= duel.lapses);
        let range_m = STANDS_TO_FIGHT_WITHIN_M
            + if self.duel.is_some() || goal.ground_m.is_some() { 30.0 } else { 0.0 };
        if let Some(target) = target.filter(|target| {
            !goal.is_urgent && target.can_be_hit && situation.distance_m(target.at) < range_m
        }) {
            let duel = self.duel.get_or_insert_with(|| Duel {
                threat: target.at,
                lapses: now,
                stance: hold(situation, random),
                last_shot: me.state.timers.fired,
            });
            duel.threat = target.at;
            duel.lapses = duel.lapses.max(now.after(PATIENCE_S));
        }
        match &mut self.duel {
            Some(duel) => duel.fight(situation, goal, random),
            None => Course::Travel(goal.at),
        }
    }
}

fn hold(situation: Situation, random: &mut Random) -> Stance {
    let angle = if random.chance(situation.skill.cunning) { ANGLING_DEG.to_radians() } else { 0.0 };
    Stance::Hold { angle, until: situation.now().after(LONGEST_HOLD_S) }
}

impl Duel {
    fn fight(&mut self, situation: Situation, goal: Goal, random: &mut Random) -> Course {
        let Situation { me, world, skill, .. } = situation;
        let (now, timers) = (situation.now(), &me.state.timers);
        let shift = |to: Vec2| Stance::Shift { to, until: now.after(LONGEST_SHIFT_S) };
        let has_fired = std::mem::replace(&mut self.last_shot, timers.fired) != timers.fired;
        let cover = (has_fired && random.chance(skill.cunning))
            .then(|| self.cover(situation, goal, random))
            .flatten();
        self.stance = match (cover, self.stance) {
            (Some(cover), _) => {
                self.lapses = timers.reloaded_at.after(PATIENCE_S + 1.0);
                Stance::Hide { cover, firing_spot: me.at() }
            }
            (None, Stance::Hold { until, .. }) if has_fired || now >= until => {
                shift(self.firing_spot(situation, goal, random))
            }
            (None, Stance::Shift { to, until })
                if now >= until || situation.distance_m(to) < ARRIVED_M =>
            {
                hold(situation, random)
            }
            (None, Stance::Hide { firing_spot, .. })
                if now.after(situation.distance_m(firing_spot) / world.spec_of(me).forward_m_s)
                    >= timers.reloaded_at =>
            {
                shift(firing_spot)
            }
            (None, stance) => stance,
        };

        let to_threat = yaw_of(self.threat - me.at());
        match self.stance {
            Stance::Shift { to, .. } => Course::Hop(to),
            Stance::Hide { cover, .. } if situation.distance_m(cover) > ARRIVED_M => {
                Course::Hop(cover)
            }
            Stance::Hide { .. } => Course::Face(me.state.body.yaw),
            Stance::Hold { angle, .. } => {
                Course::Face(to_threat + angle.copysign(wrap_angle(me.state.body.yaw - to_threat)))
            }
        }
    }

    /// Places that can be driven to in a straight line before the gun has reloaded.
    fn spots(situation: Situation, goal: Goal, random: &mut Random) -> impl Iterator<Item = Vec2> {
        let Situation { me, world, .. } = situation;
        let spec = world.spec_of(me);
        let forward = me.state.body.heading();
        // A tank that turns slowly keeps close to the line of its hull.
        let swing = spec.hull_turn_deg_s.to_radians() * 0.9;
        (0..SPOTS_TRIED)
            .map(move |tried| {
                let (gear, top_m_s) =
                    if tried % 2 == 0 { (1.0, spec.forward_m_s) } else { (-1.0, spec.reverse_m_s) };
                let direction =
                    Vec2::from_angle(random.between(-swing, swing)).rotate(forward * gear);
                me.at() + direction * (9.0 + top_m_s * random.between(0.0, 0.9))
            })
            .filter(move |&at| {
                goal.ground_m.is_none_or(|ground_m| at.distance(goal.centre) < ground_m)
            })
            .filter(move |&at| world.arena().nav.is_straight_drive(me.at(), at))
    }

    /// Whether the threat could hit something this high above the ground at a place.
    fn is_exposed(&self, situation: Situation, at: Vec2, height_m: f32) -> bool {
        let terrain = &situation.world.arena().terrain;
        let gun = terrain.ground(self.threat) + Vec3::Y * 2.1;
        situation.world.scenery().is_clear(terrain.ground(at) + Vec3::Y * height_m, gun)
    }

    fn cover(&self, situation: Situation, goal: Goal, random: &mut Random) -> Option<Vec2> {
        let spec = situation.world.spec_of(situation.me);
        Self::spots(situation, goal, random)
            .filter(|&at| {
                !self.is_exposed(situation, at, spec.hull.height_m + spec.turret.height_m * 0.7)
            })
            .min_by(|a, b| situation.distance_m(*a).total_cmp(&situation.distance_m(*b)))
    }

    /// Keeps the enemy in the line of fire, hull down if the ground allows it.
    fn firing_spot(&self, situation: Situation, goal: Goal, random: &mut Random) -> Vec2 {
        let Situation { me, world, skill, .. } = situation;
        let hull_m = world.spec_of(me).hull.height_m;
        let range_m = situation.distance_m(self.threat);
        let press = if range_m < TOO_CLOSE_M { -1.0 } else { situation.health_share() - 0.2 };
        let merit = |at: Vec2| {
            let position = match (
                self.is_exposed(situation, at, hull_m + 0.4),
                self.is_exposed(situation, at, hull_m * 0.6),
            ) {
                (true, false) => 20.0 + 20.0 * skill.cunning,
                (true, true) => 20.0,
                (false, _) => 0.0,
            };
            position + (range_m - at.distance(self.threat)) * press * 0.5
        };
        let best = Self::spots(situation, goal, random)
            .map(|at| (merit(at), at))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        best.map_or(goal.at, |(_, at)| at)
    }
}
