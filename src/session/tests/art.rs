//! Players' skins and the host's offer, from a command to every peer and its replay.

use std::{
    collections::{BTreeSet, HashSet},
    net::{IpAddr, Ipv4Addr, SocketAddr},
    thread,
};

use content::{Class, Skill, baked::Blob};
use net::{Applicant, Choice, Command, Offer, Role, Setup, Stages};
use replay::Replay;
use session::{Driver, Lan, LanOptions, Lineup, Playable, Player, Session};
use sim::{Frame, Mode, Rules, Skin, TankId};
use transport::{Identity, Network, Password};

use crate::{driver::wait_until, gathering::*, recording::Folder, stage};

fn painted(picture: &str) -> Skin {
    Skin::bundled(Blob::of(picture.as_bytes())).unwrap()
}

fn offer(host: usize) -> Offer {
    Offer { port: 8000 + host as u16, catalogue: Blob::of(&host.to_le_bytes()), pass: 7 }
}

fn worn(frame: &Frame) -> Vec<(TankId, Skin)> {
    frame.tanks.iter().filter_map(|tank| Some((tank.id, tank.skin?))).collect()
}

impl Gathering {
    /// Whether everyone sees these skins on these hosts' tanks, and none on any other.
    fn all_see(&self, skins: &[(usize, Skin)]) -> bool {
        let mut wanted = Vec::from_iter(skins.iter().map(|&(host, skin)| (self.tank(host), skin)));
        wanted.sort();
        self.playing().all(|host| worn(&self.game(host).world().frame(None)) == wanted)
    }

    /// Whether everyone would fetch from this host's hub, or from none.
    fn all_find(&self, hub: Option<usize>) -> bool {
        let hub = hub.map(|host| {
            let Offer { port, catalogue, .. } = offer(host);
            (SocketAddr::new(Network::address(host).ip(), port), catalogue)
        });
        self.playing().all(|host| self.node(host).hub() == hub)
    }
}

#[test]
fn a_skin_reaches_everyone_whenever_it_is_chosen() {
    let (woodland, own) = (Skin::named("woodland").unwrap(), painted("own"));
    let mut it = Gathering::hosted_by(bot(0, THIN), setup(3, 2, 60.0));
    it.command(0, Command::Wear(Some(woodland)));
    let early = it.simulation.join(bot(1, THIN), 0);
    it.command(early, Command::Wear(Some(own)));
    it.join(bot(2, THIN), 0);
    it.run_until(15.0, |it| (0..3).all(|host| it.node(host).game().is_some()));
    it.run_until(3.0, |it| it.all_see(&[(0, woodland), (early, own)]));

    it.command(0, Command::Wear(None));
    it.command(2, Command::Wear(Some(woodland)));
    it.run_until(3.0, |it| it.all_see(&[(early, own), (2, woodland)]));

    let late = it.join(bot(3, THIN), 2);
    it.command(late, Command::Wear(Some(own)));
    let skins = [(early, own), (2, woodland), (late, own)];
    it.run_until(5.0, |it| it.game(late).player().is_some() && it.all_see(&skins));

    it.command(0, Command::Start);
    it.run(2.0);
    assert!(it.all_see(&skins) && it.node(late).roster().games == 2);
}

#[test]
fn a_skin_outlasts_a_coordinator_and_a_lost_connection() {
    let skins = [(0, painted("host's")), (2, painted("guest's"))];
    let mut it = Gathering::in_battle(setup(3, 1, 60.0), THIN);
    it.command(0, Command::Wear(Some(skins[0].1)));
    it.run_until(3.0, |it| it.all_see(&skins[..1]));
    it.simulation.set_asleep(0, true);
    it.command(2, Command::Wear(Some(skins[1].1)));
    it.run_until(10.0, |it| it.is_whole() && it.all_see(&skins));
    it.simulation.resume(0);
    it.run_until(15.0, |it| it.is_whole() && it.all_see(&skins));
}

#[test]
fn a_player_who_changes_skin_every_tick_is_heard_a_few_times_a_second() {
    let mut it = Gathering::in_battle(setup(2, 0, 60.0), LAN);
    let before = it.node(0).revision();
    for tick in 0..120 {
        it.command(1, Command::Wear(Some(painted(&tick.to_string()))));
        it.run(sim::TICK_S);
    }
    it.run_until(2.0, |it| it.all_see(&[(1, painted("119"))]));
    assert!(it.node(0).revision() - before <= 16);
}

#[test]
fn the_founder_s_offer_comes_before_the_coordinator_s_and_nobody_else_s_is_taken() {
    let mut it = Gathering::in_battle(setup(3, 0, 90.0), THIN);
    it.command(2, Command::Offer(offer(2)));
    let oversized = Blob { bytes: Offer::MOST_CATALOGUE_BYTES + 1, ..offer(0).catalogue };
    it.command(0, Command::Offer(Offer { catalogue: oversized, ..offer(0) }));
    it.run(1.0);
    assert!(it.all_find(None));
    it.command(0, Command::Offer(offer(0)));
    let late = it.join(bot(3, THIN), 2);
    it.run_until(5.0, |it| it.all_find(Some(0)));

    it.simulation.set_asleep(0, true);
    it.run_until(10.0, Gathering::is_whole);
    assert!(it.all_find(None) && it.node(1).is_coordinator());
    assert_eq!(it.node(late).roster().catalogue(), Some(offer(0).catalogue));
    it.command(1, Command::Offer(offer(1)));
    it.run_until(3.0, |it| it.all_find(Some(1)));

    it.simulation.resume(0);
    it.run_until(15.0, |it| it.is_whole() && it.all_find(Some(0)));
    it.run(2.0);
    let settled = it.node(1).revision();
    it.run(2.0);
    assert!(it.all_find(Some(0)) && it.node(1).revision() == settled);

    (0..2).for_each(|host| it.command(host, Command::Leave));
    it.run_until(10.0, |it| it.all_find(Some(2)));
}

