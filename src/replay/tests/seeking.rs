//! A frame does not depend on how it was come to.

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use replay::{Change, Entry, Error, Replay};
use sim::{Frame, TankId};

use crate::{
    live::{LIVE, PLAYER},
    skirmish::{STREET_FIGHT, opened},
};

/// A third of a tick.
const STEP_S: f64 = 1.0 / 180.0;
const STEPS: i32 = 155 * 180;

#[derive(Debug, Clone)]
enum Move {
    Jump(i32),
    /// So many frames, each so many steps on. None is a pause, and fewer is reverse.
    Play(u32, i32),
    Follow(Option<u32>),
}

#[test]
fn any_jumps_and_reverse_play_give_the_frame_of_playing_straight_there() {
    let (folder, mut straight) = opened(&STREET_FIGHT);
    let time_s = |step: i32| f64::from(step) * STEP_S;
    // Every two seconds and a bit, so that most lie between ticks, and at the edges of blocks.
    let is_goal = |step: &i32| step % 367 == 0 || [0, 1, 1799].contains(&(step % 1800));
    let played = (0..STEPS).filter(|step| step % 9 == 0 || is_goal(step));
    let frames = played.map(|step| (step, straight.frame(time_s(step), Some(PLAYER))));
    let goals = Vec::from_iter(frames.filter(|(step, _)| is_goal(step)));

    let moves = prop_oneof![
        (-200..STEPS + 200).prop_map(Move::Jump),
        (1..60_u32, -48..=48).prop_map(|(frames, steps)| Move::Play(frames, steps)),
        proptest::option::of(0..20_u32).prop_map(Move::Follow),
    ];
    let config = Config {
        cases: 96,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..Config::default()
    };
    proptest!(config, |(moves in prop::collection::vec(moves, 1..10), goal in 0..goals.len(), last in -48..=48)| {
        let mut replay = Replay::open(&folder.path().join("match.hdreplay")).unwrap();
        let (mut step, mut viewer) = (0, None);
        for each in moves {
            let (frames, by) = match each {
                Move::Jump(to) => (1, to - step),
                Move::Play(frames, by) => (frames, by),
                Move::Follow(tank) => {
                    viewer = tank.map(TankId);
                    (1, 0)
                }
            };
            for _ in 0..frames {
                step += by;
                replay.frame(time_s(step), viewer);
            }
        }
        let (goal, expected) = &goals[goal];
        let approach = (0..8).rev().map(|left| replay.frame(time_s(goal - left * last), Some(PLAYER)));
        prop_assert!(Vec::from_iter(approach).last() == Some(expected));
    });
}

#[test]
fn a_time_outside_the_replay_is_its_nearer_end() {
    let (_folder, mut replay) = opened(&LIVE.bytes);
    let span_s = replay.about().span_s.clone();
    for (asked, given) in
        [(-1.0, span_s.start()), (f64::NAN, span_s.start()), (f64::INFINITY, span_s.end())]
    {
        assert_eq!(replay.frame(asked, None), replay.frame(*given, None));
    }
}

fn frames(replay: &mut Replay, from_s: f64, to_s: f64) -> Vec<Frame> {
    let times = (0..=40).map(|part| from_s + (to_s - from_s) * f64::from(part) / 40.0);
    times.map(|time_s| replay.frame(time_s, Some(PLAYER))).collect()
}

#[test]
fn a_clip_shows_just_what_its_source_does_and_two_merge_into_the_whole() {
    let (folder, mut whole) = opened(&LIVE.bytes);
    let path = |name: &str| folder.path().join(name);
    let source = path("match.hdreplay");
    replay::clip(&source, 41.25..=1000.0, &path("late")).unwrap();
    replay::clip(&source, -5.0..=47.5, &path("early")).unwrap();
    replay::merge(&[path("late"), path("early")], &path("both")).unwrap();

    let (start_s, end_s) = whole.about().span_s.clone().into_inner();
    for (name, from_s, to_s) in
        [("late", 41.25, end_s), ("early", start_s, 47.5), ("both", start_s, end_s)]
    {
        let mut part = Replay::open(&path(name)).unwrap();
        assert_eq!((&part.about().span_s, &part.about().missing), (&(from_s..=to_s), &Vec::new()));
        assert!(frames(&mut part, from_s, to_s) == frames(&mut whole, from_s, to_s), "{name}");
    }
    let both = Replay::open(&path("both")).unwrap();
    assert_eq!((both.about(), both.moments()), (whole.about(), whole.moments()));
    // Whose file it is comes from the first, and so from where that begins.
    let is_shared = |(_, entry): &(_, Entry)| !matches!(entry, Entry::Change(Change::Own { .. }));
    assert!(both.walk().filter(is_shared).eq(whole.walk().filter(is_shared)));
}

#[test]
fn a_clip_or_a_merge_that_cannot_be_made_harms_nothing() {
    let [(ours, _), (theirs, _)] = [&LIVE.bytes, &*STREET_FIGHT].map(|bytes| opened(bytes));
    let [file, other] = [&ours, &theirs].map(|folder| folder.path().join("match.hdreplay"));
    let out = ours.path().join("out");
    assert!(matches!(replay::clip(&file, 1.0..=2.0, &file), Err(Error::Exists(_))));
    assert!(matches!(replay::clip(&file, 500.0..=600.0, &out), Err(Error::NothingThere)));
    assert!(matches!(
        replay::clip(&file, 1.0..=2.0, &out.join("x")),
        Err(Error::Unwritable { .. })
    ));
    assert!(matches!(replay::merge(&[&file, &other], &out), Err(Error::OtherMatch(..))));
    assert!(!out.exists() && std::fs::read(file).unwrap() == LIVE.bytes);
}
