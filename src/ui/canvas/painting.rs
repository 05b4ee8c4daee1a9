//! Rebuilding the quads of the elements whose look has changed.

use super::{Canvas, Element, ROOT};
use crate::{Change, Colour, Paint, output::DrawList, paint::Brush};

/// How often an atlas that is too small for what is visible is tried again.
const RECOVERS_EVERY_FRAMES: u32 = 120;

impl Canvas {
    /// Has the first colour of each pair drawn as the second, with its own alpha: for a player who
    /// needs another palette. Pictures stay as they are.
    pub fn substitute(&mut self, pairs: &[[Colour; 2]]) {
        if self.substitutes != pairs {
            (self.substitutes, self.cause) = (pairs.to_vec(), "a new palette");
            self.invalidate_all();
        }
    }

    pub(super) fn paint_again(&mut self, index: usize) {
        let element = &mut self.elements[index];
        let is_blank = element.paint == Paint::None
            && element.label.is_none()
            && self.draw_list.entries(index as u32).is_none();
        if !is_blank && !std::mem::replace(&mut element.dirty.paint, true) {
            self.note(index, Change::Paint);
            self.queue_to_paint(index);
        }
    }

    /// A hidden element stays dirty until it is shown.
    pub(super) fn queue_to_paint(&mut self, index: usize) {
        let Element { dirty, is_visible, .. } = &mut self.elements[index];
        if dirty.paint && *is_visible && !std::mem::replace(&mut dirty.is_queued_to_paint, true) {
            self.to_paint.push(index as u32);
        }
    }

    pub(super) fn paint(&mut self) {
        self.paint_the_queue();
        self.recovers_in = self.recovers_in.saturating_sub(1);
        if self.atlas.has_overflowed && self.recovers_in == 0 {
            self.cause = "a full atlas";
            self.stats.recoveries += 1;
            self.atlas.clear();
            (0..self.elements.len()).for_each(|index| self.paint_again(index));
            self.paint_the_queue();
            self.recovers_in = if self.atlas.has_overflowed { RECOVERS_EVERY_FRAMES } else { 0 };
        }
    }

    fn paint_the_queue(&mut self) {
        // In the order queued, in which a new element mostly follows the one drawn before it.
        for queued in 0..self.to_paint.len() {
            let index = self.to_paint[queued] as usize;
            let Element { dirty, is_visible, .. } = &mut self.elements[index];
            dirty.is_queued_to_paint = false;
            if *is_visible && std::mem::take(&mut dirty.paint) {
                self.paint_one(index);
            }
        }
        self.to_paint.clear();
    }

    fn paint_one(&mut self, index: usize) {
        let ((corner, room), element) = (self.room(index), &self.elements[index]);
        self.scratch_quads.clear();
        let mut brush = Brush {
            quads: &mut self.scratch_quads,
            atlas: &mut self.atlas,
            studio: &mut self.studio,
            element: index as u32,
            scale: self.scale,
        };
        brush.paint(&element.paint, self.placements[index].size.into());
        if let Some(label) = &element.label {
            label.paint(&mut brush, &mut self.typesetter, [corner, corner + room]);
        }
        if !self.substitutes.is_empty() {
            for colour in self.scratch_quads.iter_mut().flat_map(|quad| &mut quad.colours) {
                if let Some([_, new]) =
                    self.substitutes.iter().find(|it| it[0].0[..3] == colour[..3])
                {
                    colour[..3].copy_from_slice(&new.0[..3]);
                }
            }
        }
        self.stats.quads += self.scratch_quads.len() as u32;
        let expected = element.label.as_ref().map_or(0, |label| label.expected_quads());
        let at = |list: &DrawList| end_of_those_before(&self.elements, list, index as u32);
        self.draw_list.write(index as u32, &self.scratch_quads, expected, at);
    }
}

/// Where the last run that is drawn before this element ends.
fn end_of_those_before(elements: &[Element], list: &DrawList, mut index: u32) -> usize {
    while index != ROOT {
        let Element { parent, place_in_parent, .. } = elements[index as usize];
        index = parent;
        let mut earlier = &elements[parent as usize].children[..place_in_parent as usize];
        // The last of all that the sibling before it holds, or else the parent.
        while let Some(&last) = earlier.last() {
            (index, earlier) = (last, &elements[last as usize].children);
        }
        if let Some(entries) = list.entries(index) {
            return entries.end;
        }
    }
    0
}
