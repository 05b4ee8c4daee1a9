//! Which one-shot each happening asks for.

use content::{Ability, Class, PadKind, PropKind};
use glam::Vec3;
use sim::{
    Event, EventId, FlagChange, Frame, Phase, Ruling, Side, Stage, Surface, TankId, Team, Tick,
    What,
};

use crate::{
    ids::*,
    place::{Ears, Place},
};

/// News older than this is no longer worth a sound. A distant peer reports about once a second.
pub(crate) const LATEST_S: f64 = 3.0;
/// A round opens with a cut, which would mute the first pip if it came on the very tick.
const PIPS_LAG_S: f64 = 0.1;
const MOST_PIPS: u32 = 5;
/// The recipe peaks this long after it starts.
const FLY_BY_LEADS_S: f32 = 0.14;
const FLY_BY_WITHIN_M: f32 = 22.0;
/// Where a shell passes depends on where the camera is now, so an old one is let go.
const FLY_BY_LATEST_S: f32 = 0.25;

const EXPLOSION_REACH_M: f32 = 40.0;
const GUN_REACH_M: f32 = 28.0;
const IMPACT_REACH_M: f32 = 22.0;
const NEARBY_REACH_M: f32 = 16.0;
const FLY_BY_REACH_M: f32 = 8.0;

/// What tells one cue from another in every frame that has it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Cause {
    Event(EventId),
    /// A second sound for the same event.
    Confirmation(EventId),
    FlyBy(EventId),
    Reloaded(Tick),
    Pip(u32),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Cue {
    pub cause: Cause,
    pub time_s: f64,
    pub sound: &'static str,
    pub place: Place,
}

impl Cue {
    /// Picks the take and the pitch.
    pub(crate) fn seed(&self) -> u64 {
        match self.cause {
            Cause::Event(id) | Cause::Confirmation(id) | Cause::FlyBy(id) => id.seed(),
            Cause::Reloaded(tick) => tick.0.into(),
            Cause::Pip(_) => 0,
        }
    }
}

pub(crate) fn of(frame: &Frame, stage: &Stage, ears: Ears) -> Vec<Cue> {
    let is_recent = |time_s: f64| (0.0..=LATEST_S).contains(&(frame.time_s - time_s));
    let mut cues = Vec::new();
    for event in frame.events.iter().filter(|event| is_recent(event.tick.as_seconds())) {
        let time_s = event.tick.as_seconds();
        if let Some((sound, place)) = answer(event, frame, stage) {
            let time_s = if sound == START { time_s + PIPS_LAG_S } else { time_s };
            cues.push(Cue { cause: Cause::Event(event.id), time_s, sound, place });
        }
        if let Some(sound) = confirmation(event, frame) {
            cues.push(Cue {
                cause: Cause::Confirmation(event.id),
                time_s,
                sound,
                place: Place::Head,
            });
        }
    }
    cues.extend(fly_bys(frame, ears).chain(reloaded(frame)).chain(pips(frame, stage)));
    cues.retain(|cue| is_recent(cue.time_s));
    cues
}

fn answer(event: &Event, frame: &Frame, stage: &Stage) -> Option<(&'static str, Place)> {
    let is_viewer = |tank: TankId| frame.viewer == Some(tank);
    let here = |reach_m: f32, is_own: bool| Place::World { at: event.at, reach_m, is_own };
    Some(match event.what {
        What::Fired { tank, .. } => {
            let gun = match frame.tank(tank).map(|tank| tank.class).unwrap_or_default() {
                Class::Scout => GUN_SCOUT,
                Class::Striker => GUN_STRIKER,
                Class::Bulwark => GUN_BULWARK,
            };
            (gun, here(GUN_REACH_M, is_viewer(tank)))
        }
        What::Ricocheted { off, .. } => (RICOCHET, here(GUN_REACH_M, is_viewer(off))),
        What::Landed { surface, .. } => {
            let (sound, is_own) = match surface {
                Surface::Ground => (IMPACT_GROUND, false),
                Surface::Water => (IMPACT_WATER, false),
                Surface::Solid => (IMPACT_STONE, false),
                Surface::Breakable(_) => (IMPACT_WOOD, false),
                Surface::Tank(tank) => (IMPACT_ARMOUR, is_viewer(tank)),
            };
            (sound, here(IMPACT_REACH_M, is_own))
        }
        What::Hit(hit) if is_viewer(hit.victim) => (HIT_TAKEN, here(IMPACT_REACH_M, true)),
        What::Hit(_) => return None,
        What::Destroyed { victim, .. } => (EXPLOSION, here(EXPLOSION_REACH_M, is_viewer(victim))),
        // Everybody arrives at once when a round opens.
        What::Spawned { tank }
            if !is_viewer(tank) && !matches!(frame.phase, Phase::Battle { .. }) =>
        {
            return None;
        }
        What::Spawned { tank } => (SPAWN, here(NEARBY_REACH_M, is_viewer(tank))),
        What::AbilityUsed { tank, ability } => {
            let sound = match ability {
                Ability::Boost => ABILITY_BOOST,
                Ability::Smoke => ABILITY_SMOKE,
                Ability::Harden => ABILITY_HARDEN,
            };
            (sound, here(NEARBY_REACH_M, is_viewer(tank)))
        }
        What::Pinged { .. } => (PING, Place::Head),
        What::Ruled { ref ruling, .. } => return answer_ruling(ruling, frame, stage),
    })
}

