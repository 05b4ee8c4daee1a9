//! What goes when the limit is reached.

use stream::CacheError;

use super::*;

#[test]
fn the_least_recently_used_slice_goes_first_even_after_a_restart() {
    for restarts in [false, true] {
        let (_scratch, cache) = new_cache();
        let parts = fill(&cache, 0..45);
        assert!(parts[0].is_in(&cache));
        let cache = if restarts { restart(cache) } else { cache };
        for part in super::parts(45..60) {
            let evicts = !cache.has_room_for(part.blob.bytes);
            part.put(&cache);
            assert_eq!(cache.status().evicted_slices, u64::from(evicts));
            if evicts {
                break;
            }
        }
        let gone: Vec<_> = (0..45).filter(|&index| !cache.has(parts[index].blob)).collect();
        assert_eq!(gone, [3, 4, 5]);
    }
}

#[test]
fn parts_in_use_are_carried_forward_until_they_are_let_go() {
    let (_scratch, cache) = new_cache();
    let kept: Vec<_> = fill(&cache, 0..30).into_iter().step_by(3).collect();
    cache.keep(digests(&kept));
    fill(&cache, 30..200);
    assert!(cache.status().carried_bytes >= 10 * USUAL_BYTES as u64);
    let cache = restart(cache);
    assert!(all_in(&cache, &kept));
    fill(&cache, 200..300);
    assert!(!kept.iter().any(|part| cache.has(part.blob)));
}

#[test]
fn a_cache_that_is_all_in_use_refuses_more_and_copies_nothing() {
    let (_scratch, cache) = new_cache();
    let wanted = parts(0..100);
    cache.keep(digests(&wanted));
    let outcomes: Vec<_> = wanted.iter().map(|part| cache.insert(part.blob, &part.bytes)).collect();
    let stored = outcomes.iter().take_while(|outcome| outcome.is_ok()).count();
    assert!(stored >= 45 && all_in(&cache, &wanted[..stored]));
    assert!(outcomes[stored..].iter().all(|it| matches!(it, Err(CacheError::AllInUse { .. }))));
    let status = cache.status();
    assert_eq!((status.evicted_slices, status.carried_bytes), (0, 0));
    assert!(bytes_on_disk(cache.folder()) <= LIMIT_BYTES);
}

#[test]
fn a_lower_limit_holds_at_once_and_spares_what_is_in_use_while_it_can() {
    let (_scratch, cache) = new_cache();
    let kept: Vec<_> = fill(&cache, 0..45).into_iter().step_by(5).collect();
    cache.keep(digests(&kept));
    cache.set_limit(80_000);
    assert!(bytes_on_disk(cache.folder()) <= 80_000 && all_in(&cache, &kept));
    cache.set_limit(40_000);
    assert!((1..=40_000).contains(&bytes_on_disk(cache.folder())));
    assert_eq!(Cache::open(cache.folder(), 0).status().parts, 0);
    assert_eq!(bytes_on_disk(cache.folder()), 0);
}

#[test]
fn a_part_may_be_larger_than_a_slice_but_not_than_the_limit() {
    let scratch = TempDir::new().unwrap();
    let cache = Cache::open(scratch.path(), 16 << 20);
    let small = fill(&cache, 0..3);
    let too_large = Part::new(3, 17 << 20);
    let refusal = cache.insert(too_large.blob, &too_large.bytes);
    assert!(matches!(refusal, Err(CacheError::TooLarge { .. })) && all_in(&cache, &small));
    cache.set_limit(32 << 20);
    for part in [too_large, Part::new(4, 17 << 20)] {
        part.put(&cache);
        assert!(part.is_in(&cache) && bytes_on_disk(cache.folder()) <= 32 << 20);
    }
}

#[test]
fn no_limit_admits_a_part_of_over_256_mib() {
    let scratch = TempDir::new().unwrap();
    let (cache, bytes) = (Cache::open(scratch.path(), u64::MAX), vec![0; (256 << 20) + 1]);
    let refusal = cache.insert(Blob::of(&bytes), &bytes).unwrap_err().to_string();
    assert!(refusal.contains("takes 268435456 at most"), "{refusal}");
}

#[test]
fn a_limit_is_cut_into_sixteen_slices_of_bounded_size() {
    for (limit_bytes, capacity_bytes) in
        [(16 << 20, 1 << 20), (2 << 30, 128 << 20), (50 << 30, 256 << 20), (u64::MAX, 256 << 20)]
    {
        let (_scratch, cache) = new_cache();
        cache.set_limit(limit_bytes);
        fill(&cache, 0..2);
        let [slice] = cache.status().slices[..] else { panic!("one slice is enough") };
        assert_eq!((slice.capacity_bytes, slice.parts), (capacity_bytes, 2));
    }
}

#[test]
fn tiny_parts_spill_from_a_full_table_into_a_new_slice() {
    let (_scratch, cache) = new_cache();
    let tiny: Vec<_> = (0..70).map(|seed| Part::new(seed, seed as usize)).collect();
    tiny.iter().for_each(|part| part.put(&cache));
    let cache = restart(cache);
    assert!(all_in(&cache, &tiny));
    assert_eq!(cache.status().slices.len(), 3);
}
