//! Distance, direction and machinery.

use glam::Vec3;
use sim::{Frame, TankId, TankView, Tick};

use crate::studio::*;

/// Silence until it arrives, then the first 30 ms of a shot, before anything echoes.
fn shot(tank: TankId, at: Vec3, hz: f32) -> (f32, Samples) {
    let (mut mixer, lull) = (mixer_with(&["gun_striker"], &tone(hz, 0.1)), lull());
    listen(&mut mixer, &lull, 0.0);
    let samples = listen(&mut mixer, &with_event(&lull, at, fired(tank)), 1.2);
    let arrives = samples.iter().position(|frame| peak(&[*frame]) > 1e-5).unwrap();
    (arrives as f32 / RATE_HZ as f32, samples[arrives..][..1440].to_vec())
}

fn brightness_db(at: Vec3) -> f32 {
    level_db(&shot(TankId(1), at, 5000.0).1) - level_db(&shot(TankId(1), at, 300.0).1)
}

#[test]
fn a_distant_shot_is_quieter_duller_and_later() {
    let [near, far] = [20.0, 300.0].map(|distance_m| Vec3::NEG_Z * distance_m);
    let [(near_s, close), (far_s, distant)] = [near, far].map(|at| shot(TankId(1), at, 300.0));
    assert!((far_s - near_s - 280.0 / 343.0).abs() < 0.005);
    assert!(level_db(&close) - level_db(&distant) > 15.0);
    assert!(brightness_db(near) - brightness_db(far) > 10.0);
}

#[test]
fn a_shot_comes_from_its_side_and_is_duller_from_behind() {
    let rightward_db = |at: Vec3| {
        let samples = shot(TankId(1), at * 30.0, 300.0).1;
        let ear =
            |ear: usize| level_db(&samples.iter().map(|it| [it[ear]; 2]).collect::<Samples>());
        ear(1) - ear(0)
    };
    assert!(rightward_db(Vec3::X) > 12.0 && rightward_db(Vec3::NEG_X) < -12.0);
    assert!(rightward_db(Vec3::NEG_Z).abs() < 0.1);
    let lost_db = brightness_db(Vec3::NEG_Z * 30.0) - brightness_db(Vec3::Z * 30.0);
    assert!((2.0..9.0).contains(&lost_db), "{lost_db} dB");
}

#[test]
fn the_viewers_own_gun_is_at_once_and_whole_wherever_the_camera_follows_from() {
    let (aboard, following) =
        (shot(VIEWER, Vec3::ZERO, 3000.0), shot(VIEWER, Vec3::X * 40.0, 3000.0));
    assert!(aboard == following && aboard.0 < 0.003);
    assert!(shot(VIEWER, Vec3::X * 200.0, 3000.0).0 > 0.3, "a free camera leaves it behind");
}

/// The last quarter of a second of one in which the viewer's tank does something.
fn running(name: &str, act: impl Fn(&mut TankView, f32)) -> Samples {
    let (mut mixer, mut lull) = (mixer_with(&[name], &tone(400.0, 1.0)), lull());
    lull.tanks.truncate(1);
    let samples = (0..60).flat_map(|tick| {
        let mut frame = later(&lull, f64::from(tick) / 60.0);
        act(&mut frame.tanks[0], tick as f32 / 60.0);
        listen(&mut mixer, &frame, 1.0 / 60.0)
    });
    samples.skip(45 * 800).collect()
}

#[test]
fn an_engine_rises_with_speed_and_changes_voice_under_load() {
    let [idle, load] = ["engine_striker_idle", "engine_striker_load"];
    let at = |name, speed_m_s| running(name, |tank, _| tank.speed_m_s = speed_m_s);
    assert!(pitch_hz(&at(idle, 14.0)) > 1.6 * pitch_hz(&at(idle, 0.0)));
    assert!(is_silent(&at(load, 0.0)) && !is_silent(&at(idle, 0.0)));

    let gaining = running(load, |tank, time_s| tank.speed_m_s = 6.0 * time_s);
    let braking = running(load, |tank, time_s| tank.speed_m_s = 10.5 - 6.0 * time_s);
    let climbing = running(load, |tank, _| {
        (tank.speed_m_s, tank.pose.rotation) = (5.25, glam::Quat::from_rotation_x(0.25));
    });
    let cruising_db = level_db(&at(load, 5.25));
    assert!(level_db(&gaining) > cruising_db + 6.0 && level_db(&climbing) > cruising_db + 6.0);
    assert!(level_db(&braking) < cruising_db - 6.0);
}

#[test]
fn tracks_turrets_and_wrecks_are_heard_only_when_they_should_be() {
    for name in ["tracks", "turret", "burning"] {
        assert!(is_silent(&running(name, |_, _| {})), "{name}");
    }
    let [slow, fast] = [3.0, 14.0].map(|m_s| running("tracks", |tank, _| tank.speed_m_s = m_s));
    assert!(pitch_hz(&fast) > 1.4 * pitch_hz(&slow) && level_db(&fast) > level_db(&slow) + 4.0);
    let pivot = |tank: &mut TankView, time_s: f32| tank.odometer_m = [2.0 * time_s, -2.0 * time_s];
    assert!(!is_silent(&running("tracks", pivot)));
    assert!(!is_silent(&running("turret", |tank, time_s| tank.pose.turret_yaw = time_s)));
    let wreck = |tank: &mut TankView, _| tank.timers.destroyed = Some(Tick(600));
    assert!(!is_silent(&running("burning", wreck)));
    assert!(is_silent(&running("engine_striker_idle", wreck)));
}

#[test]
fn tanks_that_leap_about_and_vanish_make_no_click() {
    let (mut mixer, lull) = (mixer_with(&["engine_striker_idle"], &tone(100.0, 1.0)), lull());
    let samples = (0..40).flat_map(|step: u32| {
        let mut frame = Frame { cut: step / 7, ..later(&lull, f64::from(step) / 10.0) };
        frame.tanks[1].pose.position = Vec3::X * [-8.0, 8.0, 300.0][step as usize % 3];
        frame.tanks[1].speed_m_s = (step % 2 * 14) as f32;
        frame.tanks.truncate(step as usize % 5);
        listen(&mut mixer, &frame, 0.1)
    });
    assert!(sharpest_bend(&samples.collect::<Samples>()) < 2e-4);
}
