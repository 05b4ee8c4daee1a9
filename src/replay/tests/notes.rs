//! Camera paths and bookmarks, and the file that keeps them.

use std::{fs, path::PathBuf};

use glam::Vec3;
use replay::{CameraPath, Keyframe, Notes, Shot};
use tempfile::TempDir;

fn keyframe(time_s: f64, x: f32, yaw_deg: f32, fov_deg: f32, speed: f64) -> Keyframe {
    let shot = Shot::turned(Vec3::new(x, 20.0, x * x / 50.0), yaw_deg.to_radians(), -0.3, fov_deg);
    Keyframe { time_s, shot, speed }
}

fn tour() -> CameraPath {
    let mut path = CameraPath::new("Zoë's \"tour\" \\ 戦車");
    path.set(keyframe(19.0, 60.0, -150.0, 20.0, 0.25));
    path.set(keyframe(10.0, 0.0, 150.0, 52.0, 1.0));
    path.set(keyframe(16.0, 60.0, -150.0, 20.0, 0.25));
    path.set(keyframe(11.0, 25.0, 170.0, 50.0, 1.0));
    path
}

fn replay_with_notes(text: impl AsRef<[u8]>) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let replay = folder.path().join("match.hdreplay");
    fs::write(Notes::file_beside(&replay), text).unwrap();
    (folder, replay)
}

#[track_caller]
fn assert_alike(one: Keyframe, other: Keyframe) {
    let is_alike = one.shot.eye.abs_diff_eq(other.shot.eye, 0.01)
        && one.shot.direction.abs_diff_eq(other.shot.direction, 1e-3)
        && (one.shot.fov_deg - other.shot.fov_deg).abs() < 0.01
        && (one.speed - other.speed).abs() < 1e-4
        && (one.time_s - other.time_s).abs() < 1e-3;
    assert!(is_alike, "{one:?}\n{other:?}");
}

#[test]
fn a_path_goes_through_its_keyframes_smoothly_and_holds_still_between_equal_ones() {
    let path = tour();
    let at = |time_s: f64| path.sample(time_s).unwrap();
    path.keyframes().iter().for_each(|&keyframe| assert_alike(at(keyframe.time_s), keyframe));
    assert_alike(at(17.3), Keyframe { time_s: 17.3, ..path.keyframes()[2] });
    assert_alike(at(2.0), Keyframe { time_s: 2.0, ..path.keyframes()[0] });
    for time_s in (900..2000).map(|step| f64::from(step) / 100.0) {
        let [before, now, after] = [-0.01, 0.0, 0.01].map(|step_s| at(time_s + step_s));
        let jolt = before.shot.eye + after.shot.eye - now.shot.eye * 2.0;
        assert!(jolt.length() < 0.02, "at {time_s}");
        assert!(now.shot.direction.z > 0.8, "it turns the long way round at {time_s}");
        assert!(
            (19.99..52.01).contains(&now.shot.fov_deg) && (0.2499..1.0001).contains(&now.speed)
        );
    }
    assert_eq!(CameraPath::new("empty").sample(1.0), None);
}

