//! Joining. A newcomer knocks at any member, which asks the coordinator to admit it, and welcomes it
//! once its own log says that this was done.

use std::{net::SocketAddr, time::Duration};

use sim::{PeerId, Phase, World};

use super::{
    Ending, Node, Status,
    clock::Clock,
    log::Log,
    post::{Business, Stranger},
};
use crate::{
    LinkId, Output, Purpose,
    roster::{MOST_ADDRESSES, put_first},
    wire::{Datagram, Farewell, Garbled, Knock, Message, Petition, Welcome},
};

/// The coordinator keeps no list of petitions, and may change, so one is repeated until answered.
const PETITIONS_EVERY: Duration = Duration::from_millis(400);
/// So that an unreachable host is reported within five seconds.
const KNOCK_PATIENCE: Duration = Duration::from_millis(3500);
/// A member that is itself between coordinators turns a newcomer away, and is soon settled.
const KNOCKS_AGAIN_FOR: Duration = Duration::from_secs(15);
const KNOCKS_AGAIN_AFTER: Duration = Duration::from_millis(500);

/// Where a newcomer knocks, and when.
#[derive(Debug, Default)]
pub(super) struct Doorstep {
    addresses: Vec<SocketAddr>,
    since: Duration,
    call_at: Option<Duration>,
}

impl Doorstep {
    pub(super) fn at(addresses: Vec<SocketAddr>, now: Duration) -> Self {
        Self { addresses, since: now, call_at: Some(now) }
    }
}

impl Node {
    pub(super) fn call_the_door(&mut self) {
        let is_due = |at: &mut Duration| self.status == Status::Knocking && self.post.now >= *at;
        if self.doorstep.call_at.take_if(is_due).is_some() {
            self.post.outbox.push_back(Output::Call {
                purpose: Purpose::Door,
                addresses: self.doorstep.addresses.clone(),
                fingerprint: None,
                patience: KNOCK_PATIENCE,
            });
        }
    }

    pub(super) fn knock(&mut self, link: LinkId) {
        let Some(stranger) = self.post.stranger(link) else { return };
        stranger.business = Business::Door;
        let applicant = &self.applicant;
        let knock = Knock {
            name: applicant.name.clone(),
            role: applicant.role,
            choice: applicant.choice,
            skin: self.wishes.skin,
            instance: applicant.instance,
            addresses: applicant.addresses.iter().copied().take(MOST_ADDRESSES).collect(),
        };
        self.post.send_on(link, &Message::Knock(knock));
    }

    pub(super) fn is_knocking(&self) -> bool {
        self.post.strangers().any(|(_, stranger)| matches!(stranger.business, Business::Door))
    }

    pub(super) fn note_door_shut(&mut self, farewell: Option<Farewell>) {
        let ending = match farewell {
            Some(Farewell::Kicked) => Ending::Kicked,
            Some(Farewell::Full) => Ending::Full,
            Some(Farewell::NoRoomToWatch) => Ending::NoRoomToWatch,
            // One that was rejoining plays on where it is, and is looked for again.
            _ if self.status == Status::Joined => return,
            Some(Farewell::NotNow | Farewell::Rejoining)
                if self.post.now < self.doorstep.since + KNOCKS_AGAIN_FOR =>
            {
                self.doorstep.call_at = Some(self.post.now + KNOCKS_AGAIN_AFTER);
                return;
            }
            _ => Ending::NotLetIn,
        };
        self.end(ending, Farewell::Leaving);
    }

