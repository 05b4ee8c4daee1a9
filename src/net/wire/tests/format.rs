//! One of every kind of thing that a peer sends. A change to `pinned.txt` is a change of protocol:
//! raise [`PROTOCOL`] with it.

use std::{sync::Arc, time::Duration};

use content::{Ability, Source};
use glam::{Vec2, Vec3};
use serde::Serialize;
use sim::{
    Breakage, Claim, Drive, Entrant, Event, EventId, Fixtures, FlagChange, FlagState, GateState,
    Guidance, Hit, Ledger, Module, Object, Peer, Phase, Pilot, Plate, PointState, Refusal, Request,
    Rules, Ruling, Score, Side, Surface, Timers, Vitals, What, World, Zone,
};

use super::*;
use crate::{
    Dismissal, PROTOCOL, Stages,
    roster::Reign,
    wire::{
        Batch, ClockAnswer, ClockQuestion, Datagram, Decree, Farewell, Interest, Interests, Leaf,
        Logged, Message, Petition, Standing, Wish, inflate,
    },
};

const RULES: Rules = Rules { mode: Mode::Control, duration_s: 90.0, score_limit: Some(3), seed: 4 };
const SCORE: Score =
    Score { shooter: TankId(0), fired: Tick(4990), victim: TankId(1), damage: 600, killed: true };
const BATTLE: Phase = Phase::Battle { began: Tick(10), until: Tick(9000) };

#[derive(Default)]
struct Pins(Vec<String>);

impl Pins {
    fn bytes(&mut self, name: &str, bytes: &[u8]) {
        let hex = String::from_iter(bytes.iter().map(|byte| format!("{byte:02x}")));
        self.0.push(format!("{name} {hex}"));
    }

    fn value(&mut self, name: &str, value: impl Serialize) {
        self.bytes(name, &codec::encode(&value));
    }
}

/// Of an enum's variant.
fn name_of(value: &impl std::fmt::Debug) -> String {
    format!("{value:?}").chars().take_while(char::is_ascii_alphabetic).collect()
}

fn messages() -> Vec<Message> {
    let (tank, peer, reign) = (TankId(1), PeerId(2), Reign { term: 3, coordinator: PeerId(4) });
    let plate = Plate { section: sim::Section::Turret, point: Vec3::X, direction: Vec3::Z };
    let claim =
        Claim { shooter: tank, fired: NOW, victim: TankId(2), life: 3, plate, ricocheted: true };
    let requests = [
        Request::Claim(claim),
        Request::Score(SCORE),
        Request::Touch { tank, object: Object::Pad(2) },
        Request::Break { tank, round: 2, prop: 3, falls_toward: Vec2::Y },
    ];
    let wishes = [
        Wish::Choose { choice: CHOICE, is_linked: false },
        Wish::Say { earlier: 1, text: "hé".into() },
        Wish::Wear(Some(Skin::bundled(Blob::of(b"skin")).unwrap())),
        Wish::Offer(offer()),
    ];
    let decrees = [
        Decree::Start,
        Decree::BackToLobby,
        Decree::SetUp(Box::new(setup())),
        Decree::Stage(packed()),
        Decree::Kick(peer),
    ];
    let (refusal, waited) = (Some(Refusal::TooFar), Duration::from_millis(1500));
    let standing = Standing { match_id: 1, has_coordinator: true, tick: NOW, heads: 2, reign };
    let mut all = vec![
        Message::Verdict { game: 2, shooter: tank, fired: NOW, refusal, aftermath: vec![9] },
        Message::Log(vec![9]),
        Message::Follow { length: 1, reign },
        Message::Reached { length: 1 },
        Message::Accuse(peer),
        Message::Hello { match_id: 1, peer },
        Message::Knock(knock()),
        Message::Rival { standing, is_reply: false },
        Message::Sponsor(Petition {
            knock: knock(),
            fingerprint: [7; 16],
            newer_than: peer,
            waited,
        }),
        Message::Declined { instance: 1, farewell: Farewell::Full },
        Message::Welcome(vec![9]),
        Message::Canvass { length: 1, reign },
        Message::Ballot { agrees: true, tail: Some(vec![9]) },
        Message::Crown,
        Message::WantParcels(NOW),
        Message::Piece(vec![9]),
        Message::GotParcels(NOW),
    ];
    all.extend(requests.map(|request| Message::Ask { game: 5, request }));
    all.extend(wishes.map(Message::Wish));
    all.extend(decrees.map(Message::Decree));
    all
}

