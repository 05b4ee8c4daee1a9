//! The UI's buffers and atlas on the GPU.

use std::{
    ops::Range,
    time::{Duration, Instant},
};

use bevy::{
    prelude::*,
    render::{
        render_resource::{
            BindGroup, BindGroupEntries, BindGroupLayout, Buffer, BufferDescriptor, BufferUsages,
            Extent3d, FilterMode, Origin3d, SamplerDescriptor, TexelCopyBufferLayout,
            TexelCopyTextureInfo, Texture, TextureDescriptor, TextureDimension, TextureFormat,
            TextureUsages,
        },
        renderer::{RenderDevice, RenderQueue},
    },
};

#[derive(Resource)]
pub(crate) struct Buffers {
    device: RenderDevice,
    queue: RenderQueue,
    /// Indexed by [`ui::Buffer`].
    buffers: [Option<Buffer>; 3],
    atlas: Option<Texture>,
    /// Dropped whenever something in it is replaced.
    bind_group: Option<BindGroup>,
    /// Extracted, and waiting to be written: each a buffer, an offset there, and a range of `bytes`.
    writes: Vec<(ui::Buffer, u64, Range<usize>)>,
    bytes: Vec<u8>,
    /// What writing them last took.
    pub write_time: Duration,
    pub instances: u32,
    /// In the main world.
    pub camera: Option<Entity>,
}

impl Buffers {
    pub(crate) fn new(device: RenderDevice, queue: RenderQueue) -> Self {
        let buffers = Default::default();
        Self {
            device,
            queue,
            buffers,
            atlas: None,
            bind_group: None,
            writes: Vec::new(),
            bytes: Vec::new(),
            write_time: Duration::ZERO,
            instances: 0,
            camera: None,
        }
    }

    pub(crate) fn is_new(&self) -> bool {
        self.atlas.is_none()
    }

    /// The bind group, and the order to draw in.
    pub(crate) fn bound(&mut self, layout: &BindGroupLayout) -> Option<(&BindGroup, &Buffer)> {
        let ([Some(quads), Some(placements), Some(order)], Some(atlas)) =
            (&self.buffers, &self.atlas)
        else {
            return None;
        };
        let bind_group = self.bind_group.get_or_insert_with(|| {
            let sampler = self.device.create_sampler(&SamplerDescriptor {
                mag_filter: FilterMode::Linear,
                min_filter: FilterMode::Linear,
                ..default()
            });
            let view = atlas.create_view(&default());
            let entries =
                (quads.as_entire_binding(), placements.as_entire_binding(), &view, &sampler);
            self.device.create_bind_group(
                "retained ui",
                layout,
                &BindGroupEntries::sequential(entries),
            )
        });
        Some((bind_group, order))
    }
}

/// With the engine's own writes, and not while extracting, which holds the main world up.
pub(crate) fn write_what_was_extracted(buffers: ResMut<Buffers>) {
    let Buffers { queue, buffers, writes, bytes, write_time, .. } = buffers.into_inner();
    let began = Instant::now();
    for (buffer, offset, range) in writes.drain(..) {
        if let Some(buffer) = &buffers[buffer as usize] {
            queue.write_buffer(buffer, offset, &bytes[range]);
        }
    }
    bytes.clear();
    *write_time = began.elapsed();
}

fn extent(size: UVec2) -> Extent3d {
    Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 }
}

impl ui::Gpu for Buffers {
    fn create(&mut self, buffer: ui::Buffer, bytes: usize) {
        let usage = match buffer {
            ui::Buffer::Order => BufferUsages::VERTEX,
            ui::Buffer::Quads | ui::Buffer::Placements => BufferUsages::STORAGE,
        };
        self.bind_group = None;
        self.buffers[buffer as usize] = Some(self.device.create_buffer(&BufferDescriptor {
            label: Some("retained ui"),
            size: bytes as u64,
            usage: usage | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        }));
    }

    fn write(&mut self, buffer: ui::Buffer, offset: usize, bytes: &[u8]) {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(bytes);
        self.writes.push((buffer, offset as u64, start..self.bytes.len()));
    }

    fn create_atlas(&mut self, size: UVec2) {
        self.bind_group = None;
        self.atlas = Some(self.device.create_texture(&TextureDescriptor {
            label: Some("retained ui"),
            size: extent(size),
            mip_level_count: 1,
            sample_count: 1,
            dimension: TextureDimension::D2,
            format: TextureFormat::Rgba8UnormSrgb,
            usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
            view_formats: &[],
        }));
    }

    fn write_atlas(&mut self, corner: UVec2, size: UVec2, texels: &[u8]) {
        let Some(atlas) = &self.atlas else { return };
        let origin = Origin3d { x: corner.x, y: corner.y, z: 0 };
        let layout = TexelCopyBufferLayout { bytes_per_row: Some(atlas.width() * 4), ..default() };
        let target = TexelCopyTextureInfo { origin, ..atlas.as_image_copy() };
        self.queue.write_texture(target, texels, layout, extent(size));
    }
}
