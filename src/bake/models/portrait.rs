//! A lit picture of a model, for contact sheets.

use content::baked::{Finish, Model, Vertex};
use glam::{Affine3A, Mat3, Vec2, Vec3};

use super::{
    face::{bounds, way},
    paint::linear,
    rest,
};
use crate::Picture;

const BLUE_TEAM: [u8; 3] = [0x4a, 0x9d, 0xf5];
const FLOOR: Vec3 = Vec3::new(0.3, 0.31, 0.28);
const SUN: Vec3 = Vec3::new(1.15, 1.05, 0.88);
const SKY: Vec3 = Vec3::new(0.56, 0.62, 0.74);
const BOUNCE: Vec3 = Vec3::new(0.36, 0.34, 0.28);

struct Triangle<'a> {
    corners: [Vec3; 3],
    vertices: [&'a Vertex; 3],
    material: &'a str,
}

/// What an eye that is infinitely far off sees: for each pixel, its nearness and its triangle.
struct View {
    to_pixels: Affine3A,
    side: usize,
    seen: Vec<(f32, usize)>,
}

/// At a bearing of 0 the eye is in front of the model, and at 90 on its right. `look` gives a
/// material's sRGB colour at a uv.
pub(crate) fn portrait(
    model: &Model,
    lod: usize,
    bearing_deg: f32,
    side_px: u32,
    look: &(dyn Fn(&str, Vec2) -> [u8; 3] + Sync),
) -> Picture {
    let (low, _, has_ground) = rest::stance(model);
    let listed = |level: usize| -> Vec<Triangle> {
        let surfaces = rest::surfaces(model, level).into_iter();
        let triangles = surfaces.flat_map(|(joint, surface)| {
            rest::triangles(surface).map(move |vertices| Triangle {
                corners: vertices.map(|it| joint + it.position),
                vertices,
                material: &surface.material,
            })
        });
        triangles.collect()
    };
    let floor_m = if has_ground { 0.0 } else { low.y - 0.3 };
    // Every level is framed as the finest is, so that they can be compared.
    let outline: Vec<Vec3> =
        listed(0).iter().flat_map(|it| it.corners).map(|at| at.with_y(at.y.max(floor_m))).collect();
    let toward = |bearing_deg: f32, height_deg: f32| {
        let (round, up) = (way(bearing_deg / 360.0), way(height_deg / 360.0));
        Vec3::new(round.y * up.x, up.y, -round.x * up.x)
    };
    let (eye, sun) = (toward(bearing_deg, 21.0), toward(bearing_deg - 55.0, 48.0));
    let (triangles, side) = (listed(lod), side_px.max(1) as usize * 2);
    let [view, light] = [eye, sun].map(|from| View::new(from, side, &outline, &triangles, floor_m));
    let from_pixels = view.to_pixels.inverse();
    let pixel_m = light.to_pixels.inverse().x_axis.length();

    let colour = |x: usize, y: usize| {
        let pixel = Vec2::new(x as f32, y as f32) + 0.5;
        let Some(triangle) = triangles.get(view.seen[y * side + x].1) else {
            let at = from_pixels.transform_point3(pixel.extend(0.0));
            let on_floor = at + eye * (floor_m - at.y) / eye.y;
            return FLOOR * (SKY + SUN * sun.y * light.reaches(on_floor + sun * pixel_m));
        };
        let weights =
            weights(triangle.corners.map(|at| view.to_pixels.transform_point3(at)), pixel);
        let mix = |values: [Vec3; 3]| Mat3::from_cols(values[0], values[1], values[2]) * weights;
        let blend = |value: fn(&Vertex) -> Vec3| mix(triangle.vertices.map(value));
        let normal = blend(|it| it.normal).normalize_or(Vec3::Y);
        let tint = blend(|it| Vec3::from(it.tint.map(f32::from)) / f32::from(Vertex::UNTINTED[0]));
        let detail = blend(|it| it.uv.extend(f32::from(it.openness) / 255.0));
        let paint = linear(look(triangle.material, detail.truncate())) * tint * tint;
        let lit = normal.dot(sun).max(0.0)
            * light.reaches(mix(triangle.corners) + (normal * 2.0 + sun) * pixel_m);
        let light =
            BOUNCE.lerp(SKY, normal.y * 0.5 + 0.5) * detail.z + SUN * lit * (0.6 + 0.4 * detail.z);
        match triangle.vertices[0].finish {
            Finish::Team => paint * linear(BLUE_TEAM) * light,
            Finish::Lamp => paint * (1.0 + light * 0.3),
            _ => paint * light,
        }
    };
    Picture::from_fn(side_px, side_px, |x, y| {
        let quarters = [(0, 0), (1, 0), (0, 1), (1, 1)];
        let sum: Vec3 = quarters
            .map(|(dx, dy)| colour(x as usize * 2 + dx, y as usize * 2 + dy).min(Vec3::ONE))
            .iter()
            .sum();
        (sum / 4.0).to_array().map(|it| (libm::powf(it, 1.0 / 2.2) * 255.0).round() as u8)
    })
}

