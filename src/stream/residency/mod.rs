//! Which mips are on the GPU, and which parts are to be fetched for it.
//!
//! Each frame, [`Residency::see`] is told what the cameras see, and [`Residency::plan`] ranks every
//! mip that is needed or resident, fills the budget from the top, and says what to fetch and what to
//! resize. Nothing is dropped until its room is needed. It has no GPU, disk or clock.

mod texture;

use std::{
    collections::{BTreeMap, HashSet},
    time::Duration,
};

use content::baked::{Blob, Mip};

pub use self::texture::Chain;
use self::texture::Texture;
use crate::{Availability, Glimpse, Want};

/// A new order for the same parts is not worth waking the downloads for more often.
const REORDERS_EVERY: Duration = Duration::from_millis(200);
/// The last mip that each texture needs is three quarters of the bytes, so all the others come first.
const HASTE: f32 = 1e12;
/// More resizes at once would be a queue that the view has moved on from.
const MOST_BYTES_GROWING: u64 = 48 << 20;
/// No texture takes more than one part in this many of the budget.
const LEAST_SHARES: u64 = 4;

/// The plan for textures that are named by a `K`.
#[derive(Debug)]
pub struct Residency<K> {
    textures: BTreeMap<K, Texture>,
    bytes_per_texel: u64,
    budget_bytes: u64,
    /// Of the textures in use, and of those that are being filled or have yet to be freed.
    resident_bytes: u64,
    passing_bytes: u64,
    ranking: Vec<Ranked<K>>,
    /// The last list of wants: in its order, and to look up in.
    asked: Vec<Blob>,
    asked_set: HashSet<Blob>,
    asked_at: Duration,
    sharpness: Sharpness,
}

#[derive(Debug, Clone, Copy)]
struct Ranked<K> {
    worth: f32,
    key: K,
    index: usize,
}

/// What is to be done this frame.
#[derive(Debug)]
pub struct Plan<K> {
    /// For [`crate::Streamer::want`], if they have changed.
    pub wants: Option<Vec<Want>>,
    /// Each must come back to [`Residency::settle`].
    pub resizes: Vec<Resize<K>>,
}

/// A new texture is to be made, filled, and put in the place of the old.
#[derive(Debug, Clone, PartialEq)]
pub struct Resize<K> {
    /// Whose.
    pub key: K,
    /// Of the new texture.
    pub side: u32,
    /// The levels that the old one lacks, smallest first. The others are copied from it.
    pub new_mips: Vec<Mip>,
    bytes: u64,
}

/// How the picture stood at the last plan.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Sharpness {
    /// The textures in view.
    pub seen: usize,
    /// Those that lack a mip which they need.
    pub blurred: usize,
    /// The most mips that any lacks.
    pub worst_mips: usize,
    /// Those that are going to be sharper: what they lack fits the budget, and is on its way.
    pub sharpening: usize,
    /// Those that need large mips, where it is not yet known what those are.
    pub unlisted: usize,
}

impl<K: Copy + Ord> Residency<K> {
    /// A texel takes one byte where the GPU reads blocks, and four where they are unpacked for it.
    pub fn new(budget_bytes: u64, bytes_per_texel: u64) -> Self {
        Self {
            textures: BTreeMap::new(),
            bytes_per_texel,
            budget_bytes,
            resident_bytes: 0,
            passing_bytes: 0,
            ranking: Vec::new(),
            asked: Vec::new(),
            asked_set: HashSet::new(),
            asked_at: Duration::ZERO,
            sharpness: Sharpness::default(),
        }
    }

    /// The small mips count toward it, and stay even if they alone are over it.
    pub fn set_budget(&mut self, budget_bytes: u64) {
        self.budget_bytes = budget_bytes;
    }

    /// See [`Self::set_budget`].
    pub fn budget_bytes(&self) -> u64 {
        self.budget_bytes
    }

    /// All that is on the GPU, with both textures of each resize.
    pub fn bytes(&self) -> u64 {
        self.resident_bytes + self.passing_bytes
    }

    /// For a texture whose small mips are on the GPU. `key` must be new.
    pub fn add(&mut self, key: K, chain: Chain) {
        let texture = Texture::new(chain);
        self.resident_bytes += texture.texels(0) * self.bytes_per_texel;
        self.textures.insert(key, texture);
    }

    /// Names the large mips of a texture that was added before they were known.
    pub fn list(&mut self, key: K, large: Vec<Mip>) {
        if let Some(texture) = self.textures.get_mut(&key) {
            texture.chain.large.get_or_insert(large);
        }
    }

    /// Returns the bytes that stay counted until they are given to [`Self::release`].
    pub fn remove(&mut self, key: K) -> u64 {
        let texels = self.textures.remove(&key).map_or(0, |it| it.texels(it.resident));
        self.retire(texels * self.bytes_per_texel)
    }

