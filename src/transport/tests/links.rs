use std::time::Duration;

use transport::*;

use crate::bench::*;

#[test]
fn messages_arrive_once_and_in_order_through_loss_and_reordering() {
    let poor = Conditions { loss: 0.1, burst: 3.0, jitter: Duration::from_millis(40), ..WIRED };
    for lane in [Lane::Urgent, Lane::Steady, Lane::Spare] {
        let mut bench = Bench::new(2, poor);
        let (link, _) = bench.connect(0, 1);
        let sent =
            Vec::from_iter((0..200_usize).map(|count| vec![count as u8; count * count % 3000]));
        for message in &sent {
            bench.meshes[0].send(link, lane, message);
            bench.run(0.05);
        }
        bench.run_until(90.0, |it| it.messages(1).get(sent.len() - 1).map(drop));
        bench.run(3.0);
        assert!(bench.messages(1).iter().map(|(_, bytes)| bytes).eq(&sent), "{lane:?}");
    }
}

#[test]
fn a_lost_message_on_a_quiet_link_is_sent_again_within_a_few_round_trips() {
    let mut bench = Bench::new(2, WIRED);
    let (link, _) = bench.connect(0, 1);
    bench.run(2.0);
    let sent_at = bench.now;
    bench.meshes[0].send(link, Lane::Urgent, b"claim");
    bench.cut(0, 1, true);
    bench.step();
    bench.cut(0, 1, false);
    let arrived = bench.run_until(2.0, |it| it.messages(1).first().map(|&(at, _)| at));
    assert!(arrived - sent_at < Duration::from_millis(300), "{:?}", arrived - sent_at);
}

#[test]
fn each_refusal_has_its_own_cause_and_no_password_is_on_the_wire() {
    let with = |host: usize, password: &str| MeshConfig {
        password: Password::new(password),
        ..config(host)
    };
    for (caller, host, closure) in [
        (with(0, "open sesame"), with(1, "open sesame"), None),
        (with(0, "open barley"), with(1, "open sesame"), Some(Closure::WrongPassword)),
        (config(0), with(1, "open sesame"), Some(Closure::PasswordNeeded)),
        (with(0, "open sesame"), config(1), Some(Closure::PasswordUnwanted)),
        (
            config(0),
            MeshConfig { protocol: 7, ..config(1) },
            Some(Closure::OtherProtocol { theirs: 7 }),
        ),
        (config(0), config(2), Some(Closure::Unreachable)),
    ] {
        let mut bench = Bench::of([caller, host], WIRED);
        bench.meshes[0].call(callee(1));
        bench.run(4.5);
        assert_eq!(bench.closure(0), closure);
        assert_eq!(bench.events[1].len(), usize::from(closure.is_none()), "{closure:?}");
        assert!(!bench.wire.concat().windows(5).any(|bytes| bytes == b"open "));
    }
}

#[test]
fn a_key_other_than_the_pinned_one_is_refused() {
    let mut bench = Bench::new(2, WIRED);
    // Alike at the start, so that the hail is answered.
    let mut fingerprint = config(1).identity.fingerprint();
    fingerprint[15] ^= 1;
    bench.meshes[0].call(Callee { fingerprint: Some(fingerprint), ..callee(1) });
    assert_eq!(bench.run_until(2.0, |it| it.closure(0)), Closure::Impostor);
}

#[test]
fn a_peer_never_answers_its_own_call() {
    let mut bench = Bench::new(1, WIRED);
    bench.meshes[0].call(callee(0));
    assert_eq!(bench.run_until(5.0, |it| it.closure(0)), Closure::Unreachable);
}

#[test]
fn two_who_cannot_reach_each_other_speak_through_a_third_until_they_can() {
    let mut bench = Bench::new(3, WIRED);
    bench.cut(1, 2, true);
    bench.connect(1, 0);
    bench.connect(2, 0);
    let (link, back) = bench.connect(2, 1);
    bench.meshes[2].send(link, Lane::Urgent, b"for your eyes only");
    bench.run(0.5);
    assert_eq!((bench.messages(1).len(), bench.messages(0).len()), (1, 0));
    assert!(bench.health(2, link).unwrap().is_relayed);

    bench.cut(1, 2, false);
    bench.run(5.0);
    assert!(
        !bench.health(2, link).unwrap().is_relayed && !bench.health(1, back).unwrap().is_relayed
    );
}

#[test]
fn a_link_that_breaks_in_one_direction_or_both_takes_a_detour() {
    for is_one_way in [false, true] {
        let mut bench = Bench::new(3, WIRED);
        bench.connect(1, 0);
        bench.connect(2, 0);
        let (link, _) = bench.connect(2, 1);
        bench.network.set_cut(2, 1, true);
        bench.network.set_cut(1, 2, !is_one_way);
        bench.meshes[2].send(link, Lane::Urgent, b"still there?");
        bench.run_until(3.5, |it| it.messages(1).pop().map(drop));
        bench.run(20.0);
        assert_eq!((bench.closure(1), bench.closure(2)), (None, None));
    }
}

