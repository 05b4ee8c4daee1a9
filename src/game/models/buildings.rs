//! Things with walls. A building's long sides face ±Z.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use sim::Random;

use super::clay::{Clay, Coat, FOOTING_M};

const STONE: Coat = Coat::matt(0xa59d8c);
const PLASTER: Coat = Coat::matt(0xdfd3b8);
const CONCRETE: Coat = Coat::matt(0x92948f);
const TIMBER: Coat = Coat::matt(0x60432c);
const WHITEWASH: Coat = Coat::matt(0xe8e4da);
const GLASS: Coat = Coat::matt(0x26323f);
const TILES: Coat = Coat::matt(0xad5538);
const SLATE: Coat = Coat::matt(0x535b68);

/// Walls with a plinth under a pitched roof. `half` is half the length and depth.
fn gabled(clay: &mut Clay, walls: Coat, roof: Coat, half: Vec2, eaves_m: f32, ridge_m: f32) {
    let (x, z) = (half.x, half.y);
    clay.extruded(
        walls,
        [-x, x],
        &[(-z, 0.0), (-z, eaves_m), (0.0, ridge_m), (z, eaves_m), (z, 0.0)],
    );
    clay.block(STONE.shaded(0.55), [-x - 0.1, FOOTING_M, -z - 0.1], [x + 0.1, 0.7, z + 0.1]);
    let on_slope =
        |out_m: f32, above_m: f32| (out_m, ridge_m - (ridge_m - eaves_m) * out_m / z + above_m);
    clay.mirrored(Vec3::Z, |clay| {
        const COURSES: u32 = 5;
        for course in 0..COURSES {
            let [upper, lower] =
                [course, course + 1].map(|edge| (z + 0.55) * edge as f32 / COURSES as f32);
            let outline = [
                on_slope(upper, 0.0),
                on_slope(upper, 0.16),
                on_slope(lower, 0.26),
                on_slope(lower, 0.0),
            ];
            clay.extruded(
                roof.shaded(1.0 - 0.12 * (course % 2) as f32),
                [-x - 0.45, x + 0.45],
                &outline,
            );
        }
    });
    clay.block(roof.shaded(0.7), [-x - 0.5, ridge_m, -0.2], [x + 0.5, ridge_m + 0.26, 0.2]);
}

/// A window or a door in the wall at `z`, with the middle of its sill at (`x`, `sill_m`).
fn opening(clay: &mut Clay, frame: Coat, pane: Coat, [x, sill_m, z]: [f32; 3], size_m: [f32; 2]) {
    let (half_m, top_m) = (size_m[0] / 2.0, sill_m + size_m[1]);
    clay.block(
        frame,
        [x - half_m - 0.14, sill_m - 0.14, z],
        [x + half_m + 0.14, top_m + 0.14, z + 0.12],
    );
    for side in [-1.0, 1.0] {
        clay.block(pane, [x + side * 0.04, sill_m, z], [x + side * half_m, top_m, z + 0.15]);
    }
}

/// Turns the work so that +Z is each gable end in turn.
fn on_both_ends(clay: &mut Clay, sculpt: impl Fn(&mut Clay)) {
    for turn in [FRAC_PI_2, -FRAC_PI_2] {
        clay.placed(Transform::from_rotation(Quat::from_rotation_y(turn)), &sculpt);
    }
}

pub(super) fn house(clay: &mut Clay) {
    gabled(clay, PLASTER, TILES, Vec2::new(5.0, 3.5), 4.7, 7.7);
    clay.bevelled(STONE, [2.6, 5.0, 0.5], [3.6, 8.7, 1.5], 0.08);
    clay.mirrored(Vec3::Z, |clay| {
        opening(clay, STONE, Coat::matt(0x3f6a62), [0.0, 0.2, 3.5], [1.3, 2.2]);
        for (x, sill_m) in [(-3.0, 1.2), (3.0, 1.2), (-3.0, 3.1), (0.0, 3.1), (3.0, 3.1)] {
            opening(clay, WHITEWASH, GLASS, [x, sill_m, 3.5], [1.1, 1.1]);
        }
        clay.mirrored(Vec3::X, |clay| clay.block(STONE, [4.5, 0.0, 3.0], [5.06, 4.6, 3.56]));
    });
    on_both_ends(clay, |clay| {
        for (x, sill_m) in [(-1.5, 1.3), (1.5, 1.3), (0.0, 4.4)] {
            opening(clay, WHITEWASH, GLASS, [x, sill_m, 5.0], [1.0, 1.2]);
        }
    });
}

