//! What a world knows of one tank: its latest facts, and what follows from them.

use glam::{Vec2, Vec3};

use crate::{Pose, Side, Sight, Stage, TankId, TankState, Tick};

const TRAIL_LENGTH: usize = 14;
pub const TRAIL_EVERY_TICKS: u32 = 6;

/// Where a tank was a moment ago, for the dust behind it.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct TrailPoint {
    pub tick: Tick,
    pub position: Vec3,
    pub yaw: f32,
    pub speed_m_s: f32,
}

/// In no order.
pub type Trail = [TrailPoint; TRAIL_LENGTH];

/// When and where one side last saw a tank.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Sighting {
    pub by: Side,
    pub tick: Tick,
    pub at: Vec2,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Tank {
    pub state: TankState,
    pub pose: Pose,
    pub side: Side,
    pub(super) sight: Sight,
    pub(crate) trail: Trail,
    sightings: Vec<Sighting>,
}

impl Tank {
    pub(super) fn new(state: TankState, side: Side, stage: &Stage) -> Self {
        Self {
            state,
            pose: Pose::of(&state, stage.specs.tank(state.class), &stage.arena.terrain),
            side,
            sight: Sight { tank: state.id, tick: Tick(0), seen: Vec::new() },
            trail: Trail::default(),
            sightings: Vec::new(),
        }
    }

    pub fn id(&self) -> TankId {
        self.state.id
    }

    pub fn at(&self) -> Vec2 {
        self.state.body.at
    }

    pub fn sight(&self) -> &Sight {
        &self.sight
    }

    pub(super) fn update(&mut self, state: TankState, stage: &Stage) {
        if state.life != self.state.life {
            *self = Self::new(state, self.side, stage);
            return;
        }
        self.pose = Pose::of(&state, stage.specs.tank(state.class), &stage.arena.terrain);
        let period = state.tick.0 / TRAIL_EVERY_TICKS;
        if period != self.state.tick.0 / TRAIL_EVERY_TICKS {
            self.trail[period as usize % TRAIL_LENGTH] = TrailPoint {
                tick: state.tick,
                position: self.pose.position,
                yaw: state.body.yaw,
                speed_m_s: state.body.speed_m_s,
            };
        }
        self.state = state;
    }

    pub(super) fn note_sighting(&mut self, by: Side, tick: Tick) {
        let sighting = Sighting { by, tick, at: self.at() };
        match self.sightings.iter_mut().find(|known| known.by == by) {
            Some(known) if known.tick < tick => *known = sighting,
            None if tick >= self.state.timers.spawned => self.sightings.push(sighting),
            _ => {}
        }
    }

    /// The last time in this life that `side` saw it.
    pub(crate) fn sighting(&self, side: Side) -> Option<Sighting> {
        self.sightings.iter().copied().find(|sighting| sighting.by == side)
    }
}
