//! Control: the team with more tanks on a point pulls it over, and each point held pays every second.

use crate::{Phase, PointState, Ruling, TICKS_PER_S, Team, World, peer::Voice};

const CHECK_EVERY_TICKS: u32 = 6;
/// By how many more tanks a team has there. It levels off, so that spreading out pays.
const PULL: [f32; 4] = [0.0, 1.0, 1.4, 1.7];
/// A point that is left half taken slips back.
const SLIP: f32 = 0.35;

pub(super) fn step(voice: &mut Voice) {
    let Phase::Battle { began, .. } = voice.world.ledger().phase else { return };
    let now = voice.world.now();
    if now.is_turn(began.0, CHECK_EVERY_TICKS) {
        for point in 0..voice.world.ledger().points.len() {
            let (known, state) = (voice.world.ledger().points[point], contest(point, &voice.world));
            if (state.owner, state.grip_per_s) != (known.owner, known.grip_per_s) {
                voice.rule(Ruling::PointChanged { point, state });
            }
        }
    }
    if now.is_turn(began.0, TICKS_PER_S) {
        let points = voice.world.ledger().points;
        let gained = Team::BOTH
            .map(|team| points.iter().filter(|point| point.owner == Some(team)).count() as u32);
        if gained != [0, 0] {
            voice.rule(Ruling::PointsHeld { gained });
        }
    }
}

/// The grip that a team pulls toward.
fn pole(team: Option<Team>) -> f32 {
    team.map_or(0.0, |team| if team == Team::Blue { 1.0 } else { -1.0 })
}

fn contest(point: usize, world: &World) -> PointState {
    let (known, modes) = (world.ledger().points[point], &world.specs().modes);
    let centre = world.arena().sites.points[point];
    let mut present = [0_usize; 2];
    for tank in world.tanks().iter().filter(|tank| tank.state.is_alive()) {
        if let Some(team) =
            tank.side.team().filter(|_| tank.at().distance(centre) <= modes.point_radius_m)
        {
            present[team as usize] += 1;
        }
    }
    let mut grip = known.grip_at(world.now().as_seconds());
    let owner = match Team::BOTH.into_iter().find(|&team| grip == pole(Some(team))) {
        None => known.owner.filter(|&team| grip * pole(Some(team)) > 0.0),
        full => full,
    };
    let [blue, orange] = present;
    let (toward, pull) = if blue + orange == 0 {
        (pole(owner), SLIP)
    } else {
        (if blue > orange { 1.0 } else { -1.0 }, PULL[blue.abs_diff(orange).min(PULL.len() - 1)])
    };
    let per_s = pull / modes.point_capture_s;
    let check_s = CHECK_EVERY_TICKS as f32 / TICKS_PER_S as f32;
    if toward == 0.0 && grip.abs() <= per_s * check_s {
        grip = 0.0;
    }
    let grip_per_s = if grip == toward { 0.0 } else { per_s * (toward - grip).signum() };
    PointState { owner, since: world.now(), grip, grip_per_s }
}
