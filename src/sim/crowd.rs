//! Finds the tanks near a place without looking at all of them.

use glam::Vec2;

use crate::{Tank, TankId, World};

/// No tank drives further than this between two sortings.
const DRIFT_M: f32 = 2.0;

/// Every tank, in order from west to east, as of the start of the step.
#[derive(Debug, Default)]
pub(crate) struct Crowd(Vec<(Vec2, TankId)>);

impl Crowd {
    pub(crate) fn refresh(&mut self, world: &World) {
        if self.0.len() != world.tanks().len()
            || self.0.iter().any(|&(_, id)| world.tank(id).is_none())
        {
            self.0 = world.tanks().iter().map(|tank| (tank.at(), tank.id())).collect();
        }
        // Last step's order is nearly right, which makes the sort nearly free.
        for (at, id) in &mut self.0 {
            *at = world.tank(*id).map_or(*at, Tank::at);
        }
        self.0.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
    }

    /// At least the tanks whose centres are within `reach_m`, wrecks included.
    pub(crate) fn near<'a>(
        &'a self,
        world: &'a World,
        at: Vec2,
        reach_m: f32,
    ) -> impl Iterator<Item = &'a Tank> {
        let reach_m = reach_m + DRIFT_M;
        let first = self.0.partition_point(|(place, _)| place.x < at.x - reach_m);
        self.0[first..]
            .iter()
            .take_while(move |(place, _)| place.x <= at.x + reach_m)
            .filter(move |(place, _)| place.distance_squared(at) <= reach_m * reach_m)
            .filter_map(|&(_, id)| world.tank(id))
    }
}
