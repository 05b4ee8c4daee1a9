//! A tiling texture of smooth noise, from broad in red to fine in alpha. It shapes clouds, smoke
//! and ripples, and frays the edges between the ground's materials.

use bevy::{
    image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor},
    prelude::*,
    render::render_resource::TextureFormat,
};
use sim::Random;

use crate::{art, graphics::Quality};

const NOISE_SIDE: usize = 256;
/// How many features lie across the noise, in each of its channels.
const NOISE_CELLS: [usize; 4] = [8, 24, 64, 110];

#[derive(Resource)]
pub(crate) struct Noise {
    pub image: Handle<Image>,
    /// The same, with a sampler that stays sharp at a slant.
    anisotropic: Handle<Image>,
}

impl Noise {
    pub(super) fn new(assets: &AssetServer) -> Self {
        let side = NOISE_SIDE as u32;
        let image = art::image(side, side.ilog2() + 1, TextureFormat::Rgba8Unorm, noise_levels());
        let sampled = |anisotropy_clamp: u16| {
            let sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
                address_mode_u: ImageAddressMode::Repeat,
                address_mode_v: ImageAddressMode::Repeat,
                anisotropy_clamp,
                ..ImageSamplerDescriptor::linear()
            });
            assets.add(Image { sampler, ..image.clone() })
        };
        Self { image: sampled(1), anisotropic: sampled(8) }
    }

    pub(super) fn for_surfaces(&self, quality: Quality) -> &Handle<Image> {
        if quality.is_anisotropic { &self.anisotropic } else { &self.image }
    }
}

fn noise_levels() -> Vec<u8> {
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
    bytes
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
