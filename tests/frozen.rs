//! What version 1 stored, printed and took on its command line. Nothing in `samples/v1` may change:
//! a later version of a format gets a folder of its own.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use app::{Action, DataDir, Device, Palette, Settings};
use content::baked::{Entry, Folder, Layer, Material, Mips, Model, Occlusion, Part, Shelf, Sound};
use serde_json::Value;
use tempfile::TempDir;

use crate::{Said, dedicated::agent, lan::Peer};

pub(crate) fn sample(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/v1").join(path)
}

/// The samples, where a command may write among them.
struct Copy(TempDir);

impl Copy {
    fn new() -> Self {
        fn copy(from: &Path, to: &Path) {
            fs::create_dir_all(to).unwrap();
            for entry in fs::read_dir(from).unwrap().flatten() {
                let (from, to) = (entry.path(), to.join(entry.file_name()));
                if from.is_dir() { copy(&from, &to) } else { _ = fs::copy(from, to).unwrap() }
            }
        }
        let folder = tempfile::tempdir().unwrap();
        copy(&sample(""), folder.path());
        Self(folder)
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hulldown-headless"));
        for name in ["HULLDOWN_ASSETS", "HULLDOWN_CDN", "HULLDOWN_PASSWORD"] {
            command.env_remove(name);
        }
        command.current_dir(self.0.path()).env("HULLDOWN_DATA_DIR", "data").args(words.split(' '));
        command
    }

    fn json(&self, words: &str) -> Value {
        Said::by(self.command(words).arg("--json")).json()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Pinned {
    Values,
    /// And their types. The first item of a list stands for all.
    Keys,
}

/// New keys are welcome.
#[track_caller]
fn assert_holds(now: &Value, then: &Value, pinned: Pinned, at: &str) {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            for (key, then) in then {
                let at = format!("{at}.{key}");
                assert_holds(now.get(key).expect(&at), then, pinned, &at);
            }
        }
        (Value::Array(now), Value::Array(then)) => {
            assert!(pinned == Pinned::Keys || now.len() == then.len(), "{at}");
            let compared = if pinned == Pinned::Keys { 1 } else { then.len() };
            for (index, (now, then)) in now.iter().zip(then).enumerate().take(compared) {
                assert_holds(now, then, pinned, &format!("{at}[{index}]"));
            }
        }
        (Value::Number(now), Value::Number(then)) if pinned == Pinned::Values => {
            // Another platform's sines may round the last digit the other way.
            assert!((now.as_f64().unwrap() - then.as_f64().unwrap()).abs() < 0.11, "{at}: {now}");
        }
        _ if pinned == Pinned::Values => assert_eq!(now, then, "{at}"),
        (Value::Null, _) | (_, Value::Null) => {}
        _ => assert_eq!(std::mem::discriminant(now), std::mem::discriminant(then), "{at}"),
    }
}

fn answers(name: &str) -> serde_json::Map<String, Value> {
    serde_json::from_slice(&fs::read(sample(name)).unwrap()).unwrap()
}

#[test]
fn the_replay_its_notes_and_the_cache_tell_what_they_told() {
    let copy = Copy::new();
    for (words, then) in answers("values.json") {
        let said = Said::by(copy.command(&words).arg("--json"));
        assert_eq!((said.code, said.err.as_str()), (Some(0), ""), "{words}");
        let documents = serde_json::Deserializer::from_str(&said.out).into_iter::<Value>();
        assert_holds(&documents.map(Result::unwrap).collect(), &then, Pinned::Values, &words);
    }
}

#[test]
fn each_command_prints_the_keys_that_it_did() {
    for (words, then) in answers("keys.json") {
        assert_holds(&Copy::new().json(&words), &then, Pinned::Keys, &words);
    }
}

#[test]
fn a_dedicated_host_takes_its_file_and_its_hub_answers_with_the_keys_that_it_did() {
    let copy = Copy::new();
    let mut host = Peer::run(copy.command("dedicated dedicated.toml --content content"));
    let [link, organisers] = host.links();
    let token = fs::read_to_string(sample("data/organiser-token")).unwrap();
    assert!(organisers.ends_with(token.trim()));
    let join = format!("join {} --bind 127.0.0.1 --port 0 --content content", host.address);
    let _guest = Peer::run(copy.command(&format!("{join} --data-dir guest")));
    host.wait_for(" is on: ");

    for (route, then) in answers("routes.json") {
        let reply = agent().get(format!("{link}{route}")).call().unwrap();
        assert_eq!(reply.status(), 200, "{route}");
        let now = serde_json::from_reader(reply.into_body().into_reader()).unwrap();
        assert_holds(&now, &then, Pinned::Keys, &route);
    }
}

