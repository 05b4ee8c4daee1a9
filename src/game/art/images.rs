//! A material's textures in the engine's form.

use app::Textures;
use bevy::{
    asset::RenderAssetUsages,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use content::baked::Material;

pub(super) struct Pair {
    pub about: Material,
    pub colour: Image,
    pub normal: Image,
    pub edition: u32,
    pub is_sharp: bool,
}

impl Pair {
    pub(super) fn new(textures: Textures, is_unpacked: bool, edition: u32, is_sharp: bool) -> Self {
        let Textures { about, side, colour, normal } = textures;
        let formats = if is_unpacked {
            [TextureFormat::Rgba8UnormSrgb, TextureFormat::Rgba8Unorm]
        } else {
            [TextureFormat::Bc3RgbaUnormSrgb, TextureFormat::Bc5RgUnorm]
        };
        let levels = side.ilog2() + 1;
        let (colour, normal) =
            (image(side, levels, formats[0], colour), image(side, levels, formats[1], normal));
        Self { about, colour, normal, edition, is_sharp }
    }

    /// Chequers of magenta, which nobody takes for a choice.
    pub(super) fn placeholder() -> Self {
        const SIDE: u32 = 32;
        let is_dark = |index: u32| (index % SIDE < SIDE / 2) == (index / SIDE < SIDE / 2);
        let texel =
            |index: u32| if is_dark(index) { [60, 10, 60, 255] } else { [255, 40, 220, 255] };
        Self {
            about: Material {
                side: SIDE,
                small_side: SIDE,
                tile_m: 2.0,
                metallic: 0.0,
                mean: [190, 30, 165],
            },
            colour: image(
                SIDE,
                1,
                TextureFormat::Rgba8UnormSrgb,
                (0..SIDE * SIDE).flat_map(texel).collect(),
            ),
            normal: image(1, 1, TextureFormat::Rgba8Unorm, vec![128; 4]),
            edition: 0,
            is_sharp: true,
        }
    }
}

/// Square, and kept only on the GPU.
pub(crate) fn image(side: u32, levels: u32, format: TextureFormat, bytes: Vec<u8>) -> Image {
    let size = Extent3d { width: side, height: side, depth_or_array_layers: 1 };
    let mut image =
        Image::new_uninit(size, TextureDimension::D2, format, RenderAssetUsages::RENDER_WORLD);
    image.data = Some(bytes);
    image.texture_descriptor.mip_level_count = levels;
    image
}
