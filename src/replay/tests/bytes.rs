//! `pinned.hdreplay` is a file of format 1. It must always play, and a change that makes the same
//! match give other blocks is a change of `docs/replay-format.md` too.

use std::sync::Arc;

use content::{Ability, Class, Skill};
use glam::{Vec2, Vec3};
use replay::{Entry, Heading, Look, MomentKind, Recorder, Scribe, Witness};
use sim::*;

use crate::{live::blocks, skirmish::opened};

const PINNED: &[u8] = include_bytes!("pinned.hdreplay");
const ADA: TankId = TankId(0);
const BOT: TankId = TankId(1);

/// One of every kind, a tick apart from tick 10.
fn events() -> Vec<What> {
    let flight = EventId { peer: PeerId(0), sequence: 0 };
    let (shooter, victim, fired, velocity) = (ADA, BOT, Tick(10), Vec3::new(200.0, 1.5, -3.25));
    let (zone, module) = (Zone::Rear, Some(Module::Engine));
    let held =
        PointState { owner: Some(Team::Orange), since: Tick(9), grip: -1.0, grip_per_s: 0.0 };
    let rulings = [
        Ruling::Scored(Score { shooter, fired, victim, damage: 300, killed: true }),
        Ruling::PointsHeld { gained: [1, 2] },
        Ruling::PointChanged { point: 1, state: held },
        Ruling::FlagChanged {
            team: Team::Orange,
            change: FlagChange::Captured,
            by: Some(ADA),
            state: FlagState::Dropped { at: Vec2::new(1.0, 2.0), returns: Tick(900) },
        },
        Ruling::PadTaken { pad: 0, tank: ADA, life: 1 },
        Ruling::GateMoved { gate: 0, open: true },
        Ruling::PropBroken { prop: 3, falls_toward: Vec2::Y },
        Ruling::HandedOver { tank: BOT, owner: PeerId(4), pilot: Pilot::Bot(Skill::Easy) },
        Ruling::CoordinatorChanged { peer: PeerId(4) },
        Ruling::Unseated { tank: BOT },
        Ruling::PhaseChanged(Phase::Results {
            winner: Some(Side::Team(Team::Blue)),
            lasted_s: 0.5,
            until: Tick(1200),
        }),
    ];
    let rulings = (3..).zip(rulings).map(|(index, ruling)| What::Ruled { index, ruling });
    let others = [
        What::Fired { tank: ADA, velocity },
        What::Ricocheted { flight, shooter, off: BOT, velocity },
        What::Landed { flight, shooter, surface: Surface::Ground, normal: Vec3::Y },
        What::Hit(Hit { shooter, victim, fired, direction: Vec3::X, zone, module, damage: 300 }),
        What::Destroyed { victim, killer: ADA },
        What::Spawned { tank: BOT },
        What::AbilityUsed { tank: ADA, ability: Ability::Smoke },
        What::Pinged { tank: ADA },
    ];
    others.into_iter().chain(rulings).collect()
}

fn state(id: TankId, tick: u32) -> TankState {
    let (along, class) = (tick as f32, Class::Scout);
    TankState {
        id,
        epoch: 0,
        revision: tick,
        tick: Tick(tick),
        round: 1,
        life: 1,
        class,
        health: if tick < 13 { 600 } else { 300 },
        body: Body {
            at: Vec2::new(along * along / 512.0, 8.0 * id.0 as f32),
            yaw: along / 64.0,
            ..Body::default()
        },
        drive: Drive::default(),
        turret_yaw: 0.5,
        gun_pitch: 0.125,
        spread_deg: 0.5,
        timers: Timers { spawned: Tick(1), protected_until: Tick(180), ..Timers::default() },
        last_pickup: None,
    }
}

