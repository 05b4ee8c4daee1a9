//! A dedicated host through an evening, and its hub.

use std::{fs, path::Path, thread, time::Instant};

use serde_json::{Value, json};
use ureq::{Agent, http::Request};

use crate::{
    Said,
    command_line::headless_in,
    lan::{PATIENCE, Peer, headless},
};

const SETTINGS: &str = "\u{feff}name = 'Friday'\r\nbots = 1\r\nduration = '10:00'\r\nlog = 'evening.log'\r\n\
    [[rotation]]\r\nmap = 'Quarry'\r\nduration = 1\r\n\
    [[rotation]]\r\nmap = 'own.ron'\r\nmode = 'CTF'\r\n";

pub(crate) fn agent() -> Agent {
    Agent::config_builder().proxy(None).http_status_as_error(false).build().new_agent()
}

struct Page {
    link: String,
    token: String,
}

impl Page {
    fn of(host: &mut Peer) -> Self {
        let [link, organisers] = host.links();
        Self { link, token: organisers.rsplit('=').next().unwrap().into() }
    }

    /// As the organiser.
    fn ask(&self, method: &str, path: &str, body: Value) -> (u16, Value) {
        let request = Request::builder().method(method).uri(format!("{}api/{path}", self.link));
        let request = request.header("authorization", format!("Bearer {}", self.token));
        let reply = match body {
            Value::Null => agent().run(request.body(()).unwrap()),
            body => agent().run(request.body(body.to_string()).unwrap()),
        };
        let reply = reply.unwrap();
        (
            reply.status().as_u16(),
            serde_json::from_reader(reply.into_body().into_reader()).unwrap_or_default(),
        )
    }

    #[track_caller]
    fn wait_for(&self, path: &str, is_so: impl Fn(&Value) -> bool) -> Value {
        let began = Instant::now();
        loop {
            let said = self.ask("GET", path, Value::Null).1;
            if is_so(&said) {
                return said;
            }
            assert!(began.elapsed() < PATIENCE, "{said:#}");
            thread::park_timeout(PATIENCE / 1000);
        }
    }
}

/// `--matches` keeps it from baking every texture.
fn dedicated(folder: &Path, settings: &str) -> std::process::Command {
    let map = include_str!("../assets/maps/quarry.ron").replace("\"Quarry\"", "\"Own\"");
    fs::write(folder.join("own.ron"), map).unwrap();
    fs::write(folder.join("evening.toml"), settings).unwrap();
    let mut command = headless(&folder.join("host"), "dedicated --matches 99");
    command.arg(folder.join("evening.toml"));
    command
}

#[test]
fn two_files_of_one_name_are_both_offered_and_a_map_that_is_named_twice_once() {
    let folder = tempfile::tempdir().unwrap();
    let maps = ["own.ron", "Quarry", "more/own.ron", "own.ron"];
    let settings = String::from_iter(maps.map(|map| format!("[[rotation]]\nmap = '{map}'\n")));
    let command = dedicated(folder.path(), &settings);
    fs::create_dir(folder.path().join("more")).unwrap();
    fs::copy(folder.path().join("own.ron"), folder.path().join("more/own.ron")).unwrap();
    let mut host = Peer::run(command);
    let live = Page::of(&mut host).wait_for("match", |it| it["maps"][0].is_string());
    assert_eq!(live["maps"], json!(["own", "own (2)", "Quarry", "tundra", "village"]));
}

