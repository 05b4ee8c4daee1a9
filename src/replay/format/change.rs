//! A change of the score, the seats or the map. Each gives the new value and not its cause, so that
//! playing one needs none of the rules.

use content::baked::Blob;
use sim::{
    Breakage, Entrant, FlagState, GateState, Phase, PointState, Remark, Skin, Tally, TankId, Team,
    Tick,
};

use super::field::choice;

#[derive(Debug, Clone, PartialEq)]
pub enum Change {
    Phase(Phase),
    /// Blue's, then orange's.
    Scores([u32; 2]),
    /// A seat that is left stays on the scoreboard.
    Seat {
        tank: TankId,
        entrant: Entrant,
        is_present: bool,
    },
    /// It was in a part of a divided match that gave way to the other.
    SeatForgotten {
        tank: TankId,
    },
    Tally {
        tank: TankId,
        tally: Tally,
    },
    /// The tank that the recorder's player drives.
    Own {
        tank: Option<TankId>,
    },
    Flag {
        team: Team,
        state: FlagState,
    },
    Point {
        point: usize,
        state: PointState,
    },
    Gate {
        gate: usize,
        state: GateState,
    },
    Pad {
        pad: usize,
        ready_at: Tick,
    },
    Prop {
        prop: usize,
        broken: Option<Breakage>,
    },
    Said(Remark),
    Skin {
        tank: TankId,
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
