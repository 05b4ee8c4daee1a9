//! The score and the clock: countdown, battle, results, and round again.

use glam::Vec3;

use crate::{PeerId, Phase, Refusal, Ruling, Score, Side, Team, World, peer::Voice};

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
    voice.rule(Vec3::ZERO, Ruling::PhaseChanged(next));
}

pub(crate) fn score(from: PeerId, score: Score, voice: &mut Voice) -> Result<(), Refusal> {
    let world = &voice.world;
    let ledger = world.ledger();
    // The peer that applied the hit answers for it, even if the tank has changed hands since.
    if score.hit.peer != from {
        return Err(Refusal::NotTheirs);
    }
    let both_are_seated =
        [score.shooter, score.victim].iter().all(|&tank| ledger.seat(tank).is_some());
    let is_current = ledger.is_battle() && ledger.round == score.round && !limit_is_reached(world);
    if !both_are_seated || !is_current || ledger.scored.contains(&score.hit) {
        return Err(Refusal::Outdated);
    }
    let at = world.tank(score.victim).map_or(Vec3::ZERO, |victim| victim.pose.position);
    voice.rule(at, Ruling::Scored(score));
    Ok(())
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
