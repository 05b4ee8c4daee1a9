//! The match as one peer knows it: the sum of the facts that it has heard.

mod ledger;
mod soundness;
mod tank;

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use content::{Ability, Specs, TankSpec};
use glam::{Vec2, Vec3, Vec3Swizzles};

pub(crate) use ledger::SCORE_MEMORY_S;
pub use ledger::{FlagState, Ledger, Phase, PointState, Seat, Tally};
pub use tank::{TRAIL_EVERY_TICKS, Tank, Trail, TrailPoint};

use crate::{
    Arena, Event, EventId, Fact, Fixtures, PeerId, Rules, Ruling, Side, Sight, Stage, Surface,
    TankId, TankState, Team, Tick, What, arena::Scenery,
};

/// How long an event is kept, and so the longest that an effect can last.
pub const EVENT_MEMORY_S: f32 = 10.0;
/// Older ones than these are gone.
pub const MOST_MARKS: usize = 256;
/// How far ahead of a gap the coordinator's log is held.
const MOST_WAITING_RULINGS: u32 = 1 << 16;

/// A scorch that outlasts its event.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Mark {
    pub id: EventId,
    pub born: Tick,
    pub at: Vec2,
    pub radius_m: f32,
}

impl Mark {
    pub fn left_by(event: &Event) -> Option<Self> {
        let radius_m = match event.what {
            What::Landed { surface: Surface::Ground, .. } => 1.5,
            What::Destroyed { .. } => 4.5,
            _ => return None,
        };
        Some(Self { id: event.id, born: event.tick, at: event.at.xz(), radius_m })
    }
}

/// All that facts can change. Two worlds with equal knowledge show the same match.
#[derive(Debug, Clone, PartialEq)]
pub struct Knowledge {
    ledger: Ledger,
    /// In order of id.
    tanks: Vec<Tank>,
    round_opened: Tick,
    events: Vec<Event>,
    event_ids: HashSet<EventId>,
    waiting_rulings: BTreeMap<u32, Event>,
    marks: Arc<Vec<Mark>>,
    /// Where and when each smoke screen was laid.
    smoke: Vec<(Vec3, Tick)>,
}

#[derive(Debug, Clone)]
pub struct World {
    stage: Stage,
    rules: Rules,
    now: Tick,
    known: Knowledge,
}

impl World {
    pub fn new(stage: Stage, rules: Rules, coordinator: PeerId) -> Self {
        let known = Knowledge {
            ledger: Ledger::new(coordinator, &stage),
            tanks: Vec::new(),
            round_opened: Tick(0),
            events: Vec::new(),
            event_ids: HashSet::new(),
            waiting_rulings: BTreeMap::new(),
            marks: Arc::default(),
            smoke: Vec::new(),
        };
        Self { stage, rules, now: Tick(0), known }
    }

    /// A match under way, from another peer's ledger, unless that does not fit the stage. It has no
    /// tanks until their owners are heard.
    pub fn resume(stage: Stage, rules: Rules, ledger: Ledger) -> Option<Self> {
        let mut world = Self::new(stage, rules, ledger.coordinator);
        world.known.ledger = ledger;
        world.ledger().is_sound(&world.stage).then_some(world)
    }

    /// Goes on with another map or other specs. Only a world that no other peer shares can.
    pub(crate) fn restage(&mut self, stage: Stage) {
        let known = &mut self.known;
        if !Arc::ptr_eq(&stage.arena, &self.stage.arena) {
            // These all name props, gates and pads by their place in the old map's lists.
            known.ledger.fixtures = Fixtures::new(&stage.arena);
            known.events.clear();
            known.event_ids.clear();
            // One that now stands in a wall, in deep water or off the map starts again.
            known.tanks.retain(|tank| stage.arena.can_stand_at(tank.at()));
        }
        for tank in &mut known.tanks {
            let most = stage.specs.tank(tank.state.class).health;
            let state = TankState { health: tank.state.health.min(most), ..tank.state };
            tank.update(state, &stage);
        }
        self.stage = stage;
    }

