//! One match in progress at one peer: its part of the rules, and all that it tells and hears about
//! tanks.

mod agreements;
mod attention;
mod audience;
mod focus;
mod hearing;
mod relay;
mod telling;

use std::{
    collections::{BTreeMap, VecDeque},
    time::Duration,
};

pub use agreements::Verdict;
pub use attention::Gaze;
pub use audience::Feed;
pub use hearing::Heard;
use sim::{
    Controls, Event, Fact, Outgoing, Peer, PeerId, Refusal, Replication, Request, Ruling, TankId,
    Tick, What, World,
};

use self::{
    agreements::Agreements, attention::Attention, audience::Audience, focus::Plan, relay::Duties,
};
use crate::wire::{Datagram, Message};

const PLANS_EVERY_TICKS: u32 = 6;
/// A shell is in the air for about this long, and its target should see the whole of it.
const INVOLVED_FOR_S: f32 = 1.5;

/// How an owner spends its uplink.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Sharing {
    /// Frequent updates for those who are watching, and guidance for the rest.
    #[default]
    FocusSets,
    /// The alternative: the same updates to everyone, as often as the uplink allows.
    EqualRate,
}

impl Sharing {
    /// For a switch between the two.
    pub fn other(self) -> Self {
        match self {
            Self::FocusSets => Self::EqualRate,
            Self::EqualRate => Self::FocusSets,
        }
    }
}

/// How a game reaches the other peers.
pub(crate) trait Mail {
    fn now(&self) -> Duration;
    fn sharing(&self) -> Sharing;
    /// How many seconds of the uplink can be used now; negative in debt.
    fn credit_s(&self) -> f32;
    fn send(&mut self, to: PeerId, message: &Message);
    fn send_datagram(&mut self, to: PeerId, datagram: Datagram);
    /// Counts a refusal against its sender, if it takes more than delay to explain.
    fn note(&mut self, from: PeerId, result: Result<(), Refusal>);
}

/// A match in play, as one peer has it. Its [`Node`](crate::Node) steps it.
#[derive(Debug)]
pub struct Game {
    /// The count of matches begun, this one included.
    number: u32,
    pub(crate) peer: Peer,
    have_seats_changed: bool,
    attention: Attention,
    audience: Audience,
    plan: Plan,
    plans_at: Tick,
    duties: Duties,
    agreements: Agreements,
    heard: BTreeMap<TankId, Heard>,
    /// Under equal rates, who is next.
    last_served: PeerId,
    /// What this peer has ruled as coordinator, for the log.
    pub(crate) rulings: VecDeque<(Tick, Ruling)>,
}

impl Game {
    pub(crate) fn new(number: u32, peer: Peer) -> Self {
        Self {
            number,
            peer,
            have_seats_changed: true,
            attention: Attention::default(),
            audience: Audience::default(),
            plan: Plan::default(),
            plans_at: Tick(0),
            duties: Duties::default(),
            agreements: Agreements::default(),
            heard: BTreeMap::new(),
            last_served: PeerId(0),
            rulings: VecDeque::new(),
        }
    }

    /// This peer's own tanks exactly, and its replicas of the rest.
    pub fn world(&self) -> &World {
        self.peer.world()
    }

    /// The tank that this peer's player drives.
    pub fn player(&self) -> Option<TankId> {
        self.peer.player()
    }

    /// The four tanks that the player attends to most, best first.
    pub fn attended(&self) -> &[TankId] {
        self.attention.attended()
    }

    /// `None` for one of this peer's own, and until something has come.
    pub fn heard(&self, tank: TankId) -> Option<&Heard> {
        self.heard.get(&tank)
    }

    /// How each other peer hears of one of this peer's tanks.
    pub fn feeds(&self, tank: TankId) -> impl Iterator<Item = (PeerId, Feed)> {
        let index = self.audience.position(tank);
        let listeners = self.audience.listeners.iter();
        listeners.filter_map(move |(&peer, listener)| Some((peer, listener.streams[index?].feed)))
    }

    pub(crate) fn take_verdicts(&mut self) -> VecDeque<Verdict> {
        std::mem::take(&mut self.agreements.verdicts)
    }

    pub(crate) fn is_everyone_in_focus(&self) -> bool {
        self.plan.is_everyone_in_focus
    }

    pub(crate) fn note_sharing(&mut self, sharing: Sharing) {
        match sharing {
            Sharing::FocusSets => self.peer.set_replication(Replication::Guided),
            Sharing::EqualRate => {
                self.peer.set_replication(Replication::Reckoned);
                self.audience.disband_focus_sets();
                self.plan = Plan::default();
            }
        }
    }

    pub(crate) fn keep_only_the_ranked_moving(&mut self) {
        self.peer.keep_only_these_moving(&self.attention.ranked);
    }

