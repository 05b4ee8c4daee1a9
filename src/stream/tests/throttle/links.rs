//! What a download adds to the match's ping, and how much of the link it uses, from a cold start.

use super::model::{Scene, Server, run};

const USUAL: Scene = Scene {
    server: Server::Hub,
    mbit: |_| 20.0,
    buffer_ms: 200.0,
    pings_ms: &[30.0],
    neighbour: None,
    detour_ms: |_| 0.0,
    jitter_ms: 0.2,
    loss: 0.0,
    window_s: (0.0, 40.0),
    seed: 0,
};

#[track_caller]
fn check(scene: Scene) {
    for (server, most_ms) in [(Server::Hub, 5.0), (Server::Static, 15.0)] {
        for seed in 1..=3 {
            let figures = run(Scene { server, seed, ..scene });
            assert!(
                figures.added_p95_ms <= most_ms
                    && figures.used_share >= 0.6
                    && figures.dropped_share < 0.01,
                "{server:?}, seed {seed}: {figures:?}"
            );
        }
    }
}

#[test]
fn thin_and_fat_links() {
    check(Scene { mbit: |_| 2.0, ..USUAL });
    check(USUAL);
    check(Scene { mbit: |_| 100.0, ..USUAL });
}

#[test]
fn near_and_far_peers() {
    check(Scene { pings_ms: &[1.0], ..USUAL });
    check(Scene { pings_ms: &[100.0], ..USUAL });
    check(Scene { pings_ms: &[30.0, 8.0, 90.0], ..USUAL });
}

#[test]
fn a_peer_on_this_side_of_the_bottleneck_does_not_hide_the_queue() {
    check(Scene { pings_ms: &[30.0, 1.0], neighbour: Some(1), ..USUAL });
}

#[test]
fn jitter_and_random_loss_are_not_taken_for_congestion() {
    check(Scene { jitter_ms: 2.0, ..USUAL });
    check(Scene { jitter_ms: 5.0, ..USUAL });
    check(Scene { loss: 0.02, ..USUAL });
    check(Scene { loss: 0.07, ..USUAL });
}

#[test]
fn a_machine_that_is_busy_by_fits_keeps_its_rate() {
    let detour_ms = |time_s: f64| {
        let roll = |scale: f64| (time_s * time_s * scale).fract();
        if time_s % 3.0 < 1.5 && roll(7919.3) < 0.5 { 4.0 + 6.0 * roll(3571.7) } else { 0.0 }
    };
    check(Scene { detour_ms, ..USUAL });
}

#[test]
fn spikes_and_a_longer_route_are_not_taken_for_the_ceiling() {
    check(Scene { detour_ms: |time_s| if time_s % 5.0 > 4.83 { 30.0 } else { 0.0 }, ..USUAL });
    check(Scene { detour_ms: |time_s| if time_s > 15.0 { 40.0 } else { 0.0 }, ..USUAL });
}

#[test]
fn the_rate_follows_the_capacity_down_and_up() {
    let long = Scene { window_s: (0.0, 60.0), ..USUAL };
    check(Scene { mbit: |time_s| if time_s < 20.0 { 20.0 } else { 5.0 }, ..long });
    check(Scene { mbit: |time_s| if time_s < 15.0 { 5.0 } else { 20.0 }, ..long });
}

#[test]
fn it_recovers_when_the_link_falls_to_a_fiftieth() {
    // What was already asked for at the old rate takes up to ten seconds to get through.
    let mbit = |time_s| if time_s < 20.0 { 100.0 } else { 2.0 };
    for server in [Server::Hub, Server::Static] {
        let figures = run(Scene { server, mbit, window_s: (30.0, 70.0), ..USUAL });
        assert!(
            figures.added_p95_ms < 15.0 && figures.used_share > 0.45,
            "{server:?}: {figures:?}"
        );
    }
}

#[test]
fn a_buffer_too_short_to_show_delay_is_found_by_loss() {
    for server in [Server::Hub, Server::Static] {
        let figures = run(Scene { server, buffer_ms: 8.0, ..USUAL });
        assert!(
            figures.dropped_share < 0.04 && figures.used_share > 0.6,
            "{server:?}: {figures:?}"
        );
    }
}
