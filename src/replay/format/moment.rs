//! What a timeline marks, kept apart from the tracks so that listing it decodes none.

use std::collections::BTreeMap;

use sim::{Phase, TankId, Team, Tick};

use super::field::choice;

/// Something that a timeline marks. Moments are kept apart, so listing them decodes no track.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Moment {
    /// In match time.
    pub tick: Tick,
    /// What happened, and to whom.
    pub kind: MomentKind,
}

/// The sorts of [`Moment`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum MomentKind {
    /// Just those that the scoreboard counts. `fired` is when the shell left the gun.
    Kill {
        /// It may have been destroyed itself while its shell flew.
        killer: TankId,
        /// Whose life ended.
        victim: TankId,
        /// With `killer`, it names the shot.
        fired: Tick,
        /// From the gun to the victim.
        range_m: f32,
        /// The shell had glanced off something first.
        by_ricochet: bool,
    },
    /// `team` is the one that scored.
    FlagCaptured {
        /// Not the flag's own.
        team: Team,
        /// The carrier, if that is known.
        by: Option<TankId>,
    },
    /// A control point changed hands.
    PointCaptured {
        /// Its place in the map's list.
        point: usize,
        /// Its new holder.
        team: Team,
    },
    /// The phase that began.
    Phase(Phase),
    /// A hit left it with little health, and it was still alive ten seconds later.
    NarrowEscape {
        /// The one that got away.
        tank: TankId,
        /// What the hit left it.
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
    /// Match time, as [`Replay::frame`](crate::Replay::frame) takes it.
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