#[test]
fn the_rotation_turns_and_the_organiser_overrules_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut host = Peer::run(dedicated(folder.path(), SETTINGS));
    let page = Page::of(&mut host);
    let join = |name: &str| format!("join {} --name {name} --matches 0", host.address);
    let _ada = Peer::start(&folder.path().join("ada"), &join("Ada"));
    let live = page.wait_for("match", |it| it["state"] == "results");
    assert_eq!(
        [&live["map"], &live["next"]["map"], &live["next"]["mode"]],
        ["Quarry", "own", "ctf"]
    );
    let standings = page.wait_for("standings", |it| it["matches"] == 1);
    assert_eq!(standings["players"][0]["name"], "Ada");

    assert_eq!(page.ask("POST", "match/start", json!({})).0, 204);
    let live =
        page.wait_for("match", |it| it["next"]["map"] == "Quarry" && it["next"]["mode"] == "tdm");
    assert_eq!([&live["map"], &live["mode"]], ["Own", "ctf"]);
    let own_file = folder.path().join("own.ron");
    for (wrong, cause) in [
        (json!({"map": own_file}), "no such map"),
        (json!({"bots": 64}), "at most 63"),
        (json!({"duration_s": 0}), "from 1 second"),
        (json!({"mode": "chess"}), "`tdm`"),
        (json!({"nap": "village"}), "`map`"),
    ] {
        let (status, said) = page.ask("PATCH", "match/next", wrong);
        assert_eq!(status, 400);
        assert!(said["error"].as_str().is_some_and(|it| it.contains(cause)), "{said}");
    }
    let wanted =
        json!({"map": "village", "mode": "ffa", "bots": 3, "skill": "easy", "duration_s": 300.0});
    assert_eq!(page.ask("PATCH", "match/next", wanted.clone()).0, 204);
    assert_eq!(page.ask("GET", "match", Value::Null).1["next"], wanted);
    page.ask("POST", "match/start", json!({}));
    let live = page.wait_for("match", |it| {
        it["players"].as_array().unwrap().len() == 4 && it["next"]["map"] == "own"
    });
    assert_eq!(
        [&live["map"], &live["mode"], &live["next"]["bots"]],
        [&json!("Village"), &json!("ffa"), &json!(3)]
    );

    let bo = Peer::start(&folder.path().join("bo"), &join("Bo"));
    let members = page.wait_for("match", |it| it["members"][2]["name"] == "Bo")["members"].take();
    let kick = |at: usize| {
        page.ask("DELETE", &format!("match/members/{}", members[at]["id"]), Value::Null).0
    };
    assert_eq!([kick(0), kick(2), kick(2)], [409, 204, 409]);
    assert!(bo.finish().err.contains("removed you"));
    let log = fs::read_to_string(folder.path().join("evening.log")).unwrap();
    assert!(log.contains("Match 3 is on: ffa on Village") && !log.contains(&page.token), "{log}");
}

#[cfg(unix)]
#[test]
fn sigterm_hands_the_match_over_and_leaves_its_replay_in_the_library() {
    let (folder, settings) = (tempfile::tempdir().unwrap(), "bots = 1\npassword = 1234");
    let mut host = Peer::run(dedicated(folder.path(), settings));
    let page = Page::of(&mut host);
    let mut ada = Peer::start(
        &folder.path().join("ada"),
        &format!("join {} --name Ada --password 1234", host.address),
    );
    page.wait_for("match", |it| {
        it["state"] == "battle" && it["remaining_s"].as_f64() < Some(473.0)
    });
    Said::by(std::process::Command::new("sh").args(["-c", &format!("kill {}", host.process.id())]));
    assert!(host.finish().err.contains("Stopped, and handed the match over."));
    ada.wait_for("Ada is the host now");
    Page::of(&mut ada).wait_for("match", |it| it["state"] == "battle" && it["in_charge"] == true);

    // The link is the same after a restart, and what was played under a password stays under it.
    for (settings, count) in [("", 0), (settings, 1)] {
        let mut host = Peer::run(dedicated(folder.path(), settings));
        let page = Page { token: page.token.clone(), ..Page::of(&mut host) };
        let listed = page.ask("GET", "replays", Value::Null).1;
        assert_eq!(
            (&listed["total"], &page.ask("GET", "hub", Value::Null).1["you"]),
            (&json!(count), &json!("organiser"))
        );
        for replay in listed["replays"].as_array().unwrap() {
            let url = format!("{}replays/{}", page.link, replay["id"].as_str().unwrap());
            headless_in(folder.path(), "replay verify", &[&url]).assert_refused(1, &["password"]);
            assert_eq!(
                headless_in(folder.path(), "replay verify --json", &[&format!("{url}?key=1234")])
                    .json()["ok"],
                true
            );
        }
    }
}

