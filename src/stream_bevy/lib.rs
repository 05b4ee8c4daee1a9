//! Streams textures into Bevy by what the cameras see.
//!
//! Add [`TextureStreamingPlugin`], and a [`StreamedMaterialPlugin`] for each material that is a
//! [`StreamedMaterial`]. Put [`StreamsTextures`] on a camera. Then [`StreamedTextures::add`] gives a
//! handle that can be drawn with at once, and that stays the same while its mips come and go.
//!
//! Each frame, what is visible is measured and a [`stream::Residency`] makes a plan of it. A thread
//! reads and decodes the parts into staging buffers. They are copied into a new texture a few rows a
//! frame, the mips that were there already are copied from the old one, and the two change places.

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
