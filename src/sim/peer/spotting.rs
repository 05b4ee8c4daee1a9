//! What a tank can see.

use glam::Vec3;

use crate::{Sight, Tank, TankId, World, contact::passes_within, crowd::Crowd};

/// An engine this close is heard, whatever hides it.
const ALWAYS_NOTICED_M: f32 = 15.0;

/// `None` when there is nothing new to say: it saw nobody last time either.
pub(super) fn look(id: TankId, world: &World, crowd: &Crowd) -> Option<Sight> {
    let me = world.tank(id)?;
    let (eye, range_m) = (me.pose.eye(world.spec_of(me)), world.spec_of(me).spots_at_m);
    let mut seen: Vec<(f32, TankId)> = crowd
        .near(world, me.at(), range_m)
        .filter(|other| other.side != me.side && other.state.is_alive())
        .map(|other| (other.at().distance(me.at()), other))
        .filter(|&(distance_m, other)| {
            distance_m < ALWAYS_NOTICED_M || distance_m <= range_m && is_visible(eye, other, world)
        })
        .map(|(distance_m, other)| (distance_m, other.id()))
        .collect();
    seen.sort_by(|a, b| a.0.total_cmp(&b.0));
    let seen: Vec<TankId> = seen.into_iter().map(|(_, id)| id).collect();
    (!seen.is_empty() || !me.sight().seen.is_empty()).then_some(Sight {
        tank: id,
        tick: world.now(),
        seen,
    })
}

/// Whether any of a tank's turret shows from `eye`.
pub(crate) fn is_visible(eye: Vec3, tank: &Tank, world: &World) -> bool {
    let spec = world.spec_of(tank);
    let top = tank.pose.turret_centre(spec) + Vec3::Y * spec.turret.height_m * 0.35;
    let in_smoke = world.smoke().any(|(at, radius_m)| passes_within([eye, top], at, radius_m));
    !in_smoke && world.scenery().is_clear(eye, top)
}