#[test]
fn notes_come_back_as_they_were_saved_and_empty_ones_leave_no_file() {
    let (folder, replay) = replay_with_notes("");
    let mut notes = Notes::of(&replay, 7.5).unwrap();
    notes.paths.push(tour());
    notes.add_path();
    assert!([30.0, 12.0, 20.0].map(|time_s| notes.toggle_bookmark(time_s)) == [true; 3]);
    assert!(!notes.toggle_bookmark(20.1));
    notes.save().unwrap();
    assert!(fs::read_to_string(Notes::file_beside(&replay)).unwrap().contains("(time_s: 4.5,"));

    let mut read = Notes::of(&replay, 7.5).unwrap();
    assert_eq!((&read.bookmarks, read.paths.len()), (&notes.bookmarks, 2));
    let keyframes = read.path("ZOË'S \"TOUR\" \\ 戦車").unwrap().keyframes();
    keyframes.iter().zip(tour().keyframes()).for_each(|(&one, &other)| assert_alike(one, other));
    (read.bookmarks, read.paths) = Default::default();
    read.save().unwrap();
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn notes_typed_in_notepad_are_read() {
    let text = "\u{feff}(paths: [(name: \"café\", keyframes: [\r\n\
        (time_s: 2, x: 1, y: 2, z: 3, bearing_deg: 90, pitch_deg: 0)])])";
    let utf_16 = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let (_folder, replay) = replay_with_notes(utf_16);
    let east = Shot { eye: Vec3::new(1.0, 2.0, 3.0), direction: Vec3::X, fov_deg: 52.0 };
    assert_alike(
        Notes::of(&replay, 1.0).unwrap().path("Café").unwrap().keyframes()[0],
        Keyframe { time_s: 3.0, shot: east, speed: 1.0 },
    );
}

#[test]
fn a_fault_in_the_notes_is_named_with_its_line() {
    let key = "(time_s: 2, x: 1, y: 2, z: 3, bearing_deg: 90, pitch_deg: 0, speed: 1)";
    let path = |keys: &str| format!("(paths: [(name: \"a\", keyframes: [\n{keys}])])");
    for (text, cause) in [
        (path(&key.replace("x: 1", "x: NaN")), "`paths[0].keyframes[0].x` is NaN"),
        (path(&key.replace("speed: 1", "speed: 0")), "must be from 0.0625 to 16"),
        (path(&key.replace("speed", "pace")), "no field `pace`"),
        (path(&format!("{key}, {key}")), "the time of another keyframe"),
        (
            "(paths: [(name: \"a\", keyframes: []),\n(name: \"A\", keyframes: [])])".into(),
            "earlier",
        ),
        ("(bookmarks: [\n(time_s: -1)])".into(), "must be from 0"),
        ("(bookmarks: [\n(time_s: 1".into(), "cut short"),
    ] {
        let (_folder, replay) = replay_with_notes(text);
        let error = Notes::of(&replay, 0.0).unwrap_err().to_string();
        assert!(error.contains("notes.ron, line 2") && error.contains(cause), "{error}");
    }
}

#[test]
fn notes_over_a_limit_do_not_replace_those_that_are_saved() {
    let (_folder, replay) = replay_with_notes("(favourite: true)");
    let mut notes = Notes::of(&replay, 0.0).unwrap();
    (0..=Notes::MOST_PATHS).for_each(|_| _ = notes.add_path());
    assert!(notes.save().unwrap_err().to_string().contains("the limit is 64"));
    assert_eq!(fs::read_to_string(Notes::file_beside(&replay)).unwrap(), "(favourite: true)");
}

#[test]
fn notes_are_read_up_to_each_limit_and_refused_just_past_it() {
    #[track_caller]
    fn check(limit: usize, words: &str, text: impl Fn(usize) -> String) {
        let read = |amount: usize| Notes::from_bytes(text(amount).as_bytes(), 0.0);
        read(limit).unwrap();
        let error = read(limit + 1).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    let marks = |marks: String| format!("(bookmarks: [{marks}])");
    let path = |keys: String| format!("(paths: [(name: \"a\", keyframes: [{keys}])])");
    let key = |time_s: usize| {
        format!(
            "(time_s: {time_s}, x: 0, y: 0, z: 0, bearing_deg: 0, pitch_deg: 0, fov_deg: 50, speed: 1),"
        )
    };
    check(1000, "the limit is 1000", |count| marks("(time_s: 1),".repeat(count)));
    check(1_000_000, "to 1000000", |time_s| marks(format!("(time_s: {time_s})")));
    check(60, "at most 60", |count| marks(format!("(time_s: 1, name: \"{}\")", "é".repeat(count))));
    check(256, "the limit is 256", |count| path((0..count).map(key).collect()));
    check(64, "the limit is 64", |count| {
        let paths =
            Vec::from_iter((0..count).map(|name| format!("(name: \"{name}\", keyframes: [])")));
        format!("(paths: [{}])", paths.join(","))
    });
    for (field, usual, limit) in [
        ("x", 0, 20_000),
        ("bearing_deg", 0, 720),
        ("pitch_deg", 0, 90),
        ("fov_deg", 50, 140),
        ("speed", 1, 16),
    ] {
        check(limit, &format!("to {limit}"), |value| {
            path(key(0).replace(&format!("{field}: {usual}"), &format!("{field}: {value}")))
        });
    }
}
