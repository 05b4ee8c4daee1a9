//! Solo matches, and what becomes of their files.

use std::{
    fs::{self, File},
    io,
    path::PathBuf,
    sync::{Arc, Mutex},
};

use content::{Class, Skill};
use glam::Vec3;
use net::{Command, Gaze};
use replay::{About, Heading, Replay};
use session::{Archive, Driver, Lineup, Outcome, Playable, Player, Session};
use sim::{Controls, Mode, Rules, Stage, TICKS_PER_S};
use tempfile::TempDir;

use crate::{driver::wait_until, stage};

/// Numbers its files in order.
#[derive(Debug)]
pub(crate) struct Folder {
    folder: TempDir,
    pub files: Mutex<Vec<PathBuf>>,
}

impl Folder {
    pub(crate) fn new() -> Arc<Self> {
        Arc::new(Self { folder: tempfile::tempdir().unwrap(), files: Mutex::default() })
    }

    pub(crate) fn path(&self, name: impl ToString) -> PathBuf {
        self.folder.path().join(name.to_string())
    }

    pub(crate) fn replays(&self) -> Vec<Replay> {
        let files = self.files.lock().unwrap();
        let mut all = Vec::from_iter(files.iter().map(|path| Replay::open(path).unwrap()));
        all.sort_by(|a, b| a.about().span_s.start().total_cmp(b.about().span_s.start()));
        all
    }
}

impl Archive for Folder {
    fn create(&self, _: &Heading, _: &str) -> io::Result<Option<(PathBuf, File)>> {
        let mut files = self.files.lock().unwrap();
        let path = self.path(files.len());
        files.push(path.clone());
        Ok(Some((path.clone(), File::create_new(path)?)))
    }
}

#[derive(Debug)]
enum Broken {
    ReadOnly,
    /// It takes the first second and then fails, as a disk does that fills up.
    #[cfg(unix)]
    Fills,
    Hung(Mutex<std::sync::mpsc::Receiver<()>>),
}

impl Archive for Broken {
    fn create(&self, _: &Heading, _: &str) -> io::Result<Option<(PathBuf, File)>> {
        match self {
            Self::ReadOnly => Err(io::ErrorKind::ReadOnlyFilesystem.into()),
            #[cfg(unix)]
            Self::Fills => {
                let (mut reader, writer) = io::pipe()?;
                std::thread::spawn(move || io::Read::read_exact(&mut reader, &mut [0; 12_000]));
                Ok(Some(("a pipe".into(), std::os::fd::OwnedFd::from(writer).into())))
            }
            Self::Hung(released) => Ok(released.lock().unwrap().recv().ok().and(None)),
        }
    }
}

fn session(stage: Stage, mode: Mode, duration_s: f32) -> Session {
    let player = Player { name: "Ada".into(), class: Class::Scout, autopilot: Some(Skill::Hard) };
    let lineup = Lineup { player: Some(player), bots: 15, skills: Some([Skill::Hard; 2]) };
    Session::solo(stage, Rules { mode, duration_s, score_limit: None, seed: 1 }, &lineup)
}

#[track_caller]
pub(crate) fn assert_has_the_scoreboard(replay: &mut Replay, outcome: &Outcome) {
    let (about, last) = (replay.about().clone(), replay.frame(f64::MAX, None));
    assert_eq!((about.missing.as_slice(), about.seats.len()), (&[][..], outcome.players.len()));
    for it in &outcome.players {
        let seat = about.seats.iter().find(|seat| *seat.name == it.name).unwrap();
        let sim::Tally { kills, deaths, damage, captures } = seat.tally;
        assert_eq!(
            (seat.is_bot, kills, deaths, damage, captures),
            (it.bot, it.kills, it.deaths, it.damage, it.captures)
        );
        assert!(last.tank(seat.id).is_none_or(|tank| tank.tally == seat.tally));
    }
    assert!(outcome.team_scores.is_none_or(|scores| scores == last.team_scores));
}

#[test]
fn the_scoreboard_of_a_replay_is_the_match_s_in_every_mode() {
    let stage = stage("quarry");
    for mode in Mode::ALL {
        let mut session = session(stage.clone(), mode, 40.0).recorded_in(Folder::new());
        let outcome = session.play_out(|_| {});
        assert_has_the_scoreboard(
            &mut Replay::open(outcome.replay.as_ref().unwrap()).unwrap(),
            &outcome,
        );
    }
}

#[test]
fn each_round_and_each_edit_of_the_stage_has_a_file_that_plays() {
    let (folder, village) = (Folder::new(), stage("village"));
    let mut session = session(stage("quarry"), Mode::Tdm, 600.0).recorded_in(folder.clone());
    let mut tuned = village.clone();
    Arc::make_mut(&mut tuned.specs).modes.respawn_s = 1.25;
    let mut lasts = Vec::new();
    for part in 0..4 {
        (0..12 * TICKS_PER_S + 7).for_each(|_| session.step(&Controls::default()));
        lasts.push((session.frame(), session.world().stage().clone()));
        match part {
            0 => session.restage(village.clone()),
            1 => session.restage(tuned.clone()),
            _ => session.open_round(),
        }
    }
    drop(session);
    let replays = folder.replays();
    assert_eq!(replays.len(), 4);
    for (mut replay, (live, stage)) in replays.into_iter().zip(lasts) {
        let (first, last) = (replay.frame(0.0, None), replay.frame(f64::MAX, None));
        assert_eq!(
            (&replay.stage().arena.map, &replay.stage().specs),
            (&stage.arena.map, &stage.specs)
        );
        assert_eq!(
            (replay.about().is_complete, first.tanks.len(), last.time_s),
            (true, 16, live.time_s)
        );
        for (shown, live) in last.tanks.iter().zip(&live.tanks) {
            assert!(
                shown.tally == live.tally && shown.pose.position.distance(live.pose.position) < 0.1
            );
        }
    }
}

