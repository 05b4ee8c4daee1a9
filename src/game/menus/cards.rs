//! The cards that describe a map and a tank.

use bevy_egui::egui::{Align2, Pos2, Rect, pos2, vec2};
use content::{Class, Specs};
use sim::{Arena, Mode, Team};

use super::garage::{MEASURES, best_of};
use crate::kit::{ACCENT, INK, MUTED, MapPicture, PAPER, Pen, Type, ink, team_colour, words};

pub(super) const CARD_WIDTH: f32 = 300.0;

pub(super) fn map_card(
    pen: &Pen,
    top_left: Pos2,
    arena: &Arena,
    picture: &mut MapPicture,
    mode: Mode,
) {
    let card = Rect::from_min_size(top_left, vec2(CARD_WIDTH, 432.0));
    pen.panel(card);
    let inner = card.shrink(14.0);
    let square = Rect::from_min_size(inner.min, vec2(inner.width(), inner.width()));
    let place = picture.draw(pen, square);
    for team in Team::BOTH.into_iter().filter(|_| mode == Mode::Ctf) {
        pen.polygon(
            place(arena.sites.flags[team as usize]),
            vec2(10.0, 0.0),
            3,
            ink(team_colour(Some(team))),
        );
    }
    for (&at, letter) in
        arena.sites.points.iter().zip(words::POINT_LETTERS).filter(|_| mode == Mode::Control)
    {
        pen.polygon(place(at), vec2(0.0, 12.0), 6, PAPER);
        pen.text(place(at), Align2::CENTER_CENTER, Type::Label, INK, letter);
    }
    let (map, line) = (&arena.map, square.bottom() + 20.0);
    pen.fitted(
        pos2(inner.left(), line),
        Align2::LEFT_CENTER,
        160.0,
        Type::Strong,
        PAPER,
        &map.name,
    );
    pen.text(
        pos2(inner.right(), line),
        Align2::RIGHT_CENTER,
        Type::Small,
        MUTED,
        format!("{:.0} m, {} tanks", map.size_m, map.tanks),
    );
    let clipped =
        Pen { painter: pen.painter.with_clip_rect(inner.with_max_y(line + 60.0)), ..*pen };
    clipped.paragraph(
        pos2(inner.left(), line + 14.0),
        inner.width(),
        Type::Small,
        MUTED,
        &map.description,
    );
    pen.text(
        pos2(inner.left(), line + 72.0),
        Align2::LEFT_CENTER,
        Type::Label,
        ACCENT,
        mode.name(),
    );
    pen.paragraph(
        pos2(inner.left(), line + 84.0),
        inner.width(),
        Type::Small,
        MUTED,
        words::goal(mode),
    );
}

pub(super) fn tank_card(pen: &Pen, top_left: Pos2, specs: &Specs, class: Class) {
    let card = Rect::from_min_size(top_left, vec2(CARD_WIDTH, 160.0));
    pen.panel(card);
    let inner = card.shrink(14.0);
    pen.text(inner.min, Align2::LEFT_TOP, Type::Strong, PAPER, words::class(class));
    for (row, (label, unit, measure)) in MEASURES[..4].iter().enumerate() {
        let y = inner.top() + 38.0 + row as f32 * 20.0;
        let (value, best) = (measure(specs.tank(class)), best_of(specs, *measure));
        pen.text(pos2(inner.left(), y), Align2::LEFT_CENTER, Type::Small, MUTED, label);
        pen.bar(
            Rect::from_min_size(pos2(inner.left() + 64.0, y - 3.0), vec2(146.0, 6.0)),
            value / best,
            PAPER,
        );
        pen.text(
            pos2(inner.right(), y),
            Align2::RIGHT_CENTER,
            Type::Small,
            PAPER,
            format!("{value:.0}{unit}"),
        );
    }
    let (name, effect) = words::ability(specs.tank(class).ability);
    let named = pen.text(
        pos2(inner.left(), inner.bottom() - 8.0),
        Align2::LEFT_CENTER,
        Type::Label,
        ACCENT,
        name,
    );
    pen.text(
        named.right_center() + vec2(8.0, 0.0),
        Align2::LEFT_CENTER,
        Type::Small,
        MUTED,
        effect,
    );
}
