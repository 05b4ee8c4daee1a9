//! Moving through a replay's time.

use proptest::{prelude::*, test_runner::RngSeed};
use replay::Transport;

fn transport() -> Transport {
    Transport::new(100.0..=160.0)
}

#[track_caller]
fn assert_at(transport: &Transport, time_s: f64, cuts: u32) {
    assert!((transport.time_s() - time_s).abs() < 1e-9, "{transport:?}");
    assert_eq!(transport.cuts(), cuts);
}

#[test]
fn it_plays_both_ways_at_every_speed_with_no_cut() {
    let mut transport = transport();
    (0..9).for_each(|_| transport.faster());
    transport.advance(2.0);
    assert_at(&transport, 132.0, 0);
    transport.reverse();
    (0..20).for_each(|_| transport.slower());
    transport.advance(16.0);
    assert_at(&transport, 131.0, 0);
    transport.set_speed(-3.0);
    transport.faster();
    assert_eq!((transport.speed(), transport.elapsed_s()), (-4.0, 31.0));
}

#[test]
fn it_pauses_at_either_end_and_play_starts_again() {
    let mut transport = transport();
    transport.advance(1e9);
    assert!(transport.is_paused() && transport.is_at_end());
    assert_at(&transport, 160.0, 0);
    transport.toggle_pause();
    assert_at(&transport, 100.0, 1);
    transport.reverse();
    transport.advance(0.01);
    assert!(transport.is_paused());
    transport.play();
    assert_at(&transport, 160.0, 2);
}

#[test]
fn steps_land_on_ticks_and_undo_each_other() {
    let mut transport = transport();
    transport.advance(1.004);
    transport.step(-1);
    assert_at(&transport, 101.0, 0);
    (0..600).for_each(|_| transport.step(1));
    transport.advance(5.0);
    assert_at(&transport, 111.0, 0);
    (0..600).for_each(|_| transport.step(-1));
    assert_at(&transport, 101.0, 0);
}

#[test]
fn a_scrub_holds_time_and_then_leaves_play_as_it_was() {
    let mut transport = transport();
    for _ in 0..3 {
        transport.scrub_to(transport.time_at_share(0.5));
        transport.advance(1.0);
    }
    assert_at(&transport, 130.0, 1);
    transport.stop_scrubbing();
    transport.advance(1.0);
    transport.jump_by(-5.0);
    assert_at(&transport, 126.0, 2);
}

#[test]
fn a_loop_repeats_in_either_direction() {
    let mut transport = transport();
    for time_s in [120.0, 110.0] {
        transport.jump_to(time_s);
        transport.mark_loop();
    }
    transport.advance(33.0);
    assert_at(&transport, 113.0, 3);
    transport.reverse();
    transport.advance(4.0);
    assert_at(&transport, 119.0, 4);
    transport.mark_loop();
    transport.advance(15.0);
    assert_at(&transport, 104.0, 4);
}

#[test]
fn only_the_chosen_spans_are_played() {
    let mut transport = transport();
    transport.play_only([140.0..=145.0, 110.0..=114.0, 112.0..=116.0, 158.0..=900.0]);
    transport.advance(1.0);
    assert_at(&transport, 111.0, 1);
    transport.advance(7.0);
    assert_at(&transport, 142.0, 2);
    transport.reverse();
    transport.advance(3.0);
    assert_at(&transport, 115.0, 3);
    transport.advance(60.0);
    assert!(transport.is_paused());
    assert_at(&transport, 110.0, 3);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn time_stays_in_the_replay_and_never_leaps_without_a_cut(
        length_s in prop_oneof![Just(0.0), 0.0..60.0],
        orders in prop::collection::vec((0..9, prop_oneof![4 => -70.0..70.0, 1 => prop::num::f64::ANY]), 0..60),
    ) {
        let mut transport = Transport::new(0.0..=length_s);
        for (order, value) in orders {
            match order {
                0 => transport.jump_by(value),
                1 => transport.set_speed(value),
                2 => transport.mark_loop(),
                3 => transport.toggle_pause(),
                4 => transport.step(value as i32),
                5 => transport.play_only([value..=value + 3.0, 20.0..=25.0]),
                6 => transport.reverse(),
                _ => transport.advance(value),
            }
            let before = transport.clone();
            transport.advance(0.1);
            prop_assert!(transport.span_s().contains(&transport.time_s()));
            let moved_s = (transport.time_s() - before.time_s()) / before.speed();
            prop_assert!(transport.cuts() != before.cuts() || (0.0..0.1001).contains(&moved_s));
        }
    }
}
