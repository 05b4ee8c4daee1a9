//! Things that a builder makes.

use glam::{FloatExt, Vec2, Vec3, Vec4};
use sim::Random;

use super::{
    Detail, Polyhedron,
    turned::{across, pipe},
};
use crate::models::face::{Corner, Face, Mapping, way};

/// Keeps one in `stride` of the plan's corners and of the rings, and the last of each.
pub(super) fn loft(plan: &[Vec2], rings: &[Vec4], stride: usize) -> Polyhedron {
    fn thinned<T: Copy>(all: &[T], stride: usize) -> Vec<T> {
        all[..all.len() - 1].iter().step_by(stride).chain(all.last()).copied().collect()
    }
    let right = thinned(plan, stride);
    let left = right.iter().rev().map(|at| Vec2::new(-at.x, at.y));
    let outline: Vec<Vec2> = right.iter().copied().chain(left).collect();
    let ring = |ring: Vec4| {
        outline.iter().map(|at| Vec3::new(at.x * ring.y, ring.x, at.y * ring.z + ring.w)).collect()
    };
    Polyhedron::over(&thinned(rings, stride).into_iter().map(ring).collect::<Vec<_>>())
}

const SQUARE: [Vec2; 4] =
    [Vec2::new(-0.5, -0.5), Vec2::new(0.5, -0.5), Vec2::new(0.5, 0.5), Vec2::new(-0.5, 0.5)];

pub(super) fn beam(from: Vec3, to: Vec3, size_m: Vec2, bevel_m: f32) -> Vec<Face> {
    let axis = (to - from).normalize_or(Vec3::Y);
    let (right, up) = across(axis);
    let end =
        |at: Vec3| SQUARE.map(|it| at + right * it.x * size_m.x + up * it.y * size_m.y).into();
    let faces = Polyhedron::over(&[end(from), end(to)]).bevelled(bevel_m);
    faces.into_iter().map(|face| face.mapped(Mapping::Along(axis))).collect()
}

/// With `arch_steps`, its top is a half circle.
pub(super) fn panel(at: Vec3, size_m: Vec2, arch_steps: u32) -> Face {
    let mut outline: Vec<Vec2> = SQUARE.map(|corner| corner * size_m).into();
    if arch_steps > 0 {
        let radii_m = Vec2::new(size_m.x, size_m.min_element()) / 2.0;
        let spring = Vec2::Y * (size_m.y / 2.0 - radii_m.y);
        outline.truncate(2);
        outline.extend(
            (0..=arch_steps)
                .map(|step| spring + way(step as f32 / arch_steps as f32 / 2.0) * radii_m),
        );
    }
    Face::flat(&outline.iter().map(|corner| at + corner.extend(0.0)).collect::<Vec<_>>())
}

/// A square lattice girder. Further off its bars are fewer, flatter and thicker.
pub(super) fn truss(
    ends: [Vec3; 2],
    width_m: Vec2,
    bays: u32,
    bar_m: f32,
    detail: Detail,
) -> Vec<Face> {
    let (bays, bar_m) =
        (detail.pick([bays, bays, bays.div_ceil(3)]), bar_m * detail.pick([1.0, 1.1, 1.5]));
    let axis = (ends[1] - ends[0]).normalize_or(Vec3::Y);
    let (right, up) = across(axis);
    let corner = |joint: u32, corner: u32| {
        let along = joint as f32 / bays as f32;
        let aside = SQUARE[corner as usize % 4] * width_m.x.lerp(width_m.y, along);
        ends[0].lerp(ends[1], along) + right * aside.x + up * aside.y
    };
    let mut faces = Vec::new();
    for side in 0..4 {
        let chord = [corner(0, side), corner(bays, side)];
        faces.extend(pipe(&chord, [bar_m * 0.7; 2], detail.pick([4, 4, 3])));
        let outward = (corner(0, side + 1) - corner(0, side)).cross(axis).normalize_or_zero();
        for bay in 0..bays {
            let (from, to) = (corner(bay, side + bay % 2), corner(bay + 1, side + 1 - bay % 2));
            if detail.level == 0 {
                let rung = [corner(bay + 1, side), corner(bay + 1, side + 1)];
                faces.extend(
                    [[from, to], rung].iter().flat_map(|bar| pipe(bar, [bar_m * 0.42; 2], 3)),
                );
                continue;
            }
            let half = (to - from).cross(outward).normalize_or_zero() * bar_m * 0.4;
            let strip = Face::facing(&[from - half, from + half, to + half, to - half], outward);
            faces.extend((detail.level == 1).then(|| strip.clone().reversed()));
            faces.push(strip);
        }
    }
    faces
}

