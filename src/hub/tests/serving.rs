//! What is served, and what never is.

use content::baked::{Blob, Digest, Shelf};
use hub::Limits;
use reqwest::{Method, Version};
use stream::Cache;

use crate::{Site, answer, client, noise, until_closed, write};

#[tokio::test]
async fn parts_come_from_both_shelves_memory_and_the_cache() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::open(folder.path(), 64 << 20);
    let site = Site::with(Limits::default(), |options| options.cache = Some(cache.clone()));
    let parts = [noise(1, 700_001), noise(2, 5), noise(3, 9000), noise(4, 300_000), Vec::new()];
    site.bake(Shelf::Cdn, &parts[0]);
    site.bake(Shelf::Base, &parts[1]);
    site.hub.keep(parts[2].clone());
    cache.insert(Blob::of(&parts[3]), &parts[3]).unwrap();
    site.bake(Shelf::Cdn, &parts[4]);
    for part in &parts {
        assert!(answer(site.part(Digest::of(part))).await == (200, part.clone()));
    }
    for part in &parts[..4] {
        let range = site.part(Digest::of(part)).header("range", "bytes=2-");
        assert!(answer(range).await == (206, part[2..].to_vec()));
    }
    assert_eq!(answer(site.part(Digest::of(b"nowhere"))).await.0, 404);
    assert!(site.hub.sent_bytes() > 2_000_000);
}

#[tokio::test]
async fn one_range_is_followed_and_anything_else_gets_the_whole() {
    let (site, bytes) = (Site::new(), noise(1, 400_000));
    let digest = site.bake(Shelf::Cdn, &bytes);
    for (header, status, range) in [
        ("bytes=0-0", 206, 0..1),
        ("bytes=100-299999", 206, 100..300_000),
        ("bytes=399990-", 206, 399_990..400_000),
        ("bytes=-7", 206, 399_993..400_000),
        ("bytes=-999999", 206, 0..400_000),
        ("bytes=5-99999999999999999999999", 206, 5..400_000),
        ("bytes=0-1,5-6", 200, 0..400_000),
        ("bytes=9-3", 200, 0..400_000),
        ("bytes=-", 200, 0..400_000),
        ("lines=1-2", 200, 0..400_000),
    ] {
        let reply = site.part(digest).header("range", header).send().await.unwrap();
        assert_eq!(reply.status(), status, "{header}");
        let place = format!("bytes {}-{}/400000", range.start, range.end - 1);
        let told = reply.headers().get("content-range").map(|told| told.to_str().unwrap());
        assert_eq!(told, (status == 206).then_some(place.as_str()), "{header}");
        assert!(reply.bytes().await.unwrap() == bytes[range], "{header}");
    }
    for header in ["bytes=400000-", "bytes=400001-400002", "bytes=-0"] {
        let reply = site.part(digest).header("range", header).send().await.unwrap();
        assert_eq!(reply.status(), 416, "{header}");
        assert_eq!(reply.headers()["content-range"], "bytes */400000");
    }
}

#[tokio::test]
async fn a_part_may_be_cached_for_good_and_its_absence_may_not() {
    let site = Site::new();
    let digest = site.bake(Shelf::Cdn, &noise(1, 1234));
    let head = site.ask(Method::HEAD, &format!("parts/{digest}")).send().await.unwrap();
    assert_eq!(head.headers()["content-length"], "1234");
    assert_eq!(head.headers()["accept-ranges"], "bytes");
    assert!(head.headers()["cache-control"].to_str().unwrap().contains("immutable"));
    let tag = head.headers()["etag"].clone();
    assert_eq!(answer(site.part(digest).header("if-none-match", &tag)).await, (304, Vec::new()));
    let resumed = || site.part(digest).header("range", "bytes=1000-");
    assert_eq!(answer(resumed().header("if-range", &tag)).await.0, 206);
    assert_eq!(answer(resumed().header("if-range", "\"another\"")).await.0, 200);

    let missing = site.part(Digest::of(b"not yet")).send().await.unwrap();
    assert_eq!(missing.headers()["cache-control"], "no-store");
}

#[tokio::test]
async fn records_and_the_operators_flag_are_served_as_they_are_now() {
    let (site, key) = (Site::new(), Digest::of(b"inputs"));
    for (path, file) in [
        (format!("records/{key}"), site.content.record_file(Shelf::Base, key)),
        ("limit.txt".into(), site.content.0.join("cdn/limit.txt")),
    ] {
        assert_eq!(answer(site.ask(Method::GET, &path)).await.0, 404);
        for text in ["stop", "500"] {
            write(&file, text.as_bytes());
            let reply = site.ask(Method::GET, &path).send().await.unwrap();
            assert_eq!(reply.headers()["cache-control"], "no-cache");
            assert_eq!(reply.text().await.unwrap(), text);
        }
    }
}

#[tokio::test]
async fn http_2_needs_no_tls() {
    let (mut site, bytes) = (Site::new(), noise(1, 900_000));
    site.client = client().http2_prior_knowledge().build().unwrap();
    let reply = site.part(site.bake(Shelf::Cdn, &bytes)).send().await.unwrap();
    assert_eq!(reply.version(), Version::HTTP_2);
    assert!(reply.bytes().await.unwrap() == bytes);
}

#[tokio::test]
async fn only_the_last_kept_parts_stay() {
    let site = Site::new();
    let blobs: Vec<_> = (0..17).map(|index| site.hub.keep(vec![index])).collect();
    assert_eq!(answer(site.part(blobs[0].digest)).await.0, 404);
    assert_eq!(answer(site.part(blobs[1].digest)).await, (200, vec![1]));
}

#[test]
fn no_other_file_is_ever_served() {
    let site = Site::new();
    for file in ["../private", "private", "base/manifest", "cdn/private", "cdn/parts/private"] {
        write(&site.content.0.join(file), b"secret");
    }
    let folder = Digest::of(b"a folder");
    write(&site.content.part_file(Shelf::Cdn, folder).join("private"), b"secret");
    for path in [
        "/private".into(),
        "/../private".into(),
        "/base/manifest".into(),
        "/parts/".into(),
        "/parts/private".into(),
        "/parts/../private".into(),
        "/parts/..%2fprivate".into(),
        "/records/..%5cmanifest".into(),
        format!("/parts/{folder}"),
        format!("/parts/{folder}/private"),
    ] {
        let reply = until_closed(site.open(&format!("GET {path} HTTP/1.0\r\n\r\n")));
        assert!(reply.starts_with("HTTP/1.0 404") && !reply.contains("secret"), "{path}: {reply}");
    }
    let reply = until_closed(site.open(&format!("DELETE /parts/{folder} HTTP/1.0\r\n\r\n")));
    assert!(reply.starts_with("HTTP/1.0 405"), "{reply}");
}
