//! A copy of a GPU buffer that remembers which ranges differ from it.

use std::ops::{Deref, Range};

use bytemuck::Pod;

use super::{Buffer, Gpu};
use crate::Stats;

/// Starting an upload costs about as much as copying several kilobytes, so ranges nearer than this
/// go as one.
const JOINED_WITHIN_BYTES: usize = 4096;

#[derive(Debug)]
pub(crate) struct Tracked<T> {
    buffer: Buffer,
    items: Vec<T>,
    changed: Vec<Range<u32>>,
    least_capacity: usize,
    gpu_capacity: usize,
}

impl<T> Deref for Tracked<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T: Pod + PartialEq> Tracked<T> {
    const NEAR: u32 = (JOINED_WITHIN_BYTES / size_of::<T>()) as u32;

    pub(crate) fn new(buffer: Buffer, capacity: usize) -> Self {
        let items = Vec::with_capacity(capacity);
        Self { buffer, items, changed: Vec::new(), least_capacity: capacity, gpu_capacity: 0 }
    }

    /// Says whether it was any different.
    #[inline]
    pub(crate) fn set(&mut self, index: usize, item: T) -> bool {
        let is_new = self.items[index] != item;
        if is_new {
            self.edit(index..index + 1)[0] = item;
        }
        is_new
    }

    #[inline]
    pub(crate) fn edit(&mut self, range: Range<usize>) -> &mut [T] {
        let (start, end) = (range.start as u32, range.end as u32);
        match self.changed.last_mut() {
            Some(last) if (last.start..=last.end + Self::NEAR).contains(&start) => {
                last.end = last.end.max(end);
            }
            _ => self.changed.push(start..end),
        }
        // Nobody may be flushing.
        if self.changed.len() > self.items.len() {
            self.touch_all();
        }
        &mut self.items[range]
    }

    pub(crate) fn touch_all(&mut self) {
        self.changed.clear();
        self.changed.push(0..self.items.len() as u32);
    }

    pub(crate) fn resize(&mut self, length: usize, item: T) {
        let before = self.items.len();
        self.items.resize(length, item);
        self.edit(before.min(length)..length);
    }

    /// For a GPU that has lost it.
    pub(crate) fn forget_the_gpu(&mut self) {
        self.gpu_capacity = 0;
    }

    pub(crate) fn flush(&mut self, gpu: &mut impl Gpu, stats: &mut Stats) {
        if self.items.len().max(1) > self.gpu_capacity {
            self.gpu_capacity = self.items.len().next_power_of_two().max(self.least_capacity);
            gpu.create(self.buffer, self.gpu_capacity * size_of::<T>());
            self.touch_all();
        }
        if self.changed.is_empty() {
            return;
        }
        self.changed.sort_unstable_by_key(|range| range.start);
        self.changed.dedup_by(|next, joined| {
            let is_near = next.start <= joined.end + Self::NEAR;
            joined.end = if is_near { joined.end.max(next.end) } else { joined.end };
            is_near
        });
        for range in self.changed.drain(..) {
            let range = range.start as usize..self.items.len().min(range.end as usize);
            if !range.is_empty() {
                let bytes: &[u8] = bytemuck::cast_slice(&self.items[range.clone()]);
                gpu.write(self.buffer, range.start * size_of::<T>(), bytes);
                stats.uploads += 1;
                stats.bytes += bytes.len() as u32;
            }
        }
    }
}
