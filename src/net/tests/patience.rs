//! How long a lobby waits for those who are coming or have gone. Times are in whole seconds.

use std::time::Duration;

use net::*;

use crate::pipes::{guest, host};

fn at(time_s: u64) -> Duration {
    Duration::from_secs(time_s)
}

fn advance(node: &mut Node, time_s: u64) {
    let uplink = Uplink { rate_bytes_s: 1e6, credit_bytes: 1e5, sent_bytes: 0 };
    node.advance(at(time_s), &Default::default(), None, uplink);
}

/// Both ends know a link by its guest's number.
fn carry(from: &mut Node, to: &mut Node, time_s: u64) {
    while let Some(output) = from.poll() {
        let input = match output {
            Output::Message { link, bytes, .. } => Input::Message { link, bytes },
            Output::Close { link, farewell } => {
                Input::Closed { link, why: Gone::Farewell(farewell) }
            }
            _ => continue,
        };
        to.handle(at(time_s), input);
    }
}

/// The host's answer is yet to be carried.
fn knock(host: &mut Node, number: u8, time_s: u64) -> Node {
    let (now, link) = (at(time_s), LinkId(number.into()));
    let mut guest = guest(now, number.into(), None);
    host.handle(now, Input::Opened { link, fingerprint: [number; 16], address: None });
    guest.handle(now, Input::Calling { purpose: Purpose::Door, link });
    guest.handle(now, Input::Opened { link, fingerprint: [0; 16], address: None });
    carry(&mut guest, host, time_s);
    guest
}

/// Of two seats, one of whose players was lost at 6 s.
fn bereft_host() -> Node {
    let mut host = host(Setup { seats: 2, ..Setup::default() }, None);
    knock(&mut host, 1, 0);
    advance(&mut host, 6);
    assert_eq!(host.roster().lines.back().unwrap().news, News::Went(Dismissal::Lost));
    while host.poll().is_some() {}
    host
}

#[test]
fn a_newcomer_waits_two_minutes_for_its_welcome() {
    let mut guest = knock(&mut host(Setup::default(), None), 1, 0);
    for (time_s, status) in [(119, Status::Knocking), (120, Status::Ended(Ending::NotLetIn))] {
        advance(&mut guest, time_s);
        assert_eq!(*guest.status(), status);
    }
}

#[test]
fn a_newcomer_whose_welcome_takes_under_two_minutes_is_told_all_that_it_missed() {
    for (took_s, is_in) in [(119, true), (120, false)] {
        let mut host = host(Setup::default(), None);
        let mut guest = knock(&mut host, 1, 0);
        for time_s in 1..=took_s {
            let (link, now) = (LinkId(1), at(time_s));
            host.handle(
                now,
                Input::Health { link, heard_at: now, round_trip: None, is_relayed: false },
            );
            host.command(now, Command::Say(time_s.to_string()));
            advance(&mut host, time_s);
        }
        carry(&mut host, &mut guest, took_s);
        carry(&mut guest, &mut host, took_s);
        carry(&mut host, &mut guest, took_s);
        assert_eq!(host.roster().member(guest.id()).is_some(), is_in);
        assert_eq!(host.roster().lines == guest.roster().lines, is_in);
    }
}

#[test]
fn one_who_was_lost_is_called_for_15_minutes() {
    let mut host = bereft_host();
    for (lost_for_s, is_called) in [(899, true), (900, false)] {
        advance(&mut host, 6 + lost_for_s);
        let calls = std::iter::from_fn(|| host.poll())
            .filter(|it| matches!(it, Output::Call { purpose: Purpose::Absentee(_), .. }));
        assert_eq!(calls.count(), usize::from(is_called));
    }
}

#[test]
fn a_full_match_keeps_the_seat_of_one_who_was_lost_for_two_minutes() {
    for (lost_for_s, status) in [(119, Status::Ended(Ending::Full)), (120, Status::Joined)] {
        let mut host = bereft_host();
        let mut guest = knock(&mut host, 2, 6 + lost_for_s);
        carry(&mut host, &mut guest, 6 + lost_for_s);
        assert_eq!(*guest.status(), status);
    }
}
