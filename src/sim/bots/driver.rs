//! Steering: along a path, round other tanks, and out of trouble.

use std::f32::consts::{PI, TAU};

use glam::Vec2;

use super::{Situation, Surroundings};
use crate::{
    Body, Drive, Random, Tank, Tick,
    crowd::Crowd,
    geometry::{distance_to_segment, wrap_angle, yaw_of},
    tank::{collision::Outline, driving::steer_off},
};

pub(super) const ARRIVED_M: f32 = 2.5;
const CUTS_CORNERS_WITHIN_M: f32 = 16.0;
const NEEDS_NO_PATH_WITHIN_M: f32 = 50.0;
const GIVES_WAY_WITHIN_M: f32 = 20.0;
const PASSING_DISTANCE_M: f32 = 6.0;
/// Pushing for this long without getting anywhere is being blocked.
const BLOCKED_AFTER_S: f32 = 0.9;
/// However good its reasons, a tank that has stayed in one spot this long is an easy mark.
const RESTLESS_AFTER_S: f32 = 4.0;
const SAME_SPOT_M: f32 = 5.0;
const ESCAPE_M: f32 = 11.0;
const ESCAPE_S: f32 = 3.5;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Course {
    /// By a path, forwards.
    Travel(Vec2),
    /// In a straight line, backwards if that is the shorter turn.
    Hop(Vec2),
    Face(f32),
}

#[derive(Debug)]
pub(super) struct Driver {
    course: Course,
    /// From the last waypoint to the next.
    route: Vec<Vec2>,
    routed_to: Vec2,
    routed_at: Tick,
    /// Radians off the line to the next waypoint, to miss other tanks.
    swerve: f32,
    escape: Option<(Vec2, Tick)>,
    /// Where and when it last made headway, and last left a spot.
    pushing_since: (Vec2, Tick),
    here_since: (Vec2, Tick),
}

impl Driver {
    pub(super) fn new(me: &Tank, now: Tick) -> Self {
        Self {
            course: Course::Face(me.state.body.yaw),
            route: Vec::new(),
            routed_to: me.at(),
            routed_at: now,
            swerve: 0.0,
            escape: None,
            pushing_since: (me.at(), now),
            here_since: (me.at(), now),
        }
    }

    pub(super) fn think(
        &mut self,
        situation: Situation,
        course: Course,
        surroundings: &mut Surroundings,
        random: &mut Random,
    ) {
        let (me, now) = (situation.me, situation.now());
        self.escape.take_if(|(to, until)| now >= *until || situation.distance_m(*to) < ARRIVED_M);
        if self.is_stuck(situation, surroundings.crowd) {
            self.escape =
                Some((self.way_out(situation, surroundings.crowd, random), now.after(ESCAPE_S)));
            self.pushing_since = (me.at(), now);
        }
        self.course = self.escape.map_or(course, |(to, _)| Course::Hop(to));
        if let Course::Travel(to) = self.course {
            self.plan(situation, to, surroundings);
            self.swerve = self.avoid(situation, surroundings.crowd);
        }
    }

    fn is_stuck(&mut self, situation: Situation, crowd: &Crowd) -> bool {
        let (me, now) = (situation.me, situation.now());
        let throttle = self.drive(me).throttle;
        // A heavy tank that is changing gear gets nowhere either, but nothing is in its way.
        let is_pushing = throttle.abs() > 0.3 && is_obstructed(situation, crowd, throttle.signum());
        if !is_pushing || situation.distance_m(self.pushing_since.0) > 0.7 {
            self.pushing_since = (me.at(), now);
        }
        if situation.distance_m(self.here_since.0) > SAME_SPOT_M {
            self.here_since = (me.at(), now);
        }
        let is_leaving = me.state.body.velocity().dot(me.at() - self.here_since.0) > SAME_SPOT_M;
        now >= self.pushing_since.1.after(BLOCKED_AFTER_S)
            || self.escape.is_none()
                && !is_leaving
                && now >= self.here_since.1.after(RESTLESS_AFTER_S)
    }