    /// Moves the clock on, and forgets the events that are too old to show.
    pub fn advance_to(&mut self, now: Tick) {
        self.now = now;
        if now.is_turn(0, 30) {
            let Knowledge { events, event_ids, smoke, .. } = &mut self.known;
            for old in events.extract_if(.., |event| now.seconds_since(event.tick) > EVENT_MEMORY_S)
            {
                event_ids.remove(&old.id);
            }
            smoke.retain(|&(_, laid)| now.seconds_since(laid) <= EVENT_MEMORY_S);
        }
    }

    /// Facts may come in any order, and any number of times.
    pub fn apply(&mut self, fact: &Fact) {
        match fact {
            Fact::State(state) => self.apply_state(state),
            Fact::Sight(sight) => self.apply_sight(sight),
            Fact::Event(event @ Event { what: What::Ruled { index, .. }, .. }) => {
                self.apply_ruling(*index, event)
            }
            Fact::Event(event) => self.remember(event),
        }
    }

    fn apply_state(&mut self, state: &TankState) {
        let Knowledge { ledger, tanks, .. } = &mut self.known;
        let Some(seat) =
            ledger.seat(state.id).filter(|seat| seat.present && seat.epoch <= state.epoch)
        else {
            return;
        };
        let order = |state: &TankState| (state.epoch, state.revision);
        match position_of(tanks, state.id, Tank::id) {
            Ok(known) if order(state) > order(&tanks[known].state) => {
                tanks[known].update(*state, &self.stage)
            }
            Ok(_) => {}
            Err(gap) => tanks.insert(gap, Tank::new(*state, seat.side(), &self.stage)),
        }
    }

    fn apply_sight(&mut self, sight: &Sight) {
        let tanks = &mut self.known.tanks;
        let Ok(spotter) = position_of(tanks, sight.tank, Tank::id) else { return };
        let spotter = &mut tanks[spotter];
        if sight.tick <= spotter.sight.tick || sight.tick < spotter.state.timers.spawned {
            return;
        }
        spotter.sight.clone_from(sight);
        let side = spotter.side;
        for &id in &sight.seen {
            if let Ok(seen) = position_of(tanks, id, Tank::id) {
                tanks[seen].note_sighting(side, sight.tick);
            }
        }
    }

    fn apply_ruling(&mut self, index: u32, event: &Event) {
        if index
            .checked_sub(self.known.ledger.length)
            .is_some_and(|ahead| ahead < MOST_WAITING_RULINGS)
        {
            self.known.waiting_rulings.entry(index).or_insert_with(|| event.clone());
        }
        while let Some(event) = self.known.waiting_rulings.remove(&self.known.ledger.length) {
            let What::Ruled { ruling, .. } = &event.what else { continue };
            self.known.ledger.apply(ruling, event.tick, &self.stage, self.rules.mode);
            match *ruling {
                Ruling::Unseated { tank } => self.known.tanks.retain(|each| each.id() != tank),
                Ruling::PhaseChanged(Phase::Countdown { .. }) => {
                    self.known.round_opened = event.tick;
                    self.known.marks = Arc::default();
                    self.known.smoke.clear();
                }
                _ => {}
            }
            self.remember(&event);
        }
    }

    fn remember(&mut self, event: &Event) {
        let known = &mut self.known;
        if self.now.seconds_since(event.tick) > EVENT_MEMORY_S || !known.event_ids.insert(event.id)
        {
            return;
        }
        known.events.push(event.clone());
        if let What::AbilityUsed { ability: Ability::Smoke, .. } = event.what {
            known.smoke.push((event.at, event.tick));
        }
        let Some(mark) = Mark::left_by(event) else { return };
        let marks = Arc::make_mut(&mut known.marks);
        if marks.len() == MOST_MARKS {
            marks.remove(0);
        }
        marks.push(mark);
    }
}

/// Questions.
impl World {
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    pub fn arena(&self) -> &Arena {
        &self.stage.arena
    }

