//! The garage's rows, and its table of the classes.

use bevy::prelude::*;
use bevy_egui::egui::{Align2, Rect, pos2, vec2};
use content::{Class, Specs, TankSpec};

use super::{
    rows::Menu,
    title::{MARGIN, heading},
};
use crate::{
    Library, Overlay, Screen,
    art::Store,
    battle::Staged,
    garage::Garage,
    input::Actions,
    kit::{ACCENT, MUTED, PAPER, Pen, Type, words},
    preferences::Preferences,
};

const WIDTH: f32 = 440.0;
const DRAG_RAD_PER_POINT: f32 = 0.009;

/// A name, a unit and its value. More is better in each.
type Measure = (&'static str, &'static str, fn(&TankSpec) -> f32);

pub(super) const MEASURES: [Measure; 6] = [
    ("Health", "", |spec| spec.health as f32),
    ("Damage", "", |spec| spec.damage as f32),
    ("Fire rate", "/min", |spec| 60.0 / spec.reload_s),
    ("Speed", " km/h", |spec| spec.forward_m_s * 3.6),
    ("Turret", "°/s", |spec| spec.turret_turn_deg_s),
    ("Spots at", " m", |spec| spec.spots_at_m),
];

pub(super) fn best_of(specs: &Specs, measure: fn(&TankSpec) -> f32) -> f32 {
    Class::ALL.map(|each| measure(specs.tank(each))).into_iter().fold(0.0, f32::max)
}

fn character(class: Class) -> &'static str {
    match class {
        Class::Scout => {
            "Fast and light. Find the enemy first, get round them, and never sit still."
        }
        Class::Striker => "Good at everything. Push with the team, and cover a retreat with smoke.",
        Class::Bulwark => {
            "Slow, tough, and hard-hitting. Take a ridge, and keep your front to them."
        }
    }
}

pub(super) fn show(
    mut menu: Menu,
    (mut preferences, mut garage, library): (ResMut<Preferences>, ResMut<Garage>, Res<Library>),
    (store, staged, actions): (Res<Store>, Option<Res<Staged>>, Res<Actions>),
    (mut screen, mut overlay): (ResMut<NextState<Screen>>, ResMut<NextState<Overlay>>),
) -> Result {
    let pen = menu.pen()?;
    let (top_left, goes_back) = (heading(&pen, "Garage", 220.0), menu.goes_back());
    let mut rows = menu.rows("garage", 0, top_left, WIDTH)?;
    rows.pick("Tank", &mut preferences.solo.class, &Class::ALL, words::class);
    let skins = Vec::from_iter(store.skins().filter_map(|id| id.strip_prefix("skins/")));
    let name = |skin: &&str| words::capitalised(&skin.replace('_', " "));
    if !skins.is_empty()
        && let Some(skin) =
            rows.choice("Skin", &preferences.skin.as_str(), &skins, name).map(String::from)
    {
        preferences.skin = skin;
    }
    let degrees = garage.turn.to_degrees();
    let slid = rows.slider("Turn", degrees, -180.0..=180.0, 15.0, &format!("{degrees:.0}°"));
    let dragged = pen.painter.ctx().input(|input| {
        let is_on_the_tank = input.pointer.press_origin().is_some_and(|at| at.x > MARGIN + WIDTH);
        input.pointer.delta().x * DRAG_RAD_PER_POINT * f32::from(is_on_the_tank)
    });
    let turned = dragged + actions.look.x * f32::from(actions.is_on_gamepad);
    garage.turn =
        slid.map_or(garage.turn + turned, |degrees| degrees.clamp(-179.9, 179.9).to_radians());
    garage.is_held |= slid.is_some() || turned != 0.0;
    if !library.can_import_skins() {
        rows.note("With --content, no skin can be imported.", MUTED);
    } else if rows.button("Import a picture as a skin") {
        overlay.set(Overlay::Import);
    }
    rows.gap();
    if rows.button("Back") || goes_back {
        screen.set(Screen::Title);
    }

    let (Some(staged), class) = (staged, preferences.solo.class) else { return Ok(()) };
    let room =
        pen.card(top_left + vec2(0.0, 300.0), WIDTH, [words::class(class), character(class)], 32.0);
    let (ability, effect) = words::ability(staged.specs.tank(class).ability);
    let named = pen.text(room.left_bottom(), Align2::LEFT_BOTTOM, Type::Body, ACCENT, ability);
    pen.text(named.right_bottom() + vec2(8.0, 0.0), Align2::LEFT_BOTTOM, Type::Body, MUTED, effect);
    let corner = pos2(pen.screen.right() - MARGIN, pen.screen.bottom() - 28.0);
    compare(
        &pen,
        Align2::RIGHT_BOTTOM.anchor_size(corner, vec2(660.0, 178.0)),
        &staged.specs,
        class,
    );
    Ok(())
}

fn compare(pen: &Pen, panel: Rect, specs: &Specs, chosen: Class) {
    pen.panel(panel);
    let inner = panel.shrink2(vec2(18.0, 12.0));
    let (line_y, width) =
        (|row: usize| inner.top() + 38.0 + row as f32 * 21.0, (inner.width() - 80.0) / 3.0);
    for (row, (label, ..)) in MEASURES.iter().enumerate() {
        pen.text(pos2(inner.left(), line_y(row)), Align2::LEFT_CENTER, Type::Small, MUTED, label);
    }
    for (column, class) in Class::ALL.into_iter().enumerate() {
        let left = inner.left() + 80.0 + width * column as f32;
        let [loud, quiet] =
            if class == chosen { [ACCENT, PAPER] } else { [MUTED.gamma_multiply(0.7), MUTED] };
        pen.text(
            pos2(left, inner.top()),
            Align2::LEFT_TOP,
            Type::Strong,
            loud,
            words::class(class),
        );
        for (row, (_, unit, measure)) in MEASURES.iter().enumerate() {
            let best = best_of(specs, *measure);
            let (value, y) = (measure(specs.tank(class)), line_y(row));
            pen.bar(
                Rect::from_min_size(pos2(left, y - 3.0), vec2(width - 80.0, 6.0)),
                value / best,
                loud,
            );
            let text = format!("{value:.0}{unit}");
            pen.text(pos2(left + width - 72.0, y), Align2::LEFT_CENTER, Type::Small, quiet, text);
        }
    }
}
