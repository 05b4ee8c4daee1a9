//! The streamed textures, and the two systems that move them on.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use bevy::{
    asset::RenderAssetUsages, platform::collections::HashMap, prelude::*,
    render::renderer::RenderDevice,
};
use content::baked::{Layer, Mip, Mips};
use stream::{Chain, Glimpse, Residency, Sharpness, Streamer};

use crate::{
    Tiling,
    loader::{self, Job, Loader},
    uploads::{Order, Uploads},
};

/// The name of this crate's list in [`Streamer::want`].
const WANTS: &str = "in view";
/// A frame may upload its own length's worth of this: 4 MB at 60 frames a second.
const UPLOAD_BYTES_S: f32 = 240e6;
const MOST_UPLOAD_BYTES: f32 = 48e6;
/// A texture that has been dropped is freed when the frames that drew with it are finished.
const FRAMES_IN_FLIGHT: usize = 3;

/// Every texture that is streamed.
#[derive(Resource)]
pub struct StreamedTextures {
    streamer: Streamer,
    residency: Residency<AssetId<Image>>,
    layers: HashMap<AssetId<Image>, Layer>,
    unpacks: bool,
    loader: Loader,
    uploads: Uploads,
    /// The bytes that each of the last few frames dropped, the latest first.
    dropped_bytes: VecDeque<u64>,
    swapped: Vec<AssetId<Image>>,
    in_view: Vec<AssetId<Image>>,
    cpu_time: Duration,
    figures: Figures,
}

/// The small mips of a texture, decoded. That is slow without block formats, so it is for a thread.
pub struct Small {
    layer: Layer,
    image: Image,
}

/// How streaming is going.
#[derive(Debug, Clone, Copy, Default)]
pub struct Figures {
    /// Of the picture.
    pub sharpness: Sharpness,
    /// On the GPU now, with both textures of each resize.
    pub gpu_bytes: u64,
    /// The most that `gpu_bytes` may be.
    pub budget_bytes: u64,
    /// Since the start.
    pub uploaded_bytes: u64,
    /// How often a texture has been replaced by a larger or a smaller one.
    pub resizes: u64,
    /// The frames in which the GPU lacked a texture that was in view.
    pub frames_lacking: u64,
    /// What one frame spent on streaming, in both worlds.
    pub cpu_time: Duration,
}

impl Small {
    /// `None` if `part` is not what `mips.small` should be. See [`StreamedTextures::unpacks`].
    pub fn decode(mips: &Mips, part: &[u8], unpacks: bool) -> Option<Self> {
        let (layer, side) = (mips.layer, mips.small_side);
        let mut bytes = Mips::inflate_small(part, side)?;
        if unpacks {
            let mut rest = bytes.as_slice();
            let unpack = |side: u32| {
                let level;
                (level, rest) = rest.split_at(Mips::level_bytes(side));
                layer.unpack(level, side)
            };
            bytes = (0..=side.ilog2()).map(|level| side >> level).flat_map(unpack).collect();
        }
        let image = Image {
            data: Some(bytes),
            texture_descriptor: loader::descriptor(side, loader::format(layer, unpacks)),
            asset_usage: RenderAssetUsages::RENDER_WORLD,
            ..default()
        };
        Some(Self { layer, image })
    }
}

impl StreamedTextures {
    pub(crate) fn new(
        streamer: Streamer,
        device: RenderDevice,
        budget_bytes: u64,
        unpacks: bool,
    ) -> Self {
        Self {
            streamer,
            residency: Residency::new(budget_bytes, if unpacks { 4 } else { 1 }),
            layers: default(),
            unpacks,
            loader: Loader::start(device, unpacks),
            uploads: default(),
            dropped_bytes: vec![0; FRAMES_IN_FLIGHT].into(),
            swapped: Vec::new(),
            in_view: Vec::new(),
            cpu_time: Duration::ZERO,
            figures: default(),
        }
    }

    /// Whether the GPU lacks the BC formats, so that a texel takes four bytes in place of one.
    pub fn unpacks(&self) -> bool {
        self.unpacks
    }

    /// It is streamed for as long as the handle is held.
    pub fn add(&mut self, images: &mut Assets<Image>, small: Small, chain: Chain) -> Handle<Image> {
        let handle = images.add(small.image);
        self.layers.insert(handle.id(), small.layer);
        self.residency.add(handle.id(), chain);
        handle
    }

