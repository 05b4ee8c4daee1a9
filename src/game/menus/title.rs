//! The main menu.

use bevy::prelude::*;
use bevy_egui::egui::{Align2, Color32, Mesh, pos2, vec2};
use net::MAX_NAME_CHARS;

use super::rows::Menu;
use crate::{
    Overlay, Screen,
    kit::{ACCENT, INK, PAPER, Pen, Type, words},
    loading::Wanted,
    preferences::Preferences,
};

pub(super) const MARGIN: f32 = 64.0;
const WIDTH: f32 = 392.0;

/// Darkens the left of the scene, for text to stand on.
pub(super) fn shade(pen: &Pen) {
    let mut mesh = Mesh::default();
    for (x, colour) in [
        (0.0, INK.gamma_multiply(0.85)),
        (420.0, INK.gamma_multiply(0.55)),
        (720.0, Color32::TRANSPARENT),
    ] {
        mesh.colored_vertex(pos2(x, 0.0), colour);
        mesh.colored_vertex(pos2(x, pen.screen.bottom()), colour);
    }
    (0..4).for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
    pen.painter.add(mesh);
}

/// Shades the scene, and names a page whose rows begin so far above the middle. Returns where they do.
pub(super) fn heading(pen: &Pen, title: &str, above_middle: f32) -> bevy_egui::egui::Pos2 {
    shade(pen);
    let top_left = pos2(MARGIN, pen.screen.center().y - above_middle);
    pen.text(top_left - vec2(0.0, 18.0), Align2::LEFT_BOTTOM, Type::Banner, PAPER, title);
    top_left
}

pub(super) fn show(
    mut menu: Menu,
    (mut screen, mut overlay): (ResMut<NextState<Screen>>, ResMut<NextState<Overlay>>),
    (mut wanted, mut preferences): (ResMut<Wanted>, ResMut<Preferences>),
    mut exit: MessageWriter<AppExit>,
) -> Result {
    let pen = menu.pen()?;
    shade(&pen);
    let top_left = pos2(MARGIN, pen.screen.center().y - 168.0);
    let hull =
        pen.text(top_left - vec2(4.0, 56.0), Align2::LEFT_BOTTOM, Type::Title, PAPER, "HULL");
    pen.text(hull.right_bottom(), Align2::LEFT_BOTTOM, Type::Title, ACCENT, "DOWN");
    let motto = "Angle your armour. Lead your shots. Hold the ridge.";
    pen.text(top_left - vec2(0.0, 56.0), Align2::LEFT_TOP, Type::Body, PAPER, motto);
    let (corner, version) =
        (pen.screen.right_bottom(), concat!("Version ", env!("CARGO_PKG_VERSION")));
    pen.outlined(corner - vec2(24.0, 24.0), Align2::RIGHT_CENTER, Type::Small, PAPER, version);

    let mut rows = menu.rows("title", 0, top_left, WIDTH)?;
    let quick = preferences.solo.quick(preferences.quick_battles);
    let map = words::capitalised(&quick.map.to_string_lossy());
    if rows.detailed_button("Quick battle", &format!("{map} · {}", words::short_mode(quick.mode)))
    {
        preferences.quick_battles = preferences.quick_battles.wrapping_add(1);
        *wanted = Wanted::Chosen(Box::new(quick));
        screen.set(Screen::Loading);
    }
    let mut rows = rows.compact();
    rows.gap();
    for (label, detail, leads_to) in [
        ("Custom battle", "", Screen::Setup),
        ("Host a LAN match", "", Screen::Host),
        ("Join a LAN match", "", Screen::Join),
        ("Garage", words::class(preferences.solo.class), Screen::Garage),
        ("Replays", "", Screen::Replays),
        ("How it works", "", Screen::Guide),
    ] {
        if rows.detailed_button(label, detail) {
            screen.set(leads_to);
        }
    }
    rows.gap();
    if rows.button("Settings") {
        overlay.set(Overlay::Settings);
    }
    if rows.button("Quit") {
        exit.write(AppExit::Success);
    }
    rows.continue_at(pos2(pen.screen.right() - 24.0 - WIDTH, 24.0), WIDTH);
    rows.text("Your name", &mut preferences.solo.name, MAX_NAME_CHARS);
    Ok(())
}
