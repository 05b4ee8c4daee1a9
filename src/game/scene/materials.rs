//! The materials. Their shaders are in the top-level `shaders`, and share one model of light.

use std::path::{Path, PathBuf};

use bevy::{
    asset::io::embedded::EmbeddedAssetRegistry,
    mesh::MeshVertexBufferLayoutRef,
    pbr::{MaterialPipeline, MaterialPipelineKey},
    prelude::*,
    render::render_resource::{
        AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError,
    },
    shader::ShaderRef,
};
use sim::Arena;
use stream_bevy::{StreamedMaterial, StreamedMaterialPlugin, Tiling};

use super::Noise;
use crate::{Library, art::Coat, graphics::Quality};

/// A shader that is only imported is loaded only while something holds it.
#[derive(Resource)]
struct Shaders(#[expect(dead_code, reason = "held, not read")] Vec<Handle<Shader>>);

pub(crate) fn shader_path(name: &str) -> ShaderRef {
    ShaderRef::Path(format!("embedded://shaders/{name}").into())
}

pub(super) fn plugin(app: &mut App) {
    let world = app.world();
    let (registry, assets) =
        (world.resource::<EmbeddedAssetRegistry>(), world.resource::<AssetServer>());
    let shaders = world.resource::<Library>().assets.under("shaders").map(|(name, source)| {
        registry.insert_asset(PathBuf::new(), &Path::new("shaders").join(name), source);
        assets.load(format!("embedded://shaders/{name}"))
    });
    let (shaders, noise) = (Shaders(shaders.collect()), Noise::new(assets));
    app.insert_resource(shaders).insert_resource(noise).add_plugins((
        MaterialPlugin::<Paint>::default(),
        MaterialPlugin::<Ground>::default(),
        MaterialPlugin::<Water>::default(),
        MaterialPlugin::<Sky>::default(),
        StreamedMaterialPlugin::<Paint>::default(),
        StreamedMaterialPlugin::<Ground>::default(),
    ));
}

/// What every surface is drawn with, beside its own textures.
#[derive(Clone, PartialEq)]
pub(super) struct Finish {
    pub noise: Handle<Image>,
    pub quality: Quality,
    pub is_tinted: bool,
}

impl Finish {
    /// The shaders tint a surface by how far it falls short of this, unless it is 0.
    fn top_side(&self, coat: &Coat) -> f32 {
        if self.is_tinted { coat.top_side as f32 } else { 0.0 }
    }
}

impl Quality {
    fn tilings(self, images: [&Handle<Image>; 2], per_m: f32, layer: u8) -> [Tiling; 2] {
        let [colour, normal] =
            images.map(|it| Tiling { image: it.id(), span_m: 1.0 / per_m, layer });
        [colour, if self.is_fine() { normal } else { Tiling { span_m: 0.0, ..normal } }]
    }

    pub(super) fn define(self, descriptor: &mut RenderPipelineDescriptor) {
        let flags = [("FINE", self.is_fine()), ("ANISOTROPIC", self.is_anisotropic)];
        let names = flags.into_iter().filter(|&(_, is_on)| is_on).map(|(name, _)| name.into());
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.shader_defs.extend(names);
        }
    }
}

macro_rules! specialized_by_quality {
    () => {
        fn specialize(
            _: &MaterialPipeline,
            descriptor: &mut RenderPipelineDescriptor,
            _: &MeshVertexBufferLayoutRef,
            key: MaterialPipelineKey<Self>,
        ) -> Result<(), SpecializedMeshPipelineError> {
            key.bind_group_data.define(descriptor);
            Ok(())
        }
    };
}

macro_rules! keyed_by_quality {
    ($($material:ty),+) => {$(
        impl From<&$material> for Quality {
            fn from(material: &$material) -> Self {
                material.quality
            }
        }
    )+};
}

keyed_by_quality!(Paint, Ground, Water, Sky);

/// Every texture is read through the sampler of `noise`.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(Quality)]
pub(super) struct Paint {
    #[uniform(0)]
    numbers: Vec4,
    #[texture(1)]
    #[sampler(2)]
    noise: Handle<Image>,
    #[texture(3)]
    colours: Handle<Image>,
    #[texture(4)]
    normals: Handle<Image>,
    quality: Quality,
}

impl Paint {
    pub(super) fn new(coat: &Coat, is_skin: bool, finish: &Finish) -> Self {
        let Coat { about, colour: colours, normal: normals, .. } = coat.clone();
        let numbers =
            Vec4::new(1.0 / about.tile_m, about.metallic, is_skin.into(), finish.top_side(coat));
        Self { numbers, noise: finish.noise.clone(), colours, normals, quality: finish.quality }
    }
}

impl StreamedMaterial for Paint {
    fn tilings(&self) -> impl Iterator<Item = Tiling> {
        self.quality.tilings([&self.colours, &self.normals], self.numbers.x, 0).into_iter()
    }
}

