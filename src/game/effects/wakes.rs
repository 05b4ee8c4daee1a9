//! What a tank leaves behind it: track marks, dust, exhaust and the smoke of damage. All of it follows
//! from the frame's trail.

use bevy::prelude::*;
use content::{Dimensions, TankSpec};
use sim::{Frame, Random, Stage, TankView, TrailPoint, smoothstep};

use super::{
    spray::SOOT,
    sprites::{Shape, Sprites},
};
use crate::scene::Soil;

/// A little less than the trail lasts, so that nothing vanishes before it has faded.
const LASTS_S: f32 = 1.25;
const SMOKES_BELOW: f32 = 0.35;
/// Track marks and exhaust are drawn only where something this small can be seen.
const DETAIL_M: f32 = 0.12;
const TREAD_WIDTH_M: f32 = 0.62;
const LINKS_PER_M: f32 = 3.0;
const EXHAUST: Vec3 = Vec3::new(0.2, 0.21, 0.24);
const SPRAY: Vec3 = Vec3::new(0.85, 0.9, 0.95);

/// A point of the trail, and the share of its life that it has had.
type Trace = (TrailPoint, f32);

pub(super) fn draw(sprites: &mut Sprites, frame: &Frame, stage: &Stage, soil: &Soil) {
    let mut trail: Vec<Trace> = Vec::new();
    for tank in &frame.tanks {
        let is_hidden = sprites.is_sniping() && frame.viewer == Some(tank.id);
        if !tank.is_alive() || is_hidden || !sprites.sees(tank.pose.position, 20.0) {
            continue;
        }
        let of_this_life = tank.trail.iter().filter(|point| point.tick > tank.timers.spawned);
        trail.clear();
        trail.extend(of_this_life.map(|point| (*point, frame.age_s(point.tick) / LASTS_S)));
        trail.retain(|(_, lived)| (0.0..1.0).contains(lived));
        trail.sort_unstable_by(|newer, older| newer.1.total_cmp(&older.1));

        let (spec, ground) = (stage.specs.tank(tank.class), Ground::under(tank, stage, soil));
        // The camera follows the viewer through its own dust.
        let thickness = if frame.viewer == Some(tank.id) { 0.6 } else { 1.0 };
        let is_near = sprites.resolves(tank.pose.position, DETAIL_M);
        if is_near && !ground.is_water {
            marks(sprites, tank, spec.hull, &trail, ground.marks);
        }
        let is_smoking = (tank.health as f32) < spec.health as f32 * SMOKES_BELOW
            || frame.until_s(tank.timers.engine_damaged_until) > 0.0;
        for (index, &(point, lived)) in trail.iter().enumerate() {
            let mut puffs = Puffs {
                sprites,
                random: Random::new(tank.id.0.into(), point.tick.0.into()),
                point,
                lived,
                fade: smoothstep(0.0, 0.1, lived) * (1.0 - lived) * thickness,
            };
            puffs.dust(spec.hull, &ground);
            if is_smoking {
                puffs.smoke(spec.hull);
            } else if let Some((before, _)) = trail.get(index + 1).filter(|_| is_near) {
                puffs.exhaust(spec, point.speed_m_s.abs() - before.speed_m_s.abs());
            }
        }
    }
}

struct Ground {
    /// With how much of it a tank raises.
    dust: Vec4,
    marks: Vec4,
    is_water: bool,
}

impl Ground {
    fn under(tank: &TankView, stage: &Stage, soil: &Soil) -> Self {
        let (map, terrain, at) = (&stage.arena.map, &stage.arena.terrain, tank.pose.position);
        let around =
            terrain.lattice.around(at.xz(), at.xz(), 4.0).map(|index| terrain.roads[index]);
        let (roads, count) =
            around.fold((0.0, 0.0), |(sum, count), road| (sum + road, count + 1.0));
        let colour = soil.colour(map, at, roads / count, 0.0);
        // Turf holds together, and what is not green blows about.
        let turf = smoothstep(0.9, 1.4, colour.y / colour.x.max(0.001));
        let wading = smoothstep(0.0, 0.3, terrain.water_depth_m(at.xz()));
        let dust = colour
            .lerp(soil.dust, 0.4 + turf * 0.5)
            .lerp(Vec3::ONE, 0.08)
            .extend(0.6 - turf * 0.38);
        let marks = if map.look.snow { Vec3::new(0.16, 0.22, 0.34) } else { soil.dust * 0.16 };
        Self {
            dust: dust.lerp(SPRAY.extend(0.8), wading),
            marks: marks.extend(0.55),
            is_water: wading > 0.0,
        }
    }
}

