//! Files that are not what was written.

use std::fs;

use replay::{About, Error, Replay};
use sim::Random;

use crate::{
    live::{Block, CHECKPOINT, LIVE, PLAY, PLAYER, blocks, rebuilt},
    skirmish::opened,
};

fn open(bytes: &[u8]) -> Result<Replay, Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    Replay::open(file.path())
}

/// Where the block lies that has the first tick of this second.
fn place(kind: u8, second: u32) -> std::ops::Range<usize> {
    let is_it = |block: &Block| block.kind == kind && block.ticks[0] == second * 60;
    blocks(&LIVE.bytes).into_iter().find(|(_, block)| is_it(block)).unwrap().0
}

#[track_caller]
fn assert_lacks(replay: &Replay, words: &[&str]) {
    let About { is_complete, missing, .. } = replay.about();
    assert!(!is_complete && words.iter().all(|it| missing.concat().contains(it)), "{missing:?}");
}

#[track_caller]
fn assert_plays(replay: &mut Replay, times_s: &[f64]) {
    let mut whole = open(&LIVE.bytes).unwrap();
    for &time_s in times_s {
        assert!(
            replay.frame(time_s, Some(PLAYER)) == whole.frame(time_s, Some(PLAYER)),
            "{time_s}"
        );
    }
}

#[test]
fn a_file_cut_short_anywhere_plays_up_to_the_cut() {
    let block = place(PLAY, 47);
    for cut in [block.start, block.start + 3, block.start + 26, block.end - 1] {
        let mut replay = open(&LIVE.bytes[..cut]).unwrap();
        assert_lacks(&replay, &["cut short", "0:47"]);
        assert_plays(&mut replay, &[1.0, 30.0, 46.9]);
        let (about, last) = (replay.about().clone(), replay.frame(f64::MAX, None));
        assert!(about.seats.iter().map(|it| it.tally).eq(last.tanks.iter().map(|it| it.tally)));
        assert!(about.winner.is_none() && !replay.moments().is_empty());
    }
    assert_lacks(&open(&LIVE.bytes[..LIVE.bytes.len() - 1]).unwrap(), &["cut short"]);
}

#[test]
fn a_file_padded_with_zeros_plays_all_that_it_has() {
    for (kept, last_s) in [(LIVE.bytes.len(), 74.0), (place(PLAY, 47).start + 99, 46.5)] {
        let mut replay = open(&[&LIVE.bytes[..kept], &[0; 100_000]].concat()).unwrap();
        assert_lacks(&replay, &["padding"]);
        assert_plays(&mut replay, &[10.0, last_s]);
    }
}

#[test]
fn damage_in_the_middle_loses_only_its_own_seconds() {
    let lost = place(PLAY, 23).start + 40..place(PLAY, 25).end - 40;
    let mut zeroed = LIVE.bytes.clone();
    zeroed[lost.clone()].fill(0);
    for bytes in [zeroed, [&LIVE.bytes[..lost.start], &LIVE.bytes[lost.end..]].concat()] {
        let mut replay = open(&bytes).unwrap();
        assert_lacks(&replay, &["from 0:23 to 0:26", "bytes are damaged"]);
        assert_plays(&mut replay, &[22.9]);
        // The tanks wait where they were last known, and the next checkpoint mends the score.
        let [held, after] = [25.0, 60.0].map(|time_s| replay.frame(time_s, None));
        let live = &LIVE.frames[60 * 60 - 1].0;
        assert_eq!(held.tanks.len(), 12);
        assert!(after.tanks.iter().map(|it| it.tally).eq(live.tanks.iter().map(|it| it.tally)));
        assert_eq!(replay.about().seats, open(&LIVE.bytes).unwrap().about().seats);
    }
}

#[test]
fn a_lost_checkpoint_heading_map_or_index_costs_no_frame() {
    let all = blocks(&LIVE.bytes);
    let places =
        [place(CHECKPOINT, 40), all[0].0.clone(), all[1].0.clone(), all[all.len() - 2].0.clone()];
    for place in places {
        let mut bytes = LIVE.bytes.clone();
        bytes[place.end - 1] ^= 1;
        let mut replay = open(&bytes).unwrap();
        assert_lacks(&replay, &["damaged"]);
        assert_plays(&mut replay, &[5.0, 45.0, 70.0]);
    }
}

#[test]
fn the_index_and_a_scan_find_the_same() {
    let (folder, replay) = opened(&LIVE.bytes);
    assert_eq!(&About::read(&folder.path().join("match.hdreplay")).unwrap(), replay.about());
}

#[test]
fn a_long_file_is_opened_by_its_index_and_tells_of_damage_once_it_is_met() {
    let all = blocks(&LIVE.bytes);
    let (index, mut trailer) = (all[all.len() - 2].0.start, all[all.len() - 1].1.clone());
    trailer.contents = (index as u64).to_le_bytes().into();
    let filler = Block { kind: 200, ticks: [0; 2], contents: vec![0; 16 << 20] };
    let mut bytes = [LIVE.bytes.clone(), filler.bytes(), trailer.bytes()].concat();
    bytes[place(PLAY, 55).end - 1] ^= 1;
    let (folder, mut replay) = opened(&bytes);
    assert_plays(&mut replay, &[30.0]);
    assert!(replay.about().is_complete);
    assert_eq!(replay.frame(55.5, None).tanks.len(), 12);
    assert_lacks(&replay, &["0:50", "damaged"]);
    assert_lacks(&Replay::open_checked(&folder.path().join("match.hdreplay")).unwrap(), &["0:55"]);
}