pub(super) fn barn(clay: &mut Clay) {
    let boards = Coat::matt(0x94402f);
    gabled(clay, boards, SLATE, Vec2::new(7.0, 4.5), 4.4, 8.2);
    clay.mirrored(Vec3::Z, |clay| {
        for post in -2..=2 {
            let x = post as f32 * 3.43;
            clay.block(WHITEWASH, [x - 0.16, 0.7, 4.3], [x + 0.16, 4.3, 4.58]);
        }
        [-5.1, -1.7, 1.7, 5.1]
            .into_iter()
            .for_each(|x| opening(clay, WHITEWASH, GLASS, [x, 2.4, 4.5], [1.0, 0.8]));
    });
    on_both_ends(clay, |clay| {
        opening(clay, WHITEWASH, boards.shaded(0.6), [0.0, 0.1, 7.0], [4.2, 3.6]);
        opening(clay, WHITEWASH, GLASS, [0.0, 5.0, 7.0], [1.3, 1.3]);
        clay.mirrored(Vec3::X, |clay| {
            clay.beam(WHITEWASH, Vec3::new(0.1, 0.2, 7.12), Vec3::new(2.0, 3.6, 7.12), 0.16)
        });
    });
}

pub(super) fn shed(clay: &mut Clay) {
    let (sheet, rust) = (Coat::matt(0x7d9194), Coat::matt(0x99583a));
    gabled(clay, sheet, rust, Vec2::new(8.0, 5.0), 5.1, 7.2);
    clay.mirrored(Vec3::Z, |clay| {
        for rib in -8..=8 {
            let x = rib as f32 * 0.99;
            clay.block(sheet.shaded(0.72), [x - 0.07, 0.7, 4.9], [x + 0.07, 5.0, 5.08]);
        }
        [-5.4, -1.8, 1.8, 5.4]
            .into_iter()
            .for_each(|x| opening(clay, WHITEWASH, GLASS, [x, 3.2, 5.0], [2.2, 1.0]));
    });
    on_both_ends(clay, |clay| {
        opening(clay, Coat::matt(0xd9a62e), SLATE, [0.0, 0.1, 8.0], [5.4, 4.2])
    });
    for x in [-4.5, 0.0, 4.5] {
        clay.turned(
            CONCRETE,
            [x, 7.2, 0.0],
            Vec3::Y,
            8,
            &[(0.0, 0.35), (0.6, 0.35), (0.62, 0.55), (0.95, 0.05)],
        );
    }
}

pub(super) fn church(clay: &mut Clay) {
    gabled(clay, STONE.shaded(1.15), SLATE, Vec2::new(9.0, 4.5), 6.4, 10.4);
    clay.mirrored(Vec3::Z, |clay| {
        for x in [-5.2, -1.4, 2.4, 6.2] {
            opening(clay, PLASTER, GLASS, [x, 2.2, 4.5], [1.1, 3.0]);
            clay.extruded(
                STONE,
                [x + 1.5, x + 2.3],
                &[(4.4, FOOTING_M), (4.4, 5.6), (4.95, 4.0), (4.95, FOOTING_M)],
            );
        }
    });
    clay.placed(Transform::from_xyz(-11.0, 0.0, 0.0), |clay| {
        clay.block(STONE.shaded(1.15), [-3.0, FOOTING_M, -3.0], [3.0, 17.0, 3.0]);
        for band_m in [0.3, 7.0, 12.0, 16.7] {
            clay.block(STONE.shaded(0.7), [-3.15, band_m, -3.15], [3.15, band_m + 0.4, 3.15]);
        }
        clay.turned(SLATE, [0.0, 17.1, 0.0], Vec3::Y, 4, &[(0.0, 4.6), (1.6, 2.9), (9.5, 0.05)]);
        for quarter in 0..4 {
            clay.placed(
                Transform::from_rotation(Quat::from_rotation_y(quarter as f32 * FRAC_PI_2)),
                |clay| {
                    opening(clay, PLASTER, GLASS, [0.0, 13.1, 3.0], [1.8, 2.6]);
                    opening(clay, PLASTER, TIMBER, [0.0, 0.3, 3.05], [1.9, 3.2]);
                    clay.turned(
                        WHITEWASH,
                        [0.0, 9.8, 3.0],
                        Vec3::Z,
                        12,
                        &[(0.0, 1.1), (0.12, 1.1)],
                    );
                    clay.block(GLASS, [-0.06, 9.75, 3.0], [0.06, 10.7, 3.18]);
                    clay.block(GLASS, [0.0, 9.74, 3.0], [0.6, 9.86, 3.18]);
                },
            );
        }
    });
}

