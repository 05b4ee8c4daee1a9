//! The coordinator's work: roster, clock, score and the objects of the map.
//!
//! It keeps no state of its own. All that it knows is in the ledger, which every peer has.

mod flags;
mod objects;
mod points;
mod roster;
mod rounds;

pub(crate) use objects::{break_prop, objects_touched, touch};
pub use roster::Order;
pub(crate) use roster::carry_out;
pub(crate) use rounds::{is_still_to_count, score};

use crate::{Mode, peer::Voice};

pub(crate) fn step(voice: &mut Voice) {
    if voice.world.ledger().is_battle() {
        objects::close_gates(voice);
        match voice.world.rules().mode {
            Mode::Ctf => flags::step(voice),
            Mode::Control => points::step(voice),
            Mode::Tdm | Mode::Ffa => {}
        }
    }
    rounds::step(voice);
}
