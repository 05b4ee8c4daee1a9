//! How an uplink is spent.

use content::Class;
use glam::Vec3;
use net::{Command, Feed, Gaze, Role, Setup, Sharing, Stages};
use session::{Lab, LabSettings, Newcomer, Player};
use sim::{Controls, FlagState, Mode, TankId};
use transport::Conditions;

use crate::gathering::*;

fn in_focus(it: &Gathering, host: usize) -> usize {
    it.game(host).feeds(it.tank(host)).filter(|&(_, feed)| feed == Feed::Focus).count()
}

/// The most that any peer sends, and the share of all packets that overflow a queue.
fn upload(it: &mut Gathering, seconds: f32) -> (f32, f32) {
    let traffic = |it: &Gathering| {
        Vec::from_iter(it.simulation.hosts().map(|host| it.simulation.network.traffic(host)))
    };
    let before = traffic(it);
    it.run(seconds);
    let sent = Vec::from_iter(traffic(it).into_iter().zip(before));
    let most_bytes = sent.iter().map(|(after, before)| after.bytes - before.bytes).max().unwrap();
    let overflowed: u64 =
        sent.iter().map(|(after, before)| after.overflowed - before.overflowed).sum();
    let packets: u64 = sent.iter().map(|(after, before)| after.packets - before.packets).sum();
    (most_bytes as f32 / 125.0 / seconds, overflowed as f32 / packets as f32)
}

#[test]
fn on_a_lan_everyone_is_in_focus_and_the_set_shrinks_with_the_uplink() {
    let mut it = Gathering::in_battle(setup(16, 0, 600.0), LAN);
    it.run(1.0);
    assert!((0..16).all(|host| in_focus(&it, host) == 15));
    for (kbit, sizes) in [(128, 5..=9), (64, 2..=4)] {
        (0..16).for_each(|host| it.simulation.set_uplink(host, Some(kbit)));
        it.run(2.0);
        let (most_kbit, overflow) = upload(&mut it, 8.0);
        assert!(most_kbit <= kbit as f32 && overflow == 0.0, "{most_kbit} kbit/s, {overflow} lost");
        let mean = (0..16).map(|host| in_focus(&it, host)).sum::<usize>() / 16;
        assert!(sizes.contains(&mean), "{mean} in focus at {kbit} kbit/s");
    }
}

#[test]
fn a_peer_that_is_not_told_its_uplink_backs_off_by_itself() {
    let unaware = |number: usize| Newcomer { uplink_kbit: None, ..bot(number, THIN) };
    let mut it = Gathering::hosted_by(unaware(0), setup(16, 0, 600.0));
    for number in 1..16 {
        it.join(unaware(number), 0);
    }
    it.run(20.0);
    let (_, overflow) = upload(&mut it, 20.0);
    let mean = (0..16).map(|host| in_focus(&it, host)).sum::<usize>() / 16;
    assert!(
        overflow < 0.01 && (4..=10).contains(&mean) && it.is_whole(),
        "{overflow} lost, {mean} in focus"
    );
}

#[test]
fn updates_follow_the_camera() {
    let mut it = Gathering::in_battle(setup(16, 0, 600.0), THIN);
    let watcher = it.join(Newcomer { role: Role::Spectator, ..bot(16, THIN) }, 0);
    it.run(5.0);
    let mut answered = 0;
    for tank in (0..16).map(TankId) {
        // From far above, so that only the aim can single it out.
        for _ in 0..20 {
            let eye = Vec3::Y * 250.0;
            let direction =
                (it.game(watcher).world().tank(tank).unwrap().pose.position - eye).normalize();
            it.simulation.set_controls(
                watcher,
                Controls::default(),
                Some(Gaze { eye, direction, is_sniping: true }),
            );
            it.run(0.05);
        }
        let game = it.game(watcher);
        let is_alive = game.world().living(tank).is_some();
        assert!(!is_alive || game.attended().contains(&tank));
        answered +=
            u32::from(!is_alive || game.heard(tank).unwrap().is_flowing(game.world().now()));
    }
    assert!(answered >= 14, "{answered} of 16");
}