fn seated(tank: u32) -> Ruling {
    let (team, pilot) = (Some(Team::BOTH[tank as usize]), Pilot::Player);
    let entrant =
        Entrant { name: "Ada".into(), team, class: Class::Scout, pilot, owner: PeerId(0) };
    Ruling::Seated { tank: TankId(tank), entrant }
}

fn entries() -> Vec<Entry> {
    let (tank, peer, skin) = (TankId(1), PeerId(2), knock().skin);
    let point = PointState { owner: Some(Team::Orange), since: NOW, grip: 0.5, grip_per_s: 0.25 };
    let (change, state) = (FlagChange::Taken, FlagState::Carried { tank, life: 2 });
    let rulings = [
        seated(1),
        Ruling::Unseated { tank },
        Ruling::HandedOver { tank, owner: peer, pilot: Pilot::Bot(Skill::Easy) },
        Ruling::CoordinatorChanged { peer },
        Ruling::PhaseChanged(BATTLE),
        Ruling::Scored(SCORE),
        Ruling::PointsHeld { gained: [1, 2] },
        Ruling::PointChanged { point: 2, state: point },
        Ruling::FlagChanged { team: Team::Orange, change, by: Some(tank), state },
        Ruling::PadTaken { pad: 3, tank, life: 2 },
        Ruling::GateMoved { gate: 3, open: true },
        Ruling::PropBroken { prop: 3, falls_toward: Vec2::Y },
        Ruling::Dressed { tank, skin },
    ];
    let mut all = vec![
        joined(2),
        Entry::Dismissed { peer, why: Dismissal::Lost, tank: Some(tank) },
        Entry::Chose { peer, choice: CHOICE, is_linked: false },
        Entry::Said { peer, text: "hé".into() },
        Entry::Crowned(peer),
        Entry::SetUp(Box::new(setup())),
        Entry::Staged(packed()),
        Entry::Began { rules: RULES, bots: 5 },
        Entry::BackToLobby,
        Entry::Wore { peer, skin },
        Entry::Offered { peer, offer: offer() },
    ];
    all.extend(rulings.map(Entry::Ruled));
    all
}

fn happenings() -> Vec<What> {
    let (tank, other, velocity) = (TankId(70), TankId(2), Vec3::new(100.0, 5.0, -200.0));
    let flight = EventId { peer: PeerId(0), sequence: 190 };
    let hit = |zone, module| {
        let (fired, direction) = (Tick(4980), Vec3::X);
        What::Hit(Hit { shooter: other, victim: tank, fired, direction, zone, module, damage: 600 })
    };
    let surfaces = [
        Surface::Ground,
        Surface::Water,
        Surface::Solid,
        Surface::Breakable(200),
        Surface::Tank(other),
    ];
    let abilities = [Ability::Boost, Ability::Smoke, Ability::Harden];
    let mut all = vec![
        What::Fired { tank, velocity },
        What::Ricocheted { flight, shooter: tank, off: other, velocity },
        hit(Zone::Front, None),
        hit(Zone::Side, Some(Module::Track)),
        hit(Zone::Rear, Some(Module::Engine)),
        What::Destroyed { victim: tank, killer: other },
        What::Spawned { tank },
        What::Pinged { tank },
    ];
    all.extend(surfaces.map(|surface| What::Landed {
        flight,
        shooter: tank,
        surface,
        normal: Vec3::Y,
    }));
    all.extend(abilities.map(|ability| What::AbilityUsed { tank, ability }));
    all
}

