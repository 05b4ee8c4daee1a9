//! A change of the score, the seats or the map. Each gives the new value and not its cause, so that
//! playing one needs none of the rules.

use content::baked::Blob;
use sim::{
    Breakage, Entrant, FlagState, GateState, Phase, PointState, Remark, Skin, Tally, TankId, Team,
    Tick,
};

use super::field::choice;

/// A new value of something that lasts, such as a score or a gate. It does not give the cause, so
/// playing it needs none of the rules.
#[derive(Debug, Clone, PartialEq)]
pub enum Change {
    /// The countdown, the battle or the results have begun.
    Phase(Phase),
    /// Blue's, then orange's.
    Scores([u32; 2]),
    /// A seat that is left stays on the scoreboard.
    Seat {
        /// Its id is never used for another seat.
        tank: TankId,
        /// Its name, team, pilot and owner.
        entrant: Entrant,
        /// False once it has been left.
        is_present: bool,
    },
    /// It was in a part of a divided match that gave way to the other.
    SeatForgotten {
        /// It leaves the scoreboard too.
        tank: TankId,
    },
    /// One line of the scoreboard.
    Tally {
        /// Whose line.
        tank: TankId,
        /// The totals so far, not what was added.
        tally: Tally,
    },
    /// The tank that the recorder's player drives.
    Own {
        /// `None` for a spectator.
        tank: Option<TankId>,
    },
    /// A flag was taken, dropped or brought home.
    Flag {
        /// Whose flag it is, not who has it.
        team: Team,
        /// Where it is now.
        state: FlagState,
    },
    /// A control point is being taken, or has been.
    Point {
        /// Its place in the map's list.
        point: usize,
        /// Who holds it now.
        state: PointState,
    },
    /// A gate began to open or shut.
    Gate {
        /// Its place in the map's list.
        gate: usize,
        /// Which way, and since when.
        state: GateState,
    },
    /// A pickup was taken.
    Pad {
        /// Its place in the map's list.
        pad: usize,
        /// When it has another.
        ready_at: Tick,
    },
    /// A fence, a tree or the like fell, or was mended.
    Prop {
        /// Its place among the arena's props.
        prop: usize,
        /// `None` if it stands again.
        broken: Option<Breakage>,
    },
    /// A line of chat, or news such as "joined".
    Said(Remark),
    /// A tank was repainted.
    Skin {
        /// The one that wears it.
        tank: TankId,
        /// `None` for the usual paint.
        skin: Option<Skin>,
    },
    /// Of the art that the host offered.
    Catalogue(Blob),
}

choice!(Change {
    0 => Phase(phase),
    1 => Scores(scores),
    2 => Seat { tank, entrant, is_present },
    3 => SeatForgotten { tank },
    4 => Tally { tank, tally },
    5 => Own { tank },
    6 => Flag { team, state },
    7 => Point { point, state },
    8 => Gate { gate, state },
    9 => Pad { pad, ready_at },
    10 => Prop { prop, broken },
    11 => Said(remark),
    12 => Skin { tank, skin },
    13 => Catalogue(catalogue),
});
