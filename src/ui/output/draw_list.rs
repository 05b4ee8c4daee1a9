//! Every element's quads, and the order in which they are drawn.
//!
//! An element owns a *run* of quads, with room to grow, that stays where it is. The order is a list of
//! quads' indices with holes sprinkled through it, so that a new or longer run shifts only its
//! neighbours into the nearest holes.

use std::ops::Range;

use bytemuck::Zeroable;

use super::{Buffer, Gpu, Quad, Tracked};
use crate::Stats;

pub(super) const HOLE: u32 = u32::MAX;
/// How many entries may be shifted to make room, before the whole list is spread out afresh.
const REACH: usize = 512;
/// Spreading leaves one hole for this many entries.
const ENTRIES_PER_HOLE: usize = 8;

#[derive(Debug, Clone, Copy, Default)]
struct Run {
    first_quad: u32,
    /// A power of two, or 0 for no run.
    capacity: u32,
    used: u32,
    order_at: u32,
}

impl Run {
    fn entries(self) -> Range<usize> {
        self.order_at as usize..(self.order_at + self.capacity) as usize
    }
}

#[derive(Debug)]
pub(crate) struct DrawList {
    quads: Tracked<Quad>,
    order: Tracked<u32>,
    /// The element of each entry of `order`.
    owners: Vec<u32>,
    /// By element.
    runs: Vec<Run>,
    /// The first quads of the runs that have been given back, by the logarithm of their capacity.
    spare: [Vec<u32>; 32],
}

impl DrawList {
    pub(crate) fn new() -> Self {
        Self {
            quads: Tracked::new(Buffer::Quads, 1 << 14),
            order: Tracked::new(Buffer::Order, 1 << 15),
            owners: Vec::new(),
            runs: Vec::new(),
            spare: Default::default(),
        }
    }

    pub(crate) fn instances(&self) -> u32 {
        self.order.len() as u32
    }

    /// Where an element's run is in the order, if it has one.
    pub(crate) fn entries(&self, element: u32) -> Option<Range<usize>> {
        self.runs.get(element as usize).filter(|run| run.capacity > 0).map(|run| run.entries())
    }

    /// `at` says where in the order it goes, and is asked only if it is not there yet.
    pub(crate) fn write(
        &mut self,
        element: u32,
        quads: &[Quad],
        expected: usize,
        at: impl FnOnce(&Self) -> usize,
    ) {
        let entries = self.entries(element);
        if entries.as_ref().map_or(0, Range::len) < quads.len() {
            let at = entries.map_or_else(|| at(self), |entries| entries.start);
            self.release(element);
            self.allocate(element, quads.len().max(expected).next_power_of_two(), at);
        }
        let Some(run) = self.runs.get_mut(element as usize) else { return };
        let used_before = std::mem::replace(&mut run.used, quads.len() as u32) as usize;
        for index in 0..quads.len().max(used_before) {
            let quad = quads.get(index).copied().unwrap_or_else(Quad::zeroed);
            self.quads.set(run.first_quad as usize + index, quad);
        }
    }

    pub(crate) fn release(&mut self, element: u32) {
        let Some(entries) = self.entries(element) else { return };
        let run = std::mem::take(&mut self.runs[element as usize]);
        self.order.edit(entries).fill(HOLE);
        let first = run.first_quad as usize;
        self.quads.edit(first..first + run.used as usize).fill(Quad::zeroed());
        self.spare[run.capacity.ilog2() as usize].push(run.first_quad);
    }

    fn allocate(&mut self, element: u32, capacity: usize, at: usize) {
        let first_quad = self.spare[capacity.ilog2() as usize].pop().unwrap_or_else(|| {
            let end = self.quads.len();
            self.quads.resize(end + capacity, Quad::zeroed());
            end as u32
        });
        let at = if self.shift_aside(at, capacity) { at } else { self.spread(at, capacity) };
        self.runs.resize(self.runs.len().max(element as usize + 1), Run::default());
        self.runs[element as usize] =
            Run { first_quad, capacity: capacity as u32, used: 0, order_at: 0 };
        self.enter(element, at);
    }

