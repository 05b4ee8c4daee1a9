use content::Class;
use sim::*;

use crate::table::*;

const THREE: [(Team, Class); 3] =
    [(Team::Blue, Class::Striker), (Team::Orange, Class::Scout), (Team::Blue, Class::Scout)];

fn winner(table: &Table) -> Option<Side> {
    match table.world().ledger().phase {
        Phase::Results { winner, .. } => winner,
        phase => panic!("the match is not over: {phase:?}"),
    }
}

#[test]
fn the_clock_runs_from_countdown_through_a_drawn_battle_to_the_next_round() {
    for mode in Mode::ALL {
        let mut table = Table::seated(range(), Rules { duration_s: 10.0, ..rules(mode) }, &THREE);
        let phase = |table: &Table| table.world().ledger().phase;
        table.run_until(5.0, |table| matches!(phase(table), Phase::Battle { .. }));
        assert_near(
            table.run_until(20.0, |table| matches!(phase(table), Phase::Results { .. })),
            10.0,
            0.02,
        );
        assert_eq!(winner(&table), None);
        let shown_s =
            table.run_until(60.0, |table| matches!(phase(table), Phase::Countdown { .. }));
        assert_near(shown_s, table.specs().modes.results_s, 0.02);
        assert_eq!(table.world().ledger().round, 2);
    }
}

#[test]
fn kills_win_team_deathmatch_and_the_next_round_starts_clean() {
    let mut table = Table::in_battle(Rules { score_limit: Some(1), ..rules(Mode::Tdm) }, &THREE);
    table.put(1, (0.0, 0.0), 0.0);
    table.kill(2, 1);
    assert_eq!(
        (winner(&table), table.world().ledger().team_scores),
        (Some(Side::Team(Team::Blue)), [1, 0])
    );
    table.open_round();
    assert_eq!(table.world().ledger().team_scores, [0, 0]);
    assert!(table.world().ledger().seats().iter().all(|seat| seat.tally == Tally::default()));
    assert!(table.tank(1).state.is_alive() && table.world().frame(None).marks.is_empty());
}

#[test]
fn in_free_for_all_everyone_is_an_enemy() {
    let mut table = Table::in_battle(Rules { score_limit: Some(1), ..rules(Mode::Ffa) }, &THREE);
    table.put(0, (0.0, 0.0), 0.0);
    table.kill(2, 0);
    assert_eq!(winner(&table), Some(Side::Alone(TankId(2))));
}

fn orange_flag(table: &Table) -> FlagState {
    table.world().ledger().flags[Team::Orange as usize]
}

fn with_the_flag_taken() -> Table {
    let mut table = Table::in_battle(Rules { score_limit: Some(1), ..rules(Mode::Ctf) }, &THREE);
    table.put(2, (0.0, -150.0), 0.0);
    table.run(0.3);
    assert!(matches!(orange_flag(&table), FlagState::Carried { tank: TankId(2), .. }));
    table.put(2, (50.0, 0.0), 0.0);
    table
}

#[test]
fn a_flag_that_is_carried_home_is_captured() {
    let mut table = with_the_flag_taken();
    table.put(2, (0.0, 150.0), 0.0);
    table.run(0.3);
    assert_eq!(
        (winner(&table), orange_flag(&table)),
        (Some(Side::Team(Team::Blue)), FlagState::Home)
    );
    assert_eq!(table.world().ledger().seat(TankId(2)).unwrap().tally.captures, 1);
}

#[test]
fn a_dropped_flag_can_be_taken_on_or_else_goes_home_in_time() {
    for is_fetched in [true, false] {
        let mut table = with_the_flag_taken();
        table.kill(1, 2);
        assert!(
            matches!(orange_flag(&table), FlagState::Dropped { at, .. } if at == (50.0, 0.0).into())
        );
        table.put(usize::from(!is_fetched), (54.0, 0.0), 0.0);
        table.run(table.specs().modes.flag_return_s - 2.0);
        assert_eq!(
            matches!(orange_flag(&table), FlagState::Carried { tank: TankId(0), .. }),
            is_fetched
        );
        assert_ne!(orange_flag(&table), FlagState::Home);
        table.run(2.0);
        assert_eq!(orange_flag(&table) == FlagState::Home, !is_fetched);
    }
}

#[test]
fn a_flag_goes_home_when_its_carrier_leaves_the_match() {
    let mut table = with_the_flag_taken();
    table.peers[0].order(Order::Unseat(TankId(2))).unwrap();
    table.run(0.3);
    assert_eq!(orange_flag(&table), FlagState::Home);
}

#[test]
fn a_point_is_taken_pays_is_contested_and_changes_hands() {
    let mut table = Table::in_battle(rules(Mode::Control), &THREE);
    let capture_s = table.specs().modes.point_capture_s;
    let owner = |table: &Table| table.world().ledger().points[1].owner;
    table.put(2, (5.0, 0.0), 0.0);
    assert_near(table.run_until(20.0, |table| owner(table) == Some(Team::Blue)), capture_s, 0.3);
    table.put(1, (-5.0, 0.0), 0.0);
    table.run(10.0);
    assert_eq!((owner(&table), table.world().ledger().team_scores), (Some(Team::Blue), [10, 0]));
    table.put(2, (0.0, 100.0), 0.0);
    assert_near(table.run_until(20.0, |table| owner(table).is_none()), capture_s, 0.3);
    assert_near(table.run_until(20.0, |table| owner(table) == Some(Team::Orange)), capture_s, 0.3);
}