    /// Has every texture go back to its small mips, and ask for its parts afresh.
    pub fn start_over(&mut self) {
        self.textures.values_mut().for_each(|texture| texture.is_stale = true);
        self.asked.clear();
        self.asked_set.clear();
    }

    /// Forgets what the last frame saw.
    pub fn look_away(&mut self) {
        for texture in self.textures.values_mut() {
            (texture.needed_side, texture.seen) = (0.0, Glimpse::NONE);
        }
    }

    /// `span_m` is how much of the surface one repeat of the texture covers.
    pub fn see(&mut self, key: K, span_m: f32, glimpse: Glimpse) {
        if let Some(texture) = self.textures.get_mut(&key) {
            texture.needed_side = texture.needed_side.max(span_m / glimpse.pixel_m);
            texture.seen = texture.seen.and(glimpse);
        }
    }

    /// How many mips it needs and lacks. `None` if that is not known yet.
    pub fn missing_mips(&self, key: K) -> Option<usize> {
        let texture = self.textures.get(&key).filter(|it| it.chain.large.is_some())?;
        Some(texture.needed().saturating_sub(texture.resident))
    }

    /// See [`Sharpness`].
    pub fn sharpness(&self) -> Sharpness {
        self.sharpness
    }

    /// From what has been seen since [`Self::look_away`].
    pub fn plan(&mut self, now: Duration, availability: impl Fn(Blob) -> Availability) -> Plan<K> {
        self.rank(now);
        let spare_bytes = self.spare_bytes();
        self.share_out(self.budget_bytes.saturating_sub(2 * spare_bytes));
        let (mut resizes, is_cramped) = self.grow(now, spare_bytes, availability);
        self.shrink(is_cramped || self.bytes() + spare_bytes > self.budget_bytes, &mut resizes);
        self.sharpness = self.measure();
        Plan { wants: self.ask(now), resizes }
    }

    /// Ends a resize, whether or not its texture took the old one's place. Returns the bytes of the
    /// one that is left over, which stay counted until they are given to [`Self::release`].
    pub fn settle(&mut self, now: Duration, resize: &Resize<K>, is_done: bool) -> u64 {
        let Some(texture) = self.textures.get_mut(&resize.key) else { return resize.bytes };
        texture.note_outcome(now, is_done);
        let Some(count) = texture.resizing_to.take().filter(|_| is_done) else {
            return resize.bytes;
        };
        let old = std::mem::replace(&mut texture.resident, count);
        let old_bytes = texture.texels(old) * self.bytes_per_texel;
        self.passing_bytes -= resize.bytes;
        self.resident_bytes += resize.bytes;
        self.retire(old_bytes)
    }

    /// Once the GPU has let go of them.
    pub fn release(&mut self, bytes: u64) {
        self.passing_bytes -= bytes;
    }

    fn retire(&mut self, bytes: u64) -> u64 {
        self.resident_bytes -= bytes;
        self.passing_bytes += bytes;
        bytes
    }

    fn rank(&mut self, now: Duration) {
        self.ranking.clear();
        for (&key, texture) in &mut self.textures {
            texture.appraise(now, |index, worth| self.ranking.push(Ranked { worth, key, index }));
        }
        // It is stable, so each texture's mips stay in order.
        self.ranking.sort_by(|one, other| other.worth.total_cmp(&one.worth));
    }

    /// A resize holds two textures for a while, and the smaller is never more than this. That much is
    /// kept free for growing, and as much again so that there is always room to shrink.
    fn spare_bytes(&self) -> u64 {
        let largest =
            self.textures.values().map(|it| it.texels(it.large().len().saturating_sub(1)));
        let most_bytes = self.budget_bytes / LEAST_SHARES / 4 + 1024;
        (largest.max().unwrap_or(0) * self.bytes_per_texel).min(most_bytes)
    }

    fn share_out(&mut self, room_bytes: u64) {
        let (mut room, most) =
            (room_bytes / self.bytes_per_texel, self.budget_bytes / self.bytes_per_texel);
        for texture in self.textures.values_mut() {
            (texture.allowed, texture.reachable) = (0, 0);
            room = room.saturating_sub(texture.texels(0));
        }
        for &Ranked { key, index, .. } in &self.ranking {
            let Some(texture) = self.textures.get_mut(&key) else { continue };
            let whole = texture.texels(index + 1);
            let cost = whole - texture.texels(index);
            if texture.allowed == index && cost <= room && whole <= most / LEAST_SHARES {
                (texture.allowed, room) = (index + 1, room - cost);
            }
        }
    }

