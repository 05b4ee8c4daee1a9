//! Judges a tank's states: its speed, its health and its returns.

use std::collections::HashMap;

use content::Specs;
use sim::{TICK_S, TankId, TankState, Tick};

use super::verify::{Findings, Offence};

/// Going downhill, and rounding.
const SPEED_SLACK: f32 = 1.15;
/// Being shoved moves a tank faster than its engine does. The allowance is earned back only by
/// driving below top speed, so it cannot be spent again and again.
const SHOVE_ALLOWANCE_M: f32 = 12.0;

#[derive(Default)]
pub(super) struct Driving {
    overdrawn_m: HashMap<TankId, f32>,
}

impl Driving {
    /// `last` is the state just before, if that is exact too.
    pub(super) fn judge(
        &mut self,
        last: Option<&TankState>,
        state: &TankState,
        specs: &Specs,
        findings: &mut Findings,
    ) {
        let mut report = |offence, deed| findings.add(state.tick, state.id, offence, deed);
        let (spec, class) = (specs.tank(state.class), state.class.id());
        if state.health > spec.health {
            let deed =
                format!("has {} health, and a {class} has at most {}", state.health, spec.health);
            report(Offence::Health, deed);
        }
        let overdrawn_m = self.overdrawn_m.remove(&state.id).unwrap_or_default();
        let Some(last) = last else { return };
        if last.life != state.life {
            let waited_s = state.tick.seconds_since(last.timers.destroyed.unwrap_or(state.tick));
            let least_s = specs.modes.respawn_s;
            if waited_s < least_s - 2.0 * TICK_S {
                report(
                    Offence::Respawn,
                    format!("comes back after {waited_s:.1} s, and the wait is {least_s} s"),
                );
            }
            return;
        }
        if !last.is_alive() && state.is_alive() {
            report(Offence::Respawn, "comes back to life where it was destroyed".into());
        }
        let (seconds, top_m_s) = (state.tick.seconds_since(last.tick), top_speed_m_s(state, specs));
        let moved_m = state.body.at.distance(last.body.at);
        let overdrawn_m = (overdrawn_m + moved_m - top_m_s * SPEED_SLACK * seconds).max(0.0);
        if overdrawn_m <= SHOVE_ALLOWANCE_M {
            self.overdrawn_m.insert(state.id, overdrawn_m);
        } else if moved_m > SHOVE_ALLOWANCE_M {
            report(Offence::Speed, format!("leaps {moved_m:.0} m in {seconds:.2} s"));
        } else {
            let speed_m_s = moved_m / seconds;
            report(
                Offence::Speed,
                format!("drives at {speed_m_s:.0} m/s, and this {class} can do {top_m_s:.0}"),
            );
        }
    }
}

/// With the bonuses that it has, or has not had time to slow down from.
fn top_speed_m_s(state: &TankState, specs: &Specs) -> f32 {
    let spec = specs.tank(state.class);
    let bonus = |until: Tick, factor: f32| {
        let lingers = until.0 > 0 && state.tick < until.after(spec.to_top_speed_s);
        if lingers { factor.max(1.0) } else { 1.0 }
    };
    let boost = if spec.ability == content::Ability::Boost {
        specs.abilities.boost_speed_factor
    } else {
        1.0
    };
    spec.forward_m_s.max(spec.reverse_m_s)
        * bonus(state.timers.speed_pad_until, specs.pads.speed_factor)
        * bonus(state.timers.ability_until, boost)
}
