//! A material's textures in the engine's form.

use app::{Catalogue, Coating};
use bevy::{
    asset::RenderAssetUsages,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use content::baked::{Material, Mips};
use stream::Chain;
use stream_bevy::{Small, StreamedTextures};

/// A material's textures. Their handles stay while mips come and go, and an edit brings new ones.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Coat {
    pub about: Material,
    pub colour: Handle<Image>,
    pub normal: Handle<Image>,
    /// The sharpest that its colour can be. Mips that would add nothing are left out of a bake.
    pub top_side: u32,
}

/// What a [`Coat`] is made from.
pub(super) struct Pair {
    pub coating: Coating,
    smalls: [Small; 2],
    /// How many versions of it there have been.
    pub edition: u32,
}

impl Pair {
    pub(super) fn read(
        catalogue: &Catalogue,
        id: &str,
        unpacks: bool,
        edition: u32,
    ) -> Option<Self> {
        let coating = catalogue.coating(id)?;
        let small = |mips: &Mips| Small::decode(mips, &catalogue.base_part(mips.small)?, unpacks);
        let [colour, normal] = coating.layers.each_ref().map(small);
        Some(Self { smalls: [colour?, normal?], coating, edition })
    }

    pub(super) fn streamed(
        self,
        id: &str,
        textures: &mut StreamedTextures,
        images: &mut Assets<Image>,
    ) -> Coat {
        let Self { coating, smalls: [colour, normal], .. } = self;
        let mut add = |small: Small, mips: &Mips| {
            let chain = Chain {
                label: format!("{id} {}", mips.layer.name()).into(),
                small_side: mips.small_side,
                large: coating.is_listed.then(|| mips.large.clone()),
                is_pinned: coating.is_pinned,
            };
            textures.add(images, small, chain)
        };
        let (colour, normal) = (add(colour, &coating.layers[0]), add(normal, &coating.layers[1]));
        Coat { about: coating.about, colour, normal, top_side: top_side(&coating) }
    }
}

fn top_side(coating: &Coating) -> u32 {
    if coating.is_listed { coating.layers[0].side() } else { coating.about.side }
}

impl Coat {
    /// Chequers of magenta, which nobody takes for a choice.
    pub(super) fn placeholder(images: &mut Assets<Image>) -> Self {
        const SIDE: u32 = 32;
        let is_dark = |index: u32| (index % SIDE < SIDE / 2) == (index / SIDE < SIDE / 2);
        let texel =
            |index: u32| if is_dark(index) { [60, 10, 60, 255] } else { [255, 40, 220, 255] };
        let texels = (0..SIDE * SIDE).flat_map(texel).collect();
        Self {
            about: Material { side: SIDE, tile_m: 2.0, metallic: 0.0, mean: [190, 30, 165] },
            colour: images.add(image(SIDE, 1, TextureFormat::Rgba8UnormSrgb, texels)),
            normal: images.add(image(1, 1, TextureFormat::Rgba8Unorm, vec![128; 4])),
            top_side: SIDE,
        }
    }

    /// Its large mips have been baked since it was made.
    pub(super) fn list(&mut self, coating: Coating, textures: &mut StreamedTextures) {
        self.top_side = top_side(&coating);
        for (image, mips) in [&self.colour, &self.normal].into_iter().zip(coating.layers) {
            textures.list(image, mips.large);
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