/// How much each corner counts for at a pixel. All are positive inside the triangle.
fn weights(corners: [Vec3; 3], pixel: Vec2) -> Vec3 {
    let [a, b, c] = corners.map(|at| at.truncate() - pixel);
    let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
    areas / areas.element_sum()
}

impl View {
    fn new(
        from: Vec3,
        side: usize,
        outline: &[Vec3],
        triangles: &[Triangle],
        floor_m: f32,
    ) -> Self {
        let right = Vec3::Y.cross(from).normalize();
        let turn = Mat3::from_cols(right, right.cross(from), from).transpose();
        let (low, high) = bounds(outline.iter().map(|&at| turn * at));
        let scale = side as f32 * 0.92 / (high - low).truncate().max_element().max(1e-3);
        let shift = Vec2::splat(side as f32 / 2.0).extend(0.0) - low.midpoint(high) * scale;
        let to_pixels = Affine3A::from_mat3_translation(turn * scale, shift);
        let mut seen = vec![(f32::NEG_INFINITY, usize::MAX); side * side];
        for (index, triangle) in triangles.iter().enumerate() {
            let corners @ [a, b, c] = triangle.corners.map(|at| to_pixels.transform_point3(at));
            if (b - a).cross(c - a).z >= 0.0 {
                continue;
            }
            let (low, high) = bounds(corners);
            let heights = Vec3::from(triangle.corners.map(|at| at.y));
            for y in low.y as usize..(high.y.ceil() as usize).min(side) {
                for x in low.x as usize..(high.x.ceil() as usize).min(side) {
                    let weights = weights(corners, Vec2::new(x as f32, y as f32) + 0.5);
                    let nearness = weights.dot(Vec3::new(a.z, b.z, c.z));
                    let is_shown = weights.min_element() >= 0.0 && weights.dot(heights) >= floor_m;
                    if is_shown && nearness > seen[y * side + x].0 {
                        seen[y * side + x] = (nearness, index);
                    }
                }
            }
        }
        Self { to_pixels, side, seen }
    }

    /// How much of the way from this view to a point is clear.
    fn reaches(&self, point: Vec3) -> f32 {
        let at = self.to_pixels.transform_point3(point);
        let is_clear = |&(dx, dy): &(f32, f32)| {
            let (x, y) = (at.x + dx, at.y + dy);
            let is_within = x.min(y) >= 0.0 && x.max(y) < self.side as f32;
            !is_within
                || self.seen.get(y as usize * self.side + x as usize).is_none_or(|it| it.0 <= at.z)
        };
        [(-0.7, -0.3), (0.3, -0.7), (0.7, 0.3), (-0.3, 0.7)]
            .iter()
            .filter(|it| is_clear(it))
            .count() as f32
            / 4.0
    }
}
