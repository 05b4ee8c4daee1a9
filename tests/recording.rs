//! Where the real binary records, and what it says when it cannot.

use std::{fs, path::Path};

use serde_json::Value;

use crate::command_line::headless_in;

const PLAY: &str = "play --bots 7 --duration 20 --json";

/// Its replay is complete, honest, and has the same scoreboard.
#[track_caller]
pub(crate) fn assert_is_recorded(outcome: &Value) {
    let (folder, file) = (tempfile::tempdir().unwrap(), outcome["replay"].as_str().unwrap());
    let info = headless_in(folder.path(), "replay info --json", &[file]).json();
    let scoreboard = |of: &Value| {
        let keys = ["name", "team", "bot", "kills", "deaths", "damage"];
        let players = of["players"].as_array().unwrap().iter();
        Vec::from_iter(players.map(|player| keys.map(|key| player[key].clone())))
    };
    assert_eq!((&info["complete"], scoreboard(&info)), (&true.into(), scoreboard(outcome)));
    headless_in(folder.path(), "replay verify --json", &[file]).json();
}

fn replays(data_dir: &Path) -> Vec<String> {
    let files = fs::read_dir(data_dir.join("replays")).into_iter().flatten();
    let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.ends_with(".hdreplay")).collect()
}

#[test]
fn every_match_is_recorded_unasked_under_a_name_that_windows_allows() {
    let folder = tempfile::tempdir().unwrap();
    for _ in 0..2 {
        assert_is_recorded(
            &headless_in(folder.path(), PLAY, &["--name", "../CON:<a|b>?*\\."]).json(),
        );
    }
    let names = replays(folder.path());
    assert!(names.len() == 2 && !names.concat().contains(['<', '>', ':', '|', '?', '*', '\\']));
}

#[test]
fn a_named_file_is_never_overwritten_or_pruned() {
    let folder = tempfile::tempdir().unwrap();
    let record = |name: &str| {
        let path = folder.path().join("replays").join(name);
        let outcome =
            headless_in(folder.path(), PLAY, &["--record", path.to_str().unwrap()]).json();
        assert_is_recorded(&outcome);
        fs::read(path).unwrap()
    };
    assert_eq!(record("best.hdreplay"), record("best.hdreplay"));
    fs::write(folder.path().join("replays/empty.hdreplay"), "").unwrap();
    record("empty.hdreplay");

    fs::write(folder.path().join("settings.toml"), "replays_mb = 1").unwrap();
    let old = headless_in(folder.path(), PLAY, &[]).json();
    fs::write(old["replay"].as_str().unwrap(), vec![1; 2_000_000]).unwrap();
    let new = headless_in(folder.path(), PLAY, &[]).json();
    let (mut names, newest) = (replays(folder.path()), Path::new(new["replay"].as_str().unwrap()));
    names.retain(|name| !newest.ends_with(name));
    names.sort();
    assert_eq!(names, ["best-2.hdreplay", "best.hdreplay", "empty.hdreplay"]);
    assert_is_recorded(&new);
}

#[test]
fn with_no_room_set_aside_nothing_is_recorded() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("settings.toml"), "replays_mb = 0").unwrap();
    let said = headless_in(folder.path(), PLAY, &[]);
    assert!(
        said.json()["replay"].is_null() && said.err.is_empty() && replays(folder.path()).is_empty()
    );
}

#[test]
fn a_place_that_cannot_be_written_gives_a_notice_and_the_match_is_played() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("replays"), "a file in the folder's place").unwrap();
    let places = [
        (&[][..], "replays"),
        (&["--record", "."], "it is a folder"),
        (&["--record", "replays/match"], "replays/match"),
        #[cfg(target_os = "linux")]
        (&["--record", "/dev/full"], "No space left"),
    ];
    for (flags, cause) in places {
        let said = headless_in(folder.path(), PLAY, flags);
        assert!(said.json()["replay"].is_null() && said.json()["duration_s"] == 20.0);
        assert!(
            said.err.contains("not being recorded") && said.err.contains(cause),
            "{}",
            said.err
        );
    }
}

#[test]
fn the_benchmark_seeks_shares_and_survives_being_killed() {
    let folder = tempfile::tempdir().unwrap();
    let bench = |flags: &str| {
        headless_in(folder.path(), &format!("bench replay --json {flags}"), &[]).json()
    };
    let seeking = bench("--only seeking --map quarry --duration 2")["seeking"].take();
    assert!(seeking[1]["file_mb"].as_f64() > seeking[0]["file_mb"].as_f64());
    let sharing = bench("--only sharing --peers 4 --shared-duration 5")["sharing"].take();
    assert_eq!(
        (&sharing["exact_share"], &sharing["is_scoreboard_equal"]),
        (&1.0.into(), &true.into())
    );
    assert_eq!(bench("--only crash --map quarry")["crash"]["lost_s"].as_array().unwrap().len(), 4);
}
