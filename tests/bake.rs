//! `bake`, on a few small recipes.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Owned, Said};

const RED: &str =
    "(side: 512, layers: [\n(pattern: Noise(size_m: 0.05), paint: [\"#a02010\", \"#c04020\"])])";
const CLICK: &str =
    "(length_s: 0.1, loudness_db: -20, layers: [(voice: Noise(White), decay_s: 0.05)])";

struct Studio(TempDir);

impl Studio {
    fn new() -> Self {
        let studio = Self(tempfile::tempdir().unwrap());
        studio.write("materials/red.ron", RED);
        studio.write("materials/redder.ron", "(like: \"materials/red\", seed: 2)");
        studio.write("sounds/click.ron", CLICK);
        studio
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, file: &str, text: &str) {
        let path = self.path("assets").join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hulldown-headless"));
        command.current_dir(self.0.path()).env("HULLDOWN_DATA_DIR", self.path("data"));
        command
            .env_remove("HULLDOWN_ASSETS")
            .env_remove("HULLDOWN_REMOTE_CACHE")
            .args(words.split_whitespace());
        command
    }

    fn run(&self, words: &str) -> Said {
        Said::by(&mut self.command(words))
    }

    fn bake(&self, more: &str) -> Said {
        self.run(&format!("bake --assets assets --out out {more}"))
    }
}

fn counts(report: &Value) -> Value {
    json!([report["built"], report["cached"], report["failed"]])
}

/// A part is named by its content, so equal names and an equal manifest are equal output.
fn listing(out: &Path) -> (Vec<u8>, Vec<std::ffi::OsString>) {
    let folders =
        ["base/parts", "base/records", "cdn/parts"].map(|it| fs::read_dir(out.join(it)).unwrap());
    let mut names = Vec::from_iter(folders.into_iter().flatten().map(|it| it.unwrap().file_name()));
    names.sort();
    (fs::read(out.join("base/manifest")).unwrap(), names)
}

#[test]
fn the_report_says_what_was_built_and_why() {
    let studio = Studio::new();
    assert_eq!(counts(&studio.bake("--json").json()), json!([3, 0, 0]));
    assert!(studio.bake("").out.starts_with("0 built, 3 cached, 0 failed"));

    studio.write("materials/red.ron", &RED.replace("a02010", "a02011"));
    let table = studio.bake("--only materials/red").out;
    assert!(table.contains("`materials/red.ron` changed") && !table.contains("redder"), "{table}");
    let report = studio.bake("--json --collect").json();
    let redder = &report["assets"][1];
    assert_eq!(
        json!([redder["id"], redder["status"], redder["reason"]]),
        json!(["materials/redder", "built", "`materials/red`, which it needs, changed"])
    );
    assert!(report["collected"]["files"].as_u64().unwrap() >= 4);

    studio.write("sounds/click.ron", &CLICK.replace("-20", "-21"));
    assert!(studio.bake("--relax ao,audio").out.contains("cached (relaxed: audio)"));
    studio.bake("--sheets sheets");
    assert!(
        ["materials-1", "sounds-1"]
            .iter()
            .all(|it| studio.path(&format!("sheets/{it}.png")).exists())
    );
}

#[test]
fn a_broken_recipe_fails_alone_by_file_and_line() {
    let studio = Studio::new();
    studio.write("materials/bad.ron", &RED.replace("#a02010", "rusty"));
    let said = studio.bake("--json");
    assert_eq!(said.code, Some(1));
    assert_eq!(counts(&serde_json::from_str(&said.out).unwrap()), json!([3, 0, 1]));
    assert!(
        said.err.contains("materials/bad.ron, line 2: ") && said.err.contains("not a colour"),
        "{}",
        said.err
    );
}

#[test]
fn wrong_folders_ids_and_addresses_are_each_a_sentence() {
    let studio = Studio::new();
    studio.run("bake --assets nowhere --out out").assert_refused(1, &["no folder nowhere"]);
    assert!(!studio.path("out").exists());
    studio.bake("--only red").assert_refused(1, &["did you mean `materials/red`"]);
    studio.bake("--remote-cache cache.local").assert_refused(2, &["http://HOST:PORT"]);
    studio
        .run("bake --assets assets --out assets/materials/red.ron")
        .assert_refused(1, &["cannot write"]);
    studio.run("play --content assets").assert_refused(1, &["manifest", "bake --out"]);
}

#[test]
fn a_match_takes_its_map_and_specs_from_the_assets_or_the_content() {
    let studio = Studio::new();
    studio.write(
        "maps/pit.ron",
        &include_str!("../assets/maps/quarry.ron").replace("\"Quarry\"", "\"Pit\""),
    );
    studio.bake("--json").json();
    for origin in ["--assets assets", "--content out"] {
        assert_eq!(
            studio.run(&format!("play {origin} --map pit --duration 1 --json")).json()["map"],
            "Pit"
        );
    }
    studio.write("tanks.ron", "(");
    studio.bake("");
    for origin in ["--assets assets", "--content out"] {
        studio.run(&format!("play {origin}")).assert_refused(1, &["tanks.ron, line 1"]);
    }
}

#[test]
fn a_bake_that_is_killed_again_and_again_ends_with_the_right_output() {
    let (studio, clean) = (Studio::new(), Studio::new());
    for seed in 0..12 {
        for studio in [&studio, &clean] {
            studio.write(
                &format!("materials/m{seed}.ron"),
                &format!("(like: \"materials/red\", seed: {seed})"),
            );
        }
    }
    let files = || {
        ["data/cache/bake/cas", "out/base/parts", "out/cdn/parts"]
            .map(|it| fs::read_dir(studio.path(it)).map_or(0, Iterator::count))
    };
    // Each is killed once it has written a few more files, so the kills fall all through the bake.
    let mut kills = 0;
    for more in (1..9).cycle() {
        let before: usize = files().iter().sum();
        let mut bake = Owned(
            studio.command("bake --assets assets --out out").stdout(Stdio::null()).spawn().unwrap(),
        );
        while files().iter().sum::<usize>() < before + more && bake.0.try_wait().unwrap().is_none()
        {
            std::thread::yield_now();
        }
        if bake.0.try_wait().unwrap().is_some() {
            break;
        }
        kills += 1;
    }
    assert!(kills > 0);
    studio.bake("--json --collect").json();
    clean.bake("--json").json();
    assert_eq!(listing(&studio.path("out")), listing(&clean.path("out")));
    let modified = |part: fs::DirEntry| {
        fs::read(part.path()).unwrap()
            != fs::read(clean.path("out/cdn/parts").join(part.file_name())).unwrap()
    };
    assert!(!fs::read_dir(studio.path("out/cdn/parts")).unwrap().flatten().any(modified));
}

#[test]
fn watching_prints_a_line_of_json_for_each_save() {
    let studio = Studio::new();
    let mut command = studio.command("bake --assets assets --out out --watch --base-only --json");
    let mut watch = Owned(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let lines = BufReader::new(watch.0.stdout.take().unwrap()).lines();
    let mut reports = lines.map(|line| counts(&serde_json::from_str(&line.unwrap()).unwrap()));
    assert_eq!(reports.next(), Some(json!([3, 0, 0])));
    studio.write("sounds/click.ron", "(");
    assert!(reports.any(|counts| counts == json!([0, 2, 1])));
    studio.write("sounds/click.ron", &CLICK.replace("-20", "-22"));
    assert!(reports.any(|counts| counts == json!([1, 2, 0])));
}
