//! A run of the coordinator's log. Most entries are scores, which are packed into five bytes.

use content::codec;
use sim::{Ruling, Score, Tick};

use super::{
    Garbled,
    bits::{Read, Reader, Writer},
};
use crate::roster::Entry;

const MOST_ENTRIES: usize = 1 << 16;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Logged {
    pub tick: Tick,
    pub entry: Entry,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Batch {
    /// The index of the first.
    pub first: u32,
    pub entries: Vec<Logged>,
}

impl Batch {
    pub(crate) fn encode<'a>(first: u32, entries: impl Iterator<Item = &'a Logged>) -> Vec<u8> {
        let (mut out, mut last) = (Writer::default(), Tick(0));
        out.number(first, 7);
        out.list(entries, |out, &Logged { tick, ref entry }| {
            out.tick(tick, std::mem::replace(&mut last, tick));
            out.flag(matches!(entry, Entry::Ruled(Ruling::Scored(_))));
            if let Entry::Ruled(Ruling::Scored(score)) = entry {
                out.tank(score.shooter);
                out.tick(score.fired, tick);
                out.tank(score.victim);
                out.number(score.damage, 9);
                out.flag(score.killed);
            } else {
                out.bytes(&codec::encode(entry));
            }
        });
        out.finish()
    }

    pub(crate) fn decode(bytes: &[u8]) -> Read<Self> {
        Reader::whole(bytes, |input| {
            let (first, mut tick) = (input.number(7)?, Tick(0));
            let entries = input.list(MOST_ENTRIES, |input| {
                tick = input.tick(tick)?;
                let entry = match input.flag()? {
                    true => Entry::Ruled(Ruling::Scored(Score {
                        shooter: input.tank()?,
                        fired: input.tick(tick)?,
                        victim: input.tank()?,
                        damage: input.number(9)?,
                        killed: input.flag()?,
                    })),
                    false => codec::decode(&input.bytes()?)?,
                };
                if entry.is_sound() { Ok(Logged { tick, entry }) } else { Err(Garbled) }
            })?;
            Ok(Self { first, entries })
        })
    }
}