fn datagrams() -> Vec<(String, Datagram)> {
    let bare = || Datagram { game: 2, tick: NOW, ..Datagram::default() };
    let of = |section: Section| Datagram { sections: vec![section], ..bare() };
    let telling = |report: Report| of(Section { report, ..section() });
    let report = section().report;
    let motion = Motion {
        tick: Tick(4999),
        life: 2,
        at: Vec2::new(100.5, -20.25),
        yaw: 1.0,
        speed_m_s: 12.0,
        turn_rad_s: -0.5,
        drive: Drive { throttle: 1.0, steer: -0.25 },
        turret_yaw: -2.0,
        gun_pitch: 0.125,
    };
    let timers = Timers {
        spawned: Tick(4000),
        destroyed: Some(Tick(4998)),
        fired: Some(Tick(4900)),
        protected_until: NOW + 1,
        reloaded_at: NOW + 2,
        ability_until: NOW + 3,
        ability_ready_at: NOW + 400,
        track_broken_until: NOW + 5,
        engine_damaged_until: NOW + 6,
        speed_pad_until: NOW + 7,
        reload_pad_until: Tick(0),
    };
    let (class, last_pickup) = (Class::Bulwark, Some(130));
    let vitals = Some(Vitals { round: 9, life: 18, class, health: 2100, timers, last_pickup });
    let (travel, target) = (Vec2::new(8.0, -3.0), Some(TankId(2)));
    let guidance = Some(Guidance { travel, target, shots_per_s: 0.25 });
    let leaves = vec![Leaf { peer: PeerId(65), is_half_rate: true }];
    let tanks = vec![Interest { tank: TankId(2), level: 13, is_starved: true }];
    let question = ClockQuestion { asked_ms: 60_000, is_pressing: true };
    let answer = ClockAnswer { asked_ms: 60_000, tick: NOW, past_tick_ms: 9 };
    let parts = [
        ("bare", bare()),
        ("update", telling(Report { motion, ..report })),
        ("vitals", telling(Report { vitals, ..report })),
        ("guidance", telling(Report { guidance, ..report })),
        ("seen", of(Section { seen: Some(vec![TankId(2), TankId(3)]), ..section() })),
        ("helper", of(Section { helper: Some(PeerId(65)), ..section() })),
        ("leaves", of(Section { leaves, ..section() })),
        ("interests", Datagram { interests: Some(Interests { tanks, offer: 33 }), ..bare() }),
        ("question", Datagram { clock_question: Some(question), ..bare() }),
        ("answer", Datagram { clock_answer: Some(answer), ..bare() }),
    ];
    let events = happenings().into_iter().map(|what| {
        let (name, id) = (name_of(&what), EventId { peer: PeerId(0), sequence: 200 });
        let event = Event { id, tick: Tick(4997), at: Vec3::new(10.0, 2.0, -30.0), what };
        (name, of(Section { events: vec![event], ..section() }))
    });
    parts.into_iter().map(|(name, datagram)| (name.to_owned(), datagram)).chain(events).collect()
}

fn ledger() -> Ledger {
    let packed = PackedStage::new(
        &Source::new("map", include_str!("../../../../assets/maps/quarry.ron")),
        &Source::new("tanks", include_str!("../../../../assets/tanks.ron")),
    );
    let world = World::new(Stages::default().build(&packed).unwrap(), RULES, PeerId(0));
    let (mut peer, tank) = (Peer::new(PeerId(1), world), TankId(1));
    for ruling in [
        seated(0),
        seated(1),
        Ruling::PhaseChanged(BATTLE),
        Ruling::PadTaken { pad: 0, tank, life: 2 },
        Ruling::Scored(SCORE),
        Ruling::HandedOver { tank, owner: PeerId(2), pilot: Pilot::Bot(Skill::Easy) },
    ] {
        peer.handle_ruling(NOW, ruling);
    }
    let mut ledger = peer.world().ledger().clone();
    // The map's own are many, and change with the map.
    ledger.fixtures = Fixtures {
        broken: Arc::new(vec![None, Some(Breakage { tick: NOW, falls_toward: Vec2::Y })]),
        gates: vec![GateState { open: true, since: Some(NOW) }],
        pads_ready_at: vec![NOW],
    };
    ledger
}

