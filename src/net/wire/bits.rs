//! Numbers in no more bits than they need, lowest bit first.

use glam::{Vec2, Vec3};
use sim::{TankId, Tick};

use super::Garbled;

/// How a real number is rounded: to `bits` even steps from `-most` to `most`, with 0 exact.
#[derive(Debug, Clone, Copy)]
pub(super) struct Scale {
    pub most: f32,
    pub bits: u32,
}

impl Scale {
    fn steps(self) -> f64 {
        f64::from((1_u32 << (self.bits - 1)) - 1)
    }
}

#[derive(Debug, Default)]
pub(super) struct Writer {
    bytes: Vec<u8>,
    waiting: u64,
    waiting_bits: u32,
}

impl Writer {
    /// The lowest `count` bits of `value`.
    pub(super) fn bits(&mut self, value: u32, count: u32) {
        self.waiting |= (u64::from(value) & ((1 << count) - 1)) << self.waiting_bits;
        self.waiting_bits += count;
        while self.waiting_bits >= 8 {
            self.bytes.push(self.waiting as u8);
            self.waiting >>= 8;
            self.waiting_bits -= 8;
        }
    }

    pub(super) fn flag(&mut self, flag: bool) {
        self.bits(flag.into(), 1);
    }

    /// In groups of `group` bits, each followed by whether there is another.
    pub(super) fn number(&mut self, mut value: u32, group: u32) {
        loop {
            self.bits(value, group);
            value >>= group;
            self.flag(value > 0);
            if value == 0 {
                return;
            }
        }
    }

    pub(super) fn tank(&mut self, tank: TankId) {
        self.number(tank.0, 6);
    }

    /// By its distance from `base`, either way.
    pub(super) fn tick(&mut self, tick: Tick, base: Tick) {
        self.flag(tick != base);
        if tick != base {
            self.flag(tick > base);
            self.number(tick.0.abs_diff(base.0), 5);
        }
    }

    pub(super) fn real(&mut self, value: f32, scale: Scale) {
        let step = (f64::from(value / scale.most).clamp(-1.0, 1.0) * scale.steps()).round();
        self.bits((step + scale.steps()) as u32, scale.bits);
    }

    pub(super) fn vec2(&mut self, value: Vec2, scale: Scale) {
        value.to_array().into_iter().for_each(|part| self.real(part, scale));
    }

    pub(super) fn vec3(&mut self, value: Vec3, scale: Scale) {
        value.to_array().into_iter().for_each(|part| self.real(part, scale));
    }

    pub(super) fn option<T>(&mut self, value: Option<T>, write: impl FnOnce(&mut Self, T)) {
        self.flag(value.is_some());
        if let Some(value) = value {
            write(self, value);
        }
    }

    pub(super) fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) {
        items.into_iter().for_each(|item| self.option(Some(item), &mut write));
        self.flag(false);
    }

    pub(super) fn bytes(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u32, 5);
        bytes.iter().for_each(|&byte| self.bits(byte.into(), 8));
    }

    pub(super) fn finish(mut self) -> Vec<u8> {
        self.bits(0, (8 - self.waiting_bits) % 8);
        self.bytes
    }
}

#[derive(Debug)]
pub(super) struct Reader<'a> {
    bytes: &'a [u8],
    waiting: u64,
    waiting_bits: u32,
}

pub(super) type Read<T> = Result<T, Garbled>;

impl<'a> Reader<'a> {
    /// What `read` makes of the bytes, of which it must use all.
    pub(super) fn whole<T>(bytes: &'a [u8], read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        let mut reader = Self { bytes, waiting: 0, waiting_bits: 0 };
        let value = read(&mut reader)?;
        if reader.bytes.is_empty() && reader.waiting == 0 { Ok(value) } else { Err(Garbled) }
    }

    pub(super) fn bits(&mut self, count: u32) -> Read<u32> {
        while self.waiting_bits < count {
            let byte = self.bytes.split_off_first().ok_or(Garbled)?;
            self.waiting |= u64::from(*byte) << self.waiting_bits;
            self.waiting_bits += 8;
        }
        let value = self.waiting & ((1 << count) - 1);
        self.waiting >>= count;
        self.waiting_bits -= count;
        Ok(value as u32)
    }

    pub(super) fn flag(&mut self) -> Read<bool> {
        Ok(self.bits(1)? == 1)
    }

    pub(super) fn number(&mut self, group: u32) -> Read<u32> {
        let mut value = 0_u64;
        for shift in (0..32).step_by(group as usize) {
            value |= u64::from(self.bits(group)?) << shift;
            if !self.flag()? {
                return value.try_into().map_err(|_| Garbled);
            }
        }
        Err(Garbled)
    }

    pub(super) fn one_of<T: Copy>(&mut self, all: &[T], bits: u32) -> Read<T> {
        all.get(self.bits(bits)? as usize).copied().ok_or(Garbled)
    }

    pub(super) fn tank(&mut self) -> Read<TankId> {
        self.number(6).map(TankId)
    }

    pub(super) fn tick(&mut self, base: Tick) -> Read<Tick> {
        if !self.flag()? {
            return Ok(base);
        }
        let (is_later, distance) = (self.flag()?, self.number(5)?);
        Ok(if is_later { base + distance } else { Tick(base.0.saturating_sub(distance)) })
    }

    pub(super) fn real(&mut self, scale: Scale) -> Read<f32> {
        let share = (f64::from(self.bits(scale.bits)?) / scale.steps() - 1.0).min(1.0);
        Ok((share * f64::from(scale.most)) as f32)
    }

    pub(super) fn vec2(&mut self, scale: Scale) -> Read<Vec2> {
        Ok(Vec2::new(self.real(scale)?, self.real(scale)?))
    }

    pub(super) fn vec3(&mut self, scale: Scale) -> Read<Vec3> {
        Ok(Vec3::new(self.real(scale)?, self.real(scale)?, self.real(scale)?))
    }

    pub(super) fn option<T>(&mut self, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<Option<T>> {
        self.flag()?.then(|| read(self)).transpose()
    }

    pub(super) fn list<T>(
        &mut self,
        most: usize,
        mut read: impl FnMut(&mut Self) -> Read<T>,
    ) -> Read<Vec<T>> {
        let mut items = Vec::new();
        while let Some(item) = self.option(&mut read)? {
            if items.len() == most {
                return Err(Garbled);
            }
            items.push(item);
        }
        Ok(items)
    }

    pub(super) fn bytes(&mut self) -> Read<Vec<u8>> {
        let length = self.number(5)?;
        (0..length).map(|_| self.bits(8).map(|byte| byte as u8)).collect()
    }
}
