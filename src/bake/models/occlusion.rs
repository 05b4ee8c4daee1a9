//! Ambient occlusion, traced against the finest level and the ground.

use std::{cell::LazyCell, collections::BTreeMap};

use content::baked::{Finish, Model, Surface};
use glam::{Vec3, Vec3Swizzles};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    bvh::Bvh,
    face::{area_of, way},
    nearest::Nearest,
    rest,
};

const RAYS: usize = 24;
/// A large import gets fewer rays for each vertex.
const MOST_RAYS_IN_ALL: usize = 6_000_000;
/// What a ray counts for when it starts inside another shape. If it counted in full, a buried
/// vertex would spread black over the part of its face that shows.
const BURIED: f32 = 0.4;
const DARKEST: f32 = 0.2;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Sample {
    pub at: Vec3,
    pub normal: Vec3,
}

/// All that tracing needs, in an order that does not depend on materials or tints.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Geometry {
    triangles: Vec<[Vec3; 3]>,
    samples: Vec<Sample>,
    /// Nothing further off than this casts any shade.
    reach_m: f32,
    has_ground: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shading {
    /// In the order of their keys.
    samples: Vec<(Sample, u8)>,
}

impl Sample {
    fn key(&self) -> [[u32; 3]; 2] {
        [self.at, self.normal].map(bits)
    }
}

fn bits(vector: Vec3) -> [u32; 3] {
    vector.to_array().map(f32::to_bits)
}

/// The finest level is sampled at its vertices. The others are sampled in the middle of each
/// triangle, because all the corners of a large one may lie in the dark.
fn samples(surface: &Surface, level: usize, joint: Vec3, is_track: bool) -> Vec<Sample> {
    // Either face of a track may be the outer one.
    let sample = |at: Vec3, normal: Vec3| {
        let flip = Vec3::ONE.with_x(if is_track && at.x < 0.0 { -1.0 } else { 1.0 });
        Sample { at: joint + at * flip, normal: normal * flip + 0.0 }
    };
    if level == 0 {
        return surface.vertices.iter().map(|it| sample(it.position, it.normal)).collect();
    }
    let middles = rest::triangles(surface).map(|[a, b, c]| {
        let corners = [a, b, c].map(|it| it.position);
        // A flat triangle lies under the curve that it stands for, so the sample is lifted out.
        let area = area_of(corners);
        let lift = area.normalize_or_zero() * (area.length().sqrt() * 0.15).min(0.6);
        sample(corners.iter().sum::<Vec3>() / 3.0 + lift, a.normal + b.normal + c.normal)
    });
    middles.collect()
}

impl Geometry {
    pub(crate) fn of(model: &Model) -> Self {
        let mut triangles = Vec::new();
        for (joint, surface) in rest::surfaces(model, 0) {
            triangles.extend(rest::triangles(surface).map(|it| it.map(|it| joint + it.position)));
        }
        triangles.sort_unstable_by_key(|triangle| triangle.map(bits));
        let mut all = Vec::new();
        for piece in &model.pieces {
            for (level, lod) in piece.lods.iter().enumerate() {
                let is_track = piece.name == rest::TRACK;
                all.extend(
                    lod.surfaces.iter().flat_map(|it| samples(it, level, piece.at_m, is_track)),
                );
            }
        }
        all.sort_unstable_by_key(Sample::key);
        all.dedup_by_key(|sample| sample.key());
        let (low, high, has_ground) = rest::stance(model);
        let reach_m = (low.distance(high) * 0.16).clamp(0.5, 3.0);
        Self { triangles, samples: all, reach_m, has_ground }
    }
}