#[test]
fn each_file_that_does_not_play_says_why() {
    let newer = [&LIVE.bytes[..16], &2_u32.to_le_bytes(), &LIVE.bytes[20..]].concat();
    let no_map = rebuilt(&LIVE.bytes, |block| match block.kind {
        1 => vec![Block { contents: b"\x02()\x02()".into(), ..block }],
        _ => vec![block],
    });
    for (bytes, words) in [
        (&[][..], "is empty"),
        (b"\x89PNG\r\n", "not a Hulldown replay"),
        (&[0; 5000], "not a Hulldown replay"),
        (&newer, "newer replay format 2"),
        (&LIVE.bytes[..7], "no part of the match is intact"),
        (&LIVE.bytes[..300], "no part of the match is intact"),
        (&no_map, "cannot use"),
    ] {
        let error = open(bytes).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    let folder = tempfile::tempdir().unwrap();
    for path in [folder.path(), &folder.path().join("gone")] {
        assert!(matches!(Replay::open(path), Err(Error::Unreadable { .. })));
    }
}

#[test]
fn a_block_that_claims_a_huge_size_is_damage_even_with_a_true_checksum() {
    let start = place(PLAY, 23).start;
    for field in [14, 18] {
        let mut huge = Block { kind: PLAY, ticks: [0, 59], contents: vec![0; 8] }.bytes();
        huge[5] = 1;
        huge[field..field + 4].copy_from_slice(&u32::MAX.to_le_bytes());
        let sum = crc32fast::hash(&[&huge[..22], &huge[26..]].concat());
        huge[22..26].copy_from_slice(&sum.to_le_bytes());
        let mut replay =
            open(&[&LIVE.bytes[..start], &huge, &LIVE.bytes[start..]].concat()).unwrap();
        assert_lacks(&replay, &["34 bytes are damaged"]);
        assert_plays(&mut replay, &[0.5, 23.5]);
    }
}

#[test]
fn unknown_kinds_of_block_and_of_fact_are_skipped() {
    // Kind 99, and then an event of kind 99; each is four or more bytes after its length.
    let strangers =
        [&[4 << 2 | 2, 0, 99, 7, 7][..], &[9 << 2, 0, 1, 1, 1, 0, 0, 0, 99, 7]].concat();
    let bytes = rebuilt(&LIVE.bytes, |mut block| {
        if (2..=7).contains(&block.kind) {
            block.contents.splice(..0, strangers.clone());
        }
        vec![Block { kind: 77, ..block.clone() }, block]
    });
    let mut replay = open(&bytes).unwrap();
    assert_eq!(replay.about(), open(&LIVE.bytes).unwrap().about());
    assert_plays(&mut replay, &[0.0, 33.3, 74.0]);
}

#[test]
fn a_fact_that_is_written_twice_plays_once() {
    let bytes = rebuilt(&LIVE.bytes, |block| vec![block.clone(), block]);
    let mut replay = open(&bytes).unwrap();
    assert_eq!(replay.moments(), open(&LIVE.bytes).unwrap().moments());
    assert_plays(&mut replay, &[15.0, 33.3, 74.0]);
}

#[test]
fn nonsense_behind_true_checksums_never_panics_or_gives_a_nan() {
    for seed in 0..12 {
        let mut random = Random::new(seed, 0);
        let bytes = rebuilt(&LIVE.bytes, |mut block| {
            for _ in 0..usize::from(block.kind > 1) * (block.contents.len() / 60).max(1) {
                let place = random.index(block.contents.len());
                block.contents[place] = [0, 0xff, random.index(256) as u8][random.index(3)];
            }
            if random.index(60) == 0 {
                block.ticks = block.ticks.map(|tick| tick + (1 << (10 + random.index(21))));
            }
            vec![block]
        });
        let (folder, mut replay) = opened(&bytes);
        for time_s in (0..150).map(|half| f64::from(half) / 2.0 + 0.007).chain([f64::MAX]) {
            let frame = replay.frame(time_s, Some(PLAYER));
            let is_finite = |it: &sim::TankView| {
                it.pose.position.is_finite() && it.pose.gun_direction().is_finite()
            };
            assert!(
                frame.tanks.iter().all(is_finite)
                    && frame.events.iter().all(|it| it.at.is_finite())
            );
            assert!(replay.gaze(time_s, PLAYER).is_none_or(|it| (it.eye + it.aim).is_finite()));
        }
        assert!(replay.walk().is_sorted_by_key(|(tick, _)| tick));
        replay::merge(&[folder.path().join("match.hdreplay")], &folder.path().join("out")).unwrap();
    }
}
