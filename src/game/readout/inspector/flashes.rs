//! A box that flashes round each invalidated element, with the cause.

use bevy::platform::collections::HashMap;
use bevy_egui::egui::{Align2, Color32, Rect, StrokeKind, pos2, vec2};
use ui::{Canvas, Change, Id, Invalidation};

use crate::kit::{ACCENT, BAD, Pen, Type};

const LASTS_S: f32 = 0.5;
/// A marker hangs on a point, which has no size to draw round.
const LEAST_SIDE: f32 = 7.0;

pub(super) fn colour(change: Change) -> Color32 {
    match change {
        Change::Transform => Color32::from_rgb(0x5c, 0xe6, 0xe6),
        Change::Paint => ACCENT,
        Change::Layout => BAD,
    }
}

/// The dearest recent invalidation of each element, and when it was.
#[derive(Default)]
pub(super) struct Flashes(HashMap<Id, (Invalidation, f32)>);

impl Flashes {
    pub(super) fn note(&mut self, trace: &[Invalidation], now_s: f32) {
        self.0.retain(|_, (_, then_s)| now_s - *then_s < LASTS_S);
        for &new in trace {
            let known = self.0.entry(new.element).or_insert((new, now_s));
            if new.change >= known.0.change {
                *known = (new, now_s);
            }
        }
    }

    pub(super) fn draw(&self, pen: &Pen, canvas: &Canvas, now_s: f32) {
        let pixels_per_point = pen.painter.pixels_per_point();
        let visible = self.0.values().filter(|(it, _)| canvas.is_visible(it.element));
        let mut flashes = Vec::from_iter(visible.filter_map(|&(flash, then_s)| {
            let [min, max] = canvas.bounds(flash.element)?.map(|at| at / pixels_per_point);
            let rect = Rect::from_min_max(pos2(min.x, min.y), pos2(max.x, max.y));
            let size = rect.size().max(vec2(LEAST_SIDE, LEAST_SIDE));
            Some((flash, Rect::from_center_size(rect.center(), size), now_s - then_s))
        }));
        // The dearest are labelled first, and a label stays where it is from frame to frame.
        flashes.sort_by(|a, b| b.0.change.cmp(&a.0.change).then(a.1.top().total_cmp(&b.1.top())));
        let mut labels: Vec<(&str, Rect)> = Vec::new();
        for (flash, rect, age_s) in flashes {
            let (pen, colour) = (pen.faded(1.0 - age_s / LASTS_S), colour(flash.change));
            pen.painter.rect_stroke(rect, 0.0, (1.0, colour), StrokeKind::Outside);
            let size = vec2(pen.width(Type::Small, flash.cause), 14.0);
            let label = Align2::LEFT_BOTTOM.anchor_size(rect.left_top().max(pos2(0.0, 14.0)), size);
            let is_free = |&(cause, other): &(&str, Rect)| {
                !other.expand(if cause == flash.cause { 160.0 } else { 1.0 }).intersects(label)
            };
            if labels.iter().all(is_free) {
                pen.panel(label.expand2(vec2(2.0, 0.0)));
                pen.text(label.center(), Align2::CENTER_CENTER, Type::Small, colour, flash.cause);
                labels.push((flash.cause, label));
            }
        }
    }
}