impl Material for Paint {
    fn vertex_shader() -> ShaderRef {
        shader_path("paint.wgsl")
    }

    fn fragment_shader() -> ShaderRef {
        shader_path("paint.wgsl")
    }

    specialized_by_quality!();
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(Quality)]
pub(crate) struct Ground {
    #[uniform(0)]
    first_sizes: Vec4,
    #[uniform(0)]
    other_sizes: Vec4,
    #[uniform(0)]
    first_tops: Vec4,
    #[uniform(0)]
    other_tops: Vec4,
    #[texture(1)]
    #[sampler(2)]
    noise: Handle<Image>,
    #[texture(3)]
    occlusion: Handle<Image>,
    #[texture(4)]
    low: Handle<Image>,
    #[texture(5)]
    low_normals: Handle<Image>,
    #[texture(6)]
    high: Handle<Image>,
    #[texture(7)]
    high_normals: Handle<Image>,
    #[texture(8)]
    patches: Handle<Image>,
    #[texture(9)]
    patches_normals: Handle<Image>,
    #[texture(10)]
    shore: Handle<Image>,
    #[texture(11)]
    shore_normals: Handle<Image>,
    #[texture(12)]
    road: Handle<Image>,
    #[texture(13)]
    road_normals: Handle<Image>,
    #[texture(14)]
    cliff: Handle<Image>,
    #[texture(15)]
    cliff_normals: Handle<Image>,
    quality: Quality,
}

impl Ground {
    pub(super) fn new(
        coats: &[Coat; 6],
        occlusion: &Handle<Image>,
        arena: &Arena,
        finish: &Finish,
    ) -> Self {
        let tops = coats.each_ref().map(|coat| finish.top_side(coat));
        let per_m = coats.each_ref().map(|coat| 1.0 / coat.about.tile_m);
        let [low, high, patches, shore, road, cliff] = coats.clone();
        let (half_m, farmland) = (arena.terrain.lattice.half_m(), arena.map.look.farmland);
        Self {
            first_sizes: Vec4::from_slice(&per_m),
            other_sizes: Vec4::new(per_m[4], per_m[5], half_m, farmland),
            first_tops: Vec4::from_slice(&tops),
            other_tops: Vec4::new(tops[4], tops[5], 0.0, 0.0),
            noise: finish.noise.clone(),
            occlusion: occlusion.clone(),
            low: low.colour,
            low_normals: low.normal,
            high: high.colour,
            high_normals: high.normal,
            patches: patches.colour,
            patches_normals: patches.normal,
            shore: shore.colour,
            shore_normals: shore.normal,
            road: road.colour,
            road_normals: road.normal,
            cliff: cliff.colour,
            cliff_normals: cliff.normal,
            quality: finish.quality,
        }
    }
}

impl StreamedMaterial for Ground {
    fn tilings(&self) -> impl Iterator<Item = Tiling> {
        let layers = [
            [&self.low, &self.low_normals],
            [&self.high, &self.high_normals],
            [&self.patches, &self.patches_normals],
            [&self.shore, &self.shore_normals],
            [&self.road, &self.road_normals],
            [&self.cliff, &self.cliff_normals],
        ];
        let sizes = [self.first_sizes, self.other_sizes].into_iter().flat_map(|it| it.to_array());
        (layers.into_iter().zip(sizes).zip(0..))
            .flat_map(|((images, per_m), layer)| self.quality.tilings(images, per_m, layer))
    }
}

impl Material for Ground {
    fn fragment_shader() -> ShaderRef {
        shader_path("ground.wgsl")
    }

    /// Nothing is masked, but this has it drawn after what stands on it. It would slow a shadow pass.
    fn alpha_mode(&self) -> AlphaMode {
        if self.quality.is_fine() { AlphaMode::Opaque } else { AlphaMode::Mask(0.0) }
    }

    specialized_by_quality!();
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(Quality)]
pub(super) struct Water {
    #[uniform(0)]
    pub tint: Vec4,
    #[texture(1)]
    #[sampler(2)]
    pub noise: Handle<Image>,
    pub quality: Quality,
}

impl Material for Water {
    specialized_by_quality!();

    fn fragment_shader() -> ShaderRef {
        shader_path("water.wgsl")
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }

    fn enable_shadows() -> bool {
        false
    }
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(Quality)]
pub(super) struct Sky {
    #[uniform(0)]
    pub zenith: Vec4,
    #[texture(1)]
    #[sampler(2)]
    pub noise: Handle<Image>,
    pub quality: Quality,
}

impl Material for Sky {
    specialized_by_quality!();

    fn fragment_shader() -> ShaderRef {
        shader_path("sky.wgsl")
    }

    /// It is not see-through, but this has it drawn after the land, and only where that leaves room.
    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }

    fn depth_bias(&self) -> f32 {
        -100_000.0
    }

    fn enable_shadows() -> bool {
        false
    }
}
