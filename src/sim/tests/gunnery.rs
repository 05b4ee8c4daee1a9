use content::Class;
use glam::Vec3;
use sim::{Mode, Surface, TankId, Team, What};

use crate::table::*;

#[test]
fn a_shell_falls_where_it_was_aimed_and_where_the_reticle_said() {
    for class in Class::ALL {
        for range_m in [20.0, 80.0, 250.0, 480.0] {
            let mut table = Table::alone(class, (40.0, 240.0), 90.0);
            let target = Vec3::new(40.0, 0.0, 240.0 - range_m);
            table.shoot(0, target);
            let (landed, surface) = table.last_landing();
            assert_eq!(surface, Surface::Ground);
            assert_near(landed.distance(target), 0.0, 0.5);
            let frame = table.world().frame(Some(TankId(0)));
            let (predicted, _) = frame.landing(table.world().stage(), 600.0).unwrap();
            assert_near(predicted.distance(landed), 0.0, 1.0);
        }
    }
}

#[test]
fn a_held_trigger_fires_once_each_reload() {
    let mut table = Table::alone(Class::Bulwark, (0.0, 0.0), 0.0);
    table.controls[0].fire = true;
    table.run(table.spec(0).reload_s * 3.0 + 0.1);
    assert_eq!(table.count(|what| matches!(what, What::Fired { .. })), 4);
}

#[test]
fn the_turret_turns_at_its_own_speed_and_the_gun_stops_at_its_limits() {
    let mut table = Table::alone(Class::Bulwark, (0.0, 0.0), 0.0);
    table.controls[0].aim = Some(Vec3::new(-20.0, 80.0, 0.0));
    table.run(1.0);
    let (state, guns) = (table.tank(0).state, table.specs().guns);
    assert_near(state.turret_yaw.to_degrees(), table.spec(0).turret_turn_deg_s, 0.1);
    assert_near(state.gun_pitch.to_degrees(), guns.elevation_deg, 0.01);
    table.controls[0].aim = Some(Vec3::new(-9.0, -20.0, 0.0));
    table.run(1.0);
    assert_near(table.tank(0).state.gun_pitch.to_degrees(), -guns.depression_deg, 0.01);
}

#[test]
fn spread_opens_on_the_move_and_settles_at_rest() {
    let stage = sim::Stage { specs: specs().into(), ..range() };
    let mut table = Table::seated(stage, rules(Mode::Tdm), &[(Team::Blue, Class::Scout)]);
    let guns = table.specs().guns;
    table.controls[0].drive = FORWARD;
    table.run(7.0);
    assert_near(table.tank(0).state.spread_deg, guns.spread_moving_deg, 0.001);
    table.controls[0].drive.throttle = 0.0;
    let settled_s = table
        .run_until(3.0, |table| table.tank(0).state.spread_deg <= guns.spread_at_rest_deg + 1e-4);
    assert_near(settled_s, guns.settle_s, 0.05);
}

#[test]
fn a_barrel_poked_into_a_wall_does_not_shoot_from_beyond_it() {
    let mut table = Table::alone(Class::Bulwark, (200.0, -91.4), 0.0);
    table.shoot(0, (200.0, 2.0, -200.0));
    let (landed, surface) = table.last_landing();
    assert_eq!(surface, Surface::Solid);
    assert_near(landed.z, -95.0, 0.01);
}

#[test]
fn a_ridge_hides_the_hull_and_leaves_the_gun_free() {
    let mut table = Table::duel(Class::Striker, 0.0);
    table.put(0, (-220.0, 60.0), 180.0);
    table.put(1, (-220.0, 130.0), 0.0);
    table.shoot(0, (-220.0, 1.0, 130.0));
    assert_eq!((table.harm(1), table.last_landing().1), (0, Surface::Ground));
    table.shoot(1, (-220.0, 1.2, 60.0));
    assert!(table.harm(0) > 0);
}
