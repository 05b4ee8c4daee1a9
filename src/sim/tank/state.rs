//! All that a tank's owner says about it, and all that a pilot says to it.

use content::{Ability, Class, PadKind, Specs};
use glam::Vec3;

use super::{Body, Drive};
use crate::{TankId, Tick};

/// What a player or a bot wants of a tank for one step.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Controls {
    pub drive: Drive,
    /// Where the shell should land. `None` leaves the gun as it is.
    pub aim: Option<Vec3>,
    pub fire: bool,
    pub ability: bool,
    /// Marks `aim` for the team.
    pub ping: bool,
    /// The class to come back as, after the next death or in the next round.
    pub next_class: Option<Class>,
}

/// Complete in itself: a new owner carries on from the last one that it heard.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TankState {
    pub id: TankId,
    /// Counts changes of owner. With `revision`, it orders the states of one tank.
    pub epoch: u32,
    pub revision: u32,
    pub tick: Tick,
    pub round: u32,
    /// Counts spawns, so that a shell meant for one life cannot hurt the next.
    pub life: u32,
    pub class: Class,
    pub health: u32,
    pub body: Body,
    /// What its pilot last asked of the tracks.
    pub drive: Drive,
    /// Measured from the hull, as the gun's pitch is.
    pub turret_yaw: f32,
    pub gun_pitch: f32,
    pub spread_deg: f32,
    pub timers: Timers,
    /// The place in the coordinator's log of the last pad whose effect has been applied.
    pub last_pickup: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Timers {
    pub spawned: Tick,
    pub destroyed: Option<Tick>,
    pub protected_until: Tick,
    pub fired: Option<Tick>,
    pub reloaded_at: Tick,
    pub ability_until: Tick,
    pub ability_ready_at: Tick,
    pub track_broken_until: Tick,
    pub engine_damaged_until: Tick,
    pub speed_pad_until: Tick,
    pub reload_pad_until: Tick,
}

impl TankState {
    pub fn is_alive(&self) -> bool {
        self.timers.destroyed.is_none()
    }

    pub(crate) fn is_using(&self, ability: Ability, specs: &Specs, now: Tick) -> bool {
        specs.tank(self.class).ability == ability && now < self.timers.ability_until
    }

    /// What damage and bonuses together do to speed and acceleration.
    pub(crate) fn mobility(&self, specs: &Specs, now: Tick) -> f32 {
        let timers = &self.timers;
        [
            (now < timers.track_broken_until, specs.armour.track_speed_factor),
            (now < timers.engine_damaged_until, specs.armour.engine_power_factor),
            (now < timers.speed_pad_until, specs.pads.speed_factor),
            (self.is_using(Ability::Boost, specs, now), specs.abilities.boost_speed_factor),
        ]
        .into_iter()
        .filter_map(|(applies, factor)| applies.then_some(factor))
        .product()
    }

    pub(crate) fn collect(&mut self, pad: PadKind, specs: &Specs, now: Tick) {
        match pad {
            PadKind::Repair => {
                let full = specs.tank(self.class).health;
                self.health =
                    full.min(self.health + (full as f32 * specs.pads.repair_share) as u32);
                self.timers.track_broken_until = now;
                self.timers.engine_damaged_until = now;
            }
            PadKind::Speed => self.timers.speed_pad_until = now.after(specs.pads.speed_s),
            PadKind::Reload => self.timers.reload_pad_until = now.after(specs.pads.reload_s),
        }
    }
}
