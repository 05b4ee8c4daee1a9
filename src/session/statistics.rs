//! Measures a match from outside, as a spectator could. It asks the bots nothing.

use std::collections::HashMap;

use sim::{FlagChange, Phase, Ruling, TankId, Team, Tick, What, World};

/// A living tank that stays this close to one place counts as stuck, whatever it is doing.
const SAME_PLACE_M: f32 = 3.0;

#[derive(Debug, Default)]
pub struct Statistics {
    pub shots: u32,
    pub ricochets: u32,
    /// The distance of each hit.
    pub hit_ranges_m: Vec<f32>,
    pub kills: u32,
    pub captures: u32,
    /// Times that a point went to the team that had not held it last.
    pub points_turned: u32,
    pub pads_taken: u32,
    /// From the start of the battle until someone first spots an enemy.
    pub first_contact_s: Option<f32>,
    pub longest_stall_s: f32,
    last_holders: [Option<Team>; 3],
    resting_places: HashMap<TankId, ([f32; 2], Tick)>,
}

impl Statistics {
    /// Call after every step.
    pub fn watch(&mut self, world: &World) {
        let now = world.now();
        for event in world.events().rev().take_while(|event| event.tick == now) {
            self.count(&event.what, world);
        }
        let Phase::Battle { began, .. } = world.ledger().phase else { return };
        if self.first_contact_s.is_none()
            && world.tanks().iter().any(|tank| !tank.sight().seen.is_empty())
        {
            self.first_contact_s = Some(now.seconds_since(began));
        }
        for tank in world.tanks() {
            let here = (tank.at().to_array(), now);
            let (place, since) = self.resting_places.entry(tank.id()).or_insert(here);
            if !tank.state.is_alive() || tank.at().distance((*place).into()) > SAME_PLACE_M {
                (*place, *since) = here;
            }
            self.longest_stall_s = self.longest_stall_s.max(now.seconds_since(*since));
        }
    }

    fn count(&mut self, what: &What, world: &World) {
        match *what {
            What::Fired { .. } => self.shots += 1,
            What::Ricocheted { .. } => self.ricochets += 1,
            What::Destroyed { .. } => self.kills += 1,
            What::Hit(hit) => {
                let tanks = world.tank(hit.shooter).zip(world.tank(hit.victim));
                self.hit_ranges_m
                    .extend(tanks.map(|(shooter, victim)| shooter.at().distance(victim.at())));
            }
            What::Ruled { ruling: Ruling::PadTaken { .. }, .. } => self.pads_taken += 1,
            What::Ruled {
                ruling: Ruling::FlagChanged { change: FlagChange::Captured, .. },
                ..
            } => self.captures += 1,
            What::Ruled { ruling: Ruling::PointChanged { point, state }, .. } => {
                let last = state.owner.and_then(|owner| self.last_holders[point].replace(owner));
                self.points_turned += u32::from(last.is_some() && last != state.owner);
            }
            _ => {}
        }
    }
}
