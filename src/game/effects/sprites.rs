//! Collects one frame's sprites, and turns them into one mesh sorted from far to near.

use std::f32::consts::TAU;

use bevy::{
    asset::RenderAssetUsages,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};
use sim::Terrain;

use crate::camera::View;

/// Marks lie this far above the ground, and higher with distance, to stay in front of it.
const HOVER_M: f32 = 0.09;

/// How `sprites.wgsl` fills a quad.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Smoke,
    Flame,
    Glow,
    Chip,
    Bubble,
    Stain,
    Band,
}

#[derive(Clone, Copy)]
struct Corner {
    position: Vec3,
    uv: Vec2,
    /// From 0 at the ground to 1 well clear of it.
    clearance: f32,
}

struct Quad {
    depth_m: f32,
    corners: [Corner; 4],
    colour: Vec4,
    /// The shape, with a fraction that picks its ragged edge.
    shape: f32,
}

pub(super) struct Sprites<'a> {
    view: &'a View,
    /// Half the picture's width and height, at one metre.
    half_picture: Vec2,
    pixel: f32,
    terrain: &'a Terrain,
    /// The colour of what is thrown up from the ground.
    pub dust: Vec3,
    quads: Vec<Quad>,
}

const SQUARE: [Vec2; 4] = [Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::ONE, Vec2::new(-1.0, 1.0)];

impl<'a> Sprites<'a> {
    pub(super) fn new(view: &'a View, window: Vec2, terrain: &'a Terrain, dust: Vec3) -> Self {
        let pixel = view.half_height * 2.0 / window.y.max(1.0);
        Self { view, half_picture: window * pixel / 2.0, pixel, terrain, dust, quads: Vec::new() }
    }

    /// Whether something this big there would be in the picture, and more than a speck.
    pub(super) fn sees(&self, at: Vec3, radius_m: f32) -> bool {
        let local = self.view.local(at);
        let reach = self.half_picture * local.z + radius_m * 1.5;
        local.z > -radius_m
            && local.xy().abs().cmplt(reach).all()
            && radius_m > local.z * self.pixel * 0.5
    }

    pub(super) fn distance_m(&self, at: Vec3) -> f32 {
        at.distance(self.view.transform.translation)
    }

    pub(super) fn is_sniping(&self) -> bool {
        self.view.is_sniping
    }

    /// A disc that faces the camera. `variant`, from 0 to 1, tells it from its neighbours.
    pub(super) fn disc(
        &mut self,
        shape: Shape,
        at: Vec3,
        radius_m: f32,
        colour: Vec4,
        variant: f32,
    ) {
        let depth_m = self.view.local(at).z;
        // Smoke that the camera is inside would be a flat sheet, so it thins out first.
        let colour = colour
            .with_w(colour.w * sim::smoothstep(radius_m * 0.3, radius_m * 0.9 + 1.0, depth_m));
        if colour.w < 0.01 || !self.sees(at, radius_m) {
            return;
        }
        let ground_m = self.terrain.height_m(at.xz());
        let spin = Vec2::from_angle(if shape == Shape::Chip { variant * TAU } else { 0.0 });
        let corners = SQUARE.map(|uv| {
            let position =
                at + self.view.transform.rotation * (spin.rotate(uv) * radius_m).extend(0.0);
            Corner { position, uv, clearance: (position.y - ground_m) / (radius_m * 0.35) }
        });
        self.quads.push(Quad {
            depth_m,
            corners,
            colour,
            shape: shape as u8 as f32 + 0.01 + variant.fract() * 0.98,
        });
    }

    /// A glow drawn out between two points, never thinner than can be seen.
    pub(super) fn streak(&mut self, from: Vec3, to: Vec3, width_m: f32, colour: Vec4) {
        let middle = from.midpoint(to);
        if !self.sees(middle, from.distance(to) / 2.0 + width_m) {
            return;
        }
        let sight = (middle - self.view.transform.translation).normalize_or_zero();
        let across = sight.cross(to - from).normalize_or(Vec3::X);
        let corners = SQUARE.map(|uv| {
            let end = if uv.y < 0.0 { from } else { to };
            let half_m = (width_m / 2.0).max(self.distance_m(end) * self.pixel * 1.6);
            Corner {
                position: end + (across * uv.x + across.cross(sight) * uv.y) * half_m,
                uv,
                clearance: 1.0,
            }
        });
        self.quads.push(Quad {
            depth_m: self.view.local(middle).z,
            corners,
            colour,
            shape: Shape::Glow as u8 as f32 + 0.5,
        });
    }

