//! Generates the ground from a map's text.
//!
//! Every peer and every replay must get the same ground from the same text. So this uses only
//! arithmetic that IEEE 754 fixes, tests pin its output, and a change needs a new map version.

use content::{FileError, Map, Shape, Source};
use glam::Vec2;

use super::{effort::Effort, lattice::Lattice, terrain::Terrain};
use crate::{
    geometry::{nearest_along, smoothstep},
    random::noise,
};

/// A bank along the edge shows the player where the map ends.
const RIM_WIDTH_M: f32 = 12.0;
const RIM_HEIGHT_M: f32 = 9.0;
const RAMP_SHOULDER_M: f32 = 7.0;
const RIVER_BANK_M: f32 = 16.0;
const RIVER_DEPTH_M: f32 = 2.6;
const FORD_DEPTH_M: f32 = 0.45;
const FORD_RADIUS_M: f32 = 15.0;

pub(super) fn generate(
    map: &Map,
    source: &Source,
    effort: &mut Effort,
) -> Result<Terrain, FileError> {
    let lattice = Lattice::covering(map.size_m);
    let mut site = Site { map, lattice, effort, heights_m: vec![0.0; lattice.point_count()] };
    for (layer, roughness) in (0..).zip(&map.roughness) {
        site.raise(|at| roughness.height_m * fair_noise(map, layer, at / roughness.wavelength_m));
    }
    let is_river = |shape: &Shape| matches!(shape, Shape::River { .. });
    site.build_all(source, |shape| !is_river(shape))?;
    site.raise(|at| {
        let inside_m = lattice.half_m() - at.abs().max_element();
        if inside_m >= RIM_WIDTH_M {
            return 0.0;
        }
        let unevenness = 1.0 + 0.35 * fair_noise(map, 100, at / 23.0);
        RIM_HEIGHT_M * unevenness * smoothstep(RIM_WIDTH_M, 0.0, inside_m)
    });
    // Rivers come last, so that they cut through the rim and flow on.
    site.build_all(source, is_river)?;

    let mut roads = vec![0.0_f32; lattice.point_count()];
    for (index, road) in map.roads.iter().enumerate() {
        let half_m = road.width_m / 2.0;
        for near in site.near_path(&road.path, half_m + 2.0) {
            let share = smoothstep(half_m + 2.0, half_m - 2.0, near.distance_m);
            roads[near.index] = roads[near.index].max(share);
        }
        site.effort.check(source, "roads", index)?;
    }
    Ok(Terrain::new(lattice, site.heights_m, roads, map.water_level_m))
}

/// Noise that is the same for both teams of a mirrored map.
fn fair_noise(map: &Map, layer: u32, at: Vec2) -> f32 {
    let seed = map.seed.wrapping_mul(257).wrapping_add(layer);
    if map.mirrored { (noise(seed, at) + noise(seed, -at)) * 0.7 } else { noise(seed, at) }
}

struct Site<'a> {
    map: &'a Map,
    lattice: Lattice,
    effort: &'a mut Effort,
    heights_m: Vec<f32>,
}

/// A point of the lattice, and where the nearest piece of a path passes it.
struct Near {
    index: usize,
    distance_m: f32,
    along: f32,
}

