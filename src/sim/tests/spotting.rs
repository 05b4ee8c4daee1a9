use content::Class;
use sim::{Mode, TankId, Team, What};

use crate::table::*;

/// A blue scout, an orange striker, and a blue bulwark far from both.
fn lookouts() -> Table {
    let players =
        [(Team::Blue, Class::Scout), (Team::Orange, Class::Striker), (Team::Blue, Class::Bulwark)];
    Table::in_battle(rules(Mode::Tdm), &players)
}

fn is_marked(table: &Table, viewer: usize, tank: u32) -> bool {
    let frame = table.peers[viewer].world().frame(Some(TankId(viewer as u32)));
    frame.tank(TankId(tank)).expect("a tank is in the frame, spotted or not").is_spotted
}

#[test]
fn a_scout_spots_from_farther_than_it_is_spotted_and_tells_its_team() {
    let mut table = lookouts();
    table.put(0, (0.0, 100.0), 0.0);
    table.put(1, (0.0, -100.0), 180.0);
    table.run(0.5);
    assert!(is_marked(&table, 0, 1) && is_marked(&table, 2, 1));
    assert!(!is_marked(&table, 1, 0));
}

#[test]
fn a_tank_behind_a_building_stays_marked_only_for_a_while() {
    let mut table = lookouts();
    table.put(0, (200.0, -50.0), 0.0);
    table.put(1, (150.0, -130.0), 0.0);
    table.run(0.5);
    table.put(1, (200.0, -130.0), 0.0);
    let marked_s = table.run_until(10.0, |table| !is_marked(table, 0, 1));
    assert_near(marked_s, table.specs().modes.spotted_s - 0.17, 0.2);
}

#[test]
fn smoke_hides_a_tank_until_it_clears() {
    let mut table = lookouts();
    table.put(0, (0.0, 50.0), 0.0);
    table.put(1, (0.0, -50.0), 180.0);
    table.controls[1].ability = true;
    table.run(table.specs().abilities.smoke_s - 0.5);
    assert!(!is_marked(&table, 0, 1));
    table.run(1.0);
    assert!(is_marked(&table, 0, 1));
}

#[test]
fn a_ping_shows_to_the_team_alone() {
    let mut table = lookouts();
    (table.controls[0].aim, table.controls[0].ping) = (Some(glam::Vec3::ZERO), true);
    table.run(0.5);
    let pings = |viewer: usize| {
        let frame = table.peers[viewer].world().frame(Some(TankId(viewer as u32)));
        frame.events.iter().filter(|event| matches!(event.what, What::Pinged { .. })).count()
    };
    assert_eq!([0, 1, 2].map(pings), [1, 0, 1]);
}

#[test]
fn a_ping_at_the_sky_lands_on_the_map() {
    let mut table = lookouts();
    (table.controls[0].aim, table.controls[0].ping) =
        (Some(glam::Vec3::new(0.0, 300.0, -700.0)), true);
    table.run(0.1);
    let ping = table.events().find(|event| matches!(event.what, What::Pinged { .. })).unwrap();
    assert_eq!(ping.at, table.world().arena().terrain.ground((0.0, -300.0).into()));
}
