//! Grass, flowers and stones near the camera: one mesh that `undergrowth.wgsl` carries along with it.

use std::f32::consts::TAU;

use app::cover;
use bevy::{
    asset::RenderAssetUsages,
    camera::visibility::NoFrustumCulling,
    mesh::{MeshVertexBufferLayoutRef, PrimitiveTopology},
    pbr::{MaterialPipeline, MaterialPipelineKey},
    prelude::*,
    render::render_resource::{
        AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError, TextureFormat,
    },
    shader::ShaderRef,
};
use sim::{Arena, Random, smoothstep};

use super::{OnStage, Soil, linear, shader_path};
use crate::{
    art,
    graphics::{Preset, Quality},
};

/// Around pads and flags.
const BARE_M: f32 = 5.5;
const PETALS: [Vec3; 3] =
    [Vec3::new(0.8, 0.8, 0.74), Vec3::new(0.85, 0.6, 0.04), Vec3::new(0.7, 0.05, 0.03)];

#[derive(Component)]
#[require(OnStage, NoFrustumCulling)]
pub(super) struct Undergrowth;

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(crate) struct Growth {
    #[uniform(0)]
    stone: Vec4,
    #[uniform(0)]
    flowers: Vec4,
    #[texture(1)]
    #[sampler(2)]
    noise: Handle<Image>,
    #[texture(3, filterable = false)]
    heights: Handle<Image>,
    #[texture(4)]
    grass: Handle<Image>,
    #[texture(5)]
    occlusion: Handle<Image>,
}

impl Growth {
    pub(super) fn new(
        arena: &Arena,
        soil: &Soil,
        [noise, heights, grass, occlusion]: [Handle<Image>; 4],
    ) -> Self {
        let stone = soil.stone.extend(arena.terrain.lattice.half_m());
        let flowers = Vec4::splat(arena.map.look.undergrowth.flowers);
        Self { stone, flowers, noise, heights, grass, occlusion }
    }

    pub(super) fn recolour(&mut self, soil: &Soil, grass: Handle<Image>) {
        (self.stone, self.grass) = (soil.stone.extend(self.stone.w), grass);
    }
}

impl Material for Growth {
    fn vertex_shader() -> ShaderRef {
        shader_path("undergrowth.wgsl")
    }

    fn fragment_shader() -> ShaderRef {
        shader_path("undergrowth.wgsl")
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        descriptor.primitive.cull_mode = None;
        Quality { preset: Preset::High, ..default() }.define(descriptor);
        Ok(())
    }
}

/// For each point of the terrain: its height and stoniness, and its grass's colour and thickness.
pub(super) fn survey(arena: &Arena, soil: &Soil) -> [Image; 2] {
    let (terrain, lattice, wanted) =
        (&arena.terrain, arena.terrain.lattice, arena.map.look.undergrowth);
    let mut room = vec![1.0; terrain.heights_m.len()];
    for site in arena.sites.pads.iter().map(|pad| pad.at).chain(arena.sites.flags) {
        for index in lattice.around(site, site, BARE_M + 2.0) {
            room[index] *= smoothstep(BARE_M, BARE_M + 2.0, lattice.place(index).distance(site));
        }
    }
    let (mut heights, mut grass) = (Vec::new(), Vec::new());
    for (index, (&height_m, &road)) in terrain.heights_m.iter().zip(&terrain.roads).enumerate() {
        let at = lattice.place(index);
        let room = room[index] * smoothstep(0.86, 0.92, terrain.normal(at).y);
        let cover = cover(&arena.map, at, height_m);
        let thickness = wanted.low.lerp(wanted.high, cover.x).lerp(wanted.patches, cover.y)
            * smoothstep(0.5, 0.2, cover.z)
            * smoothstep(0.5, 0.1, road);
        let colour = wanted.colour.map_or_else(|| soil.covered(cover), linear);
        let colour = Srgba::from(LinearRgba::from_vec4(colour.extend(thickness * room)));
        grass.extend(colour.to_u8_array());
        let stoniness = (wanted.stones * (1.0 + road.max(cover.z) * 1.5)).min(1.0) * room;
        heights.extend([height_m, stoniness].map(f32::to_le_bytes).into_iter().flatten());
    }
    [(TextureFormat::Rg32Float, heights), (TextureFormat::Rgba8UnormSrgb, grass)]
        .map(|(format, bytes)| art::image(lattice.side(), 1, format, bytes))
}