    /// The most open direction, preferring one that needs little turning and is not the one that
    /// just failed.
    fn way_out(&self, situation: Situation, crowd: &Crowd, random: &mut Random) -> Vec2 {
        let Situation { me, world, .. } = situation;
        let forward = me.state.body.heading();
        let is_blocked = situation.now() >= self.pushing_since.1.after(BLOCKED_AFTER_S);
        let failed =
            if is_blocked { forward * self.drive(me).throttle.signum() } else { Vec2::ZERO };
        let mut promise = |direction: Vec2| {
            let samples =
                [3.0, 5.0, 7.0, 9.0, ESCAPE_M].map(|along_m| me.at() + direction * along_m);
            let open = samples.iter().take_while(|&&at| world.arena().room_m(at) > 2.0).count();
            let in_the_way = crowd
                .near(world, me.at(), ESCAPE_M + 4.0)
                .filter(|other| {
                    other.id() != me.id() && (other.at() - me.at()).dot(direction) > 0.0
                })
                .filter(|other| distance_to_segment(me.at(), samples[4], other.at()) < 4.5)
                .count();
            let onward = (me.at() - self.here_since.0).dot(direction) / SAME_SPOT_M;
            open as f32 - 3.0 * in_the_way as f32
                + 3.0 * direction.dot(forward).abs()
                + 2.0 * onward
                - 3.0 * direction.dot(failed).max(0.0)
                + random.unit()
        };
        let directions =
            (0..16).map(|step| Vec2::from_angle(step as f32 * TAU / 16.0).rotate(forward));
        let best = directions
            .map(|direction| (promise(direction), direction))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        me.at() + best.map_or(-forward, |(_, direction)| direction) * ESCAPE_M
    }

    fn plan(&mut self, situation: Situation, to: Vec2, surroundings: &mut Surroundings) {
        let (at, now, nav) = (situation.me.at(), situation.now(), &situation.world.arena().nav);
        while let [.., after, next] = self.route[..]
            && (at.distance(next) < ARRIVED_M + 1.0
                || at.distance(next) < CUTS_CORNERS_WITHIN_M && nav.is_straight_drive(at, after))
        {
            self.route.pop();
        }
        let goal_has_moved = self.routed_to.distance(to) > (at.distance(to) * 0.2).max(ARRIVED_M);
        let is_lost = || {
            now >= self.routed_at.after(0.7)
                && self.route.last().is_some_and(|&next| !nav.is_straight_drive(at, next))
        };
        if !(self.route.is_empty() || goal_has_moved || is_lost()) {
            return;
        }
        let is_plain = at.distance(to) < NEEDS_NO_PATH_WITHIN_M && nav.is_straight_drive(at, to);
        let route =
            if is_plain { Some(vec![to]) } else { surroundings.find_path(at, to, situation.world) };
        if let Some(route) = route {
            (self.route, self.routed_to, self.routed_at) = (route, to, now);
        }
    }

    fn avoid(&self, situation: Situation, crowd: &Crowd) -> f32 {
        let Situation { me, world, .. } = situation;
        let Some(&next) = self.route.last() else { return 0.0 };
        let ahead = (next - me.at()).normalize_or_zero();
        let nudge = |other: &Tank| {
            let offset = other.at() - me.at();
            let (along_m, right_m) = (offset.dot(ahead), offset.dot(ahead.perp()));
            let is_pulling_away =
                other.state.body.velocity().dot(ahead) > me.state.body.speed_m_s.max(4.0);
            if along_m <= 0.0
                || along_m > GIVES_WAY_WITHIN_M
                || right_m.abs() > PASSING_DISTANCE_M
                || is_pulling_away
            {
                return 0.0;
            }
            // Two that meet head on both keep to the right.
            let side = if right_m > 0.5 { 1.0 } else { -1.0 };
            side * (PASSING_DISTANCE_M - right_m.abs()).atan2(along_m * 0.7)
        };
        let swerve =
            crowd.near(world, me.at(), GIVES_WAY_WITHIN_M).map(nudge).sum::<f32>().clamp(-1.2, 1.2);
        let is_open = |&swerve: &f32| {
            world
                .arena()
                .nav
                .is_straight_drive(me.at(), me.at() + Vec2::from_angle(-swerve).rotate(ahead) * 8.0)
        };
        if swerve == 0.0 {
            0.0
        } else {
            [swerve, swerve / 2.0, -swerve].into_iter().find(is_open).unwrap_or(0.0)
        }
    }

