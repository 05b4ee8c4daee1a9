//! The whole replay on a line, with its kills, captures, bookmarks and keyframes. Dragging scrubs.

use std::ops::RangeInclusive;

use bevy_egui::egui::{Color32, Rect, Sense, pos2, vec2};
use replay::MarkKind;
use sim::Side;

use super::Desk;
use crate::{
    kit::{ACCENT, GOOD, PAPER, ink, team_colour},
    theatre::Theatre,
};

/// A mark this near to the pointer, in points, is the one that it means.
const NEAR: f32 = 4.0;

/// Gives what the pointer is over, and how far across that is.
pub(super) fn show(desk: &Desk, area: Rect, theatre: &mut Theatre) -> Option<(f32, String)> {
    let (pen, response) =
        (&desk.pen, desk.pointer_on(area.expand2(vec2(8.0, 2.0)), Sense::DRAG | Sense::CLICK));
    let time_at = |theatre: &Theatre, x: f32| {
        theatre.transport.time_at_share(((x - area.left()) / area.width()).clamp(0.0, 1.0).into())
    };
    if let Some(at) = response.interact_pointer_pos() {
        let time_s = time_at(theatre, at.x);
        theatre.transport.scrub_to(time_s);
    }
    if !response.is_pointer_button_down_on() {
        theatre.transport.stop_scrubbing();
    }

    let (transport, line) = (&theatre.transport, area.top() + 22.0);
    let x_of = |time_s: f64| area.left() + area.width() * transport.share_of(time_s) as f32;
    let band = |span_s: RangeInclusive<f64>, height: f32, colour: Color32| {
        let across = x_of(*span_s.start())..=x_of(*span_s.end()).max(x_of(*span_s.start()) + 1.5);
        pen.painter.rect_filled(
            Rect::from_x_y_ranges(across, line - height / 2.0..=line + height / 2.0),
            2.0,
            colour,
        );
    };
    let looped = transport.loop_s().or(transport.loop_mark_s().map(|time_s| time_s..=time_s));
    looped.into_iter().for_each(|span_s| band(span_s, 18.0, GOOD.gamma_multiply(0.4)));
    band(transport.span_s(), 6.0, PAPER.gamma_multiply(0.16));
    band(*transport.span_s().start()..=transport.time_s(), 6.0, PAPER.gamma_multiply(0.55));
    theatre.highlights.iter().for_each(|it| band(it.span_s.clone(), 6.0, ACCENT));

    // The recorder's own stand out, and lie over the rest.
    for mark in [false, true]
        .into_iter()
        .flat_map(|is_own| theatre.marks.iter().filter(move |it| it.is_own == is_own))
    {
        let (x, colour) = (x_of(mark.time_s), ink(team_colour(mark.side.and_then(Side::team))));
        match mark.kind {
            MarkKind::Capture => pen.polygon(pos2(x, line - 13.0), vec2(0.0, 5.0), 6, colour),
            MarkKind::Kill => {
                let (size, colour) = if mark.is_own {
                    (vec2(2.5, 14.0), colour)
                } else {
                    (vec2(1.0, 6.0), colour.gamma_multiply(0.7))
                };
                pen.painter.rect_filled(
                    Rect::from_min_size(pos2(x - size.x / 2.0, line - 5.0 - size.y), size),
                    0.0,
                    colour,
                );
            }
        }
    }
    for keyframe in theatre.notebook.path().iter().flat_map(|path| path.keyframes()) {
        pen.polygon(pos2(x_of(keyframe.time_s), line + 10.0), vec2(0.0, 5.0), 4, GOOD);
    }
    for bookmark in theatre.notebook.bookmarks() {
        pen.polygon(pos2(x_of(bookmark.time_s), line + 11.0), vec2(0.0, -6.0), 3, PAPER);
    }
    pen.polygon(pos2(x_of(transport.time_s()), line), vec2(0.0, 7.0), 20, PAPER);

    let x = response.hover_pos()?.x;
    let bookmarks = theatre
        .notebook
        .bookmarks()
        .iter()
        .map(|it| (it.time_s, if it.name.is_empty() { "Bookmark" } else { &it.name }));
    let marks = bookmarks.chain(theatre.marks.iter().map(|it| (it.time_s, it.caption.as_str())));
    let gaps =
        marks.map(|(time_s, caption)| ((x_of(time_s) - x).abs(), caption)).filter(|it| it.0 < NEAR);
    let clock = app::clock((time_at(theatre, x) - transport.span_s().start()) as f32);
    Some((
        x,
        gaps.min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(clock.clone(), |(_, caption)| format!("{clock}  {caption}")),
    ))
}
