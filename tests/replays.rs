//! The `replay` commands, on files that the binary has recorded.

use std::{fs, path::PathBuf, sync::LazyLock};

use serde_json::Value;
use tempfile::TempDir;

use crate::{Said, command_line::headless_in};

const NAME: &str = "Zoë \"7\" 戦車";
const READERS: [&str; 7] = [
    "info",
    "state --at 1",
    "dump",
    "stats",
    "verify",
    "clip --from 0 --to 1 --out new",
    "merge --out new",
];

/// Its result and its file.
static MATCH: LazyLock<(Value, Vec<u8>)> = LazyLock::new(|| record(1));

fn record(seed: u32) -> (Value, Vec<u8>) {
    let folder = tempfile::tempdir().unwrap();
    let words = format!("play --json --bots 7 --duration 60 --seed {seed} --record match");
    let outcome = headless_in(folder.path(), &words, &["--name", NAME]).json();
    (outcome, fs::read(folder.path().join("match")).unwrap())
}

/// A folder with one file in it.
struct Desk(TempDir);

impl Desk {
    const FILE: &str = "my match.hdreplay";

    fn with(bytes: &[u8]) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        fs::write(desk.path(Self::FILE), bytes).unwrap();
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// On its file.
    fn tool(&self, words: &str) -> Said {
        headless_in(self.0.path(), &format!("replay {words}"), &[Self::FILE])
    }

    fn run(&self, words: &str) -> Said {
        headless_in(self.0.path(), words, &[])
    }
}

