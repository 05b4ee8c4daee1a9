//! A replica's gun. In focus it points as reported. Under guidance it tracks the reported target, and
//! fires about as often as the real one, with shells that harm nothing.

use glam::Vec3;

use crate::{
    Guidance, Motion, Pose, Random, TICK_S, TankState, Tick,
    geometry::{approach, wrap_angle},
    peer::{Shells, Voice},
    tank::gun::{self, Trajectory},
};

/// The share of the way to a reported angle that is turned in each tick.
const FOLLOWS: f32 = 0.35;
const ON_TARGET_DEG: f32 = 3.0;
/// Wider than any real gun's, since a shot for show that strikes its target does nothing to it.
const SHOW_SPREAD_DEG: f32 = 2.5;
/// Guidance this old says nothing about shooting.
const SHOOTS_ON_FOR_S: f32 = 2.0;

#[derive(Debug, Default)]
pub(super) struct Turret {
    shots_owed: f32,
    last_shot: Tick,
}

impl Turret {
    pub(super) fn note_shot(&mut self, tick: Tick) {
        (self.shots_owed, self.last_shot) = (0.0, tick);
    }

    pub(super) fn step(
        &mut self,
        state: &mut TankState,
        motion: &Motion,
        guidance: Option<Guidance>,
        voice: &mut Voice,
        shells: &mut Shells,
    ) {
        let world = &voice.world;
        let (spec, guns, now) =
            (*world.specs().tank(state.class), &world.specs().guns, world.now());
        gun::settle(state, &spec, guns);
        let target = guidance.and_then(|guidance| world.living(guidance.target?));
        let (Some(guidance), Some(target), Some(me)) = (guidance, target, world.tank(state.id))
        else {
            let most = spec.turret_turn_deg_s.to_radians() * TICK_S * 1.5;
            let swing =
                wrap_angle(motion.yaw + motion.turret_yaw - state.body.yaw - state.turret_yaw);
            state.turret_yaw = wrap_angle(state.turret_yaw + (swing * FOLLOWS).clamp(-most, most));
            state.gun_pitch = approach(state.gun_pitch, motion.gun_pitch, most);
            return;
        };
        let direction = gun::solve(&me.pose, &spec, target.pose.position + Vec3::Y);
        gun::lay(state, &me.pose, direction, &spec, guns);

        if now.seconds_since(motion.tick) < SHOOTS_ON_FOR_S {
            self.shots_owed = (self.shots_owed + guidance.shots_per_s * TICK_S).min(1.0);
        }
        let pose = Pose { turret_yaw: state.turret_yaw, gun_pitch: state.gun_pitch, ..me.pose };
        if self.shots_owed >= 1.0
            && now >= self.last_shot.after(spec.reload_s)
            && world.ledger().is_battle()
            && pose.gun_direction().distance(direction) < ON_TARGET_DEG.to_radians()
        {
            let mut random = Random::new(now.0.into(), state.id.0.into());
            let direction = gun::scatter(pose.gun_direction(), SHOW_SPREAD_DEG, &mut random);
            let trajectory = Trajectory::of_shot(&pose, &spec, direction);
            shells.fire_for_show(state.id, pose.trunnion(&spec), trajectory, voice);
            state.timers.fired = Some(now);
            self.note_shot(now);
        }
    }
}
