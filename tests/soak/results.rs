//! Whether every match ended with one scoreboard, and with replays that verify.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;

use crate::evening::HOST;

/// A result, as a game printed it at the whistle.
struct Printed {
    by: String,
    scoreboard: String,
    replay: Option<PathBuf>,
}

/// By seed, which is each match's own.
fn printed_in(folder: &Path) -> BTreeMap<String, Vec<Printed>> {
    let mut matches = BTreeMap::<_, Vec<Printed>>::new();
    for player in fs::read_dir(folder).unwrap().flatten() {
        let mut current = None;
        for line in fs::read_to_string(player.path().join("out")).unwrap_or_default().lines() {
            if let Some((_, seed)) = line.split_once(". Seed ") {
                let by = player.file_name().to_string_lossy().into();
                let printed = Printed { by, scoreboard: String::new(), replay: None };
                current = Some(matches.entry(seed.into()).or_default().push_mut(printed));
            }
            match (&mut current, line.strip_prefix("Replay: ")) {
                (Some(printed), Some(path)) => printed.replay = Some(folder.join(path)),
                (Some(printed), None) => printed.scoreboard += line,
                (None, _) => {}
            }
        }
    }
    matches
}

fn verify(replay: &Path) -> Value {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hulldown-headless"));
    let said = command.args(["replay", "verify", "--json"]).arg(replay).output().unwrap();
    serde_json::from_slice(&said.stdout).unwrap_or_default()
}

pub(crate) fn judge(folder: &Path) -> Vec<String> {
    let (mut faults, mut results, mut verified, mut incomplete) = (Vec::new(), 0, 0, 0);
    for (seed, all) in printed_in(folder) {
        let scoreboards = BTreeSet::from_iter(all.iter().map(|it| &it.scoreboard));
        if scoreboards.len() > 1 {
            faults.push(format!("the match of seed {seed} has {} scoreboards", scoreboards.len()));
        }
        for Printed { by, replay, .. } in &all {
            let verdict = replay.as_deref().map(verify).unwrap_or_default();
            // A game that was killed during the results has not closed its file.
            let is_excused =
                by != HOST && verdict["findings"].as_array().is_some_and(Vec::is_empty);
            results += 1;
            match verdict["ok"] == true {
                true => verified += 1,
                false if is_excused => incomplete += 1,
                false => {
                    faults.push(format!("{by}'s replay {replay:?} does not verify: {verdict}"))
                }
            }
        }
    }
    println!("{results} results: {verified} replays verify, and {incomplete} are only incomplete");
    for player in fs::read_dir(folder).unwrap().flatten() {
        let log = fs::read_to_string(player.path().join("log")).unwrap_or_default();
        let alarms = log.lines().filter(|it| it.contains("panicked") || it.starts_with("warning"));
        faults.extend(alarms.map(|line| format!("{}: {line}", player.file_name().display())));
    }
    faults
}
