//! From the meshes that the cameras see to the textures that those are drawn with.

use std::time::Instant;

use bevy::{camera::primitives::Aabb, math::Affine3A, platform::collections::HashMap, prelude::*};
use stream::{Bounds, Glimpse, Sight};

use crate::StreamedTextures;

/// A mesh that is farther than this many times its own size is taken as one patch.
const PATCHED_WITHIN: f32 = 1.5;
const LAYERS: usize = u8::BITS as usize;

/// Marks a camera whose picture is to be sharp.
#[derive(Component, Debug, Clone, Copy, Default)]
pub struct StreamsTextures;

/// A material that draws with handles from [`StreamedTextures::add`].
pub trait StreamedMaterial: Material {
    /// Every one that it has bound.
    fn tilings(&self) -> impl Iterator<Item = Tiling>;
}

/// Its base colour and its normal map, on a mesh whose UVs run from 0 to 1 over a metre before it is
/// scaled, as those of a unit cube or rectangle do.
impl StreamedMaterial for StandardMaterial {
    fn tilings(&self) -> impl Iterator<Item = Tiling> {
        let repeats = self.uv_transform.matrix2;
        // The axis that repeats least is the more blurred.
        let span_m = repeats.x_axis.length().min(repeats.y_axis.length()).max(1e-3).recip();
        let images = [&self.base_color_texture, &self.normal_map_texture].into_iter().flatten();
        images.map(move |image| Tiling { image: image.id(), span_m, layer: 0 })
    }
}

/// How a material lays one texture on a mesh.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tiling {
    /// The texture.
    pub image: AssetId<Image>,
    /// How much of an unscaled mesh one repeat covers. With 0 it is bound, and never read.
    pub span_m: f32,
    /// Its bit in [`Patches`], from 0 to 7.
    pub layer: u8,
}

/// For a large mesh with layers, such as terrain: which of them show where. Without it, standing
/// on a road would ask for the top mip of the cliffs.
#[derive(Component, Debug, Clone)]
pub struct Patches {
    each: Vec<(Bounds, u8)>,
    all_layers: u8,
}

impl Patches {
    /// Each is a box in the mesh's own space, and a bit for each [`Tiling::layer`] that shows in it.
    pub fn new(each: Vec<(Bounds, u8)>) -> Self {
        Self { all_layers: each.iter().fold(0, |all, (_, layers)| all | layers), each }
    }
}

/// What is seen of one material: on plain meshes, and on patches by layer.
#[derive(Clone, Copy)]
pub(crate) struct Seen {
    plain: Glimpse,
    layers: [Glimpse; LAYERS],
}

impl Seen {
    const NOTHING: Self = Self { plain: Glimpse::NONE, layers: [Glimpse::NONE; LAYERS] };

    fn add_layers(&mut self, layers: u8, glimpse: Glimpse) {
        for layer in (0..LAYERS).filter(|layer| layers >> layer & 1 == 1) {
            self.layers[layer] = self.layers[layer].and(glimpse);
        }
    }

    /// It is not generic, so that it is compiled with this crate's optimisation.
    fn add(&mut self, sight: &Sight, aabb: &Aabb, placing: &Affine3A, patches: Option<&Patches>) {
        let bounds = Bounds { centre: aabb.center.into(), half: aabb.half_extents.into() };
        let bounds = bounds.placed(placing);
        let Some(whole) = sight.glimpse(bounds) else { return };
        // A mesh that is stretched along one axis is taken to repeat its texture there.
        let [x, y, z] = [0, 1, 2].map(|axis| placing.matrix3.col(axis).length_squared());
        let scale = x.min(y).max(x.max(y).min(z)).sqrt();
        let unscaled = |glimpse: Glimpse| Glimpse { pixel_m: glimpse.pixel_m / scale, ..glimpse };
        match patches {
            None => self.plain = self.plain.and(unscaled(whole)),
            Some(patches) if whole.distance_m > bounds.half.length() * PATCHED_WITHIN => {
                self.add_layers(patches.all_layers, unscaled(whole));
            }
            Some(patches) => {
                for &(patch, layers) in &patches.each {
                    if let Some(glimpse) = sight.glimpse(patch.placed(placing)) {
                        self.add_layers(layers, unscaled(glimpse));
                    }
                }
            }
        }
    }
}

type Drawn<'a, M> =
    (&'a ViewVisibility, &'a MeshMaterial3d<M>, &'a Aabb, &'a GlobalTransform, Option<&'a Patches>);

pub(crate) fn survey<M: StreamedMaterial>(
    mut seen: Local<HashMap<AssetId<M>, Seen>>,
    cameras: Query<(&Camera, &GlobalTransform), With<StreamsTextures>>,
    (meshes, materials): (Query<Drawn<M>>, Res<Assets<M>>),
    mut textures: ResMut<StreamedTextures>,
) {
    let began = Instant::now();
    for (camera, eye) in cameras.iter().filter(|(camera, _)| camera.is_active) {
        let Some(size_px) = camera.physical_viewport_size() else { continue };
        let sight = Sight::new(eye.affine(), camera.clip_from_view(), size_px.as_vec2());
        // A mesh that only casts a shadow into the picture is visible too, and the sight drops it.
        for (_, material, aabb, placing, patches) in meshes.iter().filter(|mesh| mesh.0.get()) {
            let seen = seen.entry(material.id()).or_insert(Seen::NOTHING);
            seen.add(&sight, aabb, &placing.affine(), patches);
        }
    }
    for (id, seen) in seen.drain() {
        for tiling in materials.get(id).into_iter().flat_map(M::tilings) {
            textures.see(tiling, seen.plain.and(seen.layers[usize::from(tiling.layer) % LAYERS]));
        }
    }
    textures.spend(began.elapsed());
}

/// A material holds on to the GPU's textures, and takes new ones only when it has changed itself.
pub(crate) fn rebind<M: StreamedMaterial>(
    mut materials: ResMut<Assets<M>>,
    mut textures: ResMut<StreamedTextures>,
) {
    if textures.swapped().is_empty() {
        return;
    }
    let began = Instant::now();
    let is_swapped = |tiling: Tiling| textures.swapped().contains(&tiling.image);
    let stale = materials.iter().filter(|(_, material)| material.tilings().any(is_swapped));
    for id in Vec::from_iter(stale.map(|(id, _)| id)) {
        materials.get_mut(id).map(bevy::asset::AssetMut::into_inner);
    }
    textures.spend(began.elapsed());
}
