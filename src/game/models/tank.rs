//! The three tanks, fitted to the boxes in their specs.

use std::f32::consts::TAU;

use bevy::prelude::*;
use content::{Class, Colour, Dimensions, TankSpec};

use super::clay::{Clay, Coat, Finish, circle, rectangle};

pub(crate) const TRACK_LINK_M: f32 = 0.42;
const TRACK_WIDTH_SHARE: f32 = 0.2;
const TRACK_HEIGHT_SHARE: f32 = 0.56;

const BODY: Coat = Coat::new(Finish::Team, Colour::hex(0xbdbdbd));
const TRIM: Coat = BODY.shaded(0.5);
const STEEL: Coat = Coat::matt(0x474b52);
const SOOT: Coat = Coat::matt(0x1d1f23);
const CANVAS: Coat = Coat::matt(0x9c9170);
const STRIPE: Coat = Coat::matt(0xe9e5d8);
const LINKS: Coat = Coat::new(Finish::Track, Colour::hex(0x45423f));
const SPOKES: Coat = Coat::new(Finish::Track, Colour::hex(0x6d727a));
const HEADLAMP: Coat = Coat::new(Finish::Lamp, Colour::hex(0xffeeb8));
const TAIL_LAMP: Coat = Coat::new(Finish::Lamp, Colour::hex(0xc2281c));

/// From the middle of the hull to the middle of a track.
pub(crate) fn track_offset_m(spec: &TankSpec) -> f32 {
    spec.hull.width_m * (0.485 - TRACK_WIDTH_SHARE / 2.0)
}

/// Half the width, the whole height, and half the length.
fn extents(size: Dimensions) -> (f32, f32, f32) {
    (size.width_m / 2.0, size.height_m, size.length_m / 2.0)
}

pub(super) fn hull(clay: &mut Clay, class: Class, spec: &TankSpec) {
    let (w, h, l) = extents(spec.hull);
    let fender = h * (TRACK_HEIGHT_SHARE + 0.04);
    let glacis = [0.5, 0.42, 0.26][class as usize] * l;
    let tub = [(-l * 0.98, fender), (-l * 0.72, h * 0.2), (l * 0.82, h * 0.2), (l * 0.96, fender)];
    clay.extruded(TRIM, [-w * 0.58, w * 0.58], &tub);
    let deck = |height_m: f32, inset_m: f32, front_m: f32, back_m: f32| {
        let size_m = Vec2::new((w - inset_m) * 2.0, l * 2.0 - front_m - back_m);
        rectangle(Vec3::new(0.0, height_m, (front_m - back_m) / 2.0), size_m, 0.22)
    };
    clay.loft(
        BODY,
        &[
            deck(fender, 0.1, 0.04, 0.08),
            deck(fender + 0.12, 0.08, 0.04, 0.05),
            deck(h - 0.07, w * 0.17, glacis, 0.28),
            deck(h, w * 0.17 + 0.1, glacis + 0.3, 0.4),
        ],
    );

    clay.block(SOOT, [-w * 0.52, h, l * 0.56], [w * 0.52, h + 0.02, l * 0.8]);
    for slat in 0..4 {
        let z = l * (0.575 + slat as f32 * 0.06);
        clay.block(TRIM, [-w * 0.52, h, z], [w * 0.52, h + 0.05, z + l * 0.028]);
    }
    clay.bevelled(
        TRIM,
        [-w * 0.55, h - 0.2, glacis - l - 0.05],
        [-w * 0.15, h + 0.07, glacis - l + 0.55],
        0.06,
    );
    clay.mirrored(Vec3::X, |clay| {
        let guard = [
            (-l - 0.04, fender - 0.26),
            (-l * 0.88, fender + 0.04),
            (l * 0.92, fender + 0.04),
            (l + 0.04, fender - 0.2),
            (l * 0.9, fender - 0.04),
            (-l * 0.86, fender - 0.04),
        ];
        clay.extruded(TRIM, [w * 0.56, w], &guard);
        clay.turned(
            STEEL,
            [w * 0.62, fender + 0.3, -l * 0.93],
            Vec3::Z,
            8,
            &[(0.0, 0.15), (0.5, 0.12)],
        );
        clay.turned(
            HEADLAMP,
            [w * 0.62, fender + 0.3, -l * 0.93],
            Vec3::NEG_Z,
            8,
            &[(0.0, 0.12), (0.04, 0.08)],
        );
        clay.block(
            TAIL_LAMP,
            [w * 0.62, fender + 0.16, l - 0.2],
            [w * 0.76, fender + 0.26, l - 0.04],
        );
        clay.turned(
            STEEL,
            [w * 0.32, fender + 0.02, l * 0.8],
            Vec3::Z,
            8,
            &[(0.0, 0.17), (l * 0.2 + 0.12, 0.17)],
        );
        clay.turned(
            SOOT,
            [w * 0.32, fender + 0.02, l + 0.12],
            Vec3::Z,
            8,
            &[(0.0, 0.12), (0.01, 0.12)],
        );
        match class {
            Class::Scout => clay.turned(
                CANVAS,
                [w * 0.88, fender + 0.3, 0.0],
                Vec3::Z,
                7,
                &[(0.0, 0.12), (0.1, 0.2), (l * 0.6, 0.2), (l * 0.6 + 0.1, 0.12)],
            ),
            Class::Striker => {
                clay.bevelled(
                    TRIM,
                    [w * 0.78, fender, -l * 0.3],
                    [w * 0.99, h * 0.88, l * 0.15],
                    0.05,
                );
                clay.bevelled(
                    CANVAS,
                    [w * 0.78, fender, l * 0.25],
                    [w * 0.99, h * 0.9, l * 0.62],
                    0.09,
                );
            }
            Class::Bulwark => (0..4).for_each(|plate| {
                let z = l * (-0.86 + plate as f32 * 0.435);
                clay.bevelled(
                    BODY.shaded(0.85),
                    [w * 0.93, h * 0.3, z],
                    [w + 0.04, fender + 0.22, z + l * 0.42],
                    0.06,
                );
            }),
        }
    });
}