#[test]
fn the_peer_with_the_lowest_name_relays_when_the_founder_has_gone() {
    let mut bench = Bench::new(4, WIRED);
    bench.connect(2, 1);
    bench.connect(3, 1);
    let (link, _) = bench.connect(3, 2);
    bench.cut(2, 3, true);
    bench.meshes[3].send(link, Lane::Urgent, b"still there?");
    bench.run_until(6.0, |it| it.messages(2).pop().map(drop));
}

#[test]
fn a_long_message_on_a_quiet_link_does_not_wait_for_pings() {
    let mut bench = Bench::new(2, WIRED);
    let (link, _) = bench.connect(0, 1);
    bench.meshes[0].send(link, Lane::Steady, &vec![7; 300_000]);
    bench.run_until(1.0, |it| it.messages(1).pop().map(drop));
}

#[test]
fn each_lane_carries_its_longest_message_and_closes_for_one_more_byte() {
    for (lane, most) in [(Lane::Urgent, 16 << 10), (Lane::Steady, 8 << 20), (Lane::Spare, 16 << 10)]
    {
        let mut bench = Bench::new(2, WIRED);
        let (link, _) = bench.connect(0, 1);
        bench.meshes[0].send(link, lane, &vec![7; most]);
        assert_eq!(bench.run_until(30.0, |it| it.messages(1).pop().map(|it| it.1.len())), most);
        bench.meshes[0].send(link, lane, &vec![7; most + 1]);
        assert_eq!(bench.run_until(2.0, |it| it.closure(1)), Closure::Oversized, "{lane:?}");
    }
}

#[test]
fn a_datagram_that_fits_no_packet_is_dropped_alone() {
    let mut bench = Bench::new(2, WIRED);
    let (link, back) = bench.connect(0, 1);
    for length in [1200, 1100] {
        bench.meshes[0].send_datagram(link, vec![7; length]);
    }
    bench.run(0.5);
    let heard = Vec::from_iter(bench.events[1][1..].iter().map(|(_, event)| event.clone()));
    assert_eq!(heard, [Event::Datagram { link: back, bytes: vec![7; 1100] }]);
}

#[test]
fn a_blackout_is_survived_and_a_disappearance_is_noticed() {
    let mut bench = Bench::new(2, WIRED);
    let (link, _) = bench.connect(0, 1);
    bench.network.set_offline(1, true);
    bench.meshes[0].send(link, Lane::Urgent, b"hello?");
    bench.run(2.0);
    bench.network.set_offline(1, false);
    bench.run_until(1.0, |it| it.messages(1).pop().map(drop));
    bench.network.set_offline(1, true);
    assert_eq!(bench.run_until(15.0, |it| it.closure(0)), Closure::Lost);
}

#[test]
fn a_farewell_reaches_the_other_end() {
    let mut bench = Bench::new(2, WIRED);
    let (link, _) = bench.connect(0, 1);
    bench.meshes[0].close(link, b"bye".to_vec());
    assert_eq!(bench.run_until(0.2, |it| it.closure(1)), Closure::Farewell(b"bye".to_vec()));
    assert_eq!(bench.closure(0), None);
}

#[test]
fn an_oversized_message_or_a_flood_closes_that_link_alone() {
    type Abuse = fn(&mut Mesh, LinkId);
    let cases: [(Abuse, Closure); 3] = [
        (
            |mesh, link| mesh.send(link, Lane::Urgent, &[0; Lane::Urgent.most_bytes() + 1]),
            Closure::Oversized,
        ),
        (|mesh, link| (0..100).for_each(|_| mesh.send(link, Lane::Urgent, b"!")), Closure::Flooded),
        (|mesh, link| (0..100).for_each(|_| mesh.send_datagram(link, vec![1])), Closure::Flooded),
    ];
    for (abuse, closure) in cases {
        let mut bench = Bench::new(3, WIRED);
        let ((bad, _), (good, _)) = (bench.connect(1, 0), bench.connect(2, 0));
        for _ in 0..60 {
            abuse(&mut bench.meshes[1], bad);
            bench.step();
        }
        assert_eq!(bench.closure(0), Some(closure));
        bench.meshes[2].send(good, Lane::Urgent, b"unharmed");
        bench.run(0.2);
        assert_eq!(bench.messages(0).last().unwrap().1, b"unharmed");
    }
}

#[test]
fn garbled_and_replayed_packets_change_nothing() {
    let mut bench = Bench::new(3, WIRED);
    let (link, _) = bench.connect(0, 1);
    bench.meshes[0].send(link, Lane::Urgent, b"once");
    bench.run(0.5);
    for (index, seen) in bench.wire.clone().into_iter().enumerate() {
        for (length, flip) in
            [(seen.len(), 0), (seen.len(), 0x55), (seen.len() / 2, 0), (1, 3), (0, 0)]
        {
            let mut bytes = seen[..length].to_vec();
            if let Some(byte) = bytes.get_mut(index % length.max(1)) {
                *byte ^= flip;
            }
            bench.network.send(bench.now, 2, Packet { address: Network::address(1), bytes });
        }
    }
    bench.run(0.5);
    bench.meshes[0].send(link, Lane::Urgent, b"twice");
    bench.run(10.0);
    assert_eq!((bench.messages(1).len(), bench.closure(0), bench.closure(1)), (2, None, None));
}
