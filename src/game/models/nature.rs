//! Stone and plants, in the map's own colours.

use bevy::prelude::*;
use content::{Colour, Look};
use sim::Random;

use super::clay::{Clay, Coat, FOOTING_M, Finish, circle};

const BARK: Coat = Coat::new(Finish::Leaves, Colour::hex(0x6b5038));
/// Leaves stop no bot's sight, so they start above the line from the camera to its targets.
const LOWEST_LEAVES_M: f32 = 5.4;

pub(super) fn rock(clay: &mut Clay, look: &Look) {
    let (stone, mut random) = (Coat::new(Finish::Matt, look.ground.cliff), Random::new(1, 0));
    let mut ring = |(height_m, radius_m): (f32, f32)| -> Vec<Vec3> {
        let corners = circle(Vec3::Y * height_m, Vec3::Y, radius_m, 7);
        corners
            .iter()
            .map(|&at| {
                at * Vec3::ONE.with_y(random.between(0.88, 1.1)) * random.between(0.93, 1.08)
            })
            .collect()
    };
    clay.loft(
        stone.shaded(1.1),
        &[(FOOTING_M, 2.5), (0.7, 2.8), (2.0, 2.4), (3.0, 1.55), (3.35, 0.7)].map(&mut ring),
    );
    for (x, z, size_m) in [(2.1, 1.4, 0.9), (-2.4, 0.6, 0.7), (0.4, -2.6, 0.6)] {
        clay.lump(stone.shaded(0.9), Vec3::new(x, 0.1, z), Vec3::splat(size_m), &mut random);
    }
}

pub(super) fn blocks(clay: &mut Clay, look: &Look) {
    let stone = Coat::new(Finish::Matt, look.ground.road);
    clay.bevelled(stone.shaded(0.85), [-3.0, FOOTING_M, -1.5], [-0.04, 1.6, 1.5], 0.14);
    clay.bevelled(stone.shaded(0.7), [0.04, FOOTING_M, -1.45], [3.0, 1.6, 1.45], 0.14);
    clay.placed(Transform::from_rotation(Quat::from_rotation_y(0.07)), |clay| {
        clay.bevelled(stone, [-1.5, 1.6, -1.4], [1.5, 3.2, 1.4], 0.14);
    });
}

pub(super) fn hedge(clay: &mut Clay, look: &Look) {
    let (leaves, mut random) = (Coat::new(Finish::Matt, look.foliage), Random::new(2, 0));
    clay.bevelled(leaves.shaded(0.6), [-3.0, FOOTING_M, -0.85], [3.0, 2.7, 0.85], 0.3);
    for (x, height_m) in [-2.25, -0.75, 0.75, 2.25].into_iter().flat_map(|x| [(x, 0.8), (x, 2.15)])
    {
        let shade = random.between(0.75, 1.0) + height_m * 0.1;
        clay.lump(
            leaves.shaded(shade),
            Vec3::new(x, height_m, 0.0),
            Vec3::new(1.25, 1.1, 1.15),
            &mut random,
        );
    }
}

pub(super) fn tree(clay: &mut Clay, look: &Look) {
    let (leaves, mut random) = (Coat::new(Finish::Leaves, look.foliage), Random::new(3, 0));
    clay.turned(
        BARK,
        [0.0; 3],
        Vec3::Y,
        6,
        &[(-0.8, 0.6), (0.5, 0.36), (LOWEST_LEAVES_M + 1.5, 0.24)],
    );
    for (x, y, z, size_m, shade) in [
        (0.0, 3.5, 0.0, 2.4, 1.35),
        (1.7, 1.7, 0.6, 2.1, 1.05),
        (-1.3, 1.9, 1.2, 2.0, 0.9),
        (-0.4, 1.6, -1.7, 2.1, 1.15),
    ] {
        let centre = Vec3::new(x, LOWEST_LEAVES_M + y, z);
        clay.lump(leaves.shaded(shade), centre, Vec3::new(1.1, 0.9, 1.1) * size_m, &mut random);
    }
}

pub(super) fn pine(clay: &mut Clay, look: &Look) {
    let needles = Coat::new(Finish::Leaves, look.foliage);
    clay.turned(BARK, [0.0; 3], Vec3::Y, 5, &[(-0.8, 0.5), (LOWEST_LEAVES_M, 0.3)]);
    for (tier, radius_m) in [2.9, 2.3, 1.7, 1.1].into_iter().enumerate() {
        let base = [0.0, LOWEST_LEAVES_M - 0.5 + tier as f32 * 1.8, 0.0];
        // The short shelf is flat enough to hold snow.
        let profile =
            [(0.0, radius_m), (0.5, radius_m * 0.85), (0.85, radius_m * 0.58), (2.7, 0.04)];
        clay.placed(Transform::from_rotation(Quat::from_rotation_y(tier as f32 * 0.5)), |clay| {
            clay.turned(needles.shaded(0.9 + tier as f32 * 0.15), base, Vec3::Y, 7, &profile);
        });
    }
}
