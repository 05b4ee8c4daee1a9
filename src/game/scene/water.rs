//! The surface of rivers and ponds.

use bevy::{asset::RenderAssetUsages, mesh::PrimitiveTopology, prelude::*};
use sim::Terrain;

use super::materials::Water;
use crate::battle::Shown;

/// Both layers of ripples are back where they began after this long.
const RIPPLE_PERIOD_S: f64 = 250.0;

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

pub(super) fn ripple(
    shown: Res<Shown>,
    surface: Single<&MeshMaterial3d<Water>>,
    mut materials: ResMut<Assets<Water>>,
) {
    if let Some(mut water) = materials.get_mut(*surface) {
        water.tint_and_time.w = (shown.time_s % RIPPLE_PERIOD_S) as f32;
    }
}
