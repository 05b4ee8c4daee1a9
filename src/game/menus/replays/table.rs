//! The browser's table.

use bevy_egui::egui::{self, Align2, Color32, Rect, Sense, Shape, Stroke, pos2, vec2};
use replay::{MatchResult, Row, SortBy};

use super::{
    Desk,
    browser::{Browser, Deed},
    library::Listing,
};
use crate::{
    input::Nav,
    kit::{ACCENT, BAD, GOOD, INK, MUTED, PAPER, Pen, Type},
};

pub(super) const HEIGHT: f32 = ROW_HEIGHT * (ROWS + 1) as f32 + 12.0;
pub(super) const WIDTH: f32 = 1152.0;
const ROW_HEIGHT: f32 = 34.0;
const ROWS: usize = 12;
/// Each a title, an order and a width.
pub(super) const COLUMNS: [(&str, SortBy, f32); 7] = [
    ("Name", SortBy::Name, 340.0),
    ("Date", SortBy::Date, 146.0),
    ("Map", SortBy::Map, 110.0),
    ("Mode", SortBy::Mode, 150.0),
    ("Length", SortBy::Length, 76.0),
    ("Result", SortBy::Result, 160.0),
    ("Kills, deaths", SortBy::Score, 116.0),
];

/// Only the rows in view are drawn.
pub(super) fn show(
    desk: &Desk,
    area: Rect,
    browser: &mut Browser,
    listing: &mut Listing,
    step: Option<Nav>,
) -> Option<Deed> {
    let (pen, count) = (&desk.pen, listing.count());
    pen.panel(area);
    let line = |index: usize| {
        Rect::from_min_size(
            area.min + vec2(6.0, 6.0 + index as f32 * ROW_HEIGHT),
            vec2(WIDTH - 20.0, ROW_HEIGHT),
        )
    };
    for ((title, order, _), cell) in COLUMNS.into_iter().zip(cells(line(0))) {
        let is_the_order = browser.query.sort_by == order;
        let end = pen.text(
            cell.left_center(),
            Align2::LEFT_CENTER,
            Type::Label,
            if is_the_order { ACCENT } else { MUTED },
            title,
        );
        if is_the_order {
            pen.polygon(
                end.right_center() + vec2(9.0, 0.0),
                vec2(0.0, if browser.query.is_reversed { -5.0 } else { 5.0 }),
                3,
                ACCENT,
            );
        }
        if desk.pointer_on(cell, Sense::CLICK).clicked() {
            (browser.query.sort_by, browser.query.is_reversed) =
                (order, is_the_order && !browser.query.is_reversed);
        }
    }
    if count == 0 {
        pen.text(area.center(), Align2::CENTER_CENTER, Type::Body, MUTED, listing.excuse());
        return None;
    }

    let (wheel, pages) = desk.ui.input(|input| {
        let presses = |key| input.num_presses(key) as isize;
        (input.smooth_scroll_delta.y, presses(egui::Key::PageDown) - presses(egui::Key::PageUp))
    });
    let by = isize::from(step == Some(Nav::Down)) - isize::from(step == Some(Nav::Up))
        + pages * ROWS as isize;
    listing.selected = listing.selected.saturating_add_signed(by).min(count - 1);
    if std::mem::replace(&mut browser.scrolled_to, listing.selected) != listing.selected {
        browser.scroll = browser
            .scroll
            .clamp(listing.selected as f32 + 1.0 - ROWS as f32, listing.selected as f32);
    }
    let track = Rect::from_x_y_ranges(
        area.right() - 12.0..=area.right() - 4.0,
        line(1).top()..=line(ROWS).bottom(),
    );
    if let Some(at) =
        desk.pointer_on(track.expand2(vec2(2.0, 0.0)), Sense::DRAG).interact_pointer_pos()
    {
        browser.scroll = (at.y - track.top()) / track.height() * count as f32 - ROWS as f32 / 2.0;
    }
    browser.scroll =
        (browser.scroll - wheel / ROW_HEIGHT).clamp(0.0, count.saturating_sub(ROWS) as f32);
    if count > ROWS {
        let height = (track.height() * ROWS as f32 / count as f32).max(24.0);
        let top = track.top() + (track.height() - height) * browser.scroll / (count - ROWS) as f32;
        pen.fill(
            Rect::from_x_y_ranges(track.x_range(), top..=top + height),
            PAPER.gamma_multiply(0.3),
        );
    }

    let mut deed = None;
    for (index, place) in (browser.scroll.round() as usize..count).take(ROWS).enumerate() {
        let (rect, Some(row)) = (line(index + 1), listing.row(place)) else { break };
        let (response, is_selected) =
            (desk.pointer_on(rect, Sense::CLICK), place == listing.selected);
        if is_selected || response.hovered() {
            pen.fill(
                rect,
                if is_selected { ACCENT.gamma_multiply(0.2) } else { PAPER.gamma_multiply(0.06) },
            );
        }
        if listing.hub.is_none() {
            let colour = if row.is_favourite { ACCENT } else { INK.lerp_to_gamma(PAPER, 0.3) };
            star(pen, pos2(rect.left() + 18.0, rect.center().y), colour);
        }
        draw_row(pen, rect, row);
        if let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            listing.selected = place;
            let is_on_the_star = at.x < rect.left() + 34.0 && listing.hub.is_none();
            deed = if is_on_the_star {
                Some(Deed::Favourite)
            } else {
                response.double_clicked().then_some(Deed::Watch)
            };
        }
    }
    deed
}

