//! The menu over a battle.

use bevy::prelude::*;
use bevy_egui::egui::{Align2, vec2};
use content::Class;
use net::Command;
use sim::Phase;

use super::{
    lobby::pick_team,
    rows::{Menu, Rows},
};
use crate::{
    Overlay, Screen,
    battle::{Battle, Inspected, Shown},
    input::{Nav, Navigation},
    kit::{PAPER, Type, words},
    lan::Link,
    readout::{Inspecting, Inspector},
};

pub(super) fn open(
    navigation: Res<Navigation>,
    battle: Res<Battle>,
    mut overlay: ResMut<NextState<Overlay>>,
) {
    if navigation.step == Some(Nav::Menu) {
        overlay.set(battle.menu());
    }
}

pub(super) fn next_tank(rows: &mut Rows, battle: &mut Battle, shown: &Shown) {
    if battle.is_spectating {
        return;
    }
    let class = battle.next_class.or(shown.viewer().map(|tank| tank.class)).unwrap_or_default();
    let chosen = rows.choice("Next tank", &class, &Class::ALL, |&class| words::class(class).into());
    battle.next_class = chosen.or(battle.next_class);
}

pub(super) fn show(
    mut menu: Menu,
    mut battle: ResMut<Battle>,
    (shown, mut link): (Res<Shown>, Option<ResMut<Link>>),
    (mut inspected, mut inspector): (ResMut<Inspected>, ResMut<Inspector>),
    mut screen: ResMut<NextState<Screen>>,
    mut overlay: ResMut<NextState<Overlay>>,
    mut exit: MessageWriter<AppExit>,
) -> Result {
    let pen = menu.pen()?;
    pen.dim(0.6);
    let title = match shown.phase {
        Phase::Results { .. } => "The battle is over",
        _ if link.is_some() => "The battle goes on",
        _ => "Paused",
    };
    let height = if link.is_some() { 240.0 } else { 166.0 };
    let top_left = pen.screen.center() - vec2(240.0, height);
    pen.text(top_left - vec2(0.0, 20.0), Align2::LEFT_BOTTOM, Type::Banner, PAPER, title);

    let goes_back = menu.goes_back();
    let mut rows = menu.rows("pause", 0, top_left, 480.0)?.compact();
    if rows.button("Resume") || goes_back {
        overlay.set(Overlay::None);
    }
    next_tank(&mut rows, &mut battle, &shown);
    if let Some(link) = link.as_mut().filter(|it| it.is_a_player() && shown.rules.mode.has_teams())
    {
        pick_team(&mut rows, "Next match", link);
    }
    if rows.button("Settings") {
        overlay.set(Overlay::Settings);
    }
    rows.pick("HUD inspector", &mut inspector.mode, &Inspecting::ALL, Inspecting::name);
    if link.is_some() {
        if rows.button("Chat") {
            overlay.set(Overlay::Chat);
        }
        if rows.button("Players and connections") {
            overlay.set(Overlay::Players);
        }
        rows.switch("Netcode", &mut inspected.is_on);
    }
    rows.gap();
    let is_in_charge = link.as_ref().is_none_or(|link| link.is_coordinator());
    if is_in_charge && rows.button("Restart battle") {
        battle.command(Command::Start);
        overlay.set(Overlay::None);
    }
    if link.is_some() && is_in_charge && rows.button("Take everyone to the lobby") {
        battle.command(Command::BackToLobby);
    }
    if rows.button("Leave battle") {
        match &link {
            Some(link) => link.leave(),
            None => screen.set(Screen::Title),
        }
        overlay.set(Overlay::None);
    }
    if rows.button("Quit") {
        exit.write(AppExit::Success);
    }
    Ok(())
}
