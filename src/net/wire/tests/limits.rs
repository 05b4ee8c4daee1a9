//! Whatever a peer's bytes count is read up to its limit, and is garbled just past it.

use std::time::Duration;

use content::Source;
use glam::Vec3;
use sim::{Event, EventId, What};

use super::*;
use crate::{
    Applicant, Dismissal, Input, Line, LinkId, News, Node, Output, Purpose, Stages,
    roster::Absentee,
    wire::{Batch, Datagram, Leaf, Logged, Message, Wish},
};

fn reads_message(message: Message) -> bool {
    Message::decode(&codec::encode(&message)).is_ok()
}

fn reads_entries(entry: Entry, count: usize) -> bool {
    let logged = Logged { tick: NOW, entry };
    Batch::decode(&Batch::encode(0, std::iter::repeat_n(&logged, count))).is_ok()
}

fn reads_sections(section: Section, count: usize) -> bool {
    let datagram = Datagram { tick: NOW, sections: vec![section; count], ..Datagram::default() };
    Datagram::decode(&datagram.encode(), NOW).is_ok()
}

fn reads_welcome(change: impl FnOnce(&mut Welcome)) -> bool {
    let mut welcome = welcome();
    change(&mut welcome);
    matches!(welcome.pack(), Message::Welcome(bytes) if Welcome::unpack(&bytes).is_ok())
}

#[test]
fn each_count_is_read_at_its_limit_and_refused_past_it() {
    type Reads = fn(usize) -> bool;
    let limits: [(&str, usize, Reads); 15] = [
        ("a name", 24, |count| {
            reads_message(Message::Knock(Knock { name: "é".repeat(count), ..knock() }))
        }),
        ("addresses", 4, |count| {
            let addresses = vec![knock().addresses[0]; count];
            reads_message(Message::Knock(Knock { addresses, ..knock() }))
        }),
        ("chat", 200, |count| {
            reads_message(Message::Wish(Wish::Say { earlier: 0, text: "é".repeat(count) }))
        }),
        ("a catalogue", 16 << 20, |count| {
            let catalogue = Blob { bytes: count as u64, ..offer().catalogue };
            reads_message(Message::Wish(Wish::Offer(Offer { catalogue, ..offer() })))
        }),
        // Its kind and its length take four bytes.
        ("a short message", 16 << 10, |count| reads_message(Message::Piece(vec![0; count - 4]))),
        ("logged chat", 200, |count| {
            reads_entries(Entry::Said { peer: PeerId(0), text: "é".repeat(count) }, 1)
        }),
        ("seats", 2048, |count| {
            reads_entries(Entry::SetUp(Box::new(Setup { seats: count as u32, ..setup() })), 1)
        }),
        ("entries", 1 << 16, |count| reads_entries(Entry::BackToLobby, count)),
        ("sections", 4096, |count| reads_sections(section(), count)),
        ("events", 16, |count| {
            let (id, what) =
                (EventId { peer: PeerId(0), sequence: 1 }, What::Pinged { tank: TankId(70) });
            let events = vec![Event { id, tick: NOW, at: Vec3::ZERO, what }; count];
            reads_sections(Section { events, ..section() }, 1)
        }),
        ("tanks seen", 16, |count| {
            reads_sections(Section { seen: Some(vec![TankId(1); count]), ..section() }, 1)
        }),
        ("leaves", 32, |count| {
            let leaves = vec![Leaf { peer: PeerId(1), is_half_rate: false }; count];
            reads_sections(Section { leaves, ..section() }, 1)
        }),
        ("members", 2048 + 16, |count| {
            reads_welcome(|it| (2..count as u32).for_each(|id| it.roster.apply(&joined(id), NOW)))
        }),
        ("absentees", 128, |count| {
            let absentee =
                Absentee { member: member(2), why: Dismissal::Left, since: NOW, tank: None };
            reads_welcome(|it| it.roster.absentees = vec![absentee; count].into())
        }),
        ("lines", 50, |count| {
            let line = Line { tick: NOW, name: "Ada".into(), news: News::Joined };
            reads_welcome(|it| it.roster.lines = vec![line; count].into())
        }),
    ];
    for (what, most, reads) in limits {
        assert_eq!((reads(most), reads(most + 1)), (true, false), "{what}");
    }
}

#[test]
fn a_welcome_or_a_stage_that_inflates_too_far_is_refused() {
    let stage = codec::decode(&codec::encode(&vec![0_u8; 16 << 20])).unwrap();
    assert!(!reads_welcome(|it| it.stage = stage));
    let blank = Source::new("blank", &" ".repeat(12 << 20));
    let refusal = Stages::default().build(&PackedStage::new(&blank, &blank)).unwrap_err();
    assert_eq!(refusal.cause, codec::Garbled.to_string());
}

#[test]
fn a_log_that_adds_a_member_too_many_is_hung_up_on() {
    let stage = PackedStage::new(
        &Source::new("map", include_str!("../../../../assets/maps/quarry.ron")),
        &Source::new("tanks", include_str!("../../../../assets/tanks.ron")),
    );
    let Knock { name, role, choice, instance, addresses, .. } = knock();
    let applicant = Applicant {
        name,
        role,
        choice,
        autopilot: None,
        fingerprint: [1; 16],
        instance,
        addresses,
    };
    let (now, link, welcome) = (Duration::ZERO, LinkId(0), Welcome { stage, ..welcome() });
    let mut node = Node::join(now, applicant, Vec::new(), Stages::default());
    node.handle(now, Input::Calling { purpose: Purpose::Door, link });
    node.handle(now, Input::Opened { link, fingerprint: [0; 16], address: None });
    node.handle(now, Input::Message { link, bytes: codec::encode(&welcome.pack()) });
    for (count, hangs_up) in [(2048 + 16, false), (2048 + 17, true)] {
        let entries = Vec::from_iter((2..count).map(|id| Logged { tick: NOW, entry: joined(id) }));
        let log = Message::Log(Batch::encode(welcome.log_length, entries.iter()));
        node.handle(now, Input::Message { link, bytes: codec::encode(&log) });
        let has_hung_up =
            std::iter::from_fn(|| node.poll()).any(|it| matches!(it, Output::Close { .. }));
        assert_eq!((node.roster().members().len(), has_hung_up), (2048 + 16, hangs_up));
    }
}

#[test]
fn past_128_former_members_the_oldest_is_forgotten_and_the_barred_last() {
    let forgotten = |count: u32, barred: u32| {
        let (mut roster, ids) = (Roster::founded(8, setup(), member(0)), 10..10 + count);
        for id in ids.clone() {
            let why = if id < 10 + barred { Dismissal::Kicked } else { Dismissal::Left };
            roster.apply(&joined(id), NOW);
            roster.apply(&Entry::Dismissed { peer: PeerId(id), why, tank: None }, NOW);
        }
        Vec::from_iter(ids.filter(|&id| roster.absentees.iter().all(|it| it.member.id.0 != id)))
    };
    assert!(forgotten(128, 0).is_empty());
    assert_eq!([0, 2, 129].map(|barred| forgotten(129, barred)), [[10], [12], [10]]);
}

#[test]
fn past_50_lines_the_oldest_goes() {
    for (count, oldest) in [(50, "0"), (51, "1")] {
        let mut roster = Roster::founded(8, setup(), member(0));
        for number in 0..count {
            roster.apply(&Entry::Said { peer: PeerId(0), text: number.to_string() }, NOW);
        }
        assert_eq!((roster.lines.len(), &roster.lines[0].news), (50, &News::Said(oldest.into())));
    }
}
