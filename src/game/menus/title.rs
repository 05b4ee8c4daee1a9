//! The main menu.

use bevy::prelude::*;
use bevy_egui::egui::{Align2, Color32, Mesh, Pos2, pos2};

use super::rows::Menu;
use crate::{
    Overlay, Screen,
    kit::{ACCENT, INK, MUTED, PAPER, Pen, Type},
    loading::Wanted,
};

pub(super) const MARGIN: f32 = 64.0;

/// Darkens the left of the scene, for text to stand on.
pub(super) fn shade(pen: &Pen) {
    let mut mesh = Mesh::default();
    for (x, colour) in [
        (0.0, INK.gamma_multiply(0.85)),
        (420.0, INK.gamma_multiply(0.6)),
        (820.0, Color32::TRANSPARENT),
    ] {
        mesh.colored_vertex(pos2(x, 0.0), colour);
        mesh.colored_vertex(pos2(x, pen.screen.bottom()), colour);
    }
    (0..4).for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
    pen.painter.add(mesh);
}

pub(super) fn show(
    mut menu: Menu,
    mut screen: ResMut<NextState<Screen>>,
    mut overlay: ResMut<NextState<Overlay>>,
    mut wanted: ResMut<Wanted>,
    mut exit: MessageWriter<AppExit>,
) -> Result {
    let pen = menu.pen()?;
    shade(&pen);
    let at =
        |below_middle: f32| -> Pos2 { pos2(MARGIN, pen.screen.center().y - 104.0 + below_middle) };
    let hull = pen.text(at(-86.0), Align2::LEFT_BOTTOM, Type::Title, PAPER, "HULL");
    pen.text(hull.right_bottom(), Align2::LEFT_BOTTOM, Type::Title, ACCENT, "DOWN");
    pen.text(
        at(-84.0),
        Align2::LEFT_TOP,
        Type::Body,
        PAPER,
        "Angle your armour. Lead your shots. Keep behind the ridge.",
    );
    let version = concat!("Version ", env!("CARGO_PKG_VERSION"));
    pen.text(
        pos2(MARGIN, pen.screen.bottom() - 28.0),
        Align2::LEFT_BOTTOM,
        Type::Small,
        MUTED,
        version,
    );

    let mut rows = menu.rows("title", 0, at(-10.0), 300.0)?;
    if rows.button("Play solo") {
        screen.set(Screen::Setup);
    }
    if rows.button("Host a LAN match") {
        screen.set(Screen::Host);
    }
    if rows.button("Join a LAN match") {
        screen.set(Screen::Join);
    }
    if rows.button("Replays") {
        screen.set(Screen::Replays);
    }
    if rows.button("Netcode lab") {
        *wanted = Wanted::Lab;
        screen.set(Screen::Loading);
    }
    if rows.button("Streaming lab") {
        *wanted = Wanted::StreamingLab;
        screen.set(Screen::Loading);
    }
    if rows.button("Settings and controls") {
        overlay.set(Overlay::Settings);
    }
    if rows.button("Quit") {
        exit.write(AppExit::Success);
    }
    Ok(())
}
