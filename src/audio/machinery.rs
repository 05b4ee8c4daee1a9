//! The loops: engines, tracks, turrets and burning wrecks.

use content::Class;
use glam::{FloatExt, Vec3};
use sim::{Frame, Stage, TankId, TankView, smoothstep, wrap_angle};

use crate::{
    ids::*,
    place::{Ears, Path, Place, SOUND_M_S},
};

const REACH_M: f32 = 13.0;
/// Machinery fades out between these distances, so that a crowd far away is not a drone.
const FADES_M: (f32, f32) = (70.0, 170.0);
/// The load recipes fire this much faster than the idle ones.
const LOAD_REVS: f32 = 1.6;
/// Revs, as a multiple of idle, at each share of top speed. The dip is a change of gear.
const GEARS: [(f32, f32); 5] = [(0.0, 1.0), (0.48, 1.55), (0.58, 1.36), (1.0, 1.72), (1.6, 2.1)];
/// The speed that the tracks' recipe stands for.
const TRACKS_M_S: f32 = 12.0;
/// Speed changes only on a tick, so a rate that was measured over less would flutter.
const MEASURES_OVER_S: f64 = 0.08;
/// However many other tanks are near, together they have the power of this many alongside.
const CROWD_POWER: f32 = 1.0;

/// One tank, as one frame has it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Machine {
    id: TankId,
    life: u32,
    class: Class,
    is_own: bool,
    path: Path,
    doppler: f32,
    /// How fiercely it burns, if it is a wreck.
    fire: Option<f32>,
    speed_m_s: f32,
    odometer_m: [f32; 2],
    turret_yaw: f32,
    /// The sine of the slope that it is driving up.
    climb: f32,
    top_m_s: f32,
    top_m_s2: f32,
    top_turret_rad_s: f32,
}

impl Machine {
    pub(crate) fn of(tank: &TankView, frame: &Frame, stage: &Stage, ears: Ears) -> Self {
        let (spec, at) = (stage.specs.tank(tank.class), tank.pose.position);
        let is_own = frame.viewer == Some(tank.id);
        let path = Place::World { at, reach_m: REACH_M, is_own }.path_to(ears);
        let relative = velocity(tank) - frame.viewer().map_or(Vec3::ZERO, velocity);
        let receding_m_s = relative.dot((at - ears.position).normalize_or_zero());
        let burns_s = stage.specs.modes.respawn_s;
        Self {
            id: tank.id,
            life: tank.life,
            class: tank.class,
            is_own,
            path: path.scaled(1.0 - smoothstep(FADES_M.0, FADES_M.1, path.distance_m)),
            doppler: 1.0 - (receding_m_s / SOUND_M_S).clamp(-0.2, 0.2),
            fire: (tank.timers.destroyed)
                .map(|tick| 1.0 - smoothstep(burns_s - 1.0, burns_s + 1.0, frame.age_s(tick))),
            speed_m_s: tank.speed_m_s.abs(),
            odometer_m: tank.odometer_m,
            turret_yaw: tank.pose.turret_yaw,
            climb: velocity(tank).y / tank.speed_m_s.abs().max(1.0),
            top_m_s: spec.forward_m_s,
            top_m_s2: spec.forward_m_s / spec.to_top_speed_s,
            top_turret_rad_s: spec.turret_turn_deg_s.to_radians(),
        }
    }
}

fn velocity(tank: &TankView) -> Vec3 {
    tank.pose.rotation * Vec3::NEG_Z * tank.speed_m_s
}

/// A loop that is wanted now.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Hum {
    pub tank: TankId,
    pub sound: &'static str,
    pub path: Path,
    pub pitch: f32,
    pub is_own: bool,
}

/// What only two frames together can tell.
#[derive(Debug, Clone, Copy)]
struct Gauge {
    read: Machine,
    read_s: f64,
    gaining_m_s2: f32,
    /// How much faster the outer track runs than the hull.
    slewing_m_s: f32,
    turret_rad_s: f32,
}

impl Gauge {
    fn new(read: Machine, read_s: f64) -> Self {
        Self { read, read_s, gaining_m_s2: 0.0, slewing_m_s: 0.0, turret_rad_s: 0.0 }
    }

