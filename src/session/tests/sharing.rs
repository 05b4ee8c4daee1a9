//! Networked matches, of which each peer's own file becomes the true one.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use glam::{Vec2, Vec3, Vec3Swizzles};
use net::{Command, Gaze, Role};
use replay::{About, Entry, Heading, POSITION_STEP_M, Recorder, Replay, Witness};
use session::{Newcomer, Outcome, Recording};
use sim::{Controls, EventId, PeerId, Phase, TankId, Tick, What};
use transport::Conditions;

use crate::{
    driver::wait_until,
    gathering::{Gathering, LAN, THIN, bot, setup},
    recording::{Folder, assert_has_the_scoreboard},
};

/// A match in which everyone records, with what the owners really did.
struct Filmed {
    gathering: Gathering,
    files: Vec<(Arc<Folder>, Recording)>,
    places: BTreeMap<(Tick, TankId), Vec2>,
    shots: BTreeSet<EventId>,
    has_fired_for_show: bool,
}

impl Filmed {
    fn new(players: usize, bots: u32, duration_s: f32, connection: Conditions) -> Self {
        let gathering = Gathering::in_battle(setup(players, bots, duration_s), connection);
        let (files, places, shots) = Default::default();
        let mut filmed = Self { gathering, files, places, shots, has_fired_for_show: false };
        filmed.equip();
        filmed
    }

    fn equip(&mut self) {
        for host in self.gathering.simulation.hosts().skip(self.files.len()) {
            let folder = Folder::new();
            self.files.push((folder.clone(), self.gathering.simulation.record(host, folder)));
        }
    }

    fn run(&mut self, seconds: f32) {
        let simulation = &mut self.gathering.simulation;
        simulation.run_until(
            simulation.now() + Duration::from_secs_f32(seconds),
            |simulation, host| {
                let node = simulation.node(host);
                let Some(world) = node.game().map(|game| game.world()) else { return };
                let is_own =
                    |tank: &&sim::Tank| world.ledger().owner_of(tank.id()) == Some(node.id());
                for tank in world.tanks().iter().filter(is_own) {
                    self.places.entry((world.now(), tank.id())).or_insert(tank.at());
                }
                for event in
                    world.events().rev().take(16).filter(|it| matches!(it.what, What::Fired { .. }))
                {
                    self.has_fired_for_show |= event.id.peer == PeerId::SHOW;
                    self.shots.extend(Some(event.id).filter(|id| id.peer == node.id()));
                }
            },
        );
    }

    fn run_to_the_whistle(&mut self) -> Outcome {
        let is_over = |it: &Gathering| {
            it.playing().all(|host| matches!(it.ledger(host).phase, Phase::Results { .. }))
        };
        while !is_over(&self.gathering) {
            self.run(0.1);
        }
        self.gathering.one_scoreboard()
    }

    fn finish(&mut self) -> Outcome {
        let (outcome, files) = (self.run_to_the_whistle(), &self.files);
        self.gathering.run_until(18.0, |it| {
            it.playing()
                .all(|host| files[host].1.has_ended() && it.node(host).has_exchanged_parcels())
        });
        outcome
    }

    fn replay(&self, host: usize) -> Replay {
        self.files[host].1.finish();
        self.files[host].0.replays().remove(0)
    }

    /// From a second in, since the peers begin to record one after another.
    #[track_caller]
    fn assert_is_true(&self, replay: &mut Replay) {
        let first = Tick((replay.about().span_s.start() * 60.0) as u32 + 60);
        for (&(tick, tank), &at) in self.places.range((first, TankId(0))..).step_by(37) {
            let shown = replay.frame(tick.as_seconds(), None).tank(tank).unwrap().pose.position;
            assert!(
                (shown.xz() - at).abs().max_element() <= POSITION_STEP_M * 1.01,
                "{tank:?} at {tick:?}"
            );
        }
        let shots = replay.walk().filter_map(|(_, entry)| match entry {
            Entry::Event(event) if matches!(event.what, What::Fired { .. }) => Some(event.id),
            _ => None,
        });
        let mut shots = Vec::from_iter(shots);
        shots.sort();
        assert_eq!(shots, Vec::from_iter(self.shots.iter().copied()));
    }
}

