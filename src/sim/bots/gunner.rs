//! Choosing a target, leading it, and missing it by about as much as the bot's skill says.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Situation;
use crate::{
    Random, Tank, TankId, Tick, crowd::Crowd, geometry::distance_to_segment, peer::is_visible,
    tank::gun,
};

/// A bot closes in before it shoots, unless it is being shot at.
const OPENS_FIRE_AT_M: f32 = 165.0;
const ON_TARGET_DEG: f32 = 0.5;
/// People miss to the side far more than they miss high or low.
const VERTICAL_MISS_SHARE: f32 = 0.35;
/// A target that slips from view for less than this needs no fresh reaction.
const FORGETS_AFTER_S: f32 = 1.0;
const CLEAR_OF_FRIENDS_M: f32 = 2.5;

#[derive(Debug, Default)]
pub(super) struct Gunner {
    quarry: Option<Quarry>,
    /// Radians to the side and up, drawn again for each shot.
    miss: Vec2,
    missed_for: Option<Tick>,
}

#[derive(Debug, Clone, Copy)]
struct Quarry {
    tank: TankId,
    reacted_at: Tick,
    seen_at: Tick,
    in_view: bool,
    /// How far above its tracks there is a part that can be hit.
    exposed_m: Option<f32>,
    friend_in_the_way: bool,
}

/// The enemy being engaged.
#[derive(Debug, Clone, Copy)]
pub(super) struct Target {
    pub at: Vec2,
    pub can_be_hit: bool,
}

impl Gunner {
    pub(super) fn think(
        &mut self,
        situation: Situation,
        crowd: &Crowd,
        random: &mut Random,
    ) -> Option<Target> {
        let Situation { me, world, skill, .. } = situation;
        let now = situation.now();
        self.quarry.take_if(|quarry| now > quarry.seen_at.after(FORGETS_AFTER_S));
        let Some(enemy) = self.choose(situation) else {
            self.quarry = self.quarry.map(|quarry| Quarry { in_view: false, ..quarry });
            return None;
        };
        let known = self.quarry.filter(|quarry| quarry.tank == enemy.id());
        if self.missed_for.replace(me.state.timers.reloaded_at) != Some(me.state.timers.reloaded_at)
        {
            // Three summed draws make a bell curve whose deviation is 1.
            let mut bell = || (0..3).map(|_| random.between(-1.0, 1.0)).sum::<f32>();
            self.miss =
                Vec2::new(bell(), bell() * VERTICAL_MISS_SHARE) * skill.miss_deg.to_radians();
        }
        let (breech, spec) = (me.pose.trunnion(world.spec_of(me)), world.spec_of(enemy));
        let exposed_m =
            [spec.hull.height_m * 0.75, spec.hull.height_m + spec.turret.height_m * 0.6]
                .into_iter()
                .find(|&height_m| {
                    world.scenery().is_clear(breech, enemy.pose.position + Vec3::Y * height_m)
                });
        let friend_in_the_way = now.after(0.2) >= me.state.timers.reloaded_at
            && crowd
                .near(world, me.at().midpoint(enemy.at()), situation.distance_m(enemy.at()) / 2.0)
                .any(|other| {
                    (other.side == me.side && other.id() != me.id() || !other.state.is_alive())
                        && distance_to_segment(me.at(), enemy.at(), other.at()) < CLEAR_OF_FRIENDS_M
                });
        let reacted_at = known.map_or_else(
            || now.after(skill.reaction_s * random.between(0.8, 1.2)),
            |known| known.reacted_at,
        );
        self.quarry = Some(Quarry {
            tank: enemy.id(),
            reacted_at,
            seen_at: now,
            in_view: true,
            exposed_m,
            friend_in_the_way,
        });
        (now >= reacted_at).then_some(Target { at: enemy.at(), can_be_hit: exposed_m.is_some() })
    }

    fn choose<'a>(&self, situation: Situation<'a>) -> Option<&'a Tank> {
        let Situation { me, world, attack, .. } = situation;
        let attacker = attack.map(|attack| attack.by);
        // A tank that shoots from beyond spotting range is still in plain view.
        let distant_attacker = attacker
            .filter(|id| !me.sight().seen.contains(id))
            .and_then(|id| world.living(id))
            .filter(|enemy| is_visible(me.pose.eye(world.spec_of(me)), enemy, world));
        let reluctance = |enemy: &Tank| {
            let is_current = self.quarry.filter(|quarry| quarry.tank == enemy.id());
            let weights = [
                is_current
                    .map_or(1.0, |quarry| if quarry.exposed_m.is_some() { 0.55 } else { 1.5 }),
                if attacker == Some(enemy.id()) { 0.75 } else { 1.0 },
                if world.carries_flag(enemy.id()) { 0.35 } else { 1.0 },
                if world.now() < enemy.state.timers.protected_until { 4.0 } else { 1.0 },
                0.7 + 0.3 * enemy.state.health as f32 / world.spec_of(enemy).health as f32,
            ];
            (situation.distance_m(enemy.at()) + 20.0) * weights.iter().product::<f32>()
        };
        let in_sight = me.sight().seen.iter().filter_map(|&id| world.living(id));
        in_sight
            .filter(|enemy| enemy.state.timers.spawned <= me.sight().tick)
            .chain(distant_attacker)
            .map(|enemy| (reluctance(enemy), enemy))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, enemy)| enemy)
    }

    /// Where to aim, and whether to fire. With no target it watches `idle`.
    pub(super) fn lay(&self, situation: Situation, idle: Vec2) -> (Vec3, bool) {
        let Situation { me, world, attack, .. } = situation;
        let (now, spec) = (situation.now(), world.spec_of(me));
        let quarry = self.quarry.filter(|quarry| quarry.in_view && now >= quarry.reacted_at);
        let Some((quarry, enemy)) =
            quarry.and_then(|quarry| Some((quarry, world.living(quarry.tank)?)))
        else {
            let last_seen =
                self.quarry.and_then(|quarry| world.tank(quarry.tank)?.sighting(me.side));
            let watched =
                attack.map(|attack| attack.from).or(last_seen.map(|seen| seen.at)).unwrap_or(idle);
            return (world.arena().terrain.ground(watched) + Vec3::Y * 2.0, false);
        };

        let range_m = situation.distance_m(enemy.at());
        let velocity = enemy.pose.rotation * Vec3::NEG_Z * enemy.state.body.speed_m_s;
        let flight_s = |lead_s: f32| {
            situation.distance_m(enemy.at() + velocity.xz() * lead_s) / spec.shell_m_s
        };
        let led = enemy.pose.position + velocity * flight_s(flight_s(0.0));
        let aside = (enemy.at() - me.at()).perp() * self.miss.x;
        let aim = led
            + Vec3::new(aside.x, quarry.exposed_m.unwrap_or(2.0) + range_m * self.miss.y, aside.y);

        let is_worth_a_shell = quarry.exposed_m.is_some()
            && !quarry.friend_in_the_way
            && now.after(range_m / spec.shell_m_s) >= enemy.state.timers.protected_until
            && (range_m < OPENS_FIRE_AT_M || attack.is_some());
        // Up close, anywhere on the hull will do.
        let tolerance = ON_TARGET_DEG.to_radians().max(1.0 / range_m.max(4.0));
        let fire = is_worth_a_shell
            && now >= me.state.timers.reloaded_at
            && gun::solve(&me.pose, spec, aim).distance(me.pose.gun_direction()) < tolerance;
        (aim, fire)
    }
}
