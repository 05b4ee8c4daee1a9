//! A model's pieces in the engine's form.

use std::{collections::BTreeSet, f32::consts::TAU};

use bevy::{
    asset::RenderAssetUsages,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};
use content::baked::{Finish, Model, Surface, Vertex};

/// After this far, every track and wheel is back where it began. `paint.wgsl` has it too.
pub(crate) const TRAVEL_PERIOD_M: f32 = 16.0;

/// Meshes, each with its material.
pub(crate) type Surfaces<M = Handle<Mesh>> = Vec<(String, M)>;

/// One piece of a model. `M` is a mesh, or a handle to one.
pub(crate) struct Shape<M = Handle<Mesh>> {
    pub name: String,
    pub at_m: Vec3,
    pub fits_m: Option<Vec3>,
    /// Each with the distance that it is drawn from.
    pub lods: Vec<(f32, Surfaces<M>)>,
}

impl Shape<Mesh> {
    pub(super) fn all_of(id: &str, model: &Model) -> Vec<Self> {
        let surface = |surface: &Surface| {
            let owner = if surface.material.starts_with('#') { id } else { "" };
            (
                format!("{owner}{}", surface.material),
                mesh(&surface.vertices, surface.indices.clone()),
            )
        };
        let surfaces =
            |all: &[Surface]| all.iter().filter(|it| !it.indices.is_empty()).map(surface).collect();
        let shapes = model.pieces.iter().map(|piece| Self {
            name: piece.name.clone(),
            at_m: piece.at_m,
            fits_m: piece.fits_m,
            lods: piece.lods.iter().map(|lod| (lod.from_m, surfaces(&lod.surfaces))).collect(),
        });
        shapes.collect()
    }

    pub(super) fn own_materials(id: &str, shapes: &[Self]) -> BTreeSet<String> {
        let names =
            shapes.iter().flat_map(|it| &it.lods).flat_map(|(_, it)| it).map(|(name, _)| name);
        names
            .filter(|name| name.strip_prefix(id).is_some_and(|it| it.starts_with('#')))
            .cloned()
            .collect()
    }

    pub(super) fn shelved(self, meshes: &mut Assets<Mesh>) -> Shape {
        let Self { name, at_m, fits_m, lods } = self;
        let lods = lods.into_iter().map(|(from_m, surfaces)| {
            (from_m, surfaces.into_iter().map(|(name, mesh)| (name, meshes.add(mesh))).collect())
        });
        Shape { name, at_m, fits_m, lods: lods.collect() }
    }
}

/// A box of one metre about the origin, for a model that is missing.
pub(super) fn placeholder() -> Mesh {
    let face = |normal: Vec3| {
        let (right, up) = normal.any_orthonormal_pair();
        [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(|(x, y)| Vertex {
            position: normal / 2.0 + right * x + up * y,
            normal,
            uv: Vec2::new(x, y) * 4.0,
            tint: Vertex::UNTINTED,
            openness: 255,
            finish: Finish::Plain,
        })
    };
    let vertices = Vec::from_iter(Vec3::AXES.iter().flat_map(|&axis| [axis, -axis]).flat_map(face));
    mesh(&vertices, (0..6).flat_map(|face| [0, 1, 2, 0, 2, 3].map(|it| face * 4 + it)).collect())
}

fn mesh(vertices: &[Vertex], indices: Vec<u32>) -> Mesh {
    let colour = |vertex: &Vertex| {
        let tint = Vec3::from(vertex.tint.map(f32::from)) / f32::from(Vertex::UNTINTED[0]);
        (tint * tint).extend(f32::from(vertex.openness) / 255.0)
    };
    // As `paint.wgsl` numbers them. It needs no tangents, so their place is used for this.
    let finish = |vertex: &Vertex| match vertex.finish {
        Finish::Plain => Vec4::ZERO,
        Finish::Team => Vec4::X,
        Finish::Track => Vec4::X * 2.0,
        Finish::Leaves => Vec4::X * 3.0,
        Finish::Lamp => Vec4::X * 4.0,
        Finish::Wheel { axle_m, radius_m } => {
            Vec4::new(5.0, axle_m.x, axle_m.y, (TRAVEL_PERIOD_M / TAU / radius_m.max(0.01)).round())
        }
    };
    let each = || vertices.iter();
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_POSITION,
            Vec::from_iter(each().map(|it| it.position)),
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, Vec::from_iter(each().map(|it| it.normal)))
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, Vec::from_iter(each().map(|it| it.uv)))
        .with_inserted_attribute(Mesh::ATTRIBUTE_TANGENT, Vec::from_iter(each().map(finish)))
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, Vec::from_iter(each().map(colour)))
        .with_inserted_indices(Indices::U32(indices))
}
