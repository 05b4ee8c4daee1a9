//! A picture takes a bounded amount of drawing, whatever the replay holds.

use std::sync::Arc;

use content::{Source, Specs};
use glam::Vec2;
use heat_map::HeatMap;
use replay::{Heading, Recorder, Replay, Scribe, Stats, Witness, Wreck};
use sim::{Arena, Mode, PeerId, Rules, Stage, Tick, World};

/// A moment with no tanks, on the smallest map.
fn replay_with(props: &str) -> Replay {
    let map = format!(
        "(name: \"Yard\", size_m: 100, tanks: 2, mirrored: true, props: [{props}],
          points: [(-30, 0), (0, 0), (30, 0)], blue: (flag: (0, 30), spawns: [(0, 30)]))"
    );
    let specs = Specs::parse(&Source::new("tanks", include_str!("../../../assets/tanks.ron")));
    let arena = Arena::build_to_show(&Source::new("map", &map));
    let stage = Stage { arena: arena.unwrap().into(), specs: specs.unwrap().into() };
    let rules = Rules { mode: Mode::Tdm, duration_s: 1.0, score_limit: None, seed: 1 };
    let (map, manifest) = ("Yard".into(), "".into());
    let heading = Heading { match_id: 1, round: 0, recorded_at: 0, map, rules, manifest };
    let mut scribe = Scribe::new(Vec::new(), &heading, &stage).unwrap();
    let mut world = World::new(stage, rules, PeerId(0));
    let witness = Witness { peer: PeerId(0), look: None, chat: &Arc::default() };
    let mut recorder = Recorder::new(heading, &world, witness);
    world.advance_to(Tick(1));
    recorder.observe(&world, witness);
    recorder.finish();
    std::iter::from_fn(|| recorder.poll()).for_each(|batch| scribe.write(&batch).unwrap());
    Replay::from_bytes("the yard", scribe.finish().unwrap()).unwrap()
}

#[test]
fn props_are_drawn_until_they_have_covered_the_map_many_times() {
    let picture = |props: &str| {
        let replay = replay_with(props);
        HeatMap::new(&replay, &Stats::of(&replay)).bare()
    };
    let (shed, rock) = ("(kind: Shed, at: (0, 0), scale: 4),", "(kind: Rock, at: (45, 45)),");
    assert!(picture(&[shed, rock].concat()) != picture(shed));
    assert!(picture(&(shed.repeat(9000) + rock)) == picture(&shed.repeat(9000)));
}

#[test]
fn the_latest_10_000_wrecks_are_drawn() {
    let replay = replay_with("");
    let picture = |first_x: f32, later: usize| {
        let wreck = |x: f32| Wreck { at: Vec2::X * x, team: None };
        let wrecks = [vec![wreck(first_x)], vec![wreck(0.0); later]].concat();
        HeatMap::new(&replay, &Stats { wrecks, ..Stats::of(&replay) }).bare()
    };
    assert!(picture(20.0, 9999) != picture(-20.0, 9999));
    assert!(picture(20.0, 10_000) == picture(-20.0, 10_000));
}
