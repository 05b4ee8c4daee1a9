//! Matches between bots, recorded for the tools to work on.

use std::{
    fs,
    sync::{Arc, LazyLock},
};

use content::{Class, Skill, Source, Specs};
use replay::{Heading, Recorder, Replay, Scribe, Witness};
use sim::{Arena, Controls, Entrant, Mode, Order, Peer, PeerId, Pilot, Rules, Stage, Team, World};

pub(crate) const VILLAGE: &str = include_str!("../../../assets/maps/village.ron");
pub(crate) const QUARRY: &str = include_str!("../../../assets/maps/quarry.ron");
pub(crate) const TANKS: &str = include_str!("../../../assets/tanks.ron");

/// Two and a half minutes of sixteen tanks among houses.
pub(crate) static STREET_FIGHT: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let stage = stage(VILLAGE, TANKS);
    recorded(&stage, &stage, Mode::Control, 16, 150.0)
});

pub(crate) fn stage(map: &str, tanks: &str) -> Stage {
    Stage {
        arena: Arena::build(&Source::new("map", map)).unwrap().into(),
        specs: Specs::parse(&Source::new("tanks", tanks)).unwrap().into(),
    }
}

/// It is played on one stage, and its file names `declared`, as a cheat's would. The first tank is
/// the recorder's own.
pub(crate) fn recorded(
    played: &Stage,
    declared: &Stage,
    mode: Mode,
    tanks: usize,
    duration_s: f32,
) -> Vec<u8> {
    recorded_while(|_| {}, [played, declared], mode, tanks, duration_s)
}

/// `meddle` is called after each step.
pub(crate) fn recorded_while(
    meddle: impl Fn(&mut Peer),
    [played, declared]: [&Stage; 2],
    mode: Mode,
    tanks: usize,
    duration_s: f32,
) -> Vec<u8> {
    let (id, rules) = (PeerId(0), Rules { mode, duration_s, score_limit: None, seed: 1 });
    let mut peer = Peer::new(id, World::new(played.clone(), rules, id)).with_autopilot(Skill::Hard);
    for seat in 0..tanks {
        let (name, team) = (format!("Tank {seat}").into(), Some(Team::BOTH[seat % 2]));
        let pilot = if seat == 0 { Pilot::Player } else { Pilot::Bot(Skill::Hard) };
        let entrant = Entrant { name, team, class: Class::ALL[seat / 2 % 3], pilot, owner: id };
        peer.order(Order::Seat(entrant)).unwrap();
    }
    peer.order(Order::OpenRound).unwrap();
    peer.step(&Controls::default());
    let map = declared.arena.map.name.as_str().into();
    let heading = Heading {
        match_id: 1,
        round: 1,
        recorded_at: 1_000_000 + tanks as u64,
        map,
        rules,
        manifest: "".into(),
    };
    let witness = Witness { peer: id, look: None, chat: &Arc::default() };
    let mut recorder = Recorder::new(heading.clone(), peer.world(), witness);
    while !recorder.has_ended() {
        peer.step(&Controls::default());
        meddle(&mut peer);
        while peer.poll().is_some() {}
        recorder.observe(peer.world(), witness);
    }
    recorder.finish();
    let mut scribe = Scribe::new(Vec::new(), &heading, declared).unwrap();
    std::iter::from_fn(|| recorder.poll()).for_each(|batch| scribe.write(&batch).unwrap());
    scribe.finish().unwrap()
}

/// The folder must outlive the replay.
pub(crate) fn opened(bytes: &[u8]) -> (tempfile::TempDir, Replay) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("match.hdreplay");
    fs::write(&file, bytes).unwrap();
    let replay = Replay::open(&file).unwrap();
    (folder, replay)
}
