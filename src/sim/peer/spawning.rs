//! When and where a tank comes into the battle.

use content::Class;
use glam::Vec2;

use crate::{
    Body, Drive, Phase, Random, Seat, Side, TankId, TankState, Timers, World, geometry::yaw_of,
};

const BERTH_SPACING_M: f32 = 10.0;
/// Enemies that must share a spawn at the start should not begin barrel to barrel.
const RIVALS_SPACING_M: f32 = 37.0;
/// Rings of berths around each spawn: enough for the largest benchmark to start from one.
const BERTH_RINGS: i32 = 18;
/// Farther than this from every enemy, one spawn is as safe as another.
const SAFE_DISTANCE_M: f32 = 130.0;
const WHIM_M: f32 = 25.0;
const CLEAR_RUN_M: f32 = 50.0;

/// The tank's next life, if a round has opened or its wait is over.
pub(super) fn spawn_if_due(
    id: TankId,
    class: Option<Class>,
    world: &World,
    random: &mut Random,
) -> Option<TankState> {
    let (ledger, specs, now) = (world.ledger(), world.specs(), world.now());
    let last = world.tank(id).map(|tank| &tank.state);
    let is_due = last.is_none_or(|last| {
        let has_waited =
            last.timers.destroyed.is_some_and(|died| now >= died.after(specs.modes.respawn_s));
        last.round < ledger.round || has_waited && ledger.is_battle()
    });
    if !is_due || ledger.phase == Phase::Waiting {
        return None;
    }
    let seat = ledger.seat(id)?;
    let (at, play_begins) = match ledger.phase {
        Phase::Countdown { until } => (starting_berth(seat, world), until),
        _ => (safest_berth(seat, world, random), now),
    };
    let class = class.or(last.map(|last| last.class)).unwrap_or(seat.entrant.class);
    Some(TankState {
        id,
        epoch: seat.epoch,
        revision: last.map_or(0, |last| last.revision),
        tick: now,
        round: ledger.round,
        life: last.map_or(0, |last| last.life) + 1,
        class,
        health: specs.tank(class).health,
        body: Body { at, yaw: yaw_of(way_in(at, world)), ..Body::default() },
        drive: Drive::default(),
        turret_yaw: 0.0,
        gun_pitch: 0.0,
        spread_deg: specs.guns.spread_at_rest_deg,
        timers: Timers {
            spawned: now,
            protected_until: play_begins.after(specs.modes.protection_s),
            ..Timers::default()
        },
        last_pickup: None,
    })
}

/// Toward the middle of the map, or as near to that as shows no wall.
fn way_in(at: Vec2, world: &World) -> Vec2 {
    let inward = (-at).normalize_or(Vec2::Y);
    let mut ways = [0.0, 0.35, -0.35, 0.7, -0.7, 1.05, -1.05]
        .map(|turn| Vec2::from_angle(turn).rotate(inward))
        .into_iter();
    ways.find(|&way| world.arena().nav.is_straight_drive(at, at + way * CLEAR_RUN_M))
        .unwrap_or(inward)
}

fn spawns_for(side: Side, world: &World) -> impl Iterator<Item = Vec2> {
    let spawns = world.arena().sites.spawns.iter();
    spawns
        .filter(move |spawn| side.team().is_none_or(|team| spawn.team == Some(team)))
        .map(|spawn| spawn.at)
}

/// Open places around a spawn, starting with the spawn itself. Ranks are three berths apart, so
/// that nobody starts between a player's tank and its camera.
fn berths(spawn: Vec2, spacing_m: f32, world: &World) -> impl Iterator<Item = Vec2> {
    let inward = (-spawn).normalize_or(Vec2::Y);
    let ring = |ring: i32| {
        let square = (-ring..=ring).flat_map(move |x| (-ring..=ring).map(move |y| (x, y)));
        square.filter(move |&(x, y)| x % 3 == 0 && x.abs().max(y.abs()) == ring)
    };
    let arena = world.arena();
    (0..=BERTH_RINGS)
        .flat_map(ring)
        .map(move |(x, y)| spawn + inward.rotate(Vec2::new(x as f32, y as f32)) * spacing_m)
        .filter(move |&at| {
            // The spawn itself is known to be open; the rest must fit the longest hull any way round.
            at == spawn || arena.nav.is_open(at) && arena.room_m(at) > 4.0
        })
}

/// Each seat has its own, worked out alike on every peer, so the line-up needs no agreement.
fn starting_berth(seat: &Seat, world: &World) -> Vec2 {
    let seats = world.ledger().seats().iter();
    let rank =
        seats.filter(|other| other.id < seat.id && other.entrant.team == seat.entrant.team).count();
    let spawns: Vec<Vec2> = spawns_for(seat.side(), world).collect();
    // The order turns with the round and the seed, so that nobody always starts in one place.
    let turn = (world.rules().seed % 1009) as usize + world.ledger().round as usize;
    let spawn = spawns[(rank + turn) % spawns.len()];
    let spacing_m = if seat.entrant.team.is_some() { BERTH_SPACING_M } else { RIVALS_SPACING_M };
    berths(spawn, spacing_m, world).nth(rank / spawns.len()).unwrap_or(spawn)
}

fn safest_berth(seat: &Seat, world: &World, random: &mut Random) -> Vec2 {
    let side = seat.side();
    let is_free = |at: &Vec2| {
        world.tanks().iter().all(|tank| tank.at().distance(*at) > BERTH_SPACING_M * 0.8)
    };
    let safety_m = |at: Vec2| {
        world
            .living_enemies(side)
            .map(|enemy| enemy.at().distance(at))
            .fold(SAFE_DISTANCE_M, f32::min)
    };
    let (_, spawn) = spawns_for(side, world)
        .map(|at| (safety_m(at) + random.between(0.0, WHIM_M), at))
        .fold((f32::MIN, Vec2::ZERO), |best, next| if next.0 > best.0 { next } else { best });
    berths(spawn, BERTH_SPACING_M, world).find(is_free).unwrap_or(spawn)
}
