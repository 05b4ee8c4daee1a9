//! Crashes, sleep, partitions, loss and reordering.

use std::time::Duration;

use net::{Command, Ending, Setup};
use session::{Failure, Outcome};
use sim::{Mode, Phase, Random, Tick};
use transport::Conditions;

use crate::{gathering::*, recording::Folder};

fn whistle(it: &Gathering) -> Tick {
    let Phase::Battle { until, .. } = it.ledger(0).phase else { panic!("the battle is not on") };
    until
}

#[test]
fn the_coordinator_crashes_again_and_again_and_no_score_is_lost() {
    let mut it = Gathering::in_battle(setup(5, 7, 90.0), THIN);
    let (whistle, mut crashed_at) = (whistle(&it), Vec::new());
    for host in 0..4 {
        it.run(14.0);
        crashed_at.push(it.node(host).tick());
        it.simulation.set_asleep(host, true);
        it.run_until(5.0, Gathering::is_whole);
        it.run(0.3);
        let ledger = it.ledger(4);
        assert!(
            ledger.seats().iter().all(|seat| it
                .node(4)
                .roster()
                .member(seat.entrant.owner)
                .is_some())
        );
        assert_eq!(it.game(4).world().tanks().len(), 12);
    }
    // A hit that a peer applied in its last instant was never told to anyone.
    let was_told =
        |host: usize, tick: Tick| tick.after(0.2) < *crashed_at.get(host).unwrap_or(&whistle);
    let scored = total_damage(&it.finish());
    assert!(
        (it.damage(was_told)..=it.damage(|_, _| true)).contains(&scored),
        "{scored} of {}",
        it.damage(was_told)
    );
    assert!(scored > 10_000);
}

#[test]
fn a_host_whose_laptop_wakes_comes_back_to_the_match_that_went_on_without_it() {
    for (players, clock_runs_on) in [(2, false), (2, true), (4, false), (4, true)] {
        let mut it = Gathering::in_battle(setup(players, 6, 70.0), THIN);
        let tank = it.tank(0);
        it.run(10.0);
        it.simulation.set_asleep(0, true);
        it.run(30.0);
        let scored: u32 = it.ledger(1).seats().iter().map(|seat| seat.tally.damage).sum();
        if clock_runs_on {
            it.simulation.resume(0)
        } else {
            it.simulation.set_asleep(0, false)
        }
        it.run_until(12.0, Gathering::is_whole);
        assert!(it.node(1).is_coordinator() && it.tank(0) == tank);
        assert!(scored > 0 && total_damage(&it.finish()) >= scored);
    }
}

#[test]
fn clocks_agree_again_soon_after_one_has_stopped() {
    for sleeper in [0, 1] {
        let mut it = Gathering::in_battle(setup(2, 2, 60.0), LAN);
        it.run(10.0);
        it.simulation.set_asleep(sleeper, true);
        it.run(1.5);
        it.simulation.set_asleep(sleeper, false);
        it.run(0.1);
        let apart_s = |it: &Gathering| it.node(0).tick().seconds_since(it.node(1).tick()).abs();
        assert!(apart_s(&it) > 1.0);
        it.run_until(2.5, |it| apart_s(it) < 0.1);
    }
}

#[test]
fn one_who_sleeps_through_the_whistle_gets_the_true_results_or_is_told_that_there_are_none() {
    for (sleeper, others_stay) in [(0, true), (2, true), (0, false), (2, false)] {
        let mut it = Gathering::in_battle(setup(3, 3, 25.0), THIN);
        it.run(15.0);
        it.simulation.set_asleep(sleeper, true);
        it.run(12.0);
        let late = it.join(bot(3, THIN), 1);
        let outcome = Outcome::of(&it.simulation.node_mut(1).take_result().unwrap());
        assert_eq!(it.game(late).player(), None);
        for host in Vec::from_iter(it.playing()).into_iter().filter(|_| !others_stay) {
            it.command(host, Command::Leave);
        }
        it.simulation.resume(sleeper);
        it.run(if others_stay { 12.0 } else { 16.0 });
        let result = it.simulation.node_mut(sleeper).take_result();
        assert_eq!(result.and_then(|world| Outcome::of(&world)), outcome.filter(|_| others_stay));
        assert_eq!(
            it.simulation.failure(sleeper),
            (!others_stay).then_some(Failure::Ended(Ending::Missed))
        );
    }
}

