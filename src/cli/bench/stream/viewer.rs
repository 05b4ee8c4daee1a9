//! The game's streaming without its GPU: the same plan, and the same parts read and decoded.

use std::{
    collections::{HashMap, VecDeque},
    time::Duration,
};

use app::Catalogue;
use content::baked::{Blob, Mips};
use glam::{Affine3A, Mat4, Vec2};
use replay::Shot;
use stream::{Chain, Glimpse, Residency, Sharpness, Sight, Streamer};

const SCREEN: Vec2 = Vec2::new(1920.0, 1080.0);
/// As long as the game counts a texture that it has dropped.
const FRAMES_IN_FLIGHT: usize = 3;

pub(super) struct Viewer {
    residency: Residency<usize>,
    /// By material: its tile, and the key of its colour. Its normals have the next.
    materials: HashMap<String, (f32, usize)>,
    dropped_bytes: VecDeque<u64>,
    pub peak_bytes: u64,
    pub uploads: HashMap<Blob, u32>,
}

pub(super) fn sight(shot: &Shot) -> Sight {
    let lens =
        Mat4::perspective_infinite_reverse_rh(shot.fov_deg.to_radians(), SCREEN.x / SCREEN.y, 0.2);
    Sight::new(Affine3A::from_rotation_translation(shot.rotation(), shot.eye), lens, SCREEN)
}

impl Viewer {
    pub(super) fn new(catalogue: &Catalogue, budget_bytes: u64, bytes_per_texel: u64) -> Self {
        let (mut residency, mut materials) =
            (Residency::new(budget_bytes, bytes_per_texel), HashMap::new());
        let ids = catalogue.ids().filter(|id| id.starts_with("materials/") || app::is_a_skin(id));
        for (id, coating) in ids.filter_map(|id| Some((id, catalogue.coating(id)?))) {
            let first = materials.len() * 2;
            materials.insert(id.to_owned(), (coating.about.tile_m, first));
            for (key, Mips { small_side, large, .. }) in (first..).zip(coating.layers) {
                let (label, is_pinned) = (id.into(), coating.is_pinned);
                residency.add(key, Chain { label, small_side, large: Some(large), is_pinned });
            }
        }
        let dropped_bytes = vec![0; FRAMES_IN_FLIGHT].into();
        Self { residency, materials, dropped_bytes, peak_bytes: 0, uploads: HashMap::new() }
    }

    /// One frame. Without `asks`, it takes what comes and has no say in it.
    pub(super) fn look(
        &mut self,
        now: Duration,
        seen: &HashMap<&str, Glimpse>,
        streamer: &Streamer,
        asks: bool,
    ) -> Sharpness {
        self.residency.release(self.dropped_bytes.pop_back().unwrap_or(0));
        self.residency.look_away();
        for (&id, &glimpse) in seen {
            if let Some(&(tile_m, key)) = self.materials.get(id) {
                (key..key + 2).for_each(|key| self.residency.see(key, tile_m, glimpse));
            }
        }
        let plan = self.residency.plan(now, |blob| streamer.availability(blob));
        self.peak_bytes = self.peak_bytes.max(self.residency.bytes());
        if let Some(wants) = plan.wants.filter(|_| asks) {
            streamer.want("in view", wants);
        }
        let mut dropped_bytes = 0;
        for resize in plan.resizes {
            let is_done = resize.new_mips.iter().all(|mip| {
                *self.uploads.entry(mip.blob).or_default() += 1;
                streamer.read(mip.blob).and_then(|part| Mips::inflate(&part, mip.side)).is_some()
            });
            dropped_bytes += self.residency.settle(now, &resize, is_done);
        }
        self.dropped_bytes.push_front(dropped_bytes);
        self.residency.sharpness()
    }
}
