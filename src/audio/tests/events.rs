//! Each event is heard once, and as the right sound.

use std::{collections::HashSet, sync::Arc};

use audio::{Mixer, SOUNDS, Scene};
use content::baked::Sound;
use glam::Vec3;
use sim::*;

use crate::studio::*;

const OTHER: TankId = TankId(1);

/// Every shot is moved to the ears and is a short push of one sign, so the samples add up to the
/// number of shots that were played.
fn shots_heard(frames: impl Iterator<Item = Frame>, each_s: f32) -> f32 {
    let push = Arc::new(Sound { rate_hz: RATE_HZ, takes: vec![vec![i16::MAX; 48]], gain: 0.01 });
    let mut mixer = mixer_with(&["gun_scout", "gun_striker", "gun_bulwark"], &push);
    let sum = |samples: Samples| samples.iter().map(|frame| frame[0]).sum::<f32>();
    let mut total = 0.0;
    for mut frame in frames {
        frame.events.iter_mut().for_each(|event| event.at = Vec3::ZERO);
        total += sum(listen(&mut mixer, &frame, each_s));
    }
    (total + sum(render(&mut mixer, 1.0))) / (48.0 * 0.01 * std::f32::consts::FRAC_1_SQRT_2)
}

#[test]
fn every_shot_of_a_battle_is_heard_once_however_the_frames_fall() {
    let frames = &BATTLE[..=6 * 60];
    let is_new_shot = |event: &&Event| {
        matches!(event.what, What::Fired { .. }) && event.tick.as_seconds() > frames[0].time_s
    };
    let shots = frames[6 * 60].events.iter().filter(is_new_shot).count() as f32;
    assert!(shots > 20.0, "{shots} shots are no battle");

    let steady = shots_heard(frames.iter().cloned(), 1.0 / 60.0);
    // Each is played at a pitch of its own, which changes its length a little.
    assert!((steady - shots).abs() < 0.5, "{steady} of {shots} shots");

    let blended = frames.windows(2).flat_map(|pair| {
        [0.0, 0.25, 0.5, 0.75, 1.0].map(|part| pair[1].blended_from(&pair[0], part))
    });
    let slipping = frames.windows(3).flat_map(|it| [&it[0], &it[2], &it[1], &it[2]]).cloned();
    let late = frames.iter().enumerate().map(|(index, frame)| {
        let news = &frames[if index == 6 * 60 { index } else { index / 90 * 90 }];
        Frame { events: news.events.clone(), ..frame.clone() }
    });
    for (how, heard) in [
        ("1 a second", shots_heard(frames.iter().step_by(60).cloned(), 1.0)),
        ("240 a second, some twice", shots_heard(blended, 1.0 / 300.0)),
        ("on a clock that slips back", shots_heard(slipping, 1.0 / 240.0)),
        ("with news up to 1.5 s late", shots_heard(late, 1.0 / 60.0)),
    ] {
        assert!((heard - steady).abs() < 0.1, "{how}: {heard} shots, not {steady}");
    }
}

#[test]
fn cuts_stills_and_reverse_start_nothing() {
    let frames = &BATTLE[..3 * 60];
    let cut = frames.iter().zip(0..).map(|(frame, cut)| Frame { cut, ..frame.clone() });
    let still =
        frames.iter().map(|frame| Frame { time_s: frames[0].time_s + 3.0, ..frame.clone() });
    assert!(shots_heard(cut, 0.01).abs() < 0.01);
    assert!(shots_heard(still, 0.01).abs() < 0.01);
    assert!(shots_heard(frames.iter().rev().cloned(), 0.01).abs() < 0.01);
}

#[test]
fn what_is_wound_back_is_heard_again_when_it_is_played_again() {
    let frames = &BATTLE[..3 * 60];
    let once = shots_heard(frames.iter().cloned(), 0.01);
    let back_and_again = frames.iter().chain([&frames[0]]).chain(frames).cloned();
    assert!(once > 5.0 && (shots_heard(back_and_again, 0.01) - 2.0 * once).abs() < 0.1);
}

#[test]
fn a_round_opens_with_three_pips_and_a_start() {
    for (name, wanted) in [("countdown", 3), ("start", 1)] {
        let mut mixer = mixer_with(&[name], &tone(1000.0, 0.005));
        let frames = bot_match(Mode::Tdm, 2).take(4 * 60);
        assert_eq!(
            frames.filter(|frame| !is_silent(&listen(&mut mixer, frame, 0.02))).count(),
            wanted
        );
    }
}

