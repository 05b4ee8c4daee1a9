//! Machines, tanks of the other kind, and yard clutter.

use bevy::prelude::*;
use content::Colour;

use super::clay::{Clay, Coat, FOOTING_M, Finish};

const YELLOW: Coat = Coat::matt(0xdba528);
const RED: Coat = Coat::matt(0xb5392c);
const WHITE: Coat = Coat::matt(0xdfe0dc);
const ZINC: Coat = Coat::matt(0xa9b0b3);
const IRON: Coat = Coat::matt(0x40444b);
const CONCRETE: Coat = Coat::matt(0x92948f);
const PLANKS: Coat = Coat::matt(0xa97f4c);
const BEACON: Coat = Coat::new(Finish::Lamp, Colour::hex(0xff3b28));

/// A square lattice girder from one point to another, in bays of alternating coats.
fn truss(clay: &mut Clay, coats: [Coat; 2], from: Vec3, to: Vec3, widths_m: [f32; 2], bays: u32) {
    let turn = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize());
    let corner = |joint: u32, corner: usize| {
        let along = joint as f32 / bays as f32;
        let [x, z] = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]][corner % 4];
        from.lerp(to, along) + turn * Vec3::new(x, 0.0, z) * widths_m[0].lerp(widths_m[1], along)
    };
    for bay in 0..bays {
        let coat = coats[bay as usize / 2 % 2];
        for side in 0..4 {
            let zig = bay as usize % 2;
            clay.beam(coat, corner(bay, side), corner(bay + 1, side), 0.24);
            clay.beam(coat, corner(bay, side + zig), corner(bay + 1, side + 1 - zig), 0.15);
        }
    }
}

pub(super) fn container(clay: &mut Clay) {
    let paint = Coat::matt(0x3f7d6c);
    clay.block(IRON, [-3.4, FOOTING_M, -1.3], [3.4, 0.2, 1.3]);
    clay.block(paint.shaded(0.7), [-3.42, 0.1, -1.3], [3.42, 2.84, 1.3]);
    for rib in -6..=6 {
        let x = rib as f32 * 0.49;
        clay.block(paint, [x - 0.13, 0.2, -1.38], [x + 0.13, 2.88, 1.38]);
    }
    clay.mirrored(Vec3::X, |clay| {
        clay.mirrored(Vec3::Z, |clay| {
            clay.block(paint, [3.28, 0.0, 1.18], [3.5, 2.9, 1.4]);
            clay.block(paint, [0.0, 2.7, 1.2], [3.5, 2.9, 1.4]);
            clay.block(ZINC, [3.42, 0.2, 0.3], [3.5, 2.7, 0.38]);
        });
    });
    clay.block(WHITE, [1.4, 1.7, -1.41], [2.9, 2.3, 1.41]);
}

pub(super) fn silo(clay: &mut Clay) {
    let mut turn =
        |coat: Coat, steps: &[(f32, f32)]| clay.turned(coat, [0.0; 3], Vec3::Y, 16, steps);
    turn(CONCRETE.shaded(0.7), &[(FOOTING_M, 3.7), (1.0, 3.7)]);
    turn(ZINC, &[(1.0, 3.55), (13.2, 3.55)]);
    turn(RED, &[(10.2, 3.58), (11.6, 3.58)]);
    turn(ZINC.shaded(0.75), &[(13.2, 3.75), (15.2, 0.7), (15.8, 0.7)]);
    for hoop_m in [3.2, 5.5, 7.8] {
        turn(ZINC.shaded(0.55), &[(hoop_m, 3.62), (hoop_m + 0.16, 3.62)]);
    }
    clay.mirrored(Vec3::X, |clay| clay.block(IRON, [0.3, 0.0, 3.5], [0.38, 13.6, 3.72]));
    (1..17).for_each(|rung| {
        clay.block(IRON, [-0.3, rung as f32 * 0.8, 3.62], [0.3, rung as f32 * 0.8 + 0.08, 3.7])
    });
}

pub(super) fn conveyor(clay: &mut Clay) {
    let sheet = Coat::matt(0x99583a);
    for (x, top_m) in [(-13.0, 5.5), (13.0, 13.0)] {
        clay.block(CONCRETE, [x - 2.0, FOOTING_M, -2.0], [x + 2.0, top_m - 3.0, 2.0]);
        clay.bevelled(sheet, [x - 2.15, top_m - 3.0, -2.15], [x + 2.15, top_m, 2.15], 0.12);
        clay.bevelled(IRON, [x - 2.4, top_m, -2.4], [x + 2.4, top_m + 0.3, 2.4], 0.15);
        clay.block(IRON, [x - 1.0, top_m - 1.9, -2.2], [x + 1.0, top_m - 1.0, 2.2]);
    }
    let (low, high) = (Vec3::new(-11.5, 5.2, 0.0), Vec3::new(11.5, 11.8, 0.0));
    truss(clay, [YELLOW; 2], low, high, [1.7; 2], 10);
    clay.beam(IRON, low, high, 1.0);
}

