//! Pads, gates and breakables, which the coordinator owns.

use content::Class;
use sim::{Mode, Ruling, Surface, Team, What};

use crate::table::*;

fn pads_taken(table: &Table) -> usize {
    table.count(|what| matches!(what, What::Ruled { ruling: Ruling::PadTaken { .. }, .. }))
}

fn broken(table: &Table) -> Vec<usize> {
    let broken = table.world().ledger().fixtures.broken.iter().enumerate();
    broken.filter_map(|(prop, breakage)| breakage.map(|_| prop)).collect()
}

#[test]
fn two_peers_that_reach_a_pad_together_get_one_repair_between_them() {
    let mut table = Table::in_battle(rules(Mode::Tdm), &[(Team::Blue, Class::Striker); 3]);
    for (tank, x) in [(1, 97.5), (2, 102.5)] {
        table.put(tank, (x, 100.0), 0.0);
        table.change(tank, |state| state.health = 100);
    }
    let (pads, health) = (table.specs().pads, table.spec(1).health);
    table.run(pads.refill_s - 1.0);
    let mut healths = [1, 2].map(|tank| table.tank(tank).state.health);
    healths.sort();
    assert_eq!(healths, [100, 100 + (health as f32 * pads.repair_share) as u32]);
    table.run(1.5);
    assert_eq!(pads_taken(&table), 2, "it refills");
}

#[test]
fn a_whole_tank_leaves_a_repair_for_others() {
    let mut table = Table::alone(Class::Scout, (100.0, 100.0), 0.0);
    table.run(1.0);
    assert_eq!(pads_taken(&table), 0);
}

#[test]
fn the_speed_and_reload_pads_do_what_they_say() {
    let mut table = Table::alone(Class::Striker, (100.0, 140.0), -90.0);
    let (pads, spec) = (table.specs().pads, table.spec(0));
    table.controls[0].drive = FORWARD;
    table.run(4.0);
    assert_near(table.speed_m_s(0), spec.forward_m_s * pads.speed_factor, 0.01);
    table.put(0, (100.0, 180.0), -90.0);
    table.run(0.2);
    table.controls[0].fire = true;
    table.step();
    let timers = table.tank(0).state.timers;
    assert_near(
        timers.reloaded_at.seconds_since(timers.fired.unwrap()),
        spec.reload_s * pads.reload_factor,
        0.02,
    );
}

#[test]
fn a_gate_stops_shells_opens_for_a_tank_and_shuts_behind_it() {
    let mut table = Table::duel(Class::Striker, 0.0);
    table.put(1, (200.0, 260.0), 0.0);
    table.shoot(1, (200.0, 1.0, 150.0));
    assert_eq!(table.last_landing().1, Surface::Solid);
    table.controls[1].drive = FORWARD;
    table.run_until(10.0, |table| table.tank(1).at().y < 190.0);
    assert_near(table.speed_m_s(1), table.spec(1).forward_m_s, 0.01);
    table.run_until(5.0, |table| !table.world().ledger().fixtures.gates[0].open);
}

#[test]
fn props_break_under_a_tank_and_stay_broken_until_the_next_round() {
    let mut table = Table::duel(Class::Striker, 0.0);
    table.put(1, (180.0, 100.0), 90.0);
    table.controls[1].drive = FORWARD;
    table.run(30.0);
    assert_eq!(broken(&table), [1, 2, 3]);
    table.open_round();
    assert_eq!(broken(&table), []);
}

#[test]
fn a_shell_goes_through_a_tree_and_is_spent_on_a_crate() {
    let mut table = Table::alone(Class::Striker, (160.0, 100.0), 90.0);
    table.shoot(0, (240.0, 1.7, 100.0));
    assert_eq!((broken(&table), table.last_landing().1), (vec![1, 3], Surface::Breakable(3)));
}
