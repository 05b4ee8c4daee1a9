//! The victim's side of a hit: check the claim, apply it once, and see that it is scored.

use content::Ability;
use glam::Vec3Swizzles;

use super::Voice;
use crate::{
    Claim, Hit, Module, PeerId, Refusal, Request, Score, TICK_S, TICKS_PER_S, Tank, What, World,
    message::require,
    referee,
    tank::gun::{LONGEST_FLIGHT_S, fastest_reload_s},
};

/// What two peers may honestly disagree by, on a slow link.
const CLOCK_SLACK_S: f32 = 0.25;
const DELAY_SLACK_S: f32 = 3.0;
const POSITION_SLACK_M: f32 = 60.0;
const JOLT_PER_DAMAGE: f32 = 0.002;

/// `doubt_m` is how far from its replica the shooter may really be.
pub(super) fn settle(
    from: PeerId,
    claim: &Claim,
    doubt_m: f32,
    voice: &mut Voice,
) -> Result<Score, Refusal> {
    let world = &voice.world;
    let (shooter, victim) = check(from, voice.id, claim, doubt_m, world)?;
    let (specs, now, spec) = (world.specs(), world.now(), world.spec_of(victim));
    let mut state = victim.state;

    let (zone, module) = (claim.plate.zone(spec), claim.plate.module(spec));
    let mut factor = zone.damage_factor(&specs.armour);
    if claim.ricocheted {
        factor *= specs.armour.ricochet_factor;
    }
    if state.is_using(Ability::Harden, specs, now) {
        factor *= specs.abilities.harden_damage_factor;
    }
    let damage = ((world.spec_of(shooter).damage as f32 * factor).round() as u32).min(state.health);
    state.health -= damage;
    match module {
        Some(Module::Track) => {
            state.timers.track_broken_until = now.after(specs.armour.track_repair_s)
        }
        Some(Module::Engine) => {
            state.timers.engine_damaged_until = now.after(specs.armour.engine_repair_s)
        }
        None => {}
    }
    let (at, direction) = claim.plate.placed(&victim.pose, spec);
    state.body.jolt(direction.xz(), (damage as f32 * JOLT_PER_DAMAGE).min(1.0));
    let killed = state.health == 0;
    if killed {
        state.timers.destroyed = Some(now);
        (state.body.speed_m_s, state.body.turn_rad_s) = (0.0, 0.0);
    }

    let centre = victim.pose.hull_centre(spec);
    let Claim { shooter, victim, fired, .. } = *claim;
    voice.announce_state(state);
    voice.announce_event(
        at,
        What::Hit(Hit { shooter, victim, fired, direction, zone, module, damage }),
    );
    if killed {
        voice.announce_event(centre, What::Destroyed { victim, killer: shooter });
    }
    Ok(Score { shooter, fired, victim, damage, killed })
}

fn check<'a>(
    from: PeerId,
    me: PeerId,
    claim: &Claim,
    doubt_m: f32,
    world: &'a World,
) -> Result<(&'a Tank, &'a Tank), Refusal> {
    let ledger = world.ledger();
    require(ledger.owner_of(claim.victim) == Some(me), Refusal::NotMine)?;
    require(ledger.may_speak_for(from, claim.shooter, world.now()), Refusal::NotTheirs)?;
    let shooter = world.tank(claim.shooter).ok_or(Refusal::Outdated)?;
    let victim = world.living(claim.victim).filter(|victim| victim.state.life == claim.life);
    let victim = victim.filter(|_| ledger.is_battle()).ok_or(Refusal::Outdated)?;
    let age_s = world.now().seconds_since(claim.fired);
    // One from the future is not held against its sender: it may be this peer's clock that is wrong.
    require(
        (-CLOCK_SLACK_S..=LONGEST_FLIGHT_S + DELAY_SLACK_S).contains(&age_s),
        Refusal::Outdated,
    )?;
    require(claim.plate.is_possible(world.spec_of(victim)), Refusal::Impossible)?;
    require(shooter.side != victim.side, Refusal::FriendlyFire)?;
    require(world.now() >= victim.state.timers.protected_until, Refusal::Protected)?;

    let gun = world.spec_of(shooter);
    let reach_m = gun.shell_m_s * (age_s + CLOCK_SLACK_S) + POSITION_SLACK_M + doubt_m;
    // A shooter that has come back since is no longer where it fired from.
    let respawned = shooter.state.timers.spawned > claim.fired;
    require(respawned || shooter.at().distance(victim.at()) <= reach_m, Refusal::TooFar)?;

    // Earlier hits are read from the world, so they still count after the victim changes owner.
    let hits = world.events().filter_map(|event| match event.what {
        What::Hit(hit) if hit.shooter == claim.shooter => {
            Some(hit.fired.seconds_since(claim.fired).abs())
        }
        _ => None,
    });
    let nearest_s = hits.fold(f32::MAX, f32::min);
    require(nearest_s > 0.0 && !ledger.has_counted(claim.shooter, claim.fired), Refusal::Outdated)?;
    let least_s = fastest_reload_s(shooter.state.class, world.specs());
    require(nearest_s >= least_s - TICK_S, Refusal::TooSoon)?;
    Ok((shooter, victim))
}

/// Scores that the coordinator's log does not show yet. Sending them again until it does means
/// that none is lost when the coordinator changes.
#[derive(Debug, Default)]
pub(super) struct Scores(Vec<Score>);

impl Scores {
    pub(super) fn send(&mut self, score: Score, voice: &mut Voice) {
        self.0.push(score);
        voice.ask(Request::Score(score));
    }

    pub(super) fn resend(&mut self, voice: &mut Voice) {
        if voice.world.now().is_turn(0, TICKS_PER_S) {
            self.0.retain(|&score| referee::is_still_to_count(score, &voice.world));
            self.0.iter().for_each(|&score| voice.ask(Request::Score(score)));
        }
    }
}
