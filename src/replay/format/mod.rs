//! The bytes of a replay file, as `docs/replay-format.md` describes them.
//!
//! Every value is written field by field here, so that a change to the rules' own types cannot
//! change the format unnoticed. Whatever is read is checked here or in `play::stretch`.

mod bits;
mod block;
mod change;
mod curve;
mod event;
mod field;
mod index;
mod moment;
mod record;
mod standing;
mod state;
mod track;

pub(crate) use block::{Block, Kind, MAGIC, PREAMBLE_BYTES, Packer, Source, Unpacker};
pub use change::Change;
pub(crate) use field::{Field, Garbled, Read};
pub(crate) use index::Index;
pub(crate) use moment::Moments;
pub use moment::{Moment, MomentKind};
pub use record::Heading;
pub(crate) use record::{Item, Record};
use sim::{TICKS_PER_S, Tick};
pub(crate) use standing::Standing;
pub use state::{ANGLE_STEP_RAD, Look, POSITION_STEP_M};
pub(crate) use state::{CURVES, Sample, TANK_CURVES, Vitals};
pub(crate) use track::{MOST_SEEN, Motion, Sights, Track};

/// It rises only for a change that an older reader could not skip.
pub const FORMAT_VERSION: u32 = 1;
/// A file is read a *stretch* at a time, and each begins with a checkpoint.
pub(crate) const STRETCH_TICKS: u32 = 10 * TICKS_PER_S;
/// Over a year of play, and far from overflowing.
pub(crate) const LAST_TICK: Tick = Tick(1 << 31);

pub(crate) fn stretch_of(tick: Tick) -> u32 {
    tick.0 / STRETCH_TICKS
}

/// The first tick of the second that `tick` is in.
pub(crate) fn second_of(tick: Tick) -> Tick {
    Tick(tick.0 - tick.0 % TICKS_PER_S)
}
