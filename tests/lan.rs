//! Real processes, on loopback alone.

use std::{
    fs,
    io::{BufRead, BufReader, Read},
    net::UdpSocket,
    path::Path,
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver},
    time::{Duration, Instant},
};

use serde_json::Value;
use transport::{Identity, Mesh, MeshConfig, Password, Socket};

use crate::{Said, recording::assert_is_recorded};

/// Only a guard against hanging.
pub(crate) const PATIENCE: Duration = Duration::from_secs(150);

pub(crate) fn headless(data_dir: &Path, words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hulldown-headless"));
    command.env("HULLDOWN_DATA_DIR", data_dir).env_remove("HULLDOWN_PASSWORD");
    command.args(words.split_whitespace()).args(["--bind", "127.0.0.1"]);
    if !words.starts_with("find") && !words.contains("--port") {
        command.args(["--port", "0"]);
    }
    command
}

/// A running `host` or `join`, which ends with its test.
pub(crate) struct Peer {
    pub process: Child,
    log: Receiver<String>,
    heard: String,
    pub address: String,
}

impl Peer {
    /// Once it is in the match.
    #[track_caller]
    pub(crate) fn start(data_dir: &Path, words: &str) -> Self {
        Self::run(headless(data_dir, words))
    }

    #[track_caller]
    pub(crate) fn run(mut command: Command) -> Self {
        let mut process =
            command.arg("--json").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (lines, log) = mpsc::channel();
        let stderr = BufReader::new(process.stderr.take().unwrap());
        std::thread::spawn(move || {
            stderr.lines().map_while(Result::ok).try_for_each(|line| lines.send(line))
        });
        let mut peer = Self { process, log, heard: String::new(), address: String::new() };
        peer.address = peer.wait_for("Others can join at").rsplit(' ').next().unwrap().into();
        peer
    }

    #[track_caller]
    pub(crate) fn wait_for(&mut self, text: &str) -> String {
        loop {
            let Ok(line) = self.log.recv_timeout(PATIENCE) else {
                panic!("no `{text}` in:\n{}", self.heard)
            };
            self.heard += &format!("{line}\n");
            if line.contains(text) {
                return line;
            }
        }
    }

    #[track_caller]
    pub(crate) fn finish(mut self) -> Said {
        let mut out = String::new();
        while let Ok(line) = self.log.recv_timeout(PATIENCE) {
            self.heard += &format!("{line}\n");
        }
        let _ = self.process.kill();
        self.process.stdout.take().unwrap().read_to_string(&mut out).unwrap();
        Said { code: self.process.wait().unwrap().code(), out, err: self.heard.clone() }
    }

