//! What an owner announces. Applying facts is the only way that a `World` changes.

use std::sync::Arc;

use content::{Ability, Class, Skill};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{
    EventId, FlagState, Module, PeerId, Phase, PointState, Skin, Surface, TankId, TankState, Team,
    Tick, Zone,
};

#[derive(Debug, Clone, PartialEq)]
pub enum Fact {
    State(TankState),
    Sight(Sight),
    Event(Event),
}

/// The enemies that one tank could see when it last looked, nearest first.
#[derive(Debug, Clone, PartialEq)]
pub struct Sight {
    pub tank: TankId,
    pub tick: Tick,
    pub seen: Vec<TankId>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Event {
    pub id: EventId,
    pub tick: Tick,
    pub at: Vec3,
    pub what: What,
}

#[derive(Debug, Clone, PartialEq)]
pub enum What {
    // From the shooter's owner. A *flight* is named by the event that began it.
    Fired {
        tank: TankId,
        velocity: Vec3,
    },
    /// Ends one flight and begins another.
    Ricocheted {
        flight: EventId,
        shooter: TankId,
        off: TankId,
        velocity: Vec3,
    },
    Landed {
        flight: EventId,
        shooter: TankId,
        surface: Surface,
        normal: Vec3,
    },

    // From the owner of the tank that it happened to.
    Hit(Hit),
    Destroyed {
        victim: TankId,
        killer: TankId,
    },
    Spawned {
        tank: TankId,
    },
    AbilityUsed {
        tank: TankId,
        ability: Ability,
    },
    Pinged {
        tank: TankId,
    },

    /// From the coordinator: entry `index` of its log, which every peer applies in order.
    Ruled {
        index: u32,
        ruling: Ruling,
    },
}

impl What {
    /// The tank whose owner announces it. A ruling has none.
    pub fn author(&self) -> Option<TankId> {
        match *self {
            Self::Fired { tank, .. }
            | Self::Ricocheted { shooter: tank, .. }
            | Self::Landed { shooter: tank, .. }
            | Self::Hit(Hit { victim: tank, .. })
            | Self::Destroyed { victim: tank, .. }
            | Self::Spawned { tank }
            | Self::AbilityUsed { tank, .. }
            | Self::Pinged { tank } => Some(tank),
            Self::Ruled { .. } => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hit {
    pub shooter: TankId,
    pub victim: TankId,
    pub fired: Tick,
    /// The way that the shell was travelling.
    pub direction: Vec3,
    pub zone: Zone,
    pub module: Option<Module>,
    pub damage: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Ruling {
    Seated {
        tank: TankId,
        entrant: Entrant,
    },
    Unseated {
        tank: TankId,
    },
    HandedOver {
        tank: TankId,
        owner: PeerId,
        pilot: Pilot,
    },
    CoordinatorChanged {
        peer: PeerId,
    },
    /// A countdown also opens a new round, which clears scores and mends the map.
    PhaseChanged(Phase),
    Scored(Score),
    PointsHeld {
        gained: [u32; 2],
    },
    PointChanged {
        point: usize,
        state: PointState,
    },
    /// `team` is the flag's own. `by` is the tank that moved it, unless it was time that did.
    FlagChanged {
        team: Team,
        change: FlagChange,
        by: Option<TankId>,
        state: FlagState,
    },
    PadTaken {
        pad: usize,
        tank: TankId,
        life: u32,
    },
    GateMoved {
        gate: usize,
        open: bool,
    },
    PropBroken {
        prop: usize,
        falls_toward: Vec2,
    },
    Dressed {
        tank: TankId,
        skin: Option<Skin>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum FlagChange {
    Taken,
    Dropped,
    Returned,
    Captured,
}

/// Someone who is given a seat.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    #[serde(with = "crate::shared")]
    pub name: Arc<str>,
    /// Ignored in free for all. `None` joins the smaller team.
    pub team: Option<Team>,
    pub class: Class,
    pub pilot: Pilot,
    pub owner: PeerId,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pilot {
    Player,
    Bot(Skill),
}

/// What one hit is worth on the scoreboard.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub shooter: TankId,
    /// With the shooter, this names the shot. Each counts once, however often it is reported, by
    /// whom and to whom.
    pub fired: Tick,
    pub victim: TankId,
    pub damage: u32,
    pub killed: bool,
}
