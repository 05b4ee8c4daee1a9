//! Who may upload, and how much.

use std::{
    fs,
    net::{IpAddr, Ipv4Addr, Shutdown},
};

use content::baked::Digest;
use hub::Limits;
use reqwest::Method;

use crate::{PASS, Site, answer, noise, until_closed};

const PLAYER: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);

fn open_site(limits: Limits) -> Site {
    let site = Site::with(limits, |_| {});
    site.hub.seat(&[PLAYER].into());
    site
}

async fn put(site: &Site, bytes: &[u8]) -> u16 {
    let request = site.ask(Method::PUT, &format!("parts/{}", Digest::of(bytes)));
    answer(request.basic_auth("seat", Some(PASS)).body(bytes.to_vec())).await.0
}

fn put_raw(site: &Site, digest: Digest, header: &str, body: &str) -> String {
    let head =
        format!("PUT /parts/{digest}?key={PASS} HTTP/1.1\r\nconnection: close\r\n{header}\r\n\r\n");
    until_closed(site.open(&(head + body)))
}

#[tokio::test]
async fn a_players_part_is_served_to_all_and_goes_with_the_hub() {
    let (site, skin) = (open_site(Limits::default()), noise(1, 500_000));
    assert_eq!(put(&site, &skin).await, 201);
    site.hub.seat(&[].into());
    assert!(answer(site.part(Digest::of(&skin))).await == (200, skin.clone()));
    assert_eq!(put(&site, b"after leaving").await, 403);

    let folder = site.hub.uploads_folder().unwrap();
    assert!(fs::read(folder.join(Digest::of(&skin).to_string())).unwrap() == skin);
    drop(site);
    assert!(!folder.exists());
}

#[tokio::test]
async fn a_pass_is_of_no_use_without_a_seat() {
    assert_eq!(put(&Site::new(), b"skin").await, 403);
}

#[tokio::test]
async fn what_is_wrong_cut_short_or_too_large_leaves_nothing() {
    let site = open_site(Limits { upload_part_bytes: 8, ..Limits::default() });
    let digest = Digest::of(b"123456789");
    let wrong = put_raw(&site, digest, "content-length: 4", "1234");
    assert!(wrong.contains("400") && wrong.contains("hash"), "{wrong}");
    let announced = put_raw(&site, digest, "content-length: 9", "");
    assert!(announced.contains("413") && announced.contains("at most 8 bytes"), "{announced}");
    let unannounced = put_raw(
        &site,
        digest,
        "transfer-encoding: chunked",
        "5\r\n12345\r\n4\r\n6789\r\n0\r\n\r\n",
    );
    assert!(unannounced.contains("413"), "{unannounced}");
    let cut = site
        .open(&format!("PUT /parts/{digest}?key={PASS} HTTP/1.1\r\ncontent-length: 8\r\n\r\n12"));
    cut.shutdown(Shutdown::Write).unwrap();
    until_closed(cut);

    assert_eq!(answer(site.part(digest)).await.0, 404);
    assert_eq!(fs::read_dir(site.hub.uploads_folder().unwrap()).unwrap().count(), 0);
}

#[tokio::test]
async fn room_is_charged_for_what_stays_and_runs_out() {
    let usual = Limits::default();
    for limits in [
        Limits { upload_bytes_per_address: 250_000, ..usual },
        Limits { upload_bytes: 250_000, ..usual },
    ] {
        let site = open_site(limits);
        for _ in 0..4 {
            assert_eq!(put(&site, &noise(1, 100_000)).await, 201);
            assert!(put_raw(&site, Digest::of(b"a"), "content-length: 1", "b").contains("400"));
        }
        assert_eq!(put(&site, &noise(2, 100_000)).await, 201);
        assert!(put_raw(&site, Digest::of(b"a"), "content-length: 1", "a").contains("507"));
    }
}
