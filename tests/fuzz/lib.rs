//! Each parser that this project wrote, together with what the game does with the result.
//!
//! A target puts right any checksum that its input would need, since a forger can too. Its seeds are
//! real files and real traffic.

mod authored;
mod peers;
mod replays;
mod stored;
mod text;

use std::{
    fs,
    path::{Path, PathBuf},
};

pub use text::edit_text;

#[derive(Clone, Copy)]
pub struct Target {
    pub name: &'static str,
    pub is_text: bool,
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// Whether the parser took it. It must never panic, hang or run out of memory.
    pub try_out: fn(&[u8]) -> bool,
}

pub const TARGETS: [Target; 9] = [
    peers::MESSAGES,
    peers::MATCHES,
    peers::DISCOVERY,
    replays::REPLAYS,
    replays::NOTES,
    stored::PACKS,
    stored::SLICES,
    authored::MAPS,
    authored::RECIPES,
];

fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn sample(path: &str) -> Vec<u8> {
    fs::read(in_checkout("tests/samples/v1").join(path)).unwrap()
}

fn files_under(path: &Path) -> Vec<Vec<u8>> {
    let Ok(folder) = fs::read_dir(path) else { return vec![fs::read(path).unwrap()] };
    let mut paths = Vec::from_iter(folder.flatten().map(|entry| entry.path()));
    paths.sort();
    paths.iter().flat_map(|path| files_under(path)).collect()
}

#[test]
fn each_target_takes_its_first_seed_and_refuses_noise() {
    for Target { name, seeds, try_out, .. } in TARGETS {
        assert!(try_out(&seeds()[0]), "{name}");
        assert!(!try_out(&[0xff; 64]) && !try_out(&[]), "{name}");
    }
}