pub(super) fn windmill(clay: &mut Clay) {
    clay.turned(STONE, [0.0; 3], Vec3::Y, 10, &[(FOOTING_M, 3.95), (2.4, 3.9)]);
    clay.turned(WHITEWASH, [0.0; 3], Vec3::Y, 10, &[(2.4, 3.8), (12.6, 2.8)]);
    clay.turned(TIMBER, [0.0; 3], Vec3::Y, 10, &[(12.6, 3.15), (14.0, 2.7), (15.6, 0.2)]);
    clay.mirrored(Vec3::Z, |clay| {
        opening(clay, WHITEWASH, TIMBER, [0.0, 0.1, 3.8], [1.3, 2.1]);
        opening(clay, TIMBER, GLASS, [0.0, 7.0, 3.25], [0.9, 1.2]);
    });
    clay.turned(TIMBER, [0.0, 13.2, -2.4], Vec3::NEG_Z, 6, &[(0.0, 0.45), (1.9, 0.45)]);
    for sail in 0..4 {
        let turn = Quat::from_rotation_z(0.6 + sail as f32 * FRAC_PI_2);
        clay.placed(Transform::from_xyz(0.0, 13.2, -4.0).with_rotation(turn), |clay| {
            clay.block(TIMBER, [-0.14, 0.0, -0.14], [0.14, 9.0, 0.14]);
            clay.block(PLASTER, [0.14, 2.0, -0.04], [2.0, 8.8, 0.04]);
        });
    }
}

pub(super) fn bunker(clay: &mut Clay) {
    clay.bevelled(CONCRETE.shaded(0.8), [-5.5, FOOTING_M, -4.0], [5.5, 2.0, 4.0], 0.35);
    clay.bevelled(GLASS, [-5.1, 1.9, -3.6], [5.1, 2.6, 3.6], 0.3);
    clay.bevelled(CONCRETE, [-5.55, 2.45, -4.05], [5.55, 3.4, 4.05], 0.45);
    clay.mirrored(Vec3::Z, |clay| {
        [-4.5, 0.0, 4.5].into_iter().for_each(|x| {
            clay.block(CONCRETE.shaded(0.8), [x - 0.8, 1.5, 2.4], [x + 0.8, 2.5, 3.85])
        });
    });
    on_both_ends(clay, |clay| {
        opening(clay, Coat::matt(0xd9a62e), SLATE, [0.0, 0.1, 5.45], [1.6, 2.0])
    });
    clay.turned(
        SLATE,
        [3.0, 3.4, 1.2],
        Vec3::Y,
        8,
        &[(0.0, 0.3), (0.7, 0.3), (0.72, 0.5), (0.95, 0.1)],
    );
}

pub(super) fn wall(clay: &mut Clay) {
    let mut random = Random::new(4, 0);
    clay.block(STONE.shaded(0.45), [-3.0, FOOTING_M, -0.38], [3.0, 1.4, 0.38]);
    for (bottom_m, top_m, stones) in [(-0.6, 0.45, 4), (0.48, 1.0, 5), (1.03, 1.6, 4)] {
        let length_m = 6.0 / stones as f32;
        for stone in 0..stones {
            let x = -3.0 + stone as f32 * length_m;
            let (z, coat) = (random.between(0.43, 0.5), STONE.shaded(random.between(0.75, 1.15)));
            clay.bevelled(coat, [x + 0.02, bottom_m, -z], [x + length_m - 0.02, top_m, z], 0.07);
        }
    }
}
