//! Layout, of only what has been invalidated.
//!
//! Measuring goes from the deepest dirty element up, and stops where a size comes out the same or
//! cannot change. Placing goes down from there, and stops at each child whose size is the same: moving
//! it is one placement, whatever it holds.

use glam::Vec2;

use super::{Canvas, Element, ROOT};
use crate::{Change, Flow, Length};

impl Canvas {
    pub(super) fn measure_again(&mut self, index: usize) {
        let element = &mut self.elements[index];
        if !std::mem::replace(&mut element.dirty.measure, true) {
            (element.cause, self.needs_layout) = (self.cause, true);
            self.to_measure[element.depth].push(index as u32);
            self.note(index, Change::Layout);
        }
    }

    /// Has its children placed.
    pub(super) fn arrange_again(&mut self, index: usize) {
        if !self.elements[index].children.is_empty() {
            self.queue_to_arrange(index);
            self.elements[index].dirty.arrange = true;
        }
    }

    fn queue_to_arrange(&mut self, index: usize) {
        let element = &mut self.elements[index];
        if !element.dirty.place && !element.dirty.arrange {
            (element.cause, self.needs_layout) = (self.cause, true);
            self.to_arrange[element.depth].push(index as u32);
            self.note(index, Change::Layout);
        }
    }

    /// That it needs other room than before.
    pub(super) fn tell_parent(&mut self, index: usize) {
        let parent = self.elements[index].parent as usize;
        let style = self.elements[parent].style;
        if style.follows_content() {
            self.measure_again(parent);
        }
        if style.flow == Flow::Free {
            self.queue_to_arrange(index);
            self.elements[index].dirty.place = true;
        } else {
            self.arrange_again(parent);
        }
    }

    pub(super) fn lay_out(&mut self) {
        for depth in (0..self.to_measure.len()).rev() {
            while let Some(index) = self.to_measure[depth].pop() {
                let element = &mut self.elements[index as usize];
                // An entry can outlive its element, and the next in that slot can be at another depth.
                if element.depth == depth && std::mem::take(&mut element.dirty.measure) {
                    self.cause = element.cause;
                    self.measure(index as usize);
                }
            }
        }
        for depth in 0..self.to_arrange.len() {
            while let Some(index) = self.to_arrange[depth].pop().map(|index| index as usize) {
                if self.elements[index].depth != depth {
                    continue;
                }
                self.cause = self.elements[index].cause;
                if std::mem::take(&mut self.elements[index].dirty.place) {
                    self.place_freely(index);
                }
                if std::mem::take(&mut self.elements[index].dirty.arrange) {
                    self.arrange(index);
                }
            }
        }
    }

    fn shown_children(&self, index: usize) -> impl Iterator<Item = &Element> {
        let children = self.elements[index].children.iter();
        children.map(|&child| &self.elements[child as usize]).filter(|child| child.is_shown)
    }

    fn gap_px(&self, index: usize) -> f32 {
        (self.elements[index].style.gap * self.scale).round()
    }

    /// What its shown children ask for together.
    fn children_px(&self, index: usize) -> Vec2 {
        let (mut largest, mut sum, mut count) = (Vec2::ZERO, Vec2::ZERO, 0.0_f32);
        for child in self.shown_children(index) {
            (largest, sum, count) = (largest.max(child.wanted), sum + child.wanted, count + 1.0);
        }
        if let Some(main) = self.elements[index].style.main_axis() {
            largest[main] = sum[main] + self.gap_px(index) * (count - 1.0).max(0.0);
        }
        largest
    }

    fn measure(&mut self, index: usize) {
        self.stats.layouts += 1;
        let (element, mut wanted) = (&self.elements[index], Vec2::ZERO);
        if element.style.follows_content() {
            let text = element.label.as_ref().map_or(Vec2::ZERO, |label| label.size);
            wanted = self.children_px(index).max(text) + self.px(element.style.padding) * 2.0;
        }
        for (axis, length) in element.style.size.into_iter().enumerate() {
            wanted[axis] = match length {
                // A line finer than a pixel still shows.
                Length::Points(points) if points > 0.0 => (points * self.scale).round().max(1.0),
                Length::Points(_) | Length::Fill => 0.0,
                Length::Fit => wanted[axis],
            };
        }
        wanted.x = wanted.x.min((element.style.max_width * self.scale).round());
        if std::mem::replace(&mut self.elements[index].wanted, wanted) != wanted
            && index != ROOT as usize
        {
            self.tell_parent(index);
        }
    }

    /// The corner and size of what is inside its padding.
    pub(super) fn room(&self, index: usize) -> (Vec2, Vec2) {
        let padding = self.px(self.elements[index].style.padding);
        (padding, (Vec2::from(self.placements[index].size) - padding * 2.0).max(Vec2::ZERO))
    }

    /// `fill` is what it gets on an axis where it asks for all.
    fn size_given(&self, index: usize, fill: Vec2) -> Vec2 {
        let Element { style, wanted, .. } = &self.elements[index];
        let side =
            |axis: usize| if style.size[axis] == Length::Fill { fill[axis] } else { wanted[axis] };
        Vec2::new(side(0).min((style.max_width * self.scale).round()), side(1))
    }

    fn anchored(&self, index: usize, size: Vec2, (corner, room): (Vec2, Vec2)) -> Vec2 {
        let style = &self.elements[index].style;
        corner + (room * style.anchor - size * style.pivot).floor()
    }

    fn place_freely(&mut self, index: usize) {
        let parent = self.elements[index].parent as usize;
        if self.elements[parent].style.flow == Flow::Free {
            let room = self.room(parent);
            let size = self.size_given(index, room.1);
            self.place(index, self.anchored(index, size, room), size);
        }
    }

    fn arrange(&mut self, index: usize) {
        let count = self.elements[index].children.len();
        let Some(main) = self.elements[index].style.main_axis() else {
            return (0..count)
                .for_each(|it| self.place_freely(self.elements[index].children[it] as usize));
        };
        let (room, gap) = (self.room(index), self.gap_px(index));
        let fills =
            self.shown_children(index).filter(|child| child.style.size[main] == Length::Fill);
        let (mut fill, mut along) = (room.1, room.0[main]);
        let spare = (fill[main] - self.children_px(index)[main]).max(0.0);
        fill[main] = (spare / fills.count().max(1) as f32).floor();
        for place in 0..count {
            let child = self.elements[index].children[place] as usize;
            if self.elements[child].is_shown {
                let size = self.size_given(child, fill);
                let mut at = self.anchored(child, size, room);
                (at[main], along) = (along, along + size[main] + gap);
                self.place(child, at, size);
            }
        }
    }

    pub(super) fn place(&mut self, index: usize, at: Vec2, size: Vec2) {
        self.stats.layouts += 1;
        self.spots[index].laid_at = at + self.px(self.elements[index].style.offset);
        let is_resized = Vec2::from(self.placements[index].size) != size;
        self.transform(index, |placement| placement.size = size.into());
        if is_resized {
            self.arrange_again(index);
            self.paint_again(index);
        }
    }
}
