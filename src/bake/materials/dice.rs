//! Random numbers that depend only on what they are for.

#[derive(Debug, Clone, Copy)]
pub(super) struct Dice(pub u32);

impl Dice {
    /// Dice of their own for one of many things.
    pub(super) fn of(self, index: u32) -> Self {
        Self(scramble(self.0.wrapping_add(index.wrapping_add(1).wrapping_mul(0x9e37_79b9))))
    }

    /// From 0 up to 1.
    pub(super) fn share(&mut self) -> f32 {
        *self = self.of(0);
        (self.0 >> 8) as f32 / (1 << 24) as f32
    }

    /// From -1 up to 1.
    pub(super) fn signed(&mut self) -> f32 {
        2.0 * self.share() - 1.0
    }
}

fn scramble(mut bits: u32) -> u32 {
    bits = (bits ^ (bits >> 16)).wrapping_mul(0x7feb_352d);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
    bits ^ (bits >> 16)
}
