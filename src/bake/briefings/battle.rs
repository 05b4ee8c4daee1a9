//! The battle in the film. It is fought twice from one seed: to find its best stretch, and then to
//! record that.

use std::{io, sync::Arc};

use content::{Class, Skill};
use glam::Vec3;
use replay::{Heading, Recorder, Scribe, Shot, Witness};
use sim::{
    Controls, Entrant, Mode, Order, Peer, PeerId, Pilot, Random, Rules, Stage, TICKS_PER_S, Team,
    What, World, call_signs,
};

use super::{Flight, Script};

const HOST: PeerId = PeerId(0);
/// More would make the film larger, and dearer to show behind a menu.
const MOST_TANKS: u32 = 32;
/// The film starts within these seconds of the round: after the countdown, and late enough for the
/// teams to have met on a large map.
const EARLIEST_S: usize = 5;
const LATEST_S: usize = 90;
/// A tank counts for half at this distance, where it is about a twelfth of the picture high.
const NEAR_M: f32 = 50.0;

/// The replay file.
pub(crate) fn record(stage: &Stage, script: &Script, flight: &Flight) -> io::Result<Vec<u8>> {
    let seconds = script.duration_s.ceil() as usize;
    let start_s = best_start_s(open_round(stage, script), flight, seconds);
    let mut peer = open_round(stage, script);
    (0..start_s as u32 * TICKS_PER_S).for_each(|_| step(&mut peer));

    let heading = Heading {
        match_id: script.seed.into(),
        round: 1,
        recorded_at: 0,
        map: stage.arena.map.name.as_str().into(),
        rules: *peer.world().rules(),
        manifest: "".into(),
    };
    let mut scribe = Scribe::new(Vec::new(), &heading, stage)?;
    let witness = Witness { peer: HOST, look: None, chat: &Arc::default() };
    let mut recorder = Recorder::new(heading, peer.world(), witness);
    for _ in 0..seconds as u32 * TICKS_PER_S {
        step(&mut peer);
        recorder.observe(peer.world(), witness);
    }
    recorder.finish();
    std::iter::from_fn(|| recorder.poll()).try_for_each(|batch| scribe.write(&batch))?;
    scribe.finish()
}

/// Control draws the bots to known places, where a camera can wait for them.
fn open_round(stage: &Stage, script: &Script) -> Peer {
    let seed = script.seed.into();
    let rules = Rules { mode: Mode::Control, duration_s: 600.0, score_limit: None, seed };
    let mut peer = Peer::new(HOST, World::new(stage.clone(), rules, HOST));
    let seats = 0..stage.arena.map.tanks.min(MOST_TANKS) as usize;
    let seatings = seats.zip(call_signs(&mut Random::new(seed, 0))).map(|(seat, name)| {
        Order::Seat(Entrant {
            name: name.into(),
            team: Some(Team::BOTH[seat % 2]),
            class: Class::ALL[seat / 2 % Class::ALL.len()],
            pilot: Pilot::Bot(Skill::Normal),
            owner: HOST,
        })
    });
    for order in seatings.chain([Order::OpenRound]) {
        peer.order(order).expect("a coordinator can seat a few bots and start");
    }
    peer
}

fn step(peer: &mut Peer) {
    peer.step(&Controls::default());
    while peer.poll().is_some() {}
}

fn best_start_s(mut peer: Peer, flight: &Flight, seconds: usize) -> usize {
    let look = |_| {
        let sights = sights(peer.world());
        (0..TICKS_PER_S).for_each(|_| step(&mut peer));
        sights
    };
    let battle = Vec::from_iter((0..LATEST_S + seconds).map(look));
    let shots = Vec::from_iter((0..seconds).map(|second| flight.shot(second as f32)));
    // The root prefers something to see all along to a crowd at one moment.
    let worth = |start_s: usize| -> f32 {
        let pictures = shots.iter().zip(&battle[start_s..]);
        pictures.map(|(shot, sights)| in_picture(shot, sights).sqrt()).sum()
    };
    let starts_s = EARLIEST_S..=LATEST_S;
    starts_s.max_by(|&a, &b| worth(a).total_cmp(&worth(b))).unwrap_or(EARLIEST_S)
}

/// The places of the living tanks, and of the last second's shots and kills.
fn sights(world: &World) -> Vec<Vec3> {
    let tanks = world.tanks().iter().filter(|tank| tank.state.is_alive());
    let events = world.events().filter(|event| {
        world.now().seconds_since(event.tick) < 1.0
            && matches!(event.what, What::Fired { .. } | What::Destroyed { .. })
    });
    tanks.map(|tank| tank.pose.position).chain(events.map(|event| event.at)).collect()
}

/// How many of `sights` a picture of any shape holds, with the far ones counting for less.
fn in_picture(shot: &Shot, sights: &[Vec3]) -> f32 {
    let ways = sights.iter().map(|&at| at - shot.eye);
    let seen =
        ways.filter(|way| way.angle_between(shot.direction).to_degrees() < shot.fov_deg / 2.0);
    seen.map(|way| 1.0 / (1.0 + way.length_squared() / NEAR_M.powi(2))).sum()
}
