//! Refuses what no honest owner could report.

use glam::Vec3Swizzles;

use crate::{
    Event, Motion, Refusal, Surface, TICK_S, TankId, TankState, Tick, Vitals, What, World,
    message::require, tank::gun::fastest_reload_s,
};

/// Clocks slew, and a joiner's starts out rough.
const CLOCK_SLACK_S: f32 = 1.5;
/// Going downhill.
const SPEED_SLACK: f32 = 1.15;
/// Being shoved moves a tank faster than its engine does. The allowance is earned back only by
/// driving below top speed, so it cannot be spent again and again.
const SHOVE_ALLOWANCE_M: f32 = 12.0;
const SHOT_FROM_WITHIN_M: f32 = 40.0;
/// Even a tank that a whole team is hitting has fewer.
const MOST_EVENTS_PER_S: u32 = 60;

pub(super) fn top_speed_m_s(vitals: &Vitals, world: &World) -> f32 {
    let specs = world.specs();
    let spec = specs.tank(vitals.class);
    let bonuses = specs.pads.speed_factor * specs.abilities.boost_speed_factor;
    spec.forward_m_s.max(spec.reverse_m_s) * bonuses * SPEED_SLACK
}

pub(super) fn check_alone(motion: &Motion, vitals: &Vitals, world: &World) -> Result<(), Refusal> {
    // Too far ahead is not held against anyone: it may be this peer's clock that is wrong.
    require(motion.tick.seconds_since(world.now()) <= CLOCK_SLACK_S, Refusal::Outdated)?;
    require(motion.speed_m_s.abs() <= top_speed_m_s(vitals, world), Refusal::TooFast)?;
    let is_whole = vitals.health <= world.specs().tank(vitals.class).health
        && (vitals.health == 0) == vitals.timers.destroyed.is_some();
    require(is_whole, Refusal::Impossible)
}

/// What is remembered of a tank under one owner, to judge what it does next.
#[derive(Debug, Default)]
pub(super) struct Record {
    born: Option<Tick>,
    overdrawn_m: f32,
    last_shot: Option<Tick>,
    last_ability: Option<Tick>,
    /// The second, and how many events it has had.
    events: (u32, u32),
}

impl Record {
    pub(super) fn check(
        &mut self,
        last: &Motion,
        known: &TankState,
        motion: &Motion,
        vitals: &Vitals,
        world: &World,
    ) -> Result<(), Refusal> {
        require(motion.tick >= last.tick && vitals.life >= known.life, Refusal::Outdated)?;
        if vitals.life > known.life {
            let lived_s = motion.tick.seconds_since(self.born.unwrap_or(known.timers.spawned));
            let is_new_round = vitals.round > known.round;
            // The log may not have brought the new round here yet.
            require(vitals.round <= world.ledger().round, Refusal::Outdated)?;
            require(is_new_round || lived_s >= world.specs().modes.respawn_s, Refusal::TooFast)?;
            // It was born since the last report, whatever it says.
            let born = Some(vitals.timers.spawned.clamp(last.tick, motion.tick));
            *self = Self { born, ..Self::default() };
            return Ok(());
        }
        // A report from just before the fatal hit can come after the one from just after it.
        require(known.is_alive() || vitals.health == 0, Refusal::Outdated)?;
        require(vitals.class == known.class, Refusal::Impossible)?;
        let could_m = top_speed_m_s(vitals, world) * motion.tick.seconds_since(last.tick);
        let overdrawn_m = (self.overdrawn_m + motion.at.distance(last.at) - could_m).max(0.0);
        require(overdrawn_m <= SHOVE_ALLOWANCE_M, Refusal::TooFast)?;
        self.overdrawn_m = overdrawn_m;
        Ok(())
    }

    pub(super) fn check_event(
        &mut self,
        tank: TankId,
        last: &Motion,
        event: &Event,
        world: &World,
    ) -> Result<(), Refusal> {
        require(event.what.author() == Some(tank), Refusal::NotTheirs)?;
        require(event.tick.seconds_since(world.now()) <= CLOCK_SLACK_S, Refusal::Outdated)?;
        let second = world.now().as_seconds() as u32;
        self.events = (second, if self.events.0 == second { self.events.1 + 1 } else { 1 });
        require(self.events.1 <= MOST_EVENTS_PER_S, Refusal::TooSoon)?;

        let (specs, state) = (world.specs(), world.tank(tank).ok_or(Refusal::Outdated)?.state);
        let (earlier, least_s) = match event.what {
            // What it did in an earlier life is too old to judge, or to show.
            What::Fired { .. } | What::AbilityUsed { .. } if event.tick < state.timers.spawned => {
                return Err(Refusal::Outdated);
            }
            What::Fired { .. } => {
                require(last.tick >= event.tick, Refusal::Outdated)?;
                let drift_m =
                    top_speed_m_s(&state.vitals(), world) * last.tick.seconds_since(event.tick);
                let from_m = event.at.xz().distance(last.at);
                require(from_m <= SHOT_FROM_WITHIN_M + drift_m, Refusal::TooFar)?;
                (&mut self.last_shot, fastest_reload_s(state.class, specs))
            }
            What::AbilityUsed { .. } => (&mut self.last_ability, specs.abilities.cooldown_s),
            What::Landed { surface: Surface::Breakable(prop), .. } => {
                return require(prop < world.arena().props.len(), Refusal::Impossible);
            }
            _ => return Ok(()),
        };
        let gap_s = earlier.map_or(f32::MAX, |earlier| event.tick.seconds_since(earlier).abs());
        require(gap_s >= least_s - TICK_S, Refusal::TooSoon)?;
        *earlier = Some(event.tick).max(*earlier);
        Ok(())
    }
}