    fn after(self, now: Machine, now_s: f64) -> Self {
        if (now_s - self.read_s).abs() < MEASURES_OVER_S {
            return self;
        }
        let (was, per_s) = (self.read, (now_s - self.read_s).recip() as f32);
        let [left_m, right_m] = [0, 1].map(|track| now.odometer_m[track] - was.odometer_m[track]);
        Self {
            gaining_m_s2: (now.speed_m_s - was.speed_m_s) * per_s,
            slewing_m_s: ((left_m - right_m) / 2.0 * per_s).abs().min(now.top_m_s / 2.0),
            turret_rad_s: (wrap_angle(now.turret_yaw - was.turret_yaw) * per_s).abs(),
            ..Self::new(now, now_s)
        }
    }

    fn hums(self, machine: &Machine, hums: &mut Vec<Hum>) {
        let &Machine { id: tank, is_own, path, .. } = machine;
        // Two engines at exactly one pitch would sound like one through a pipe.
        let tuning = machine.doppler * (0.97 + 0.01 * (tank.0.wrapping_mul(5) % 7) as f32);
        let mut hum = |sound, gain: f32, pitch: f32| {
            hums.push(Hum { tank, sound, path: path.scaled(gain), pitch: pitch * tuning, is_own });
        };
        if let Some(fire) = machine.fire {
            return hum(BURNING, fire, 1.0);
        }
        // Slewing drags the tracks sideways, which is hard work for so little speed.
        let track_m_s = machine.speed_m_s + self.slewing_m_s;
        let pace = track_m_s / machine.top_m_s;
        let load = 0.65 * pace
            + 0.7 * (self.gaining_m_s2 / machine.top_m_s2).clamp(-0.6, 1.0)
            + 1.5 * self.slewing_m_s / machine.top_m_s
            + 2.0 * machine.climb;
        let load = load.clamp(0.0, 1.0);
        let revs = revs_at(pace) + 0.16 * load;
        let (idling, pulling) = match machine.class {
            Class::Scout => (ENGINE_SCOUT_IDLE, ENGINE_SCOUT_LOAD),
            Class::Striker => (ENGINE_STRIKER_IDLE, ENGINE_STRIKER_LOAD),
            Class::Bulwark => (ENGINE_BULWARK_IDLE, ENGINE_BULWARK_LOAD),
        };
        hum(idling, (1.0 - load).sqrt(), revs);
        hum(pulling, load, revs / LOAD_REVS);

        let rolling = (track_m_s / TRACKS_M_S).min(1.8);
        let rattle = smoothstep(0.0, 0.1, rolling) * rolling.sqrt().min(1.1);
        hum(TRACKS, rattle, 0.55 + 0.45 * rolling);
        let traverse = (self.turret_rad_s / machine.top_turret_rad_s).min(1.0);
        hum(TURRET, smoothstep(0.05, 0.7, traverse), 0.7 + 0.35 * traverse);
    }
}

fn revs_at(pace: f32) -> f32 {
    let leg = GEARS.windows(2).find(|leg| pace < leg[1].0);
    leg.map_or(GEARS[GEARS.len() - 1].1, |leg| pace.remap(leg[0].0, leg[1].0, leg[0].1, leg[1].1))
}

#[derive(Debug, Default)]
pub(crate) struct Machinery {
    /// In order of id.
    gauges: Vec<Gauge>,
    spare: Vec<Gauge>,
    hums: Vec<Hum>,
}

impl Machinery {
    pub(crate) fn forget(&mut self) {
        self.gauges.clear();
    }

    pub(crate) fn listen(&mut self, machines: &[Machine], now_s: f64) -> &[Hum] {
        std::mem::swap(&mut self.gauges, &mut self.spare);
        self.gauges.clear();
        self.hums.clear();
        let others = machines.iter().filter(|machine| !machine.is_own);
        let power: f32 = others.map(|machine| machine.path.gain().powi(2)).sum();
        let thinned = (CROWD_POWER / power.max(CROWD_POWER)).sqrt();
        for machine in machines.iter().filter(|machine| machine.path.gain() > 0.0) {
            let known = self.spare.binary_search_by_key(&machine.id, |gauge| gauge.read.id);
            let gauge = match known.map(|index| self.spare[index]) {
                Ok(gauge) if gauge.read.life == machine.life => gauge.after(*machine, now_s),
                _ => Gauge::new(*machine, now_s),
            };
            let path = machine.path.scaled(if machine.is_own { 1.0 } else { thinned });
            gauge.hums(&Machine { path, ..*machine }, &mut self.hums);
            self.gauges.push(gauge);
        }
        &self.hums
    }
}
