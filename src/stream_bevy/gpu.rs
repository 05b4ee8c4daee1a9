//! The render world's half: it carries out the orders, in the frame's own command buffers.

use std::{
    ops::Range,
    time::{Duration, Instant},
};

use bevy::{
    prelude::*,
    render::{
        ExtractSchedule, MainWorld, Render, RenderApp, RenderSystems,
        render_asset::{RenderAssets, prepare_assets},
        render_resource::{
            CommandEncoder, Extent3d, Origin3d, TexelCopyBufferInfo, TexelCopyBufferLayout,
            TexelCopyTextureInfo, Texture,
        },
        renderer::{RenderContext, RenderGraph, RenderGraphSystems},
        texture::GpuImage,
    },
};

use crate::{StreamedTextures, loader::Level, uploads::Order};

/// Between the images and the materials that bind them.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Swap;

#[derive(Resource, Default)]
struct Work {
    orders: Vec<Order>,
    /// Each is an old texture and the one that has taken its place.
    handovers: Vec<[Texture; 2]>,
    in_view: Vec<AssetId<Image>>,
    lacked_a_texture: bool,
    cpu_time: Duration,
}

pub(crate) fn plugin(app: &mut App) {
    let swap_set = Swap.in_set(RenderSystems::PrepareAssets).after(prepare_assets::<GpuImage>);
    app.sub_app_mut(RenderApp)
        .init_resource::<Work>()
        .configure_sets(Render, swap_set)
        .add_systems(ExtractSchedule, extract)
        .add_systems(Render, swap.in_set(Swap))
        .add_systems(RenderGraph, copy.in_set(RenderGraphSystems::Begin));
}

fn extract(mut main: ResMut<MainWorld>, work: ResMut<Work>) {
    let (mut textures, work) = (main.resource_mut::<StreamedTextures>(), work.into_inner());
    textures.hand_over(&mut work.orders, &mut work.in_view);
    textures.close_frame(std::mem::take(&mut work.cpu_time), work.lacked_a_texture);
}

fn swap(work: ResMut<Work>, mut images: ResMut<RenderAssets<GpuImage>>) {
    let (began, work) = (Instant::now(), work.into_inner());
    for order in &work.orders {
        if let Order::Swap { image, texture, view } = order
            && let Some(image) = images.get_mut(*image)
        {
            image.texture_descriptor.size = texture.size();
            image.texture_descriptor.mip_level_count = texture.mip_level_count();
            image.texture_view = view.clone();
            let old = std::mem::replace(&mut image.texture, texture.clone());
            work.handovers.push([old, texture.clone()]);
        }
    }
    work.lacked_a_texture = work.in_view.iter().any(|&image| images.get(image).is_none());
    work.cpu_time += began.elapsed();
}

fn copy(mut work: ResMut<Work>, mut context: RenderContext) {
    if work.orders.is_empty() {
        return;
    }
    let (began, encoder) = (Instant::now(), context.command_encoder());
    for order in work.orders.drain(..) {
        if let Order::Fill { texture, level, rows } = order {
            fill(encoder, &texture, &level, rows);
        }
    }
    for [old, new] in work.handovers.drain(..) {
        for side in (0..=old.width().min(new.width()).ilog2()).map(|power| 1 << power) {
            let size = Extent3d { width: side, height: side, depth_or_array_layers: 1 };
            let size = size.physical_size(new.format());
            encoder.copy_texture_to_texture(level_of(&old, side), level_of(&new, side), size);
        }
    }
    work.cpu_time += began.elapsed();
}

fn level_of(texture: &Texture, side: u32) -> TexelCopyTextureInfo<'_> {
    TexelCopyTextureInfo { mip_level: (texture.width() / side).ilog2(), ..texture.as_image_copy() }
}

fn fill(encoder: &mut CommandEncoder, texture: &Texture, level: &Level, rows: Range<u32>) {
    let row_height = level.side / level.rows;
    let layout = TexelCopyBufferLayout {
        offset: u64::from(rows.start * level.row_bytes),
        bytes_per_row: Some(level.row_bytes),
        rows_per_image: None,
    };
    let origin = Origin3d { y: rows.start * row_height, ..Origin3d::ZERO };
    let height = (rows.end - rows.start) * row_height;
    encoder.copy_buffer_to_texture(
        TexelCopyBufferInfo { buffer: &level.buffer, layout },
        TexelCopyTextureInfo { origin, ..level_of(texture, level.side) },
        Extent3d { width: level.side, height, depth_or_array_layers: 1 },
    );
}
