//! Collects one frame's sprites, and turns them into one mesh sorted from far to near.

use std::f32::consts::TAU;

use app::Palette;
use bevy::{
    asset::RenderAssetUsages,
    math::{Affine3A, Mat3A},
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};
use content::Colour;
use sim::Terrain;

use crate::{camera::View, kit::recoloured, scene::linear};

/// Marks lie this far above the ground, and higher with distance, to stay in front of it.
const HOVER_M: f32 = 0.09;

/// How `sprites.wgsl` fills a quad.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Smoke,
    Flame,
    Glow,
    Chip,
    Splinter,
    Bubble,
    Stain,
    Band,
    Tread,
    Shadow,
    Light,
}

#[derive(Clone, Copy)]
struct Corner {
    position: Vec3,
    uv: Vec2,
    /// From 0 at the ground to 1 well clear of it. For a tread, how much of it is left.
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
    to_local: Affine3A,
    facing: Mat3A,
    /// Half the picture's width and height, at one metre.
    half_picture: Vec2,
    pixel: f32,
    terrain: &'a Terrain,
    /// The colour of what is thrown up from the ground.
    pub dust: Vec3,
    pub palette: Palette,
    pub is_for_an_onlooker: bool,
    quads: Vec<Quad>,
}

const SQUARE: [Vec2; 4] = [Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::ONE, Vec2::new(-1.0, 1.0)];

impl<'a> Sprites<'a> {
    pub(super) fn new(view: &'a View, window: Vec2, terrain: &'a Terrain, dust: Vec3) -> Self {
        let pixel = view.half_height * 2.0 / window.y.max(1.0);
        let (half_picture, palette) = (window * pixel / 2.0, Palette::Standard);
        let mirror = Affine3A::from_scale(Vec3::new(1.0, 1.0, -1.0));
        let to_local = mirror * view.transform.compute_affine().inverse();
        Self {
            view,
            to_local,
            facing: Mat3A::from_quat(view.transform.rotation),
            half_picture,
            pixel,
            terrain,
            dust,
            palette,
            is_for_an_onlooker: false,
            quads: Vec::with_capacity(4096),
        }
    }

    /// One of the HUD's colours, as the player's palette has it.
    pub(super) fn tint(&self, colour: Colour) -> Vec3 {
        linear(recoloured(self.palette, colour))
    }

    /// As [`View::local`], for thousands of points.
    fn local(&self, at: Vec3) -> Vec3 {
        self.to_local.transform_point3(at)
    }

    /// Whether something this big there would be in the picture, and more than a speck.
    pub(super) fn sees(&self, at: Vec3, radius_m: f32) -> bool {
        let local = self.local(at);
        let reach = self.half_picture * local.z + radius_m * 1.5;
        local.z > -radius_m
            && local.xy().abs().cmplt(reach).all()
            && radius_m > local.z * self.pixel * 0.5
    }

    /// Whether something this small there would cover a pixel.
    pub(super) fn resolves(&self, at: Vec3, size_m: f32) -> bool {
        size_m > self.distance_m(at) * self.pixel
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
        let depth_m = self.local(at).z;
        // Smoke that the camera is inside would be a flat sheet, so it thins out first.
        let colour = colour
            .with_w(colour.w * sim::smoothstep(radius_m * 0.3, radius_m * 0.9 + 1.0, depth_m));
        if colour.w < 0.01 || !self.sees(at, radius_m) {
            return;
        }
        let ground_m = self.terrain.height_m(at.xz());
        let is_solid = matches!(shape, Shape::Chip | Shape::Splinter);
        let spin = if is_solid { Vec2::from_angle(variant * TAU) } else { Vec2::X };
        // Debris that came close would show that it is flat.
        let radius_m =
            if is_solid { radius_m.min(depth_m * self.view.half_height * 0.045) } else { radius_m };
        let [right, up] = [spin, spin.perp()].map(|it| self.facing * it.extend(0.0) * radius_m);
        let corners = SQUARE.map(|uv| {
            let position = at + right * uv.x + up * uv.y;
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
            depth_m: self.local(middle).z,
            corners,
            colour,
            shape: Shape::Glow as u8 as f32 + 0.5,
        });
    }

    /// A blot that follows the ground.
    pub(super) fn stain(&mut self, at: Vec2, radius_m: f32, colour: Vec4, variant: f32) {
        let shape = Shape::Stain as u8 as f32 + 0.01 + variant * 0.98;
        self.spread(shape, at, [Vec2::X, Vec2::NEG_Y].map(|it| it * radius_m), colour);
    }

    /// What a fire throws on the ground around it.
    pub(super) fn firelight(&mut self, at: Vec3, radius_m: f32, colour: Vec4) {
        let strength = sim::smoothstep(radius_m, 0.0, at.y - self.terrain.height_m(at.xz()));
        let halves = [Vec2::X, Vec2::NEG_Y].map(|it| it * radius_m);
        self.spread(
            Shape::Light as u8 as f32 + 0.5,
            at.xz(),
            halves,
            colour.with_w(colour.w * strength),
        );
    }

