//! No two share a name, and nobody is numbered for having its own.

use std::collections::{BTreeMap, BTreeSet};

use net::Command;
use session::Newcomer;
use sim::{Phase, Random};

use crate::gathering::*;

#[test]
fn one_who_comes_back_twice_during_the_results_keeps_its_name() {
    let mut it = Gathering::in_battle(setup(3, 0, 10.0), LAN);
    it.simulation.set_asleep(2, true);
    it.run_until(15.0, |it| matches!(it.ledger(0).phase, Phase::Results { .. }));
    let again = it.join(bot(2, LAN), 0);
    it.run(1.0);
    let id = it.node(again).id();
    it.cut(&[again], true);
    it.run(7.0);
    it.cut(&[again], false);
    it.run_until(10.0, |it| it.is_whole() && it.node(again).id() != id);
    assert_eq!(it.node(0).roster().member(it.node(again).id()).unwrap().name, "Peer 2");
}

#[test]
fn namesakes_who_come_and_go_in_any_phase_are_told_apart() {
    // The third is also a bot's.
    const WANTED: [&str; 4] = ["Ada", "ada", "Copper", "Unique"];
    for seed in 0..4 {
        let mut random = Random::new(seed, 0);
        let mut it = Gathering::hosted_by(bot(0, LAN), setup(4, 12, 10.0));
        let mut hosts = BTreeMap::new();
        for step in 0..80 {
            let who = random.index(WANTED.len());
            if let Some(host) = hosts.remove(&who) {
                it.command(host, Command::Leave);
            } else {
                let newcomer = Newcomer { name: WANTED[who].into(), ..bot(who + 1, LAN) };
                hosts.insert(who, it.join(newcomer, 0));
            }
            it.run(random.between(0.2, 1.0));

            let members = Vec::from_iter(it.node(0).roster().members().map(|it| &*it.name));
            let seats = it.node(0).game().into_iter().flat_map(|it| it.world().ledger().seats());
            for names in [members, Vec::from_iter(seats.map(|seat| &*seat.entrant.name))] {
                let apart = BTreeSet::from_iter(names.iter().map(|name| name.to_lowercase()));
                assert_eq!(apart.len(), names.len(), "seed {seed}, step {step}: {names:?}");
                assert!(!apart.contains("unique (2)"), "seed {seed}, step {step}: {names:?}");
            }
        }
        assert!(it.node(0).roster().games > 1, "seed {seed}");
    }
}
