use std::{fs, path::Path, process::Command};

use serde_json::Value;

use crate::Said;

const QUARRY: &str = include_str!("../assets/maps/quarry.ron");
const TANKS: &str = include_str!("../assets/tanks.ron");

/// Runs in `folder`, which is its data folder too. `more` is for arguments with spaces.
pub(crate) fn headless_in(folder: &Path, words: &str, more: &[&str]) -> Said {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hulldown-headless"));
    Said::by(
        command
            .current_dir(folder)
            .env("HULLDOWN_DATA_DIR", folder)
            .args(words.split_whitespace())
            .args(more),
    )
}

fn headless(words: &str) -> Said {
    headless_in(tempfile::tempdir().unwrap().path(), words, &[])
}

fn total(outcome: &Value, key: &str) -> u64 {
    outcome["players"].as_array().unwrap().iter().map(|player| player[key].as_u64().unwrap()).sum()
}

#[test]
fn five_minutes_are_a_real_fight_and_follow_from_the_seed() {
    let play = |seed: u32| {
        headless(&format!("play --bots 15 --duration 5:00 --score-limit 0 --json --seed {seed}"))
            .outcome()
    };
    let outcome = play(1);
    assert!(total(&outcome, "kills") >= 40);
    assert_eq!(total(&outcome, "kills"), total(&outcome, "deaths"));
    assert_eq!(outcome["duration_s"], 300.0);
    assert_eq!(outcome, play(1));
    assert_ne!(outcome["players"], play(2)["players"]);
}

#[test]
fn every_flag_shows_in_the_result() {
    let flags = "play --json --map VILLAGE --mode FFA --bots 5 --skill hard --class scout --score-limit 2 --seed 3";
    let name = "Zoë \"<b>\" 戦車";
    let outcome = headless_in(tempfile::tempdir().unwrap().path(), flags, &["--name", name]).json();
    let players = outcome["players"].as_array().unwrap();
    assert_eq!(
        (&outcome["map"], &outcome["mode"], players.len()),
        (&"Village".into(), &"ffa".into(), 6)
    );
    assert_eq!((&outcome["winner"], &players[0]["kills"]), (&players[0]["name"], &2.into()));
    assert!(outcome["replay"].is_string());
    let player = players.iter().find(|player| player["bot"] == false).unwrap();
    assert_eq!(
        (&player["name"], &player["class"], &player["team"]),
        (&name.into(), &"scout".into(), &Value::Null)
    );
}

#[test]
fn own_files_play_exactly_as_the_clean_ones_however_they_were_saved() {
    let folder = tempfile::tempdir().unwrap();
    let untidy =
        |text: &str| format!("\u{feff}// Mine\r\n{}", text.trim_end().replace('\n', "\r\n"));
    fs::write(folder.path().join("ma carrière.RON"), untidy(QUARRY)).unwrap();
    fs::write(folder.path().join("mes chars é.RON"), untidy(TANKS)).unwrap();
    let play = |more: &[&str]| {
        headless_in(folder.path(), "play --duration 60 --seed 4 --json", more).outcome()
    };
    assert_eq!(play(&["--map", "ma carrière.RON", "--tanks", "mes chars é.RON"]), play(&[]));
}

#[test]
fn the_example_in_the_map_guide_plays_in_every_mode() {
    let folder = tempfile::tempdir().unwrap();
    let example = include_str!("../docs/maps.md")
        .split("```ron")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    fs::write(folder.path().join("example.ron"), example).unwrap();
    for mode in ["tdm", "ffa", "ctf", "control"] {
        let outcome = headless_in(
            folder.path(),
            "play --map example.ron --duration 2:00 --seed 1 --json --mode",
            &[mode],
        )
        .json();
        assert!(total(&outcome, "kills") > 0, "{mode}");
    }
}

#[test]
fn a_wrong_file_is_refused_with_its_name_line_and_cause() {
    let folder = tempfile::tempdir().unwrap();
    for (flag, text, from, to, cause) in [
        ("--map", QUARRY, "(-100, 152)", "(-44, 136)", "inside the Shed"),
        ("--map", QUARRY, "seed: 11", "sede: 11", "`sede`"),
        ("--tanks", TANKS, "reload_s: 3,", "reload_s: NaN,", "`striker.reload_s` is NaN"),
    ] {
        fs::write(folder.path().join("mine.ron"), text.replace(from, to)).unwrap();
        let line = text.lines().position(|line| line.contains(from)).unwrap() + 1;
        let said = headless_in(folder.path(), "play --json", &[flag, "mine.ron"]);
        said.assert_refused(1, &[&format!("mine.ron, line {line}:"), cause]);
    }
    headless("play --map maps/absent.ron").assert_refused(1, &["absent.ron", "cannot be read"]);
    headless("play --map absent.ron").assert_refused(1, &["absent.ron", "quarry"]);
}

#[test]
fn an_unknown_choice_lists_the_valid_ones() {
    headless("play --map moon").assert_refused(1, &["moon", "quarry", "village", "tundra"]);
    headless("play --mode golf").assert_refused(2, &["golf", "tdm, ffa, ctf, control"]);
    headless("play --skill godlike").assert_refused(2, &["easy, normal, hard"]);
    headless("play --bots 64").assert_refused(2, &["63"]);
    headless("play --duration soon").assert_refused(2, &["1:30"]);
    headless("").assert_refused(2, &["play", "bench"]);
}

#[test]
fn the_name_comes_from_the_settings_in_the_data_folder() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("other")).unwrap();
    fs::write(folder.path().join("other/settings.toml"), "name = 'Ada'\nbots = 'many'").unwrap();
    let said =
        headless_in(folder.path(), "play --bots 0 --duration 1 --data-dir other --json", &[]);
    assert_eq!(said.json()["players"][0]["name"], "Ada");
    assert!(said.err.contains("`bots` is ignored"), "{}", said.err);
}

#[test]
fn each_benchmark_reports_every_row() {
    let runs = headless("bench sim --map quarry --duration 2 --json").json()["runs"].take();
    assert_eq!(
        Vec::from_iter(runs.as_array().unwrap().iter().map(|run| &run["tanks"])),
        [16, 64, 256]
    );
    let fights = headless("bench fights --map quarry --matches 1 --json").json();
    assert_eq!(fights["pairs"].as_array().unwrap().len(), 4);
    let balance = headless("bench balance --map quarry --matches 2 --json").json();
    assert_eq!(balance["skill"][0]["hard"], 2);
    assert_eq!(
        ["blue", "orange", "draws"]
            .map(|key| balance["sides"][0][key].as_u64().unwrap())
            .iter()
            .sum::<u64>(),
        2
    );
}