    /// A rounded oblong, which reaches `ahead` and `half_width_m` to each side.
    pub(super) fn shadow(&mut self, at: Vec2, ahead: Vec2, half_width_m: f32, colour: Vec4) {
        let right = ahead.perp().normalize_or_zero() * half_width_m;
        self.spread(Shape::Shadow as u8 as f32 + 0.5, at, [right, ahead], colour);
    }

    /// A length of track mark. Each end has its left and right edge, its count of links and its strength.
    pub(super) fn tread(&mut self, [from, to]: [([Vec2; 2], f32, f32); 2], colour: Vec4) {
        let mut corners =
            [(from, 0), (from, 1), (to, 1), (to, 0)].map(|((edges, links, left), side)| Corner {
                clearance: left,
                ..self.on_the_ground(edges[side], Vec2::new([-1.0, 1.0][side], links))
            });
        // A tank in reverse would lay it face down.
        let [a, b, c, _] = corners.map(|corner| corner.position);
        if (b - a).cross(c - a).y < 0.0 {
            corners.reverse();
        }
        self.quads.push(Quad {
            depth_m: f32::MAX,
            corners,
            colour,
            shape: Shape::Tread as u8 as f32 + 0.5,
        });
    }

    /// In cells about as fine as the ground's, and coarser from afar.
    fn spread(&mut self, shape: f32, at: Vec2, [right, up]: [Vec2; 2], colour: Vec4) {
        let (middle, radius_m) = (self.terrain.ground(at), right.length().max(up.length()));
        if colour.w < 0.01 || !self.sees(middle, radius_m) {
            return;
        }
        let cell_m = 2.0 + self.distance_m(middle) * self.pixel * 40.0;
        let cells = (radius_m * 2.0 / cell_m).ceil().min(8.0) as u32;
        for cell in (0..cells * cells).map(|cell| UVec2::new(cell % cells, cell / cells).as_vec2())
        {
            let uvs = SQUARE.map(|corner| (cell * 2.0 + 1.0 + corner) / cells as f32 - 1.0);
            self.drape(shape, uvs.map(|uv| (at + right * uv.x + up * uv.y, uv)), colour);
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
        let corners = places.map(|(at, uv)| self.on_the_ground(at, uv));
        self.quads.push(Quad { depth_m: f32::MAX, corners, colour, shape });
    }

    fn on_the_ground(&self, at: Vec2, uv: Vec2) -> Corner {
        let ground = self.terrain.ground(at);
        let position = ground + Vec3::Y * (HOVER_M + self.distance_m(ground) * 0.001);
        Corner { position, uv, clearance: 1.0 }
    }

    pub(super) fn into_mesh(self) -> Mesh {
        mesh(self.quads)
    }
}

pub(super) fn empty_mesh() -> Mesh {
    mesh(Vec::new())
}

fn mesh(mut quads: Vec<Quad>) -> Mesh {
    // An empty mesh would not be drawn, and its shader would first be compiled in mid-battle.
    let nowhere = Corner { position: Vec3::ZERO, uv: Vec2::ZERO, clearance: 0.0 };
    quads.push(Quad { depth_m: 0.0, corners: [nowhere; 4], colour: Vec4::ZERO, shape: 0.0 });
    // The ground's marks need no sorting. A depth's bits sort as it does, and the index breaks ties.
    let (marks, mut order): (Vec<_>, Vec<_>) = (quads.iter().zip(0..))
        .map(|(quad, index): (_, u32)| (!quad.depth_m.max(0.0).to_bits(), index))
        .partition(|&(nearness, _)| nearness == !f32::MAX.to_bits());
    order.sort_unstable();
    let corners = quads.len() * 4;
    let (mut places, mut colours) = (Vec::with_capacity(corners), Vec::with_capacity(corners));
    let (mut uvs, mut shapes) = (Vec::with_capacity(corners), Vec::with_capacity(corners));
    for quad in marks.iter().chain(&order).map(|&(_, index)| &quads[index as usize]) {
        places.extend(quad.corners.map(|corner| corner.position.to_array()));
        uvs.extend(quad.corners.map(|corner| corner.uv.to_array()));
        shapes.extend(quad.corners.map(|corner| [quad.shape, corner.clearance]));
        colours.extend([quad.colour.to_array(); 4]);
    }
    let indices =
        (0..quads.len() as u32).flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| quad * 4 + corner));
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, places)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_1, shapes)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
        .with_inserted_indices(Indices::U32(indices.collect()))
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
        sprites.firelight(at, 5.0, Vec4::ONE);
        for ahead in [Vec2::Y, Vec2::NEG_Y] {
            sprites.shadow(at.xz(), ahead * 3.0, 2.0, Vec4::ONE);
            let end = |middle: Vec2| ([middle - Vec2::X, middle + Vec2::X], 0.0, 1.0);
            sprites.tread([end(at.xz()), end(at.xz() + ahead)], Vec4::ONE);
        }
        assert!(sprites.quads.len() > 20);
        for quad in &sprites.quads {
            let [a, b, c, _] = quad.corners.map(|corner| corner.position);
            assert!((b - a).cross(c - a).dot(eye - a) > 0.0, "shape {}", quad.shape);
        }
    }
}
