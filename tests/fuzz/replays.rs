//! Replays, and the notes beside them.

use heat_map::HeatMap;
use replay::{Director, Notes, Replay, Stats};

use crate::{Target, sample};

pub(crate) const REPLAYS: Target = Target {
    name: "replays",
    is_text: false,
    seeds: || {
        let file = sample("data/replays/yard.hdreplay");
        vec![unpacked(&file), file]
    },
    try_out: watch,
};

pub(crate) const NOTES: Target = Target {
    name: "notes",
    is_text: true,
    seeds: || vec![sample("data/replays/yard.hdreplay.notes.ron")],
    try_out: fly,
};

/// These are as `docs/replay-format.md` has them.
const FILE_HEAD: usize = 20;
const BLOCK_HEAD: usize = 26;
const CHECKSUM: usize = 22;
const MAGIC: &[u8] = b"\xfaHDB";

fn stored_length(block: &[u8]) -> Option<usize> {
    Some(u32::from_le_bytes(*block.get(14..)?.first_chunk()?) as usize)
}

/// With every block stored plainly, so that a changed byte is a changed fact.
fn unpacked(file: &[u8]) -> Vec<u8> {
    let (head, mut rest) = file.split_at(FILE_HEAD);
    let mut plain = head.to_vec();
    while let Some(length) = stored_length(rest) {
        let block = rest.split_off(..BLOCK_HEAD + length).unwrap();
        let (mut head, stored) = (block[..BLOCK_HEAD].to_vec(), &block[BLOCK_HEAD..]);
        let contents = if head[5] == 0 { stored.into() } else { zstd::decode_all(stored).unwrap() };
        head[5] = 0;
        head.copy_within(18..22, 14);
        plain.extend([head, contents].concat());
    }
    plain
}

fn with_true_checksums(file: &[u8]) -> Vec<u8> {
    let mut file = file.to_vec();
    for at in (0..file.len()).rev() {
        let rest = &mut file[at..];
        let length = stored_length(rest).filter(|_| rest.starts_with(MAGIC));
        if let Some(block) = length.and_then(|length| rest.get_mut(..BLOCK_HEAD + length)) {
            let sum = crc32fast::hash(&[&block[..CHECKSUM], &block[BLOCK_HEAD..]].concat());
            block[CHECKSUM..BLOCK_HEAD].copy_from_slice(&sum.to_le_bytes());
        }
    }
    file
}

fn watch(file: &[u8]) -> bool {
    let Ok(mut replay) = Replay::from_bytes("", with_true_checksums(file)) else { return false };
    let (about, mut director) = (replay.about().clone(), Director::new(&replay));
    for share in [0.6, 0.0, 1.0, 0.3] {
        let time_s = about.span_s.start() + share * about.duration_s();
        let frame = replay.frame(time_s, about.own_tank);
        assert!(
            frame.tanks.iter().all(|it| (it.pose.position + it.pose.gun_direction()).is_finite())
        );
        assert!(frame.events.iter().all(|event| event.at.is_finite()));
        if share == 0.6 {
            director.direct(&mut replay, time_s);
        }
    }
    replay::timeline_marks(&replay);
    replay::highlights(&replay);
    replay::verify(&replay);
    HeatMap::new(&replay, &Stats::of(&replay)).hottest_s();
    true
}

fn fly(text: &[u8]) -> bool {
    let Ok(notes) = Notes::from_bytes(text, 0.0) else { return false };
    for path in &notes.paths {
        for pair in path.keyframes().windows(2) {
            let between = path.sample(pair[0].time_s.midpoint(pair[1].time_s)).unwrap();
            assert!(between.shot.eye.is_finite() && between.shot.rotation().is_finite());
        }
    }
    !notes.paths.is_empty()
}