    /// Writes a run into the order, and gives its end.
    fn enter(&mut self, element: u32, at: usize) -> usize {
        let run = &mut self.runs[element as usize];
        run.order_at = at as u32;
        self.owners[run.entries()].fill(element);
        let entries = self.order.edit(run.entries()).iter_mut();
        entries.zip(run.first_quad..).for_each(|(entry, quad)| *entry = quad);
        run.entries().end
    }

    /// Gathers the next `count` holes at `at`, if they are within reach.
    fn shift_aside(&mut self, at: usize, count: usize) -> bool {
        let near = self.order[at..].iter().take(REACH + count).enumerate();
        let Some((last, _)) = near.filter(|&(_, &entry)| entry == HOLE).nth(count - 1) else {
            return false;
        };
        let (entries, mut to) = (self.order.edit(at..at + last + 1), last + 1);
        for from in (0..=last).rev() {
            if entries[from] != HOLE {
                to -= 1;
                (entries[to], self.owners[at + to]) = (entries[from], self.owners[at + from]);
                self.runs[self.owners[at + to] as usize].order_at = (at + to) as u32;
            }
        }
        true
    }

    /// Deals the whole order out again, and gives the new place of `at`. There it leaves room for
    /// `count` and more, since what is growing tends to go on.
    fn spread(&mut self, at: usize, count: usize) -> usize {
        let (mut elements, mut entry, mut before_gap, mut used) = (Vec::new(), 0, 0, 0);
        while entry < self.order.len() {
            if self.order[entry] == HOLE {
                entry += 1;
                continue;
            }
            let capacity = self.runs[self.owners[entry] as usize].capacity as usize;
            elements.push(self.owners[entry]);
            before_gap += usize::from(entry < at);
            (entry, used) = (entry + capacity, used + capacity);
        }
        let gap = count + REACH.max(used / 8);
        let length = used + used / ENTRIES_PER_HOLE + gap;
        self.order.resize(length, HOLE);
        self.order.edit(0..length).fill(HOLE);
        self.owners.resize(length, 0);
        let (mut dealt, mut gap_at) = (0, used + used / ENTRIES_PER_HOLE);
        for (index, element) in elements.into_iter().enumerate() {
            let at = dealt + dealt / ENTRIES_PER_HOLE;
            gap_at = if index == before_gap { at } else { gap_at };
            let at = if index < before_gap { at } else { at + gap };
            dealt += self.enter(element, at) - at;
        }
        gap_at
    }

    /// Puts runs that are next to each other into this order.
    pub(crate) fn reorder(&mut self, elements: &[u32]) {
        let spans = || elements.iter().filter_map(|&element| self.entries(element));
        if spans().is_sorted_by_key(|span| span.start) {
            return;
        }
        let (start, end, used) = spans().fold((usize::MAX, 0, 0), |(start, end, used), span| {
            (span.start.min(start), span.end.max(end), used + span.len())
        });
        self.order.edit(start..end).fill(HOLE);
        // The holes that were among them stay among them.
        let mut dealt = 0;
        for &element in elements {
            if self.entries(element).is_some() {
                let at = start + dealt + dealt * (end - start - used) / used;
                dealt += self.enter(element, at) - at;
            }
        }
    }

    pub(crate) fn touch_all(&mut self) {
        self.quads.touch_all();
        self.order.touch_all();
    }

    pub(crate) fn forget_the_gpu(&mut self) {
        self.quads.forget_the_gpu();
        self.order.forget_the_gpu();
    }

    pub(crate) fn flush(&mut self, gpu: &mut impl Gpu, stats: &mut Stats) {
        self.quads.flush(gpu, stats);
        self.order.flush(gpu, stats);
    }
}