    /// Names the large mips of a texture that was added before they were known.
    pub fn list(&mut self, image: &Handle<Image>, large: Vec<Mip>) {
        self.residency.list(image.id(), large);
    }

    /// A lower one is met within a few frames.
    pub fn set_budget(&mut self, budget_bytes: u64) {
        self.residency.set_budget(budget_bytes);
    }

    /// Where the parts come from.
    pub fn streamer(&self) -> &Streamer {
        &self.streamer
    }

    /// Drops every large mip, and takes them from `streamer` from now on.
    pub fn start_over(&mut self, streamer: Streamer) {
        std::mem::replace(&mut self.streamer, streamer).want(WANTS, Vec::new());
        self.residency.start_over();
    }

    /// To ask what one texture needs and has, between [`crate::StreamingSystems::Plan`] and the end
    /// of the frame.
    pub fn residency(&self) -> &Residency<AssetId<Image>> {
        &self.residency
    }

    /// As of the last plan.
    pub fn figures(&self) -> Figures {
        self.figures
    }

    pub(crate) fn see(&mut self, tiling: Tiling, glimpse: Glimpse) {
        self.in_view.push(tiling.image);
        if tiling.span_m > 0.0 {
            self.residency.see(tiling.image, tiling.span_m, glimpse);
        }
    }

    /// The images that get another texture in this frame.
    pub(crate) fn swapped(&self) -> &[AssetId<Image>] {
        &self.swapped
    }

    pub(crate) fn spend(&mut self, cpu_time: Duration) {
        self.cpu_time += cpu_time;
    }

    pub(crate) fn hand_over(&mut self, orders: &mut Vec<Order>, in_view: &mut Vec<AssetId<Image>>) {
        orders.append(&mut self.uploads.orders);
        in_view.clear();
        in_view.append(&mut self.in_view);
    }

    /// The render world's part is that of the frame before.
    pub(crate) fn close_frame(&mut self, render_time: Duration, lacked_a_texture: bool) {
        self.figures.cpu_time = std::mem::take(&mut self.cpu_time) + render_time;
        self.figures.frames_lacking += u64::from(lacked_a_texture);
    }
}

pub(crate) fn upload(
    textures: ResMut<StreamedTextures>,
    mut events: MessageReader<AssetEvent<Image>>,
    time: Res<Time<Real>>,
) {
    let (began, textures, now) = (Instant::now(), textures.into_inner(), time.elapsed());
    let StreamedTextures { residency, uploads, layers, .. } = textures;
    residency.look_away();
    residency.release(textures.dropped_bytes.pop_back().unwrap_or(0));
    let mut dropped_bytes = 0;
    for event in events.read() {
        if let &AssetEvent::Unused { id } = event
            && layers.remove(&id).is_some()
        {
            dropped_bytes += residency.remove(id);
        }
    }
    for (resize, staged) in textures.loader.take() {
        match staged {
            Some(staged) => uploads.push(resize, staged),
            None => dropped_bytes += residency.settle(now, &resize, false),
        }
    }
    textures.swapped.clear();
    let allowance_bytes = (time.delta_secs() * UPLOAD_BYTES_S).clamp(1.0, MOST_UPLOAD_BYTES);
    for resize in uploads.advance(allowance_bytes as u32) {
        dropped_bytes += residency.settle(now, &resize, true);
        textures.swapped.push(resize.key);
    }
    textures.dropped_bytes.push_front(dropped_bytes);
    textures.spend(began.elapsed());
}

pub(crate) fn plan(textures: ResMut<StreamedTextures>, time: Res<Time<Real>>) {
    let (began, textures, now) = (Instant::now(), textures.into_inner(), time.elapsed());
    let StreamedTextures { residency, streamer, .. } = textures;
    let plan = residency.plan(now, |blob| streamer.availability(blob));
    if let Some(wants) = plan.wants {
        streamer.want(WANTS, wants);
    }
    for resize in plan.resizes {
        let job = Job { layer: textures.layers[&resize.key], resize, streamer: streamer.clone() };
        if let Some(refused) = textures.loader.begin(job) {
            textures.dropped_bytes[0] += residency.settle(now, &refused.resize, false);
        }
    }
    textures.figures = Figures {
        sharpness: residency.sharpness(),
        gpu_bytes: residency.bytes(),
        budget_bytes: residency.budget_bytes(),
        uploaded_bytes: textures.uploads.total_bytes,
        resizes: textures.figures.resizes + textures.swapped.len() as u64,
        ..textures.figures
    };
    textures.spend(began.elapsed());
}
