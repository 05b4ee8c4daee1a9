//! Who won, and the way on to the next battle.

use bevy::prelude::*;
use bevy_egui::egui::{Align2, pos2};
use net::Command;
use sim::{Phase, Side};

use super::{pause::next_tank, rows::Menu};
use crate::{
    Screen,
    battle::{Battle, Shown, Staged},
    lan::Link,
    ui::{ACCENT, PAPER, Type, scoreboard, words},
};

/// The buttons come late, or a last shot would press one.
const BUTTONS_AFTER_S: f32 = 1.2;

pub(super) fn show(
    mut menu: Menu,
    mut battle: ResMut<Battle>,
    (shown, staged): (Res<Shown>, Res<Staged>),
    link: Option<Res<Link>>,
    mut screen: ResMut<NextState<Screen>>,
) -> Result {
    let Phase::Results { winner, lasted_s, until } = shown.phase else { return Ok(()) };
    let age_s = staged.specs.modes.results_s - shown.until_s(until);
    let pen = menu.pen()?.faded(age_s / 0.4);
    pen.dim(0.55);

    let (verdict, colour) = match winner {
        None => ("Draw", PAPER),
        Some(_) if battle.is_spectating => ("Results", PAPER),
        winner if winner == shown.viewer().map(|tank| tank.side) => ("Victory", ACCENT),
        Some(_) => ("Defeat", PAPER),
    };
    let name = winner.and_then(|side| match side {
        Side::Team(team) => Some(words::team(team)),
        Side::Alone(tank) => shown.tank(tank).map(|tank| &*tank.name),
    });
    let summary = format!(
        "{} on {}: {} after {}",
        words::mode(shown.rules.mode),
        staged.arena.map.name,
        name.map_or("level".into(), |name| format!("{name} wins")),
        app::clock(lasted_s),
    );
    let (middle, top) = (pen.screen.center().x, pen.screen.center().y - 346.0);
    pen.text(pos2(middle, top), Align2::CENTER_TOP, Type::Banner, colour, verdict);
    pen.text(pos2(middle, top + 58.0), Align2::CENTER_TOP, Type::Body, PAPER, summary);
    let bottom = scoreboard(&pen, &shown, top + 92.0);

    if age_s >= BUTTONS_AFTER_S {
        let mut rows = menu.rows("results", 0, pos2(middle - 220.0, bottom + 16.0), 440.0)?;
        let (wait_s, is_in_charge) =
            (shown.until_s(until).ceil(), link.as_ref().is_none_or(|it| it.is_coordinator()));
        if !is_in_charge {
            rows.note(&format!("The next battle begins in {wait_s:.0}"), PAPER);
        } else if rows.button(&format!("Next battle ({wait_s:.0})")) {
            battle.driver.command(Command::Start);
        }
        next_tank(&mut rows, &mut battle, &shown);
        match &link {
            Some(link) if !is_in_charge => rows.button("Leave").then(|| link.leave()),
            Some(_) => rows
                .button("Change map or mode")
                .then(|| battle.driver.command(Command::BackToLobby)),
            None => rows.button("Change map or mode").then(|| screen.set(Screen::Setup)),
        };
    }
    Ok(())
}
