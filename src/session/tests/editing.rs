//! A solo match that goes on while its files are edited.

use std::sync::Arc;

use content::{Class, Skill};
use session::{Driver, Lineup, Playable, Player, Session};
use sim::{Controls, Mode, Rules, Stage, TICKS_PER_S};

use crate::stage;

fn session(stage: Stage, mode: Mode) -> Session {
    let player = Player { name: "Ada".into(), class: Class::Scout, autopilot: None };
    let lineup = Lineup { player: Some(player), bots: 15, skills: Some([Skill::Hard; 2]) };
    Session::solo(stage, Rules { mode, duration_s: 3600.0, score_limit: None, seed: 1 }, &lineup)
}

#[test]
fn the_fight_goes_on_whatever_map_takes_the_place_of_another() {
    let maps = ["village", "quarry", "tundra", "quarry"].map(stage);
    for mode in Mode::ALL {
        let (mut session, mut damage) = (session(maps[2].clone(), mode), 0);
        for map in &maps {
            session.restage(map.clone());
            for _ in 0..40 * TICKS_PER_S {
                session.step(&Controls::default());
            }
            let frame = session.frame();
            let half_m = map.arena.terrain.lattice.half_m();
            assert_eq!(
                (frame.tanks.len(), frame.fixtures.broken.len()),
                (16, map.arena.props.len())
            );
            assert!(frame.tanks.iter().all(|tank| tank.pose.position.abs().max_element() < half_m));
            let before =
                std::mem::replace(&mut damage, frame.tanks.iter().map(|it| it.tally.damage).sum());
            assert!(damage > before, "{mode:?} on {}", map.arena.map.name);
        }
    }
}

#[test]
fn an_edit_shows_while_paused_and_leaves_the_tank_where_it_was() {
    let driver =
        Driver::start(Playable::Solo(Box::new(session(stage("quarry"), Mode::Tdm)))).unwrap();
    let place = |stage: &Stage| driver.frame(stage).unwrap().viewer().unwrap().pose.position;
    let (before, mut edited) = (place(&driver.stage().unwrap()), stage("quarry"));
    Arc::make_mut(&mut edited.specs).modes.respawn_s = 1.0;
    driver.restage(edited.clone());
    assert_eq!(driver.stage().unwrap().specs.modes.respawn_s, 1.0);
    assert!(place(&edited).distance(before) < 0.01);
}
