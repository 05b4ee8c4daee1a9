//! All that one peer tells another in one tick, and can do without.

use sim::{TankId, Tick};

use super::{
    Section,
    bits::{Read, Reader, Writer},
};

/// 68 seconds of ticks: the reader takes the one that is nearest to its own.
const TICK_BITS: u32 = 12;
const MOST_SECTIONS: usize = 4096;
const MOST_INTERESTS: usize = 256;

#[derive(Debug, Clone, PartialEq, Default)]
pub(crate) struct Datagram {
    /// The count of matches begun, modulo [`Datagram::GAMES`].
    pub game: u32,
    pub tick: Tick,
    pub sections: Vec<Section>,
    pub interests: Option<Interests>,
    pub clock_question: Option<ClockQuestion>,
    pub clock_answer: Option<ClockAnswer>,
}

/// What the sender wants from the listener, and can do for it.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub(crate) struct Interests {
    /// In the listener's tanks. One that is left out has none.
    pub tanks: Vec<Interest>,
    /// How many streams of 10 updates a second the sender could relay for the listener.
    pub offer: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Interest {
    pub tank: TankId,
    /// Up to 15.
    pub level: u8,
    /// The helper that should be relaying it is not.
    pub is_starved: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct ClockQuestion {
    pub asked_ms: u16,
    pub is_pressing: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct ClockAnswer {
    /// The question's, moved on by as long as the answer waited for a ride.
    pub asked_ms: u16,
    /// The coordinator's clock, in whole ticks and a little more.
    pub tick: Tick,
    pub past_tick_ms: u32,
}

impl Datagram {
    pub(crate) const GAMES: u32 = 4;

    pub(crate) fn encode(&self) -> Vec<u8> {
        let mut out = Writer::default();
        out.bits(self.game, 2);
        out.bits(self.tick.0, TICK_BITS);
        out.list(&self.sections, |out, section| section.write(self.tick, out));
        out.option(self.interests.as_ref(), |out, interests| {
            out.list(interests.tanks.iter().take(MOST_INTERESTS), |out, interest| {
                out.tank(interest.tank);
                out.bits(interest.level.into(), 4);
                out.flag(interest.is_starved);
            });
            out.number(interests.offer, 5);
        });
        out.option(self.clock_question, |out, question| {
            out.bits(question.asked_ms.into(), 16);
            out.flag(question.is_pressing);
        });
        out.option(self.clock_answer, |out, answer| {
            out.bits(answer.asked_ms.into(), 16);
            out.number(answer.past_tick_ms, 5);
            out.number(answer.tick.0, 8);
        });
        out.finish()
    }

    pub(crate) fn decode(bytes: &[u8], now: Tick) -> Read<Self> {
        Reader::whole(bytes, |input| {
            let game = input.bits(2)?;
            let ahead = input.bits(TICK_BITS)?.wrapping_sub(now.0) << (32 - TICK_BITS);
            let tick = Tick(now.0.saturating_add_signed(ahead.cast_signed() >> (32 - TICK_BITS)));
            Ok(Self {
                game,
                tick,
                sections: input.list(MOST_SECTIONS, |input| Section::read(tick, input))?,
                interests: input.option(read_interests)?,
                clock_question: input.option(|input| {
                    Ok(ClockQuestion {
                        asked_ms: input.bits(16)? as u16,
                        is_pressing: input.flag()?,
                    })
                })?,
                clock_answer: input.option(|input| {
                    Ok(ClockAnswer {
                        asked_ms: input.bits(16)? as u16,
                        past_tick_ms: input.number(5)?,
                        tick: Tick(input.number(8)?),
                    })
                })?,
            })
        })
    }
}

fn read_interests(input: &mut Reader) -> Read<Interests> {
    let tanks = input.list(MOST_INTERESTS, |input| {
        Ok(Interest { tank: input.tank()?, level: input.bits(4)? as u8, is_starved: input.flag()? })
    })?;
    Ok(Interests { tanks, offer: input.number(5)? })
}
