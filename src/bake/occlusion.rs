//! Ambient occlusion of a map's ground: how high the horizon stands around each spot of it.
//!
//! Each tile holds all that can be seen from it and nothing else, so moving a prop changes only the
//! tiles beside it, and changing the light changes none.

use content::{Footprint, PropKind, Toughness, baked::Occlusion};
use glam::{IVec2, Vec2, Vec3Swizzles};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sim::{Arena, smoothstep};

/// A texel is one metre.
const TILE_M: i32 = 128;
const REACH_M: i32 = 20;
const WINDOW_M: i32 = TILE_M + REACH_M * 2;
const DIRECTIONS: usize = 12;
const STEPS_M: [f32; 8] = [1.0, 2.0, 3.0, 4.5, 6.5, 9.0, 13.0, 19.0];
const CROWN_RADIUS_M: f32 = 5.0;
/// Faint, as the shade stays when the tree falls.
const CROWN_SHADE: f32 = 0.3;

/// All that the occlusion depends on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ground {
    side: u32,
    pub(crate) tiles: Vec<Tile>,
}

/// A square of the ground with a margin. Places are in metres from the margin's corner.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tile {
    /// At every other metre, as the rules keep them.
    heights_m: Vec<f32>,
    blocks: Vec<Block>,
    /// With their radii.
    crowns: Vec<(Vec2, f32)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Block {
    centre: Vec2,
    right: Vec2,
    /// A round one has no half sides, and a box no radius.
    half_m: Vec2,
    radius_m: f32,
    top_m: f32,
}

impl Ground {
    /// Cuts a map into tiles, each with what shades it. No ray is cast yet.
    pub fn of(arena: &Arena) -> Self {
        let half_m = arena.terrain.lattice.half_m();
        let side = (half_m * 2.0) as u32;
        let starts = || (0..side as i32).step_by(TILE_M as usize);
        let corners = starts().flat_map(|y| starts().map(move |x| IVec2::new(x, y) - REACH_M));
        Self { side, tiles: corners.map(|it| Tile::of(arena, it.as_vec2() - half_m)).collect() }
    }

    /// For a map that no bake has seen, such as a host's.
    pub fn occlusion(&self) -> Occlusion {
        self.assemble(&self.tiles.par_iter().map(Tile::openness).collect::<Vec<_>>())
    }

    pub(crate) fn assemble(&self, tiles: &[Vec<u8>]) -> Occlusion {
        let (side, tile) = (self.side as usize, TILE_M as usize);
        let texel = |index: usize| {
            let (x, y) = (index % side, index / side);
            tiles[y / tile * side.div_ceil(tile) + x / tile][y % tile * tile + x % tile]
        };
        Occlusion { side: self.side, openness: (0..side * side).map(texel).collect() }
    }
}

const POINTS: i32 = WINDOW_M / 2 + 1;

impl Tile {
    fn of(arena: &Arena, corner: Vec2) -> Self {
        let point = |index: i32| IVec2::new(index % POINTS, index / POINTS).as_vec2() * 2.0;
        let heights_m = (0..POINTS * POINTS).map(|it| arena.terrain.height_m(corner + point(it)));
        let mut tile =
            Self { heights_m: heights_m.collect(), blocks: Vec::new(), crowns: Vec::new() };
        for prop in &arena.props {
            let at = prop.position.xz() - corner;
            let reach_m = prop.kind.reach_m().max(CROWN_RADIUS_M) * prop.scale;
            if (at - WINDOW_M as f32 / 2.0).abs().max_element() > WINDOW_M as f32 / 2.0 + reach_m {
                continue;
            }
            if matches!(prop.kind, PropKind::Tree | PropKind::Pine) {
                tile.crowns.push((at, CROWN_RADIUS_M * prop.scale));
            } else if prop.kind.toughness() == Toughness::Solid {
                let right = Vec2::new(libm::cosf(prop.yaw), -libm::sinf(prop.yaw));
                tile.blocks.extend(prop.kind.solids().iter().map(|solid| {
                    let (half_m, radius_m) = match solid.footprint {
                        Footprint::Round { radius_m } => (Vec2::ZERO, radius_m * prop.scale),
                        Footprint::Box { half_m } => (half_m * prop.scale, 0.0),
                    };
                    let centre = at + right.rotate(solid.offset_m * prop.scale);
                    let top_m = prop.position.y + solid.height_m * prop.scale;
                    Block { centre, right, half_m, radius_m, top_m }
                }));
            }
        }
        tile
    }