#[test]
fn a_replay_is_shared_from_a_seat_or_with_the_token_and_never_by_itself() {
    let folder = tempfile::tempdir().unwrap();
    let run = |who: &str, words: &str| {
        let data = folder.path().join(who);
        headless_in(folder.path(), &format!("{words} --json --data-dir"), &[data.to_str().unwrap()])
    };
    run("host", "play --bots 1 --duration 1").json();
    for file in ["a", "b"] {
        run("ada", &format!("play --bots 1 --duration 1 --record {file}")).json();
    }
    let mut host = Peer::run(dedicated(folder.path(), "wait_for = 9"));
    let page = Page::of(&mut host);
    run("ada", "replay share a").assert_refused(1, &["--to"]);
    run("ada", &format!("replay share a --to {}", page.link))
        .assert_refused(1, &["organiser's link"]);
    assert_eq!(page.ask("GET", "replays", Value::Null).1["total"], 0);

    let ada = Peer::start(&folder.path().join("ada"), &format!("join {}", host.address));
    page.wait_for("hub", |_| folder.path().join("ada/last-hub").exists());
    drop(ada);
    let url = run("ada", "replay share a").json()["url"].take();
    run("bo", &format!("replay share b --to {}organiser#token={}", page.link, page.token)).json();
    assert_eq!(page.ask("GET", "replays?q=shared", Value::Null).1["replays"][0]["name"], "a");
    assert_eq!(page.ask("GET", "replays?q=added", Value::Null).1["replays"][0]["name"], "b");

    let fetch =
        || run("bo", &format!("replay info {}", url.as_str().unwrap())).json()["file"].take();
    assert_eq!(fetch(), fetch());
    assert!(
        fs::read(fetch().as_str().unwrap()).unwrap() == fs::read(folder.path().join("a")).unwrap()
    );
    run("bo", &format!("replay info {}", page.link)).assert_refused(1, &["a web page"]);
    run("bo", &format!("replay info {}replays/0.hdreplay", page.link))
        .assert_refused(1, &["no such replay"]);
}

#[test]
fn a_slip_in_the_settings_is_named_with_its_line_before_anything_opens() {
    let folder = tempfile::tempdir().unwrap();
    let too_many = "[[rotation]]\n".repeat(201);
    for (settings, causes) in [
        ("\nname = Friday", ["line 2", "quotes"]),
        ("maps = 'quarry'", ["line 1", "no such setting"]),
        ("bots = 64", ["`bots`", "0 to 63"]),
        ("port = -1", ["`port`", "65535"]),
        ("duration = 'soon'", ["`duration`", "1:30"]),
        ("seats = 2\nwait_for = 3", ["line 2", "do not fit"]),
        ("[rotation]\nmap = 'quarry'", ["line 1", "[[rotation]]"]),
        ("rotation = ['quarry']", ["line 1", "map = 'quarry'"]),
        ("[[rotation]]\n[[rotation]]\nmap = 'moon'", ["line 3", "village"]),
        ("[[rotation]]\nmode = 'chess'", ["line 2", "ctf"]),
        ("[[rotation]]\npassword = 'late'", ["line 2", "above the first"]),
        ("log = 'own.ron/log'", ["the log", "cannot be written"]),
        (&too_many, ["line 201", "at most 200"]),
    ] {
        Said::by(&mut dedicated(folder.path(), settings)).assert_refused(1, &causes);
    }
    Peer::run(dedicated(folder.path(), include_str!("../assets/package/dedicated.toml")));
}
