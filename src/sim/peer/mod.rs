//! One participant in a match. It simulates the tanks that it owns and hears about the rest.

mod crew;
mod damage;
mod shells;
mod spawning;
mod spotting;
mod voice;

use std::collections::BTreeMap;

use content::Skill;

pub(crate) use shells::Shells;
pub(crate) use spotting::is_visible;
pub(crate) use voice::Voice;

use self::{crew::Crew, damage::Scores};
use crate::{
    Controls, Event, Fact, Guidance, Order, Outgoing, PeerId, Pilot, Refusal, Replication, Report,
    Request, Ruling, Stage, TankId, Tick, World,
    bots::Surroundings,
    crowd::Crowd,
    nav::PathFinder,
    referee,
    replica::{self, Replicas},
};

/// `handle_*` takes what other peers said, [`Peer::step`] moves time on, and [`Peer::poll`] gives
/// what to tell them.
#[derive(Debug)]
pub struct Peer {
    voice: Voice,
    crews: BTreeMap<TankId, Crew>,
    /// The length of the log when `crews` last followed it.
    crewed_at: u32,
    autopilot: Option<Skill>,
    replicas: Replicas,
    shells: Shells,
    scores: Scores,
    crowd: Crowd,
    paths: PathFinder,
}

impl Peer {
    /// `world` is a new one, or a copy of another peer's to join a match under way.
    pub fn new(id: PeerId, world: World) -> Self {
        Self {
            voice: Voice::new(id, world),
            crews: BTreeMap::new(),
            crewed_at: 0,
            autopilot: None,
            replicas: Replicas::default(),
            shells: Shells::default(),
            scores: Scores::default(),
            crowd: Crowd::default(),
            paths: PathFinder::default(),
        }
    }

    /// Has a bot drive this peer's player's tank.
    pub fn with_autopilot(self, skill: Skill) -> Self {
        Self { autopilot: Some(skill), ..self }
    }

    /// The same in the middle of a match, or with `None` gives the tank back.
    pub fn set_autopilot(&mut self, skill: Option<Skill>) {
        if std::mem::replace(&mut self.autopilot, skill) != skill {
            self.player().and_then(|tank| self.crews.remove(&tank));
            self.crewed_at = u32::MAX;
        }
    }

    /// Plays on with an edited map or edited specs. For a match with no other peer.
    pub fn restage(&mut self, stage: Stage) {
        self.voice.world.restage(stage);
        // Bots have plans for the old map, and shells are on their way across it.
        (self.crews, self.shells, self.paths, self.crowd) = Default::default();
        self.crewed_at = u32::MAX;
    }

    pub fn id(&self) -> PeerId {
        self.voice.id
    }

    pub fn world(&self) -> &World {
        &self.voice.world
    }

    /// The tank that this peer's player drives.
    pub fn player(&self) -> Option<TankId> {
        self.world().ledger().player_of(self.id())
    }

    /// Only the coordinator gives orders, but for [`Order::TakeOver`].
    pub fn order(&mut self, order: Order) -> Result<(), Refusal> {
        referee::carry_out(order, &mut self.voice)
    }

    pub fn handle_fact(&mut self, fact: &Fact) {
        self.voice.world.apply(fact);
    }

    /// The next entry of the coordinator's log.
    pub fn handle_ruling(&mut self, tick: Tick, ruling: Ruling) {
        self.handle_fact(&Fact::Event(self.world().next_ruling(tick, ruling)));
    }

    /// Corrects the replica of a tank. The caller has checked that this is its owner's word.
    pub fn handle_report(&mut self, report: &Report) -> Result<(), Refusal> {
        self.replicas.hear(report, &mut self.voice.world, &self.crowd)
    }

    /// Places a tank by the word of a peer that does not own it, for one who has just joined.
    pub fn handle_hearsay(&mut self, report: &Report) {
        replica::place(report, &mut self.voice.world);
    }

    /// Something that a replica's real tank did, or had done to it. The same check is the caller's.
    pub fn handle_event(&mut self, tank: TankId, event: &Event) -> Result<(), Refusal> {
        self.replicas.hear_event(tank, event, &mut self.voice.world)
    }