#[test]
fn a_replay_its_clip_and_a_merge_have_the_skins_of_the_time_and_the_last_catalogue() {
    let mut it = Gathering::in_battle(setup(2, 1, 60.0), LAN);
    let folder = Folder::new();
    let recordings = [0, 1].map(|host| it.simulation.record(host, folder.clone()));
    let skins = [Some(painted("first")), None, Skin::named("tiger").ok()];
    let mut times_s = Vec::new();
    for (step, skin) in skins.into_iter().enumerate() {
        it.command(1, Command::Wear(skin));
        it.command(0, Command::Offer(offer(step)));
        it.run(5.0);
        times_s.push(it.node(0).tick().as_seconds() - 1.0);
    }
    recordings.iter().for_each(session::Recording::finish);
    let [own, other, merged, clip] = ["0", "1", "merged", "clip"].map(|name| folder.path(name));
    replay::merge(&[&own, &other], &merged).unwrap();
    replay::clip(&merged, times_s[2] - 1.0..=times_s[2], &clip).unwrap();
    for (path, first) in [(own, 0), (other, 0), (merged, 0), (clip, 2)] {
        let mut replay = Replay::open(&path).unwrap();
        assert_eq!(replay.catalogue(), Some(offer(2).catalogue));
        assert_eq!(replay.about().seat(it.tank(1)).unwrap().skin, skins[2]);
        for (&time_s, skin) in times_s.iter().zip(skins).skip(first) {
            let wanted = Vec::from_iter(skin.map(|skin| (it.tank(1), skin)));
            assert_eq!(worn(&replay.frame(time_s, None)), wanted);
        }
    }
}

#[test]
fn a_solo_match_is_dressed_from_another_thread_even_while_paused() {
    let player = Player { name: "Ada".into(), class: Class::Scout, autopilot: None };
    let lineup = Lineup { player: Some(player), bots: 1, skills: Some([Skill::Easy; 2]) };
    let rules = Rules { mode: Mode::Tdm, duration_s: 600.0, score_limit: None, seed: 1 };
    let (folder, stage, skin) = (Folder::new(), stage("quarry"), painted("own"));
    let session = Session::solo(stage.clone(), rules, &lineup).recorded_in(folder.clone());
    let driver = Driver::start(Playable::Solo(Box::new(session))).unwrap();
    let (remote, theirs) = (driver.remote(), driver.remote());
    let commands = [Command::Offer(offer(0)), Command::Wear(Some(skin))];
    thread::spawn(move || commands.map(|command| theirs.command(command))).join().unwrap();
    wait_until(|| remote.skins() == BTreeSet::from([skin]));
    let frame = driver.frame(&stage).unwrap();
    assert_eq!(worn(&frame), [(frame.viewer.unwrap(), skin)]);

    driver.set_paused(false);
    wait_until(|| driver.frame(&stage).unwrap().time_s > 0.2);
    drop(driver);
    assert!(!remote.is_connected() && remote.skins().is_empty());
    let mut replay = folder.replays().remove(0);
    assert_eq!(worn(&replay.frame(f64::MAX, None)), worn(&frame));
    assert_eq!(replay.catalogue(), Some(offer(0).catalogue));
}

#[test]
fn a_lobby_on_real_sockets_knows_the_hub_and_the_skins_and_keeps_the_catalogue() {
    let loopback = IpAddr::from(Ipv4Addr::LOCALHOST);
    let options = |number: u8| LanOptions {
        identity: Identity::from_secret([number; 32]),
        password: Password::default(),
        bind: Some(loopback),
        port: Some(0),
        uplink_kbit: None,
    };
    let applicant = |instance: u64| Applicant {
        name: "Ada".into(),
        role: Role::Player,
        choice: Choice::default(),
        autopilot: None,
        fingerprint: Default::default(),
        instance,
        addresses: Vec::new(),
    };
    let stages = Stages::default();
    let host =
        Lan::host(options(0), applicant(0), Setup::default(), packed(QUARRY), stages.clone());
    let host = host.unwrap();
    let guest = Lan::join(options(1), applicant(1), host.addresses(), stages).unwrap();
    let [host, guest] = [host, guest].map(|lan| Driver::start(Playable::Lan(lan.into())).unwrap());
    let (Offer { port, catalogue, .. }, skin) = (offer(0), painted("own"));
    host.command(Command::Offer(offer(0)));
    guest.command(Command::Wear(Some(skin)));
    for remote in [host.remote(), guest.remote()] {
        let hub = Some((SocketAddr::new(loopback, port), catalogue));
        wait_until(|| remote.party().is_some_and(|party| party.hub == hub));
        wait_until(|| remote.skins() == BTreeSet::from([skin]));
        assert_eq!(remote.party().unwrap().member_ips, HashSet::from([loopback]));
    }
    drop(host);
    wait_until(|| guest.party().unwrap().hub.is_none());
    assert_eq!(guest.party().unwrap().catalogue, Some(catalogue));
}
