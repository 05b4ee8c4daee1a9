//! The real kernel, on loopback alone.

use std::{
    io::ErrorKind,
    net::{IpAddr, Ipv4Addr, Ipv6Addr},
    time::{Duration, Instant},
};

use transport::*;

use crate::bench::{callee, config};

const V4: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);
const GIVES_UP_AFTER: Duration = Duration::from_secs(30);

#[test]
fn a_link_opens_over_either_family() {
    // A machine may have no IPv6 at all.
    let v6 = Some(Ipv6Addr::LOCALHOST.into()).filter(|&ip| Socket::bind(Some(ip), 0).is_ok());
    for ip in [V4].into_iter().chain(v6) {
        let mut ends =
            [0, 1].map(|host| (Socket::bind(Some(ip), 0).unwrap(), Mesh::new(config(host))));
        let addresses = ends[1].0.addresses();
        ends[0].1.call(Callee { addresses, patience: GIVES_UP_AFTER, ..callee(1) });
        let (began, mut heard) = (Instant::now(), None);
        while heard.is_none() {
            assert!(began.elapsed() < GIVES_UP_AFTER, "nothing came over {ip}");
            for (socket, mesh) in &mut ends {
                socket.wait(Duration::from_millis(2));
                while let Some(packet) = socket.receive() {
                    mesh.handle_packet(began.elapsed(), &packet);
                }
                match mesh.poll_event() {
                    Some(Event::Opened { link, .. }) => mesh.send(link, Lane::Urgent, b"hello"),
                    Some(Event::Message { bytes, .. }) => heard = Some(bytes),
                    _ => {}
                }
                mesh.advance(began.elapsed());
                std::iter::from_fn(|| mesh.poll_packet()).for_each(|packet| socket.send(&packet));
            }
        }
        assert_eq!(heard.unwrap(), b"hello");
    }
}

#[test]
fn a_port_in_use_is_refused_as_that() {
    let first = Socket::bind(Some(V4), 0).unwrap();
    assert_eq!(Socket::bind(Some(V4), first.port()).unwrap_err().kind(), ErrorKind::AddrInUse);
}

#[test]
fn a_finder_hears_every_beacon_on_one_machine() {
    let mut beacons = [1111, 2222].map(|port| (Beacon::open(Some(V4)).unwrap(), port));
    let advert = format!("a match of process {}", std::process::id()).into_bytes();
    let mut finder = Finder::open(Some(V4)).unwrap();
    let (began, mut found) = (Instant::now(), Vec::new());
    finder.ask();
    while found.len() < 2 {
        assert!(began.elapsed() < GIVES_UP_AFTER);
        for (beacon, port) in &mut beacons {
            beacon.answer(began.elapsed(), *port, || advert.clone());
        }
        finder.wait(Duration::from_millis(2));
        let replies = std::iter::from_fn(|| finder.reply());
        found.extend(replies.filter(|reply| reply.advert == advert).map(|reply| reply.address));
    }
    found.sort();
    assert_eq!(found, [(V4, 1111).into(), (V4, 2222).into()]);
}
