//! Keyboard, mouse and gamepads, reduced to what the player means by them.

mod actions;
mod navigation;
#[cfg(test)]
mod tests;

use bevy::prelude::*;

pub(crate) use actions::{Action, Actions};
pub(crate) use navigation::{Nav, Navigation};

use crate::Step;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Actions>()
        .init_resource::<Navigation>()
        .add_systems(Update, (actions::read, navigation::read).in_set(Step::Input));
}
