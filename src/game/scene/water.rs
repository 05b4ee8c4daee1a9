//! The surface of rivers and ponds.

use bevy::{
    asset::RenderAssetUsages, camera::visibility::NoFrustumCulling, mesh::PrimitiveTopology,
    prelude::*,
};
use sim::Terrain;

use super::{Noise, OnStage, linear, materials::Water};
use crate::{battle::Staged, graphics::Quality};

/// It is never culled, or its shader would first be compiled when it came into view.
#[derive(Component)]
#[require(OnStage, NoFrustumCulling)]
pub(super) struct Surface;

/// The cells that have a corner under water, each corner with its depth.
pub(super) fn sculpt(terrain: &Terrain) -> Option<Mesh> {
    let (level_m, lattice) = (terrain.water_level_m?, terrain.lattice);
    let cells = lattice.side() - 1;
    let corners: Vec<usize> = (0..cells)
        .flat_map(|y| (0..cells).map(move |x| UVec2::new(x, y)))
        .map(|nw| {
            [UVec2::ZERO, UVec2::ONE, UVec2::X, UVec2::ZERO, UVec2::Y, UVec2::ONE]
                .map(|corner| lattice.index(nw + corner))
        })
        .filter(|cell| cell.iter().any(|&index| terrain.heights_m[index] < level_m))
        .flatten()
        .collect();
    let positions = corners.iter().map(|&index| lattice.place(index).extend(level_m).xzy());
    let depths = corners.iter().map(|&index| [level_m - terrain.heights_m[index], 0.0]);
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, Vec::from_iter(positions))
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, Vec::from_iter(depths));
    (!corners.is_empty()).then_some(mesh)
}

pub(super) fn flood(
    mut commands: Commands,
    surface: Single<Entity, With<Surface>>,
    (staged, noise, quality): (Res<Staged>, Res<Noise>, Res<Quality>),
    mut waters: ResMut<Assets<Water>>,
) {
    let tint = linear(staged.arena.map.look.water).extend(1.0);
    let water = Water { tint, noise: noise.image.clone(), quality: *quality };
    commands.entity(*surface).insert(MeshMaterial3d(waters.add(water)));
}
