//! A tank at one instant, as the numbers that a track holds.

use std::f32::consts::{PI, TAU};

use content::{Class, Specs};
use glam::{EulerRot, Quat, Vec2, Vec3, Vec3Swizzles};
use sim::{Body, Drive, Tank, TankId, TankState, Tick, Timers, wrap_angle, yaw_of};

/// A track is within this of its tank at every tick, both east to west and north to south.
// Public only for the benchmarks and the tests.
#[doc(hidden)]
pub const POSITION_STEP_M: f32 = 0.025;
/// And within this in the hull's yaw, the turret's bearing and the gun's pitch.
// Public only for the benchmarks and the tests.
#[doc(hidden)]
pub const ANGLE_STEP_RAD: f32 = TAU / 2048.0;
const GAZE_STEP_RAD: f32 = TAU / 8192.0;
const EYE_STEP_M: f32 = 0.05;
/// Past the edge of the largest map.
const FARTHEST_M: f32 = 4096.0;

const X: usize = 0;
const Z: usize = 1;
const YAW: usize = 2;
/// The turret's yaw in the world, which is steadier than its yaw on the hull.
const BEARING: usize = 3;
const PITCH: usize = 4;
const SPEED: usize = 5;
/// Midway between the two tracks. The yaw gives the difference.
const TRAVEL: usize = 6;
const LEAN: usize = 7;
const SPREAD: usize = 9;
/// Only a player's track has the rest.
pub(crate) const TANK_CURVES: usize = 10;
const GAZE_YAW: usize = 10;
const GAZE_PITCH: usize = 11;
/// From the hull, along the camera's own axes, where it hardly moves.
const EYE: usize = 12;
/// The aim from the eye: its angles off the gaze, and the logarithm of its range.
const AIM: usize = 15;
pub(crate) const CURVES: usize = 18;

const STEPS: [f32; CURVES] = [
    POSITION_STEP_M,
    POSITION_STEP_M,
    ANGLE_STEP_RAD,
    ANGLE_STEP_RAD,
    ANGLE_STEP_RAD,
    0.25,
    0.1,
    0.005,
    0.005,
    0.05,
    GAZE_STEP_RAD,
    GAZE_STEP_RAD,
    EYE_STEP_M,
    EYE_STEP_M,
    EYE_STEP_M,
    GAZE_STEP_RAD,
    GAZE_STEP_RAD,
    0.02,
];

pub(super) const LIFE: usize = 0;
const CLASS: usize = 1;
const HEALTH: usize = 2;
/// 0 with no camera, 1 behind the tank and 2 in the sniper sight.
pub(super) const VIEW: usize = 3;
/// From here on each is a tick, or 0 for never.
pub(super) const TIMERS: usize = 4;
/// From here on each means nothing once it is past.
pub(super) const DEADLINES: usize = 8;

/// Each curve's value, in steps.
pub(super) type Levels = [f32; CURVES];
/// What changes only now and then, and at once.
pub(crate) type Vitals = [u32; 15];

/// Where a player's camera was, and what it was aimed at.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Look {
    /// In the world, in metres.
    pub eye: Vec3,
    /// Of length 1.
    pub direction: Vec3,
    /// It is in the sniper sight, and not behind the tank.
    pub is_sniping: bool,
    /// The place in the world that is under the reticle.
    pub aim: Vec3,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Sample {
    pub(super) levels: Levels,
    pub(super) vitals: Vitals,
}

fn angles_of(direction: Vec3) -> (f32, f32) {
    (yaw_of(direction.xz()), direction.y.atan2(direction.xz().length()))
}

fn facing(yaw: f32, pitch: f32) -> Quat {
    Quat::from_euler(EulerRot::YXZ, yaw, pitch, 0.0)
}

