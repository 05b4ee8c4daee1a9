//! What is read of a file or a share is bounded, and so is the work of using it.

use std::sync::Arc;

use content::Class;
use replay::{
    Director, Entry, Heading, Offence, Recorder, Replay, Scribe, Stats, Witness, highlights,
    timeline_marks, verify,
};
use sim::{Entrant, Peer, PeerId, Pilot, Ruling, TankId, Tick, What};

use crate::{
    forged::{Track, event, fact, file, ping, play, replay_of, seat, uints},
    live::{Block, PLAY},
    skirmish::{TANKS, VILLAGE, opened, recorded, stage},
};

/// `kept` is given an amount, and says how much of it comes through.
#[track_caller]
fn check(limit: usize, kept: impl Fn(usize) -> usize) {
    assert_eq!(kept(limit), limit);
    assert!(kept(limit + 1) <= limit);
}

fn holding(facts: impl IntoIterator<Item = Vec<u8>>) -> Replay {
    replay_of(&[play(0, facts.into_iter().flatten().collect())])
}

fn entries(replay: &Replay) -> impl Iterator<Item = Entry> {
    replay.walk().map(|(_, entry)| entry)
}

fn tracks(count: usize) -> Replay {
    holding((0..count).map(|tank| Track { tank, ..Track::default() }.fact()))
}

fn pings(count: usize) -> Replay {
    holding((0..count).map(|sequence| ping(sequence, 0)))
}

fn says(replay: &Replay, words: &str) -> bool {
    replay.about().missing.concat().contains(words)
}

#[test]
fn a_value_is_read_up_to_its_limit() {
    check(4096, |bytes| {
        holding([seat(0, bytes)]).about().seats.first().map_or(0, |seat| seat.name.len())
    });
    check(1_000_000, |x_m| {
        holding([ping(0, x_m)]).frame(0.0, None).events.first().map_or(0, |it| it.at.x as usize)
    });
    check(16 << 20, |bytes| {
        let catalogue = fact(0, &[&[2, 13], &[0; 32], &uints(&[bytes])]);
        holding([catalogue]).catalogue().map_or(0, |blob| blob.bytes as usize)
    });
    check(64, |seen| {
        let replay = holding([Track { looks: 1, seen, ..Track::default() }.fact()]);
        entries(&replay).map(|it| if let Entry::Sight(it) = it { it.seen.len() } else { 0 }).sum()
    });
}

#[test]
fn things_are_counted_up_to_their_limits() {
    check(4096, |count| holding((0..count).map(|tank| seat(tank, 1))).about().seats.len());
    check(65_000, |count| pings(count).walk().count());
    check(1280, |count| tracks(count).walk().filter(|(tick, _)| *tick == Tick(0)).count());
    check(8192, |count| {
        let track =
            |tank: usize| Track { tank, looks: (count - tank * 60).min(60), ..Track::default() };
        let replay = holding((0..count.div_ceil(60)).map(|tank| track(tank).fact()));
        entries(&replay).filter(|entry| matches!(entry, Entry::Sight(_))).count()
    });
    check(8192, |count| {
        Stats::of(&holding((0..count).map(|tank| event(tank, 0, &[0, tank, 0, 0, 0])))).tanks.len()
    });
    check(250_000, |count| {
        let escapes = (0..count).flat_map(|tank| fact(0, &[&uints(&[4, 4, tank, 1])]));
        let moments = Block { kind: 6, ticks: [0, 599], contents: escapes.collect() };
        replay_of(&[play(0, Vec::new()), moments.bytes()]).moments().len()
    });
}

#[test]
fn a_stretch_that_holds_too_much_says_so_once_it_is_met() {
    let bulky = replay_of(&[play(0, vec![0; 16 << 20]), play(0, ping(0, 0))]);
    for (mut replay, is_overfull) in [
        (pings(65_000), false),
        (pings(65_001), true),
        (tracks(1280), false),
        (tracks(1281), true),
        (bulky, true),
    ] {
        replay.frame(0.0, None);
        assert_eq!(says(&replay, "more than any match"), is_overfull);
    }
}

#[test]
fn a_block_is_damage_if_it_is_too_large_or_unpacks_to_too_much() {
    let is_intact = |block: Vec<u8>| !says(&replay_of(&[play(0, Vec::new()), block]), "damaged");
    check(16 << 20, |bytes| {
        let filler = Block { kind: 200, ticks: [0; 2], contents: vec![0; bytes] };
        if is_intact(filler.bytes()) { bytes } else { 0 }
    });
    check(64 * (26 + 100), |unpacked_bytes| {
        let mut block = Block { kind: PLAY, ticks: [0; 2], contents: vec![0; 100] }.bytes();
        block[5] = 1;
        block[18..22].copy_from_slice(&(unpacked_bytes as u32).to_le_bytes());
        let sum = crc32fast::hash(&[&block[..22], &block[26..]].concat());
        block[22..26].copy_from_slice(&sum.to_le_bytes());
        if is_intact(block) { unpacked_bytes } else { 0 }
    });
    check(1 << 31, |last| {
        let filler = Block { kind: 200, ticks: [0, last as u32], contents: Vec::new() };
        if is_intact(filler.bytes()) { last } else { 0 }
    });
}

#[test]
fn a_scan_gives_up_after_16_383_false_heads() {
    check(16_383, |count| {
        let heads = [b"\xfaHDB".as_slice(), &[0xff; 22]].concat().repeat(count);
        let replay = replay_of(&[play(0, Vec::new()), heads, play(1, Vec::new())]);
        if replay.about().duration_s() > 10.0 { count } else { 0 }
    });
}

