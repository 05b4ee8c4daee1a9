//! Two caches opened on one folder, which share nothing else.

use std::{
    fs::File,
    sync::atomic::{AtomicBool, Ordering},
    thread,
};

use super::*;

fn pair() -> (TempDir, Cache, Cache) {
    let (scratch, one) = new_cache();
    let other = Cache::open(one.folder(), LIMIT_BYTES);
    (scratch, one, other)
}

#[test]
fn each_sees_what_the_other_adds_and_removes() {
    let (_scratch, one, other) = pair();
    let parts = [fill(&one, 0..4), fill(&other, 2..8)].concat();
    one.refresh();
    assert!(all_in(&one, &parts) && all_in(&other, &parts));
    assert_eq!(one.status().slices.iter().map(|slice| slice.parts).sum::<usize>(), 8);
    other.clear().unwrap();
    one.refresh();
    assert_eq!(one.status().parts, 0);
}

#[test]
fn a_part_that_the_other_carried_forward_is_found_without_a_refresh() {
    let (_scratch, one, other) = pair();
    let parts = fill(&one, 0..2);
    other.keep(digests(&parts[..1]));
    fill(&other, 2..60);
    assert!(parts[0].is_in(&one) && !parts[1].is_in(&one));
    assert_eq!(one.status().read_errors, 0);
}

#[test]
fn use_by_one_spares_a_slice_from_the_other() {
    let (_scratch, one, other) = pair();
    let parts = fill(&one, 0..45);
    assert!(parts[0].is_in(&one));
    one.refresh();
    fill(&other, 45..60);
    assert!(other.has(parts[0].blob) && !other.has(parts[3].blob));
}

#[test]
fn damage_is_counted_by_only_one_of_them() {
    let (_scratch, one, other) = pair();
    let parts = fill(&one, 0..2);
    spoil(one.folder(), &parts[0]);
    other.refresh();
    assert!(!parts[0].is_in(&one) && !parts[0].is_in(&other));
    assert_eq!((one.status().read_errors, other.status().read_errors), (1, 0));
}

#[test]
fn a_holder_of_the_lock_that_hangs_stops_writing_but_not_reading() {
    let (_scratch, cache) = new_cache();
    let parts = fill(&cache, 0..4);
    let lock = File::open(cache.folder().join("slices.lock")).unwrap();
    lock.lock().unwrap();
    let cache = restart(cache);
    assert!(all_in(&cache, &parts));
    let part = Part::new(4, USUAL_BYTES);
    assert!(matches!(cache.insert(part.blob, &part.bytes), Err(stream::CacheError::Busy { .. })));
    lock.unlock().unwrap();
    part.put(&cache);
}

#[test]
fn a_part_in_use_is_never_missing_while_another_thread_evicts() {
    let (_scratch, cache) = new_cache();
    let kept = fill(&cache, 0..1);
    cache.keep(digests(&kept));
    let is_done = AtomicBool::new(false);
    thread::scope(|scope| {
        scope.spawn(|| {
            // `has` is not use, so the part's slice comes up for eviction.
            while !is_done.load(Ordering::Relaxed) {
                assert!(cache.has(kept[0].blob));
                thread::yield_now();
            }
        });
        let stored = parts(1..300).iter().all(|part| cache.insert(part.blob, &part.bytes).is_ok());
        is_done.store(true, Ordering::Relaxed);
        assert!(stored && cache.status().carried_bytes > 0);
    });
}
