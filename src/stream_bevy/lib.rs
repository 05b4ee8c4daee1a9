//! Streams textures into Bevy by what the cameras see, within a budget of GPU memory.
//!
//! Bevy loads an image whole or not at all. Here a texture starts as its small mips, and keeps one
//! `Handle<Image>` while larger ones come and go. Each frame, the visible meshes are measured
//! against the cameras, and a [`stream::Residency`] makes a plan of that. A thread reads and
//! decodes the parts into staging buffers. They are copied into a new texture a few rows a frame,
//! the mips that were there already are copied from the old one, and the two change places. No
//! frame waits on the disk or the network, and none is drawn without a texture.
//!
//! # Driving it
//!
//! 1. Start a [`stream::Streamer`], and [tell it](stream::Streamer::set_sources) the folders or
//!    servers that have the parts.
//! 2. After `DefaultPlugins`, add [`TextureStreamingPlugin`], and a [`StreamedMaterialPlugin`] for
//!    each type of material. `StandardMaterial` is a [`StreamedMaterial`] already; yours needs one
//!    method.
//! 3. Put [`StreamsTextures`] on a camera, and [`Patches`] on any large mesh with layers.
//! 4. For each texture, give [`StreamedTextures::add`] its [`Small`] mips and the [`stream::Chain`]
//!    that names the rest. The handle can be drawn with at once.
//!
//! [`StreamedTextures::figures`] says how it is going. `./x example streamed_mips` makes its own
//! textures and parts, and flies a camera past more of them than the budget holds.
//!
//! # Limits
//!
//! A texture is square, with a side that is a power of two, and is BC3 colour or BC5 normals in the
//! parts that [`stream::Mips::deflate`] makes. A GPU without those formats gets RGBA, at four times
//! the memory. Only meshes with a `MeshMaterial3d` and an `Aabb` ask for mips. Images have the
//! app's default sampler, and their texels are only on the GPU. The budget leaves out staging
//! buffers: up to 48 MiB, and those of one more texture.
//!
//! It depends on Bevy 0.19 with `bevy_pbr`, on `stream`, and on `content` for the format of mips.
//! It uses nothing about tanks. `docs/streaming.md` has the ranking and the rules of the budget.

#![warn(missing_docs)]

mod demand;
mod gpu;
mod loader;
mod textures;
mod uploads;

use std::marker::PhantomData;

use bevy::{
    camera::visibility::VisibilitySystems,
    image::CompressedImageFormats,
    prelude::*,
    render::{
        Render, RenderApp, erased_render_asset::prepare_erased_assets, renderer::RenderDevice,
    },
};
use stream::Streamer;

pub use crate::{
    demand::{Patches, StreamedMaterial, StreamsTextures, Tiling},
    textures::{Figures, Small, StreamedTextures},
};

/// Inserts [`StreamedTextures`]. It needs the renderer.
pub struct TextureStreamingPlugin {
    /// Where the parts come from.
    pub streamer: Streamer,
    /// For all streamed textures on the GPU.
    pub budget_bytes: u64,
}

/// Has what is drawn with an `M` ask for its mips, and see them when they have come.
pub struct StreamedMaterialPlugin<M>(PhantomData<fn() -> M>);

/// To order other systems against.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum StreamingSystems {
    /// In `PreUpdate`: this frame's share of the uploads.
    Upload,
    /// In `PostUpdate`, once it is known what is visible.
    Demand,
    /// After that. [`StreamedTextures::figures`] then describes the frame that is about to be drawn.
    Plan,
}

impl Plugin for TextureStreamingPlugin {
    fn build(&self, app: &mut App) {
        let sets = (StreamingSystems::Demand, StreamingSystems::Plan).chain();
        app.configure_sets(
            PostUpdate,
            sets.after(VisibilitySystems::MarkNewlyHiddenEntitiesInvisible),
        )
        .add_systems(PreUpdate, textures::upload.in_set(StreamingSystems::Upload))
        .add_systems(PostUpdate, textures::plan.in_set(StreamingSystems::Plan))
        .add_plugins(gpu::plugin);
    }

    fn finish(&self, app: &mut App) {
        let device = app.world().resource::<RenderDevice>().clone();
        let formats = CompressedImageFormats::from_features(device.features());
        let unpacks = !formats.contains(CompressedImageFormats::BC);
        let streamer = self.streamer.clone();
        app.insert_resource(StreamedTextures::new(streamer, device, self.budget_bytes, unpacks));
    }
}

impl<M> Default for StreamedMaterialPlugin<M> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<M: StreamedMaterial> Plugin for StreamedMaterialPlugin<M>
where
    M::Data: Eq + std::hash::Hash + Clone,
{
    fn build(&self, app: &mut App) {
        app.add_systems(PreUpdate, demand::rebind::<M>.after(StreamingSystems::Upload))
            .add_systems(PostUpdate, demand::survey::<M>.in_set(StreamingSystems::Demand));
        // Bevy leaves this order open, and a material that came before its image would miss a frame.
        let materials = prepare_erased_assets::<MeshMaterial3d<M>>;
        app.sub_app_mut(RenderApp).configure_sets(Render, gpu::Swap.before(materials));
    }
}
