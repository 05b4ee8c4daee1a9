//! Folders, then the host, then the CDN.

use content::baked::{Part, Record};

use super::{servers::*, *};

#[test]
fn any_static_server_is_a_cdn() {
    let parts = parts(&[1, 10_000, 1_500_000, 70_000]);
    for directives in [";", "; max_ranges 0; keepalive_timeout 0; default_type text/html;"] {
        let server = Nginx::with(&parts, directives);
        let client = Client::of(&server.url);
        let expected = Primed { downloaded_bytes: 1_580_001, parts: 4, failed: 0, cause: None };
        assert_eq!(client.prime(&parts), expected);
        client.wait_for(&parts);
        client.assert_no_notice();
    }
}

#[test]
fn a_second_visit_makes_no_request() {
    let parts = parts(&[50_000; 20]);
    let client = Client::of(&Scripted::serving(&parts).url);
    client.want(&parts);
    client.wait_for(&parts);
    until(|| client.streamer.cache().status().parts == 20);

    let server = Scripted::serving(&parts);
    let client = client.restart(&server.url);
    client.want(&parts);
    assert_eq!(client.prime(&parts), Primed { parts: 20, ..Primed::default() });
    assert_eq!(server.requests(), 0);
}

#[test]
fn each_part_comes_from_the_first_source_that_has_it() {
    let parts = parts(&[1000; 3]);
    let (host, cdn) = (Scripted::serving(&parts[..2]), Scripted::serving(&parts));
    let client = Client::of(&cdn.url);
    let folders = vec![client.home.path().join("nowhere"), client.home.path().join("baked")];
    fill(&folders[1], &parts[..1]);
    let (host_url, cdn_url) = (Some(host.url.clone()), Some(cdn.url.clone()));
    client.streamer.set_sources(Sources { folders, host: host_url, cdn: cdn_url });
    client.want(&parts);
    client.wait_for(&parts);
    assert_eq!(client.prime(&parts).failed, 0);
    assert_eq!((host.asked(), cdn.asked()), (vec![(1, 0)], vec![(2, 0)]));
    assert!(!client.streamer.cache().has(Blob::of(&parts[0])));
    client.assert_no_notice();
}

#[test]
fn the_cdn_stands_in_for_a_host_that_is_down() {
    let (parts, (host, _port)) = (parts(&[1000; 40]), dead_server());
    let cdn = Scripted::serving(&parts);
    let client = Client::of(&cdn.url);
    client.streamer.set_sources(Sources { host: Some(host), cdn: Some(cdn.url), folders: vec![] });
    assert_eq!(client.prime(&parts).failed, 0);
    client.assert_one_notice("The host");
}

#[test]
fn a_folder_is_watched_while_a_bake_fills_and_mends_it() {
    let (parts, client) = (parts(&[1000]), Client::of(&dead_server().0));
    let (folder, blob) = (client.home.path().join("baked"), Blob::of(&parts[0]));
    client.streamer.set_sources(Sources { folders: vec![folder.clone()], ..Sources::default() });
    client.want(&parts);
    client.wait_until_unavailable(&parts[0]);
    assert!(client.prime(&parts).cause.unwrap().contains("no source"));

    let (file, draft) = (file_of(&folder, &parts[0]), client.home.path().join("draft"));
    fs::create_dir(&folder).unwrap();
    fs::write(&draft, [0; 1000]).unwrap();
    fs::File::options()
        .write(true)
        .open(&draft)
        .unwrap()
        .set_modified(std::time::UNIX_EPOCH)
        .unwrap();
    fs::rename(&draft, &file).unwrap();
    until(|| client.streamer.has(blob));
    assert_eq!((client.streamer.read(blob), client.streamer.has(blob)), (None, false));
    assert_eq!(client.streamer.take_damaged(), [file]);

    fill(&folder, &parts);
    client.wait_for(&parts);
    client.assert_no_notice();
}

