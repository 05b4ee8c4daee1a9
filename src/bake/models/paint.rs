//! Gathers coloured faces into surfaces, one for each material.

use std::collections::{BTreeMap, HashMap};

use content::baked::{Finish, Surface, Vertex};
use glam::Vec3;

use super::face::{Corner, Face, bounds, boxed_uv};
use crate::picture;

/// What dirt multiplies a colour by, at the ground.
const GRIME: Vec3 = Vec3::new(0.66, 0.56, 0.42);

pub(super) fn linear(srgb: [u8; 3]) -> Vec3 {
    Vec3::from(srgb.map(|byte| picture::linear(f32::from(byte) / 255.0)))
}

/// A factor on a colour, as a vertex holds it.
pub(super) fn tint(factor: Vec3) -> [u8; 3] {
    factor.to_array().map(|it| (it.max(0.0).sqrt() * f32::from(Vertex::UNTINTED[0])).round() as u8)
}

pub(super) struct Paint<'a> {
    pub material: &'a str,
    pub colour: Vec3,
    pub finish: Finish,
    /// Where the piece stands.
    pub joint: Vec3,
    /// How high the dirt reaches.
    pub grime_m: Option<f32>,
}

#[derive(Default)]
struct Growing {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    known: HashMap<([u32; 8], [u8; 3], usize), u32>,
    finishes: Vec<Finish>,
}

#[derive(Default)]
pub(super) struct Surfaces(BTreeMap<String, Growing>);

impl Surfaces {
    pub(super) fn add(&mut self, face: &Face, paint: &Paint) {
        let surface = self.0.entry(paint.material.into()).or_default();
        let mut corners = face.corners.clone();
        if paint.material == Surface::SKIN {
            // Camouflage is sprayed over the finished tank, so it runs on from shape to shape.
            let normal = face.area();
            corners.iter_mut().for_each(|it| it.uv = boxed_uv(it.at + paint.joint, normal));
        }
        // Dirt at the foot of a tall face would be smeared up the whole of it, so there is less.
        let (low, high) = bounds(face.points().map(|at| (at + paint.joint).max(Vec3::ZERO)));
        let dirt = paint.grime_m.map_or(0.0, |top_m| (top_m * 1.5 / (high.y - low.y)).min(1.0));
        for pair in corners[1..].windows(2) {
            let [a, b, c] = [corners[0], pair[0], pair[1]];
            if (b.at - a.at).cross(c.at - a.at).length_squared() > 1e-12 {
                let indices = [a, b, c].map(|corner| surface.index_of(vertex(corner, paint, dirt)));
                surface.indices.extend(indices);
            }
        }
    }

    pub(super) fn finish(self) -> Vec<Surface> {
        (self.0.into_iter().filter(|(_, surface)| !surface.indices.is_empty()))
            .map(|(material, Growing { vertices, indices, .. })| Surface {
                material,
                vertices,
                indices,
            })
            .collect()
    }
}

/// Rounded to binary fractions, so that corners that differ only by arithmetic become one.
fn vertex(corner: Corner, paint: &Paint, dirt: f32) -> Vertex {
    const STEPS: f32 = 4096.0;
    let clean =
        paint.grime_m.map_or(1.0, |top_m| sim::smoothstep(0.0, top_m, paint.joint.y + corner.at.y));
    Vertex {
        position: (corner.at * STEPS).round() / STEPS + 0.0,
        normal: (corner.normal.normalize_or(Vec3::Y) * STEPS).round() / STEPS + 0.0,
        uv: (corner.uv * STEPS).round() / STEPS + 0.0,
        tint: tint(paint.colour * corner.shade * Vec3::ONE.lerp(GRIME, dirt * (1.0 - clean))),
        openness: u8::MAX,
        finish: paint.finish,
    }
}

impl Growing {
    fn index_of(&mut self, vertex: Vertex) -> u32 {
        let Vertex { position: at, normal, uv, tint, finish, .. } = vertex;
        let finish = self.finishes.iter().position(|&it| it == finish).unwrap_or_else(|| {
            self.finishes.push(finish);
            self.finishes.len() - 1
        });
        let numbers = [at.x, at.y, at.z, normal.x, normal.y, normal.z, uv.x, uv.y];
        *self.known.entry((numbers.map(f32::to_bits), tint, finish)).or_insert_with(|| {
            self.vertices.push(vertex);
            self.vertices.len() as u32 - 1
        })
    }
}