pub(super) fn sow(
    mut commands: Commands,
    mut seedbeds: Local<[Option<Handle<Mesh>>; 3]>,
    (quality, mut meshes): (Res<Quality>, ResMut<Assets<Mesh>>),
    field: Single<Entity, With<Undergrowth>>,
) {
    if quality.is_fine() {
        let seedbed = seedbeds[quality.preset as usize]
            .get_or_insert_with(|| meshes.add(mesh(quality.preset)));
        commands.entity(*field).insert((Mesh3d(seedbed.clone()), Visibility::Inherited));
    } else {
        commands.entity(*field).insert(Visibility::Hidden);
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Plant {
    Grass,
    Flower,
    Stone,
}

/// A corner's place from its plant's root, how its normal differs from the ground's, and its tint.
type Corner = (Vec3, Vec3, Vec3);

fn mesh(preset: Preset) -> Mesh {
    // How far each is drawn, how many stand on a square metre, and their size. Fewer and larger reach further.
    let sowings = [
        (Plant::Grass, 46.0, 1.5, 1.45),
        (Plant::Grass, 90.0, 0.3, 1.9),
        (Plant::Flower, 56.0, 0.6, 1.4),
        (Plant::Stone, 40.0, 0.45, 0.12),
        (Plant::Stone, 110.0, 0.025, 0.28),
    ];
    let (mut random, mut corners) = (Random::new(0, 0), Vec::new());
    for (plant, reach_m, per_m2, size) in sowings {
        let reach_m: f32 = reach_m * if preset == Preset::High { 1.0 } else { 0.7 };
        for _ in 0..((reach_m * 1.6).powi(2) * per_m2) as u32 {
            let (home, terms) =
                (Vec2::new(random.unit(), random.unit()), Vec2::new(reach_m, random.unit() * 0.85));
            let size = size * random.between(0.6, 1.3);
            let shape = [tuft, flower, stone][plant as usize](&mut random);
            let kind = f32::from(plant as u8);
            corners.extend(
                shape
                    .into_iter()
                    .map(|(at, lean, tint)| (at * size, lean, home, terms, tint.extend(kind))),
            );
        }
    }
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_POSITION,
            Vec::from_iter(corners.iter().map(|it| it.0)),
        )
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_NORMAL,
            Vec::from_iter(corners.iter().map(|it| it.1)),
        )
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_UV_0,
            Vec::from_iter(corners.iter().map(|it| it.2)),
        )
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_UV_1,
            Vec::from_iter(corners.iter().map(|it| it.3)),
        )
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_COLOR,
            Vec::from_iter(corners.iter().map(|it| it.4)),
        )
}

fn level(angle: f32) -> Vec3 {
    Vec2::from_angle(angle).extend(0.0).xzy()
}

fn tuft(random: &mut Random) -> Vec<Corner> {
    let tip = Vec3::new(random.between(1.35, 1.9), 1.5, 1.15) * random.between(0.85, 1.1);
    let blade = |_| {
        let (outward, facing) = (level(random.between(0.0, TAU)), level(random.between(0.0, TAU)));
        let foot = outward * random.between(0.03, 0.22) - Vec3::Y * 0.04;
        let top =
            foot + outward * random.between(0.05, 0.22) + Vec3::Y * random.between(0.25, 0.48);
        let root = |side: f32| (foot + facing * side * 0.042, Vec3::ZERO, Vec3::splat(0.6));
        [root(-1.0), root(1.0), (top, outward * 0.35, tip)]
    };
    (0..5).flat_map(blade).collect()
}

/// Only its head, which rests among the blades.
fn flower(random: &mut Random) -> Vec<Corner> {
    let (colour, turn) = (PETALS[random.index(5) % 3], random.between(0.0, TAU));
    let corner = |index: u8| {
        let outward = level(turn + f32::from(index) * TAU / 4.0);
        (outward * 0.07 + Vec3::Y * (0.27 + outward.x * 0.045), Vec3::ZERO, colour)
    };
    [0, 1, 2, 0, 2, 3].map(corner).into()
}

fn stone(random: &mut Random) -> Vec<Corner> {
    let (turn, tint) = (random.between(0.0, TAU), Vec3::splat(random.between(0.75, 1.3)));
    let rim =
        [0.0, 1.0, 2.0, 3.0, 4.0].map(|it| level(turn + it * TAU / 5.0) * random.between(0.8, 1.4));
    let shoulder = rim.map(|it| it * 0.62 + Vec3::Y * random.between(0.45, 0.8));
    let facet = |index: usize| {
        let (next, sunk) = ((index + 1) % 5, Vec3::Y * 0.35);
        let side = [rim[index] - sunk, shoulder[index], shoulder[next], rim[next] - sunk];
        [[side[0], side[1], side[2]], [side[0], side[2], side[3]]]
    };
    let lid = (1..4).map(|index| [shoulder[0], shoulder[index + 1], shoulder[index]]);
    let flat = |[a, b, c]: [Vec3; 3]| {
        let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
        [a, b, c].map(|at| (at, normal * 2.5, tint * if at.y < 0.0 { 0.45 } else { 1.0 }))
    };
    (0..5).flat_map(facet).chain(lid).flat_map(flat).collect()
}