    pub(super) fn attend_to_guest(&mut self, link: LinkId) {
        if !self.post.stranger(link).is_some_and(|it| matches!(it.business, Business::Guest { .. }))
        {
            return;
        }
        let (now, is_leaving) = (self.post.now, self.is_knocking());
        let Some(Stranger { fingerprint, address, since, business, .. }) = self.post.stranger(link)
        else {
            return;
        };
        let Business::Guest { knock, newer_than, sponsored_at } = business else { return };
        let admitted = self.roster.members().find(|member| {
            (member.instance, member.fingerprint) == (knock.instance, *fingerprint)
                && member.id >= *newer_than
        });
        if is_leaving {
            self.post.close(link, Farewell::NotNow);
        } else if let Some(you) = admitted.map(|member| member.id) {
            self.welcome(link, you);
        } else if sponsored_at.is_none_or(|at| now >= at + PETITIONS_EVERY) {
            *sponsored_at = Some(now);
            // Where it was seen to be is likelier than where it believes it is.
            let mut knock = knock.clone();
            address.iter().for_each(|&address| put_first(address, &mut knock.addresses));
            let (fingerprint, newer_than) = (*fingerprint, *newer_than);
            let petition = Petition { knock, fingerprint, newer_than, waited: now - *since };
            if self.is_coordinator() {
                self.consider(self.me, &petition);
                self.attend_to_guest(link);
            } else {
                self.post.send(self.leader, &Message::Sponsor(petition));
            }
        }
    }

    pub(super) fn turn_away(&mut self, instance: u64, farewell: Farewell) {
        let is_it = |(_, stranger): &(LinkId, &Stranger)| matches!(&stranger.business, Business::Guest { knock, .. } if knock.instance == instance);
        let link = self.post.strangers().find(is_it).map(|(link, _)| link);
        link.into_iter().for_each(|link| self.post.close(link, farewell));
    }

    fn welcome(&mut self, link: LinkId, you: PeerId) {
        let Some((stage, _)) = self.stage.clone() else { return };
        let game = self.game.as_ref().map(|game| {
            (*game.world().rules(), game.world().ledger().clone(), game.overview().encode())
        });
        let (door, tick, log_length, roster) =
            (self.me, self.tick(), self.log.length(), self.roster.clone());
        self.post
            .send_on(link, &Welcome { you, door, tick, log_length, roster, stage, game }.pack());
        self.bind(link, you);
    }

    /// Becomes the member that the welcome describes, leaving whatever it was before.
    pub(super) fn enter(&mut self, link: LinkId, bytes: &[u8]) -> Result<(), Garbled> {
        let Welcome { you, door, tick, log_length, mut roster, stage: packed, game } =
            Welcome::unpack(bytes)?;
        let stage = match self.stages.build(&packed) {
            Ok(stage) => stage,
            Err(error) => {
                self.end(Ending::BadStage(error), Farewell::Leaving);
                return Ok(());
            }
        };
        let game = game.map(|(rules, ledger, tanks)| {
            let world = World::resume(stage.clone(), rules, ledger).ok_or(Garbled)?;
            Ok((world, Datagram::decode(&tanks, tick)?))
        });
        let game = game.transpose()?;
        let was_playing = self.game.as_ref().is_some_and(|game| game.world().ledger().is_battle());

        self.post.close_all_but(Some(link), Farewell::Rejoining);
        self.post.contacts.clear();
        if let Some(address) = self.post.stranger(link).and_then(|stranger| stranger.address) {
            roster.note_address(door, address);
        }
        (self.me, self.leader, self.status) = (you, roster.coordinator(), Status::Joined);
        (self.log, self.clock) =
            (Log::starting_at(log_length, roster.reign), Clock::showing(tick, self.post.now));
        (self.roster, self.stage, self.game) = (roster, Some((packed, stage)), None);
        (self.election, self.results_at) = (Default::default(), 0);
        self.sleep = Default::default();
        self.wishes.start_afresh();
        self.parcels.start_afresh();
        self.revision += 1;
        Vec::from_iter(self.roster.members().map(|member| member.id))
            .into_iter()
            .for_each(|peer| self.meet(peer));

        if let Some((world, tanks)) = game {
            let is_over = matches!(world.ledger().phase, Phase::Results { .. });
            self.open_game(world);
            if let Some(game) = &mut self.game {
                tanks.sections.iter().for_each(|section| game.peer.handle_hearsay(&section.report));
            }
            if was_playing && is_over {
                self.note_results(log_length);
            }
        }
        self.bind(link, door);
        self.tends_at = Duration::ZERO;
        Ok(())
    }
}
