//! The disk cache, on real files.

mod damage;
mod eviction;
mod folders;
mod model;
mod processes;
mod sharing;

use std::{
    collections::HashSet,
    fs,
    ops::Range,
    path::{Path, PathBuf},
};

use content::baked::{Blob, Digest};
use stream::Cache;
use tempfile::TempDir;

/// It makes slices of 16 KiB, which hold three usual parts.
const LIMIT_BYTES: u64 = 256 << 10;
const USUAL_BYTES: usize = 5000;

#[derive(Clone)]
struct Part {
    blob: Blob,
    bytes: Vec<u8>,
}

impl Part {
    fn new(seed: u32, length: usize) -> Self {
        let pattern = Digest::of(&seed.to_le_bytes()).to_string().into_bytes();
        let mut bytes = pattern.repeat(length.div_ceil(pattern.len()));
        bytes.truncate(length);
        Self { blob: Blob::of(&bytes), bytes }
    }

    #[track_caller]
    fn put(&self, cache: &Cache) {
        cache.insert(self.blob, &self.bytes).unwrap();
    }

    /// Whether it can be read. Wrong bytes fail the test.
    #[track_caller]
    fn is_in(&self, cache: &Cache) -> bool {
        let read = cache.read(self.blob);
        assert!(read.as_ref().is_none_or(|bytes| *bytes == self.bytes), "wrong bytes were read");
        read.is_some()
    }
}

fn parts(seeds: Range<u32>) -> Vec<Part> {
    seeds.map(|seed| Part::new(seed, USUAL_BYTES)).collect()
}

#[track_caller]
fn fill(cache: &Cache, seeds: Range<u32>) -> Vec<Part> {
    let parts = parts(seeds);
    for part in &parts {
        part.put(cache);
    }
    parts
}

fn all_in(cache: &Cache, parts: &[Part]) -> bool {
    parts.iter().all(|part| part.is_in(cache))
}

fn digests(parts: &[Part]) -> HashSet<Digest> {
    parts.iter().map(|part| part.blob.digest).collect()
}

fn new_cache() -> (TempDir, Cache) {
    let scratch = TempDir::new().unwrap();
    let cache = Cache::open(&scratch.path().join("cache"), LIMIT_BYTES);
    (scratch, cache)
}

fn restart(cache: Cache) -> Cache {
    let (folder, limit_bytes) = (cache.folder().to_owned(), cache.status().limit_bytes);
    drop(cache);
    Cache::open(&folder, limit_bytes)
}

/// Oldest first.
fn slice_files(folder: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).into_iter().flatten().map(|file| file.unwrap().path());
    let mut slices: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|end| end == "slice")).collect();
    slices.sort();
    slices
}

fn bytes_on_disk(folder: &Path) -> u64 {
    slice_files(folder).iter().map(|path| fs::metadata(path).unwrap().len()).sum()
}

/// Flips a bit in the middle of a part, wherever it is kept.
fn spoil(folder: &Path, part: &Part) {
    for path in slice_files(folder) {
        let mut bytes = fs::read(&path).unwrap();
        if let Some(start) = bytes.windows(part.bytes.len()).position(|run| run == part.bytes) {
            bytes[start + part.bytes.len() / 2] ^= 1;
            return fs::write(path, bytes).unwrap();
        }
    }
    panic!("the part is in no slice");
}
