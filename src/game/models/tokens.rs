//! The things that the rules give a meaning: gates, flags and pads.

use bevy::prelude::*;
use content::{Colour, PadKind};
use sim::PlacedGate;

use super::clay::{Clay, Coat, FOOTING_M, Finish};
use crate::ui::pad_colour;

const IRON: Coat = Coat::matt(0x40444b);
const YELLOW: Coat = Coat::matt(0xdba528);

pub(super) fn gate_post(clay: &mut Clay) {
    let (half_m, top_m) = (PlacedGate::POST_WIDTH_M / 2.0, PlacedGate::POST_HEIGHT_M);
    clay.bevelled(
        Coat::matt(0x92948f),
        [-half_m, FOOTING_M, -half_m],
        [half_m, top_m, half_m],
        0.18,
    );
    clay.bevelled(
        YELLOW,
        [-half_m - 0.04, 3.2, -half_m - 0.04],
        [half_m + 0.04, 3.8, half_m + 0.04],
        0.16,
    );
    let lamp = Coat::new(Finish::Lamp, Colour::hex(0xffb23c));
    clay.turned(lamp, [0.0, top_m, 0.0], Vec3::Y, 8, &[(0.0, 0.28), (0.4, 0.24)]);
}

pub(super) fn gate_leaf(clay: &mut Clay) {
    let (z, top_m) = (PlacedGate::LEAF_THICKNESS_M / 2.0, PlacedGate::LEAF_HEIGHT_M);
    clay.block(Coat::matt(0x66707a), [-0.5, FOOTING_M, -z * 0.7], [0.5, top_m - 0.1, z * 0.7]);
    for panel in 0..12 {
        let x = panel as f32 / 12.0 - 0.5;
        clay.block([YELLOW, IRON][panel % 2], [x, top_m - 0.6, -z], [x + 1.0 / 12.0, top_m, z]);
        clay.block(IRON, [x + 0.035, 0.0, -z * 0.9], [x + 0.048, top_m - 0.6, z * 0.9]);
    }
}

pub(super) fn flag(clay: &mut Clay) {
    clay.turned(Coat::matt(0xd8d8d2), [0.0; 3], Vec3::Y, 6, &[(-0.5, 0.12), (8.0, 0.08)]);
    clay.turned(YELLOW, [0.0, 8.0, 0.0], Vec3::Y, 6, &[(0.0, 0.08), (0.18, 0.22), (0.45, 0.02)]);
    let fold = |step: usize| -> Vec<Vec3> {
        let (x, droop_m) = (step as f32 * 0.6, step as f32 * 0.05);
        let z = (step as f32 * 1.3).sin() * 0.22;
        [(5.5, -0.03), (5.5, 0.03), (7.9 - droop_m, 0.03), (7.9 - droop_m, -0.03)]
            .map(|(y, side_m)| Vec3::new(x, y - droop_m * 0.3, z + side_m))
            .into()
    };
    clay.loft(
        Coat::new(Finish::Team, Colour::hex(0xffffff)).shaded(1.3),
        &(0..7).map(fold).collect::<Vec<_>>(),
    );
}

pub(super) fn pad(clay: &mut Clay, kind: PadKind) {
    let mut turn =
        |coat: Coat, steps: &[(f32, f32)]| clay.turned(coat, [0.0; 3], Vec3::Y, 16, steps);
    turn(IRON, &[(-0.8, 3.9), (0.14, 3.1)]);
    turn(Coat::new(Finish::Lamp, pad_colour(kind)), &[(0.1, 2.8), (0.17, 2.75)]);
    turn(IRON.shaded(1.5), &[(0.1, 2.45), (0.2, 2.4)]);
}

pub(super) fn pickup(clay: &mut Clay, kind: PadKind) {
    let lamp = Coat::new(Finish::Lamp, pad_colour(kind));
    match kind {
        PadKind::Repair => {
            clay.block(lamp, [-1.1, -0.36, -0.3], [1.1, 0.36, 0.3]);
            clay.block(lamp, [-0.36, -1.1, -0.29], [0.36, 1.1, 0.29]);
        }
        PadKind::Speed => clay.mirrored(Vec3::Z, |clay| {
            for y in [-0.9, 0.0] {
                clay.extruded(
                    lamp,
                    [-0.25, 0.25],
                    &[(0.0, y + 1.1), (1.0, y + 0.35), (1.0, y - 0.2), (0.0, y + 0.55)],
                );
            }
        }),
        PadKind::Reload => {
            for x in [-0.7, 0.0, 0.7] {
                clay.turned(
                    lamp,
                    [x, -1.0, 0.0],
                    Vec3::Y,
                    8,
                    &[(0.0, 0.28), (1.3, 0.28), (1.7, 0.18), (2.1, 0.02)],
                );
            }
        }
    }
}
