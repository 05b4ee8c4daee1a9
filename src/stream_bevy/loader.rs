//! The thread that reads and decodes parts, and makes the GPU's textures, so that no frame does.

use std::{
    sync::{
        Mutex, PoisonError,
        mpsc::{self, Receiver, Sender},
    },
    thread,
};

use bevy::{
    prelude::*,
    render::{
        render_resource::{
            Buffer, BufferDescriptor, BufferUsages, Extent3d, Texture, TextureDescriptor,
            TextureDimension, TextureFormat, TextureUsages, TextureView,
        },
        renderer::RenderDevice,
    },
};
use content::baked::{Layer, Mip, Mips};
use stream::{Resize, Streamer};

pub(crate) struct Job {
    pub resize: Resize<AssetId<Image>>,
    pub layer: Layer,
    pub streamer: Streamer,
}

/// A new texture, still empty, and the levels that its forerunner cannot give it.
pub(crate) struct Staged {
    pub texture: Texture,
    pub view: TextureView,
    pub levels: Vec<Level>,
}

/// One mip in a buffer that the GPU can copy from. A row is one block high.
#[derive(Clone)]
pub(crate) struct Level {
    pub side: u32,
    pub buffer: Buffer,
    pub row_bytes: u32,
    pub rows: u32,
}

/// `None` if a part could not be read or decoded.
pub(crate) type Loaded = (Resize<AssetId<Image>>, Option<Staged>);

/// Its thread ends when it is dropped.
pub(crate) struct Loader {
    jobs: Sender<Job>,
    loaded: Mutex<Receiver<Loaded>>,
}

impl Loader {
    pub(crate) fn start(device: RenderDevice, unpacks: bool) -> Self {
        let ((jobs, to_do), (done, loaded)) = (mpsc::channel::<Job>(), mpsc::channel());
        let work = move || {
            to_do.into_iter().try_for_each(|job| {
                let staged = stage(&device, unpacks, &job);
                done.send((job.resize, staged)).ok()
            })
        };
        if let Err(error) = thread::Builder::new().name("texture loader".into()).spawn(work) {
            error!("textures will stay blurred, as a thread cannot be started: {error}");
        }
        Self { jobs, loaded: Mutex::new(loaded) }
    }

    /// Gives the job back if there is no thread to do it.
    pub(crate) fn begin(&self, job: Job) -> Option<Job> {
        self.jobs.send(job).err().map(|refused| refused.0)
    }

    pub(crate) fn take(&mut self) -> impl Iterator<Item = Loaded> {
        self.loaded.get_mut().unwrap_or_else(PoisonError::into_inner).try_iter()
    }
}

pub(crate) fn format(layer: Layer, unpacks: bool) -> TextureFormat {
    match (layer, unpacks) {
        (Layer::Colour, false) => TextureFormat::Bc3RgbaUnormSrgb,
        (Layer::Normal, false) => TextureFormat::Bc5RgUnorm,
        (Layer::Colour, true) => TextureFormat::Rgba8UnormSrgb,
        (Layer::Normal, true) => TextureFormat::Rgba8Unorm,
    }
}

pub(crate) fn descriptor(side: u32, format: TextureFormat) -> TextureDescriptor<'static> {
    TextureDescriptor {
        label: Some("streamed texture"),
        size: Extent3d { width: side, height: side, depth_or_array_layers: 1 },
        mip_level_count: side.ilog2() + 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format,
        usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST | TextureUsages::COPY_SRC,
        view_formats: &[],
    }
}

fn stage(device: &RenderDevice, unpacks: bool, job: &Job) -> Option<Staged> {
    let level = |&Mip { side, blob, .. }: &Mip| {
        let blocks = Mips::inflate(&job.streamer.read(blob)?, side)?;
        Some(match unpacks {
            true => buffered(device, side, side, &job.layer.unpack(&blocks, side)),
            false => buffered(device, side, side / 4, &blocks),
        })
    };
    let levels = job.resize.new_mips.iter().map(level).collect::<Option<_>>()?;
    let texture = device.create_texture(&descriptor(job.resize.side, format(job.layer, unpacks)));
    Some(Staged { view: texture.create_view(&default()), texture, levels })
}

fn buffered(device: &RenderDevice, side: u32, rows: u32, bytes: &[u8]) -> Level {
    let packed_bytes = bytes.len() / rows as usize;
    let row_bytes = RenderDevice::align_copy_bytes_per_row(packed_bytes);
    let buffer = device.create_buffer(&BufferDescriptor {
        label: Some("streamed mip"),
        size: (row_bytes * rows as usize) as u64,
        usage: BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC,
        mapped_at_creation: true,
    });
    let mut mapped = buffer.get_mapped_range_mut(..);
    for (index, row) in bytes.chunks(packed_bytes).enumerate() {
        mapped.slice(index * row_bytes..index * row_bytes + packed_bytes).copy_from_slice(row);
    }
    drop(mapped);
    buffer.unmap();
    Level { side, buffer, row_bytes: row_bytes as u32, rows }
}
