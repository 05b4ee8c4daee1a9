use std::{
    thread,
    time::{Duration, Instant},
};

use content::Class;
use session::{Driver, Lineup, Playable, Player, Session};
use sim::{Controls, Frame, Mode, Phase, Rules};

use crate::stage;

fn driver(duration_s: f32) -> Driver {
    let mut stage = stage("quarry");
    std::sync::Arc::make_mut(&mut stage.specs).modes.countdown_s = 0.0;
    let player = Player { name: "Ada".into(), class: Class::Scout, autopilot: None };
    let lineup = Lineup { player: Some(player), bots: 0, skills: None };
    let rules = Rules { mode: Mode::Tdm, duration_s, score_limit: None, seed: 1 };
    Driver::start(Playable::Solo(Box::new(Session::solo(stage, rules, &lineup)))).unwrap()
}

fn frame(driver: &Driver) -> Frame {
    driver.frame(&driver.stage().unwrap()).unwrap()
}

#[track_caller]
pub(crate) fn wait_until(is_so: impl Fn() -> bool) {
    let began = Instant::now();
    while !is_so() {
        assert!(began.elapsed() < Duration::from_secs(60), "it never became so");
        thread::park_timeout(Duration::from_millis(2));
    }
}

#[test]
fn a_press_shorter_than_a_step_still_fires() {
    let driver = driver(600.0);
    driver.set_paused(false);
    wait_until(|| matches!(frame(&driver).phase, Phase::Battle { .. }));
    driver.set_controls(Controls { fire: true, ..Controls::default() });
    driver.set_controls(Controls::default());
    wait_until(|| frame(&driver).viewer().unwrap().timers.fired.is_some());
}

#[test]
fn a_paused_match_holds_still_while_another_runs() {
    let (paused, running) = (driver(600.0), driver(600.0));
    let before_s = frame(&paused).time_s;
    running.set_paused(false);
    wait_until(|| frame(&running).time_s > 0.3);
    assert_eq!(frame(&paused).time_s, before_s);
}

#[test]
fn each_round_is_reported_once_even_if_nobody_was_looking() {
    let driver = driver(0.1);
    driver.set_paused(false);
    wait_until(|| driver.outcome_after(0).is_some());
    assert_eq!(driver.outcome_after(1), None);
    driver.command(net::Command::Start);
    wait_until(|| driver.outcome_after(1).is_some_and(|(round, _)| round == 2));
}