#[test]
fn a_part_that_is_damaged_in_a_folder_is_downloaded() {
    let parts = parts(&[1000; 2]);
    let cdn = Scripted::serving(&parts);
    let client = Client::of(&cdn.url);
    let folder = client.home.path().to_owned();
    fs::write(file_of(&folder, &parts[0]), [0; 1000]).unwrap();
    fs::write(file_of(&folder, &parts[1]), &parts[1][..10]).unwrap();
    client.streamer.set_sources(Sources { folders: vec![folder], host: None, cdn: Some(cdn.url) });
    assert_eq!(client.prime(&parts).downloaded_bytes, 2000);
    assert_eq!(client.streamer.take_damaged().len(), 2);

    fill(client.home.path(), &parts);
    assert_eq!(client.streamer.read(Blob { bytes: 7, ..Blob::of(&parts[0]) }), None);
    assert!(client.streamer.take_damaged().is_empty(), "a wrong size is not the file's fault");
}

#[test]
fn a_record_comes_from_the_first_server_with_a_sound_one() {
    let (host, cdn, key) = (Nginx::serving(&[]), Nginx::serving(&[]), Digest::of(b"inputs"));
    let record = Record(vec![Part { name: "large".into(), blob: Blob::of(b"texels") }]);
    for (server, bytes) in [(&host, b"<html>".to_vec()), (&cdn, record.to_bytes(key))] {
        fs::create_dir(server.file("records")).unwrap();
        fs::write(server.file(&format!("records/{key}")), bytes).unwrap();
    }
    let client = Client::of(&cdn.url);
    let (host_url, cdn_url) = (Some(host.url.clone()), Some(cdn.url.clone()));
    client.streamer.set_sources(Sources { folders: vec![], host: host_url, cdn: cdn_url });
    assert_eq!(client.streamer.record(key), Some(record));
    assert_eq!(client.streamer.record(Digest::of(b"not baked yet")), None);
    // Only the host's page is worth a word.
    let notices = client.streamer.take_notices();
    assert!(notices.len() == 1 && notices[0].contains("sent a web page"), "{notices:?}");
}

#[test]
fn an_upload_arrives_or_says_why_not() {
    let (parts, open) = (parts(&[300_000, 20_000]), Nginx::serving(&[]));
    let client = Client::of(&open.url);
    assert_eq!(client.streamer.upload(&open.url, parts[0].clone()), Ok(()));
    let _playing = play_match(client.streamer.pacer());
    assert_eq!(client.streamer.upload(&open.url, parts[1].clone()), Ok(()));
    assert!(parts.iter().all(|it| fs::read(file_of(&open.file("parts"), it)).unwrap() == *it));

    let closed = Nginx::with(&[], "; return 403;");
    assert!(client.streamer.upload(&closed.url, parts[1].clone()).unwrap_err().contains("403"));
}

#[test]
fn an_address_is_read_as_it_is_typed() {
    let url = |text: &str| text.parse::<Url>();
    assert_eq!(url(" HTTP://Cdn.Example/art/ "), url("http://cdn.example:80/art"));
    let secret = url("https://me:secret@cdn.example/art/").unwrap();
    assert_eq!(format!("{secret} {secret:?}"), "https://cdn.example/art https://cdn.example/art");
    for (text, cause) in [
        ("", "does not start"),
        ("localhost:8080", "does not start"),
        ("ftp://cdn.example", "does not start"),
        ("http://", "empty host"),
        ("http://cdn.example:99999", "port"),
        ("http://cdn.example/?key=1", "`?`"),
    ] {
        assert!(url(text).unwrap_err().to_string().contains(cause), "{text}");
    }
    let is_nearby = |host: &str| url(&format!("http://{host}")).unwrap().is_nearby();
    let near = ["127.0.0.1", "192.168.1.4", "[::1]", "[::ffff:10.0.0.1]", "localhost", "pc.local"];
    assert!(near.into_iter().all(is_nearby));
    assert!(!["203.0.113.7", "[2001:db8::1]", "cdn.example"].into_iter().any(is_nearby));
}

#[test]
fn an_address_has_its_scheme_s_port_unless_it_names_another() {
    let address = |text: &str| text.parse::<stream::Url>().unwrap().socket_address();
    assert_eq!(address("http://key:secret@10.0.0.1:80/art"), "10.0.0.1:80".parse().ok());
    assert_eq!(address("https://[::1]"), "[::1]:443".parse().ok());
    assert_eq!(address("http://[::1]:7"), "[::1]:7".parse().ok());
    assert_eq!(address("http://host.lan:7"), None);
}
