//! Keeps a tank out of the scenery and out of other tanks. Only the tank itself is ever moved.

use content::TankSpec;
use glam::Vec2;

use super::Body;
use crate::{
    TICK_S, TankId, World,
    arena::Scenery,
    crowd::Crowd,
    geometry::{approach, wrap_angle},
};

/// Two of the longest hulls, end to end.
const TOUCHING_DISTANCE_M: f32 = 7.5;
const PASSES: usize = 4;
const TOLERANCE_M: f32 = 0.02;
/// Tanks that overlap deeply, as replicas can, part over a few steps and not in one jump.
const MOST_SHOVE_M: f32 = 0.6;
/// A push on the nose also turns the hull, so that a tank lines up with a wall and slides on.
const YAW_PER_PUSH_M: f32 = 0.12;
const CRASH_BRAKING_M_S2: f32 = 90.0;

/// A hull seen from above, as two overlapping discs: it has no corner to catch on.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Outline {
    pub centres: [Vec2; 2],
    pub radius_m: f32,
}

impl Outline {
    pub(crate) fn new(body: &Body, spec: &TankSpec) -> Self {
        let arm = body.heading() * (spec.hull.length_m - spec.hull.width_m) / 2.0;
        Self { centres: [body.at + arm, body.at - arm], radius_m: spec.hull.width_m / 2.0 }
    }

    /// Those of the other tanks that one at `at` could be touching.
    pub(crate) fn near<'a>(
        id: TankId,
        at: Vec2,
        world: &'a World,
        crowd: &'a Crowd,
    ) -> impl Iterator<Item = Self> + 'a {
        let others =
            crowd.near(world, at, TOUCHING_DISTANCE_M).filter(move |other| other.id() != id);
        others.map(|other| Self::new(&other.state.body, world.spec_of(other)))
    }

    /// Shrunk until it at most touches `other`.
    pub(crate) fn clear_of(self, other: &Self) -> Self {
        let gaps_m = self.centres.map(|mine| other.centres.map(|theirs| mine.distance(theirs)));
        let room_m = gaps_m.into_iter().flatten().fold(f32::MAX, f32::min) - other.radius_m;
        Self { radius_m: self.radius_m.min(room_m), ..self }
    }

    /// The deepest overlap with the scenery, as the push that would end it.
    fn way_out(&self, scenery: Scenery) -> Option<Push> {
        let pushes = self.centres.into_iter().flat_map(|centre| {
            scenery.barriers(centre).map(move |(room_m, away)| Push {
                from: centre,
                away,
                depth_m: self.radius_m - room_m,
            })
        });
        deepest(pushes)
    }

    fn way_from(&self, other: &Self) -> Option<Push> {
        let pairs =
            self.centres.into_iter().flat_map(|mine| other.centres.map(|theirs| (mine, theirs)));
        deepest(pairs.map(|(mine, theirs)| Push {
            from: mine,
            away: (mine - theirs).normalize_or(Vec2::X),
            depth_m: (self.radius_m + other.radius_m - mine.distance(theirs)).min(MOST_SHOVE_M),
        }))
    }
}

#[derive(Clone, Copy)]
struct Push {
    from: Vec2,
    away: Vec2,
    depth_m: f32,
}

fn deepest(pushes: impl Iterator<Item = Push>) -> Option<Push> {
    pushes.filter(|push| push.depth_m > 0.001).max_by(|a, b| a.depth_m.total_cmp(&b.depth_m))
}

/// Corrects a step that began at `before`. A tank that was clear of the scenery stays clear of it.
pub(crate) fn resolve(
    body: &mut Body,
    before: &Body,
    spec: &TankSpec,
    scenery: Scenery,
    others: impl Iterator<Item = Outline>,
) {
    let mut outline = Outline::new(body, spec);
    for other in others {
        if let Some(push) = outline.way_from(&other) {
            outline = yield_to(push, body, spec);
        }
    }
    for _ in 0..PASSES {
        let Some(push) = outline.way_out(scenery) else { return };
        outline = yield_to(push, body, spec);
    }
    let depth_m = |outline: Outline| outline.way_out(scenery).map_or(0.0, |push| push.depth_m);
    if depth_m(outline) > depth_m(Outline::new(before, spec)).max(TOLERANCE_M) {
        // Wedged: the step is taken back.
        *body = Body { at: before.at, yaw: before.yaw, speed_m_s: 0.0, ..*body };
    }
}

fn yield_to(push: Push, body: &mut Body, spec: &TankSpec) -> Outline {
    let forward = body.heading();
    let squareness = -push.away.dot(forward) * body.speed_m_s.signum();
    if squareness > 0.0 {
        // A glancing touch costs almost nothing; a square one leaves a crawl to turn away with.
        let limit_m_s = spec.forward_m_s * (1.1 - squareness * squareness);
        let slowed_m_s = body.speed_m_s.clamp(-limit_m_s, limit_m_s);
        let speed_m_s = approach(body.speed_m_s, slowed_m_s, CRASH_BRAKING_M_S2 * TICK_S);
        body.jolt(forward, (body.speed_m_s - speed_m_s) * 0.04);
        body.speed_m_s = speed_m_s;
    }
    let turn = push.away.perp_dot((push.from - body.at).normalize_or_zero());
    body.yaw = wrap_angle(body.yaw + turn * push.depth_m.min(0.3) * YAW_PER_PUSH_M);
    body.at += push.away * push.depth_m;
    Outline::new(body, spec)
}