#[test]
fn on_thin_links_a_file_has_the_owners_tracks_and_each_real_shot_once() {
    let mut filmed = Filmed::new(16, 0, 20.0, THIN);
    let outcome = filmed.finish();
    assert!(filmed.has_fired_for_show && filmed.shots.len() > 20);
    for host in [0, 9] {
        let mut replay = filmed.replay(host);
        filmed.assert_is_true(&mut replay);
        assert_has_the_scoreboard(&mut replay, &outcome);
        assert!(replay.about().seats.iter().all(|seat| seat.is_exact));
        assert_eq!(replay.about().own_tank, Some(filmed.gathering.tank(host)));
    }
}

#[test]
fn what_has_not_come_is_marked_as_estimated_and_a_merge_mends_it() {
    let mut filmed = Filmed::new(8, 4, 15.0, Conditions { uplink_kbit: Some(48), ..THIN });
    // While it waits for owners, a file is still no more than a second and a half behind.
    for _ in 0..30 {
        filmed.run(0.23);
        let (now_s, file) =
            (filmed.gathering.game(1).world().now().as_seconds(), filmed.files[1].0.path(0));
        let began_s = filmed.places.first_key_value().unwrap().0.0.as_seconds();
        wait_until(|| now_s - About::read(&file).map_or(began_s, |it| *it.span_s.end()) <= 1.55);
    }
    let outcome = filmed.run_to_the_whistle();
    let mut own = filmed.replay(1);
    let is_own =
        |id: TankId| filmed.gathering.ledger(1).owner_of(id) == Some(filmed.gathering.node(1).id());
    let rough = own.about().seats.iter().find(|seat| seat.estimated_s > 3).unwrap().id;
    assert!(own.about().seats.iter().all(|seat| seat.is_exact || !is_own(seat.id)));
    let late_s = own.about().span_s.end() - 1.5;
    assert!(!own.is_exact(late_s, rough) && own.frame(late_s, None).tank(rough).is_some());
    assert_has_the_scoreboard(&mut own, &outcome);

    filmed.files.iter().for_each(|(_, recording)| recording.finish());
    let (files, out) =
        (filmed.files.iter().map(|(it, _)| it.path(0)), filmed.files[0].0.path("merged"));
    replay::merge(&Vec::from_iter(files), &out).unwrap();
    let mut merged = Replay::open(&out).unwrap();
    let last = Tick((merged.about().span_s.end() * 60.0) as u32 - 60);
    filmed.places.retain(|&(tick, _), _| tick < last);
    filmed.assert_is_true(&mut merged);
    assert_has_the_scoreboard(&mut merged, &outcome);
    assert!(merged.is_exact(late_s, rough));
}

#[test]
fn a_spectator_who_comes_late_has_every_player_s_camera_spotting_and_chat() {
    let mut filmed = Filmed::new(3, 3, 20.0, LAN);
    let camera = Gaze { eye: Vec3::new(5.0, 30.0, 5.0), direction: Vec3::Z, is_sniping: true };
    filmed.gathering.simulation.set_controls(1, Controls::default(), Some(camera));
    filmed.run(4.0);
    let watcher = filmed.gathering.join(Newcomer { role: Role::Spectator, ..bot(3, LAN) }, 2);
    filmed.equip();
    filmed.gathering.command(1, Command::Say("well met".into()));
    let outcome = filmed.finish();

    let (mut seen, mut own, player) =
        (filmed.replay(watcher), filmed.replay(1), filmed.gathering.tank(1));
    assert_has_the_scoreboard(&mut seen, &outcome);
    assert!(seen.about().own_tank.is_none() && seen.about().seats.iter().all(|seat| seat.is_exact));
    let time_s = seen.about().span_s.end() - 4.0;
    let gaze = seen.gaze(time_s, player).unwrap();
    assert!(gaze.is_sniping && gaze.eye.distance(camera.eye) < 0.2);
    let [frame, own_frame] = [&mut seen, &mut own].map(|it| it.frame(time_s, Some(player)));
    let sighted =
        |it: &sim::Frame| Vec::from_iter(it.tanks.iter().map(|it| (it.pose, it.is_spotted)));
    assert_eq!(sighted(&frame), sighted(&own_frame));
    assert!(frame.chat.iter().any(|remark| &*remark.text == "well met"));
}

