//! A replica that drives itself after a moving mark, by the bots' paths where something is in the way.

use content::TankSpec;
use glam::Vec2;

use crate::{
    Body, Drive, Guidance, Motion, TICK_S, TankState, Tick, World,
    arena::Scenery,
    bots::Surroundings,
    geometry::{heading, wrap_angle, yaw_of},
    report::GUIDANCE_S,
    tank::{collision, driving},
};

/// The next guidance may be late or lost, so the mark runs on for this long after its time.
const RUNS_ON_S: f32 = 0.7;
/// A replica could never catch a tank at full speed with only that tank's engine.
const EXTRA_POWER: f32 = 1.4;
const EXTRA_TURN: f32 = 1.8;
const EXTRA_ACCELERATION: f32 = 2.0;
/// Its tracks can also slip this fast, which closes a sideways gap with no swerve. With the real tank's
/// place known, it is worth slipping as fast as a correction is blended.
const SLIP_M_S: f32 = 4.0;
const CONVERGING_SLIP_M_S: f32 = 15.0;
const WRECK_SKID_M_S: f32 = 7.0;
/// How eagerly a gap is closed: by the engine, and by slipping.
const CLOSES_PER_S: f32 = 4.0;
const SLIP_CLOSES_PER_S: f32 = 12.0;
/// Nearer than this it mimics the mark, and farther it drives at it.
const BESIDE_M: f32 = 10.0;
const MAY_BE_WALLED_OFF_M: f32 = 3.0;
const REACHED_M: f32 = 3.5;
const PLANS_EVERY_TICKS: u32 = 30;

/// Where the real tank is believed to be.
#[derive(Debug, Clone, Copy)]
pub(super) struct Mark {
    at: Vec2,
    velocity: Vec2,
    yaw: f32,
    slip_m_s: f32,
}

impl Mark {
    pub(super) fn of(body: &Body) -> Self {
        Self {
            at: body.at,
            velocity: body.velocity(),
            yaw: body.yaw,
            slip_m_s: CONVERGING_SLIP_M_S,
        }
    }

