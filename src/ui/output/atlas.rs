//! The one texture: glyphs, icons and pictures, packed on shelves.
//!
//! It grows downward, so nothing in it ever moves. Nothing is freed alone: when it is full at its
//! largest, the canvas empties it and paints again what is visible.

use std::{
    collections::HashMap,
    hash::{BuildHasherDefault, Hasher},
    ops::Range,
};

use glam::UVec2;

use super::Gpu;
use crate::{
    Stats,
    art::{Bitmap, Pixels},
};

const FIRST_HEIGHT: u32 = 1024;

#[derive(Debug)]
struct Shelf {
    top: u32,
    height: u32,
    filled: u32,
    /// How much of it the GPU has.
    uploaded: u32,
}

/// Bitmaps' ids are counted, not chosen by anyone, so a multiplication mixes them well enough.
#[derive(Default)]
struct IdHasher(u64);

impl Hasher for IdHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(self.0 ^ u64::from(byte)));
    }

    fn write_u64(&mut self, id: u64) {
        self.0 = id.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

#[derive(Debug)]
pub(crate) struct Atlas {
    size: UVec2,
    max_height: u32,
    texels: Vec<[u8; 4]>,
    shelves: Vec<Shelf>,
    places: HashMap<u64, UVec2, BuildHasherDefault<IdHasher>>,
    gpu_size: UVec2,
    has_news: bool,
    /// Something has been left out for lack of room.
    pub has_overflowed: bool,
}

impl Atlas {
    pub(crate) fn new(largest: UVec2) -> Self {
        let size = largest.with_y(largest.y.min(FIRST_HEIGHT)).max(UVec2::ONE);
        Self {
            size,
            max_height: largest.y,
            texels: vec![[0; 4]; size.element_product() as usize],
            shelves: Vec::new(),
            places: HashMap::default(),
            gpu_size: UVec2::ZERO,
            has_news: true,
            has_overflowed: false,
        }
    }

    pub(crate) fn clear(&mut self) {
        self.shelves.clear();
        self.places.clear();
        self.has_overflowed = false;
    }

    /// Its top left corner, once it has been copied in.
    pub(crate) fn place(&mut self, bitmap: &Bitmap) -> Option<UVec2> {
        if let Some(&corner) = self.places.get(&bitmap.id) {
            return Some(corner);
        }
        // Emptying the atlas would not help this one.
        if bitmap.size.x > self.size.x || bitmap.size.y > self.max_height {
            return None;
        }
        let corner = self.find_room(bitmap.size);
        self.has_overflowed |= corner.is_none();
        let (corner, width) = (corner?, bitmap.size.x as usize);
        for y in 0..bitmap.size.y as usize {
            let start = (corner.y as usize + y) * self.size.x as usize + corner.x as usize;
            let (row, source) = (&mut self.texels[start..][..width], y * width..(y + 1) * width);
            copy_row(row, &bitmap.pixels, source);
        }
        self.places.insert(bitmap.id, corner);
        self.has_news = true;
        Some(corner)
    }

    fn find_room(&mut self, size: UVec2) -> Option<UVec2> {
        // Heights go in steps of about a quarter, so that similar glyphs share a shelf.
        let step = (size.y.next_power_of_two() / 8).max(4);
        let height = size.y.next_multiple_of(step).min(self.max_height);
        let suits = |shelf: &Shelf| shelf.height == height && shelf.filled + size.x <= self.size.x;
        let index = self.shelves.iter().rposition(suits).or_else(|| self.add_shelf(height))?;
        let shelf = &mut self.shelves[index];
        shelf.filled += size.x;
        Some(UVec2::new(shelf.filled - size.x, shelf.top))
    }

    fn add_shelf(&mut self, height: u32) -> Option<usize> {
        let top = self.shelves.last().map_or(0, |shelf| shelf.top + shelf.height);
        if top + height > self.max_height {
            return None;
        }
        self.size.y = self.size.y.max((top + height).next_power_of_two().min(self.max_height));
        self.texels.resize(self.size.element_product() as usize, [0; 4]);
        self.shelves.push(Shelf { top, height, filled: 0, uploaded: 0 });
        Some(self.shelves.len() - 1)
    }

    pub(crate) fn forget_the_gpu(&mut self) {
        (self.gpu_size, self.has_news) = (UVec2::ZERO, true);
    }

    pub(crate) fn flush(&mut self, gpu: &mut impl Gpu, stats: &mut Stats) {
        if !std::mem::take(&mut self.has_news) {
            return;
        }
        if std::mem::replace(&mut self.gpu_size, self.size) != self.size {
            gpu.create_atlas(self.size);
            self.shelves.iter_mut().for_each(|shelf| shelf.uploaded = 0);
        }
        for shelf in self.shelves.iter_mut().filter(|shelf| shelf.uploaded < shelf.filled) {
            let left = std::mem::replace(&mut shelf.uploaded, shelf.filled);
            let (corner, size) =
                (UVec2::new(left, shelf.top), UVec2::new(shelf.filled - left, shelf.height));
            let start = (corner.y * self.size.x + corner.x) as usize;
            gpu.write_atlas(corner, size, self.texels[start..].as_flattened());
            stats.uploads += 1;
            stats.bytes += size.element_product() * 4;
        }
    }
}

fn copy_row(row: &mut [[u8; 4]], pixels: &Pixels, source: Range<usize>) {
    match pixels {
        Pixels::Colours(colours) => row.copy_from_slice(&colours[source]),
        Pixels::Coverage(coverage) => {
            let pairs = row.iter_mut().zip(&coverage[source]);
            pairs.for_each(|(texel, &alpha)| *texel = [255, 255, 255, alpha]);
        }
    }
}
