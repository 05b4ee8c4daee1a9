//! Seeded chance. Maps are generated from it, so its output must never change; that is why it is
//! not a library's.

use glam::Vec2;

/// The SplitMix64 generator.
#[derive(Debug, Clone)]
pub struct Random(u64);

pub(crate) fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

fn to_unit(bits: u64) -> f32 {
    (bits >> 40) as f32 / (1 << 24) as f32
}

impl Random {
    /// Each `stream` of one seed is independent of the others.
    pub fn new(seed: u64, stream: u64) -> Self {
        Self(mix(mix(seed).wrapping_add(stream)))
    }

    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        mix(self.0)
    }

    /// From 0 up to, but not including, 1.
    pub fn unit(&mut self) -> f32 {
        to_unit(self.bits())
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.unit() < probability
    }

    /// An index into `count` things, of which there must be at least one.
    pub fn index(&mut self, count: usize) -> usize {
        (self.bits() % count as u64) as usize
    }

    pub fn in_disc(&mut self, radius: f32) -> Vec2 {
        loop {
            let point = Vec2::new(self.between(-1.0, 1.0), self.between(-1.0, 1.0));
            if point.length_squared() <= 1.0 {
                return point * radius;
            }
        }
    }
}

/// Smooth noise from -1 to 1, with features about one unit across.
pub fn noise(seed: u32, at: Vec2) -> f32 {
    // Turning the lattice keeps its rows from lining up with the map's edges.
    let at = Vec2::new(0.8, 0.6).rotate(at) + 0.37;
    let corner = at.floor();
    let value = |dx: i32, dy: i32| {
        let x = (corner.x as i32).wrapping_add(dx) as u32;
        let y = (corner.y as i32).wrapping_add(dy) as u32;
        to_unit(mix((u64::from(x) << 32 | u64::from(y)) ^ mix(u64::from(seed) + 1))) * 2.0 - 1.0
    };
    let part = at - corner;
    let eased = part * part * (3.0 - 2.0 * part);
    let row = |dy: i32| value(0, dy) * (1.0 - eased.x) + value(1, dy) * eased.x;
    row(0) * (1.0 - eased.y) + row(1) * eased.y
}