pub(super) fn crane(clay: &mut Clay) {
    clay.bevelled(CONCRETE, [-3.0, FOOTING_M, -3.0], [3.0, 3.0, 3.0], 0.3);
    truss(clay, [YELLOW; 2], Vec3::Y * 3.0, Vec3::Y * 24.0, [2.0; 2], 9);
    clay.block(IRON, [-0.6, 3.0, -0.6], [0.6, 22.0, 0.6]);
    truss(
        clay,
        [YELLOW; 2],
        Vec3::new(-7.0, 24.4, 0.0),
        Vec3::new(21.0, 24.4, 0.0),
        [1.6, 0.9],
        14,
    );
    clay.bevelled(WHITE, [0.6, 21.2, -1.2], [3.0, 23.6, 1.2], 0.2);
    clay.block(IRON, [1.4, 22.2, -1.24], [3.04, 23.1, 1.24]);
    clay.bevelled(CONCRETE, [-7.4, 22.0, -1.1], [-4.6, 25.0, 1.1], 0.15);
    let (peak, hook) = (Vec3::Y * 29.0, Vec3::new(16.0, 13.0, 0.0));
    clay.beam(YELLOW, Vec3::Y * 24.0, peak, 0.5);
    for (from, to) in [
        (peak, Vec3::new(15.0, 25.0, 0.0)),
        (peak, Vec3::new(-6.0, 25.0, 0.0)),
        (hook, hook.with_y(24.0)),
    ] {
        clay.beam(IRON, from, to, 0.12);
    }
    clay.bevelled(RED, [15.6, 12.0, -0.3], [16.4, 13.2, 0.3], 0.15);
}

pub(super) fn radar(clay: &mut Clay) {
    let mut turn =
        |coat: Coat, steps: &[(f32, f32)]| clay.turned(coat, [0.0; 3], Vec3::Y, 12, steps);
    turn(CONCRETE, &[(FOOTING_M, 7.1), (8.2, 6.9)]);
    turn(IRON, &[(5.2, 7.0), (6.3, 6.98)]);
    turn(RED, &[(7.4, 7.05), (8.2, 7.05)]);
    turn(IRON, &[(8.2, 7.6), (8.7, 7.6)]);
    let dome = |step: usize| {
        let (sin, cos) = (-0.72 + step as f32 * 0.285).sin_cos();
        (12.5 + sin * 5.9, cos * 5.9)
    };
    turn(WHITE, &(0..=8).map(dome).collect::<Vec<_>>());
    turn(BEACON, &[(18.3, 0.3), (19.1, 0.3)]);
    clay.block(IRON, [-1.3, 0.0, -7.0], [1.3, 3.0, 7.0]);
}

pub(super) fn mast(clay: &mut Clay) {
    clay.bevelled(CONCRETE, [-2.0, FOOTING_M, -2.0], [2.0, 1.5, 2.0], 0.2);
    truss(clay, [RED, WHITE], Vec3::Y * 1.5, Vec3::Y * 30.0, [1.9, 0.7], 14);
    clay.turned(BEACON, [0.0, 30.0, 0.0], Vec3::Y, 6, &[(0.0, 0.35), (0.8, 0.35)]);
    for (height_m, way) in [(21.0, Vec3::X), (25.0, Vec3::NEG_Z)] {
        clay.turned(WHITE, [0.0, height_m, 0.0], way, 10, &[(0.5, 0.3), (1.1, 1.3), (1.4, 1.3)]);
    }
}

pub(super) fn fence(clay: &mut Clay) {
    for x in [-1.9, 0.0, 1.9] {
        clay.block(PLANKS.shaded(0.55), [x - 0.1, -0.6, -0.1], [x + 0.1, 1.4, 0.1]);
    }
    for height_m in [0.45, 1.0] {
        clay.block(PLANKS, [-2.0, height_m, 0.05], [2.0, height_m + 0.2, 0.15]);
    }
}

pub(super) fn wooden_crate(clay: &mut Clay) {
    clay.block(PLANKS, [-0.88, -0.4, -0.88], [0.88, 1.84, 0.88]);
    for quarter in 0..4 {
        clay.placed(
            Transform::from_rotation(Quat::from_rotation_y(
                quarter as f32 * std::f32::consts::FRAC_PI_2,
            )),
            |clay| {
                let batten = PLANKS.shaded(0.55);
                clay.block(batten, [0.72, -0.4, 0.72], [0.95, 1.9, 0.95]);
                [0.0, 1.68]
                    .into_iter()
                    .for_each(|y| clay.block(batten, [-0.72, y, 0.72], [0.72, y + 0.22, 0.95]));
                clay.beam(batten, Vec3::new(-0.75, 0.2, 0.84), Vec3::new(0.75, 1.7, 0.84), 0.18);
            },
        );
    }
}