    pub(super) fn drive(&self, me: &Tank) -> Drive {
        self.drive_toward(self.route.last().copied(), self.swerve, &me.state.body)
    }

    /// How it would drive on, tick by tick, if it never thought again.
    pub(super) fn rehearse(&self) -> impl FnMut(&Body) -> Drive {
        let (mut route, mut swerve) = (&self.route[..], self.swerve);
        move |body| {
            // It cuts corners as a rule, and is past whatever it is swerving round in about a second.
            if let [rest @ .., next] = route
                && !rest.is_empty()
                && next.distance(body.at) < CUTS_CORNERS_WITHIN_M / 2.0
            {
                route = rest;
            }
            swerve *= 0.97;
            match self.course {
                Course::Hop(to) | Course::Travel(to) if to.distance(body.at) < ARRIVED_M => {
                    Drive::default()
                }
                _ => self.drive_toward(route.last().copied(), swerve, body),
            }
        }
    }

    fn drive_toward(&self, waypoint: Option<Vec2>, swerve: f32, body: &Body) -> Drive {
        let steer = |error: f32| steer_off(error, body);
        match (self.course, waypoint) {
            (Course::Face(yaw), _) => {
                Drive { throttle: 0.0, steer: steer(wrap_angle(yaw - body.yaw)) }
            }
            (Course::Hop(to), _) => {
                let error = wrap_angle(yaw_of(to - body.at) - body.yaw);
                let (error, gear) = if error.abs() > PI / 2.0 {
                    (wrap_angle(error + PI), -1.0)
                } else {
                    (error, 1.0)
                };
                Drive {
                    throttle: gear * (1.5 - error.abs() * 1.3).clamp(0.0, 1.0),
                    steer: steer(error),
                }
            }
            (Course::Travel(_), Some(next)) => {
                let error = wrap_angle(yaw_of(next - body.at) + swerve - body.yaw);
                // A near waypoint lies inside the turning circle unless the tank slows for it.
                let caution = (24.0 / next.distance(body.at).max(1.0)).clamp(0.9, 2.2);
                Drive {
                    throttle: (1.3 - error.abs() * caution).clamp(0.0, 1.0),
                    steer: steer(error),
                }
            }
            (Course::Travel(_), None) => Drive::default(),
        }
    }

    pub(super) fn has_a_straight_run(&self, me: &Tank) -> bool {
        let is_far = self.route.last().is_some_and(|next| next.distance(me.at()) > 45.0);
        matches!(self.course, Course::Travel(_)) && is_far && self.drive(me).steer.abs() < 0.3
    }

    /// Where trouble is most likely to come from, when none is in sight.
    pub(super) fn looking_at(&self, me: &Tank) -> Vec2 {
        me.at() + (self.routed_to - me.at()).normalize_or(me.state.body.heading()) * 60.0
    }
}

/// Whether scenery or a tank is against the end of the hull that `gear` drives toward.
fn is_obstructed(situation: Situation, crowd: &Crowd, gear: f32) -> bool {
    let Situation { me, world, .. } = situation;
    let outline = Outline::new(&me.state.body, world.spec_of(me));
    let end = outline.centres[usize::from(gear < 0.0)] + me.state.body.heading() * gear * 0.4;
    let mut others = crowd.near(world, end, 6.0).filter(|other| other.id() != me.id());
    world.scenery().barriers(end).any(|(room_m, _)| room_m < outline.radius_m)
        || others.any(|other| {
            let theirs = Outline::new(&other.state.body, world.spec_of(other));
            theirs.centres.iter().any(|at| at.distance(end) < outline.radius_m + theirs.radius_m)
        })
}