impl Site<'_> {
    fn raise(&mut self, by_m: impl Fn(Vec2) -> f32) {
        for (index, height_m) in self.heights_m.iter_mut().enumerate() {
            *height_m += by_m(self.lattice.place(index));
        }
    }

    fn build_all(
        &mut self,
        source: &Source,
        is_due: impl Fn(&Shape) -> bool,
    ) -> Result<(), FileError> {
        let shapes = &self.map.shapes;
        for (index, shape) in shapes.iter().enumerate().filter(|(_, shape)| is_due(shape)) {
            self.build(shape);
            self.effort.check(source, "shapes", index)?;
        }
        Ok(())
    }

    fn build(&mut self, shape: &Shape) {
        match *shape {
            Shape::Hill { at, radius_m, height_m } => self.heap(&[at], radius_m, height_m),
            Shape::Ridge { ref path, width_m, height_m } => {
                self.heap(path, width_m / 2.0, height_m)
            }
            Shape::Terrace { ref path, radius_m, level_m, edge_m } => {
                let wobble_m = (radius_m * 0.15).min(3.5);
                for near in self.near_path(path, radius_m + edge_m + wobble_m * 1.5) {
                    let wobble = fair_noise(self.map, 101, self.lattice.place(near.index) / 17.0);
                    let distance_m = near.distance_m + wobble * wobble_m;
                    self.level(
                        near.index,
                        level_m,
                        smoothstep(radius_m + edge_m, radius_m, distance_m),
                    );
                }
            }
            Shape::Ramp { from, to, width_m } => {
                let [start_m, end_m] =
                    [from, to].map(|at| self.heights_m[self.lattice.nearest(at)]);
                let reach_m = width_m / 2.0 + RAMP_SHOULDER_M;
                for near in self.near_path(&[from, to], reach_m) {
                    let share = smoothstep(reach_m, width_m / 2.0, near.distance_m);
                    self.level(near.index, start_m + (end_m - start_m) * near.along, share);
                }
            }
            Shape::River { ref path, width_m, ref fords } => self.dig_river(path, width_m, fords),
        }
    }

    fn heap(&mut self, path: &[Vec2], reach_m: f32, height_m: f32) {
        for near in self.near_path(path, reach_m) {
            self.heights_m[near.index] += height_m * smoothstep(reach_m, 0.0, near.distance_m);
        }
    }

    fn level(&mut self, index: usize, level_m: f32, share: f32) {
        self.heights_m[index] += (level_m - self.heights_m[index]) * share;
    }

    fn dig_river(&mut self, path: &[Vec2], width_m: f32, fords: &[Vec2]) {
        let water_m = self.map.water_level_m.unwrap_or_default();
        let reach_m = width_m / 2.0 + RIVER_BANK_M;
        for near in self.near_path(path, reach_m) {
            let at = self.lattice.place(near.index);
            let to_ford_m = fords
                .iter()
                .flat_map(|&ford| super::signs(self.map).map(move |sign| at.distance(ford * sign)))
                .fold(f32::MAX, f32::min);
            let deep = smoothstep(FORD_RADIUS_M, FORD_RADIUS_M + 12.0, to_ford_m);
            let bed_m = water_m - FORD_DEPTH_M - (RIVER_DEPTH_M - FORD_DEPTH_M) * deep;
            self.level(near.index, bed_m, smoothstep(reach_m, width_m * 0.25, near.distance_m));
        }
    }

    /// Each point within reach, once. A mirrored map's second copy counts as more of the same
    /// path, so that a shape at the centre is not built twice. There are none if to look
    /// would be too much effort.
    fn near_path(&mut self, path: &[Vec2], reach_m: f32) -> Vec<Near> {
        let piece = |piece: usize| (path[piece], path[(piece + 1) % path.len()]);
        let pieces = (0..path.len().max(2) - 1).map(piece);
        let points = pieces.clone().map(|(from, to)| self.lattice.count_around(from, to, reach_m));
        let steps = points.sum::<usize>() * super::signs(self.map).count();
        if !self.effort.spend(steps) {
            return Vec::new();
        }
        let mut found: Vec<Near> = Vec::new();
        let mut slots = vec![0_u32; self.lattice.point_count()];
        for sign in super::signs(self.map) {
            for (from, to) in pieces.clone() {
                let (from, to) = (from * sign, to * sign);
                for index in self.lattice.around(from, to, reach_m) {
                    let at = self.lattice.place(index);
                    let along = nearest_along(from, to, at);
                    let distance_m = (from + (to - from) * along).distance(at);
                    let near = Near { index, distance_m, along };
                    match slots[index].checked_sub(1).map(|slot| &mut found[slot as usize]) {
                        Some(known) if distance_m < known.distance_m => *known = near,
                        None if distance_m < reach_m => {
                            found.push(near);
                            slots[index] = found.len() as u32;
                        }
                        _ => {}
                    }
                }
            }
        }
        found
    }
}
