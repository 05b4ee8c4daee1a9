//! Typing a line of chat, in the lobby or over a battle.

use bevy::prelude::*;
use bevy_egui::egui::pos2;
use net::{Command, MAX_CHAT_CHARS};

use super::rows::{Menu, Rows};
use crate::{
    Overlay,
    battle::AtTheControls,
    input::{Action, Actions, Nav, Navigation},
    lan::Link,
    preferences::Preferences,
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
    (actions, mut navigation): (Res<Actions>, ResMut<Navigation>),
    at_the_controls: Res<AtTheControls>,
    mut overlay: ResMut<NextState<Overlay>>,
) {
    // After Esc, an Enter in the same frame is for the menu that Esc opens.
    if actions.began(Action::Chat) && at_the_controls.0 && navigation.step != Some(Nav::Menu) {
        navigation.forget_steps();
        overlay.set(Overlay::Chat);
    }
}

pub(super) fn show(
    mut menu: Menu,
    link: If<Res<Link>>,
    (mut draft, preferences): (ResMut<Draft>, Res<Preferences>),
    mut overlay: ResMut<NextState<Overlay>>,
) -> Result {
    let (screen, goes_back) = (menu.pen()?.screen, menu.goes_back());
    // It stands under the HUD's lines of chat.
    let scale = preferences.video.hud_scale;
    let left = (screen.width() - hud::WIDEST * scale).max(0.0) / 2.0 + hud::theme::MARGIN * scale;
    let mut rows = menu.rows("chat", 0, pos2(left, screen.bottom() - 196.0 * scale), 528.0)?;
    if entry(&mut rows, &mut draft, &link) || goes_back {
        draft.0.clear();
        overlay.set(Overlay::None);
    }
    Ok(())
}
