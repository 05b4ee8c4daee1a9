//! Typing a line of chat, in the lobby or over a battle.

use bevy::prelude::*;
use bevy_egui::egui::pos2;
use net::{Command, MAX_CHAT_CHARS};

use super::rows::{Menu, Rows};
use crate::{
    Overlay,
    battle::AtTheControls,
    input::{Actions, Nav, Navigation},
    lan::Link,
};

#[derive(Resource, Default)]
pub(super) struct Draft(pub String);

/// Says whether Enter was pressed on it.
pub(super) fn entry(rows: &mut Rows, draft: &mut Draft, link: &Link) -> bool {
    let is_entered = rows.text("Say", &mut draft.0, MAX_CHAT_CHARS);
    if is_entered {
        link.driver.command(Command::Say(std::mem::take(&mut draft.0)));
    }
    is_entered
}

pub(super) fn open(
    _: If<Res<Link>>,
    (navigation, actions): (Res<Navigation>, Res<Actions>),
    at_the_controls: Res<AtTheControls>,
    mut overlay: ResMut<NextState<Overlay>>,
) {
    // A gamepad's button for confirming is the tank's ability.
    if navigation.step == Some(Nav::Confirm) && !actions.is_on_gamepad && at_the_controls.0 {
        overlay.set(Overlay::Chat);
    }
}

pub(super) fn show(
    mut menu: Menu,
    link: If<Res<Link>>,
    mut draft: ResMut<Draft>,
    mut overlay: ResMut<NextState<Overlay>>,
) -> Result {
    let (screen, goes_back) = (menu.pen()?.screen, menu.goes_back());
    let left = (screen.width() - hud::WIDEST).max(0.0) / 2.0 + hud::theme::MARGIN;
    let mut rows = menu.rows("chat", 0, pos2(left, screen.bottom() - 196.0), 528.0)?;
    if entry(&mut rows, &mut draft, &link) || goes_back {
        draft.0.clear();
        overlay.set(Overlay::None);
    }
    Ok(())
}