#[test]
fn the_smaller_part_of_a_split_match_rejoins_the_larger() {
    for smaller in [&[0][..], &[3], &[0, 4], &[1, 2]] {
        let mut it = Gathering::in_battle(setup(5, 1, 45.0), THIN);
        let before = Vec::from_iter((0..5).map(|host| (it.node(host).id(), it.tank(host))));
        it.cut(smaller, true);
        it.run(15.0);
        assert_eq!(it.playing().filter(|&host| it.node(host).is_coordinator()).count(), 2);
        it.cut(smaller, false);
        it.run_until(15.0, Gathering::is_whole);
        for (host, &(id, tank)) in before.iter().enumerate() {
            assert_eq!(
                (it.node(host).id() != id, it.tank(host)),
                (smaller.contains(&host), tank),
                "{smaller:?}"
            );
        }
        it.finish();
    }
}

#[test]
fn a_newcomer_gets_in_through_a_member_that_is_itself_rejoining() {
    let healed = || {
        let mut it = Gathering::in_battle(setup(5, 0, 90.0), THIN);
        it.cut(&[0], true);
        it.run(15.0);
        it.cut(&[0], false);
        it
    };
    let rejoins_s = healed().run_until(15.0, |it| it.node(0).id().0 != 0);
    for sooner in 1..10 {
        let mut it = healed();
        it.run((rejoins_s - sooner as f32 * 0.1).max(0.0));
        let late = it.join(bot(5, THIN), 0);
        assert_eq!(it.simulation.failure(late), None, "{sooner}");
        it.run_until(30.0, Gathering::is_whole);
    }
}

#[test]
fn outages_and_poor_wifi_are_not_taken_for_a_full_uplink() {
    let poor = Conditions { loss: 0.1, ..LAN };
    let bursts = Conditions { loss: 0.05, burst: 4.0, ..LAN };
    for (connection, apart, seconds) in [
        (LAN, &[3][..], 2.0),
        (LAN, &[0, 1, 2, 10, 13], 3.0),
        (poor, &[], 15.0),
        (bursts, &[], 15.0),
    ] {
        let mut it = Gathering::in_battle(setup(16, 0, 60.0), connection);
        it.cut(apart, true);
        it.run(seconds);
        it.cut(apart, false);
        it.run(4.0);
        let rates =
            Vec::from_iter(it.playing().map(|host| it.simulation.limiter(host).rate_bytes_s()));
        assert!(rates.iter().all(|&rate| rate > 1e6), "{connection:?}, {apart:?}: {rates:?}");
    }
}

#[test]
fn peers_that_cannot_reach_each_other_or_the_host_play_through_a_third() {
    let mut it = Gathering::hosted_by(bot(0, THIN), setup(4, 0, 50.0));
    let cut = |it: &mut Gathering, a: usize, b: usize| {
        it.simulation.network.set_cut(a, b, true);
        it.simulation.network.set_cut(b, a, true);
    };
    cut(&mut it, 0, 3);
    for (number, door) in [(1, 0), (2, 0), (3, 1)] {
        it.join(bot(number, THIN), door);
    }
    it.run(10.0);
    cut(&mut it, 1, 2);
    it.run(10.0);
    for (one, other) in [(0, 3), (1, 2)] {
        assert!(it.node(one).contact(it.node(other).id()).unwrap().is_relayed);
        let heard = it.game(one).heard(it.tank(other)).unwrap();
        assert!(it.game(one).world().now().seconds_since(heard.reported) < 1.5);
    }
    it.finish();
    assert!((0..4).all(|host| it.node(host).id().0 == host as u32), "nobody was dropped");
}

