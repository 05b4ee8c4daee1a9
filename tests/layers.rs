//! The crates depend on each other as `docs/architecture.md` says.

use std::{collections::BTreeMap, process::Command};

use crate::Said;

const ENGINE: &str = "Bevy";

/// Each crate of the table, with the words of its `uses` column.
fn documented() -> BTreeMap<&'static str, Vec<&'static str>> {
    let page = include_str!("../docs/architecture.md");
    let rows = page.lines().skip_while(|it| !it.starts_with("| crate |")).skip(2);
    let row = |line: &'static str| {
        let cells = Vec::from_iter(line.split('|').map(str::trim));
        let uses = cells[3].split(", ").filter(|it| !it.is_empty());
        (cells[1].trim_matches('`'), uses.collect())
    };
    rows.take_while(|it| !it.is_empty()).map(row).collect()
}

/// The name of each package that `cargo tree` lists, and whether it is one of this workspace's.
fn tree(words: &str) -> Vec<(String, bool)> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(env!("CARGO_MANIFEST_DIR")).args(["tree", "--frozen", "--prefix", "none"]);
    let said = Said::by(cargo.args(words.split_whitespace()));
    assert_eq!(said.code, Some(0), "{}", said.err);
    let is_own = |line: &str| line.contains(env!("CARGO_MANIFEST_DIR"));
    said.out.lines().filter_map(|it| Some((it.split_once(' ')?.0.into(), is_own(it)))).collect()
}

#[test]
fn each_crate_uses_just_those_that_the_table_gives_it() {
    let documented = documented();
    for (name, _) in tree("--workspace --depth 0 --exclude hulldown --exclude fuzz") {
        let used = tree(&format!("--package {name} --depth 1 --edges normal"));
        let mut used =
            Vec::from_iter(used[1..].iter().filter_map(|(name, is_own)| match &**name {
                "bevy" => Some(ENGINE),
                name => is_own.then_some(name),
            }));
        used.sort_unstable();
        assert_eq!(documented.get(&*name), Some(&used), "{name}");
    }
}

#[test]
fn nothing_of_the_engine_is_under_the_other_crates_or_the_headless_binary() {
    let mut documented = documented();
    documented.retain(|_, uses| !uses.contains(&ENGINE));
    assert!(documented.contains_key("cli"));
    let packages = String::from_iter(documented.keys().map(|name| format!("--package {name} ")));
    for words in [&packages, "--package hulldown --no-default-features"] {
        for (name, _) in tree(words) {
            assert!(
                !["bevy", "egui", "wgpu", "winit"].iter().any(|it| name.starts_with(it)),
                "{name}"
            );
        }
    }
}
