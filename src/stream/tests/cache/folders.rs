//! Folders that vanish, cannot be written, or hold other files.

use stream::CacheError;

use super::*;

#[test]
fn a_folder_deleted_while_running_is_noticed_and_made_again() {
    let notices: [fn(&Cache, &Part); 3] = [
        |cache, _| cache.refresh(),
        |cache, part| assert!(!part.is_in(cache)),
        |cache, _| Part::new(99, 10).put(cache),
    ];
    for notice in notices {
        let (_scratch, cache) = new_cache();
        let parts = fill(&cache, 0..10);
        fs::remove_dir_all(cache.folder()).unwrap();
        notice(&cache, &parts[0]);
        assert!(!parts.iter().any(|part| cache.has(part.blob)));
        assert_eq!(cache.status().read_errors, 0);
        fill(&cache, 0..10);
        assert!(all_in(&restart(cache), &parts));
    }
}

#[test]
fn a_folder_that_cannot_be_made_is_named_and_tried_again() {
    let (_scratch, cache) = new_cache();
    cache.clear().unwrap();
    fs::write(cache.folder(), "in the way").unwrap();
    let cache = restart(cache);
    let part = Part::new(1, 10);
    let error = cache.insert(part.blob, &part.bytes).unwrap_err();
    assert!(matches!(error, CacheError::Disk { .. }));
    assert!(error.to_string().contains(cache.folder().to_str().unwrap()), "{error}");
    fs::remove_file(cache.folder()).unwrap();
    part.put(&cache);
}

#[test]
fn a_folder_that_cannot_be_written_is_still_read_and_is_left_as_it_is() {
    let (_scratch, cache) = new_cache();
    let parts = fill(&cache, 0..10);
    spoil(cache.folder(), &parts[0]);
    // Permissions do not bind an administrator, but nobody can open a folder for writing.
    let lock = cache.folder().join("slices.lock");
    fs::remove_file(&lock).and_then(|()| fs::create_dir(&lock)).unwrap();
    let contents = |cache: &Cache| -> Vec<_> {
        slice_files(cache.folder()).iter().map(|path| fs::read(path).unwrap()).collect()
    };
    let before = contents(&cache);
    let cache = restart(cache);
    for _ in 0..2 {
        assert!(!parts[0].is_in(&cache) && all_in(&cache, &parts[1..]));
        cache.refresh();
    }
    assert_eq!(cache.status().read_errors, 1);
    assert!(matches!(cache.insert(parts[0].blob, &parts[0].bytes), Err(CacheError::Disk { .. })));
    assert!(cache.clear().is_err() && contents(&cache) == before);
}

#[test]
fn strangers_files_and_newer_versions_are_left_alone() {
    let (_scratch, cache) = new_cache();
    let first = fill(&cache, 0..1);
    let ours = fs::read(&slice_files(cache.folder())[0]).unwrap();
    let mut newer = ours.clone();
    for header in newer[..40].chunks_mut(20) {
        header[8] = 2;
        let checksum = crc32fast::hash(&header[..16]);
        header[16..].copy_from_slice(&checksum.to_le_bytes());
    }
    let others = [
        ("notes.txt", b"mine".to_vec()),
        ("backup.slice", ours),
        ("000002-00000000.slice", newer),
        ("000003-00000000.slice", b"short".to_vec()),
        ("000004-00000000.slice", vec![7; 5000]),
    ];
    for (name, bytes) in &others {
        fs::write(cache.folder().join(name), bytes).unwrap();
    }
    fs::create_dir(cache.folder().join("000005-00000000.slice")).unwrap();
    let cache = restart(cache);
    fill(&cache, 1..100);
    assert!(!cache.has(first[0].blob));
    cache.clear().unwrap();
    let status = cache.status();
    assert_eq!((status.parts, status.bytes, status.read_errors), (0, 0, 0));
    assert_eq!(slice_files(cache.folder()).len(), 5);
    for (name, bytes) in others {
        assert_eq!(fs::read(cache.folder().join(name)).unwrap(), bytes, "{name}");
    }
}

#[test]
fn a_garbled_order_of_use_costs_no_part() {
    let (_scratch, cache) = new_cache();
    let parts = fill(&cache, 0..10);
    fs::write(cache.folder().join("slices.lock"), [0xff; 999]).unwrap();
    assert!(all_in(&restart(cache), &parts));
}
