//! The driving model, shared by players, bots and anything that predicts a tank.

use content::TankSpec;
use glam::Vec2;

use crate::{
    TICK_S,
    arena::Terrain,
    geometry::{approach, heading, wrap_angle},
};

/// Brakes beat the engine, so that stopping to shoot feels immediate.
const BRAKING_FACTOR: f32 = 2.2;
const TO_FULL_TURN_S: f32 = 0.14;
/// The inner track slows in a turn.
const SPEED_LOST_TURNING: f32 = 0.18;
/// The share of speed lost for each metre of rise per metre.
const SPEED_LOST_CLIMBING: f32 = 1.15;
const WADING_SPEED_FACTOR: f32 = 0.65;
const WADING_FROM_M: f32 = 0.25;
const SPRING_PER_S2: f32 = 70.0;
const DAMPING_PER_S: f32 = 7.0;
/// Radians of lean for each m/s² of acceleration.
const LEAN_PER_ACCELERATION: f32 = 0.0036;

/// Each from -1 to 1. Positive is forward and to the right.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Drive {
    pub throttle: f32,
    pub steer: f32,
}

impl Drive {
    pub(crate) fn limited(self) -> Self {
        let [throttle, steer] = [self.throttle, self.steer]
            .map(|axis| if axis.is_nan() { 0.0 } else { axis.clamp(-1.0, 1.0) });
        Self { throttle, steer }
    }
}

/// A hull's motion, seen from above. Its height and tilt follow from the ground.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Body {
    pub at: Vec2,
    pub yaw: f32,
    /// Along the heading; negative in reverse.
    pub speed_m_s: f32,
    pub turn_rad_s: f32,
    /// How far the left and the right track have run.
    pub odometer_m: [f32; 2],
    /// The suspension's lean in radians: nose up, and right side up. It is for show, and moves
    /// neither the gun nor the armour.
    pub lean: Vec2,
    pub lean_per_s: Vec2,
}

impl Body {
    pub fn heading(&self) -> Vec2 {
        heading(self.yaw)
    }

    pub fn velocity(&self) -> Vec2 {
        self.heading() * self.speed_m_s
    }

    /// Rocks the hull as a blow travelling in `direction` would.
    pub(crate) fn jolt(&mut self, direction: Vec2, strength: f32) {
        let forward = self.heading();
        self.lean_per_s -=
            Vec2::new(direction.dot(forward), direction.dot(forward.perp())) * strength;
    }
}

/// One step of motion, before anything is collided with.
pub(crate) fn drive(
    body: &mut Body,
    drive: Drive,
    spec: &TankSpec,
    mobility: f32,
    terrain: &Terrain,
) {
    let Drive { throttle, steer } = drive.limited();
    let top_turn = spec.hull_turn_deg_s.to_radians();
    let wanted_turn = -steer * top_turn * mobility.clamp(0.6, 1.0);
    body.turn_rad_s = approach(body.turn_rad_s, wanted_turn, top_turn * TICK_S / TO_FULL_TURN_S);
    body.yaw = wrap_angle(body.yaw + body.turn_rad_s * TICK_S);

    let forward = body.heading();
    let top_m_s = if throttle >= 0.0 { spec.forward_m_s } else { spec.reverse_m_s };
    let wanted_m_s = throttle
        * top_m_s
        * mobility
        * going(body.at, forward * throttle.signum(), terrain)
        * (1.0 - SPEED_LOST_TURNING * steer.abs());
    let is_braking = (wanted_m_s - body.speed_m_s) * body.speed_m_s < 0.0;
    let effort = if is_braking { BRAKING_FACTOR } else { mobility };
    let before_m_s = body.speed_m_s;
    let most_m_s = spec.forward_m_s / spec.to_top_speed_s * effort * TICK_S;
    body.speed_m_s = approach(before_m_s, wanted_m_s, most_m_s);
    body.at += forward * body.speed_m_s * TICK_S;

    let outer_track_m_s = body.turn_rad_s * spec.hull.width_m / 2.0;
    body.odometer_m[0] += (body.speed_m_s - outer_track_m_s) * TICK_S;
    body.odometer_m[1] += (body.speed_m_s + outer_track_m_s) * TICK_S;

    let felt =
        Vec2::new((body.speed_m_s - before_m_s) / TICK_S, -body.turn_rad_s * body.speed_m_s * 0.5);
    let spring = (felt * LEAN_PER_ACCELERATION - body.lean) * SPRING_PER_S2;
    body.lean_per_s += (spring - body.lean_per_s * DAMPING_PER_S) * TICK_S;
    body.lean += body.lean_per_s * TICK_S;
}

/// The steering that turns a hull through `error` radians. It aims short by the turn already under
/// way, which avoids overshoot.
pub(crate) fn steer_off(error: f32, body: &Body) -> f32 {
    (-(error - body.turn_rad_s * 0.08) * 6.0).clamp(-1.0, 1.0)
}

/// What slope and water do to the top speed.
fn going(at: Vec2, direction: Vec2, terrain: &Terrain) -> f32 {
    let rise =
        (terrain.height_m(at + direction * 2.0) - terrain.height_m(at - direction * 2.0)) / 4.0;
    let slope = (1.0 - rise * SPEED_LOST_CLIMBING).clamp(0.35, 1.1);
    if terrain.water_depth_m(at) > WADING_FROM_M { slope * WADING_SPEED_FACTOR } else { slope }
}
