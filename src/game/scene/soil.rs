//! The colour of the ground before roads and cliffs are drawn over it.

use bevy::prelude::*;
use content::Map;
use sim::{Arena, noise, smoothstep};

use super::linear;

/// How far from a wall the sky is still partly hidden.
const SHELTER_M: f32 = 3.0;

pub(super) fn soil_colour(map: &Map, at: Vec2, height_m: f32) -> Vec3 {
    let ground = &map.look.ground;
    let mottle = |layer: u32, size_m: f32| noise(map.seed.wrapping_add(layer), at / size_m);
    let high = smoothstep(-6.0, 8.0, height_m + mottle(1, 45.0) * 6.0);
    let patch = smoothstep(0.2, 0.55, mottle(2, 38.0) * 0.75 + mottle(3, 11.0) * 0.35);
    let dry = linear(ground.low)
        .lerp(linear(ground.high), high)
        .lerp(linear(ground.patches), patch * 0.8);
    let shore =
        map.water_level_m.map_or(0.0, |level_m| smoothstep(level_m + 0.7, level_m + 0.1, height_m));
    dry.lerp(linear(ground.road) * 0.7, shore)
}

/// For each point of the lattice: its colour, and how much of the sky it sees.
pub(crate) fn soil_colours(arena: &Arena) -> Vec<Vec4> {
    let (terrain, lattice) = (&arena.terrain, arena.terrain.lattice);
    let colour = |(index, &height_m): (usize, &f32)| {
        let at = lattice.place(index);
        let around = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
        let mean_m = around.map(|way| terrain.height_m(at + way * 7.0)).iter().sum::<f32>() / 4.0;
        soil_colour(&arena.map, at, height_m)
            .extend((1.0 - (mean_m - height_m) * 0.22).clamp(0.6, 1.08))
    };
    let mut colours: Vec<Vec4> = terrain.heights_m.iter().enumerate().map(colour).collect();
    for prop in &arena.props {
        let (at, reach_m) = (prop.position.xz(), prop.kind.reach_m() * prop.scale + SHELTER_M);
        let most_hidden = (prop.kind.solids()[0].height_m * 0.12).min(0.4);
        for index in lattice.around(at, at, reach_m) {
            let hidden =
                most_hidden * smoothstep(SHELTER_M, 0.0, prop.distance_m(lattice.place(index)));
            colours[index].w = colours[index].w.min(1.08 - hidden);
        }
    }
    colours
}
