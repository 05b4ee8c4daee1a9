//! Fuzzes the target that `HULLDOWN_FUZZ` names. `./x fuzz` runs it.

#![no_main]

use std::{env, fs, sync::LazyLock};

use fuzz::{TARGETS, Target};
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let (wanted, names) =
        (env::var("HULLDOWN_FUZZ").unwrap_or_default(), TARGETS.map(|it| it.name));
    let found = TARGETS.iter().find(|target| target.name == wanted);
    found.unwrap_or_else(|| panic!("there is no target `{wanted}`; choose one of {names:?}"))
});

fn sow() {
    let Some(corpus) = env::var_os("HULLDOWN_CORPUS").map(std::path::PathBuf::from) else { return };
    for (number, seed) in (TARGET.seeds)().into_iter().enumerate() {
        fs::write(corpus.join(format!("seed-{number}")), seed).unwrap();
    }
}

fuzz_target!(init: sow(), |bytes: &[u8]| {
    (TARGET.try_out)(bytes);
});

fuzz_mutator!(|bytes: &mut [u8], length: usize, most: usize, seed: u32| {
    let is_edited = TARGET.is_text && !seed.is_multiple_of(4);
    let edited = is_edited.then(|| fuzz::edit_text(&bytes[..length], seed)).flatten();
    match edited.filter(|text| text.len() <= most) {
        Some(text) => {
            bytes[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => fuzzer_mutate(bytes, length, most),
    }
});
