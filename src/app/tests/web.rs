//! Replays that are elsewhere, and servers that answer badly.

use std::{
    fs,
    io::{self, BufRead, BufReader, Read, Write},
    net::{Ipv4Addr, TcpListener},
    thread::{self, JoinHandle},
};

use app::{HubLink, Library};

use crate::{ASSETS, folder_with};

/// Gives its address, and answers one request with each of `replies`. Spaces follow each.
fn server(replies: Vec<String>, spaces: u64) -> (String, JoinHandle<()>) {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    let serve = move || {
        for reply in replies {
            let mut client = listener.accept().unwrap().0;
            let lines = BufReader::new(&client).lines().map_while(Result::ok);
            lines.take_while(|line| !line.is_empty()).for_each(drop);
            // The client may have heard enough.
            drop(client.write_all(reply.as_bytes()));
            drop(io::copy(&mut io::repeat(b' ').take(spaces), &mut client));
        }
    };
    (address, thread::spawn(serve))
}

fn reply(status: &str, header: &str, body: &str) -> String {
    format!("HTTP/1.1 {status}\r\nconnection: close\r\n{header}\r\n\r\n{body}")
}

fn announcing(bytes: usize, body: &str) -> String {
    reply("200 OK", &format!("content-length: {bytes}"), body)
}

#[test]
fn a_download_that_fails_is_told_by_its_cause_and_leaves_nothing() {
    let (folder, data_dir) = folder_with("settings.toml", "");
    let library = Library::new(ASSETS, data_dir);
    for (replies, cause) in [
        (vec![String::new()], "cannot be reached"),
        (vec![announcing(0, "")], "empty"),
        (vec![announcing(256 << 20, "half")], "cut short"),
        (vec![announcing((256 << 20) + 1, "")], "256 MiB"),
        (vec![reply("502 Bad Gateway", "content-length: 0", "")], "answered 502"),
        (vec![reply("302 Found", "location: /again\r\ncontent-length: 0", ""); 11], "redirects"),
    ] {
        let (address, server) = server(replies, 0);
        let refusal = library.replay_file(format!("{address}/a").as_ref()).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
        server.join().unwrap();
    }
    assert!(!folder.path().join("replays").exists());
}

#[test]
fn a_hubs_list_that_breaks_off_or_never_ends_is_not_taken_for_a_strangers() {
    for (reply, spaces, cause) in [
        (announcing(2, "{}"), 0, "does not answer as a Hulldown hub does"),
        (announcing(100, "{"), 0, "cut short"),
        (reply("200 OK", "content-type: application/json", "{"), 64 << 20, "64 MiB"),
    ] {
        let (address, server) = server(vec![reply], spaces);
        let refusal = address.parse::<HubLink>().unwrap().list().unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
        server.join().unwrap();
    }
}

#[test]
fn what_cannot_be_shared_is_refused_before_it_is_sent() {
    let (folder, _) = folder_with("long", vec![0; (1 << 20) + 1]);
    fs::create_dir(folder.path().join("folder")).unwrap();
    let welcome = r#"{"you": "player", "most_replay_bytes": 1048576}"#;
    for (name, cause) in [("long", "up to 1 MiB"), ("folder", "folder")] {
        let (address, server) = server(vec![announcing(welcome.len(), welcome)], 0);
        let refusal = address.parse::<HubLink>().unwrap().share(&folder.path().join(name));
        assert!(refusal.as_ref().unwrap_err().to_string().contains(cause), "{refusal:?}");
        server.join().unwrap();
    }
}

#[test]
fn a_link_may_carry_its_secret_in_any_of_the_hubs_ways() {
    let link = |text: &str| {
        let (_folder, data_dir) = folder_with("settings.toml", "");
        text.parse::<HubLink>().unwrap().remember(&data_dir);
        HubLink::last(&data_dir).unwrap()
    };
    let plain = link("study?key=a%20b");
    assert_ne!(plain, link("study"));
    for other in ["http://study:47810/organiser#token=a%20b", "http://:a%20b@study:47810"] {
        assert_eq!(link(other), plain, "{other}");
    }
}