    /// The page's link, and the organiser's.
    #[track_caller]
    pub(crate) fn links(&mut self) -> [String; 2] {
        ["The web page", "organiser's link"]
            .map(|it| self.wait_for(it).rsplit(' ').next().unwrap().into())
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[track_caller]
fn one_scoreboard(peers: impl IntoIterator<Item = Peer>) -> Value {
    let said = Vec::from_iter(peers.into_iter().map(Peer::finish));
    said.iter().for_each(|said| assert_is_recorded(&said.json()));
    let mut outcomes = Vec::from_iter(said.iter().map(Said::outcome));
    outcomes.dedup();
    assert_eq!(outcomes.len(), 1, "{outcomes:#?}");
    outcomes.remove(0)
}

fn people(outcome: &Value) -> Vec<&str> {
    let players =
        outcome["players"].as_array().unwrap().iter().filter(|player| player["bot"] == false);
    let mut names = Vec::from_iter(players.map(|player| player["name"].as_str().unwrap()));
    names.sort_unstable();
    names
}

#[test]
fn several_processes_find_a_match_on_the_host_s_own_map_and_print_one_scoreboard() {
    // All share one data folder, and so one identity.
    let folder = tempfile::tempdir().unwrap();
    let (map, name) = (folder.path().join("own.ron"), format!("Host{}", std::process::id()));
    fs::write(&map, include_str!("../assets/maps/quarry.ron").replace("\"Quarry\"", "\"Pit\""))
        .unwrap();
    let flags = "--dedicated --wait-for 3 --bots 5 --mode ffa --duration 20 --password sesame";
    let host =
        Peer::start(folder.path(), &format!("host {flags} --name {name} --map {}", map.display()));
    fs::remove_file(map).unwrap();

    let listing = (0..20).find_map(|_| {
        let found = Said::by(&mut headless(folder.path(), "find --json")).json();
        found.as_array().unwrap().iter().find(|listing| listing["name"] == name).cloned()
    });
    let listing = listing.unwrap();
    for (key, value) in [
        ("address", Value::from(&*host.address)),
        ("map", "Pit".into()),
        ("mode", "ffa".into()),
        ("players", 0.into()),
        ("compatible", true.into()),
    ] {
        assert_eq!(listing[key], value);
    }

    let join = |door: &Peer, flags: &str| {
        Peer::start(folder.path(), &format!("join {} --password sesame {flags}", door.address))
    };
    let first = join(&host, "--name Ada --uplink 128");
    let watcher = join(&first, "--name Eve --spectate");
    let (second, third) = (join(&watcher, "--name Ada"), join(&host, "--name $(Bob)<b>"));
    let outcome = one_scoreboard([host, first, watcher, second, third]);
    assert_eq!(people(&outcome), ["$(Bob)<b>", "Ada", "Ada (2)"]);
    assert_eq!((&outcome["map"], outcome["players"].as_array().unwrap().len()), (&"Pit".into(), 8));
    assert!(outcome["players"].as_array().unwrap().iter().any(|player| player["damage"] != 0));
}

#[test]
fn the_match_outlives_its_host_and_takes_the_host_back() {
    let folders = [(); 3].map(|()| tempfile::tempdir().unwrap());
    let mut host =
        Peer::start(folders[0].path(), "host --name Ada --wait-for 3 --bots 3 --duration 22");
    let mut others = [(1, "Bob"), (2, "Cleo")].map(|(folder, name)| {
        Peer::start(folders[folder].path(), &format!("join {} --name {name}", host.address))
    });
    host.wait_for("Match 1 is on");
    others[1].wait_for("Match 1 is on");
    drop(host);
    others[1].wait_for("Bob is the host now");
    let back = Peer::start(folders[0].path(), &format!("join {}", others[1].address));
    let outcome = one_scoreboard(others.into_iter().chain([back]));
    assert_eq!(
        (people(&outcome), outcome["players"].as_array().unwrap().len()),
        (vec!["Ada", "Bob", "Cleo"], 6)
    );
}

#[test]
fn each_way_of_not_getting_in_has_its_own_sentence() {
    let folder = tempfile::tempdir().unwrap();
    let host = Peer::start(folder.path(), "host --seats 1 --password sesame");
    let (address, silent) = (&host.address, UdpSocket::bind("127.0.0.1:0").unwrap());
    let port = address.rsplit(':').next().unwrap();
    for (words, code, causes) in [
        (format!("join {address}"), 1, &["has a password", "--password"][..]),
        (format!("join {address} --password barley"), 1, &["not the match's password"]),
        (format!("join {address} --password sesame"), 1, &["full", "--spectate"]),
        (format!("join {}", silent.local_addr().unwrap()), 1, &["nothing answered"]),
        (format!("host --port {port}"), 1, &[port, "in use", "--port"]),
        ("join [::1]:4000".into(), 1, &["cannot be reached from 127.0.0.1"]),
        ("join 127.0.0.1:70000".into(), 2, &["write an address as"]),
        ("host --uplink 5".into(), 2, &["32"]),
        ("host --wait-for 5 --seats 4".into(), 2, &["--seats 4"]),
    ] {
        Said::by(&mut headless(folder.path(), &words)).assert_refused(code, causes);
    }
}

#[test]
fn a_host_of_another_version_is_named_as_that() {
    let (folder, began) = (tempfile::tempdir().unwrap(), Instant::now());
    let mut socket = Socket::bind(Some([127, 0, 0, 1].into()), 0).unwrap();
    let (identity, password) = (Identity::from_secret([1; 32]), Password::default());
    let mut mesh =
        Mesh::new(MeshConfig { identity, password, protocol: 9999, uplink_kbit: None, seed: None });
    let mut command = headless(folder.path(), &format!("join {}", socket.addresses()[0]));
    let joiner = std::thread::spawn(move || Said::by(&mut command));
    while !joiner.is_finished() {
        socket.wait(Duration::from_millis(10));
        std::iter::from_fn(|| socket.receive())
            .for_each(|packet| mesh.handle_packet(began.elapsed(), &packet));
        mesh.advance(began.elapsed());
        std::iter::from_fn(|| mesh.poll_packet()).for_each(|packet| socket.send(&packet));
    }
    joiner.join().unwrap().assert_refused(1, &["protocol 9999", "this game needs a newer version"]);
}

#[test]
fn the_net_benchmark_reports_focus_sets_beside_the_baseline() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hulldown-headless"));
    let report =
        Said::by(command.args("bench net --peers 12 --uplink 64 --duration 5 --json".split(' ')))
            .json();
    let [focused, equal] = [0, 1].map(|row| &report["scale"][row]);
    let figure = |row: &Value, key: &str| row[key].as_f64().unwrap();
    assert_eq!([&focused["sharing"], &equal["sharing"]], ["focus sets", "equal rate"]);
    assert!(figure(focused, "attended_at_10_hz_share") > figure(equal, "attended_at_10_hz_share"));
    assert!(
        [focused, equal]
            .iter()
            .all(|row| (30.0..=64.0).contains(&figure(row, "most_upload_kbit_s")))
    );
}
