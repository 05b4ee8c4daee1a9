//! Checks a ruling or a ledger that came from outside, so that nothing later meets a NaN or indexes
//! past the end of a list.

use glam::Vec2;

use crate::{FlagState, Ledger, Phase, PointState, Rules, Ruling, Stage};

/// Beyond any map, clock or count, and far from overflowing.
const LARGEST: f32 = 1e6;

fn is_modest(numbers: impl IntoIterator<Item = f32>) -> bool {
    numbers.into_iter().all(|number| number.abs() <= LARGEST)
}

fn is_place(at: Vec2) -> bool {
    is_modest(at.to_array())
}

impl Rules {
    pub fn is_sound(&self) -> bool {
        (0.0..=LARGEST).contains(&self.duration_s)
    }
}

impl Phase {
    fn is_sound(&self) -> bool {
        !matches!(*self, Self::Results { lasted_s, .. } if !is_modest([lasted_s]))
    }
}

impl FlagState {
    fn is_sound(&self) -> bool {
        !matches!(*self, Self::Dropped { at, .. } if !is_place(at))
    }
}

impl PointState {
    fn is_sound(&self) -> bool {
        is_modest([self.grip, self.grip_per_s])
    }
}

impl Ruling {
    pub fn is_sound(&self, stage: &Stage) -> bool {
        let arena = &stage.arena;
        match *self {
            Self::PhaseChanged(phase) => phase.is_sound(),
            Self::PointChanged { point, state } => {
                point < arena.sites.points.len() && state.is_sound()
            }
            Self::FlagChanged { state, .. } => state.is_sound(),
            Self::PadTaken { pad, .. } => pad < arena.sites.pads.len(),
            Self::GateMoved { gate, .. } => gate < arena.gates.len(),
            Self::PropBroken { prop, falls_toward } => {
                prop < arena.props.len() && falls_toward.is_normalized()
            }
            _ => true,
        }
    }
}

impl Ledger {
    pub(super) fn is_sound(&self, stage: &Stage) -> bool {
        let (arena, fixtures, seats) = (&stage.arena, &self.fixtures, self.seats());
        let counts = [self.round, self.length, self.next_tank.0].into_iter();
        fixtures.broken.len() == arena.props.len()
            && fixtures.gates.len() == arena.gates.len()
            && fixtures.pads_ready_at.len() == arena.sites.pads.len()
            && fixtures.broken.iter().flatten().all(|broken| broken.falls_toward.is_normalized())
            && self.phase.is_sound()
            && self.flags.iter().all(FlagState::is_sound)
            && self.points.iter().all(PointState::is_sound)
            && seats.is_sorted_by(|a, b| a.id < b.id)
            && seats.last().is_none_or(|last| last.id < self.next_tank)
            && counts.chain(seats.iter().map(|seat| seat.epoch)).all(|count| count < u32::MAX / 2)
    }
}
