//! Giving each action its keys and buttons.

use app::{Action, Bindings, Device, Scope};
use bevy::prelude::*;
use bevy_egui::egui::{Align2, vec2};

use super::{rows::Menu, title::heading};
use crate::{
    Overlay,
    input::{Actions, Nav},
    kit::{ACCENT, PAPER, Type},
    preferences::Preferences,
};

const WIDTH: f32 = 860.0;
const IN_VIEW: usize = 8;
const SCOPES: [Scope; 3] = [Scope::Battle, Scope::Replay, Scope::Tools];

#[derive(Resource, Default)]
pub(super) struct Rebinding {
    scope: Option<Scope>,
    column: usize,
    /// The action and the column whose button is awaited.
    awaited: Option<(Action, usize)>,
    /// The click that has just been bound must not press the cell under it too.
    awaits_release: bool,
    remark: String,
}

fn device_of(column: usize) -> Device {
    Device::BOTH[column / Bindings::SLOTS]
}

pub(super) fn show(
    mut menu: Menu,
    mut state: ResMut<Rebinding>,
    (mut preferences, mut actions): (ResMut<Preferences>, ResMut<Actions>),
    mouse: Res<ButtonInput<MouseButton>>,
    mut overlay: ResMut<NextState<Overlay>>,
) -> Result {
    let (state, bindings) = (&mut *state, &mut preferences.bindings);
    let is_deaf = state.awaited.is_some() || state.awaits_release;
    state.awaits_release &= mouse.get_pressed().chain(mouse.get_just_released()).next().is_some();
    if let Some((action, column)) = state.awaited {
        let is_cancelled = menu.swallow_step() == Some(Nav::Menu);
        let button = actions.pressed.iter().find(|button| button.device() == device_of(column));
        state.awaited.take_if(|_| is_cancelled || !actions.pressed.is_empty());
        state.awaits_release = true;
        let losers = button
            .map(|&button| (button, bindings.toggle(action, column % Bindings::SLOTS, button)));
        state.remark = match losers {
            Some((button, losers)) if !losers.is_empty() => {
                let losers = Vec::from_iter(losers.into_iter().map(Action::label)).join(" and ");
                format!("{} was taken from {losers}.", button.name())
            }
            _ => String::new(),
        };
    }

    let pen = menu.pen()?;
    pen.dim(0.7);
    let (top_left, goes_back) = (heading(&pen, "Keys and buttons", 250.0), menu.goes_back());
    let mut rows = menu.rows("bindings", 0, top_left, WIDTH)?.compact();
    let scope = state.scope.get_or_insert(Scope::Battle);
    let chosen = *scope;
    rows.tabs(scope, &SCOPES, |it| ["Battle", "Replay", "Everywhere"][it as usize]);
    *scope = if is_deaf { chosen } else { *scope };
    let listed = Vec::from_iter(Action::ALL.iter().copied().filter(|it| it.scope() == *scope));
    for (title, x) in [("Keyboard and mouse", 397.0), ("Gamepad", 701.0)] {
        pen.outlined(top_left + vec2(x, 58.0), Align2::CENTER_CENTER, Type::Label, PAPER, title);
    }
    rows.continue_at(top_left + vec2(0.0, 72.0), WIDTH);
    rows.list(listed.len(), IN_VIEW, |rows, index| {
        let action = listed[index];
        let cells = [0, 1, 2, 3].map(|column| match bindings.of(action, device_of(column)) {
            _ if state.awaited == Some((action, column)) => "Press one…",
            buttons => buttons.get(column % Bindings::SLOTS).map_or("", |button| button.name()),
        });
        if let Some(column) =
            rows.cells(action.label(), &cells, &mut state.column).filter(|_| !is_deaf)
        {
            state.awaited = Some((action, column));
        }
    });
    rows.gap();
    if rows.button("Restore the usual buttons") && !is_deaf {
        (*bindings, state.remark) = (default(), "Every action has its usual buttons again.".into());
    }
    if rows.button("Back") && !is_deaf || goes_back {
        overlay.set(Overlay::Settings);
    }

    actions.is_rebinding = state.awaited.is_some();
    let remark = match state.awaited {
        Some(_) => "Press the new button, or the same again to clear it. Esc or Start cancels.",
        None => &state.remark,
    };
    pen.outlined(top_left + vec2(0.0, 540.0), Align2::LEFT_CENTER, Type::Body, ACCENT, remark);
    Ok(())
}