    pub(crate) fn openness(&self) -> Vec<u8> {
        let ground_m: Vec<f32> =
            (0..WINDOW_M * WINDOW_M).map(|it| self.height_m(middle(it))).collect();
        let mut tops_m = ground_m.clone();
        for block in &self.blocks {
            for index in around(block.centre, block.half_m.length() + block.radius_m + 1.0) {
                let offset = middle(index) - block.centre;
                let local = Vec2::new(offset.dot(block.right), offset.dot(block.right.perp()));
                let outside_m =
                    (local.abs() - block.half_m).max(Vec2::ZERO).length() - block.radius_m;
                // A soft edge, or a wall that runs aslant would show the texels as steps.
                let (covered, index) = (smoothstep(0.9, -0.1, outside_m), index as usize);
                tops_m[index] = tops_m[index]
                    .max(ground_m[index] + (block.top_m - ground_m[index]) * covered * covered);
            }
        }
        let mut light = vec![1.0; ground_m.len()];
        for &(centre, radius_m) in &self.crowns {
            for index in around(centre, radius_m) {
                let under = smoothstep(radius_m, 0.0, middle(index).distance(centre));
                light[index as usize] *= 1.0 - CROWN_SHADE * under;
            }
        }

        let rays: [[(IVec2, f32); STEPS_M.len()]; DIRECTIONS] = std::array::from_fn(|direction| {
            let angle = (direction as f32 + 0.5) * std::f32::consts::TAU / DIRECTIONS as f32;
            let way = Vec2::new(libm::cosf(angle), libm::sinf(angle));
            STEPS_M
                .map(|step_m| (way * step_m).round())
                .map(|it| (it.as_ivec2(), it.length_recip()))
        });
        let texel = |texel: i32| {
            let index = (texel / TILE_M + REACH_M) * WINDOW_M + texel % TILE_M + REACH_M;
            let at = |heights: &[f32], step: IVec2| {
                heights[(index + step.y * WINDOW_M + step.x) as usize]
            };
            let rise = |step: IVec2| (at(&ground_m, step) - at(&ground_m, -step)) / 2.0;
            let (own_m, slope) =
                (at(&ground_m, IVec2::ZERO), Vec2::new(rise(IVec2::X), rise(IVec2::Y)));
            let hidden = rays.iter().map(|ray| {
                // A hillside is not shaded by the rest of itself, and a cliff's top not by its fall.
                let tangent = |&(step, per_m): &(IVec2, f32)| {
                    (at(&tops_m, step) - own_m - slope.dot(step.as_vec2()).max(0.0)) * per_m
                };
                let horizon = ray.iter().map(tangent).fold(0.0, f32::max);
                horizon / (1.0 + horizon * horizon).sqrt()
            });
            let open = 1.0 - hidden.sum::<f32>() / DIRECTIONS as f32;
            (open * light[index as usize] * 255.0).round() as u8
        };
        (0..TILE_M * TILE_M).map(texel).collect()
    }

    fn height_m(&self, at: Vec2) -> f32 {
        let (corner, part) = ((at / 2.0).as_ivec2(), (at / 2.0).fract());
        let row = |y: i32| {
            let [west, east] =
                [0, 1].map(|x| self.heights_m[((corner.y + y) * POINTS + corner.x + x) as usize]);
            west + (east - west) * part.x
        };
        row(0) + (row(1) - row(0)) * part.y
    }
}

/// Of a texel of the window.
fn middle(index: i32) -> Vec2 {
    IVec2::new(index % WINDOW_M, index / WINDOW_M).as_vec2() + 0.5
}

fn around(centre: Vec2, reach_m: f32) -> impl Iterator<Item = i32> {
    let first = (centre - reach_m).as_ivec2().max(IVec2::ZERO);
    let last = (centre + reach_m).as_ivec2().min(IVec2::splat(WINDOW_M - 1));
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| y * WINDOW_M + x))
}