fn column(list: &Value, key: &str) -> Vec<Value> {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

fn total(list: &Value, key: &str) -> u64 {
    column(list, key).iter().map(|value| value.as_u64().unwrap()).sum()
}

#[test]
fn info_has_the_scoreboard_of_the_match() {
    let ((outcome, bytes), desk) = (&*MATCH, Desk::with(&MATCH.1));
    let info = desk.tool("info --json").json();
    for key in ["map", "mode", "winner", "team_scores", "seed"] {
        assert_eq!(info[key], outcome[key], "{key}");
    }
    for key in ["name", "team", "bot", "kills", "deaths", "damage"] {
        assert_eq!(column(&info["players"], key), column(&outcome["players"], key), "{key}");
    }
    assert_eq!((&info["complete"], &info["format_version"]), (&true.into(), &1.into()));
    assert!(
        (63.0..67.0).contains(&info["duration_s"].as_f64().unwrap()) && info["battle_s"] == 60.0
    );

    let notes = desk.path(&format!("{}.notes.ron", Desk::FILE));
    fs::write(&notes, "(bookmarks: [(time_s: 61.5, name: \"here\")])").unwrap();
    let text = desk.tool("info").out;
    assert!(
        [NAME, "It is complete.", "Highlights", "1:01.50 here"].iter().all(|it| text.contains(it))
    );
    fs::write(&notes, "(bookmarks: 3)").unwrap();
    let said = desk.tool("info");
    assert!(said.code == Some(0) && said.err.contains("notes.ron, line 1"), "{}", said.err);
    assert_eq!(&fs::read(desk.path(Desk::FILE)).unwrap(), bytes);
}

#[test]
fn the_state_the_dump_and_the_statistics_agree() {
    let (players, desk) = (&MATCH.0["players"], Desk::with(&MATCH.1));
    let dump = desk.tool("dump --json").out;
    let lines =
        Vec::from_iter(dump.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    assert!(lines.is_sorted_by_key(|line| line["tick"].as_u64().unwrap()));
    let of_kind = |kind: &'static str| lines.iter().filter(move |line| line["kind"] == kind);
    assert_eq!(of_kind("destroyed").count() as u64, total(players, "kills"));
    assert_eq!(desk.tool("dump").out.lines().count(), lines.len());
    let deaths = desk.tool("dump --events --from 5 --tank #0").out;
    assert!(deaths.lines().all(|line| line.contains("戦車") && !line.contains(" state ")));

    let told = of_kind("state").rfind(|line| line["tank"] == NAME && line["health"] != 0).unwrap();
    let state = desk.tool(&format!("state --json --at {}", told["time_s"])).json();
    let tank = &state["tanks"][0];
    assert_eq!((&state["time_s"], &tank["name"]), (&told["time_s"], &told["tank"]));
    for axis in 0..3 {
        let [here, there] = [tank, told].map(|it| it["position"][axis].as_f64().unwrap());
        assert!((here - there).abs() < 0.05);
    }
    assert_eq!(desk.tool("state --at 0:30").out, desk.tool("state --at 30.0").out);

    let stats = desk.tool("stats --json --heat-map new/heat.png").json();
    assert_eq!(column(&stats["players"], "damage"), column(players, "damage"));
    assert_eq!(total(&stats["players"], "shots"), of_kind("fired").count() as u64);
    let zones =
        ["front", "side", "rear"].map(|zone| stats["damage_by_zone"][zone].as_u64().unwrap());
    assert_eq!(zones.iter().sum::<u64>(), total(players, "damage"));
    let png = fs::read(desk.path("new/heat.png")).unwrap();
    assert!(png.starts_with(b"\x89PNG") && png[16..24] == [0, 0, 5, 0, 0, 0, 3, 192]);
    assert!(desk.tool("stats").out.contains("@@"));
    assert_eq!(desk.tool("verify --json").json()["ok"], true);
}

#[test]
fn a_clip_shows_what_its_source_does_and_clips_merge_again() {
    let desk = Desk::with(&MATCH.1);
    assert_eq!(desk.tool("clip --from 0:20 --to 40 --out late --json").json()["duration_s"], 20.0);
    let tanks = |file: &str, at_s: u32| {
        desk.run(&format!("replay state {file} --json --at {at_s}")).json()["tanks"].take()
    };
    let source = desk.tool("state --json --at 30").json()["tanks"].take();
    assert_eq!(tanks("late", 10), source);

    desk.tool("clip --to 25 --out early --json").json();
    assert_eq!(desk.run("replay merge late early --out both --json").json()["duration_s"], 40.0);
    assert_eq!(tanks("both", 30), source);
    for file in ["late", "both"] {
        assert_eq!(desk.run(&format!("replay verify {file} --json")).json()["ok"], true);
    }

    let late = fs::read(desk.path("late")).unwrap();
    desk.tool("clip --to 5 --out late").assert_refused(1, &["late exists already"]);
    desk.run("replay merge late early --out late").assert_refused(1, &["late exists already"]);
    assert_eq!(fs::read(desk.path("late")).unwrap(), late);
    fs::write(desk.path("other"), record(2).1).unwrap();
    desk.run("replay merge late other --out new").assert_refused(1, &["not of the same match"]);
}

#[test]
fn a_damaged_file_plays_what_is_intact_and_says_what_is_missing() {
    let whole = &MATCH.1;
    let (middle, mut holed) = (whole.len() / 2, whole.clone());
    holed[middle..middle + 600].iter_mut().for_each(|byte| *byte ^= 0x55);
    let early = Desk::with(whole).tool("state --at 8 --json").json();
    for (bytes, cause) in [
        (whole[..middle].to_vec(), "cut short"),
        ([&whole[..middle], &vec![0; middle]].concat(), "padding"),
        ([whole, &[0; 4096][..]].concat(), "padding"),
        (holed, "damaged"),
    ] {
        let desk = Desk::with(&bytes);
        let info = desk.tool("info --json").json();
        assert!(info["complete"] == false && info["missing"].to_string().contains(cause), "{info}");
        assert!(desk.tool("info").out.contains("incomplete"));
        let verify = desk.tool("verify --json");
        let report: Value = serde_json::from_str(&verify.out).unwrap();
        assert!(verify.code == Some(1) && verify.err.contains("incomplete"), "{}", verify.err);
        assert_eq!((&report["ok"], &report["findings"]), (&false.into(), &Value::Array(vec![])));
        assert_eq!(desk.tool("state --at 8 --json").json(), early);
        for words in ["dump", "stats", "clip --to 9 --out new"] {
            let said = desk.tool(words);
            assert!(said.code == Some(0) && said.err.contains(cause), "{words}: {}", said.err);
        }
    }
}

#[test]
fn each_file_that_is_no_replay_has_its_own_message_from_every_tool() {
    let mut newer = MATCH.1.clone();
    let version = newer.windows(4).position(|bytes| bytes == 1_u32.to_le_bytes()).unwrap();
    newer[version] = 2;
    for (bytes, cause) in [
        (&b""[..], "is empty"),
        (include_bytes!("../docs/gallery/village.jpg"), "another kind of file"),
        (&newer, "newer replay format 2"),
        (&MATCH.1[..40], "no part of the match is intact"),
    ] {
        let desk = Desk::with(bytes);
        READERS.iter().for_each(|words| desk.tool(words).assert_refused(1, &[Desk::FILE, cause]));
        assert!(!desk.path("new").exists());
    }
    let desk = Desk::with(b"");
    desk.run("replay info absent").assert_refused(1, &["absent cannot be read"]);
    desk.run("replay info .").assert_refused(1, &["cannot be read"]);
    desk.run("replay info ftp://127.0.0.1/a").assert_refused(1, &["http://"]);
}

#[test]
fn wrong_flags_are_refused_with_their_remedy() {
    let desk = Desk::with(&MATCH.1);
    desk.tool("state --at 9:00").assert_refused(1, &["9:00.00 is not in the replay", "lasts 1:0"]);
    desk.tool("state --at soon").assert_refused(2, &["1:30"]);
    desk.tool("clip --from 30 --to 20 --out new").assert_refused(1, &["start earlier"]);
    desk.tool("dump --tank Nobody").assert_refused(1, &["Nobody", NAME]);
    desk.tool("stats --heat-map heat.jpg").assert_refused(1, &[".png"]);
    fs::create_dir(desk.path("folder.png")).unwrap();
    desk.tool("stats --heat-map folder.png").assert_refused(1, &["cannot write folder.png"]);
    for (words, cause) in [
        ("watch a --camera drone", "director"),
        ("export a --out a.mp4 --size 1080p", "1920x1080"),
        ("export a --out a.mp4 --speed 0", "1/16"),
        ("export a --out a.mp4 --fps 0", "240"),
        ("export a", "--out"),
    ] {
        desk.run(words).assert_refused(2, &[cause]);
    }
    for words in ["watch a --at 1:30 --paused", "export a --out a.gif --speed -1/4 --size 640X360"]
    {
        desk.run(words).assert_refused(1, &["need the game"]);
    }
}
