//! From what is asked of an export to what is filmed and heard.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use app::{CameraMode, Choices, DataDir, Export, ExportChoices, Library, Soundtrack, Video, Watch};
use audio::Ears;
use content::baked::Sound;
use glam::{Quat, Vec3};
use replay::{Keyframe, MomentKind, Notes, Shot};
use tempfile::TempDir;

use crate::ASSETS;

struct Studio {
    folder: TempDir,
    file: PathBuf,
}

impl Studio {
    /// With a minute of eight tanks, and a camera path from 0:10 to 0:14 at half speed.
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let library = Library::new(ASSETS, DataDir::locate(Some(folder.path().into())).unwrap());
        let choices = Choices {
            name: "Zoë".into(),
            bots: Some(7),
            duration_s: 60.0,
            seed: Some(1),
            ..Choices::default()
        };
        let file = choices.start(&library, true).unwrap().play_out(|_| {}).replay.unwrap();
        let start_s = Watch::open(&file).unwrap().at_s;
        let mut notes = Notes::of(&file, start_s).unwrap();
        let path = notes.add_path();
        for time_s in [10.0, 14.0] {
            let shot = Shot::turned(Vec3::Y * 50.0, 0.0, -1.0, 50.0);
            path.set(Keyframe { time_s: start_s + time_s, shot, speed: 0.5 });
        }
        notes.save().unwrap();
        Self { folder, file }
    }

    fn prepare(&self, change: impl FnOnce(&mut ExportChoices)) -> Result<Export, String> {
        let mut choices = ExportChoices::new(Video::to(self.folder.path().join("frames/")));
        change(&mut choices);
        choices.prepare(&self.file).map_err(|error| error.to_string())
    }
}

#[test]
fn choices_become_a_camera_a_tank_and_the_instants_to_film() {
    let studio = Studio::new();
    let part = studio.prepare(|it| (it.from_s, it.to_s) = (Some(20.0), Some(30.0))).unwrap();
    let start_s = *part.replay.about().span_s.start();
    assert_eq!((part.camera, part.plan.exposures.len()), (CameraMode::Director, 600));
    assert_eq!(part.plan.exposures[0].time_s, start_s + 20.0);

    let chase = studio.prepare(|it| it.follow = Some(" ZOË".into())).unwrap();
    assert_eq!(
        (chase.camera, chase.follow_at(0.0)),
        (CameraMode::Chase, chase.replay.about().own_tank)
    );
    let flight = studio.prepare(|it| it.path = Some("path 1".into())).unwrap();
    assert_eq!((flight.camera, flight.plan.length_s()), (CameraMode::Free, 8.0));

    let best = studio
        .prepare(|it| (it.only_highlights, it.camera) = (true, Some(CameraMode::Sniper)))
        .unwrap();
    assert!((3.0..30.0).contains(&best.plan.length_s()));
    let first = best.plan.exposures[0].time_s;
    assert_eq!(best.follow_at(first), best.highlights[0].tank);
    assert!(!studio.folder.path().join("frames").exists());
}

#[test]
fn what_is_not_in_the_replay_is_refused_with_what_is() {
    let studio = Studio::new();
    let refusal = |change: &dyn Fn(&mut ExportChoices), cause: &str| {
        let error = studio.prepare(change).err().unwrap();
        assert!(error.contains(cause), "{error}");
    };
    refusal(&|it| it.to_s = Some(300.0), "5:00.00 is not in the replay, which lasts 1:0");
    refusal(&|it| (it.from_s, it.to_s) = (Some(9.0), Some(8.0)), "nothing from 0:09.00 to 0:08.00");
    refusal(&|it| it.follow = Some("Nobody".into()), "choose one of Zoë, ");
    refusal(&|it| it.path = Some("Tour".into()), "choose one of `Path 1`");
    refusal(
        &|it| (it.path, it.camera) = (Some("Path 1".into()), Some(CameraMode::Chase)),
        "own camera",
    );
    refusal(&|it| (it.only_highlights, it.to_s) = (true, Some(1.0)), "no highlight");
    for speed in [0.0, 0.062, -16.01, f64::NAN] {
        refusal(&|it| it.speed = speed, "1/16");
    }
    refusal(&|it| it.video.out.clone_from(&studio.file), "take the place of the replay");
}

#[test]
fn a_soundtrack_keeps_in_step_and_a_kill_is_heard_when_it_happens() {
    let mut replay = Watch::open(&Studio::new().file).unwrap().replay;
    let kill = replay.moments().iter().find_map(|moment| match moment.kind {
        MomentKind::Kill { victim, .. } => Some((moment.time_s(), victim)),
        _ => None,
    });
    let ((kill_s, victim), stage) = (kill.unwrap(), replay.stage().clone());
    let position = replay.frame(kill_s, None).tank(victim).unwrap().pose.position + Vec3::Y * 4.0;
    let tone =
        Vec::from_iter((0..48_000).map(|index| ((index as f32 / 20.0).sin() * 20_000.0) as i16));
    let bang = Arc::new(Sound { rate_hz: 48_000, takes: vec![tone], gain: 1.0 });
    let mut soundtrack =
        Soundtrack::new(7, &BTreeMap::from([("sounds/explosion".to_owned(), bang)]));

    let samples = Vec::from_iter((0..14).flat_map(|index| {
        let frame = replay.frame(kill_s - 0.99 + f64::from(index) / 7.0, None);
        soundtrack.mix(&frame, &stage, Ears { position, rotation: Quat::IDENTITY })
    }));
    assert_eq!(samples.len(), 96_000);
    let first = samples.iter().position(|[left, _]| left.abs() > 0.01).unwrap();
    assert!((48_000..50_000).contains(&first), "{first}");
}
