//! Each way in which a server fails is named once, harms nothing and is recovered from.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use super::{servers::*, *};

const PAGE: &[u8] = b"<!DOCTYPE html><html><body>Please log in</body></html>";

#[track_caller]
fn check_with(timing: Timing, cause: &str, misbehave: fn(&mut Ask)) {
    let (parts, is_mended) = (parts(&[20_000; 30]), Arc::new(AtomicBool::new(false)));
    let is_well = is_mended.clone();
    let server = Scripted::with(&parts, move |ask| match is_well.load(Ordering::Relaxed) {
        true => ask.serve(),
        false => misbehave(ask),
    });
    let client = Client::with(&server.url, timing, ROOMY_BYTES);

    let primed = client.prime(&parts);
    assert_eq!((primed.parts, primed.failed), (0, parts.len()));
    assert!(primed.cause.as_ref().is_some_and(|it| it.contains(cause)), "{primed:?}");
    client.want(&parts);
    client.wait_until_unavailable(&parts[0]);
    assert_eq!(client.streamer.cache().status().parts, 0);

    is_mended.store(true, Ordering::Relaxed);
    client.wait_for(&parts);
    client.assert_one_notice(cause);
}

#[track_caller]
fn check(cause: &str, misbehave: fn(&mut Ask)) {
    check_with(IMPATIENT, cause, misbehave);
}

#[test]
fn stalling() {
    let timing = Timing { stall: Duration::from_secs(1), ..IMPATIENT };
    check_with(timing, "stalled", |ask| {
        if ask.number.is_multiple_of(2) {
            ask.serve_at_most(0);
        }
        ask.stall();
    });
}

#[test]
fn refusing() {
    check("http://:PASSWORD@HOST", |ask| ask.send_whole("401 Unauthorized", b""));
    check("404", |ask| ask.send_whole("404 Not Found", PAGE));
    check("429", |ask| ask.send_whole("429 Too Many Requests", b""));
    check("500", |ask| ask.send_whole("500 Internal Server Error", PAGE));
}

#[test]
fn cutting_a_reply_short() {
    check("short", |ask| ask.serve_at_most(0));
    check("short", |ask| ask.send_whole("200 OK", b""));
    check("short", |ask| ask.send("204 No Content", b""));
    check("short", |ask| ask.send_whole("200 OK", &ask.part[1..]));
    check("short", |ask| ask.send("200 OK\nContent-Length: 20000", &ask.part[..100]));
}

#[test]
fn sending_too_much() {
    check("too much", |ask| ask.send_whole("200 OK", &ask.part.repeat(2)));
    check("too much", |ask| ask.send("200 OK", &ask.part.repeat(50)));
}

#[test]
fn sending_a_login_page() {
    check("login", |ask| ask.send_whole("200 OK\nContent-Type: text/html", PAGE));
    check("login", |ask| ask.send("200 OK\nContent-Type: text/html; charset=utf-8", PAGE));
}

#[test]
fn sending_other_bytes() {
    check("hash", |ask| ask.send_whole("200 OK", &vec![7; ask.part.len()]));
    check("hash", |ask| ask.send_whole("206 Partial Content", ask.part));
}

#[test]
fn redirecting_in_a_loop() {
    check("loop", |ask| ask.send_whole(&format!("302 Found\nLocation: {}", ask.path), b""));
}

#[test]
fn ten_redirects_are_followed_and_more_are_taken_for_a_loop() {
    for (redirects, notices) in [(10, 0), (11, 1)] {
        let parts = parts(&[100]);
        let server = Scripted::with(&parts, move |ask| match ask.number < redirects {
            true => ask.send_whole(&format!("302 Found\nLocation: {}", ask.path), b""),
            false => ask.serve(),
        });
        let client = Client::of(&server.url);
        assert_eq!(client.prime(&parts).failed, 0);
        assert_eq!(client.streamer.take_notices().len(), notices);
    }
}

#[test]
fn an_upload_that_is_turned_away_to_a_page_has_not_arrived() {
    let parts = [vec![7; 100], PAGE.to_vec()];
    let head = format!("303 See Other\nLocation: /parts/{}", Digest::of(PAGE));
    let server = Scripted::with(&parts, move |ask| {
        if ask.part == PAGE {
            return ask.serve();
        }
        ask.send_whole(&head, b"");
        ask.stall();
    });
    let refusal = Client::of(&server.url).streamer.upload(&server.url, parts[0].clone());
    assert!(refusal.as_ref().is_err_and(|it| it.contains("303")), "{refusal:?}");
}

#[test]
fn being_down() {
    let (parts, (url, _port)) = (parts(&[100; 500]), dead_server());
    let client = Client::with(&url, IMPATIENT, ROOMY_BYTES);
    let primed = client.prime(&parts);
    assert!(primed.failed == 500 && primed.cause.unwrap().contains("cannot be reached"));
    assert_eq!(client.streamer.record(Digest::of(b"")), None);
    client.assert_one_notice("cannot be reached");
}

#[test]
fn a_server_is_left_alone_for_as_long_as_it_asks() {
    let by_date = "Date: Sun, 06 Nov 1994 08:49:37 GMT\nRetry-After: Sun, 06 Nov 1994 09:00:00 GMT";
    for headers in ["Retry-After: 120", "Retry-After: 18446744073709551615", by_date] {
        let (parts, head) = (parts(&[100]), format!("503 Service Unavailable\n{headers}"));
        let server = Scripted::with(&parts, move |ask| ask.send_whole(&head, b""));
        let client = Client::with(&server.url, IMPATIENT, ROOMY_BYTES);
        assert_eq!(client.prime(&parts).failed + client.prime(&parts).failed, 2);
        assert_eq!(server.asked().len(), 1, "{headers}");
    }
}

#[test]
fn a_reply_that_is_always_cut_is_resumed_to_its_end() {
    let parts = parts(&[100_000]);
    let server = Scripted::with(&parts, |ask| ask.serve_at_most(30_000));
    let primed = Client::of(&server.url).prime(&parts);
    assert_eq!((primed.failed, primed.downloaded_bytes), (0, 100_000));
    assert_eq!(server.asked(), [(0, 0), (0, 30_000), (0, 60_000), (0, 90_000)]);
}

#[test]
fn a_cut_reply_starts_again_where_there_are_no_ranges() {
    let parts = parts(&[100_000]);
    let server = Scripted::with(&parts, |ask| match ask.number {
        0 => ask.serve_at_most(30_000),
        _ => ask.send_whole("200 OK", ask.part),
    });
    assert_eq!(Client::of(&server.url).prime(&parts).failed, 0);
}

#[test]
fn one_bad_part_holds_up_no_other() {
    let parts = parts(&[[400_000].as_slice(), &[300_000; 8]].concat());
    let server = Nginx::serving(&parts);
    fs::write(file_of(&server.file("parts"), &parts[0]), vec![0; 400_000]).unwrap();
    let primed = Client::with(&server.url, IMPATIENT, ROOMY_BYTES).prime(&parts);
    assert_eq!((primed.parts, primed.failed), (8, 1));
}
