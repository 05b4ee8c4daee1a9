//! A real match on loopback, and the pacers of its peers.

use std::net::Ipv4Addr;

use app::{Choices, Connection, DataDir, Guest, Library, pace_by_match};
use content::Class;
use net::{Command, Role};
use session::{Driver, Lan, Playable};
use stream::Pacer;

use crate::{ASSETS, art::wait_for};

#[track_caller]
fn wait_until(is_so: impl Fn() -> bool) {
    wait_for(|| is_so().then_some(()));
}

#[test]
fn downloads_are_paced_in_a_match_and_neither_before_nor_after() {
    let folder = tempfile::tempdir().unwrap();
    let library =
        |name| Library::new(ASSETS, DataDir::locate(Some(folder.path().join(name))).unwrap());
    let bind = Some(Ipv4Addr::LOCALHOST.into());
    let connection = Connection { bind, port: Some(0), ..Connection::default() };
    let guest =
        Guest { name: "Ada".into(), role: Role::Player, class: Class::Scout, autopilot: None };
    let choices = Choices { map: "quarry".into(), bots: Some(0), ..Choices::default() };
    let host = connection.host(&guest, &choices, None, &library("host")).unwrap();
    let address = host.addresses()[0].to_string();
    let joiner = connection.join(&guest, &address, &library("joiner")).unwrap();

    let pacers = [Pacer::default(), Pacer::default()];
    let start = |lan: Lan, pacer: &Pacer| {
        Driver::start(Playable::Lan(Box::new(pace_by_match(lan, pacer.clone())))).unwrap()
    };
    let (host, joiner) = (start(host, &pacers[0]), start(joiner, &pacers[1]));
    let is_timed = |party: &session::Party| party.links.values().any(|it| it.round_trip.is_some());
    wait_until(|| joiner.party().is_some_and(|party| party.has_joined && is_timed(&party)));
    assert!(!pacers.iter().any(Pacer::is_pacing));

    host.command(Command::Start);
    wait_until(|| pacers.iter().all(|it| it.is_pacing() && it.report().idle.ping_ms.is_some()));
    drop(joiner);
    wait_until(|| !pacers.iter().any(Pacer::is_pacing));
}
