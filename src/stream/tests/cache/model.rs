//! Any sequence of calls on two caches in one folder, against a set of the parts that it holds.

use proptest::{prelude::*, test_runner::RngSeed};
use stream::CacheError;

use super::*;

const PARTS: usize = 64;

#[derive(Debug, Clone)]
enum Step {
    Insert(usize),
    Read(usize),
    Keep(HashSet<usize>),
    SetLimit(u64),
    Restart,
    Clear,
    DeleteFolder,
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        80 => (0..PARTS).prop_map(Step::Insert),
        15 => (0..PARTS).prop_map(Step::Read),
        8 => prop::collection::hash_set(0..PARTS, 0..40).prop_map(Step::Keep),
        3 => (0..600_000_u64).prop_map(Step::SetLimit),
        3 => Just(Step::Restart),
        1 => prop_oneof![Just(Step::Clear), Just(Step::DeleteFolder)],
    ]
}

/// Empty, tiny, usual, and larger than a slice.
fn pool() -> Vec<Part> {
    let length = |seed: usize| [seed * 9, 2000 + seed * 70, 7000, seed * 700][seed % 4];
    (0..PARTS).map(|seed| Part::new(seed as u32, length(seed))).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn parts_come_only_by_insertion_and_go_only_for_room(steps in prop::collection::vec((0..2_usize, step()), 1..200)) {
        run(steps);
    }
}

fn run(steps: Vec<(usize, Step)>) {
    let (pool, scratch) = (pool(), TempDir::new().unwrap());
    let folder = scratch.path().join("cache");
    let mut limit_bytes = 150_000;
    let mut caches = [(); 2].map(|()| Cache::open(&folder, limit_bytes));
    let mut in_use = [HashSet::new(), HashSet::new()];
    let mut held = HashSet::new();
    for (who, step) in steps {
        let (cache, bytes_before) = (&caches[who], bytes_on_disk(&folder));
        let mut may_go = HashSet::new();
        match step {
            Step::Insert(index) => {
                let Part { blob, bytes } = &pool[index];
                match cache.insert(*blob, bytes) {
                    Ok(()) => {
                        // A new slice's table takes under 2 kB at these limits.
                        if held.insert(index) && bytes_before + blob.bytes + 2000 > limit_bytes {
                            may_go = &held - &in_use[who];
                            may_go.remove(&index);
                        }
                    }
                    Err(CacheError::TooLarge { .. }) => assert!(blob.bytes + 2000 > limit_bytes),
                    Err(CacheError::AllInUse { .. }) => assert!(!held.is_disjoint(&in_use[who])),
                    Err(error) => panic!("{error}"),
                }
            }
            Step::Read(index) => {
                cache.refresh();
                assert_eq!(pool[index].is_in(cache), held.contains(&index));
            }
            Step::Keep(indices) => {
                cache.keep(indices.iter().map(|&index| pool[index].blob.digest).collect());
                in_use[who] = indices;
            }
            Step::SetLimit(bytes) => {
                limit_bytes = bytes;
                caches.iter().for_each(|cache| cache.set_limit(bytes));
                if bytes_before > bytes {
                    may_go = held.clone();
                }
            }
            Step::Restart => {
                caches[who] = Cache::open(&folder, limit_bytes);
                in_use[who].clear();
            }
            Step::Clear => {
                cache.clear().unwrap();
                held.clear();
            }
            Step::DeleteFolder => {
                fs::create_dir_all(&folder).and_then(|()| fs::remove_dir_all(&folder)).unwrap();
                held.clear();
            }
        }
        // The other cache is left behind, to catch up when its turn comes.
        let cache = &caches[who];
        cache.refresh();
        let found: HashSet<_> = (0..PARTS).filter(|&index| cache.has(pool[index].blob)).collect();
        assert!(found.is_subset(&held) && (&held - &found).is_subset(&may_go));
        held = found;
        let status = cache.status();
        assert_eq!((status.bytes, status.parts), (bytes_on_disk(&folder), held.len()));
        assert!(status.bytes <= limit_bytes && status.read_errors == 0);
    }
    let verified = Cache::open(&folder, limit_bytes).verify(|_, _| ());
    assert_eq!((verified.parts, verified.damaged), (held.len(), 0));
}
