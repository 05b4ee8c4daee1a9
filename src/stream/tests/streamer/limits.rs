//! What the player and the server's operator allow, and how large a file may be.

use stream::{Flag, Limits};

use super::{servers::*, *};

#[test]
fn nothing_is_asked_while_downloads_are_off_or_held() {
    let parts = parts(&[1000]);
    let server = Scripted::serving(&parts);
    let client = Client::of(&server.url);
    client.streamer.set_limits(Limits { is_on: false, ..Limits::default() });
    client.want(&parts);
    assert_eq!(client.streamer.availability(Blob::of(&parts[0])), Availability::Unavailable);
    assert!(client.prime(&parts).cause.unwrap().contains("switched off"));
    assert_eq!(client.streamer.record(Digest::of(b"")), None);

    let hold = client.streamer.hold("saving");
    client.streamer.set_limits(Limits::default());
    until(|| client.streamer.status().waiting_parts == 1);
    assert_eq!(client.streamer.status().paused.as_deref(), Some("saving"));
    assert_eq!(client.streamer.availability(Blob::of(&parts[0])), Availability::Coming);
    assert_eq!(server.requests(), 0);
    drop(hold);
    client.wait_for(&parts);
}

#[test]
fn a_speed_limit_asks_for_a_tenth_of_a_second_at_a_time() {
    let parts = parts(&[40_000]);
    let server = Scripted::serving(&parts);
    let client = Client::of(&server.url);
    client.streamer.set_limits(Limits { speed_bytes_s: Some(100_000), ..Limits::default() });
    assert_eq!(client.prime(&parts).failed, 0);
    let mut asked = server.asked();
    asked.sort_unstable();
    assert_eq!(asked, [(0, 0), (0, 10_000), (0, 20_000), (0, 30_000)]);

    let without_ranges = Nginx::with(&parts, "; max_ranges 0;");
    let client = Client::of(&without_ranges.url);
    client.streamer.set_limits(Limits { speed_bytes_s: Some(400_000), ..Limits::default() });
    assert_eq!(client.prime(&parts).failed, 0);
    client.assert_no_notice();
}

#[test]
fn the_daily_cap_holds_across_a_restart_but_not_across_days() {
    let parts = parts(&[10_000; 5]);
    let (server, home) = (Scripted::serving(&parts), tempfile::tempdir().unwrap());
    fs::write(home.path().join("ledger"), "2001-01-01 99999999\n").unwrap();
    let mut client = Client::at(home, &server.url, QUICK, ROOMY_BYTES);
    for downloaded_bytes in [30_000, 0] {
        client.streamer.set_limits(Limits { daily_bytes: Some(35_000), ..Limits::default() });
        let primed = client.prime(&parts);
        assert_eq!((primed.downloaded_bytes, primed.failed), (downloaded_bytes, 2));
        assert!(primed.cause.unwrap().contains("daily data cap"));
        assert_eq!(client.streamer.status().today_bytes, 30_000);
        client.assert_one_notice("daily data cap");
        client = client.restart(&server.url);
    }
}

#[test]
fn a_part_of_over_128_mib_is_refused_whatever_the_cap() {
    let parts = parts(&[100]);
    for (bytes, daily_bytes, cause) in [
        (128 << 20, None, "cut a reply short"),
        ((128 << 20) + 1, None, "limit of 128 MiB"),
        ((128 << 20) + 1, Some(1000), "limit of 128 MiB"),
    ] {
        let client = Client::with(&Scripted::serving(&parts).url, IMPATIENT, ROOMY_BYTES);
        client.streamer.set_limits(Limits { daily_bytes, ..Limits::default() });
        let primed = client.streamer.prime(&[Blob { bytes, ..Blob::of(&parts[0]) }], |_, _| {});
        assert!(primed.cause.as_ref().is_some_and(|it| it.contains(cause)), "{primed:?}");
    }
}

#[test]
fn a_record_of_over_1_mib_is_refused() {
    let (server, key) = (Nginx::serving(&[]), Digest::of(b"inputs"));
    fs::create_dir(server.file("records")).unwrap();
    for (bytes, cause) in [(1 << 20, "damaged"), ((1 << 20) + 1, "limit of 1024 KiB")] {
        fs::write(server.file(&format!("records/{key}")), vec![7; bytes]).unwrap();
        let client = Client::of(&server.url);
        assert_eq!(client.streamer.record(key), None);
        client.assert_one_notice(cause);
    }
}

#[test]
fn a_flag_of_over_16_kib_sets_no_limit() {
    let parts = parts(&[100]);
    let server = Nginx::serving(&parts);
    for (bytes, failed) in [(16 << 10, 1), ((16 << 10) + 1, 0)] {
        fs::write(server.file("limit.txt"), format!("stop{}", "\n".repeat(bytes - 4))).unwrap();
        assert_eq!(Client::of(&server.url).prime(&parts).failed, failed);
    }
}

#[test]
fn downloads_wait_for_a_slow_disk() {
    let parts = parts(&[300_000; 12]);
    let client = Client::of(&Scripted::serving(&parts).url);
    client.streamer.set_limits(Limits { write_bytes_s: Some(1000), ..Limits::default() });
    client.want(&parts);
    until(|| client.streamer.status().paused.is_some_and(|why| why.contains("disk")));
    assert!(client.streamer.cache().status().parts <= 1);
    assert!(client.streamer.status().waiting_parts > 0);
    client.streamer.set_limits(Limits::default());
    until(|| client.streamer.cache().status().parts == 12);
}

#[test]
fn an_operator_stops_slows_and_frees_every_client() {
    let parts = parts(&[20_000, 1_000_000]);
    let server = Nginx::serving(&parts);
    let publish = |text: &str| {
        fs::write(server.file("draft"), text).unwrap();
        fs::rename(server.file("draft"), server.file("limit.txt")).unwrap();
    };
    publish("STOP\r\n");
    let timing = Timing { flag_interval: Duration::from_millis(100), ..QUICK };
    let client = Client::with(&server.url, timing, ROOMY_BYTES);
    assert!(client.prime(&parts).cause.unwrap().contains("operator"));
    assert!(!server.log().contains("parts"));

    client.want(&parts);
    publish("400");
    client.wait_for(&parts[..1]);
    assert_eq!(client.streamer.status().operator.as_deref(), Some("CDN: 400 kbit/s"));
    until(|| server.log().contains(" 206 5000 "));
    fs::remove_file(server.file("limit.txt")).unwrap();
    client.wait_for(&parts);
    client.assert_one_notice("operator");
}

#[test]
fn the_flag_is_read_however_it_was_typed() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let slow = Flag::Slow { bytes_s: 62_500 };
    for (text, flag) in [
        ("stop", Flag::Stop),
        ("\u{feff}# Until Monday\r\n\r\n  \"Stop\" \r\n", Flag::Stop),
        ("0", Flag::Stop),
        ("500", slow),
        ("// stop\n500 KBit/s # for the launch", slow),
        ("0.5 Mbit/s", slow),
        ("", Flag::Open),
        ("-5", Flag::Open),
        ("NaN", Flag::Open),
        ("do not stop", Flag::Open),
        ("500 Internal Server Error", Flag::Open),
        ("<html>\n404\nstop\n</html>", Flag::Open),
    ] {
        assert_eq!([Flag::parse(text.as_bytes()), Flag::parse(&utf16(text))], [flag; 2], "{text}");
    }
}
