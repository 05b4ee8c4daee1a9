use content::Class;
use sim::{Mode, TankId, Team, What};

use crate::table::*;

const UPPER_HULL: (f32, f32, f32) = (0.0, 1.5, 0.0);

fn damage(table: &Table, factor: f32) -> u32 {
    (table.spec(0).damage as f32 * factor).round() as u32
}

#[test]
fn damage_depends_on_the_face_that_is_hit() {
    let armour = specs().armour;
    for (bearing_deg, factor) in
        [(180.0, armour.front_factor), (90.0, armour.side_factor), (0.0, armour.rear_factor)]
    {
        let mut table = Table::duel(Class::Striker, bearing_deg);
        table.shoot(0, UPPER_HULL);
        assert_eq!(table.harm(1), damage(&table, factor), "facing {bearing_deg}");
        for peer in &table.peers {
            assert_eq!(peer.world().ledger().seat(TankId(0)).unwrap().tally.damage, table.harm(1));
        }
    }
}

#[test]
fn a_glancing_shell_ricochets_once_and_flies_on_at_half_damage() {
    let players = [
        (Team::Blue, Class::Striker),
        (Team::Orange, Class::Bulwark),
        (Team::Orange, Class::Bulwark),
    ];
    let mut table = Table::in_battle(rules(Mode::Tdm), &players);
    table.put(0, (0.0, 60.0), 0.0);
    // Its left side lies 15° off the line of fire, and sends the shell 30° to the left.
    table.put(1, (2.1, 0.0), -15.0);
    table.put(2, (-7.5, -13.0), 60.0);
    table.shoot(0, UPPER_HULL);
    assert_eq!(table.count(|what| matches!(what, What::Ricocheted { .. })), 1);
    let armour = table.specs().armour;
    assert_eq!(
        (table.harm(1), table.harm(2)),
        (0, damage(&table, armour.side_factor * armour.ricochet_factor))
    );
}

#[test]
fn a_hit_on_a_track_or_the_engine_slows_a_tank_for_a_while() {
    let armour = specs().armour;
    for (bearing_deg, height_m, factor, repair_s) in [
        (90.0, 0.4, armour.track_speed_factor, armour.track_repair_s),
        (0.0, 1.4, armour.engine_power_factor, armour.engine_repair_s),
    ] {
        let mut table = Table::duel(Class::Scout, bearing_deg);
        let top_m_s = table.spec(1).forward_m_s;
        table.shoot(0, (0.0, height_m, 0.0));
        table.change(1, |state| state.body.speed_m_s = top_m_s);
        table.controls[1].drive = FORWARD;
        table.run(repair_s - 0.8);
        assert_near(table.speed_m_s(1), top_m_s * factor, 0.01);
        table.run(3.0);
        assert_near(table.speed_m_s(1), top_m_s, 0.01);
    }
}

#[test]
fn a_hardened_tank_takes_less() {
    let mut table = Table::duel(Class::Striker, 90.0);
    table.controls[0].aim = Some(UPPER_HULL.into());
    table.run(1.0);
    (table.controls[0].fire, table.controls[1].ability) = (true, true);
    table.run(1.0);
    assert_eq!(table.harm(1), damage(&table, table.specs().abilities.harden_damage_factor));
}

#[test]
fn a_friend_stops_a_shell_unharmed() {
    let mut table = Table::in_battle(rules(Mode::Tdm), &[(Team::Blue, Class::Striker); 2]);
    table.put(0, (0.0, 60.0), 0.0);
    table.put(1, (0.0, 0.0), 90.0);
    table.shoot(0, (0.0, 1.2, 0.0));
    assert_eq!((table.harm(1), table.last_landing().1), (0, sim::Surface::Tank(TankId(1))));
}

#[test]
fn a_destroyed_tank_comes_back_away_from_enemies_in_the_class_it_chose() {
    let mut table = Table::duel(Class::Striker, 0.0);
    table.controls[1].next_class = Some(Class::Scout);
    table.kill(0, 1);
    table.put(0, (100.0, -240.0), 0.0);
    let died = table.tank(1).state.timers.destroyed.unwrap();
    table.run_until(10.0, |table| table.tank(1).state.is_alive());
    let state = table.tank(1).state;
    assert_near(state.timers.spawned.seconds_since(died), table.specs().modes.respawn_s, 0.02);
    assert_eq!(
        (state.class, table.harm(1), state.body.at),
        (Class::Scout, 0, (-100.0, -260.0).into())
    );
}

#[test]
fn a_new_tank_is_protected_until_it_fires() {
    for fires in [false, true] {
        let mut table = Table::duel(Class::Striker, 0.0);
        table.kill(0, 1);
        table.run_until(10.0, |table| table.tank(1).state.is_alive());
        table.put(1, (0.0, 0.0), 90.0);
        (table.controls[0].fire, table.controls[1].fire) = (true, fires);
        table.run(1.0);
        assert_eq!(table.harm(1) > 0, fires);
    }
}
