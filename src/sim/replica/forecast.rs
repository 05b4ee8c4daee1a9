//! The owner's side of guidance: what one of its tanks is about to do.

use glam::Vec3Swizzles;

use super::reckoning;
use crate::{Guidance, TICK_S, Tank, What, World, bots::Bot, report::GUIDANCE_S};

const AIMS_WITHIN_DEG: f32 = 10.0;
const AIMS_WITHIN_M: f32 = 300.0;
/// Shooting is judged over this many reloads.
const RECENT_RELOADS: f32 = 2.0;

/// A bot's route says where it is going. Of a player, all that is known is the keys that are down.
pub(crate) fn forecast(tank: &Tank, bot: Option<&Bot>, world: &World) -> Guidance {
    let state = &tank.state;
    if !state.is_alive() {
        return Guidance::default();
    }
    let mut body = state.body;
    let mut intent = bot.filter(|_| world.ledger().is_battle()).and_then(|bot| bot.rehearse(tank));
    for ahead in 1..=(GUIDANCE_S / TICK_S).round() as u32 {
        let held = reckoning::held(state.drive, ahead as f32 * TICK_S);
        let drive = intent.as_mut().map_or(held, |intent| intent(&body));
        reckoning::step(&mut body, drive, state.tick + ahead, state, world, None);
    }

    let gun = tank.pose.gun_direction().xz().normalize_or_zero();
    let aimed_at = world.living_enemies(tank.side).filter_map(|enemy| {
        let (toward, distance_m) = (enemy.at() - tank.at()).normalize_and_length();
        let is_ahead = toward.dot(gun) > AIMS_WITHIN_DEG.to_radians().cos();
        // Of two in line, the nearer is the likelier.
        let doubt = (toward.perp_dot(gun).abs() + 0.03) * (distance_m + 50.0);
        (is_ahead && distance_m < AIMS_WITHIN_M).then_some((doubt, enemy.id()))
    });
    let target = aimed_at.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id);

    let recent_s = (world.spec_of(tank).reload_s * RECENT_RELOADS).min(crate::EVENT_MEMORY_S);
    let shots = world.events().filter(|event| {
        matches!(event.what, What::Fired { tank: by, .. } if by == tank.id())
            && world.now().seconds_since(event.tick) < recent_s
    });
    Guidance { travel: body.at - tank.at(), target, shots_per_s: shots.count() as f32 / recent_s }
}