    pub fn specs(&self) -> &Specs {
        &self.stage.specs
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn now(&self) -> Tick {
        self.now
    }

    pub fn knowledge(&self) -> &Knowledge {
        &self.known
    }

    pub fn ledger(&self) -> &Ledger {
        &self.known.ledger
    }

    /// Living tanks and wrecks.
    pub fn tanks(&self) -> &[Tank] {
        &self.known.tanks
    }

    pub fn tank(&self, id: TankId) -> Option<&Tank> {
        Some(&self.known.tanks[position_of(&self.known.tanks, id, Tank::id).ok()?])
    }

    /// This round's, from the last [`EVENT_MEMORY_S`], in the order that they were heard.
    pub fn events(&self) -> impl DoubleEndedIterator<Item = &Event> {
        self.known.events.iter().filter(|event| event.tick >= self.known.round_opened)
    }

    pub(crate) fn remembers(&self, id: EventId) -> bool {
        self.known.event_ids.contains(&id)
    }

    /// The next entry of the log as an event. Its id and place follow from the world that it applies
    /// to, so they need not be sent.
    pub(crate) fn next_ruling(&self, tick: Tick, ruling: Ruling) -> Event {
        let (arena, index) = (self.arena(), self.ledger().length);
        let ground = |at: Option<Vec2>| at.map(|at| arena.terrain.ground(at));
        let at = match ruling {
            Ruling::Scored(score) => self.tank(score.victim).map(|victim| victim.pose.position),
            Ruling::PointChanged { point, .. } => ground(arena.sites.points.get(point).copied()),
            Ruling::FlagChanged { team, .. } => ground(Some(self.flag_at(team))),
            Ruling::PadTaken { pad, .. } => ground(arena.sites.pads.get(pad).map(|pad| pad.at)),
            Ruling::GateMoved { gate, .. } => arena.gates.get(gate).map(|gate| gate.position),
            Ruling::PropBroken { prop, .. } => arena.props.get(prop).map(|prop| prop.position),
            _ => None,
        };
        let id = EventId { peer: PeerId::LOG, sequence: index };
        Event { id, tick, at: at.unwrap_or_default(), what: What::Ruled { index, ruling } }
    }

    pub(crate) fn marks(&self) -> &Arc<Vec<Mark>> {
        &self.known.marks
    }

    pub fn living(&self, id: TankId) -> Option<&Tank> {
        self.tank(id).filter(|tank| tank.state.is_alive())
    }

    pub(crate) fn living_enemies(&self, side: Side) -> impl Iterator<Item = &Tank> {
        self.tanks().iter().filter(move |tank| tank.side != side && tank.state.is_alive())
    }

    pub(crate) fn spec_of(&self, tank: &Tank) -> &TankSpec {
        self.specs().tank(tank.state.class)
    }

    pub(crate) fn scenery(&self) -> Scenery<'_> {
        Scenery {
            arena: self.arena(),
            fixtures: &self.ledger().fixtures,
            time_s: self.now.as_seconds(),
            are_gates_open: false,
        }
    }

    /// The centre and radius of each smoke screen that still hides something.
    pub(crate) fn smoke(&self) -> impl Iterator<Item = (Vec3, f32)> {
        let abilities = &self.specs().abilities;
        let thick =
            self.known.smoke.iter().filter(|(_, laid)| self.now < laid.after(abilities.smoke_s));
        thick.map(|&(at, _)| (at, abilities.smoke_radius_m))
    }

    pub fn is_spotted(&self, tank: &Tank, by: Side) -> bool {
        let spotted_s = self.specs().modes.spotted_s;
        tank.sighting(by).is_some_and(|sighting| self.now.seconds_since(sighting.tick) <= spotted_s)
    }

    pub(crate) fn flag_at(&self, team: Team) -> Vec2 {
        let home = self.arena().sites.flags[team as usize];
        match self.ledger().flags[team as usize] {
            FlagState::Home => home,
            FlagState::Carried { tank, .. } => self.tank(tank).map_or(home, Tank::at),
            FlagState::Dropped { at, .. } => at,
        }
    }

    pub fn carries_flag(&self, id: TankId) -> bool {
        self.ledger()
            .flags
            .iter()
            .any(|flag| matches!(*flag, FlagState::Carried { tank, .. } if tank == id))
    }
}

/// A binary search, with a short cut for the usual case that nobody has left.
fn position_of<T>(sorted: &[T], id: TankId, id_of: impl Fn(&T) -> TankId) -> Result<usize, usize> {
    match sorted.get(id.0 as usize) {
        Some(item) if id_of(item) == id => Ok(id.0 as usize),
        _ => sorted.binary_search_by_key(&id, id_of),
    }
}