#[test]
fn files_outlast_a_lost_host_a_peer_that_slept_and_the_next_match() {
    let mut filmed = Filmed::new(4, 2, 30.0, LAN);
    filmed.run(3.0);
    filmed.gathering.simulation.set_asleep(0, true);
    filmed.run(8.0);
    filmed.gathering.simulation.set_asleep(3, true);
    filmed.run(8.0);
    filmed.gathering.simulation.resume(3);
    let outcome = filmed.finish();
    let woken = filmed.files[3].0.replays().remove(0);
    let asleep_s = woken.about().span_s.start() + 15.0;
    assert!(!woken.is_exact(asleep_s, woken.about().own_tank.unwrap()));
    assert!(woken.is_exact(asleep_s, filmed.gathering.tank(1)));
    filmed.gathering.command(1, Command::Start);
    filmed.run(5.0);
    for host in 1..4 {
        let mut replay = filmed.replay(host);
        assert_has_the_scoreboard(&mut replay, &outcome);
        assert!(replay.about().seats.iter().any(|seat| !seat.is_exact));
        let all = filmed.files[host].0.replays();
        assert!(all.len() == 2 && all[1].about().is_complete && all[1].about().duration_s() > 4.0);
    }
}

#[test]
fn one_who_comes_back_from_a_split_brings_nothing_of_it_into_the_others_files() {
    let mut filmed = Filmed::new(3, 0, 60.0, LAN);
    let tank = filmed.gathering.tank(2);
    filmed.gathering.cut(&[2], true);
    filmed.run(12.0);
    filmed.gathering.cut(&[2], false);
    filmed.gathering.run_until(15.0, Gathering::is_whole);
    filmed.run(4.0);
    let replay = filmed.replay(0);
    let states = Vec::from_iter(replay.walk().filter_map(|(_, entry)| match entry {
        Entry::State { state, is_exact } if state.id == tank => Some((state, is_exact)),
        _ => None,
    }));
    for pair in states.windows(2) {
        let ((last, _), (next, is_exact)) = (pair[0], pair[1]);
        let moved_m = last.body.at.distance(next.body.at);
        assert!(!is_exact || last.life < next.life || moved_m < 8.0, "{last:?}\n{next:?}");
    }
    assert!(replay.is_exact(replay.about().span_s.end() - 2.0, tank));
}

#[test]
fn a_track_is_taken_only_from_its_owner_and_nonsense_from_nobody() {
    let mut gathering = Gathering::in_battle(setup(3, 0, 60.0), LAN);
    let world = gathering.game(0).world();
    let (map, manifest, rules) = ("".into(), "".into(), *world.rules());
    let heading =
        Heading { match_id: 1, round: world.ledger().round, recorded_at: 0, map, rules, manifest };
    let (chat, ids) = (Arc::default(), [0, 1, 2].map(|host| gathering.node(host).id()));
    let witness = |host: usize| Witness { peer: ids[host], look: None, chat: &chat };
    let mut recorders = [0, 1]
        .map(|host| Recorder::new(heading.clone(), gathering.game(host).world(), witness(host)));
    for _ in 0..60 {
        gathering.run(0.05);
        (0..2)
            .for_each(|host| recorders[host].observe(gathering.game(host).world(), witness(host)));
    }
    let ([listener, owner], tank) = (&mut recorders, gathering.tank(1));
    let (share, _) = std::iter::from_fn(|| owner.poll_share()).nth(1).unwrap();
    let exact_s = |it: &Recorder| {
        let replay = it.recent().replay().unwrap();
        (0..200)
            .filter(|&second| {
                replay.about().span_s.contains(&f64::from(second))
                    && replay.is_exact(second.into(), tank)
            })
            .count()
    };
    listener.hear_share(ids[2], &share);
    (0..12).for_each(|cut| listener.hear_share(ids[1], &share[..cut]));
    listener.hear_share(ids[1], &[&[share[0] + 1], &share[1..]].concat());
    listener.hear_share(ids[1], &[&share[..8], &[0xff; 500]].concat());
    assert_eq!(exact_s(listener), 0);
    listener.hear_share(ids[1], &share);
    assert_eq!(exact_s(listener), 1);
}
