//! The score and the clock: countdown, battle, results, and round again.

use content::Class;

use crate::{
    PeerId, Phase, Refusal, Ruling, Score, Side, Team, Tick, World, peer::Voice,
    tank::gun::fastest_reload_s, world::SCORE_MEMORY_S,
};

const CLOCK_SLACK_S: f32 = 1.0;

pub(super) fn countdown(world: &World) -> Phase {
    Phase::Countdown { until: world.now().after(world.specs().modes.countdown_s) }
}

pub(super) fn step(voice: &mut Voice) {
    let world = &voice.world;
    let now = world.now();
    let next = match world.ledger().phase {
        Phase::Countdown { until } if now >= until => {
            Phase::Battle { began: now, until: now.after(world.rules().duration_s) }
        }
        Phase::Battle { began, until } if now >= until || limit_is_reached(world) => {
            Phase::Results {
                winner: leader(world),
                lasted_s: now.seconds_since(began),
                until: now.after(world.specs().modes.results_s),
            }
        }
        Phase::Results { until, .. } if now >= until => countdown(world),
        _ => return,
    };
    voice.rule(Ruling::PhaseChanged(next));
}

pub(crate) fn score(from: PeerId, score: Score, voice: &mut Voice) -> Result<(), Refusal> {
    let world = &voice.world;
    let ledger = world.ledger();
    // The peer that applied the hit answers for it, even if the tank has changed hands since.
    if !ledger.may_speak_for(from, score.victim, world.now()) {
        return Err(Refusal::NotTheirs);
    }
    let [shooter, victim] = [score.shooter, score.victim].map(|tank| ledger.seat(tank));
    let (shooter, victim) = shooter.zip(victim).ok_or(Refusal::Outdated)?;
    let is_ahead = score.fired > world.now().after(CLOCK_SLACK_S);
    if is_ahead || !is_still_to_count(score, world) || limit_is_reached(world) {
        return Err(Refusal::Outdated);
    }
    let most_health = Class::ALL.map(|class| world.specs().tank(class).health).into_iter().max();
    if shooter.side() == victim.side() || Some(score.damage) > most_health {
        return Err(Refusal::Impossible);
    }
    // Each score is sent on to everyone, so none may come faster than any gun fires.
    let reloads_s = Class::ALL.map(|class| fastest_reload_s(class, world.specs()));
    let least_s = reloads_s.into_iter().fold(f32::MAX, f32::min);
    if ledger.has_counted_near(score.shooter, score.fired, Tick(0).after(least_s / 2.0).0) {
        return Err(Refusal::Outdated);
    }
    voice.rule(Ruling::Scored(score));
    Ok(())
}

pub(crate) fn is_still_to_count(score: Score, world: &World) -> bool {
    let ledger = world.ledger();
    matches!(ledger.phase, Phase::Battle { began, .. } if score.fired.after(CLOCK_SLACK_S) >= began)
        && world.now().seconds_since(score.fired) < SCORE_MEMORY_S
        && !ledger.has_counted(score.shooter, score.fired)
}

/// Each side with its score.
fn standings(world: &World) -> impl Iterator<Item = (Side, u32)> {
    let (ledger, has_teams) = (world.ledger(), world.rules().mode.has_teams());
    let teams = Team::BOTH.map(|team| (Side::Team(team), ledger.team_scores[team as usize]));
    let loners = if has_teams { &[] } else { ledger.seats() };
    teams
        .into_iter()
        .filter(move |_| has_teams)
        .chain(loners.iter().map(|seat| (seat.side(), seat.tally.kills)))
}

fn limit_is_reached(world: &World) -> bool {
    world.rules().score_limit.is_some_and(|limit| standings(world).any(|(_, score)| score >= limit))
}

fn leader(world: &World) -> Option<Side> {
    let best = standings(world).map(|(_, score)| score).max()?;
    let mut leaders = standings(world).filter(|&(_, score)| score == best).map(|(side, _)| side);
    leaders.next().filter(|_| leaders.next().is_none())
}
