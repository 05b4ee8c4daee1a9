//! What an owner tells another peer about a tank, in place of sixty whole states a second.

use content::Class;
use glam::Vec2;

use crate::{Drive, TankId, TankState, Tick, Timers};

/// How far ahead guidance looks.
pub(crate) const GUIDANCE_S: f32 = 1.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Report {
    pub tank: TankId,
    pub motion: Motion,
    /// Left out while the listener is sure to have them.
    pub vitals: Option<Vitals>,
    /// Given to a listener that will hear nothing more for about a second.
    pub guidance: Option<Guidance>,
}

/// Enough for the driving model to carry a tank on from one tick.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Motion {
    pub tick: Tick,
    /// The tank's life, modulo [`Motion::LIVES`], so that a new one is not taken for a leap.
    pub life: u32,
    pub at: Vec2,
    pub yaw: f32,
    pub speed_m_s: f32,
    pub turn_rad_s: f32,
    pub drive: Drive,
    pub turret_yaw: f32,
    pub gun_pitch: f32,
}

impl Motion {
    pub const LIVES: u32 = 4;
}

/// The part of a tank's state that changes only when something happens to it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Vitals {
    pub round: u32,
    pub life: u32,
    pub class: Class,
    pub health: u32,
    pub timers: Timers,
    pub last_pickup: Option<u32>,
}

/// A prediction of the next second.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Guidance {
    /// From where the tank is to where it will be.
    pub travel: Vec2,
    pub target: Option<TankId>,
    pub shots_per_s: f32,
}

impl TankState {
    pub fn motion(&self) -> Motion {
        Motion {
            tick: self.tick,
            life: self.life % Motion::LIVES,
            at: self.body.at,
            yaw: self.body.yaw,
            speed_m_s: self.body.speed_m_s,
            turn_rad_s: self.body.turn_rad_s,
            drive: self.drive,
            turret_yaw: self.turret_yaw,
            gun_pitch: self.gun_pitch,
        }
    }

    pub fn vitals(&self) -> Vitals {
        let Self { round, life, class, health, timers, last_pickup, .. } = *self;
        Vitals { round, life, class, health, timers, last_pickup }
    }

    pub(crate) fn with_vitals(self, vitals: Vitals) -> Self {
        let Vitals { round, life, class, health, timers, last_pickup } = vitals;
        Self { round, life, class, health, timers, last_pickup, ..self }
    }
}
