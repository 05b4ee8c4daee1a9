//! The player's own tank: health, ability, damage and bonuses.

use bevy::prelude::{Vec3, Vec3Swizzles};
use bevy_egui::egui::{Align2, Rect, Shape, Stroke, emath::Rot2, pos2, vec2};
use content::PadKind;

use super::Readout;
use crate::ui::{ACCENT, BAD, GOOD, INK, MUTED, PAPER, Type, ink, pad_colour, words};

pub(super) fn draw(readout: &Readout, is_on_gamepad: bool, is_spectating: bool) {
    let Readout { pen, frame, stage, me, .. } = readout;
    let (spec, timers) = (stage.specs.tank(me.class), &me.timers);
    let panel = Rect::from_min_size(pos2(20.0, pen.screen.bottom() - 116.0), vec2(280.0, 96.0));
    pen.panel(panel);
    let inner = panel.shrink2(vec2(14.0, 10.0));

    let share = me.health as f32 / spec.health as f32;
    let colour = if share < 0.35 { BAD } else { GOOD };
    let number =
        pen.text(inner.min - vec2(0.0, 2.0), Align2::LEFT_TOP, Type::Heading, PAPER, me.health);
    pen.text(
        number.right_bottom() + vec2(8.0, -5.0),
        Align2::LEFT_BOTTOM,
        Type::Small,
        MUTED,
        words::class(me.class),
    );
    pen.text(
        pos2(inner.right(), number.bottom() - 5.0),
        Align2::RIGHT_BOTTOM,
        Type::Small,
        MUTED,
        format!("{:.0} km/h", me.speed_m_s.abs() * 3.6),
    );
    pen.bar(
        Rect::from_min_size(inner.min + vec2(0.0, 33.0), vec2(inner.width(), 10.0)),
        share,
        colour,
    );

    let wait_s = frame.until_s(timers.ability_ready_at);
    let key = Rect::from_min_size(inner.min + vec2(0.0, 55.0), vec2(52.0, 21.0));
    let (fill, text, label) = match wait_s {
        0.0 if is_spectating => (PAPER.gamma_multiply(0.12), PAPER, "Ready".into()),
        0.0 if me.is_alive() => {
            (ACCENT, INK, if is_on_gamepad { "RB".into() } else { "Space".into() })
        }
        0.0 => (PAPER.gamma_multiply(0.12), MUTED, String::new()),
        _ => (PAPER.gamma_multiply(0.12), MUTED, format!("{:.0}", wait_s.ceil())),
    };
    pen.fill(key, fill);
    pen.text(key.center(), Align2::CENTER_CENTER, Type::Label, text, label);
    pen.text(
        key.right_center() + vec2(10.0, 0.0),
        Align2::LEFT_CENTER,
        Type::Body,
        if wait_s > 0.0 { MUTED } else { PAPER },
        words::ability(spec.ability).0,
    );

    compass(readout, panel);

    let conditions = [
        ("Track damaged", timers.track_broken_until, BAD),
        ("Engine damaged", timers.engine_damaged_until, BAD),
        ("Protected", timers.protected_until, PAPER),
        (words::ability(spec.ability).0, timers.ability_until, ACCENT),
        ("Speed", timers.speed_pad_until, ink(pad_colour(PadKind::Speed))),
        ("Rapid reload", timers.reload_pad_until, ink(pad_colour(PadKind::Reload))),
    ];
    let current =
        conditions.into_iter().filter(|&(_, until, _)| me.is_alive() && frame.until_s(until) > 0.0);
    for (row, (label, until, colour)) in current.enumerate() {
        let text = format!("{label}, {:.0} s", frame.until_s(until).ceil());
        let chip = Rect::from_min_size(
            panel.min - vec2(0.0, 28.0 * (row + 1) as f32),
            vec2(pen.width(Type::Label, &text) + 24.0, 24.0),
        );
        pen.panel(chip);
        pen.text(chip.center(), Align2::CENTER_CENTER, Type::Label, colour, text);
    }
}

/// The hull and the gun, with the camera's direction up. Against a wall, the tank is out of view.
fn compass(readout: &Readout, beside: Rect) {
    let Readout { pen, view, me, .. } = readout;
    let panel = Rect::from_min_size(
        beside.right_top() + vec2(6.0, 0.0),
        vec2(beside.height(), beside.height()),
    );
    pen.panel(panel);
    let on_screen = |way: Vec3| Rot2::from_angle(view.transform.forward().xz().angle_to(way.xz()));
    let hull = on_screen(me.pose.rotation * Vec3::NEG_Z);
    let outline = [(0.0, -30.0), (16.0, -18.0), (16.0, 24.0), (-16.0, 24.0), (-16.0, -18.0)];
    let corners = outline.map(|(x, y)| panel.center() + hull * vec2(x, y));
    pen.painter.add(Shape::convex_polygon(corners.into(), readout.colour(me.side), Stroke::NONE));
    pen.line(
        vec![
            panel.center(),
            panel.center() + on_screen(me.pose.gun_direction()) * vec2(0.0, -38.0),
        ],
        3.0,
        PAPER,
    );
    pen.polygon(panel.center(), vec2(0.0, 9.0), 12, PAPER);
}
