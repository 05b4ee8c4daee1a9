//! Keyboard, mouse and gamepads, reduced to what the player means by them.

mod actions;
mod buttons;
mod navigation;
#[cfg(test)]
mod tests;

use bevy::prelude::*;

pub(crate) use actions::Actions;
pub(crate) use app::Action;
pub(crate) use buttons::of_key;
pub(crate) use navigation::{Nav, Navigation};

use crate::Step;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Actions>()
        .init_resource::<Navigation>()
        .add_systems(Update, (actions::read, navigation::read).in_set(Step::Input));
}