#[cfg(feature = "game")]
#[test]
fn each_command_still_has_its_flags() {
    let binaries = [env!("CARGO_BIN_EXE_hulldown"), env!("CARGO_BIN_EXE_hulldown-headless")];
    for line in fs::read_to_string(sample("flags.txt")).unwrap().lines() {
        let (words, flags) = line.split_once(':').unwrap();
        let help =
            |binary| Said::by(Command::new(binary).args(words.split_whitespace()).arg("--help"));
        let [game, headless] = binaries.map(help);
        assert_eq!(game.code, Some(0), "{words}: {}", game.err);
        let help = game.out + &headless.out;
        for flag in flags.split_whitespace() {
            assert!(help.split([' ', '\n', ',']).any(|it| it == flag), "{words} {flag}");
        }
    }
}

#[test]
fn the_settings_and_the_identity_are_what_they_were() {
    let (now, complaints) = Settings::load(&DataDir::locate(Some(sample("data"))).unwrap());
    assert_eq!(complaints, [""; 0]);
    assert_eq!((&*now.solo.name, now.solo.bots, &*now.skin), ("Zoë", Some(3), "spots"));
    assert_eq!((now.video.window_size, now.video.palette), ([1920, 1080], Palette::RedGreen));
    assert_eq!(
        (now.handling.aim_dead_zone, now.levels.music, now.hints_seen.len()),
        (0.25, 0.1, 5)
    );
    assert_eq!((now.downloads.daily_mb, now.uplink_kbit), (300, Some(512)));
    let fire = now.bindings.of(Action::Fire, Device::Desk);
    assert_eq!(Vec::from_iter(fire.iter().map(|it| it.name())), ["Left click", "F"]);

    let identity = transport::Identity::load_or_create(&sample("data/identity")).unwrap();
    assert_eq!(format!("{identity:?}"), "Identity(15c5b57113cef5c14d9d63b00c2df1e6)");
}

#[test]
fn the_camera_path_goes_where_it_went() {
    let notes = replay::Notes::of(&sample("data/replays/yard.hdreplay"), 0.0).unwrap();
    let path = notes.path("Over the gate").unwrap();
    let eyes = [6.0, 8.5, 11.0].map(|time_s| path.sample(time_s).unwrap().shot.eye);
    for (eye, then) in
        eyes.iter().zip([[-12.5, 30.0, 60.0], [3.75, 21.0, 50.0], [20.0, 12.0, 40.0]])
    {
        assert!(eye.distance(then.into()) < 0.01, "{eye}");
    }
}

#[test]
fn every_part_of_the_baked_content_decodes() {
    let (folder, mut opened) = (Folder(sample("content")), 0);
    for (id, entry) in folder.manifest().unwrap().0 {
        let Entry::Built { parts, later, .. } = &entry else { panic!("{id}") };
        let read = |shelf, blob| folder.part(shelf, blob).unwrap();
        let main = read(Shelf::Base, entry.part(Part::MAIN).unwrap());
        let is_whole = match id.split('/').next().unwrap() {
            "models" => Model::decode(&main).is_some(),
            "sounds" => Sound::decode(&main).is_some(),
            "materials" | "skins" => {
                let large = later.iter().flat_map(|&key| folder.record(key).unwrap().0);
                let parts = Vec::from_iter(parts.iter().cloned().chain(large));
                let is_whole = |layer| {
                    let mips = Mips::of("", layer, &parts).unwrap();
                    Mips::inflate_small(&read(Shelf::Base, mips.small), mips.small_side).is_some()
                        && mips.large.iter().all(|mip| {
                            Mips::inflate(&read(Shelf::Cdn, mip.blob), mip.side).is_some()
                        })
                };
                Material::decode(&main).is_some() && Layer::ALL.into_iter().all(is_whole)
            }
            _ => {
                let mut shade = parts.iter().filter(|part| part.name != Part::MAIN);
                main == fs::read(sample(&format!("assets/{id}.ron"))).unwrap()
                    && shade.all(|part| Occlusion::decode(&read(Shelf::Base, part.blob)).is_some())
            }
        };
        assert!(is_whole, "{id}");
        opened += 1;
    }
    assert_eq!(opened, 7);
}

#[test]
fn the_recipes_bake_beside_their_old_cache_and_the_map_plays() {
    let copy = Copy::new();
    let report = copy.json("bake --assets assets --out again");
    let assets = report["assets"].as_array().unwrap();
    assert_eq!(assets.len(), 7);
    assert!(
        assets.iter().all(|it| ["built", "cached"].contains(&it["status"].as_str().unwrap())),
        "{report}"
    );
    assert_eq!(copy.json("play --content again --map yard --duration 5")["map"], "Yard");
}