    /// Also says whether any had to wait for room.
    fn grow(
        &mut self,
        now: Duration,
        spare_bytes: u64,
        availability: impl Fn(Blob) -> Availability,
    ) -> (Vec<Resize<K>>, bool) {
        let (mut resizes, mut is_cramped) = (Vec::new(), false);
        for rank in 0..self.ranking.len() {
            let Ranked { key, index, .. } = self.ranking[rank];
            let free_bytes = self.budget_bytes.saturating_sub(self.bytes() + spare_bytes);
            let Some(texture) = self.textures.get_mut(&key) else { continue };
            let aim = texture.allowed.min(texture.needed());
            // Each is taken once, at the rank of the first mip that it lacks.
            if index != texture.resident || index >= aim || texture.has_given_up() {
                continue;
            }
            let mut at_hand = index;
            texture.reachable = index;
            while texture.reachable < aim {
                match availability(texture.blob(texture.reachable)) {
                    Availability::Unavailable => break,
                    Availability::AtHand if at_hand == texture.reachable => at_hand += 1,
                    _ => {}
                }
                texture.reachable += 1;
            }
            if at_hand == index || !texture.may_grow(now) {
                continue;
            }
            let bytes = texture.texels(at_hand) * self.bytes_per_texel;
            if bytes > free_bytes {
                is_cramped = true;
            } else if self.passing_bytes < MOST_BYTES_GROWING {
                self.passing_bytes += bytes;
                resizes.push(begin(key, texture, at_hand, bytes));
            }
        }
        (resizes, is_cramped)
    }

    fn shrink(&mut self, needs_room: bool, resizes: &mut Vec<Resize<K>>) {
        for (&key, texture) in self.textures.iter_mut().filter(|(_, it)| it.resizing_to.is_none()) {
            texture.is_stale &= texture.resident > 0;
            let count = match (texture.is_stale, needs_room) {
                (true, _) => 0,
                (false, true) if texture.allowed < texture.resident => texture.allowed,
                _ => continue,
            };
            let bytes = texture.texels(count) * self.bytes_per_texel;
            // Under a budget that has just been lowered nothing fits, and they go one at a time.
            let fits = self.resident_bytes + self.passing_bytes + bytes <= self.budget_bytes;
            if fits || self.passing_bytes == 0 {
                self.passing_bytes += bytes;
                resizes.push(begin(key, texture, count, bytes));
            }
        }
    }

    fn measure(&self) -> Sharpness {
        let mut sum = Sharpness::default();
        for texture in self.textures.values().filter(|it| it.is_in_view()) {
            let missing = texture.needed().saturating_sub(texture.resident);
            let outgrows_base = texture.needed_side > texture.chain.small_side as f32;
            sum.seen += 1;
            sum.blurred += usize::from(missing > 0);
            sum.worst_mips = sum.worst_mips.max(missing);
            sum.sharpening += usize::from(texture.reachable > texture.resident);
            sum.unlisted += usize::from(texture.chain.large.is_none() && outgrows_base);
        }
        sum
    }

    fn ask(&mut self, now: Duration) -> Option<Vec<Want>> {
        let wanted = self.ranking.iter().filter_map(|&Ranked { worth, key, index }| {
            let texture = &self.textures[&key];
            let haste = if index + 1 < texture.needed() { HASTE } else { 1.0 };
            let priority = (worth * haste).min(f32::MAX);
            (index < texture.allowed.min(texture.needed())).then_some((priority, texture, index))
        });
        let mut wanted = Vec::from_iter(wanted);
        wanted.sort_by(|one, other| other.0.total_cmp(&one.0));
        let blobs = || wanted.iter().map(|&(_, texture, index)| texture.blob(index));
        let is_new = |&(_, texture, index): &(f32, &Texture, usize)| {
            index >= texture.resident && !self.asked_set.contains(&texture.blob(index))
        };
        if blobs().eq(self.asked.iter().copied())
            || now < self.asked_at + REORDERS_EVERY && !wanted.iter().any(is_new)
        {
            return None;
        }
        (self.asked, self.asked_at) = (blobs().collect(), now);
        self.asked_set = blobs().collect();
        let want = |(priority, texture, index): (f32, &Texture, usize)| Want {
            blob: texture.blob(index),
            priority,
            is_prefetch: false,
            label: texture.chain.label.clone(),
            distance_m: Some(texture.seen.distance_m).filter(|it| it.is_finite()),
        };
        Some(wanted.into_iter().map(want).collect())
    }
}

fn begin<K>(key: K, texture: &mut Texture, count: usize, bytes: u64) -> Resize<K> {
    texture.resizing_to = Some(count);
    let new_mips = texture.large().get(texture.resident..count).unwrap_or_default().to_vec();
    Resize { key, side: texture.side(count), new_mips, bytes }
}
