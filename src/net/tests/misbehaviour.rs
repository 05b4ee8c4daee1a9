use net::*;
use sim::{PeerId, Random};

use crate::pipes::{Pipes, forged, try_to_host};

#[test]
fn no_match_is_founded_that_its_guests_would_take_for_garbled() {
    for setup in [
        Setup { seats: 0, ..Setup::default() },
        Setup { duration_s: f32::NAN, ..Setup::default() },
        Setup { name: "two\nlines".into(), ..Setup::default() },
    ] {
        assert!(try_to_host(setup, None).unwrap_err().cause.contains("out of range"));
    }
}

#[test]
fn whoever_garbles_or_floods_the_coordinator_or_two_others_is_dropped_and_the_rest_play_on() {
    let link = LinkId(3);
    for abuse in [
        Input::Datagram { link, bytes: vec![0xff; 3] },
        Input::Message { link, bytes: vec![0xff; 40] },
        Input::Message { link, bytes: Vec::new() },
        // The start of a parcel of a mebibyte and a byte.
        Input::Message { link, bytes: vec![0x11, 3, 1, 0, 0x10] },
        Input::Closed { link, why: Gone::Misbehaved },
    ] {
        for (victims, members) in
            [(&[0][..], &[0, 1, 2][..]), (&[1, 2], &[0, 1, 2]), (&[1], &[0, 1, 2, 3])]
        {
            let mut pipes = Pipes::new(4);
            victims.iter().for_each(|&victim| pipes.deliver(3, victim, abuse.clone()));
            pipes.run(8.0);
            for node in 0..3 {
                assert_eq!(pipes.members(node), members, "{abuse:?} to {victims:?}");
                let game = pipes.nodes[node].game().unwrap();
                assert!(game.world().ledger().is_battle() && game.world().tanks().len() == 8);
            }
            // The pipes, unlike a mesh, tell nobody of a link that they are said to have closed.
            let is_told =
                members.len() == 3 && !(victims == [0] && matches!(abuse, Input::Closed { .. }));
            assert_eq!(*pipes.nodes[3].status() == Status::Ended(Ending::Shunned), is_told);
        }
    }
}

#[test]
fn a_coordinator_that_garbles_to_all_is_replaced() {
    let mut pipes = Pipes::new(3);
    (1..3)
        .for_each(|to| pipes.deliver(0, to, Input::Message { link: LinkId(0), bytes: vec![0xff] }));
    pipes.run(2.0);
    assert!(pipes.nodes[1].is_coordinator() && pipes.members(2) == [1, 2]);
}

#[test]
fn a_member_that_has_turned_to_a_rival_is_not_kept_on_the_roster_without_the_log() {
    let mut source = Pipes::new(3);
    source.nodes[0].command(source.now, Command::Leave);
    source.record.clear();
    source.run(2.0);
    let is_short = |it: &&Input| matches!(it, Input::Message { bytes, .. } if bytes.len() == 1);
    let crown = source.sent(1, 2).find(is_short).unwrap();

    let mut pipes = Pipes::new(4);
    pipes.deliver(2, 3, forged(crown, 2, |_| {}));
    pipes.stopped = Some(0);
    pipes.run(2.5);
    pipes.stopped = None;
    pipes.nodes[2].command(pipes.now, Command::Leave);
    pipes.run(10.0);
    // Each is now a part of its own, and over QUIC the two would meet again.
    assert_eq!([0, 1, 3].map(|node| pipes.members(node)), [vec![0, 1], vec![0, 1], vec![3]]);
}