    pub(crate) fn note_link(&mut self, peer: PeerId, is_open: bool) {
        if is_open {
            // Spread out, so that a match does not begin with everyone's round in one tick.
            let stagger = self.audience.listeners.len() as u32 % 30;
            self.audience.add_listener(peer, self.world().now() + stagger);
            self.agreements.note_new_link(peer);
            self.have_seats_changed = true;
        } else {
            self.audience.remove_listener(peer);
            self.plan.focused.retain(|&focused| focused != peer);
        }
        self.plans_at = Tick(0);
    }

    pub(crate) fn step(&mut self, controls: &Controls, mail: &mut impl Mail) {
        self.follow_seats();
        self.peer.step(controls);
        self.pass_on(mail);
    }

    pub(crate) fn note_change_of_seats(&mut self) {
        self.have_seats_changed = true;
    }

    fn follow_seats(&mut self) {
        if !std::mem::take(&mut self.have_seats_changed) {
            return;
        }
        let (me, ledger) = (self.peer.id(), self.peer.world().ledger());
        self.audience.follow_seats(me, ledger);
        self.heard.retain(|&tank, _| ledger.owner_of(tank).is_some_and(|owner| owner != me));
        self.plans_at = Tick(0);
    }

    /// Deals with all that the rules have to say.
    pub(crate) fn pass_on(&mut self, mail: &mut impl Mail) {
        let (now, game) = (self.world().now(), self.number);
        while let Some(outgoing) = self.peer.poll() {
            match outgoing {
                Outgoing::Fact(Fact::Event(Event {
                    tick,
                    what: What::Ruled { ruling, .. },
                    ..
                })) => {
                    self.rulings.push_back((tick, ruling));
                }
                Outgoing::Fact(Fact::Event(event)) => self.announce(event, mail.sharing()),
                // These are read from the world when it is someone's turn to be told.
                Outgoing::Fact(Fact::State(_) | Fact::Sight(_)) => {}
                Outgoing::Request { request: Request::Claim(claim), .. } => {
                    self.attention.note_interaction(claim.victim, now);
                    self.agreements.claim(claim, mail.now());
                }
                Outgoing::Request { to, request } => {
                    if self.agreements.is_worth_asking(request, now) {
                        mail.send(to, &Message::Ask { game, request });
                    }
                }
            }
        }
        let (me, listeners) = (self.peer.id(), &self.audience.listeners);
        let can_reach = |peer: PeerId| peer == me || listeners.contains_key(&peer);
        for (owner, claim) in self.agreements.unsent(self.peer.world(), can_reach) {
            if owner == me {
                let refusal = self.peer.handle_request(me, Request::Claim(claim)).err();
                self.agreements.settle(
                    me,
                    (claim.shooter, claim.fired),
                    refusal,
                    (mail.now(), now),
                );
            } else {
                mail.send(owner, &Message::Ask { game, request: Request::Claim(claim) });
            }
        }
    }

    /// Keeps an event for the next sections, and hurries it to those whom it concerns.
    fn announce(&mut self, event: Event, sharing: Sharing) {
        let Some(index) = event.what.author().and_then(|tank| self.audience.position(tank)) else {
            return;
        };
        let (audience, now) = (&mut self.audience, self.peer.world().now());
        if let What::Fired { .. } = event.what
            && let Some(target) =
                audience.owned[index].forecast(&self.peer).and_then(|it| it.target)
            && let Some(owner) = self.peer.world().ledger().owner_of(target)
            && let Some(listener) = audience.listeners.get_mut(&owner)
        {
            listener.streams[index].involved_until = now.after(INVOLVED_FOR_S);
        }
        let concerns_all = match event.what {
            What::Hit(hit) => {
                self.attention.note_interaction(hit.shooter, now);
                false
            }
            What::Fired { .. } | What::Ricocheted { .. } | What::Landed { .. } => false,
            What::AbilityUsed { ability, .. } => ability == content::Ability::Smoke,
            _ => true,
        };
        audience.owned[index].note_event(event);
        if sharing == Sharing::FocusSets {
            let concerned = audience.listeners.iter().filter(|(_, listener)| {
                let stream = &listener.streams[index];
                stream.feed == Feed::Guidance && (concerns_all || now < stream.involved_until)
            });
            for peer in Vec::from_iter(concerned.map(|(&peer, _)| peer)) {
                audience.hurry(peer, now);
            }
        }
    }

    /// Ten times a second: what to attend to, and how to spend `capacity_bytes_s`.
    pub(crate) fn review(&mut self, camera: Option<Gaze>, sharing: Sharing, capacity_bytes_s: f32) {
        let (world, me) = (self.peer.world(), self.peer.id());
        let now = world.now();
        if now < self.plans_at {
            return;
        }
        self.plans_at = now + PLANS_EVERY_TICKS;
        let owned = Vec::from_iter(self.audience.owned.iter().map(|own| own.tank));
        self.attention.review(world, &owned, camera);
        self.duties.forget_the_lapsed(now);
        if sharing == Sharing::FocusSets {
            self.plan =
                focus::plan(&mut self.audience, capacity_bytes_s, self.duties.units(), me, now);
            relay::mend(&mut self.audience, world);
        }
    }
}