/// Every variant of the small enums that the messages hold.
fn pin_choices(pins: &mut Pins) {
    use {Dismissal as D, Farewell as F, FlagChange as C, Refusal as R};
    let tank = TankId(1);
    let results = |winner| Phase::Results { winner, lasted_s: 2.0, until: NOW };
    let sides = [None, Some(Side::Team(Team::Orange)), Some(Side::Alone(tank))];
    pins.value("farewells", [F::Leaving, F::Rejoining, F::Dropped, F::Kicked, F::Misbehaved]);
    pins.value("farewells at the door", [F::Full, F::NoRoomToWatch, F::NotNow]);
    pins.value("dismissals", [D::Left, D::Lost, D::Kicked, D::Misbehaved, D::Reported]);
    pins.value("refusals", [R::NotMine, R::NotTheirs, R::Outdated, R::Protected, R::FriendlyFire]);
    pins.value("more refusals", [R::TooSoon, R::TooFar, R::TooFast, R::Impossible]);
    pins.value("roles", [Role::Player, Role::Spectator, Role::Dedicated]);
    pins.value("modes", [Mode::Tdm, Mode::Ffa, Mode::Ctf, Mode::Control]);
    pins.value("classes", [Class::Scout, Class::Striker, Class::Bulwark]);
    pins.value("skills", [Skill::Easy, Skill::Normal, Skill::Hard]);
    pins.value(
        "objects",
        [Object::Pad(1), Object::Gate(2), Object::Flag(Team::Blue), Object::OwnBase],
    );
    pins.value("flag changes", [C::Taken, C::Dropped, C::Returned, C::Captured]);
    pins.value("flags", [FlagState::Home, FlagState::Dropped { at: Vec2::X, returns: NOW }]);
    pins.value("phases", [Phase::Waiting, Phase::Countdown { until: NOW }]);
    pins.value("results", sides.map(results));
}

#[test]
fn every_kind_of_message_entry_and_datagram_is_pinned() {
    let mut pins = Pins(vec![format!("protocol {PROTOCOL}")]);
    for message in messages() {
        let bytes = codec::encode(&message);
        pins.bytes(&format!("{:?} message {}", message.lane(), name_of(&message)), &bytes);
        assert_eq!(Message::decode(&bytes), Ok(message));
    }
    let mut welcome = Welcome { game: Some((RULES, ledger(), vec![9])), ..welcome() };
    for entry in entries() {
        let name =
            if let Entry::Ruled(ruling) = &entry { name_of(ruling) } else { name_of(&entry) };
        let logged = Logged { tick: NOW, entry };
        let bytes = Batch::encode(200, [&logged].into_iter());
        pins.bytes(&format!("entry {name}"), &bytes);
        assert_eq!(Batch::decode(&bytes), Ok(Batch { first: 200, entries: vec![logged] }));
    }
    for (name, datagram) in datagrams() {
        let bytes = datagram.encode();
        pins.bytes(&format!("datagram {name}"), &bytes);
        assert_eq!(Datagram::decode(&bytes, NOW).map(|it| it.encode()), Ok(bytes), "{name}");
    }

    let (peer, why) = (PeerId(2), Dismissal::Kicked);
    for entry in [
        joined(2),
        Entry::Said { peer, text: "hé".into() },
        Entry::Offered { peer, offer: offer() },
        Entry::Dismissed { peer, why, tank: Some(TankId(1)) },
        Entry::Crowned(PeerId(0)),
    ] {
        welcome.roster.apply(&entry, NOW);
    }
    let Message::Welcome(deflated) = welcome.pack() else { panic!("it is not a welcome") };
    pins.bytes("inflated welcome", &inflate(&deflated, 1 << 20).unwrap());
    let stage = PackedStage::new(&Source::new("map", "m"), &Source::new("tanks", "t"));
    let deflated: Vec<u8> = codec::decode(&codec::encode(&stage)).unwrap();
    pins.bytes("inflated stage", &inflate(&deflated, 100).unwrap());
    pin_choices(&mut pins);

    let now = pins.0.join("\n");
    assert!(now == include_str!("pinned.txt").trim_end(), "the bytes are now:\n{now}\n");
}

#[test]
fn compression_is_deflate_with_no_header() {
    assert_eq!(inflate(&[1, 2, 0, 0xfd, 0xff, 7, 8], 100), Ok(vec![7, 8]));
}
