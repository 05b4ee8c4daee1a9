//! Facts and files that no recorder would write, made as `docs/replay-format.md` describes.

use replay::Replay;

use crate::live::{Block, LIVE, PLAY, blocks};

pub(crate) fn uints(numbers: &[usize]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for mut number in numbers.iter().copied() {
        while number >= 128 {
            bytes.push(number as u8 | 128);
            number >>= 7;
        }
        bytes.push(number as u8);
    }
    bytes
}

/// `tick` counts from its block's first, and `parts` begin with its kind.
pub(crate) fn fact(tick: usize, parts: &[&[u8]]) -> Vec<u8> {
    let body = [uints(&[tick * 2]), parts.concat()].concat();
    [uints(&[body.len() * 4]), body].concat()
}

/// From peer 1, at tick 0 and `x_m` east of the centre.
pub(crate) fn event(sequence: usize, x_m: usize, what: &[usize]) -> Vec<u8> {
    fact(0, &[&uints(&[1, 2, sequence, x_m * 200, 0, 0]), &uints(what)])
}

pub(crate) fn ping(sequence: usize, x_m: usize) -> Vec<u8> {
    event(sequence, x_m, &[7, 0])
}

pub(crate) fn seat(tank: usize, name_bytes: usize) -> Vec<u8> {
    fact(0, &[&uints(&[2, 2, tank, name_bytes]), &vec![b'a'; name_bytes], &[0, 0, 0, 1, 1]])
}

#[derive(Default)]
struct Bits(Vec<bool>);

impl Bits {
    fn plain(&mut self, number: usize, count: u32) {
        self.0.extend((0..count).map(|bit| (number >> bit) & 1 == 1));
    }

    fn golomb(&mut self, number: usize, order: u32) {
        let shifted = number + (1 << order);
        self.plain(0, shifted.ilog2() - order);
        self.plain(1, 1);
        self.plain(shifted, shifted.ilog2());
    }
}

/// An exact track of a scout that stands at the centre, with a health of 65,536.
#[derive(Default)]
pub(crate) struct Track {
    pub tank: usize,
    pub second: usize,
    pub looks: usize,
    /// By each look.
    pub seen: usize,
    /// It is padded to this many.
    pub least_bytes: usize,
}

impl Track {
    pub(crate) fn fact(self) -> Vec<u8> {
        let mut bits = Bits::default();
        bits.golomb(0, 0);
        bits.golomb(0, 0);
        bits.golomb(self.looks, 1);
        for look in 0..self.looks {
            let toggled = if look == 0 { self.seen } else { 0 };
            bits.plain(look, 6);
            bits.golomb(toggled, 0);
            (0..toggled).for_each(|_| bits.golomb(0, 2));
        }
        // One set of vitals, with one field: the third, of 17 bits.
        for (number, order) in [(0, 0), (1, 2), (2, 0), (17, 3)] {
            bits.golomb(number, order);
        }
        bits.plain(0, 16);
        bits.golomb(0, 0);
        [3, 2, 3].repeat(10).into_iter().for_each(|order| bits.golomb(0, order));
        let byte = |bits: &[bool]| bits.iter().rfold(0, |byte, &bit| byte * 2 + u8::from(bit));
        let mut bytes = Vec::from_iter(bits.0.chunks(8).map(byte));
        bytes.resize(bytes.len().max(self.least_bytes), 0);
        fact(self.second * 60, &[&uints(&[0, self.tank, 1, bytes.len()]), &bytes])
    }
}

/// A block that is the whole of a stretch.
pub(crate) fn play(stretch: u32, contents: Vec<u8>) -> Vec<u8> {
    Block { kind: PLAY, ticks: [stretch * 600, stretch * 600 + 599], contents }.bytes()
}

/// After a true heading and stage.
pub(crate) fn file(forged: &[Vec<u8>]) -> Vec<u8> {
    [&LIVE.bytes[..blocks(&LIVE.bytes)[1].0.end], &forged.concat()].concat()
}

pub(crate) fn replay_of(forged: &[Vec<u8>]) -> Replay {
    Replay::from_bytes("a forgery", file(forged)).unwrap()
}
