//! When the throttle paces, and what it reports.

use std::time::Duration;

use stream::{Echo, Grain, Throttle, ThrottleState, Turn};

#[derive(Default)]
struct Match {
    throttle: Throttle,
    now: Duration,
}

impl Match {
    /// Gives the states that it passed through. `ping_ms` is told whether bytes are moving.
    fn play(
        &mut self,
        seconds: u32,
        downloads: bool,
        ping_ms: impl Fn(bool) -> u64,
    ) -> Vec<ThrottleState> {
        let (mut states, mut has_moved) = (Vec::new(), false);
        for millisecond in 0..seconds * 1000 {
            self.now += Duration::from_millis(1);
            if millisecond % 50 == 0 {
                let ping = Duration::from_millis(ping_ms(std::mem::take(&mut has_moved)));
                self.throttle.hear(self.now, Echo { ping, sent: 1, ..Echo::default() });
                states.push(self.throttle.report(self.now).state);
            }
            if downloads && let Turn::Go { bytes } = self.take() {
                self.throttle.arrived(self.now, bytes);
                has_moved = true;
            }
        }
        states.dedup();
        states
    }

    fn take(&mut self) -> Turn {
        self.throttle.take(self.now, u64::MAX, Grain::Write)
    }

    fn rate_bytes_s(&self) -> Option<f32> {
        self.throttle.report(self.now).rate_bytes_s
    }
}

#[test]
fn full_speed_before_a_match_and_after_it() {
    let mut game = Match::default();
    assert_eq!(game.take(), Turn::Go { bytes: u64::MAX });
    game.play(3, true, |_| 20);
    assert!(game.rate_bytes_s().is_some());
    game.now += Duration::from_secs(3);
    assert_eq!(game.take(), Turn::Go { bytes: u64::MAX });
    assert_eq!(game.throttle.report(game.now).state, ThrottleState::Free);
}

#[test]
fn it_rests_after_a_burst_and_tells_the_two_pings_apart() {
    let mut game = Match::default();
    let states = game.play(13, true, |is_moving| if is_moving { 22 } else { 20 });
    assert_eq!(states.iter().filter(|&&state| state == ThrottleState::Resting).count(), 2);
    assert_eq!(states.last(), Some(&ThrottleState::Creeping));
    let report = game.throttle.report(game.now);
    let rounded = [report.active, report.idle].map(|health| health.ping_ms.map(f32::round));
    assert_eq!(rounded, [Some(22.0), Some(20.0)]);
}

#[test]
fn an_unused_rate_does_not_grow_and_needs_few_echoes() {
    let mut game = Match::default();
    game.play(3, true, |_| 20);
    assert_eq!(game.throttle.echo_every(game.now), Throttle::ECHO_EVERY);
    game.play(1, false, |_| 20);
    let rate_bytes_s = game.rate_bytes_s();
    assert_eq!(game.play(30, false, |_| 20), [ThrottleState::Holding]);
    assert_eq!(game.rate_bytes_s(), rate_bytes_s);
    assert!(game.throttle.echo_every(game.now) > 4 * Throttle::ECHO_EVERY);
}

#[test]
fn a_link_that_any_download_hurts_is_still_given_a_trickle() {
    let mut game = Match::default();
    game.play(60, true, |is_moving| if is_moving { 200 } else { 20 });
    assert!(game.rate_bytes_s().is_some_and(|rate| (8_000.0..20_000.0).contains(&rate)));
}
