//! Changing one element. Each setter does nothing unless the value is new, and then invalidates the
//! least that it can.

use std::fmt::{Display, Write};

use glam::Vec2;

use super::{Canvas, Id, ROOT};
use crate::{Change, Colour, Length, Paint, Placement, Style, TextStyle};

impl Canvas {
    /// Moves it from where layout has put it, by this many points, to the nearest pixel.
    #[inline]
    pub fn set_shift(&mut self, id: Id, shift: Vec2) {
        let Some(index) = self.find(id).filter(|_| shift.is_finite()) else { return };
        self.spots[index].shift = shift;
        self.transform(index, |_| {});
    }

    /// Turns it about its middle, clockwise.
    pub fn set_turn(&mut self, id: Id, radians: f32) {
        let Some(index) = self.find(id).filter(|_| radians.is_finite()) else { return };
        self.transform(index, |placement| placement.turn = radians);
    }

    /// Enlarges it about its middle. Text is not rasterised again, so this suits a brief pulse.
    pub fn set_zoom(&mut self, id: Id, zoom: f32) {
        let Some(index) = self.find(id).filter(|_| zoom.is_finite()) else { return };
        self.transform(index, |placement| placement.zoom = zoom.max(0.0));
    }

    /// Fades it and all that it holds. Unlike a hidden element, it keeps its room and its bindings.
    pub fn set_opacity(&mut self, id: Id, opacity: f32) {
        let Some(index) = self.find(id).filter(|_| opacity.is_finite()) else { return };
        self.elements[index].opacity = opacity.clamp(0.0, 1.0);
        self.fade(index);
    }

    pub(super) fn fade(&mut self, index: usize) {
        let element = &self.elements[index];
        let opacity = if element.is_shown { element.opacity } else { 0.0 };
        self.transform(index, |placement| placement.opacity = opacity);
    }

    #[inline]
    pub(super) fn transform(&mut self, index: usize, change: impl FnOnce(&mut Placement)) {
        let (spot, mut placement) = (self.spots[index], self.placements[index]);
        placement.offset = (spot.laid_at + self.px(spot.shift)).into();
        change(&mut placement);
        if self.placements.set(index, placement) {
            self.stats.transforms += 1;
            self.note(index, Change::Transform);
        }
    }

    /// Replaces what is behind its text and children.
    pub fn set_paint(&mut self, id: Id, paint: Paint) {
        let Some(index) = self.find(id).filter(|&it| self.elements[it].paint != paint) else {
            return;
        };
        self.elements[index].paint = paint;
        self.spent += 1;
        self.paint_again(index);
    }

    /// For an element that was [added with text](Canvas::add_text). With `format_args!`, this allocates
    /// nothing. Only the first 4,096 characters are shown.
    pub fn set_text(&mut self, id: Id, text: impl Display) {
        let Some(index) = self.find(id) else { return };
        let Some(label) = &mut self.elements[index].label else { return };
        self.scratch_text.clear();
        if write!(self.scratch_text, "{text}").is_ok() && self.scratch_text != label.string {
            label.string.clone_from(&self.scratch_text);
            self.compose(index);
        }
    }

    /// Of its text.
    pub fn set_colour(&mut self, id: Id, colour: Colour) {
        let Some(index) = self.find(id) else { return };
        let Some(label) = &mut self.elements[index].label else { return };
        if std::mem::replace(&mut label.style.colour, colour) != colour {
            self.spent += label.string.len() as u32;
            self.paint_again(index);
        }
    }

    /// All of how its text looks, the colour included.
    pub fn set_text_style(&mut self, id: Id, style: TextStyle) {
        let Some(index) = self.find(id) else { return };
        let Some(label) = &mut self.elements[index].label else { return };
        if std::mem::replace(&mut label.style, style) != style {
            self.compose(index);
        }
    }

    pub(super) fn compose(&mut self, index: usize) {
        let (id, element) = (self.id(index as u32), &mut self.elements[index]);
        let Some(label) = &mut element.label else { return };
        let before = label.size;
        if !label.compose(&mut self.typesetter, self.scale) {
            self.to_compose.push(id);
        }
        self.spent += label.string.len() as u32;
        let is_resized = |axis: usize| {
            element.style.size[axis] == Length::Fit && label.size[axis] != before[axis]
        };
        if is_resized(0) || is_resized(1) {
            self.measure_again(index);
        }
        self.paint_again(index);
    }

    /// Whether it is [moving](Style::moving) stays as it was.
    pub fn set_style(&mut self, id: Id, style: Style) {
        let Some(index) = self.find(id).filter(|_| id.index != ROOT) else { return };
        let element = &mut self.elements[index];
        let style = Style { moves: element.style.moves, ..style };
        if std::mem::replace(&mut element.style, style) == style {
            return;
        }
        let parent = element.parent | if style.clips { Placement::CLIPS } else { 0 };
        self.transform(index, |placement| placement.parent = parent);
        self.measure_again(index);
        self.tell_parent(index);
        self.arrange_again(index);
        self.paint_again(index);
    }
}
