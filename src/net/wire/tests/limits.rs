//! Whatever a peer's bytes count is read up to its limit, and is garbled just past it.

use content::Source;
use glam::Vec3;
use sim::{Event, EventId, What};

use super::*;
use crate::{
    Dismissal, Line, News, Stages,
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