#[test]
fn what_would_pack_too_well_to_be_read_is_stored_as_it_is() {
    let stage = stage(&format!("{VILLAGE}{}", " ".repeat(1 << 20)), TANKS);
    let (_folder, replay) = opened(&recorded(&stage, &stage, sim::Mode::Tdm, 2, 1.0));
    assert!(replay.about().is_complete && replay.stage().arena.text == stage.arena.text);
}

#[test]
fn a_replay_that_claims_to_last_a_year_is_directed_like_any_other() {
    let kill = |number: usize| {
        fact(number * 100_000, &[&uints(&[4, 0, 0, 0, number]), &200_f32.to_le_bytes(), &[0]])
    };
    let kills =
        Block { kind: 6, ticks: [0, 1 << 31], contents: (0..20_000).flat_map(kill).collect() };
    let mut replay =
        replay_of(&[play(0, seat(0, 4096)), play(3_579_000, Vec::new()), kills.bytes()]);
    let (marks, best) = (timeline_marks(&replay), highlights(&replay));
    assert_eq!((marks.len(), best.len()), (20_000, 20_000));
    assert!(marks[0].caption.len() < 256 && best[0].caption.len() < 256);
    let mut director = Director::new(&replay);
    let shown = [0.0, 1e7, 1e7 + 8.0, 1e9].map(|time_s| director.direct(&mut replay, time_s));
    assert!(shown.is_sorted_by(|a, b| a.take < b.take));
    assert!(shown.iter().all(|it| it.shot.eye.is_finite() && it.shot.direction.is_finite()));
}

#[test]
fn a_flood_of_offences_is_one_finding_of_each_sort() {
    // Each shell is fired east at 100 km/s, and then strikes a tank as far away.
    let flight = |shot: usize| {
        let (fired, landed) = ([0, 0, 20_000_000, 0, 0], [2, 2, shot * 2, 0, 4, 1, 0, 0, 0]);
        [event(shot * 2, 0, &fired), event(shot * 2 + 1, 100_000, &landed)].concat()
    };
    let tracks = (0..10).map(|second| Track { second, ..Track::default() }.fact());
    let findings = verify(&holding(tracks.chain((0..30_000).map(flight)))).findings;
    for offence in [Offence::Health, Offence::FireRate, Offence::Shell] {
        assert_eq!(findings.iter().filter(|it| it.offence == offence).count(), 1, "{offence:?}");
    }
}

#[test]
fn findings_stop_at_100_000() {
    // In each stretch, 5,000 tanks hit for a million.
    let hit = |tank: usize| event(tank, 0, &[3, tank, 0, 0, 0, 0, 0, 0, 0, 1_000_000]);
    check(100_000, |count| {
        let hits = |stretch: usize| (0..(count - stretch * 5000).min(5000)).flat_map(hit).collect();
        let stretches = (0..count.div_ceil(5000)).map(|it| play(it as u32, hits(it)));
        verify(&replay_of(&Vec::from_iter(stretches))).findings.len()
    });
}

#[test]
fn a_merge_that_would_fill_the_disk_is_refused_and_leaves_nothing() {
    let mut stretches = vec![play(0, (0..300).flat_map(|tank| seat(tank, 4000)).collect())];
    stretches.extend((1..100).map(|stretch| play(stretch, Vec::new())));
    let (folder, _) = opened(&file(&stretches));
    let out = folder.path().join("out");
    let error = replay::merge(&[folder.path().join("match.hdreplay")], &out).unwrap_err();
    assert!(
        error.to_string().contains("times the size of its sources") && !out.exists(),
        "{error}"
    );
}

/// The replay of one who hears these facts from peer 1, about the first second of its tank.
fn having_heard(facts: &[Vec<u8>]) -> Replay {
    let source = holding([]);
    let (stage, rules) = (source.stage(), source.about().rules);
    let mut peer = Peer::new(PeerId(0), sim::World::new(stage.clone(), rules, PeerId(0)));
    let (name, class, pilot) = ("Bo".into(), Class::Scout, Pilot::Player);
    let entrant = Entrant { name, team: None, class, pilot, owner: PeerId(1) };
    peer.handle_ruling(Tick(0), Ruling::Seated { tank: TankId(0), entrant });
    let (map, manifest) = ("Village".into(), "".into());
    let heading = Heading { match_id: 0, round: 0, recorded_at: 0, map, rules, manifest };
    let mut scribe = Scribe::new(Vec::new(), &heading, stage).unwrap();
    let witness = Witness { peer: PeerId(0), look: None, chat: &Arc::default() };
    let mut recorder = Recorder::new(heading, peer.world(), witness);
    for tick in 1..=61 {
        peer.skip_to(Tick(tick));
        recorder.observe(peer.world(), witness);
    }
    // The match's tag and the second come first.
    recorder.hear_share(PeerId(1), &[uints(&[0, 0]), facts.concat()].concat());
    recorder.finish();
    std::iter::from_fn(|| recorder.poll()).for_each(|batch| scribe.write(&batch).unwrap());
    Replay::from_bytes("the listener's", scribe.finish().unwrap()).unwrap()
}

#[test]
fn a_share_is_taken_up_to_its_limits() {
    check(8 << 10, |least_bytes| {
        let replay = having_heard(&[Track { least_bytes, ..Track::default() }.fact()]);
        if replay.is_exact(0.0, TankId(0)) { least_bytes } else { 0 }
    });
    check(120, |count| {
        let pings = (0..count).flat_map(|sequence| ping(sequence, 0)).collect();
        let events = having_heard(&[Track::default().fact(), pings]).frame(0.0, None).events;
        events.iter().filter(|event| matches!(event.what, What::Pinged { .. })).count()
    });
}