pub(super) fn track(clay: &mut Clay, class: Class, spec: &TankSpec) {
    let (_, h, l) = extents(spec.hull);
    let (w, top) = (spec.hull.width_m * TRACK_WIDTH_SHARE / 2.0, h * TRACK_HEIGHT_SHARE);
    // From the front of the bottom run, over the top and back. The stripes travel this way round.
    let half = [(0.68, 0.0), (0.94, 0.42), (0.975, 0.68), (0.94, 0.92), (0.84, 1.0)];
    let rear = half.iter().rev().map(|&(z, y)| Vec3::new(0.0, y * top, z * l));
    let mut belt: Vec<Vec3> =
        half.iter().map(|&(z, y)| Vec3::new(0.0, y * top, -z * l)).chain(rear).collect();
    belt.push(belt[0]);
    let (middle, mut along) = (Vec3::Y * top / 2.0, 0.0);
    for pair in belt.windows(2) {
        let (start, end) = (along, along + pair[0].distance(pair[1]) / TRACK_LINK_M);
        let [from, to] = [pair[0], pair[1]];
        let [inner_from, inner_to] =
            [from, to].map(|at| middle + (at - middle) * Vec3::new(1.0, 0.76, 0.965));
        let x = Vec3::X * w;
        clay.face(
            LINKS,
            middle,
            &[(from - x, start), (from + x, start), (to + x, end), (to - x, end)],
        );
        let beyond = from + (from - middle);
        clay.face(
            SOOT,
            beyond,
            &[inner_from - x, inner_from + x, inner_to + x, inner_to - x].map(|at| (at, 0.0)),
        );
        for x in [x, -x] {
            clay.face(
                LINKS,
                middle,
                &[(from + x, start), (to + x, end), (inner_to + x, end), (inner_from + x, start)],
            );
        }
        along = end;
    }
    clay.block(SOOT, [-w * 0.3, top * 0.1, -l * 0.72], [w * 0.3, top * 0.9, l * 0.72]);

    let wheels = [4, 5, 6][class as usize];
    let radius_m = (top * 0.38).min(l * 0.6 / (wheels - 1) as f32 * 0.97);
    for index in 0..wheels {
        let z = l * 0.6 * (index as f32 / (wheels - 1) as f32 * 2.0 - 1.0);
        wheel(clay, Vec3::new(0.0, top * 0.11 + radius_m, z), radius_m, w * 0.9);
    }
    for z in [-0.855 * l, 0.855 * l] {
        wheel(clay, Vec3::new(0.0, top * 0.63, z), top * 0.26, w * 0.9);
    }
}

fn wheel(clay: &mut Clay, centre: Vec3, radius_m: f32, half_width_m: f32) {
    const SIDES: u32 = 10;
    let spokes = (TAU * radius_m / TRACK_LINK_M).round();
    clay.turned(
        SOOT,
        centre.into(),
        Vec3::X,
        SIDES,
        &[(-half_width_m, radius_m), (half_width_m, radius_m)],
    );
    clay.mirrored(Vec3::X, |clay| {
        let ring = |out_m: f32, share: f32| {
            circle(centre + Vec3::X * (half_width_m + out_m), Vec3::X, radius_m * share, SIDES)
        };
        let (rim, hub) = (ring(0.01, 0.8), ring(0.03, 0.36));
        for side in 0..SIDES as usize {
            let next = (side + 1) % SIDES as usize;
            let [start, end] = [side, side + 1].map(|side| -spokes * side as f32 / SIDES as f32);
            clay.face(
                SPOKES,
                centre,
                &[(rim[side], start), (rim[next], end), (hub[next], end), (hub[side], start)],
            );
        }
        clay.loft(BODY, &[hub, ring(0.09, 0.2)]);
    });
}

