//! What a timeline marks, kept apart from the tracks so that listing it decodes none.

use std::collections::BTreeMap;

use sim::{Phase, TankId, Team, Tick};

use super::field::choice;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Moment {
    pub tick: Tick,
    pub kind: MomentKind,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum MomentKind {
    /// Just those that the scoreboard counts. `fired` is when the shell left the gun.
    Kill {
        killer: TankId,
        victim: TankId,
        fired: Tick,
        range_m: f32,
        by_ricochet: bool,
    },
    /// `team` is the one that scored.
    FlagCaptured {
        team: Team,
        by: Option<TankId>,
    },
    PointCaptured {
        point: usize,
        team: Team,
    },
    Phase(Phase),
    /// A hit left it with little health, and it was still alive ten seconds later.
    NarrowEscape {
        tank: TankId,
        health: u32,
    },
}

choice!(MomentKind {
    0 => Kill { killer, victim, fired, range_m, by_ricochet },
    1 => FlagCaptured { team, by },
    2 => PointCaptured { point, team },
    3 => Phase(phase),
    4 => NarrowEscape { tank, health },
});

impl Moment {
    pub fn time_s(&self) -> f64 {
        self.tick.as_seconds()
    }

    /// The same for two accounts of one moment.
    fn name(&self) -> (Tick, u8, u32) {
        match self.kind {
            MomentKind::Kill { killer, fired, .. } => (fired, 0, killer.0),
            MomentKind::FlagCaptured { team, .. } => (self.tick, 1, team as u32),
            MomentKind::PointCaptured { point, .. } => (self.tick, 2, point as u32),
            MomentKind::Phase(_) => (self.tick, 3, 0),
            MomentKind::NarrowEscape { tank, .. } => (self.tick, 4, tank.0),
        }
    }
}

/// A later account of a moment takes the place of an earlier one.
#[derive(Debug, Clone, Default)]
pub(crate) struct Moments(BTreeMap<(Tick, u8, u32), Moment>);

impl Moments {
    pub(crate) fn note(&mut self, moment: Moment) {
        self.0.insert(moment.name(), moment);
    }

    pub(crate) fn account_of(&self, moment: &Moment) -> Option<&Moment> {
        self.0.get(&moment.name())
    }

    pub(crate) fn in_order(&self) -> Vec<Moment> {
        let mut moments = Vec::from_iter(self.0.values().copied());
        moments.sort_by_key(|moment| moment.tick);
        moments
    }
}