fn answer_ruling(ruling: &Ruling, frame: &Frame, stage: &Stage) -> Option<(&'static str, Place)> {
    let (arena, side) = (&stage.arena, frame.viewer().map(|viewer| viewer.side));
    let near = |at: Vec3, is_own: bool| Place::World { at, reach_m: NEARBY_REACH_M, is_own };
    // Someone who is only watching has no bad news.
    let is_good_if = |gainer: Option<Side>| side.is_none() || side == gainer;
    Some(match *ruling {
        Ruling::PhaseChanged(Phase::Battle { .. }) => (START, Place::Head),
        Ruling::PhaseChanged(Phase::Results { winner, .. }) => {
            (if is_good_if(winner) { VICTORY } else { DEFEAT }, Place::Head)
        }
        Ruling::FlagChanged { team, change, .. } => {
            let (gainer, [good, bad]) = match change {
                FlagChange::Taken => (team.other(), [FLAG_GOOD, FLAG_BAD]),
                FlagChange::Dropped | FlagChange::Returned => (team, [FLAG_GOOD, FLAG_BAD]),
                FlagChange::Captured => (team.other(), [CAPTURE_GOOD, CAPTURE_BAD]),
            };
            (if is_good_if(Some(Side::Team(gainer))) { good } else { bad }, Place::Head)
        }
        Ruling::PadTaken { pad, tank, .. } => {
            let pad = arena.sites.pads.get(pad)?;
            let sound = match pad.kind {
                PadKind::Repair => PICKUP_REPAIR,
                PadKind::Speed => PICKUP_SPEED,
                PadKind::Reload => PICKUP_RELOAD,
            };
            (sound, near(arena.terrain.ground(pad.at), frame.viewer == Some(tank)))
        }
        Ruling::GateMoved { gate, .. } => (GATE, near(arena.gates.get(gate)?.position, false)),
        Ruling::PropBroken { prop, .. } => {
            let prop = arena.props.get(prop)?;
            let sound = match prop.kind {
                PropKind::Tree | PropKind::Pine => TREE_FALL,
                PropKind::Crate => CRATE_BREAK,
                _ => FENCE_BREAK,
            };
            (sound, near(prop.position, false))
        }
        _ => return None,
    })
}

/// Tells the viewer at once that a shot told, however far away it struck.
fn confirmation(event: &Event, frame: &Frame) -> Option<&'static str> {
    match event.what {
        What::Hit(hit) if frame.viewer == Some(hit.shooter) => Some(HIT_CONFIRMED),
        What::Destroyed { killer, .. } if frame.viewer == Some(killer) => Some(KILL_CONFIRMED),
        _ => None,
    }
}

/// The stinger for a point that has changed hands, heard by a member of `team`.
pub(crate) fn point_stinger(
    [was, is]: [Option<Team>; 2],
    team: Option<Team>,
) -> Option<&'static str> {
    match is {
        _ if was == is => None,
        Some(_) if team.is_none() || is == team => Some(POINT_GOOD),
        Some(_) => Some(POINT_BAD),
        None => (was == team).then_some(POINT_BAD),
    }
}

fn fly_bys(frame: &Frame, ears: Ears) -> impl Iterator<Item = Cue> {
    frame.shells().filter(|shell| frame.viewer != Some(shell.shooter)).filter_map(move |shell| {
        let (origin, velocity) = (shell.trajectory.origin, shell.trajectory.velocity);
        let nearest_s = (ears.position - origin).dot(velocity) / velocity.length_squared();
        let at = shell.trajectory.position(nearest_s);
        let since_s = shell.age_s - (nearest_s - FLY_BY_LEADS_S);
        let passes = nearest_s > FLY_BY_LEADS_S
            && shell.landed_s.is_none_or(|landed_s| landed_s > nearest_s)
            && at.distance(ears.position) < FLY_BY_WITHIN_M;
        (passes && since_s < FLY_BY_LATEST_S).then_some(Cue {
            cause: Cause::FlyBy(shell.flight),
            time_s: frame.time_s - f64::from(since_s),
            sound: FLY_BY,
            place: Place::World { at, reach_m: FLY_BY_REACH_M, is_own: false },
        })
    })
}

fn reloaded(frame: &Frame) -> Option<Cue> {
    let viewer = frame.viewer().filter(|viewer| viewer.is_alive())?;
    viewer.timers.fired?;
    let tick = viewer.timers.reloaded_at;
    let place = Place::World { at: viewer.pose.position, reach_m: NEARBY_REACH_M, is_own: true };
    Some(Cue { cause: Cause::Reloaded(tick), time_s: tick.as_seconds(), sound: RELOADED, place })
}

fn pips(frame: &Frame, stage: &Stage) -> impl Iterator<Item = Cue> {
    let (count, until_s) = match frame.phase {
        Phase::Countdown { until } => (stage.specs.modes.countdown_s as u32, until.as_seconds()),
        _ => (0, 0.0),
    };
    (1..=count.min(MOST_PIPS)).map(move |left| Cue {
        cause: Cause::Pip(left),
        time_s: until_s - f64::from(left) + PIPS_LAG_S,
        sound: COUNTDOWN,
        place: Place::Head,
    })
}