#[test]
fn updates_about_another_s_tank_are_refused_and_counted() {
    let mut pipes = Pipes::new(3);
    pipes.run(10.0);
    let stale = pipes.sent(2, 1).rfind(|it| matches!(it, Input::Datagram { .. })).unwrap().clone();
    for _ in 0..100 {
        let before = pipes.nodes[1].game().unwrap().world().knowledge().clone();
        pipes.nodes[1].handle(pipes.now, forged(&stale, 0, |_| {}));
        assert!(*pipes.nodes[1].game().unwrap().world().knowledge() == before);
        pipes.run(0.05);
    }
    let refused = |peer: u32| pipes.nodes[1].contact(PeerId(peer)).unwrap().refused;
    assert!(refused(0) > 0 && refused(2) == 0);
}

#[test]
fn only_the_coordinator_s_log_is_taken() {
    let mut pipes = Pipes::new(3);
    pipes.nodes[0].command(pipes.now, Command::Kick(PeerId(2)));
    let kick = std::iter::from_fn(|| {
        let uplink = Uplink { rate_bytes_s: 1e6, credit_bytes: 1e5, sent_bytes: 0 };
        pipes.nodes[0].poll().or_else(|| {
            pipes.nodes[0].advance(pipes.now, &Default::default(), None, uplink);
            pipes.nodes[0].poll()
        })
    });
    let kick = Vec::from_iter(kick.filter_map(|output| match output {
        Output::Message { link: LinkId(1), bytes, .. } => Some(bytes),
        _ => None,
    }));
    for (from, members) in [(2, &[0, 1, 2][..]), (0, &[0, 1])] {
        for bytes in kick.clone() {
            pipes.deliver(from, 1, Input::Message { link: LinkId(from as u32), bytes });
        }
        assert_eq!(pipes.members(1), members);
    }
}

/// Real traffic with a few bits changed gets past the first check far more often than noise does.
#[test]
fn no_change_to_real_traffic_makes_a_node_panic() {
    let mut source = Pipes::new(3);
    source.nodes[1].command(source.now, Command::Say("hello".into()));
    source.run(30.0);
    let (mut random, mut survived) = (Random::new(1, 0), 0);
    for _ in 0..150 {
        let mut pipes = Pipes::new(3);
        let (from, to) = [(0, 1), (1, 0), (1, 2)][random.index(3)];
        let wants_messages = random.chance(0.5);
        let sent = Vec::from_iter(
            source
                .sent(from, to)
                .filter(|it| matches!(it, Input::Message { .. }) == wants_messages),
        );
        while !pipes.has_hung_up(to, from) && !sent.is_empty() && random.chance(0.98) {
            let input = forged(sent[random.index(sent.len())], from, |bytes| {
                for _ in 0..=random.index(3) {
                    let index = random.index(bytes.len());
                    bytes[index] ^= [1 << random.index(8), 0xff][usize::from(random.chance(0.2))];
                }
            });
            pipes.deliver(from, to, input);
            pipes.run(0.02);
            survived += 1;
        }
        pipes.run(0.5);
        pipes.assert_all_is_finite();
    }
    assert!(survived > 300, "only {survived} were tried");
}

#[test]
fn a_changed_welcome_is_refused_or_played_but_never_panics() {
    let source = Pipes::new(2);
    let welcome = source.sent(0, 1).next().unwrap();
    let mut random = Random::new(2, 0);
    for _ in 0..200 {
        let applicant = Applicant {
            name: "Ada".into(),
            role: Role::Player,
            choice: Choice::default(),
            autopilot: None,
            fingerprint: [1; 16],
            instance: 1,
            addresses: Vec::new(),
        };
        let (mut node, link) =
            (Node::join(source.now, applicant, Vec::new(), Stages::default()), LinkId(0));
        node.handle(source.now, Input::Calling { purpose: Purpose::Door, link });
        node.handle(source.now, Input::Opened { link, fingerprint: [0; 16], address: None });
        node.handle(
            source.now,
            forged(welcome, 0, |bytes| {
                let index = 4 + random.index(bytes.len() - 4);
                bytes[index] ^= 1 << random.index(8);
            }),
        );
        assert_ne!(*node.status(), Status::Knocking);
    }
}
