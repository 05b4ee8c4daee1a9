use content::Class;
use glam::Vec3;
use sim::{Controls, Drive, Mode, Team};

use crate::table::*;

#[test]
fn each_class_reaches_its_speeds_in_its_time() {
    for class in Class::ALL {
        let mut table = Table::alone(class, (0.0, 100.0), 0.0);
        let spec = table.spec(0);
        table.controls[0].drive = FORWARD;
        let took_s = table.run_until(10.0, |table| table.speed_m_s(0) >= spec.forward_m_s - 0.01);
        assert_near(took_s, spec.to_top_speed_s, 0.05);
        table.controls[0].drive.throttle = -1.0;
        table.run(6.0);
        assert_near(table.speed_m_s(0), -spec.reverse_m_s, 0.01);
    }
}

#[test]
fn a_tank_pivots_on_the_spot_with_its_tracks_running_opposite_ways() {
    let mut table = Table::alone(Class::Striker, (0.0, 0.0), 0.0);
    table.controls[0].drive.steer = 1.0;
    table.run(1.0);
    let body = table.tank(0).state.body;
    assert_eq!(body.at, glam::Vec2::ZERO);
    assert!(body.heading().x > 0.8, "right of north is east");
    assert_near(-body.turn_rad_s.to_degrees(), table.spec(0).hull_turn_deg_s, 0.01);
    assert!(body.odometer_m[0] > 0.0 && body.odometer_m[1] < 0.0);
}

#[test]
fn a_slope_slows_and_tilts_a_tank() {
    let mut table = Table::alone(Class::Striker, (-220.0, -100.0), 0.0);
    table.controls[0].drive = FORWARD;
    table.run_until(20.0, |table| table.tank(0).pose.position.y > 6.0);
    assert!(table.speed_m_s(0) < table.spec(0).forward_m_s * 0.7);
    assert!((table.tank(0).pose.rotation * Vec3::NEG_Z).y > 0.25);
}

#[test]
fn cliffs_deep_water_and_the_edge_stop_a_tank() {
    for (at, bearing_deg) in
        [((-220.0, 70.0), 0.0), ((-210.0, 170.0), 180.0), ((0.0, 250.0), 180.0)]
    {
        let mut table = Table::alone(Class::Scout, at, bearing_deg);
        table.controls[0].drive = FORWARD;
        for _ in 0..600 {
            table.step();
            let position = table.tank(0).pose.position;
            assert!(
                (-3.2..3.0).contains(&position.y) && position.z < 295.0,
                "from {at:?} to {position}"
            );
        }
    }
}

#[test]
fn a_tank_slides_along_a_wall() {
    let mut table = Table::alone(Class::Striker, (165.0, 8.0), 65.0);
    table.controls[0].drive = FORWARD;
    table.run(6.0);
    let at = table.tank(0).at();
    assert!(at.y > 2.0 && at.x > 215.0, "{at}");
}

#[test]
fn braking_dips_the_nose() {
    let mut table = Table::alone(Class::Striker, (0.0, 100.0), 0.0);
    table.controls[0].drive = FORWARD;
    table.run(4.0);
    table.controls[0].drive = Drive::default();
    table.run(0.4);
    assert!(table.tank(0).state.body.lean.x < -0.02);
}

#[test]
fn tanks_of_two_peers_neither_pass_through_nor_harm_each_other() {
    let mut table = Table::duel(Class::Scout, 180.0);
    table.controls.fill(Controls { drive: FORWARD, ..Controls::default() });
    let mut nearest_m = f32::MAX;
    for _ in 0..600 {
        table.step();
        nearest_m = nearest_m.min(table.tank(0).at().distance(table.tank(1).at()));
    }
    assert!((3.0..6.5).contains(&nearest_m), "{nearest_m}");
    assert_eq!((table.harm(0), table.harm(1)), (0, 0));
}

#[test]
fn nobody_drives_or_fires_in_the_countdown() {
    let mut table = Table::seated(range(), rules(Mode::Tdm), &[(Team::Blue, Class::Scout)]);
    let start = table.tank(0).at();
    table.controls[0] = Controls { drive: FORWARD, fire: true, ..Controls::default() };
    table.run(table.specs().modes.countdown_s - 0.3);
    assert_eq!((table.tank(0).at(), table.tank(0).state.timers.fired), (start, None));
    table.run(0.5);
    assert!(table.tank(0).at() != start && table.tank(0).state.timers.fired.is_some());
}

#[test]
fn controls_that_are_not_numbers_do_nothing() {
    let mut table = Table::alone(Class::Scout, (0.0, 0.0), 0.0);
    let before = table.tank(0).pose;
    let drive = Drive { throttle: f32::NAN, steer: f32::NAN };
    table.controls[0] =
        Controls { drive, aim: Some(Vec3::INFINITY), ping: true, ..Controls::default() };
    table.run(1.0);
    assert_eq!(table.tank(0).pose, before);
}

#[test]
fn a_boost_lasts_its_time_and_must_then_recharge() {
    let mut table = Table::alone(Class::Scout, (-60.0, 270.0), 0.0);
    let (abilities, top_m_s) = (table.specs().abilities, table.spec(0).forward_m_s);
    table.controls[0] = Controls { drive: FORWARD, ability: true, ..Controls::default() };
    table.run(abilities.boost_s - 0.1);
    assert_near(table.speed_m_s(0), top_m_s * abilities.boost_speed_factor, 0.1);
    table.run(2.0);
    assert_near(table.speed_m_s(0), top_m_s, 0.1);
    let waited_s = table.run_until(30.0, |table| table.speed_m_s(0) > top_m_s + 0.1);
    assert_near(waited_s + abilities.boost_s + 1.9, abilities.cooldown_s, 0.1);
}