    /// A blot that follows the ground.
    pub(super) fn stain(&mut self, at: Vec2, radius_m: f32, colour: Vec4, variant: f32) {
        if !self.sees(self.terrain.ground(at), radius_m) {
            return;
        }
        let cells = radius_m.ceil().max(2.0) as u32;
        for cell in (0..cells * cells).map(|cell| UVec2::new(cell % cells, cell / cells).as_vec2())
        {
            let uvs = SQUARE.map(|corner| (cell * 2.0 + 1.0 + corner) / cells as f32 - 1.0);
            let places = uvs.map(|uv| (at + uv * Vec2::new(1.0, -1.0) * radius_m, uv));
            self.drape(Shape::Stain as u8 as f32 + 0.01 + variant * 0.98, places, colour);
        }
    }

    /// `share` of a circle on the ground, clockwise from north.
    pub(super) fn ring(&mut self, at: Vec2, radius_m: f32, width_m: f32, share: f32, colour: Vec4) {
        if !self.sees(self.terrain.ground(at), radius_m + width_m) {
            return;
        }
        let pieces = (radius_m.max(8.0) * 3.5 * share).ceil();
        for piece in 0..pieces as u32 {
            let places = SQUARE.map(|uv| {
                let angle = (piece as f32 + 0.5 - uv.y / 2.0) / pieces * share * TAU;
                (
                    at + Vec2::from_angle(angle).rotate(Vec2::NEG_Y)
                        * (radius_m + uv.x * width_m / 2.0),
                    uv,
                )
            });
            self.drape(Shape::Band as u8 as f32 + 0.5, places, colour);
        }
    }

    fn drape(&mut self, shape: f32, places: [(Vec2, Vec2); 4], colour: Vec4) {
        let corners = places.map(|(at, uv)| {
            let ground = self.terrain.ground(at);
            Corner {
                position: ground + Vec3::Y * (HOVER_M + self.distance_m(ground) * 0.001),
                uv,
                clearance: 1.0,
            }
        });
        self.quads.push(Quad { depth_m: f32::MAX, corners, colour, shape });
    }

    pub(super) fn into_mesh(mut self) -> Mesh {
        // An empty mesh would not be drawn, and its shader would first be compiled in mid-battle.
        let nowhere = Corner { position: Vec3::ZERO, uv: Vec2::ZERO, clearance: 0.0 };
        self.quads.push(Quad {
            depth_m: 0.0,
            corners: [nowhere; 4],
            colour: Vec4::ZERO,
            shape: 0.0,
        });
        self.quads.sort_by(|a, b| b.depth_m.total_cmp(&a.depth_m));
        let corners = || {
            self.quads.iter().flat_map(|quad| quad.corners.iter().map(move |corner| (quad, corner)))
        };
        let indices = (0..self.quads.len() as u32)
            .flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| quad * 4 + corner));
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(
                Mesh::ATTRIBUTE_POSITION,
                Vec::from_iter(corners().map(|(_, corner)| corner.position)),
            )
            .with_inserted_attribute(
                Mesh::ATTRIBUTE_UV_0,
                Vec::from_iter(corners().map(|(_, corner)| corner.uv)),
            )
            .with_inserted_attribute(
                Mesh::ATTRIBUTE_UV_1,
                Vec::from_iter(corners().map(|(quad, corner)| [quad.shape, corner.clearance])),
            )
            .with_inserted_attribute(
                Mesh::ATTRIBUTE_COLOR,
                Vec::from_iter(corners().map(|(quad, _)| quad.colour)),
            )
            .with_inserted_indices(Indices::U32(indices.collect()))
    }
}

#[cfg(test)]
mod tests {
    use content::Source;
    use sim::Arena;

    use super::*;

    /// One that faced away would be culled, and its effect silently missing.
    #[test]
    fn every_kind_of_sprite_faces_the_camera() {
        let map = Source::new("map", include_str!("../../../assets/maps/quarry.ron"));
        let terrain = Arena::build(&map).unwrap().terrain;
        let (at, eye) = (terrain.ground(Vec2::ZERO), Vec3::new(10.0, 30.0, 20.0));
        let view = View {
            transform: Transform::from_translation(eye).looking_at(at, Vec3::Y),
            ..default()
        };
        let mut sprites = Sprites::new(&view, Vec2::new(1280.0, 720.0), &terrain, Vec3::ONE);
        sprites.disc(Shape::Chip, at, 1.0, Vec4::ONE, 0.3);
        sprites.streak(at, at + Vec3::X, 0.2, Vec4::ONE);
        sprites.streak(at + Vec3::Y, at, 0.2, Vec4::ONE);
        sprites.stain(at.xz(), 2.0, Vec4::ONE, 0.0);
        sprites.ring(at.xz(), 5.0, 1.0, 1.0, Vec4::ONE);
        assert!(sprites.quads.len() > 20);
        for quad in &sprites.quads {
            let [a, b, c, _] = quad.corners.map(|corner| corner.position);
            assert!((b - a).cross(c - a).dot(eye - a) > 0.0, "shape {}", quad.shape);
        }
    }
}