pub(super) fn turret(clay: &mut Clay, class: Class, spec: &TankSpec) {
    let (w, h, l) = extents(spec.turret);
    // Half of the plan, from the nose round to the tail.
    let plan: &[(f32, f32)] = match class {
        Class::Scout => &[(0.36, -0.98), (0.82, -0.62), (1.0, 0.0), (0.85, 0.6), (0.4, 0.98)],
        Class::Striker => &[(0.36, -0.98), (0.98, -0.4), (1.0, 0.3), (0.72, 1.0)],
        Class::Bulwark => &[(0.76, -0.96), (1.0, -0.7), (1.0, 0.8), (0.86, 1.0)],
    };
    let ring = |height: f32, spread: f32| -> Vec<Vec3> {
        let right =
            plan.iter().map(|&(x, z)| Vec3::new(x * w * spread, height * h, z * l * spread));
        right.clone().chain(right.rev().map(|at| at.with_x(-at.x))).collect()
    };
    let roof = [0.74, 0.8, 0.88][class as usize];
    let slope = |height: f32| ring(height, 1.0_f32.lerp(roof, (height - 0.3) / 0.6));
    clay.turned(SOOT, [0.0, -0.03, 0.0], Vec3::Y, 12, &[(0.0, w * 0.8), (h * 0.2, w * 0.8)]);
    clay.loft(BODY, &[ring(0.1, 0.88), slope(0.3), slope(0.52)]);
    clay.loft(STRIPE, &[slope(0.52), slope(0.66)]);
    clay.loft(BODY, &[slope(0.66), slope(0.9), ring(1.0, roof - 0.08)]);
    clay.bevelled(TRIM, [-w * 0.34, h * 0.2, -l - 0.14], [w * 0.34, h * 0.84, -l * 0.6], 0.1);

    let cupola = [w * 0.3, h, l * 0.18];
    clay.turned(STEEL, cupola, Vec3::Y, 10, &[(0.0, w * 0.29), (0.13, w * 0.29)]);
    clay.turned(BODY, cupola, Vec3::Y, 10, &[(0.13, w * 0.32), (0.19, w * 0.3), (0.24, w * 0.16)]);
    clay.bevelled(TRIM, [-w * 0.52, h, -l * 0.05], [-w * 0.14, h + 0.07, l * 0.36], 0.04);
    clay.bevelled(STEEL, [-w * 0.42, h, -l * 0.45], [-w * 0.2, h + 0.16, -l * 0.28], 0.03);
    let aerial = Vec3::new(-w * 0.45, h * 0.9, l * 0.58);
    clay.beam(SOOT, aerial, aerial + Vec3::new(-0.08, [1.5, 1.1, 0.8][class as usize], 0.25), 0.03);
    match class {
        Class::Scout => {
            clay.bevelled(STEEL, [-w * 0.4, h * 0.25, l * 0.8], [w * 0.4, h * 0.8, l + 0.22], 0.05)
        }
        Class::Striker => {
            clay.bevelled(
                CANVAS,
                [-w * 0.55, h * 0.3, l * 0.8],
                [w * 0.55, h * 0.82, l + 0.3],
                0.12,
            );
            clay.mirrored(Vec3::X, |clay| {
                for tube in 0..3 {
                    let base = [w * 0.88, h * 0.6, -l * 0.2 + tube as f32 * 0.2];
                    clay.turned(
                        STEEL,
                        base,
                        Vec3::new(0.55, 0.65, -0.5),
                        6,
                        &[(0.0, 0.075), (0.42, 0.075)],
                    );
                }
            });
        }
        Class::Bulwark => clay.mirrored(Vec3::X, |clay| {
            clay.bevelled(TRIM, [w * 0.4, h * 0.2, -l - 0.04], [w * 0.8, h * 0.78, -l * 0.7], 0.07);
            clay.bevelled(STEEL, [w * 0.1, h * 0.25, l * 0.8], [w * 0.72, h * 0.78, l + 0.2], 0.06);
        }),
    }
}

pub(super) fn barrel(clay: &mut Clay, class: Class, spec: &TankSpec) {
    let (l, r) = (spec.barrel_m, [0.085, 0.12, 0.17][class as usize]);
    let mut turn =
        |coat: Coat, steps: &[(f32, f32)]| clay.turned(coat, [0.0; 3], Vec3::NEG_Z, 10, steps);
    turn(BODY, &[(0.0, r * 1.9), (l * 0.2, r * 1.7), (l * 0.24, r * 1.15), (l * 0.9, r)]);
    if class != Class::Scout {
        turn(TRIM, &[(l * 0.5, r), (l * 0.53, r * 1.5), (l * 0.64, r * 1.5), (l * 0.67, r)]);
    }
    turn(STEEL, &[(l * 0.87, r), (l * 0.89, r * 1.6), (l * 0.985, r * 1.6), (l, r * 1.2)]);
    turn(SOOT, &[(l, r * 0.85), (l + 0.01, r * 0.85)]);
}
