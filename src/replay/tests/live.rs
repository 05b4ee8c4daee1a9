//! A recorded match with the frames that were shown in it, and the blocks of a file as another
//! reader would find them.

use std::{
    ops::Range,
    sync::{Arc, LazyLock},
};

use content::{Class, Skill};
use glam::{Quat, Vec3};
use replay::{Heading, Look, Recorder, Scribe, Witness};
use sim::{
    Controls, Entrant, Frame, Mode, Order, Peer, PeerId, Pilot, Remark, Rules, TankId, Team, World,
};

use crate::skirmish::{TANKS, VILLAGE, stage};

pub(crate) const PLAYER: TankId = TankId(0);

pub(crate) struct Live {
    pub bytes: Vec<u8>,
    /// One for each tick up to the whistle, through the player's eyes.
    pub frames: Vec<(Frame, Look)>,
    /// At 40 s.
    pub recent: replay::Recent,
}

/// Seventy seconds of capture the flag among twelve tanks.
pub(crate) static LIVE: LazyLock<Live> = LazyLock::new(|| {
    let (id, stage) = (PeerId(0), stage(VILLAGE, TANKS));
    let rules = Rules { mode: Mode::Ctf, duration_s: 70.0, score_limit: None, seed: 3 };
    let mut peer = Peer::new(id, World::new(stage.clone(), rules, id)).with_autopilot(Skill::Hard);
    for seat in 0..12 {
        let (name, class) = (format!("Tank {seat}").into(), Class::ALL[seat / 2 % 3]);
        let pilot = if seat == 0 { Pilot::Player } else { Pilot::Bot(Skill::Hard) };
        let team = Some(Team::BOTH[seat % 2]);
        peer.order(Order::Seat(Entrant { name, team, class, pilot, owner: id })).unwrap();
    }
    peer.order(Order::OpenRound).unwrap();
    let (map, manifest) = ("Village".into(), "abc".into());
    let heading = Heading { match_id: 7, round: 1, recorded_at: 1_000, map, rules, manifest };
    let (mut recorder, mut recent, mut frames) = (None::<Recorder>, None, Vec::new());
    let mut chat: Arc<[Remark]> = Arc::default();
    while !recorder.as_ref().is_some_and(Recorder::has_ended) {
        peer.step(&Controls::default());
        while peer.poll().is_some() {}
        let (world, tick) = (peer.world(), peer.world().now());
        if tick.0 % 70 == 0 {
            let text = format!("héllo {}", tick.0).into();
            let remark = Remark { tick, name: "Ada".into(), text, is_spoken: true };
            chat = chat.iter().skip(chat.len() / 50).cloned().chain([remark]).collect();
        }
        let direction = Quat::from_rotation_y(tick.0 as f32 / 40.0) * Vec3::new(0.0, -0.28, -0.96);
        let eye = world.tank(PLAYER).unwrap().pose.position + Vec3::Y * 3.0 - direction * 11.0;
        let look =
            Look { eye, direction, is_sniping: tick.0 % 500 > 400, aim: eye + direction * 60.0 };
        let witness = Witness { peer: id, look: Some(look), chat: &chat };
        let recorder =
            recorder.get_or_insert_with(|| Recorder::new(heading.clone(), world, witness));
        recorder.observe(world, witness);
        if tick.0 == 40 * 60 + 17 {
            recent = Some(recorder.recent());
        }
        if !recorder.has_ended() {
            frames.push((Frame { chat: chat.clone(), ..world.frame(Some(PLAYER)) }, look));
        }
    }
    let mut scribe = Scribe::new(Vec::new(), &heading, &stage).unwrap();
    let mut recorder = recorder.unwrap();
    std::iter::from_fn(|| recorder.poll()).for_each(|batch| scribe.write(&batch).unwrap());
    Live { bytes: scribe.finish().unwrap(), frames, recent: recent.unwrap() }
});

pub(crate) const CHECKPOINT: u8 = 2;
pub(crate) const PLAY: u8 = 3;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Block {
    pub kind: u8,
    pub ticks: [u32; 2],
    pub contents: Vec<u8>,
}

impl Block {
    /// It is stored as it is.
    pub(crate) fn bytes(&self) -> Vec<u8> {
        let length = self.contents.len() as u32;
        let words = [self.ticks[0], self.ticks[1], length, length].map(u32::to_le_bytes).concat();
        let head = [b"\xfaHDB".as_slice(), &[self.kind, 0], &words].concat();
        let sum = crc32fast::hash(&[head.as_slice(), &self.contents].concat());
        [head.as_slice(), &sum.to_le_bytes(), &self.contents].concat()
    }
}

/// Each with where it lies.
pub(crate) fn blocks(file: &[u8]) -> Vec<(Range<usize>, Block)> {
    let (mut all, mut start) = (Vec::new(), 20);
    while start < file.len() {
        let word = |at: usize| u32::from_le_bytes(file[start + at..][..4].try_into().unwrap());
        let stored = &file[start + 26..][..word(14) as usize];
        let contents = match file[start + 5] {
            0 => stored.to_vec(),
            _ => zstd::bulk::decompress(stored, word(18) as usize).unwrap(),
        };
        let end = start + 26 + stored.len();
        all.push((
            start..end,
            Block { kind: file[start + 4], ticks: [word(6), word(10)], contents },
        ));
        start = end;
    }
    all
}

/// The same file with its blocks changed, and their checksums right.
pub(crate) fn rebuilt(file: &[u8], mut change: impl FnMut(Block) -> Vec<Block>) -> Vec<u8> {
    let changed = blocks(file).into_iter().flat_map(|(_, block)| change(block));
    file[..20].iter().copied().chain(changed.flat_map(|block| block.bytes())).collect()
}
