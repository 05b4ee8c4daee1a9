//! The last half minute of updates, upload and error.

use bevy_egui::egui::{Align2, Color32, Rect, Stroke, pos2, vec2};
use session::{Netcode, Sample};

use super::Overlay;
use crate::kit::{ACCENT, BAD, GOOD, MUTED, PAPER, Type, words};

/// The error's scale runs by tens, from a tenth of a millimetre to a metre.
const ERROR_DECADES: std::ops::RangeInclusive<i32> = -4..=0;
/// The figures are means of this many samples, so that they can be read.
const STEADY_SAMPLES: usize = 8;

fn recent(netcode: &Netcode, value: fn(&Sample) -> Option<f32>) -> Option<f32> {
    let values =
        Vec::from_iter(netcode.history.iter().rev().take(STEADY_SAMPLES).filter_map(value));
    (!values.is_empty()).then(|| values.iter().sum::<f32>() / values.len() as f32)
}

/// `height` is from 0 at the bottom to 1 at the top.
fn plot(overlay: &Overlay, area: Rect, colour: Color32, height: impl Fn(&Sample) -> Option<f32>) {
    let step = area.width() / (Netcode::HISTORY - 1) as f32;
    let points = overlay.netcode.history.iter().rev().enumerate().filter_map(|(age, sample)| {
        Some(pos2(
            area.right() - age as f32 * step,
            area.bottom() - area.height() * height(sample)?.clamp(0.0, 1.0),
        ))
    });
    overlay.sight.pen.painter.line(points.collect(), Stroke::new(1.5, colour));
}

pub(super) fn upload(overlay: &Overlay, area: Rect) {
    let (pen, netcode) = (&overlay.sight.pen, overlay.netcode);
    let most = |value: fn(&Sample) -> f32| netcode.history.iter().map(value).fold(1.0, f32::max);
    // On a LAN the limit is far above what is sent, and would flatten the line.
    let top = most(|it| it.limit_kbit_s).min(2.0 * most(|it| it.upload_kbit_s)) * 1.2;
    let figure = recent(netcode, |it| Some(it.upload_kbit_s))
        .map_or(String::new(), |kbit| format!("{kbit:.0} kbit/s"));
    pen.text(area.min, Align2::LEFT_TOP, Type::Label, PAPER, format!("Your upload  {figure}"));
    if netcode.history.back().is_some_and(|last| last.limit_kbit_s < top) {
        pen.text(area.right_top() + vec2(0.0, 1.0), Align2::RIGHT_TOP, Type::Small, BAD, "limit");
    }
    let area = area.with_min_y(area.top() + 20.0);
    pen.painter.hline(area.x_range(), area.bottom(), (1.0, MUTED.gamma_multiply(0.3)));
    plot(overlay, area, BAD.gamma_multiply(0.8), |it| {
        Some(it.limit_kbit_s / top).filter(|&share| share <= 1.0)
    });
    plot(overlay, area, PAPER, |it| Some(it.upload_kbit_s / top));
}

pub(super) fn rate(overlay: &Overlay, area: Rect) {
    const TOP_PER_S: f32 = 22.0;
    let pen = &overlay.sight.pen;
    let figure = recent(overlay.netcode, |it| it.attended_updates_per_s).unwrap_or(0.0);
    pen.text(
        area.min,
        Align2::LEFT_TOP,
        Type::Label,
        GOOD,
        format!("4 you watch: {figure:.0} updates a second"),
    );
    let area = area.with_min_y(area.top() + 20.0);
    pen.painter.hline(area.x_range(), area.bottom(), (1.0, MUTED.gamma_multiply(0.3)));
    plot(overlay, area, GOOD, |it| Some(it.attended_updates_per_s? / TOP_PER_S));
}

pub(super) fn error(overlay: &Overlay, area: Rect) {
    let (pen, netcode) = (&overlay.sight.pen, overlay.netcode);
    pen.text(
        area.min,
        Align2::LEFT_TOP,
        Type::Label,
        PAPER,
        if overlay.is_lab { "Median position error" } else { "Median correction" },
    );
    type Series = (&'static str, Color32, fn(&Sample) -> Option<f32>);
    let series: [Series; 2] = [
        ("4 you watch:", GOOD, |it| it.attended_error_m),
        ("rest:", ACCENT, |it| it.other_error_m),
    ];
    let graph = Rect::from_min_max(area.min + vec2(46.0, 44.0), area.max - vec2(0.0, 4.0));
    let (lowest, span) =
        (*ERROR_DECADES.start() as f32, (ERROR_DECADES.end() - ERROR_DECADES.start()) as f32);
    for decade in ERROR_DECADES {
        let y = graph.bottom() - graph.height() * (decade as f32 - lowest) / span;
        pen.painter.hline(graph.x_range(), y, (1.0, MUTED.gamma_multiply(0.2)));
        pen.text(
            pos2(graph.left() - 4.0, y),
            Align2::RIGHT_CENTER,
            Type::Small,
            MUTED,
            words::length(10_f32.powi(decade)),
        );
    }
    for ((name, colour, value), (at, anchor)) in series
        .into_iter()
        .zip([(area.left_top(), Align2::LEFT_TOP), (area.right_top(), Align2::RIGHT_TOP)])
    {
        let figure = recent(netcode, value).map_or("-".into(), words::length);
        pen.text(at + vec2(0.0, 18.0), anchor, Type::Small, colour, format!("{name} {figure}"));
        plot(overlay, graph, colour, |sample| {
            value(sample).map(|metres| (metres.log10() - lowest) / span)
        });
    }
}
