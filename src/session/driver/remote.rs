//! Reaches a running match from any thread.

use std::{
    collections::BTreeSet,
    sync::{Arc, Weak},
};

use net::Command;
use sim::{Frame, Skin};

use super::{Party, desk::Desk};

/// A handle on a [`Driver`](super::Driver), which does not keep its match going. Once the driver is
/// dropped, it does nothing and knows nothing.
#[derive(Debug, Clone, Default)]
pub struct Remote(pub(super) Weak<Desk>);

impl Remote {
    /// Whether the driver is still there.
    pub fn is_connected(&self) -> bool {
        self.0.strong_count() > 0
    }

    /// As [`Driver::command`](super::Driver::command).
    pub fn command(&self, command: Command) {
        if let Some(desk) = self.0.upgrade() {
            desk.ask(|asked| asked.commands.push(command));
        }
    }

    /// Only a LAN match has one.
    pub fn party(&self) -> Option<Arc<Party>> {
        self.0.upgrade()?.read(|shown| shown.party.clone())
    }

    /// As it stood at the last step.
    pub fn frame(&self) -> Option<Arc<Frame>> {
        self.0.upgrade()?.read(|shown| Some(shown.scene.as_ref()?.frames[1].clone()))
    }

    /// Those that tanks wear, and those that members have chosen, as in the lobby.
    pub fn skins(&self) -> BTreeSet<Skin> {
        let scene = self.0.upgrade().and_then(|desk| desk.read(|shown| shown.scene.clone()));
        let party = self.party();
        let tanks = scene.iter().flat_map(|scene| &scene.frames[1].tanks);
        let players = party.iter().flat_map(|party| party.roster.players());
        tanks.filter_map(|tank| tank.skin).chain(players.filter_map(|it| it.skin)).collect()
    }
}
