//! What whoever is in charge orders: the coordinator, or the dedicated host that founded the match.
//!
//! A split can leave that host an ordinary member, and its organiser must not lose the match by it.

use super::{Node, Status};
use crate::{
    Dismissal,
    roster::Entry,
    wire::{Decree, Message},
};

impl Node {
    /// Whether this peer's commands about the match are heeded.
    pub fn is_in_charge(&self) -> bool {
        self.is_coordinator() || self.roster.is_organiser(self.me)
    }

    pub(super) fn decree(&mut self, decree: Decree) {
        match self.status {
            Status::Joined if self.is_coordinator() => self.carry_out(decree),
            Status::Joined if self.is_in_charge() => {
                self.post.send(self.leader, &Message::Decree(decree));
            }
            _ => {}
        }
    }

    /// As coordinator.
    pub(super) fn carry_out(&mut self, decree: Decree) {
        match decree {
            Decree::Start => self.begin(),
            Decree::BackToLobby => self.go_to_the_lobby(),
            Decree::SetUp(setup) if setup.is_sound() && *setup != self.roster.setup => {
                self.append(Entry::SetUp(setup));
            }
            Decree::SetUp(_) => {}
            // In a match it is built only when its turn comes, so that no tank stalls for it.
            Decree::Stage(packed) => {
                let is_in_use = self.stage.as_ref().is_some_and(|(used, _)| *used == packed);
                self.next_stage = (!is_in_use).then_some(packed);
                if self.game.is_none() {
                    self.go_to_the_lobby();
                }
            }
            Decree::Kick(peer) => self.dismiss(peer, Dismissal::Kicked),
        }
    }

    /// The stage changes only there, so that no peer is ever welcomed to a world on the wrong one.
    pub(super) fn go_to_the_lobby(&mut self) {
        if self.game.is_some() {
            self.append(Entry::BackToLobby);
        }
        if let Some(packed) = self.next_stage.take().filter(|it| self.stages.build(it).is_ok()) {
            self.append(Entry::Staged(packed));
        }
    }
}