    /// On the curve that leaves the report at its speed and meets the prediction on time.
    pub(super) fn predicted(
        motion: &Motion,
        guidance: Option<Guidance>,
        state: &TankState,
        now: Tick,
    ) -> Self {
        let Some(guidance) = guidance.filter(|_| state.is_alive()) else {
            return Self {
                at: motion.at,
                velocity: Vec2::ZERO,
                yaw: motion.yaw,
                slip_m_s: SLIP_M_S,
            };
        };
        let age_s = now.seconds_since(motion.tick).max(0.0);
        let (on_curve_s, beyond_s) = (age_s.min(GUIDANCE_S), (age_s - GUIDANCE_S).max(0.0));
        let start = heading(motion.yaw) * motion.speed_m_s;
        let bend = (guidance.travel - start * GUIDANCE_S) / (GUIDANCE_S * GUIDANCE_S);
        let mut velocity = start + 2.0 * bend * on_curve_s;
        if velocity.dot(guidance.travel) < 0.0 && on_curve_s == GUIDANCE_S {
            // It has braked, and the curve would swing back.
            velocity = Vec2::ZERO;
        }
        let at = motion.at
            + (start + bend * on_curve_s) * on_curve_s
            + velocity * beyond_s.min(RUNS_ON_S);

        let turned = motion.yaw + motion.turn_rad_s * age_s.min(0.4);
        let yaw = match velocity.length() > 3.0 {
            true => yaw_of(velocity * velocity.dot(heading(turned)).signum()),
            false => turned,
        };
        Self {
            at,
            velocity: if beyond_s < RUNS_ON_S { velocity } else { Vec2::ZERO },
            yaw,
            slip_m_s: SLIP_M_S,
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Guided {
    /// From the last waypoint to the next. Empty when the way is straight.
    route: Vec<Vec2>,
    plans_at: Tick,
}

impl Guided {
    pub(super) fn drive(
        &mut self,
        state: &mut TankState,
        mark: Mark,
        world: &World,
        surroundings: &mut Surroundings,
    ) {
        let (before, spec) = (state.body, world.specs().tank(state.class));
        let gap = mark.at - before.at;
        self.plan(before.at, mark.at, world, surroundings);
        let waypoint = self.route.last().copied();
        let body = &mut state.body;
        if state.timers.destroyed.is_some() {
            let toward = waypoint.map_or(gap, |next| next - before.at);
            body.at += toward.clamp_length_max(WRECK_SKID_M_S * TICK_S);
            body.yaw = wrap_angle(body.yaw + wrap_angle(mark.yaw - body.yaw) * 0.1);
            (body.speed_m_s, body.turn_rad_s) = (0.0, 0.0);
        } else {
            let mobility = state.mobility(world.specs(), world.now()).max(1.0) * EXTRA_POWER;
            let top_m_s = spec.forward_m_s * mobility;
            let (yaw, speed_m_s) = match waypoint {
                None if gap.length() < BESIDE_M => beside(&before, mark),
                _ => toward(&before, waypoint.unwrap_or(mark.at + mark.velocity * 0.3), top_m_s),
            };
            let drive = Drive {
                throttle: speed_m_s / top_m_s + (speed_m_s - before.speed_m_s) * 0.4,
                steer: driving::steer_off(wrap_angle(yaw - before.yaw), &before),
            };
            let nimble = TankSpec {
                hull_turn_deg_s: spec.hull_turn_deg_s * EXTRA_TURN,
                to_top_speed_s: spec.to_top_speed_s / EXTRA_ACCELERATION,
                ..*spec
            };
            driving::drive(&mut state.body, drive, &nimble, mobility, &world.arena().terrain);
            let behind = waypoint.map_or(gap - mark.velocity * TICK_S, |next| next - before.at);
            state.body.at += (behind * SLIP_CLOSES_PER_S).clamp_length_max(mark.slip_m_s) * TICK_S;
        }
        // A gate that the real tank drove through may have shut by now.
        let scenery = Scenery { are_gates_open: true, ..world.scenery() };
        // Other tanks are not pushed against: their own places are only guesses too.
        collision::resolve(&mut state.body, &before, spec, scenery, std::iter::empty());
    }

    fn plan(&mut self, at: Vec2, to: Vec2, world: &World, surroundings: &mut Surroundings) {
        while self.route.pop_if(|next| next.distance(at) < REACHED_M).is_some() {}
        if at.distance(to) < MAY_BE_WALLED_OFF_M
            || !self.route.is_empty() && world.arena().nav.is_straight_drive(at, to)
        {
            self.route.clear();
        } else if world.now() >= self.plans_at {
            self.plans_at = world.now() + PLANS_EVERY_TICKS;
            let nav = &world.arena().nav;
            // A real tank can hug a wall more closely than any path does.
            if nav.is_straight_drive(at, nav.nearest_open(to).unwrap_or(to)) {
                self.route.clear();
            } else if let Some(route) = surroundings.find_path(at, to, world) {
                self.route = route;
            }
        }
    }
}

/// The heading and speed that copy the mark's, leaning toward it.
fn beside(body: &Body, mark: Mark) -> (f32, f32) {
    let wanted = mark.velocity + (mark.at - body.at - mark.velocity * TICK_S) * CLOSES_PER_S;
    let ahead = heading(mark.yaw);
    let lean = -ahead.perp_dot(mark.at - body.at)
        * 0.15
        * (mark.velocity.dot(ahead) / 5.0).clamp(-1.0, 1.0);
    (mark.yaw + lean.clamp(-0.5, 0.5), wanted.dot(body.heading()))
}

/// Backwards, if the place is close behind.
fn toward(body: &Body, place: Vec2, top_m_s: f32) -> (f32, f32) {
    let (direction, distance_m) = (place - body.at).normalize_and_length();
    let squareness = direction.dot(body.heading());
    let gear = if squareness < -0.3 && distance_m < 2.0 * BESIDE_M { -1.0 } else { 1.0 };
    (yaw_of(direction * gear), gear * top_m_s * (squareness * gear).max(0.0).powi(2))
}