fn on_hull(point: &TrailPoint, offset: Vec3) -> Vec3 {
    point.position + Quat::from_rotation_y(point.yaw) * offset
}

fn marks(sprites: &mut Sprites, tank: &TankView, hull: Dimensions, trail: &[Trace], colour: Vec4) {
    let yaw = sim::yaw_of((tank.pose.rotation * Vec3::NEG_Z).xz());
    let now = TrailPoint { position: tank.pose.position, yaw, ..default() };
    let traces = || [(now, 0.0)].into_iter().chain(trail.iter().copied());
    for (newer, older) in traces().zip(traces().skip(1)) {
        let way = (newer.0.position - older.0.position).xz();
        for side in [-1.0, 1.0].into_iter().filter(|_| way.length() > 0.05) {
            let end = |(point, lived): Trace| {
                let middle_m = side * (hull.width_m - TREAD_WIDTH_M) / 2.0;
                let edge =
                    |it: f32| on_hull(&point, Vec3::X * (middle_m + it * TREAD_WIDTH_M)).xz();
                let links = point.position.xz().dot(way.normalize()) * LINKS_PER_M;
                ([-0.5, 0.5].map(edge), links, smoothstep(0.92, 0.45, lived))
            };
            sprites.tread([end(older), end(newer)], colour);
        }
    }
}

/// What was given off at one point of the trail.
struct Puffs<'a, 'b> {
    sprites: &'a mut Sprites<'b>,
    random: Random,
    point: TrailPoint,
    lived: f32,
    fade: f32,
}

impl Puffs<'_, '_> {
    fn puff(&mut self, offset: Vec3, radius_m: f32, colour: Vec4) {
        let (size, variant) = (self.random.between(0.7, 1.2), self.random.unit());
        let colour = colour.with_w(colour.w * self.fade);
        self.sprites.disc(
            Shape::Smoke,
            on_hull(&self.point, offset),
            radius_m * size,
            colour,
            variant,
        );
    }

    fn dust(&mut self, hull: Dimensions, ground: &Ground) {
        let (lived, speed_m_s) = (self.lived, self.point.speed_m_s);
        let colour = ground.dust.with_w(ground.dust.w * smoothstep(2.0, 14.0, speed_m_s.abs()));
        for side in [-0.4, 0.4] {
            let behind_m = hull.length_m * 0.45 * speed_m_s.signum();
            let offset =
                Vec3::new(side * hull.width_m * (1.0 + lived * 0.5), 0.4 + lived * 0.7, behind_m);
            self.puff(offset, 0.6 + lived * 1.5, colour);
        }
    }

    fn smoke(&mut self, hull: Dimensions) {
        let aside_m = self.random.between(-0.4, 0.4);
        let offset =
            Vec3::new(aside_m, hull.height_m + 0.3 + self.lived * 3.0, hull.length_m * 0.35);
        self.puff(offset, 0.75 + self.lived * 1.3, SOOT.extend(0.55));
    }

    /// It thickens as the tank gains speed.
    fn exhaust(&mut self, spec: &TankSpec, gained_m_s: f32) {
        let (hull, lived, load) = (spec.hull, self.lived, smoothstep(0.0, 0.35, gained_m_s));
        for side in [-0.2, 0.2] {
            let drift_m = self.random.between(-0.5, 0.5) * lived;
            let pipe =
                Vec3::new(side * hull.width_m + drift_m, hull.height_m * 0.8, hull.length_m * 0.53);
            let offset = pipe + Vec3::new(0.0, lived * 1.3, lived.sqrt() * 0.8);
            self.puff(offset, 0.16 + lived * 0.6 + load * 0.2, EXHAUST.extend(0.13 + load * 0.4));
        }
    }
}
