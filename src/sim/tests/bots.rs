use content::{Class, Skill};
use sim::*;

use crate::table::*;

/// An idle blue player, and an orange bot as tank 1.
fn against_a_bot(mode: Mode, skill: Skill) -> Table {
    let mut table = Table::new(range(), rules(mode), 2);
    table.seat(0, Some(Team::Blue), Class::Bulwark, Pilot::Player);
    table.seat(1, Some(Team::Orange), Class::Striker, Pilot::Bot(skill));
    table.open_round();
    table.run(6.0);
    table
}

fn shots(table: &Table) -> usize {
    table.count(|what| matches!(what, What::Fired { .. }))
}

#[test]
fn a_bot_does_not_shoot_at_what_it_cannot_see() {
    let mut table = against_a_bot(Mode::Tdm, Skill::Hard);
    for _ in 0..300 {
        table.put(0, (200.0, -120.0), 0.0);
        table.put(1, (200.0, -80.0), 0.0);
        table.step();
    }
    assert_eq!((shots(&table), table.tank(1).sight().seen.len()), (0, 0));
    table.put(0, (230.0, -120.0), 0.0);
    table.run_until(4.0, |table| shots(table) > 0);
}

#[test]
fn a_bot_leads_a_crossing_target() {
    let mut table = against_a_bot(Mode::Tdm, Skill::Hard);
    table.put(0, (-80.0, 40.0), 90.0);
    table.put(1, (0.0, -50.0), 180.0);
    table.controls[0].drive = FORWARD;
    table.run(14.0);
    // Unled, a shell would pass a length behind.
    assert!(table.count(|what| matches!(what, What::Hit(_))) >= 3, "of {} shots", shots(&table));
}

#[test]
fn a_hurt_bot_finds_its_way_round_a_wall_to_a_repair() {
    let mut table = against_a_bot(Mode::Tdm, Skill::Easy);
    table.put(0, (-100.0, 260.0), 0.0);
    table.put(1, (170.0, -8.0), 180.0);
    table.change(1, |state| state.health = 50);
    table.run_until(90.0, |table| table.tank(1).state.health > 50);
}

#[test]
fn an_unopposed_bot_captures_the_flag_and_takes_the_points() {
    for mode in [Mode::Ctf, Mode::Control] {
        let mut table = against_a_bot(mode, Skill::Easy);
        table.peers[0].order(Order::Unseat(TankId(0))).unwrap();
        table.run_until(200.0, |table| {
            table.world().ledger().team_scores[Team::Orange as usize] > 0
        });
    }
}

#[test]
fn a_bot_frees_itself_from_a_corner() {
    let mut table = against_a_bot(Mode::Tdm, Skill::Easy);
    table.put(1, (200.0, -3.6), 180.0);
    table.run_until(8.0, |table| table.tank(1).at().distance((200.0, -3.6).into()) > 15.0);
}
