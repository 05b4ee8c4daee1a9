//! What other peers say about their tanks, and ask of this one's.

use sim::{Event, Fact, PeerId, Refusal, Request, Sight, TankId, Tick, What};

use super::{Feed, Game, Mail, Sharing, attention::KEEN, audience::Telling};
use crate::wire::{Datagram, Garbled, Interest, Message, Section};

/// A longer gap between updates is under ten a second.
const FLOWING_TICKS: u32 = 6;
/// A leaf waits this long for a helper before it complains.
const STARVED_AFTER_S: f32 = 0.4;
const DOUBTED_FOR_S: f32 = 3.0;
const RELAYS_MAY_OWE_S: f32 = 0.03;

/// What has come in about one tank.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Heard {
    /// When the newest report of any kind was made.
    pub reported: Tick,
    /// How far the replica was from where that report put it.
    pub correction_m: f32,
    /// When the last two updates were made, and when the later one came.
    updates: [Tick; 2],
    update_arrived: Tick,
    /// The helper that the owner has named, and when; and the one before, whose updates may be on
    /// their way still.
    helper: Option<(PeerId, Tick)>,
    former_helper: Option<PeerId>,
    /// Another who is sending updates unbidden, since when, and when last.
    doubted: Option<(PeerId, Tick, Tick)>,
    pub(super) asks_at: Tick,
    pub(super) was_told_keen: bool,
}

impl Heard {
    /// Whether updates are coming at 10 a second or more.
    pub fn is_at_ten_hertz(&self, now: Tick) -> bool {
        self.updates[1] <= self.updates[0] + FLOWING_TICKS
            && now <= self.update_arrived + FLOWING_TICKS
    }

    /// Whether the owner has named a helper to pass its updates on.
    pub fn is_relayed(&self) -> bool {
        self.helper.is_some()
    }

    /// As [`Self::is_at_ten_hertz`], but forgiving of a lost packet or two.
    pub fn is_flowing(&self, now: Tick) -> bool {
        self.updates[1] <= self.updates[0] + FLOWING_TICKS + FLOWING_TICKS / 2
            && now <= self.update_arrived + 2 * FLOWING_TICKS
    }

    pub(super) fn is_starved(&self, now: Tick) -> bool {
        self.helper
            .is_some_and(|(_, named)| now > named.max(self.update_arrived).after(STARVED_AFTER_S))
    }

    fn trusts(&self, peer: PeerId) -> bool {
        self.helper.is_some_and(|(helper, _)| helper == peer) || self.former_helper == Some(peer)
    }
}

impl Game {
    pub(crate) fn hear(&mut self, from: PeerId, datagram: Datagram, mail: &mut impl Mail) {
        if datagram.game != self.number % Datagram::GAMES {
            return;
        }
        self.follow_seats();
        if let Some(interests) = &datagram.interests {
            let (audience, now) = (&mut self.audience, self.peer.world().now());
            audience.hear_interests(from, interests, now);
            let is_pressing = |it: &Interest| it.is_starved || it.level >= KEEN;
            let is_served = audience.listeners.get(&from).is_some_and(|it| it.is_in_focus());
            if !is_served && interests.tanks.iter().any(is_pressing) {
                self.plans_at = self.plans_at.min(now + 1);
            }
        }
        for section in datagram.sections {
            let result = self.hear_section(from, section, mail);
            mail.note(from, result);
        }
    }

