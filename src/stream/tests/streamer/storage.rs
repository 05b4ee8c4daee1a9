//! A cache that is small, broken, deleted or shared.

use super::{servers::*, *};

/// Enough for any loop to show: each takes a pass down the queue.
fn let_the_engine_turn(client: &Client) {
    for _ in 0..10 {
        let hold = client.streamer.hold("a turn");
        until(|| client.streamer.status().paused.as_deref() == Some("a turn"));
        drop(hold);
        until(|| client.streamer.status().paused.as_deref() != Some("a turn"));
    }
}

#[test]
fn a_cache_too_small_for_the_view_makes_no_loop() {
    let parts = parts(&[100_000; 30]);
    let server = Scripted::serving(&parts);
    let client = Client::with(&server.url, QUICK, 1 << 20);
    client.want(&parts);
    client.wait_for(&parts);
    let mut notices = Vec::new();
    until(|| {
        notices.extend(client.streamer.take_notices());
        !notices.is_empty()
    });
    let_the_engine_turn(&client);
    assert!(matches!(&notices[..], [it] if it.contains("too small")), "{notices:?}");
    assert_eq!((server.asked().len(), client.streamer.status().refetched_parts), (30, 0));
    client.assert_no_notice();
}

#[test]
fn priming_says_when_the_limit_is_too_small() {
    let parts = parts(&[100_000; 30]);
    let client = Client::with(&Scripted::serving(&parts).url, QUICK, 1 << 20);
    let (first, second) = (client.prime(&parts), client.prime(&parts));
    assert!(first.parts > 0 && first.parts + first.failed == 30);
    assert_eq!(first.cause.unwrap(), "The cache limit of 1.0 MB is too small for 3.0 MB of parts.");
    assert_eq!((second.parts, second.downloaded_bytes), (first.parts, 0));
}

#[test]
fn prefetching_never_evicts() {
    let parts = parts(&[100_000; 30]);
    let client = Client::with(&Scripted::serving(&parts).url, QUICK, 1 << 20);
    let prefetch = |want| Want { is_prefetch: true, ..want };
    client.streamer.want("map", wants(&parts).into_iter().map(prefetch).collect());
    client.wait_for(&parts[..5]);
    until(|| client.streamer.status().waiting_parts == 0);
    assert_eq!(client.streamer.cache().status().evicted_slices, 0);
    assert!(client.streamer.status().downloaded_bytes <= 1 << 20);
    client.assert_no_notice();
}

#[test]
fn parts_stay_in_memory_when_the_disk_refuses_them() {
    let (parts, home) = (parts(&[10_000; 8]), tempfile::tempdir().unwrap());
    fs::write(home.path().join("cache"), "a file where the folder should be").unwrap();
    let client = Client::at(home, &Scripted::serving(&parts).url, QUICK, ROOMY_BYTES);
    client.want(&parts);
    client.wait_for(&parts);
    assert!(client.prime(&parts).cause.unwrap().contains("cannot write to the cache"));
    client.assert_one_notice("memory only");

    fs::remove_file(client.home.path().join("cache")).unwrap();
    assert_eq!(client.prime(&parts), Primed { parts: 8, ..Primed::default() });
}

#[test]
fn a_cache_that_is_deleted_while_running_is_filled_again() {
    let parts = parts(&[10_000; 8]);
    let client = Client::of(&Scripted::serving(&parts).url);
    client.want(&parts);
    assert_eq!(client.prime(&parts).failed, 0);
    until(|| fs::remove_dir_all(client.home.path().join("cache")).is_ok());
    until(|| client.streamer.status().refetched_parts == 8);
    client.wait_for(&parts);
    client.assert_no_notice();
}

#[test]
fn a_damaged_entry_is_counted_and_fetched_again() {
    let parts = parts(&[10_000]);
    let client = Client::of(&Scripted::serving(&parts).url);
    assert_eq!(client.prime(&parts).failed, 0);
    for file in fs::read_dir(client.home.path().join("cache")).unwrap() {
        let file = file.unwrap().path();
        let mut bytes = fs::read(&file).unwrap();
        if let Some(at) = bytes.windows(64).position(|it| it == &parts[0][..64]) {
            bytes[at] ^= 1;
            fs::write(file, bytes).unwrap();
        }
    }
    assert_eq!(client.prime(&parts).downloaded_bytes, 10_000);
    assert_eq!(client.streamer.cache().status().read_errors, 1);
}

#[test]
fn what_another_game_caches_comes_to_hand() {
    let (parts, (url, _port)) = (parts(&[10_000]), dead_server());
    let client = Client::of(&url);
    client.want(&parts);
    client.wait_until_unavailable(&parts[0]);
    let other = Cache::open(&client.home.path().join("cache"), ROOMY_BYTES);
    other.insert(Blob::of(&parts[0]), &parts[0]).unwrap();
    client.wait_for(&parts);
}
