//! What two versions need in common to tell each other that they differ. It never changes.

use std::time::Duration;

use quinn_proto::{Dir, Side, StreamId, crypto::rustls::HandshakeData};

use super::{Callee, Closure, Event, Lane, Mesh, MeshConfig, envelope::Envelope, greeting};
use crate::{Identity, Network, Packet, Password, identity::hex};

/// For half a second, on a perfect wire.
fn run(ends: &mut [Mesh; 2]) {
    for _ in 0..50 {
        let now = ends[0].now + Duration::from_millis(10);
        for from in 0..2 {
            ends[from].advance(now);
            while let Some(Packet { bytes, .. }) = ends[from].poll_packet() {
                let packet = Packet { address: Network::address(from), bytes };
                ends[1 - from].handle_packet(now, &packet);
            }
        }
    }
}

/// The caller first.
fn linked(password: &Password) -> [Mesh; 2] {
    let mut ends = [0, 1].map(|end| {
        Mesh::new(MeshConfig {
            identity: Identity::from_secret([end; 32]),
            password: password.clone(),
            protocol: 0x0102_0304,
            uplink_kbit: None,
            seed: Some(end.into()),
        })
    });
    let (addresses, patience) = (vec![Network::address(1)], Duration::from_secs(1));
    ends[0].call(Callee { addresses, fingerprint: None, name: None, patience });
    run(&mut ends);
    for end in &mut ends {
        assert!(matches!(end.poll_event(), Some(Event::Opened { .. })));
    }
    ends
}

#[test]
fn envelopes_are_pinned() {
    for (envelope, pinned) in [
        (Envelope::Hail { link: 5, sent_us: 6, callee: 7 }, "01050000000600000007000000"),
        (Envelope::Echo { link: 5, sent_us: 6 }, "020500000006000000"),
        (Envelope::Forward { to: 5, inner: &[0x40, 9] }, "03050000004009"),
        (Envelope::Forwarded { from: 5, inner: &[0x40, 9] }, "04050000004009"),
        (Envelope::Quic(&[0x40, 9]), "4009"),
    ] {
        let bytes = envelope.seal();
        assert_eq!((hex(&bytes).as_str(), Envelope::open(&bytes)), (pinned, Some(envelope)));
    }
}

#[test]
fn a_fingerprint_and_a_password_s_proof_are_pinned() {
    let fingerprint = Identity::from_secret([1; 32]).fingerprint();
    assert_eq!(hex(&fingerprint), "fd110d301d2f077de1414b8f99f441b1");
    assert_eq!(
        hex(&Password::new("sesame").prove(&[7; 32])),
        "25f1b7c1007ed778a26f6593d79546923cc51afaf839e99978254c5e9521c30b"
    );
}

#[test]
fn the_greeting_is_pinned() {
    for password in ["", "sesame"].map(Password::new) {
        for (side, end) in (0_u8..).zip(linked(&password)) {
            let connection = &end.links.values().next().unwrap().connection;
            let (session, mut secret) = (connection.crypto_session(), [0; 32]);
            let agreed = session.handshake_data().unwrap().downcast::<HandshakeData>().unwrap();
            assert_eq!(agreed.protocol.unwrap(), b"hulldown");
            session.export_keying_material(&mut secret, b"hulldown password", &[side]).unwrap();
            assert_eq!(
                hex(&greeting::write(connection, &end.config).unwrap()),
                format!("04030201{}", hex(&password.prove(&secret)))
            );
        }
    }
}

#[test]
fn each_lane_s_stream_and_a_message_s_length_are_pinned() {
    assert_eq!([Lane::Urgent, Lane::Steady, Lane::Spare].map(|lane| lane as u8), [0, 1, 2]);
    let mut ends = linked(&Password::default());
    let id = *ends[0].links.keys().next().unwrap();
    let (message, framed) = ([7; 130], [&[0x82_u8, 0x01][..], &[7; 130]].concat());
    for index in 0..3 {
        ends[0].with_link(id, |link, _| {
            let stream = StreamId::new(Side::Client, Dir::Uni, index);
            link.is_due = link.connection.send_stream(stream).write(&framed).is_ok();
        });
        run(&mut ends);
        let heard = ends[1].poll_event();
        assert!(matches!(heard, Some(Event::Message { bytes, .. }) if bytes == message));
    }
}

#[test]
fn the_reasons_for_closing_are_pinned() {
    for (closure, pinned) in [
        (Closure::Farewell(vec![9]), (0, "09")),
        (Closure::OtherProtocol { theirs: 1 }, (1, "04030201")),
        (Closure::WrongPassword, (2, "")),
        (Closure::PasswordNeeded, (3, "")),
        (Closure::PasswordUnwanted, (4, "")),
        (Closure::Flooded, (5, "")),
    ] {
        let (code, words) = closure.for_the_other_end(0x0102_0304);
        assert_eq!((code.into_inner(), hex(&words).as_str()), pinned);
    }
}