/// The names of the sounds that one frame starts after another.
fn started(before: &Frame, after: &Frame) -> HashSet<&'static str> {
    let blip = tone(1000.0, 0.01);
    let is_started = |id: &&str| {
        let mut mixer = Mixer::new(8000);
        mixer.hear(Scene::of(before, &STAGE, EARS));
        mixer.set_sound(id, Some(blip.clone()));
        !is_silent(&listen(&mut mixer, after, 0.02))
    };
    let names = SOUNDS.iter().copied().filter(is_started).map(|id| &id["sounds/".len()..]);
    names.filter(|name| !name.starts_with("engine")).collect()
}

#[test]
fn news_is_good_or_bad_as_the_viewer_takes_it() {
    let lull = lull();
    let ours = lull.tanks[0].side.team().unwrap();
    let ruled = |ruling| What::Ruled { index: 0, ruling };
    let flag = |team, change| {
        ruled(Ruling::FlagChanged { team, change, by: None, state: FlagState::Home })
    };
    let won = |team| {
        let winner = Some(Side::Team(team));
        ruled(Ruling::PhaseChanged(Phase::Results { winner, lasted_s: 1.0, until: Tick(0) }))
    };
    let hit = |shooter, victim| {
        let (fired, direction, zone) = (Tick(0), Vec3::X, Zone::Side);
        What::Hit(Hit { shooter, victim, fired, direction, zone, module: None, damage: 1 })
    };
    for (what, wanted) in [
        (flag(ours, FlagChange::Taken), &["flag_bad"][..]),
        (flag(ours.other(), FlagChange::Taken), &["flag_good"]),
        (flag(ours, FlagChange::Returned), &["flag_good"]),
        (flag(ours, FlagChange::Captured), &["capture_bad"]),
        (flag(ours.other(), FlagChange::Captured), &["capture_good"]),
        (won(ours), &["victory"]),
        (won(ours.other()), &["defeat"]),
        (hit(VIEWER, OTHER), &["hit_confirmed"]),
        (hit(OTHER, VIEWER), &["hit_taken"]),
        (What::Destroyed { victim: OTHER, killer: VIEWER }, &["explosion", "kill_confirmed"]),
        (What::Destroyed { victim: VIEWER, killer: OTHER }, &["explosion"]),
        (ruled(Ruling::GateMoved { gate: 9999, open: true }), &[]),
    ] {
        let after = with_event(&lull, Vec3::ZERO, what.clone());
        assert_eq!(started(&lull, &after), wanted.iter().copied().collect(), "{what:?}");
    }
    for (was, is, wanted) in [
        (None, Some(ours), &["point_good"][..]),
        (None, Some(ours.other()), &["point_bad"]),
        (Some(ours), None, &["point_bad"]),
        (Some(ours), Some(ours), &[]),
    ] {
        let (mut before, mut after) = (lull.clone(), later(&lull, 0.1));
        (before.points[1].state.owner, after.points[1].state.owner) = (was, is);
        assert_eq!(started(&before, &after), wanted.iter().copied().collect());
    }
}

#[test]
fn the_viewer_hears_its_own_gun_load_and_no_other() {
    for (tank, wanted) in [(0, 1), (1, 0)] {
        let mut frame = lull();
        let timers = &mut frame.tanks[tank].timers;
        (timers.fired, timers.reloaded_at) = (Some(Tick(500)), Tick(603));
        assert_eq!(started(&frame, &later(&frame, 0.1)).len(), wanted);
    }
}

#[test]
fn only_a_shell_that_comes_close_is_heard_to_pass() {
    for (aside_m, tank, passes) in [(4.0, OTHER, true), (60.0, OTHER, false), (4.0, VIEWER, false)]
    {
        let mut mixer = mixer_with(&["fly_by"], &tone(1000.0, 0.005));
        let what = What::Fired { tank, velocity: Vec3::Z * 180.0 };
        let frame = with_event(&lull(), Vec3::new(aside_m, 5.0, -180.0), what);
        let is_loud = |&tick: &u32| {
            peak(&listen(&mut mixer, &later(&frame, f64::from(tick) / 60.0), 0.03)) > 0.02
        };
        let heard: Vec<u32> = (0..120).filter(is_loud).collect();
        assert_eq!(heard, if passes { vec![52] } else { vec![] });
    }
}
