//! The terrain's meshes: the map in chunks, and the hills beyond its edge.

use std::ops::RangeInclusive;

use app::{cover, layers_at};
use bevy::{
    asset::RenderAssetUsages,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};
use sim::{Arena, noise, smoothstep};
use stream::Bounds;
use stream_bevy::Patches;

const CHUNK_CELLS: u32 = 32;
/// Each patch of this many cells a side tells streaming which layers show on it.
const PATCH_CELLS: u32 = 4;
/// How far beyond the edge each ring of the outer land lies.
const RINGS_M: [f32; 22] = [
    -6.0, 0.0, 10.0, 24.0, 42.0, 64.0, 90.0, 120.0, 155.0, 195.0, 240.0, 290.0, 345.0, 405.0,
    470.0, 540.0, 620.0, 710.0, 810.0, 930.0, 1100.0, 1400.0,
];
const OUTER_COLUMNS: u32 = 48;

struct Point {
    position: Vec3,
    normal: Vec3,
    /// As `ground.wgsl` takes it.
    cover: Vec4,
}

pub(super) fn sculpt(arena: &Arena) -> Vec<(Mesh, Patches)> {
    let (terrain, lattice) = (&arena.terrain, arena.terrain.lattice);
    let cells = lattice.side() - 1;
    let starts = || (0..cells).step_by(CHUNK_CELLS as usize);
    let chunk = |first: UVec2| {
        grid((cells - first).min(UVec2::splat(CHUNK_CELLS)), |offset| {
            let index = lattice.index(first + offset);
            let at = lattice.place(index);
            Point {
                position: terrain.ground(at),
                normal: slope_normal(at, 2.0, |at| terrain.height_m(at)),
                cover: cover(&arena.map, at, terrain.heights_m[index]).extend(terrain.roads[index]),
            }
        })
    };
    let chunks = starts().flat_map(|y| starts().map(move |x| UVec2::new(x, y))).map(chunk);
    chunks
        .chain([Vec2::Y, Vec2::X, Vec2::NEG_Y, Vec2::NEG_X].map(|way| outer_land(arena, way)))
        .collect()
}

/// The ground anywhere, on the map or off it.
pub(super) fn outer_height_m(arena: &Arena, at: Vec2) -> f32 {
    let beyond_m = at.abs().max_element() - arena.terrain.lattice.half_m();
    let layer = |layer: u32, size_m: f32| noise(arena.map.seed.wrapping_add(layer), at / size_m);
    let ridges = 1.0 - layer(11, 330.0).abs() + layer(12, 120.0) * 0.28 + layer(13, 50.0) * 0.07;
    let hills_m = 8.0 + ridges.max(0.0) * (14.0 + 125.0 * smoothstep(60.0, 800.0, beyond_m));
    arena.terrain.height_m(at).lerp(hills_m, smoothstep(0.0, 130.0, beyond_m))
}

/// One side's fan of it. The first ring is tucked under the map, so no crack shows between them.
fn outer_land(arena: &Arena, outward: Vec2) -> (Mesh, Patches) {
    let half_m = arena.terrain.lattice.half_m();
    grid(UVec2::new(OUTER_COLUMNS, RINGS_M.len() as u32 - 1), |point| {
        let beyond_m = RINGS_M[point.y as usize];
        let across = point.x as f32 / OUTER_COLUMNS as f32 * 2.0 - 1.0;
        let at = (outward - outward.perp() * across) * (half_m + beyond_m);
        let height_m = outer_height_m(arena, at) + beyond_m.min(0.0);
        Point {
            position: Vec3::new(at.x, height_m, at.y),
            normal: slope_normal(at, 12.0, |at| outer_height_m(arena, at)),
            cover: cover(&arena.map, at / 3.0, height_m.min(6.0)).extend(0.0),
        }
    })
}

fn slope_normal(at: Vec2, step_m: f32, height_m: impl Fn(Vec2) -> f32) -> Vec3 {
    let fall_m = |way: Vec2| height_m(at - way * step_m) - height_m(at + way * step_m);
    Vec3::new(fall_m(Vec2::X), step_m * 2.0, fall_m(Vec2::Y)).normalize()
}

/// Each cell is split as the rules split it, so the picture shows exactly what shells hit.
fn grid(cells: UVec2, point: impl Fn(UVec2) -> Point) -> (Mesh, Patches) {
    let points: Vec<Point> = (0..=cells.y)
        .flat_map(|y| (0..=cells.x).map(move |x| UVec2::new(x, y)))
        .map(point)
        .collect();
    let row = cells.x + 1;
    let corners = (0..cells.y).flat_map(|y| (0..cells.x).map(move |x| y * row + x));
    let indices = corners.flat_map(|nw| [nw, nw + row + 1, nw + 1, nw, nw + row, nw + row + 1]);
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_POSITION,
            Vec::from_iter(points.iter().map(|p| p.position)),
        )
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_NORMAL,
            Vec::from_iter(points.iter().map(|p| p.normal)),
        )
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_COLOR,
            Vec::from_iter(points.iter().map(|p| p.cover)),
        )
        .with_inserted_indices(Indices::U16(indices.map(|index| index as u16).collect()));
    (mesh, patches(cells, &points))
}

fn patches(cells: UVec2, points: &[Point]) -> Patches {
    let spans = |count: u32| {
        (0..count).step_by(PATCH_CELLS as usize).map(move |it| it..=(it + PATCH_CELLS).min(count))
    };
    let patches = spans(cells.y).flat_map(|ys| spans(cells.x).map(move |xs| (xs, ys.clone())));
    let patch = |(xs, ys): (RangeInclusive<u32>, RangeInclusive<u32>)| {
        let corners =
            ys.flat_map(|y| xs.clone().map(move |x| &points[(y * (cells.x + 1) + x) as usize]));
        let layers = layers_at(corners.clone().map(|point| (point.cover, point.normal)));
        (Bounds::around(corners.map(|point| point.position)), layers)
    };
    Patches::new(patches.map(patch).collect())
}
