//! Ports, and clients that are slow, silent or many.

use std::{
    fs::File,
    io::Read,
    net::{Ipv4Addr, TcpStream},
    time::Duration,
};

use content::baked::{Digest, Shelf};
use hub::{Hub, Limits, Options};

use crate::{Site, answer, json, options, until_closed, write};

/// A download of a file far larger than memory, which has begun and is read no further.
fn stalled_download(site: &Site) -> TcpStream {
    let digest = Digest::of(b"huge");
    let path = site.content.part_file(Shelf::Cdn, digest);
    write(&path, b"");
    // Other systems would fill it in.
    let length = if cfg!(target_os = "linux") { 1 << 40 } else { 1 << 28 };
    File::options().write(true).open(path).unwrap().set_len(length).unwrap();
    let mut stream = site.open(&format!("GET /parts/{digest} HTTP/1.1\r\n\r\n"));
    let mut start = [0; 12];
    stream.read_exact(&mut start).unwrap();
    assert_eq!(&start, b"HTTP/1.1 200");
    stream
}

#[test]
fn a_port_in_use_and_a_foreign_address_are_named() {
    let site = Site::new();
    let port = site.hub.address().port();
    let error = |options| Hub::start(options).err().unwrap().to_string();
    let taken = error(Options { port, ..options(&site.content.0) });
    assert!(taken.starts_with(&format!("TCP port {port} is in use")), "{taken}");
    let bind = Some(Ipv4Addr::new(192, 0, 2, 1).into());
    let foreign = error(Options { bind, ..options(&site.content.0) });
    assert!(foreign.starts_with("192.0.2.1 is not an address of this machine"), "{foreign}");
}

#[test]
fn dropping_a_hub_ends_its_downloads_and_frees_its_port() {
    let site = Site::new();
    let (download, port) = (stalled_download(&site), site.hub.address().port());
    drop(site.hub);
    until_closed(download);
    Hub::start(Options { port, ..options(&site.content.0) }).unwrap();
}

#[tokio::test]
async fn connections_on_which_nothing_moves_give_up_their_seats() {
    let limits = Limits { idle: Duration::from_millis(300), connections: 1, ..Limits::default() };
    let site = Site::with(limits, |_| {});
    for text in ["", "GET /limit.txt HTT", "GET /limit.txt HTTP/1.1\r\n\r\n", "PRI * HTTP/2.0\r\n"]
    {
        until_closed(site.open(text));
    }
    let _stalled = stalled_download(&site);
    assert_eq!(answer(site.part(site.hub.keep(vec![7]).digest)).await, (200, vec![7]));
}

#[test]
fn json_that_stalls_is_too_slow_and_only_past_4_kib_too_large() {
    let site = Site::with(Limits { idle: Duration::from_millis(500), ..Limits::default() }, |_| {});
    for (promised, sent, status) in [(4096, 4096, 200), (4097, 4097, 413), (4096, 4095, 408)] {
        let said = until_closed(site.open(&format!(
            "POST /api/unlock HTTP/1.1\r\nconnection: close\r\ncontent-length: {promised}\r\n\r\n{:sent$}",
            r#"{"password": ""}"#
        )));
        assert!(said.starts_with(&format!("HTTP/1.1 {status}")), "{said}");
    }
}

#[tokio::test]
async fn too_many_downloads_are_told_to_come_back() {
    let site = Site::with(Limits { open_files: 1, ..Limits::default() }, |_| {});
    let digest = site.bake(Shelf::Cdn, b"part");
    let stalled = stalled_download(&site);
    let reply = site.part(digest).send().await.unwrap();
    assert_eq!(reply.status(), 503);
    assert_eq!(reply.headers()["retry-after"], "1");
    drop(stalled);
    while answer(site.part(digest)).await.0 != 200 {}
}

#[test]
fn one_address_cannot_take_every_seat() {
    let site = Site::with(Limits { connections_per_address: 1, ..Limits::default() }, |_| {});
    let ask = || until_closed(site.open("GET /limit.txt HTTP/1.0\r\n\r\n"));
    let first = stalled_download(&site);
    assert_eq!(ask(), "");
    drop(first);
    while ask().is_empty() {}
}

#[tokio::test]
async fn nonsense_harms_only_its_own_connection() {
    let site = Site::new();
    assert!(until_closed(site.open("\u{1}\u{2} hello\r\n\r\n")).contains("400"));
    assert_eq!(answer(site.part(site.hub.keep(vec![7]).digest)).await, (200, vec![7]));
}

#[tokio::test]
async fn a_path_that_is_not_text_is_refused_in_json() {
    let site = Site::new();
    for path in ["parts/%ff", "records/%ff", "api/replays/%ff", "replays/%ff", "page/%ff"] {
        let (status, said) = json(site.ask(reqwest::Method::GET, path)).await;
        assert!((400..500).contains(&status) && said["error"].is_string(), "{path}: {said}");
    }
}

#[tokio::test]
async fn a_wrong_method_is_refused_in_json() {
    let site = Site::new();
    for path in ["limit.txt", "api/hub", "api/standings"] {
        let (status, said) = json(site.ask(reqwest::Method::POST, path)).await;
        assert!(status == 405 && said["error"].is_string(), "{path}: {status} {said}");
    }
}
