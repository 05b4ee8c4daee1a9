//! Settings, beside the list of controls.

use app::{Graphics, Settings};
use bevy::prelude::*;
use bevy_egui::egui::{Align2, Pos2, Rect, pos2, vec2};

use super::{rows::Menu, setup::capitalised};
use crate::{
    Overlay, Screen,
    art::Store,
    kit::{MUTED, PAPER, Pen, Type},
    preferences::Preferences,
};

const CONTROLS: [[&str; 3]; 12] = [
    ["", "Keyboard and mouse", "Gamepad"],
    ["Drive", "W A S D, or the arrows", "Left stick"],
    ["Aim", "Mouse", "Right stick"],
    ["Fire", "Left button", "Right trigger"],
    ["Sniper sight", "Hold right button or Shift", "Left trigger"],
    ["Ability", "Space", "Right bumper"],
    ["Ping", "Q", "Left bumper"],
    ["Camera distance", "Wheel", "D-pad up, down"],
    ["Tank to respawn as", "1, 2, 3", "D-pad left, right"],
    ["Scoreboard", "Tab", "Select"],
    ["Chat, on a LAN", "Enter", ""],
    ["Menu", "Esc", "Start"],
];

pub(super) fn controls_card(pen: &Pen, top_left: Pos2) {
    pen.panel(Rect::from_min_size(top_left, vec2(520.0, 360.0)));
    for (row, cells) in CONTROLS.iter().enumerate() {
        for (column, (cell, x)) in cells.iter().zip([20.0, 164.0, 376.0]).enumerate() {
            let (kind, colour) = match (row, column) {
                (0, _) => (Type::Label, MUTED),
                (_, 0) => (Type::Body, MUTED),
                _ => (Type::Body, PAPER),
            };
            pen.text(
                top_left + vec2(x, 28.0 + row as f32 * 27.7),
                Align2::LEFT_CENTER,
                kind,
                colour,
                cell,
            );
        }
    }
}

pub(super) fn show(
    mut menu: Menu,
    mut preferences: ResMut<Preferences>,
    (screen, store): (Res<State<Screen>>, Res<Store>),
    mut overlay: ResMut<NextState<Overlay>>,
) -> Result {
    let pen = menu.pen()?;
    pen.dim(0.6);
    let top_left = pen.screen.center() - vec2(510.0, 220.0);
    pen.text(top_left - vec2(0.0, 20.0), Align2::LEFT_BOTTOM, Type::Banner, PAPER, "Settings");
    controls_card(&pen, pos2(top_left.x + 500.0, top_left.y));

    let goes_back = menu.goes_back();
    let mut rows = menu.rows("settings", 0, top_left, 470.0)?;
    let sensitivity = preferences.sensitivity;
    if let Some(wanted) = rows.slider(
        "Aim speed",
        sensitivity,
        Settings::SENSITIVITY,
        0.1,
        &format!("{sensitivity:.1}×"),
    ) {
        preferences.sensitivity = wanted;
    }
    rows.switch("Invert aim", &mut preferences.invert_look);
    rows.pick("Graphics", &mut preferences.graphics, &Graphics::ALL, |level| {
        ["Auto", "Low", "High"][level as usize]
    });
    rows.switch("Full screen", &mut preferences.fullscreen);
    let volume = preferences.volume;
    let percent = format!("{:.0}%", volume * 100.0);
    preferences.volume = rows.slider("Volume", volume, 0.0..=1.0, 0.05, &percent).unwrap_or(volume);
    let skins = Vec::from_iter(store.skins().filter_map(|id| id.strip_prefix("skins/")));
    let name = |skin: &&str| capitalised(&skin.replace('_', " "));
    if !skins.is_empty()
        && let Some(skin) =
            rows.choice("Skin", &preferences.skin.as_str(), &skins, name).map(String::from)
    {
        preferences.skin = skin;
    }
    rows.switch("Killcam", &mut preferences.killcam);
    let size = |mb: u32| if mb == 0 { "Record none".into() } else { format!("Keep {mb} MB") };
    rows.amount(
        "Replays",
        &mut preferences.replays_mb,
        &[0, 100, 250, 500, 1000, 2000, 5000],
        size,
    );
    if rows.button("Streaming and downloads") {
        overlay.set(Overlay::Downloads);
    }
    rows.gap();
    if rows.button("Back") || goes_back {
        overlay.set(if matches!(**screen, Screen::Battle | Screen::Replay) {
            Overlay::Pause
        } else {
            Overlay::None
        });
    }
    Ok(())
}
