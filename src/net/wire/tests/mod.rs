//! These build the messages themselves, which no test outside the crate can.

mod format;
mod limits;

use std::net::{Ipv4Addr, Ipv6Addr};

use content::{Class, Skill, baked::Blob, codec};
use sim::{Mode, Motion, PeerId, Report, Skin, TankId, Team, Tick};

use super::{Knock, Section, Welcome};
use crate::{Choice, Member, Offer, PackedStage, Role, Roster, Setup, roster::Entry};

const NOW: Tick = Tick(5000);
const CHOICE: Choice = Choice { team: Some(Team::Orange), class: Class::Bulwark, is_ready: true };

fn knock() -> Knock {
    Knock {
        name: "Ada".into(),
        role: Role::Dedicated,
        choice: CHOICE,
        skin: Some(Skin::named("desert").unwrap()),
        instance: 1 << 40,
        addresses: vec![(Ipv4Addr::LOCALHOST, 1).into(), (Ipv6Addr::LOCALHOST, 2).into()],
    }
}

fn member(id: u32) -> Member {
    let Knock { name, role, choice, skin, instance, addresses } = knock();
    let (id, fingerprint) = (PeerId(id), [id as u8; 16]);
    Member {
        id,
        name,
        role,
        choice,
        skin,
        is_linked: true,
        fingerprint,
        instance,
        addresses,
        said: 3,
    }
}

fn joined(id: u32) -> Entry {
    Entry::Joined { member: Box::new(member(id)), returning: Some(PeerId(9)) }
}

fn setup() -> Setup {
    Setup {
        name: "Friday".into(),
        mode: Mode::Ctf,
        duration_s: 90.0,
        score_limit: Some(3),
        seed: 4,
        bots: Some(5),
        skill: Skill::Hard,
        wait_for: Some(6),
        seats: 7,
    }
}

fn offer() -> Offer {
    Offer { port: 80, catalogue: Blob::of(b"catalogue"), pass: 1 << 100 }
}

/// Not a real one, whose bytes would depend on the compressor.
fn packed() -> PackedStage {
    codec::decode(&[3, 1, 2, 3]).unwrap()
}

fn welcome() -> Welcome {
    let mut roster = Roster::founded(8, setup(), member(0));
    roster.apply(&joined(1), NOW);
    let (you, door) = (PeerId(1), PeerId(0));
    Welcome { you, door, tick: NOW, log_length: 12, roster, stage: packed(), game: None }
}

fn section() -> Section {
    let motion = Motion { tick: NOW, ..Motion::default() };
    Section::new(Report { tank: TankId(70), motion, vitals: None, guidance: None }, 1)
}