/// Each course laps the one below it, and is laid in stretches that have weathered differently.
pub(super) fn roof(
    span_m: Vec2,
    slope: &[Vec2],
    thickness_m: f32,
    courses: u32,
    random: &mut Random,
) -> Vec<Face> {
    let lap_m = if courses > 1 { thickness_m * 0.45 } else { 0.0 };
    let stretches = if courses > 1 { 5 } else { 1 };
    let x_at = |joint: usize| span_m.x.lerp(span_m.y, joint as f32 / stretches as f32);
    let mut faces = Vec::new();
    for sign in [1.0, -1.0] {
        let point = |x: f32, at: Vec2, above_m: f32| Vec3::new(x, at.y + above_m, at.x * sign);
        let across = |a: Vec2, a_m: f32, b: Vec2, b_m: f32, outward: Vec3| {
            let [from, to] = span_m.to_array();
            Face::facing(
                &[point(from, a, a_m), point(to, a, a_m), point(to, b, b_m), point(from, b, b_m)],
                outward,
            )
        };
        for pair in slope.windows(2) {
            faces.push(across(pair[0], 0.0, pair[1], 0.0, Vec3::NEG_Y).shaded(0.5));
            for course in 0..courses {
                let [top, foot] = [course, course + 1]
                    .map(|it| pair[0].lerp(pair[1], it as f32 / courses as f32));
                let lip_m = thickness_m + lap_m;
                let shades: Vec<f32> = (0..=stretches)
                    .map(|_| 1.0 + random.between(-2.2, 2.2) * lap_m.min(0.1))
                    .collect();
                for joint in 0..stretches {
                    let quad = [
                        (joint, top, thickness_m),
                        (joint + 1, top, thickness_m),
                        (joint + 1, foot, lip_m),
                        (joint, foot, lip_m),
                    ];
                    let normal = across(top, thickness_m, foot, lip_m, Vec3::Y).corners[0].normal;
                    let corners = quad.map(|(joint, at, above_m)| {
                        Corner::new(point(x_at(joint), at, above_m), normal, shades[joint])
                    });
                    faces.push(Face::smooth(corners, Mapping::Flat));
                }
                let is_eaves = course + 1 == courses && pair[1] == slope[slope.len() - 1];
                let under_m = if is_eaves { 0.0 } else { thickness_m };
                faces.push(across(foot, lip_m, foot, under_m, Vec3::Z * sign).shaded(0.7));
                for x in span_m.to_array() {
                    let verge = [
                        point(x, top, 0.0),
                        point(x, top, thickness_m),
                        point(x, foot, lip_m),
                        point(x, foot, 0.0),
                    ];
                    faces.push(
                        Face::facing(&verge, Vec3::X * (x - x_at(0).midpoint(span_m.y)))
                            .shaded(0.8),
                    );
                }
            }
        }
    }
    faces
}

/// Seen from both sides, with a swallow's tail.
pub(super) fn banner(at: Vec3, size_m: Vec2, wave_m: f32, detail: Detail) -> Vec<Face> {
    let (columns, rows) = detail.pick([(14, 4), (7, 2), (3, 2)]);
    let point = |out: f32, down: f32| {
        let out = out * (0.8 + 0.4 * (down - 0.5).abs());
        let ripple = way(out * 1.7 - down * 0.35).y * wave_m * (out * 2.5).min(1.0);
        at + Vec3::new(out * size_m.x, -(down + out * out * 0.14) * size_m.y, ripple)
    };
    let corner = |column: u32, row: u32| {
        let (out, down) = (column as f32 / columns as f32, row as f32 / rows as f32);
        let here = point(out, down);
        let normal = (point(out, down + 0.01) - here).cross(point(out + 0.01, down) - here);
        let uv = Vec2::new(out, down) * size_m;
        Corner { uv, ..Corner::new(here, normal.normalize_or(Vec3::Z), 1.0) }
    };
    let mut faces = Vec::new();
    for (column, row) in (0..columns).flat_map(|column| (0..rows).map(move |row| (column, row))) {
        for half in [[(0, 0), (0, 1), (1, 1)], [(0, 0), (1, 1), (1, 0)]] {
            let face = Face::new(half.map(|(x, y)| corner(column + x, row + y)), Mapping::Given);
            faces.extend([face.clone().reversed(), face]);
        }
    }
    faces
}
