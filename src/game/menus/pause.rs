//! The menu over a battle.

use bevy::prelude::*;
use bevy_egui::egui::{Align2, vec2};
use content::Class;

use super::rows::{Menu, Rows};
use crate::{
    Overlay, Screen,
    battle::{Battle, Shown},
    input::{Nav, Navigation},
    ui::{PAPER, Type, words},
};

pub(super) fn open(navigation: Res<Navigation>, mut overlay: ResMut<NextState<Overlay>>) {
    if navigation.step == Some(Nav::Menu) {
        overlay.set(Overlay::Pause);
    }
}

pub(super) fn next_tank(rows: &mut Rows, battle: &mut Battle, shown: &Shown) {
    let class = battle.next_class.or(shown.viewer().map(|tank| tank.class)).unwrap_or_default();
    let chosen = rows.choice("Next tank", &class, &Class::ALL, |&class| words::class(class).into());
    battle.next_class = chosen.or(battle.next_class);
}

pub(super) fn show(
    mut menu: Menu,
    mut battle: ResMut<Battle>,
    shown: Res<Shown>,
    mut screen: ResMut<NextState<Screen>>,
    mut overlay: ResMut<NextState<Overlay>>,
    mut exit: MessageWriter<AppExit>,
) -> Result {
    let pen = menu.pen()?;
    pen.dim(0.6);
    let top_left = pen.screen.center() - vec2(220.0, 140.0);
    pen.text(top_left - vec2(0.0, 20.0), Align2::LEFT_BOTTOM, Type::Banner, PAPER, "Paused");

    let goes_back = menu.goes_back();
    let mut rows = menu.rows("pause", 0, top_left, 440.0)?;
    if rows.button("Resume") || goes_back {
        overlay.set(Overlay::None);
    }
    next_tank(&mut rows, &mut battle, &shown);
    if rows.button("Settings and controls") {
        overlay.set(Overlay::Settings);
    }
    rows.gap();
    if rows.button("Restart battle") {
        battle.driver.open_round();
        overlay.set(Overlay::None);
    }
    if rows.button("Leave battle") {
        screen.set(Screen::Title);
        overlay.set(Overlay::None);
    }
    if rows.button("Quit") {
        exit.write(AppExit::Success);
    }
    Ok(())
}