#[test]
fn a_match_that_never_ran_leaves_no_file() {
    let folder = Folder::new();
    drop(session(stage("quarry"), Mode::Tdm, 60.0).recorded_in(folder.clone()));
    assert!(folder.replays().is_empty());
}

#[test]
fn the_archive_is_told_for_just_as_long_as_a_file_is_being_finished() {
    /// Notes whether the file is whole, as each guard is taken and as it is dropped.
    #[derive(Debug, Clone)]
    struct Watcher(Arc<Folder>, Arc<Mutex<Vec<bool>>>);
    struct Guard(Watcher);

    impl Watcher {
        fn look(&self) {
            self.1.lock().unwrap().push(About::read(&self.0.path(0)).unwrap().is_complete);
        }
    }

    impl Archive for Watcher {
        fn create(&self, heading: &Heading, player: &str) -> io::Result<Option<(PathBuf, File)>> {
            self.0.create(heading, player)
        }

        fn saving(&self) -> Box<dyn Send> {
            self.look();
            Box::new(Guard(self.clone()))
        }
    }

    impl Drop for Guard {
        fn drop(&mut self) {
            self.0.look();
        }
    }

    let watcher = Arc::new(Watcher(Folder::new(), Arc::default()));
    let mut session = session(stage("quarry"), Mode::Tdm, 60.0).recorded_in(watcher.clone());
    (0..2 * TICKS_PER_S).for_each(|_| session.step(&Controls::default()));
    drop(session);
    assert_eq!(*watcher.1.lock().unwrap(), [false, true]);
}

#[test]
fn the_file_is_never_more_than_a_second_behind_the_match() {
    let folder = Folder::new();
    let mut session = session(stage("quarry"), Mode::Tdm, 60.0).recorded_in(folder.clone());
    (0..5 * TICKS_PER_S + 58).for_each(|_| session.step(&Controls::default()));
    let now_s = session.frame().time_s;
    wait_until(|| About::read(&folder.path(0)).is_ok_and(|it| now_s - it.span_s.end() <= 1.001));
    fs::copy(folder.path(0), folder.path("killed")).unwrap();
    let mut killed = Replay::open(&folder.path("killed")).unwrap();
    assert!(!killed.about().is_complete && killed.frame(now_s, None).tanks.len() == 16);
}

#[test]
fn a_disk_that_fails_stops_the_recording_with_a_notice_but_not_the_match_or_the_killcam() {
    let stage = stage("quarry");
    let expected = session(stage.clone(), Mode::Tdm, 60.0).play_out(|_| {});
    let disks = [
        (Broken::ReadOnly, "not being recorded: read-only"),
        #[cfg(unix)]
        (Broken::Fills, "has stopped, and plays up to here: a pipe cannot be written"),
    ];
    for (disk, words) in disks {
        let mut session = session(stage.clone(), Mode::Tdm, 60.0).recorded_in(Arc::new(disk));
        assert_eq!(session.play_out(|_| {}).players, expected.players);
        let recording = session.recording().unwrap();
        let notice = recording.take_notice().unwrap();
        assert!(notice.contains(words) && recording.take_notice().is_none(), "{notice}");
        assert!(recording.recent().unwrap().about().duration_s() >= 15.0);
    }
}

#[test]
fn a_disk_that_hangs_does_not_hold_the_match_up() {
    let (release, released) = std::sync::mpsc::channel();
    let disk = Arc::new(Broken::Hung(Mutex::new(released)));
    let mut session = session(stage("quarry"), Mode::Tdm, 10.0).recorded_in(disk);
    while session.outcome().is_none() {
        session.step(&Controls::default());
    }
    assert!(session.recording().unwrap().recent().is_some());
    drop(release);
}

#[test]
fn a_driver_s_file_is_whole_when_its_outcome_is_given_and_has_the_player_s_camera() {
    let (folder, mut stage) = (Folder::new(), stage("quarry"));
    Arc::make_mut(&mut stage.specs).modes.countdown_s = 0.0;
    let session = session(stage, Mode::Tdm, 0.3).recorded_in(folder.clone());
    let driver = Driver::start(Playable::Solo(Box::new(session))).unwrap();
    let eye = driver.frame(&driver.stage().unwrap()).unwrap().viewer().unwrap().pose.position;
    driver.set_camera(Gaze { eye, direction: Vec3::X, is_sniping: true });
    driver.set_paused(false);
    wait_until(|| driver.outcome_after(0).is_some());
    driver.set_paused(true);
    let (_, outcome) = driver.outcome_after(0).unwrap();
    assert_eq!(driver.take_recording_notice(), None);
    let mut replay = Replay::open(outcome.replay.as_ref().unwrap()).unwrap();
    assert_has_the_scoreboard(&mut replay, &outcome);
    for replay in [&mut replay, &mut driver.recent().unwrap()] {
        let gaze = replay.gaze(0.2, replay.about().own_tank.unwrap()).unwrap();
        assert!(gaze.is_sniping && gaze.eye.distance(eye) < 0.15 && gaze.direction.x > 0.999);
    }
    driver.command(Command::Start);
    driver.set_paused(false);
    wait_until(|| driver.outcome_after(1).is_some());
    let (_, next) = driver.outcome_after(1).unwrap();
    assert!(next.replay.is_some() && next.replay != outcome.replay);
}
