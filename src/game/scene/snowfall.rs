//! Falling snow: one mesh of flakes, which `snow.wgsl` places by the match's time.

use bevy::{
    asset::RenderAssetUsages,
    camera::visibility::NoFrustumCulling,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
    render::render_resource::AsBindGroup,
    shader::ShaderRef,
};
use sim::Random;

use super::{OnStage, shader_path};
use crate::{battle::Staged, graphics::Quality};

/// In the thickest snow, at each preset.
const FLAKES: [f32; 3] = [2000.0, 5000.0, 8000.0];

#[derive(Component)]
#[require(OnStage, NoFrustumCulling)]
pub(super) struct Snowfall;

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(super) struct Snow {}

impl Material for Snow {
    fn vertex_shader() -> ShaderRef {
        shader_path("snow.wgsl")
    }

    fn fragment_shader() -> ShaderRef {
        shader_path("snow.wgsl")
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }

    /// Sorts it after the water and the sprites.
    fn depth_bias(&self) -> f32 {
        200_000.0
    }

    fn enable_shadows() -> bool {
        false
    }
}

pub(super) fn spawn(
    mut commands: Commands,
    old: Query<Entity, With<Snowfall>>,
    (staged, quality): (Res<Staged>, Res<Quality>),
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<Snow>>),
) {
    old.iter().for_each(|entity| commands.entity(entity).despawn());
    let count = (FLAKES[quality.preset as usize] * staged.arena.map.look.snowfall) as u32;
    if count == 0 {
        return;
    }
    let mut random = Random::new(0, 0);
    let homes = (0..count).flat_map(|_| [[(); 3].map(|()| random.unit()); 4]);
    let corners = [[-1.0_f32, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].repeat(count as usize);
    let indices = (0..count).flat_map(|flake| [0, 1, 2, 0, 2, 3].map(|corner| flake * 4 + corner));
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, Vec::from_iter(homes))
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, corners)
        .with_inserted_indices(Indices::U32(indices.collect()));
    commands.spawn((Snowfall, Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(Snow {}))));
}
