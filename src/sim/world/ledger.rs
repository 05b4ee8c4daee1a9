//! What the coordinator's log adds up to. Every peer keeps it, so any of them can take over.

use std::{cmp::Reverse, collections::BTreeSet, sync::Arc};

use content::PadKind;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{
    Breakage, Entrant, Fixtures, FlagChange, GateState, Mode, PeerId, Pilot, Ruling, Score, Side,
    Skin, Stage, TankId, Team, Tick,
};

/// A shot older than this can no longer score, so the ledger need not remember it.
pub(crate) const SCORE_MEMORY_S: f32 = 60.0;
/// What an owner said just before losing a tank may still be on its way.
const FORMER_OWNER_HEARD_FOR_S: f32 = 10.0;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Phase {
    /// Before the first round.
    Waiting,
    Countdown {
        until: Tick,
    },
    Battle {
        began: Tick,
        until: Tick,
    },
    /// No winner is a draw.
    Results {
        winner: Option<Side>,
        lasted_s: f32,
        until: Tick,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub enum FlagState {
    #[default]
    Home,
    Carried {
        tank: TankId,
        life: u32,
    },
    Dropped {
        at: Vec2,
        returns: Tick,
    },
}

/// A tug of war that moves at a steady rate between two rulings.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct PointState {
    pub owner: Option<Team>,
    pub since: Tick,
    /// At `since`: 1 is wholly blue's, and -1 wholly orange's.
    pub grip: f32,
    pub grip_per_s: f32,
}

impl PointState {
    pub fn grip_at(&self, time_s: f64) -> f32 {
        let elapsed_s = (time_s - self.since.as_seconds()).max(0.0) as f32;
        (self.grip + self.grip_per_s * elapsed_s).clamp(-1.0, 1.0)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Tally {
    pub kills: u32,
    pub deaths: u32,
    pub damage: u32,
    pub captures: u32,
}

impl Tally {
    /// A key that sorts the best first.
    pub fn ranking(self) -> impl Ord {
        Reverse((self.captures, self.kills, self.damage))
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Seat {
    pub id: TankId,
    pub entrant: Entrant,
    /// A seat that is left stays on the scoreboard until the round ends.
    pub present: bool,
    pub epoch: u32,
    pub tally: Tally,
    pub skin: Option<Skin>,
    pub(crate) pickup: Option<Pickup>,
    /// Its last owner but one, and when that gave it up.
    former_owner: Option<(PeerId, Tick)>,
}

impl Seat {
    pub fn side(&self) -> Side {
        self.entrant.team.map_or(Side::Alone(self.id), Side::Team)
    }
}

/// A pad that the coordinator has granted, for the tank's owner to apply.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pickup {
    pub index: u32,
    pub kind: PadKind,
    pub life: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    pub coordinator: PeerId,
    /// From 1; 0 until the first countdown.
    pub round: u32,
    pub phase: Phase,
    /// Both indexed by team.
    pub team_scores: [u32; 2],
    pub flags: [FlagState; 2],
    pub points: [PointState; 3],
    pub fixtures: Fixtures,
    /// The number of rulings applied, and so the index of the next.
    pub(crate) length: u32,
    pub(crate) next_tank: TankId,
    /// The shots of the last [`SCORE_MEMORY_S`] that have been counted, and who fired them.
    scored: BTreeSet<(Tick, TankId)>,
    /// In order of id.
    seats: Vec<Seat>,
}

impl Ledger {
    pub(super) fn new(coordinator: PeerId, stage: &Stage) -> Self {
        Self {
            coordinator,
            round: 0,
            phase: Phase::Waiting,
            team_scores: [0; 2],
            flags: Default::default(),
            points: Default::default(),
            fixtures: Fixtures::new(&stage.arena),
            length: 0,
            next_tank: TankId(0),
            scored: BTreeSet::new(),
            seats: Vec::new(),
        }
    }

    pub fn seats(&self) -> &[Seat] {
        &self.seats
    }

    pub fn seat(&self, id: TankId) -> Option<&Seat> {
        Some(&self.seats[super::position_of(&self.seats, id, |seat| seat.id).ok()?])
    }

    pub fn is_battle(&self) -> bool {
        matches!(self.phase, Phase::Battle { .. })
    }

    pub fn owner_of(&self, id: TankId) -> Option<PeerId> {
        self.seat(id).filter(|seat| seat.present).map(|seat| seat.entrant.owner)
    }

    /// The tank that a peer's player drives.
    pub fn player_of(&self, peer: PeerId) -> Option<TankId> {
        let is_it = |seat: &&Seat| {
            seat.present && seat.entrant.owner == peer && seat.entrant.pilot == Pilot::Player
        };
        self.seats.iter().find(is_it).map(|seat| seat.id)
    }

    /// Whether `peer` owns the tank, or did until a moment ago.
    pub(crate) fn may_speak_for(&self, peer: PeerId, id: TankId, now: Tick) -> bool {
        let former = self.seat(id).and_then(|seat| seat.former_owner);
        self.owner_of(id) == Some(peer)
            || former.is_some_and(|(owner, until)| {
                owner == peer && now < until.after(FORMER_OWNER_HEARD_FOR_S)
            })
    }

    pub(crate) fn has_counted(&self, shooter: TankId, fired: Tick) -> bool {
        self.scored.contains(&(fired, shooter))
    }

    /// Whether another shot of this tank's, within `ticks` either way, has been counted.
    pub(crate) fn has_counted_near(&self, shooter: TankId, fired: Tick, ticks: u32) -> bool {
        let near =
            (Tick(fired.0.saturating_sub(ticks)), TankId(0))..=(fired + ticks, TankId(u32::MAX));
        self.scored.range(near).any(|&(_, by)| by == shooter)
    }

    fn change_seat(&mut self, id: TankId, change: impl FnOnce(&mut Seat)) {
        if let Ok(position) = super::position_of(&self.seats, id, |seat| seat.id) {
            change(&mut self.seats[position]);
        }
    }

    /// A ruling about something that does not exist changes nothing, but still takes its index.
    pub(super) fn apply(&mut self, ruling: &Ruling, tick: Tick, stage: &Stage, mode: Mode) {
        match *ruling {
            Ruling::Seated { tank, ref entrant } if tank == self.next_tank => {
                self.next_tank.0 += 1;
                self.seats.push(Seat {
                    id: tank,
                    entrant: entrant.clone(),
                    present: true,
                    epoch: 0,
                    tally: Tally::default(),
                    skin: None,
                    pickup: None,
                    former_owner: None,
                });
            }
            Ruling::Seated { .. } => {}
            Ruling::Unseated { tank } => self.change_seat(tank, |seat| {
                (seat.present, seat.former_owner) = (false, Some((seat.entrant.owner, tick)));
            }),
            Ruling::HandedOver { tank, owner, pilot } => self.change_seat(tank, |seat| {
                seat.former_owner = Some((seat.entrant.owner, tick));
                (seat.entrant.owner, seat.entrant.pilot) = (owner, pilot);
                seat.epoch += 1;
            }),
            Ruling::Dressed { tank, skin } => self.change_seat(tank, |seat| seat.skin = skin),
            Ruling::CoordinatorChanged { peer } => self.coordinator = peer,
            Ruling::PhaseChanged(phase) => {
                if let Phase::Countdown { .. } = phase {
                    self.open_round(stage);
                }
                self.phase = phase;
            }
            Ruling::Scored(score) => self.count(score, tick, mode),
            Ruling::PointsHeld { gained } => {
                self.team_scores =
                    [0, 1].map(|team| self.team_scores[team].saturating_add(gained[team]));
            }
            Ruling::PointChanged { point, state } => set(&mut self.points, point, state),
            Ruling::FlagChanged { team, change, by, state } => {
                self.flags[team as usize] = state;
                if let (FlagChange::Captured, Some(tank)) = (change, by) {
                    add(&mut self.team_scores[team.other() as usize], 1);
                    self.change_seat(tank, |seat| add(&mut seat.tally.captures, 1));
                }
            }
            Ruling::PadTaken { pad, tank, life } => {
                set(&mut self.fixtures.pads_ready_at, pad, tick.after(stage.specs.pads.refill_s));
                let index = self.length;
                let pickup = stage.arena.sites.pads.get(pad).map(|pad| Pickup {
                    index,
                    kind: pad.kind,
                    life,
                });
                self.change_seat(tank, |seat| seat.pickup = pickup);
            }
            Ruling::GateMoved { gate, open } => {
                set(&mut self.fixtures.gates, gate, GateState { open, since: Some(tick) });
            }
            Ruling::PropBroken { prop, falls_toward } => {
                let broken = Arc::make_mut(&mut self.fixtures.broken);
                set(broken, prop, Some(Breakage { tick, falls_toward }));
            }
        }
        self.length += 1;
    }

    fn open_round(&mut self, stage: &Stage) {
        let staying = self.seats.drain(..).filter(|seat| seat.present);
        *self = Self {
            seats: staying.map(|seat| Seat { tally: Tally::default(), ..seat }).collect(),
            round: self.round + 1,
            length: self.length,
            next_tank: self.next_tank,
            ..Self::new(self.coordinator, stage)
        };
    }

    fn count(&mut self, score: Score, tick: Tick, mode: Mode) {
        while self
            .scored
            .first()
            .is_some_and(|&(fired, _)| tick.seconds_since(fired) > SCORE_MEMORY_S)
        {
            self.scored.pop_first();
        }
        if !self.scored.insert((score.fired, score.shooter)) {
            return;
        }
        let kills = u32::from(score.killed);
        self.change_seat(score.victim, |seat| add(&mut seat.tally.deaths, kills));
        self.change_seat(score.shooter, |seat| {
            add(&mut seat.tally.kills, kills);
            add(&mut seat.tally.damage, score.damage);
        });
        if let (Mode::Tdm, Some(team)) =
            (mode, self.seat(score.shooter).and_then(|seat| seat.entrant.team))
        {
            add(&mut self.team_scores[team as usize], kills);
        }
    }
}

fn add(count: &mut u32, more: u32) {
    *count = count.saturating_add(more);
}

fn set<T>(list: &mut [T], index: usize, value: T) {
    if let Some(slot) = list.get_mut(index) {
        *slot = value;
    }
}
