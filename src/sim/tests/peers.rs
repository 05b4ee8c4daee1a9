//! Whole matches of bots, shared between three peers.

use content::Skill;
use sim::*;

use crate::table::*;

fn battle(mode: Mode) -> Table {
    let mut table =
        Table::of_bots(STAGES[0].clone(), Rules { duration_s: 90.0, ..rules(mode) }, 3, 12);
    table.delay_ticks = 5;
    table
}

/// Plays to the results, and checks that those still there agree and that every kill was counted.
fn finish(table: &mut Table) {
    table.run_until(100.0, |table| matches!(table.world().ledger().phase, Phase::Results { .. }));
    table.run(0.5);
    let ledger = table.world().ledger();
    for (_, peer) in table.peers.iter().enumerate().filter(|&(index, _)| table.gone != Some(index))
    {
        assert!(peer.world().ledger() == ledger, "peer {:?} disagrees", peer.id());
    }
    let total = |count: fn(&Tally) -> u32| {
        ledger.seats().iter().map(|seat| count(&seat.tally)).sum::<u32>()
    };
    let Phase::Results { lasted_s, .. } = ledger.phase else { unreachable!() };
    // A kill in the last moments may reach the coordinator after the whistle.
    let whistle = Tick(0).after(table.specs().modes.countdown_s + lasted_s - 0.3);
    let deaths = |by: Tick| {
        table
            .events()
            .filter(|event| matches!(event.what, What::Destroyed { .. }) && event.tick < by)
            .count() as u32
    };
    assert_eq!(total(|tally| tally.kills), total(|tally| tally.deaths));
    assert!((deaths(whistle)..=deaths(Tick(u32::MAX))).contains(&total(|tally| tally.kills)));
    assert!(deaths(whistle) >= 8);
}

#[test]
fn peers_agree_on_every_mode_and_never_suspect_each_other() {
    for mode in Mode::ALL {
        let mut table = battle(mode);
        finish(&mut table);
        let suspicious = table.refusals.iter().find(|refusal| refusal.is_suspicious());
        assert_eq!(suspicious, None, "in {mode:?}");
    }
}

#[test]
fn saying_everything_twice_changes_nothing() {
    let [once, twice] = [false, true].map(|twice| {
        let mut table = battle(Mode::Ctf);
        table.says_everything_twice = twice;
        finish(&mut table);
        table
    });
    assert!(once.world().knowledge() == twice.world().knowledge());
}

#[test]
fn the_match_goes_on_when_the_coordinator_leaves() {
    let mut table = battle(Mode::Control);
    table.run(40.0);
    table.gone = Some(0);
    table.run(2.0);
    let before = table.world().tank(TankId(0)).unwrap().state;
    table.peers[1].order(Order::TakeOver).unwrap();
    for tank in (0..12).step_by(3).map(TankId) {
        table.peers[1]
            .order(Order::HandOver { tank, owner: PeerId(2), pilot: Pilot::Bot(Skill::Hard) })
            .unwrap();
    }
    table.run(0.15);
    let after = table.tank(0).state;
    assert!(
        after.life > before.life || after.body.at.distance(before.body.at) < 3.0,
        "it carries on from where it was"
    );
    finish(&mut table);
    assert_eq!((table.world().ledger().coordinator, table.tank(0).state.epoch), (PeerId(1), 1));
}

#[test]
fn a_peer_joins_a_match_under_way_and_evens_the_teams() {
    let mut table = battle(Mode::Tdm);
    table.run(30.0);
    table.peers[0].order(Order::Unseat(TankId(1))).unwrap();
    table.peers.push(Peer::new(PeerId(3), table.world().clone()).with_autopilot(Skill::Hard));
    table.controls.push(Controls::default());
    table.seat(3, None, content::Class::Striker, Pilot::Player);
    finish(&mut table);
    assert_eq!(table.peers[3].player(), Some(TankId(12)), "ids are not reused");
    let seat = table.world().ledger().seat(TankId(12)).unwrap();
    assert!(seat.entrant.team == Some(Team::Orange) && seat.tally.damage > 0);
}