/// It is made of facts alone, so that no change of the rules or the bots changes it.
fn written(stage: &Stage) -> Vec<u8> {
    let rules = Rules { mode: Mode::Control, duration_s: 60.0, score_limit: Some(600), seed: 300 };
    let mut world = World::new(stage.clone(), rules, PeerId(0));
    let tell = |world: &mut World, sequence: u32, what: What| {
        let (id, at) =
            (EventId { peer: PeerId(0), sequence }, Vec3::new(sequence as f32, 2.0, -0.5));
        world.apply(&Fact::Event(Event { id, tick: world.now(), at, what }));
    };
    let seat = |tank: TankId, name: &str, pilot| {
        let team = Some(Team::BOTH[tank.0 as usize]);
        let entrant =
            Entrant { name: name.into(), team, class: Class::Scout, pilot, owner: PeerId(0) };
        Ruling::Seated { tank, entrant }
    };
    world.advance_to(Tick(1));
    let opening = Ruling::PhaseChanged(Phase::Countdown { until: Tick(5) });
    for (index, ruling) in (0..).zip([
        seat(ADA, "Adá", Pilot::Player),
        seat(BOT, "Bot", Pilot::Bot(Skill::Hard)),
        opening,
    ]) {
        tell(&mut world, 100 + index, What::Ruled { index, ruling });
    }
    let (map, manifest) = ("Village".into(), "0123".into());
    let heading =
        Heading { match_id: 9, round: 1, recorded_at: 1_700_000_000, map, rules, manifest };
    let chat = Arc::from([Remark {
        tick: Tick(1),
        name: "Adá".into(),
        text: "gg".into(),
        is_spoken: true,
    }]);
    let (mut recorder, mut events) = (None::<Recorder>, (0..).zip(events()));
    for tick in 1..200 {
        world.advance_to(Tick(tick));
        [ADA, BOT].into_iter().for_each(|id| world.apply(&Fact::State(state(id, tick))));
        world.apply(&Fact::Sight(Sight { tank: ADA, tick: Tick(tick.min(5)), seen: vec![BOT] }));
        if let Some((sequence, what)) = (tick >= 10).then(|| events.next()).flatten() {
            tell(&mut world, sequence, what);
        }
        let eye = world.tank(ADA).unwrap().pose.position + Vec3::new(0.0, 4.0, 10.0);
        let look =
            Look { eye, direction: Vec3::NEG_Z, is_sniping: tick > 30, aim: eye - Vec3::Z * 64.0 };
        let witness = Witness { peer: PeerId(0), look: Some(look), chat: &chat };
        recorder
            .get_or_insert_with(|| Recorder::new(heading.clone(), &world, witness))
            .observe(&world, witness);
    }
    let (mut recorder, mut scribe) =
        (recorder.unwrap(), Scribe::new(Vec::new(), &heading, stage).unwrap());
    recorder.finish();
    std::iter::from_fn(|| recorder.poll()).for_each(|batch| scribe.write(&batch).unwrap());
    scribe.finish().unwrap()
}

#[test]
fn the_same_match_gives_the_same_blocks() {
    // The stage's text has the rules' own fields, and offsets depend on the compressor.
    let unpacked = |file: &[u8]| {
        let all = blocks(file).into_iter().map(|(_, block)| block);
        (file[..20].to_vec(), Vec::from_iter(all.filter(|block| ![1, 8, 9].contains(&block.kind))))
    };
    assert_eq!(unpacked(&written(opened(PINNED).1.stage())), unpacked(PINNED));
}

#[test]
fn a_file_of_the_first_format_still_plays() {
    let (folder, mut replay) = opened(PINNED);
    assert_eq!(
        &replay::About::read(&folder.path().join("match.hdreplay")).unwrap(),
        replay.about()
    );
    let told = replay.walk().filter_map(|(tick, entry)| match entry {
        Entry::Event(event) if tick >= Tick(10) => Some(event.what),
        _ => None,
    });
    assert_eq!(Vec::from_iter(told), events());
    let kill = MomentKind::Kill {
        killer: ADA,
        victim: BOT,
        fired: Tick(10),
        range_m: 3.0,
        by_ricochet: true,
    };
    assert!(replay.moments().iter().any(|moment| (moment.tick, moment.kind) == (Tick(13), kill)));

    let frame = replay.frame(Tick(96).as_seconds(), Some(ADA));
    let [ada] = &frame.tanks[..] else { panic!("the bot has left") };
    assert_eq!(
        (&*ada.name, ada.health, ada.tally.kills, frame.team_scores),
        ("Adá", 300, 1, [2, 2])
    );
    assert!((ada.pose.position.x - 18.0).abs() < 0.03 && (ada.pose.turret_yaw - 0.5).abs() < 0.01);
    assert_eq!((frame.marks.len(), &*frame.chat[0].text), (2, "gg"));
    assert!(replay.gaze(frame.time_s, ADA).unwrap().is_sniping);
}