fn is_flowing(it: &Gathering, host: usize, tank: TankId) -> bool {
    it.game(host).heard(tank).is_some_and(|heard| heard.is_flowing(it.game(host).world().now()))
}

#[test]
fn a_tank_that_everyone_watches_is_relayed_and_the_tree_mends_when_a_helper_goes() {
    let mut it =
        Gathering::in_battle(setup(1, 0, 600.0), Conditions { uplink_kbit: Some(96), ..THIN });
    let (tank, eye) = (it.tank(0), Vec3::Y * 50.0);
    for number in 1..=14 {
        it.join(Newcomer { role: Role::Spectator, ..bot(number, THIN) }, 0);
        it.simulation.set_controls(
            number,
            Controls::default(),
            Some(Gaze { eye, direction: Vec3::X, is_sniping: false }),
        );
    }
    let reaches_all = |it: &Gathering| it.playing().skip(1).all(|host| is_flowing(it, host, tank));
    it.run(8.0);
    for crashes in [true, false, true] {
        it.run_until(2.0, reaches_all);
        assert!(in_focus(&it, 0) <= 6);
        let helper = it.game(0).feeds(tank).find_map(|(_, feed)| match feed {
            Feed::Relayed { by, .. } => Some(by.0 as usize),
            _ => None,
        });
        if crashes {
            it.simulation.set_asleep(helper.unwrap(), true);
            it.run(0.35);
            assert!(!reaches_all(&it));
        } else {
            it.command(helper.unwrap(), Command::Leave);
            it.run(0.2);
        }
        it.run_until(1.0, reaches_all);
        it.run(7.0);
    }
}

#[test]
fn a_flag_carrier_reaches_everyone_watching_or_not() {
    let mut it = Gathering::in_battle(Setup { mode: Mode::Ctf, ..setup(16, 0, 600.0) }, THIN);
    let (mut fresh, mut looks) = (0, 0);
    while looks < 3000 {
        it.run_until(300.0, |it| {
            it.ledger(0).flags.iter().any(|flag| matches!(flag, FlagState::Carried { .. }))
        });
        it.run(0.1);
        for host in 0..16 {
            let world = it.game(host).world();
            let carriers = world
                .tanks()
                .iter()
                .filter(|tank| tank.state.is_alive() && world.carries_flag(tank.id()));
            for carrier in carriers.map(|tank| tank.id()).filter(|&tank| tank != it.tank(host)) {
                (fresh, looks) = (fresh + u32::from(is_flowing(&it, host, carrier)), looks + 1);
            }
        }
    }
    assert!(fresh * 10 > looks * 9, "{fresh} of {looks}");
}

#[test]
fn the_lab_shows_that_focus_sets_favour_the_tanks_that_are_watched() {
    let player = Player { name: "Ada".into(), class: Class::Striker, autopilot: None };
    let setup = Setup { mode: Mode::Control, ..Setup::default() };
    let mut lab = Lab::new(&player, setup, packed(QUARRY), Stages::default()).unwrap();
    let [focused, equal] = [Sharing::FocusSets, Sharing::EqualRate].map(|sharing| {
        lab.adjust(LabSettings { sharing, ..LabSettings::default() });
        let views =
            Vec::from_iter((0..600).map(|_| lab.step(&Controls::default(), None)).skip(120));
        let last = views.last().unwrap();
        assert!(last.replicas.iter().any(|replica| replica.to_truth.is_some()));
        let samples = Vec::from_iter(last.history.iter().rev().take(32));
        assert!(samples.iter().all(|it| it.upload_kbit_s > 0.0 && it.other_error_m.is_some()));
        samples.iter().map(|it| it.attended_updates_per_s.unwrap()).sum::<f32>() / 32.0
    });
    assert!(focused > 14.0 && equal < 9.0, "{focused} and {equal}");
}