    fn hear_section(
        &mut self,
        from: PeerId,
        mut section: Section,
        mail: &mut impl Mail,
    ) -> Result<(), Refusal> {
        let (tank, tick, now) =
            (section.report.tank, section.report.motion.tick, self.world().now());
        let seat = self.world().ledger().seat(tank).filter(|seat| seat.present);
        let seat = seat.filter(|seat| seat.epoch % Section::EPOCHS == section.epoch);
        let owner = seat.ok_or(Refusal::Outdated)?.entrant.owner;
        if owner == self.peer.id() {
            return Err(Refusal::NotTheirs);
        }
        let heard = self.heard.entry(tank).or_default();
        if from != owner && !heard.trusts(from) {
            // A helper's first updates can come before the owner's word of it, which may be lost.
            let doubted = heard
                .doubted
                .filter(|&(peer, _, last)| peer == from && now < last.after(DOUBTED_FOR_S));
            let since = doubted.map_or(now, |(_, since, _)| since);
            heard.doubted = Some((from, since, now));
            let is_forged =
                section.report.guidance.is_some() || heard.reported > since.after(DOUBTED_FOR_S);
            return Err(if is_forged { Refusal::NotTheirs } else { Refusal::Outdated });
        }
        if from == owner && section.helper != heard.helper.map(|(helper, _)| helper) {
            heard.former_helper = heard.helper.map(|(helper, _)| helper);
            heard.doubted = None;
            heard.helper = section.helper.map(|helper| (helper, now));
        }

        let (motion, shown) = (section.report.motion, self.peer.world().tank(tank));
        let correction_m =
            shown.filter(|it| it.state.motion().life == motion.life).map_or(0.0, |it| {
                (it.at() - it.state.body.velocity() * now.seconds_since(tick)).distance(motion.at)
            });
        let result = self.peer.handle_report(&section.report);
        let is_new_update =
            result.is_ok() && section.report.guidance.is_none() && tick > heard.updates[1];
        if result.is_ok() {
            (heard.reported, heard.correction_m) = (tick, correction_m);
            if is_new_update {
                (heard.updates, heard.update_arrived) = ([heard.updates[1], tick], now);
            }
            if let Some(seen) = section.seen.take() {
                self.peer.handle_fact(&Fact::Sight(Sight { tank, tick, seen }));
            }
        }
        // A report that was overtaken may still bring events that are new.
        if result.is_err_and(Refusal::is_suspicious) {
            return result;
        }
        for event in &section.events {
            mail.note(from, self.peer.handle_event(tank, &stamped(event, owner)));
        }
        if from == owner && is_new_update && !section.leaves.is_empty() {
            self.relay(owner, section, mail);
        }
        Ok(())
    }

    fn relay(&mut self, owner: PeerId, mut section: Section, mail: &mut impl Mail) {
        let leaves = std::mem::take(&mut section.leaves);
        section.events.retain(|event| !matches!(event.what, What::Pinged { .. }));
        (section.seen, section.helper, section.report.guidance) = (None, None, None);
        let (tank, tick) = (section.report.tank, section.report.motion.tick);
        for leaf in self.duties.accept(owner, tank, &leaves, self.peer.world().now()) {
            if mail.credit_s() > -RELAYS_MAY_OWE_S {
                mail.send_datagram(leaf, self.datagram(tick, vec![section.clone()]));
            }
        }
    }

    pub(crate) fn hear_request(
        &mut self,
        from: PeerId,
        game: u32,
        request: Request,
        mail: &mut impl Mail,
    ) {
        self.follow_seats();
        let result = match game == self.number {
            true => self.peer.handle_request(from, request),
            false => Err(Refusal::Outdated),
        };
        // Until a tank has been heard from its new owner, where it is thought to be proves nothing.
        let is_unheard = request.tank().is_some_and(|tank| !self.peer.has_replica(tank));
        mail.note(
            from,
            result.or_else(|refusal| {
                if is_unheard && refusal == Refusal::TooFar { Ok(()) } else { Err(refusal) }
            }),
        );
        self.pass_on(mail);
        if let Request::Claim(claim) = request {
            let section = self.audience.position(claim.victim).and_then(|index| {
                let listener = self.audience.listeners.get_mut(&from)?;
                let stream = &mut listener.streams[index];
                let has_guidance =
                    mail.sharing() == Sharing::FocusSets && stream.feed == Feed::Guidance;
                let telling = Telling {
                    is_full: true,
                    has_guidance,
                    has_shells: false,
                    has_team_secrets: false,
                };
                // A copy, so that the datagrams still say all of this in their turn.
                let section =
                    self.audience.owned[index].tell(&mut stream.clone(), telling, &self.peer)?;
                Some(Section { leaves: Vec::new(), ..section })
            });
            let aftermath =
                self.datagram(self.world().now(), section.into_iter().collect()).encode();
            let (shooter, fired, refusal) = (claim.shooter, claim.fired, result.err());
            mail.send(from, &Message::Verdict { game, shooter, fired, refusal, aftermath });
        }
    }

    pub(crate) fn hear_verdict(
        &mut self,
        from: PeerId,
        shot: (TankId, Tick),
        refusal: Option<Refusal>,
        aftermath: &[u8],
        mail: &mut impl Mail,
    ) -> Result<(), Garbled> {
        let now = self.world().now();
        self.agreements.settle(from, shot, refusal, (mail.now(), now));
        self.hear(from, Datagram::decode(aftermath, now)?, mail);
        Ok(())
    }
}

fn stamped(event: &Event, owner: PeerId) -> Event {
    let mut event = event.clone();
    event.id.peer = owner;
    if let What::Ricocheted { flight, .. } | What::Landed { flight, .. } = &mut event.what {
        flight.peer = owner;
    }
    event
}
