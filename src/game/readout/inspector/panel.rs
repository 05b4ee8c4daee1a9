//! The inspector's counts, and its graph of the HUD's time.

use std::time::Duration;

use bevy_egui::egui::{Align2, Color32, Rect, Stroke, pos2, vec2};
use ui::Change;

use super::{FRAMES_KEPT, Inspecting, Inspector, flashes};
use crate::kit::{ACCENT, BAD, GOOD, MUTED, PAPER, Pen, Type};

const CLASSES: [(&str, Color32); 3] = [("sustained", GOOD), ("spike", ACCENT), ("stall", BAD)];
/// The graph's scale, in powers of ten of a second.
const DECADES: (f32, f32) = (-5.5, -0.5);

/// An index into [`CLASSES`].
fn class(time: Duration) -> usize {
    usize::from(time >= Duration::from_millis(10)) + usize::from(time > Duration::from_millis(100))
}

fn written(time: Duration) -> String {
    match time.as_micros() {
        micros @ ..1000 => format!("{micros} µs"),
        micros => format!("{:.1} ms", micros as f32 / 1000.0),
    }
}

pub(super) fn draw(pen: &Pen, inspector: &Inspector, elements: usize, keys: &str) {
    let panel = Rect::from_min_size(pos2(160.0, 96.0), vec2(FRAMES_KEPT as f32 + 40.0, 352.0));
    pen.panel(panel);
    let (area, stats) = (panel.shrink2(vec2(12.0, 10.0)), inspector.stats);
    let (title, colour) = if inspector.mode == Inspecting::Uncached {
        ("Caching off", BAD)
    } else {
        ("Caching on", PAPER)
    };
    pen.text(area.min, Align2::LEFT_TOP, Type::Label, colour, title);
    pen.text(area.right_top(), Align2::RIGHT_TOP, Type::Small, MUTED, keys);

    let counts = [
        ("bindings", stats.bindings, MUTED),
        ("changed", stats.changes, MUTED),
        ("events", stats.events, MUTED),
        ("ticks", stats.ticks, MUTED),
        ("layouts", stats.layouts, flashes::colour(Change::Layout)),
        ("shaped", stats.shaped, MUTED),
        ("quads", stats.quads, flashes::colour(Change::Paint)),
        ("deferred", stats.deferred, MUTED),
        ("transforms", stats.transforms, flashes::colour(Change::Transform)),
        ("elements", elements as u32, MUTED),
        ("bytes", stats.bytes, MUTED),
        ("uploads", stats.uploads, MUTED),
        ("draw calls", stats.draw_calls, MUTED),
    ];
    for (index, (name, count, colour)) in counts.into_iter().enumerate() {
        let at = area.min + vec2((index % 2) as f32 * 138.0, 26.0 + (index / 2) as f32 * 18.0);
        pen.text(at, Align2::LEFT_TOP, Type::Small, colour, name);
        pen.text(at + vec2(118.0, 0.0), Align2::RIGHT_TOP, Type::Small, PAPER, count);
    }
    graph(pen, inspector, area.with_min_y(area.top() + 160.0));
}

fn graph(pen: &Pen, inspector: &Inspector, area: Rect) {
    let mut sorted =
        Vec::from_iter(inspector.times.iter().rev().take(inspector.alike.max(1)).copied());
    sorted.sort();
    let (Some(&median), Some(&worst)) = (sorted.get(sorted.len() / 2), sorted.last()) else {
        return;
    };
    let summary = format!("median {}, worst {}", written(median), written(worst));
    pen.text(area.min, Align2::LEFT_TOP, Type::Label, PAPER, "CPU time");
    pen.text(area.right_top(), Align2::RIGHT_TOP, Type::Small, PAPER, summary);

    let plot = area.shrink2(vec2(0.0, 22.0));
    let height = |time: Duration| {
        let part = (time.as_secs_f32().log10() - DECADES.0) / (DECADES.1 - DECADES.0);
        plot.bottom() - plot.height() * part.clamp(0.01, 1.0)
    };
    for (age, &time) in inspector.times.iter().rev().enumerate() {
        let x = plot.right() - age as f32;
        let bar = Rect::from_x_y_ranges(x - 1.0..=x, height(time)..=plot.bottom());
        pen.painter.rect_filled(bar, 0.0, CLASSES[class(time)].1);
    }
    for line in [100, 1000, 10_000, 100_000].map(Duration::from_micros) {
        pen.painter.hline(
            plot.x_range(),
            height(line),
            Stroke::new(1.0, PAPER.gamma_multiply(0.18)),
        );
        let label = written(line).replace(".0", "");
        pen.outlined(
            pos2(plot.left(), height(line)),
            Align2::LEFT_BOTTOM,
            Type::Small,
            MUTED,
            label,
        );
    }
    let mut at = area.left_bottom();
    for (index, (name, colour)) in CLASSES.into_iter().enumerate() {
        let count = inspector.times.iter().filter(|&&time| class(time) == index).count();
        let text = format!("{name} {count}");
        at.x = pen.text(at, Align2::LEFT_BOTTOM, Type::Small, colour, text).right() + 16.0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_are_sustained_under_10_ms_spikes_up_to_100_and_stalls_beyond() {
        let classes = [0, 9_999, 10_000, 100_000, 100_001].map(Duration::from_micros).map(class);
        assert_eq!(classes, [0, 0, 1, 1, 2]);
    }
}