fn cells(line: Rect) -> [Rect; 7] {
    let mut left = line.left() + 36.0;
    COLUMNS.map(|(.., width)| {
        left += width;
        Rect::from_x_y_ranges(left - width..=left - 12.0, line.y_range())
    })
}

fn draw_row(pen: &Pen, line: Rect, row: &Row) {
    let cells = cells(line);
    let write = |cell: Rect, colour, text: &str| {
        pen.fitted(cell.left_center(), Align2::LEFT_CENTER, cell.width(), Type::Body, colour, text)
    };
    write(cells[0], PAPER, &row.name);
    write(cells[1], MUTED, &app::local_date(row.date));
    let summary = match &row.summary {
        Ok(summary) => summary,
        Err(cause) => {
            write(cells[2].union(cells[6]), BAD, cause);
            return;
        }
    };
    write(cells[2], PAPER, &summary.map);
    write(cells[3], MUTED, summary.mode.name());
    write(cells[4], PAPER, &app::clock(summary.length_s as f32));
    let colour = match summary.result {
        MatchResult::Victory => GOOD,
        MatchResult::Defeat => BAD,
        _ => MUTED,
    };
    let detail = match summary.team_scores {
        _ if summary.result == MatchResult::Unfinished => String::new(),
        _ if !summary.is_complete => ", incomplete".into(),
        // The score of the side that the result speaks of comes first.
        Some([a, b]) if summary.result == MatchResult::Defeat => {
            format!(" {}–{}", a.min(b), a.max(b))
        }
        Some([a, b]) => format!(" {}–{}", a.max(b), a.min(b)),
        None => String::new(),
    };
    write(cells[5], colour, &format!("{}{detail}", summary.result));
    write(
        cells[6],
        PAPER,
        &summary.score.map_or(String::new(), |score| format!("{}, {}", score.kills, score.deaths)),
    );
}

fn star(pen: &Pen, middle: egui::Pos2, colour: Color32) {
    let corner = |index: i32, radius: f32| {
        middle + egui::Vec2::angled((index as f32 / 10.0 - 0.25) * std::f32::consts::TAU) * radius
    };
    for tip in [0, 2, 4, 6, 8] {
        let ray = vec![
            corner(tip + 5, 1.5),
            corner(tip - 1, 3.8),
            corner(tip, 9.0),
            corner(tip + 1, 3.8),
        ];
        pen.painter.add(Shape::convex_polygon(ray, colour, Stroke::NONE));
    }
}
