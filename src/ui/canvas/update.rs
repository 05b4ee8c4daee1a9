//! A canvas's frame: its size, its budget, and the way from invalidations to uploads.

use glam::{UVec2, Vec2};

use super::{Canvas, ROOT};
use crate::{Gpu, Stats, TextStyle};

/// The oldest are forgotten, and are shaped when they are next shown.
const MOST_PRIMED: usize = 4096;
const SCALES: (f32, f32) = (0.125, 16.0);

impl Canvas {
    /// `scale` is pixels to the point. A new scale rasterises all text and icons again. A screen of no
    /// size, as of a minimised window, shows nothing and forgets nothing.
    pub fn resize(&mut self, size_px: UVec2, scale: f32) {
        let size_px = size_px.as_vec2();
        let is_empty = size_px.min_element() == 0.0 || !scale.is_finite();
        let scale = if is_empty { self.scale } else { scale.clamp(SCALES.0, SCALES.1) };
        self.cause = "resizing";
        if std::mem::replace(&mut self.scale, scale) != scale {
            self.typesetter.clear();
            self.studio.clear();
            self.atlas.clear();
            self.primed_count = 0;
            self.invalidate_all();
        }
        if std::mem::replace(&mut self.size_px, size_px) != size_px && !is_empty {
            self.place(ROOT as usize, Vec2::ZERO, size_px);
        }
    }

    /// Has every element measured, placed, painted and uploaded again.
    pub(crate) fn invalidate_all(&mut self) {
        for index in 0..self.elements.len() {
            if self.spots[index].generation % 2 == 1 {
                self.compose(index);
                self.measure_again(index);
                self.arrange_again(index);
                self.paint_again(index);
            }
        }
        self.placements.touch_all();
        self.draw_list.touch_all();
    }

    /// Has a string shaped and its glyphs put in the atlas, with what later frames have left of their
    /// budget, so that showing it costs little. It is done again whenever the scale changes.
    pub fn prime(&mut self, style: TextStyle, text: &str) {
        if self.primed.len() == MOST_PRIMED {
            self.primed.pop_front();
            self.primed_count = self.primed_count.saturating_sub(1);
        }
        self.primed.push_back((style, text.to_owned()));
    }

    /// See [`Limits::budget`](crate::Limits::budget). One piece of work is done each frame even with 0.
    pub fn set_budget(&mut self, budget: u32) {
        self.budget = budget;
    }

    pub(crate) fn budget(&self) -> u32 {
        self.budget
    }

    fn has_budget(&self) -> bool {
        self.spent.saturating_add(self.typesetter.cost) <= self.budget
    }

    /// Whether work that can wait is to be done now. A "no" is counted as deferred.
    pub(crate) fn can_afford(&mut self) -> bool {
        // However busy the frames are, what waits must not wait for ever.
        let can = self.has_budget() || !self.has_afforded;
        self.has_afforded = true;
        self.stats.deferred += u32::from(!can);
        can
    }

    /// Whether nothing is left for a later frame: no deferred row, no priming, and no system font.
    pub fn is_settled(&self) -> bool {
        self.stats.deferred == 0
            && self.primed_count == self.primed.len()
            && !self.typesetter.is_waiting()
    }

    pub(crate) fn begin_frame(&mut self, waits_for_fonts: bool) {
        self.stats = Stats::default();
        (self.spent, self.typesetter.cost, self.has_afforded) = (0, 0, false);
        self.trace.iter_mut().for_each(Vec::clear);
        if self.typesetter.is_waiting() && self.typesetter.collect(waits_for_fonts, &mut self.atlas)
        {
            self.cause = "a system font";
            for id in std::mem::take(&mut self.to_compose) {
                self.find(id).into_iter().for_each(|index| self.compose(index));
            }
        }
    }

    pub(crate) fn end_frame(&mut self) {
        if self.needs_layout {
            self.lay_out();
            self.needs_layout = false;
        }
        if !self.to_paint.is_empty() || self.atlas.has_overflowed {
            self.paint();
        }
        while self.primed_count < self.primed.len() && (self.has_budget() || !self.has_afforded) {
            let (style, text) = &self.primed[self.primed_count];
            self.typesetter.prime(style, self.scale, text, &mut self.atlas);
            (self.primed_count, self.has_afforded) = (self.primed_count + 1, true);
            self.spent += text.len() as u32;
        }
        self.stats.shaped += std::mem::take(&mut self.typesetter.shaped);
        self.cause = "a setter";
    }

    /// Hands over all that has changed since the last flush, and gives how many instances to draw.
    pub fn flush(&mut self, gpu: &mut impl Gpu) -> u32 {
        self.placements.flush(gpu, &mut self.stats);
        self.draw_list.flush(gpu, &mut self.stats);
        self.atlas.flush(gpu, &mut self.stats);
        let mut top = self.elements[ROOT as usize].children.iter();
        let is_shown = self.size_px.min_element() > 0.0
            && top.any(|&child| self.elements[child as usize].is_shown);
        let instances = if is_shown { self.draw_list.instances() } else { 0 };
        self.stats.draw_calls = u32::from(instances > 0);
        instances
    }

    /// Has the next flush hand over everything, to a GPU that has been lost or replaced.
    pub fn forget_the_gpu(&mut self) {
        self.placements.forget_the_gpu();
        self.draw_list.forget_the_gpu();
        self.atlas.forget_the_gpu();
    }
}