pub(crate) fn trace(geometry: &Geometry) -> Shading {
    let Geometry { triangles, samples, reach_m, has_ground } = geometry;
    let bvh = Bvh::new(triangles);
    let count = (MOST_RAYS_IN_ALL / samples.len().max(1)).clamp(6, RAYS);
    // A sunflower's seeds, lifted onto the hemisphere, fall as light does on a matt surface.
    let ray = |index: usize| {
        let share = (index as f32 + 0.5) / count as f32;
        (way(index as f32 * 0.381_966) * (share * 0.94).sqrt()).extend((1.0 - share * 0.94).sqrt())
    };
    let rays: Vec<Vec3> = (0..count).map(ray).collect();
    let openness = |sample: &Sample| {
        let normal = sample.normal.normalize_or(Vec3::Y);
        let (right, up) = normal.any_orthonormal_pair();
        let mut from = sample.at + normal * reach_m * 0.012;
        if *has_ground {
            // A slope lays a footing bare, and it should then look like the foot of the wall.
            from.y = from.y.max(0.04);
        }
        let blocked = |ray: &Vec3| {
            let way = right * ray.x + up * ray.y + normal * ray.z;
            let ground_m = if *has_ground && way.y < 0.0 { from.y / -way.y } else { f32::INFINITY };
            let met = bvh.cast(from, way, reach_m.min(ground_m));
            let far = met.front_m / reach_m;
            if met.is_from_within { BURIED } else { 1.0 - far * far }
        };
        let open = 1.0 - rays.iter().map(blocked).sum::<f32>() / count as f32;
        ((DARKEST + (1.0 - DARKEST) * open) * 255.0).round() as u8
    };
    Shading { samples: samples.par_iter().map(|sample| (*sample, openness(sample))).collect() }
}

/// Where `shading` was traced from some other geometry, each vertex takes the nearest sample.
pub(crate) fn shade(model: &mut Model, shading: &Shading) {
    let nearest = LazyCell::new(|| Nearest::new(shading.samples.clone()));
    let openness = |sample: &Sample| {
        let found = shading.samples.binary_search_by_key(&sample.key(), |it| it.0.key());
        found.map_or_else(|_| nearest.openness(sample), |index| shading.samples[index].1)
    };
    for piece in &mut model.pieces {
        for (level, lod) in piece.lods.iter_mut().enumerate() {
            for surface in &mut lod.surfaces {
                let samples = samples(surface, level, piece.at_m, piece.name == rest::TRACK);
                let mut values: Vec<u8> = samples.iter().map(openness).collect();
                if level > 0 {
                    values = from_triangles(surface, &values);
                }
                surface.vertices.iter_mut().zip(values).for_each(|(it, value)| it.openness = value);
                even_out_wheels(surface);
            }
        }
    }
}

fn from_triangles(surface: &Surface, values: &[u8]) -> Vec<u8> {
    let mut sums = vec![(0.0, 0.0); surface.vertices.len()];
    for (triple, &value) in surface.indices.chunks(3).zip(values) {
        let corners = triple.iter().map(|&index| surface.vertices[index as usize].position);
        let weight = area_of(corners).length() + 1e-9;
        for &index in triple {
            let (sum, total) = &mut sums[index as usize];
            (*sum, *total) = (*sum + f32::from(value) * weight, *total + weight);
        }
    }
    sums.iter()
        .map(|&(sum, total)| if total > 0.0 { (sum / total).round() as u8 } else { u8::MAX })
        .collect()
}

/// A shadow must not turn with its wheel, so every ring of one is shaded alike.
fn even_out_wheels(surface: &mut Surface) {
    let mut rings: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (index, vertex) in surface.vertices.iter().enumerate() {
        if let Finish::Wheel { axle_m, radius_m } = vertex.finish {
            let ring = (vertex.position.yz().distance(axle_m) / radius_m * 3.3) as u32;
            rings.entry((bits(axle_m.extend(0.0)), ring)).or_default().push(index);
        }
    }
    for ring in rings.values() {
        let sum: usize = ring.iter().map(|&it| usize::from(surface.vertices[it].openness)).sum();
        ring.iter().for_each(|&it| surface.vertices[it].openness = (sum / ring.len()) as u8);
    }
}
