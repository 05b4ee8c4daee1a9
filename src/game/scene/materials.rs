//! The materials. Their shaders are in the top-level `shaders`, and share one model of light.

use std::path::{Path, PathBuf};

use bevy::{
    asset::{RenderAssetUsages, io::embedded::EmbeddedAssetRegistry},
    image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor},
    prelude::*,
    render::render_resource::{AsBindGroup, Extent3d, TextureDimension, TextureFormat},
    shader::ShaderRef,
};
use content::Look;
use sim::Random;

use super::linear;
use crate::Library;

const NOISE_SIDE: usize = 256;
/// How many features lie across the noise, in each of its channels.
const NOISE_CELLS: [usize; 4] = [8, 24, 64, 110];

/// A tiling texture of smooth noise, from broad in red to fine in alpha.
#[derive(Resource)]
pub(crate) struct Noise(pub Handle<Image>);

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
    let (shaders, noise) = (Shaders(shaders.collect()), Noise(assets.add(noise_texture())));
    app.insert_resource(shaders).insert_resource(noise).add_plugins((
        MaterialPlugin::<Paint>::default(),
        MaterialPlugin::<Ground>::default(),
        MaterialPlugin::<Water>::default(),
        MaterialPlugin::<Sky>::default(),
    ));
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(super) struct Paint {
    #[uniform(0)]
    snow_and_soot: Vec4,
}

impl Paint {
    pub(super) fn new(snow: bool, soot: bool) -> Self {
        Self { snow_and_soot: Vec4::new(snow.into(), soot.into(), 0.0, 0.0) }
    }
}

impl Material for Paint {
    fn fragment_shader() -> ShaderRef {
        shader_path("paint.wgsl")
    }
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(super) struct Ground {
    #[uniform(0)]
    cliff: Vec4,
    #[uniform(0)]
    road: Vec4,
    #[texture(1)]
    #[sampler(2)]
    noise: Handle<Image>,
}

impl Ground {
    pub(super) fn new(look: &Look, noise: &Noise) -> Self {
        let [cliff, road] =
            [look.ground.cliff, look.ground.road].map(|each| linear(each).extend(1.0));
        Self { cliff, road, noise: noise.0.clone() }
    }
}

impl Material for Ground {
    fn fragment_shader() -> ShaderRef {
        shader_path("ground.wgsl")
    }
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(super) struct Water {
    #[uniform(0)]
    pub tint_and_time: Vec4,
    #[texture(1)]
    #[sampler(2)]
    noise: Handle<Image>,
}

impl Water {
    pub(super) fn new(look: &Look, noise: &Noise) -> Self {
        Self { tint_and_time: linear(look.water).extend(0.0), noise: noise.0.clone() }
    }
}

impl Material for Water {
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
pub(super) struct Sky {
    #[uniform(0)]
    pub zenith: Vec4,
    #[texture(1)]
    #[sampler(2)]
    pub noise: Handle<Image>,
}

impl Material for Sky {
    fn fragment_shader() -> ShaderRef {
        shader_path("sky.wgsl")
    }

    fn enable_shadows() -> bool {
        false
    }
}

fn noise_texture() -> Image {
    let mut random = Random::new(0, 0);
    let grids =
        NOISE_CELLS.map(|cells| (0..cells * cells).map(|_| random.unit()).collect::<Vec<f32>>());
    let texel = |index: usize| {
        let at =
            Vec2::new((index % NOISE_SIDE) as f32, (index / NOISE_SIDE) as f32) / NOISE_SIDE as f32;
        Vec4::from_array([0, 1, 2, 3].map(|channel| {
            let cells = NOISE_CELLS[channel];
            // Read twice, once along the diagonals, so that the grid's own rows do not show.
            let turned = Vec2::new(at.x + at.y, 1.0 + at.x - at.y) + 0.37;
            let [straight, turned] = [at, turned].map(|at| sample(&grids[channel], cells, at));
            0.5 + (straight + turned - 1.0) * 0.62
        }))
    };
    let mut level: Vec<Vec4> = (0..NOISE_SIDE * NOISE_SIDE).map(texel).collect();
    let mut bytes = Vec::new();
    for side in std::iter::successors(Some(NOISE_SIDE), |&side| (side > 1).then_some(side / 2)) {
        bytes.extend(
            level.iter().flat_map(|texel| texel.to_array()).map(|value| (value * 255.0) as u8),
        );
        let half = side / 2;
        let average = |index: usize| {
            let corner = index / half * 2 * side + index % half * 2;
            [0, 1, side, side + 1].map(|offset| level[corner + offset]).iter().sum::<Vec4>() / 4.0
        };
        level = (0..half * half).map(average).collect();
    }

    let size =
        Extent3d { width: NOISE_SIDE as u32, height: NOISE_SIDE as u32, depth_or_array_layers: 1 };
    let mut image = Image::new_uninit(
        size,
        TextureDimension::D2,
        TextureFormat::Rgba8Unorm,
        RenderAssetUsages::RENDER_WORLD,
    );
    image.data = Some(bytes);
    image.texture_descriptor.mip_level_count = NOISE_SIDE.ilog2() + 1;
    image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        address_mode_u: ImageAddressMode::Repeat,
        address_mode_v: ImageAddressMode::Repeat,
        ..ImageSamplerDescriptor::linear()
    });
    image
}

/// Eases between the values of a square grid that wraps round at 1.
fn sample(grid: &[f32], cells: usize, at: Vec2) -> f32 {
    let scaled = at * cells as f32;
    let (corner, part) = (scaled.as_usizevec2(), scaled.fract());
    let eased = part * part * (3.0 - 2.0 * part);
    let value =
        |dx: usize, dy: usize| grid[(corner.y + dy) % cells * cells + (corner.x + dx) % cells];
    let row = |dy: usize| value(0, dy).lerp(value(1, dy), eased.x);
    row(0).lerp(row(1), eased.y)
}