    /// For a tank that this peer owns.
    pub fn guidance(&self, tank: TankId) -> Option<Guidance> {
        let bot = self.crews.get(&tank).and_then(Crew::bot);
        Some(replica::forecast(self.world().tank(tank)?, bot, self.world()))
    }

    /// Whether a tank has been reported by its present owner.
    pub fn has_replica(&self, tank: TankId) -> bool {
        self.replicas.has(tank)
    }

    /// Whether a tank's replica is following updates, and not driving itself.
    pub fn is_following(&self, tank: TankId) -> bool {
        self.replicas.is_following(tank)
    }

    pub fn set_replication(&mut self, replication: Replication) {
        self.replicas.replication = replication;
    }

    /// Lets all other replicas jump from one report to the next, so that a simulation of hundreds of
    /// peers need not drive every tank at every peer.
    pub fn keep_only_these_moving(&mut self, tanks: &[TankId]) {
        tanks.clone_into(self.replicas.only.get_or_insert_default());
    }

    /// Moves the clock on with nothing simulated, after a hold-up too long to catch up with.
    pub fn skip_to(&mut self, now: Tick) {
        self.voice.world.advance_to(now);
    }

    pub fn handle_request(&mut self, from: PeerId, request: Request) -> Result<(), Refusal> {
        match request {
            Request::Claim(claim) => {
                let doubt_m = self.replicas.doubt_m(claim.shooter, self.world());
                let score = damage::settle(from, &claim, doubt_m, &mut self.voice)?;
                self.scores.send(score, &mut self.voice);
                if let Some(crew) = self.crews.get_mut(&claim.victim) {
                    crew.notice_attacker(claim.shooter, &self.voice.world);
                }
                Ok(())
            }
            _ if !self.voice.is_coordinator() => Err(Refusal::NotMine),
            Request::Score(score) => referee::score(from, score, &mut self.voice),
            Request::Touch { tank, object } => {
                let doubt_m = self.replicas.doubt_m(tank, self.world());
                referee::touch(from, tank, object, doubt_m, &mut self.voice)
            }
            Request::Break { tank, round, prop, falls_toward } => {
                referee::break_prop(from, tank, round, prop, falls_toward, &mut self.voice)
            }
        }
    }

    /// Advances one tick. `controls` are for the player's tank.
    pub fn step(&mut self, controls: &Controls) {
        let now = self.world().now() + 1;
        self.voice.world.advance_to(now);
        self.follow_roster();
        self.crowd.refresh(&self.voice.world);
        // Shells go first, so that one fired in this step is still at the muzzle when it is shown.
        self.shells.fly(&mut self.voice, &self.crowd);
        self.answer_self();
        let mut surroundings = Surroundings::new(&self.crowd, &mut self.paths);
        self.replicas.step(&mut self.voice, &mut surroundings, &mut self.shells);
        for crew in self.crews.values_mut() {
            crew.step(controls, &mut self.voice, &mut surroundings, &mut self.shells);
        }
        self.scores.resend(&mut self.voice);
        self.answer_self();
        if self.voice.is_coordinator() {
            referee::step(&mut self.voice);
        }
    }

    pub fn poll(&mut self) -> Option<Outgoing> {
        self.voice.outbox.pop_front()
    }

    fn answer_self(&mut self) {
        while let Some(request) = self.voice.to_self.pop_front() {
            // A refusal is an ordinary answer: a protected tank, a pad that another took first.
            let _ = self.handle_request(self.id(), request);
        }
    }

    /// Crews the tanks that the log has given this peer, and lets go of those that it has taken.
    fn follow_roster(&mut self) {
        let (id, world) = (self.voice.id, &self.voice.world);
        let ledger = world.ledger();
        if std::mem::replace(&mut self.crewed_at, ledger.length) == ledger.length {
            return;
        }
        self.replicas.follow_roster(&self.voice);
        self.crews.retain(|&tank, crew| ledger.seat(tank).is_some_and(|seat| crew.serves(seat)));
        for seat in ledger.seats().iter().filter(|seat| seat.present && seat.entrant.owner == id) {
            let skill = match seat.entrant.pilot {
                Pilot::Bot(skill) => Some(skill),
                Pilot::Player => self.autopilot,
            };
            self.crews.entry(seat.id).or_insert_with(|| Crew::new(seat, skill, world));
        }
    }
}
