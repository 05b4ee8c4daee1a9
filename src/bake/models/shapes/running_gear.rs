//! Tracks and wheels. Both are the same seen from either side.

use glam::{Vec2, Vec3};

use super::{Detail, turned::Lathe};
use crate::models::face::{Corner, Face, Mapping, way};

/// A place on the belt's inner face, and the way out from it, both as (z, y).
type Link = (Vec2, Vec2);

/// Forward along the top, down the front and back along the ground: the way that a track moves.
fn links(around: &[Vec3], steps: u32) -> Vec<Link> {
    const SEARCH_STEPS: u32 = 360;
    let touch = |step: u32| {
        let out = way(step as f32 / SEARCH_STEPS as f32 + 0.0001);
        let reach = |circle: &&Vec3| circle.truncate().dot(out) + circle.z;
        (*around.iter().max_by(|a, b| reach(a).total_cmp(&reach(b))).unwrap_or(&around[0]), out)
    };
    let stride = SEARCH_STEPS / steps;
    let mut links: Vec<Link> = Vec::new();
    for step in 0..SEARCH_STEPS {
        let (circle, out) = touch(step);
        let is_end = [step + 1, step + SEARCH_STEPS - 1].iter().any(|&it| touch(it).0 != circle);
        let at = circle.truncate() + out * circle.z;
        let is_apart =
            links.last().is_none_or(|last| last.0.distance(at) > circle.z * 2.5 / steps as f32);
        if (is_end || step % stride == 0) && is_apart {
            links.push((at, out));
        }
    }
    links
}

pub(super) fn belt(around: &[Vec3], width_m: f32, thickness_m: f32, detail: Detail) -> Vec<Face> {
    let mut links = links(around, detail.pick([18, 8, 4]));
    links.push(links[0]);
    let outer = |(at, out): Link| at + out * thickness_m;
    let mut gone_m = vec![0.0];
    for pair in links.windows(2) {
        gone_m.push(gone_m[gone_m.len() - 1] + outer(pair[0]).distance(outer(pair[1])));
    }
    let length_m = gone_m[gone_m.len() - 1].max(1e-6);
    let v = |link: usize| gone_m[link] / length_m * length_m.round().max(1.0);
    let lift = |x: f32, at: Vec2| Vec3::new(x, at.y, at.x);

    // Each strip runs between two edges of (u, side, how far out), and faces (x, outward).
    let rim_u = (thickness_m / width_m).min(0.5);
    let strips = [
        ([(0.0, -0.5, 1.0), (1.0, 0.5, 1.0)], Vec2::Y, 1.0),
        ([(0.0, -0.5, 1.0), (rim_u, -0.5, 0.0)], Vec2::NEG_X, 1.15),
        ([(1.0, 0.5, 1.0), (1.0 - rim_u, 0.5, 0.0)], Vec2::X, 1.15),
        ([(0.0, -0.5, 0.0), (1.0, 0.5, 0.0)], Vec2::NEG_Y, 0.7),
    ];
    let mut faces = Vec::new();
    for &(edges, facing, shade) in &strips[..detail.pick([4, 4, 1])] {
        for link in 0..links.len() - 1 {
            let corners =
                [(link, 0), (link, 1), (link + 1, 1), (link + 1, 0)].map(|(link, edge)| {
                    let ((at, out), (u, side, depth)) = (links[link], edges[edge]);
                    Corner {
                        at: lift(side * width_m, at + out * thickness_m * depth),
                        normal: lift(facing.x, out * facing.y),
                        uv: Vec2::new(u, v(link)),
                        shade,
                    }
                });
            faces.push(Face::smooth(corners, Mapping::Fixed));
        }
    }
    // From far off, the shadow between the wheels is a dark wall.
    for side in [-0.3, 0.3].into_iter().filter(|_| detail.level == 2) {
        let wall: Vec<Vec3> =
            links[1..].iter().map(|&link| lift(side * width_m, outer(link))).collect();
        let mut face = Face::facing(&wall, Vec3::X * side).mapped(Mapping::Fixed).shaded(0.5);
        face.corners.iter_mut().for_each(|corner| corner.uv = Vec2::splat(0.25));
        faces.push(face);
    }
    faces
}

pub(super) fn wheel(
    at: Vec3,
    radius_m: f32,
    width_m: f32,
    teeth: u32,
    detail: Detail,
) -> Vec<Face> {
    let half_m = width_m / 2.0;
    let as_tyre = |face: Face| Face { is_tyre: true, ..face };
    let lathe = |sides, profile: &[(f32, f32)]| {
        let profile: Vec<Vec2> =
            profile.iter().map(|&(x, share)| Vec2::new(x, share * radius_m)).collect();
        Lathe { at: Vec3::ZERO, axis: Vec3::X, sides, faceted: false, open: true }.turn(&profile)
    };
    let point = |x: f32, on_wheel: Vec2| Vec3::new(x, on_wheel.y * radius_m, on_wheel.x * radius_m);
    let disc = |x: f32, middle: Vec2, share: f32, sides: u32| {
        let corner = |side| point(x, middle + way(side as f32 / sides as f32) * share);
        Face::facing(&(0..sides).map(corner).collect::<Vec<_>>(), Vec3::X)
    };

    let (mut faces, mut right) = (Vec::new(), Vec::new());
    if detail.level == 0 {
        let dish_m = half_m - radius_m * 0.16;
        faces.extend(lathe(12, &[(-half_m, 1.0), (half_m, 1.0)]).into_iter().map(as_tyre));
        let wall = lathe(12, &[(half_m, 1.0), (half_m + 0.005, 0.82)]);
        right.extend(wall.into_iter().map(as_tyre));
        let rim = lathe(12, &[(dish_m, 0.7), (half_m + 0.005, 0.82)]);
        right.extend(rim.into_iter().map(|face| face.reversed().shaded(1.35)));
        right.push(disc(dish_m, Vec2::ZERO, 0.78, 8));
        right.extend(lathe(5, &[(dish_m, 0.3), (half_m + 0.02, 0.17)]));
        right.push(disc(half_m + 0.021, Vec2::ZERO, 0.18, 5).shaded(1.5));
        for hole in 0..5 {
            right.push(disc(dish_m + 0.008, way(hole as f32 / 5.0) * 0.49, 0.13, 5).shaded(0.08));
        }
        for tooth in 0..teeth {
            let corner = |(aside, share)| {
                point(half_m + 0.012, way((tooth as f32 + aside) / teeth as f32) * share)
            };
            let outline = [(-0.42, 0.84), (-0.14, 1.2), (0.14, 1.2), (0.42, 0.84)];
            right.push(Face::facing(&outline.map(corner), Vec3::X).shaded(1.2));
        }
    } else if detail.level == 1 {
        right.push(as_tyre(disc(half_m - 0.03, Vec2::ZERO, 1.04, 8)));
        right.push(disc(half_m, Vec2::ZERO, 0.82, 8).shaded(0.85));
    } else {
        right.push(disc(half_m, Vec2::ZERO, 0.9, 5).shaded(0.8));
    }
    for mut face in right {
        faces.push(face.clone());
        face.corners.reverse();
        for corner in &mut face.corners {
            (corner.at.x, corner.normal.x) = (-corner.at.x, -corner.normal.x);
        }
        faces.push(face);
    }
    faces.iter_mut().flat_map(|face| &mut face.corners).for_each(|corner| corner.at += at);
    faces
}
