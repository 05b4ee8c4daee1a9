//! The way on to the next battle, under the HUD's results.

use bevy::prelude::*;
use bevy_egui::egui::vec2;
use net::Command;
use sim::Phase;

use super::{
    pause::next_tank,
    rows::{Menu, ROW_PITCH},
};
use crate::{
    Screen,
    battle::{Battle, Shown, Staged},
    input::{Action, Actions},
    kit::PAPER,
    lan::Link,
    theatre::OpenReplay,
};

/// The buttons come late, or a last shot would press one.
const BUTTONS_AFTER_S: f32 = 1.2;

pub(super) fn show(
    mut menu: Menu,
    mut battle: ResMut<Battle>,
    (shown, staged): (Res<Shown>, Res<Staged>),
    (link, actions): (Option<Res<Link>>, Res<Actions>),
    mut screen: ResMut<NextState<Screen>>,
    mut commands: Commands,
) -> Result {
    let Phase::Results { until, .. } = shown.phase else { return Ok(()) };
    let age_s = staged.specs.modes.results_s - shown.until_s(until);
    if age_s >= BUTTONS_AFTER_S && !actions.is_held(Action::Scoreboard) {
        let below = vec2(-485.0, hud::RESULTS_END_BELOW_MIDDLE + 12.0);
        let top_left = menu.pen()?.screen.center() + below;
        let mut rows = menu.rows("results", 0, top_left, 480.0)?;
        let (wait_s, is_in_charge) =
            (shown.until_s(until).ceil(), link.as_ref().is_none_or(|it| it.is_coordinator()));
        if !is_in_charge {
            rows.note(&format!("The next battle begins in {wait_s:.0}"), PAPER);
        } else if rows.button(&format!("Next battle ({wait_s:.0})")) {
            battle.command(Command::Start);
        }
        next_tank(&mut rows, &mut battle, &shown);
        if is_in_charge {
            rows.continue_at(top_left + vec2(490.0, 0.0), 290.0);
            if rows.button("Change map or mode") {
                match link {
                    Some(_) => battle.command(Command::BackToLobby),
                    None => screen.set(Screen::Setup),
                }
            }
        }
        let taken = if is_in_charge { 300.0 } else { 0.0 };
        rows.continue_at(top_left + vec2(490.0 + taken, 0.0), 480.0 - taken);
        match &link {
            Some(link) => rows.button("Leave").then(|| link.leave()),
            None => rows.button("Main menu").then(|| screen.set(Screen::Title)),
        };
        rows.continue_at(top_left + vec2(490.0, ROW_PITCH), 480.0);
        if let Some(file) = &battle.replay
            && rows.button(if link.is_some() {
                "Leave and watch the replay"
            } else {
                "Watch replay"
            })
        {
            commands.trigger(OpenReplay(file.clone()));
        }
    }
    Ok(())
}
