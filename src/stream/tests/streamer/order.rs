//! What is downloaded first, and how, in a match and out of one.

use stream::{LinkShape, ShapedLink, Stage};

use super::{servers::*, *};

fn wait_for_bytes(client: &Client, bytes: u64) {
    until(|| client.streamer.status().downloaded_bytes >= bytes);
}

#[test]
fn the_most_wanted_arrive_first_over_a_slow_link() {
    let parts = parts(&[2_000_000, 20_000, 1_000_000, 1_000_000]);
    let server = Nginx::serving(&parts);
    let (delay, buffer) = (Duration::from_millis(10), Duration::from_millis(50));
    let link =
        ShapedLink::start(server.address, LinkShape { kbit: 20_000, delay, buffer }).unwrap();
    let client = Client::of(&url_of(link.address()));
    client.streamer.want("view", wants(&parts).into_iter().rev().collect());
    until(|| client.streamer.status().downloaded_parts == 4);
    let rows = client.streamer.status().queue;
    let arrivals: Vec<_> =
        rows.iter().rev().map(|row| &*row.label).filter(|it| *it != "1").collect();
    assert_eq!(arrivals, ["0", "2", "3"]);
    assert!(rows.iter().all(|row| (row.stage, row.source) == (Stage::Done, "CDN")));
}

#[test]
fn prefetching_waits_for_everything_else() {
    let parts = parts(&[1000; 2]);
    let server =
        Scripted::with(&parts, |ask| if ask.number == 0 { ask.stall() } else { ask.serve() });
    let client = Client::of(&server.url);
    let mut wants = wants(&parts);
    wants[0].is_prefetch = true;
    client.streamer.want("view", wants);
    until(|| !server.asked().is_empty());
    let stages: Vec<_> = client.streamer.status().queue.iter().map(|row| row.stage).collect();
    assert_eq!(stages, [Stage::Downloading, Stage::Prefetch]);

    let hold = client.streamer.hold("to end the stall");
    until(|| client.streamer.status().paused.is_some());
    drop(hold);
    client.wait_for(&parts);
    assert_eq!(server.asked(), [(1, 0), (1, 0), (0, 0)]);
}

/// The first request gets a tenth of its part, and then nothing.
fn hesitant_server(parts: &[Vec<u8>]) -> Scripted {
    Scripted::with(parts, |ask| {
        if ask.number > 0 {
            return ask.serve();
        }
        ask.serve_at_most(ask.part.len() / 10);
        ask.stall();
    })
}

#[test]
fn a_part_that_is_no_longer_wanted_is_cancelled_and_later_resumed() {
    let parts = parts(&[1_000_000]);
    let server = hesitant_server(&parts);
    let client = Client::of(&server.url);
    client.want(&parts);
    wait_for_bytes(&client, 100_000);
    client.want(&[]);
    until(|| client.streamer.status().queue.is_empty());
    assert_eq!(client.prime(&parts).downloaded_bytes, 900_000);
    client.assert_no_notice();
}

#[test]
fn a_more_urgent_part_takes_the_link() {
    let parts = parts(&[1_000_000, 1_000_000]);
    let server = Scripted::with(&parts, |ask| {
        ask.serve_at_most(1000);
        ask.stall();
    });
    let client = Client::of(&server.url);
    let stages = || -> Vec<_> {
        let rows = client.streamer.status().queue;
        rows.iter().map(|row| (row.label.to_string(), row.stage, row.received_bytes)).collect()
    };
    let mut wants = wants(&parts);
    client.streamer.want("view", wants.clone());
    until(|| stages() == [("0".into(), Stage::Downloading, 1000), ("1".into(), Stage::Waiting, 0)]);
    wants[1].priority = 1.0;
    client.streamer.want("view", wants);
    until(|| {
        stages() == [("1".into(), Stage::Downloading, 1000), ("0".into(), Stage::Waiting, 1000)]
    });
}

#[test]
fn a_match_that_starts_in_mid_download_turns_it_into_small_pieces() {
    let parts = parts(&[50_000]);
    let server = hesitant_server(&parts);
    let client = Client::of(&server.url);
    client.want(&parts);
    wait_for_bytes(&client, 5000);
    let _playing = play_match(client.streamer.pacer());
    client.wait_for(&parts);
    let asked = server.asked();
    assert!(asked[1] == (0, 5000) && asked.len() > 4, "{asked:?}");
    assert_eq!(client.streamer.status().downloaded_bytes, 50_000);
    client.assert_no_notice();
}

#[test]
fn a_server_with_no_ranges_waits_for_the_end_of_the_match() {
    let parts = parts(&[500_000]);
    let server = Nginx::with(&parts, "; max_ranges 0;");
    let timing = Timing { longest_rest: Duration::from_secs(30), ..QUICK };
    let client = Client::with(&server.url, timing, ROOMY_BYTES);
    let playing = play_match(client.streamer.pacer());
    client.want(&parts);
    client.wait_until_unavailable(&parts[0]);
    assert_eq!(client.streamer.status().downloaded_bytes, 0);
    drop(playing);
    client.wait_for(&parts);
    client.assert_one_notice("match's end");
}