impl Sample {
    /// Angles run on from `last` without wrapping, so that no line takes the long way round.
    pub(crate) fn of(tank: &Tank, look: Option<Look>, last: Option<&Self>) -> Self {
        let TankState { life, class, health, body, timers, .. } = tank.state;
        let look = look.filter(|it| (it.eye + it.direction + it.aim).is_finite());
        let mut values: Levels =
            std::array::from_fn(|curve| last.map_or(0.0, |last| last.value(curve)));
        let run_on = |from: f32, to: f32| to + ((from - to + PI) / TAU).floor() * TAU;
        let is_same_life = last.is_some_and(|last| last.vitals[LIFE] == life);
        (values[X], values[Z]) = body.at.into();
        values[YAW] = if is_same_life { run_on(values[YAW], body.yaw) } else { body.yaw };
        let bearing = body.yaw + tank.state.turret_yaw;
        values[BEARING] = if is_same_life { run_on(values[BEARING], bearing) } else { bearing };
        (values[PITCH], values[SPREAD]) = (tank.state.gun_pitch, tank.state.spread_deg);
        values[SPEED] = body.speed_m_s;
        values[TRAVEL] = body.odometer_m[0].midpoint(body.odometer_m[1]);
        (values[LEAN], values[LEAN + 1]) = body.lean.into();
        if let Some(Look { eye, direction, aim, .. }) = look {
            let ((yaw, pitch), (aim_yaw, aim_pitch)) = (angles_of(direction), angles_of(aim - eye));
            (values[GAZE_YAW], values[GAZE_PITCH]) = (run_on(values[GAZE_YAW], yaw), pitch);
            let eye_from_hull = facing(yaw, pitch).inverse() * (eye - tank.pose.position);
            eye_from_hull.write_to_slice(&mut values[EYE..]);
            let range = aim.distance(eye).max(1.0).ln();
            values[AIM..].copy_from_slice(&[wrap_angle(aim_yaw - yaw), aim_pitch - pitch, range]);
        }
        let vitals = [
            life,
            match class {
                Class::Scout => 0,
                Class::Striker => 1,
                Class::Bulwark => 2,
            },
            health,
            look.map_or(0, |look| 1 + u32::from(look.is_sniping)),
            timers.spawned.0,
            timers.destroyed.map_or(0, |tick| tick.0.max(1)),
            timers.fired.map_or(0, |tick| tick.0.max(1)),
            timers.reloaded_at.0,
            timers.protected_until.0,
            timers.ability_until.0,
            timers.ability_ready_at.0,
            timers.track_broken_until.0,
            timers.engine_damaged_until.0,
            timers.speed_pad_until.0,
            timers.reload_pad_until.0,
        ];
        Self { levels: std::array::from_fn(|curve| values[curve] / STEPS[curve]), vitals }
    }

    /// For a tick that was not seen. Nothing slides from one life to the next.
    pub(crate) fn toward(&self, next: &Self, part: f32) -> Self {
        let part = if self.vitals[LIFE] == next.vitals[LIFE] { part } else { 0.0 };
        let level =
            |curve: usize| self.levels[curve] + (next.levels[curve] - self.levels[curve]) * part;
        Self { levels: std::array::from_fn(level), vitals: self.vitals }
    }

    fn value(&self, curve: usize) -> f32 {
        self.levels[curve] * STEPS[curve]
    }

    /// Its place, yaw and speed, from a way to find the level of any curve.
    pub(super) fn whereabouts(level: impl Fn(usize) -> f32) -> (Vec2, f32, f32) {
        let [x, z, yaw, speed_m_s] = [X, Z, YAW, SPEED].map(|curve| level(curve) * STEPS[curve]);
        let at = Vec2::new(x, z).clamp(Vec2::splat(-FARTHEST_M), Vec2::splat(FARTHEST_M));
        (at, wrap_angle(yaw), speed_m_s)
    }

    /// What a track does not hold, such as the controls, is zero.
    pub(crate) fn state(&self, id: TankId, tick: Tick, specs: &Specs) -> TankState {
        let class = match self.vitals[CLASS] {
            0 => Class::Scout,
            2 => Class::Bulwark,
            _ => Class::Striker,
        };
        let (at, yaw, speed_m_s) = Self::whereabouts(|curve| self.levels[curve]);
        let turned_m = self.value(YAW) * specs.tank(class).hull.width_m / 2.0;
        let timer = |index: usize| Tick(self.vitals[TIMERS + index]);
        let unless_never = |tick: Tick| (tick.0 > 0).then_some(tick);
        TankState {
            id,
            epoch: 0,
            revision: 0,
            tick,
            round: 0,
            life: self.vitals[LIFE],
            class,
            health: self.vitals[HEALTH],
            body: Body {
                at,
                yaw,
                speed_m_s,
                odometer_m: [self.value(TRAVEL) - turned_m, self.value(TRAVEL) + turned_m],
                lean: Vec2::new(self.value(LEAN), self.value(LEAN + 1)),
                ..Body::default()
            },
            drive: Drive::default(),
            turret_yaw: wrap_angle(self.value(BEARING) - self.value(YAW)),
            gun_pitch: self.value(PITCH),
            spread_deg: self.value(SPREAD),
            timers: Timers {
                spawned: timer(0),
                destroyed: unless_never(timer(1)),
                fired: unless_never(timer(2)),
                reloaded_at: timer(3),
                protected_until: timer(4),
                ability_until: timer(5),
                ability_ready_at: timer(6),
                track_broken_until: timer(7),
                engine_damaged_until: timer(8),
                speed_pad_until: timer(9),
                reload_pad_until: timer(10),
            },
            last_pickup: None,
        }
    }

    pub(crate) fn look(&self, hull: Vec3) -> Option<Look> {
        let (yaw, pitch) = (self.value(GAZE_YAW), self.value(GAZE_PITCH));
        let rotation = facing(yaw, pitch);
        let eye = hull + rotation * Vec3::from([EYE, EYE + 1, EYE + 2].map(|it| self.value(it)));
        let aim = facing(yaw + self.value(AIM), pitch + self.value(AIM + 1)) * Vec3::NEG_Z;
        (self.vitals[VIEW] > 0).then(|| Look {
            eye,
            direction: rotation * Vec3::NEG_Z,
            is_sniping: self.vitals[VIEW] == 2,
            aim: eye + aim * self.value(AIM + 2).min(FARTHEST_M.ln()).exp(),
        })
    }
}