#[test]
fn poor_wifi_drops_nobody_and_every_hit_counts_once() {
    let poor = Conditions { loss: 0.05, burst: 4.0, jitter: Duration::from_millis(30), ..THIN };
    let mut it = Gathering::in_battle(setup(8, 4, 75.0), poor);
    let whistle = whistle(&it);
    for host in 0..8 {
        it.run(6.0);
        it.simulation.network.set_offline(host, true);
        it.run(2.0);
        it.simulation.network.set_offline(host, false);
    }
    let scored = total_damage(&it.finish());
    assert!((0..8).all(|host| it.node(host).id().0 == host as u32) && it.node(0).is_coordinator());
    assert!(
        (it.damage(|_, tick| tick.after(1.0) < whistle)..=it.damage(|_, _| true)).contains(&scored)
    );
}

/// Rival crowns, hits during a handover, and replays with both sides of a split in them.
const TRYING_SEEDS: [u64; 10] = [32, 40, 285, 368, 551, 709, 741, 782, 805, 950];

/// `HULLDOWN_SEEDS=1000` tries more, and `HULLDOWN_SEED=741` one alone.
#[test]
fn seeded_faults_end_in_one_scoreboard_with_no_hit_counted_twice() {
    let number = |name| std::env::var(name).ok().map(|it| it.parse::<u64>().unwrap());
    let seeds = match (number("HULLDOWN_SEED"), number("HULLDOWN_SEEDS")) {
        (Some(seed), _) => vec![seed],
        (None, Some(count)) => Vec::from_iter(0..count),
        (None, None) => Vec::from_iter((0..4).chain(TRYING_SEEDS)),
    };
    let failed = seeds
        .into_iter()
        .filter(|&seed| std::panic::catch_unwind(|| play_with_faults(seed)).is_err());
    assert_eq!(Vec::from_iter(failed), [0_u64; 0]);
}

fn play_with_faults(seed: u64) {
    let mut random = Random::new(seed, 7);
    let connection = Conditions {
        uplink_kbit: [None, Some(128), Some(256)][random.index(3)],
        delay: Duration::from_secs_f32(random.between(0.001, 0.03)),
        jitter: Duration::from_secs_f32(random.between(0.0, 0.06)),
        loss: random.between(0.0, 0.06),
        burst: random.between(0.0, 4.0),
    };
    let (players, mode) = (3 + random.index(4), Mode::ALL[random.index(4)]);
    let mut it = Gathering::in_battle(Setup { seed, mode, ..setup(players, 4, 110.0) }, connection);
    let ends = it.simulation.now() + Duration::from_secs(55);
    let (folder, mut recordings) = (Folder::new(), Vec::new());
    while it.simulation.now() < ends {
        for host in it.simulation.hosts().skip(recordings.len()) {
            recordings.push(it.simulation.record(host, folder.clone()));
        }
        let awake = Vec::from_iter(it.playing());
        let (one, other) = (awake[random.index(awake.len())], awake[random.index(awake.len())]);
        let lasts_s = random.between(0.5, 12.0);
        match random.index(5) {
            0 if awake.len() > 2 => it.simulation.set_asleep(one, true),
            1 => {
                it.simulation.set_asleep(one, true);
                it.run(lasts_s);
                if random.chance(0.5) {
                    it.simulation.resume(one)
                } else {
                    it.simulation.set_asleep(one, false)
                }
            }
            2 => {
                it.cut(&[one, other], true);
                it.run(lasts_s);
                it.cut(&[one, other], false);
            }
            3 => {
                it.simulation.network.set_cut(one, other, true);
                it.run(lasts_s);
                it.simulation.network.set_cut(one, other, false);
            }
            _ => _ = it.simulation.join(bot(it.simulation.hosts().len(), connection), one),
        }
        it.run(random.between(0.0, 6.0));
    }
    it.run(8.0);
    it.run_until(28.0, Gathering::is_whole);
    // While a match splits, two honest peers can each believe that they own one tank.
    let outcome = it.one_scoreboard();
    let total =
        |count: fn(&session::PlayerResult) -> u32| outcome.players.iter().map(count).sum::<u32>();
    assert_eq!(total(|it| it.kills), total(|it| it.deaths));
    assert!((1..=it.damage(|_, _| true)).contains(&total_damage(&outcome)));
    // No fault of the network makes anyone's replay show a cheat.
    recordings.iter().for_each(session::Recording::finish);
    for replay in folder.replays() {
        assert_eq!(replay::verify(&replay).findings, []);
    }
}
