//! Turns one shape of a recipe into faces, in its own frame.

mod built;
mod growing;
mod polyhedron;
mod running_gear;
mod turned;

use glam::{Vec2, Vec3};
use sim::Random;

use super::{
    face::{Face, on_plan},
    recipe::{Axis, Shape},
};
use polyhedron::Polyhedron;

#[derive(Debug, Clone, Copy)]
pub(super) struct Detail {
    /// 0 is the finest, and 2 the coarsest.
    pub level: usize,
    /// A departure from the true outline that nobody would see.
    pub slack_m: f32,
}

impl Detail {
    fn pick<T: Copy>(self, by_level: [T; 3]) -> T {
        by_level[self.level]
    }

    fn bevel_m(self, finest_m: f32) -> f32 {
        if self.level == 0 || (self.level == 1 && finest_m > self.slack_m * 1.4) {
            finest_m
        } else {
            0.0
        }
    }

    fn sides(self, finest: u32) -> u32 {
        self.pick([finest, (finest * 3 / 5).max(5), (finest * 2 / 5).max(4)]).min(finest)
    }
}

pub(super) fn faces(shape: &Shape, detail: Detail, random: &mut Random) -> Vec<Face> {
    match *shape {
        Shape::Group { .. } => Vec::new(),
        Shape::Box { from, to, bevel_m, taper_m, .. } => {
            let (low, high) = (from.min(to), from.max(to));
            let ring = |y: f32, inset_m: Vec2| {
                let (near, far) = (low + on_plan(inset_m, 0.0), high - on_plan(inset_m, 0.0));
                [(near.x, near.z), (far.x, near.z), (far.x, far.z), (near.x, far.z)]
                    .map(|(x, z)| Vec3::new(x, y, z))
                    .into()
            };
            Polyhedron::over(&[ring(low.y, Vec2::ZERO), ring(high.y, taper_m)])
                .bevelled(detail.bevel_m(bevel_m))
        }
        Shape::Prism { along, span_m, ref outline, bevel_m, .. } => {
            let corner = |at: Vec2, end_m: f32| match along {
                Axis::X => Vec3::new(end_m, at.y, at.x),
                Axis::Y => on_plan(at, end_m),
                Axis::Z => at.extend(end_m),
            };
            let end = |end_m| outline.iter().map(|&at| corner(at, end_m)).collect();
            Polyhedron::over(&span_m.to_array().map(end)).bevelled(detail.bevel_m(bevel_m))
        }
        Shape::Loft { ref plan, ref rings, bevel_m, smooth, .. } => {
            let loft = built::loft(plan, rings, if smooth { detail.pick([1, 1, 2]) } else { 1 });
            if smooth { loft.smoothed() } else { loft.bevelled(detail.bevel_m(bevel_m)) }
        }
        Shape::Lathe { at, along, ref profile, sides, faceted, open, .. } => {
            let profile = turned::simplified(profile, detail.slack_m);
            let sides = if faceted { sides } else { detail.sides(sides) };
            turned::Lathe { at, axis: along.unit(), sides, faceted, open }.turn(&profile)
        }
        Shape::Beam { from, to, size_m, bevel_m, .. } => {
            built::beam(from, to, size_m, detail.bevel_m(bevel_m))
        }
        Shape::Pipe { ref path, radius_m, end_radius_m, sides, .. } => {
            let radii_m = [radius_m, end_radius_m.unwrap_or(radius_m)];
            let ends = [path[0], path[path.len() - 1]];
            let sides = detail.pick([sides, (sides * 3 / 5).max(3), (sides * 2 / 5).max(3)]);
            turned::pipe(if detail.level == 2 { &ends } else { path }, radii_m, sides)
        }
        Shape::Panel { at, size_m, arched, .. } => {
            vec![built::panel(at, size_m, if arched { detail.pick([6, 2, 0]) } else { 0 })]
        }
        Shape::Truss { from, to, width_m, bays, bar_m, .. } => {
            built::truss([from, to], width_m, bays, bar_m, detail)
        }
        Shape::Roof { span_m, ref slope, thickness_m, courses, .. } => {
            built::roof(span_m, slope, thickness_m, detail.pick([courses, 1, 1]), random)
        }
        Shape::Banner { at, size_m, wave_m, .. } => built::banner(at, size_m, wave_m, detail),
        Shape::Rock { at, size_m, facets, squareness, bevel_m, .. } => {
            let kept = detail.pick([facets, facets, facets.min(10)]);
            let bevel_m = detail.pick([bevel_m, 0.0, 0.0]);
            growing::rock(at, size_m, [facets, kept], squareness, random).bevelled(bevel_m)
        }
        Shape::Lump { at, size_m, squareness, rough_m, cells, tufts, .. } => {
            let cells = detail.pick([cells, cells.div_ceil(2), cells.div_ceil(6)]);
            let mut faces = growing::lump(at, size_m, squareness, rough_m, cells, random);
            growing::add_tufts(
                &mut faces,
                detail.pick([tufts, 0, 0]),
                size_m.min_element() * 0.22,
                random,
            );
            faces
        }
        Shape::Foliage { ref clumps, tufts, .. } => growing::foliage(clumps, tufts, detail, random),
        Shape::Boughs { span_m, radius_m, tiers, .. } => {
            growing::boughs(span_m, radius_m, tiers, detail, random)
        }
        Shape::Belt { width_m, thickness_m, ref around, .. } => {
            running_gear::belt(around, width_m, thickness_m, detail)
        }
        Shape::Wheel { at, radius_m, width_m, teeth, .. } => {
            running_gear::wheel(at, radius_m, width_m, teeth, detail)
        }
    }
}
