//! How often a list that changes slowly is read.

use sim::TankId;

use crate::Model;

/// A tank crosses under half a point of the minimap in this time.
const PER_S: f64 = 10.0;
const TURNS: f64 = 3.0;

/// Ten times a second of the match; at once after a jump; and once more when time stops, so that a
/// paused picture is exact.
#[derive(Debug, Clone, Copy)]
pub struct Pace {
    turn: usize,
    /// The beat, cut, viewer and number of tanks.
    read_for: Option<(i64, u32, Option<TankId>, usize)>,
    last_s: f64,
    is_exact: bool,
}

impl Pace {
    /// Each has its own frames.
    pub const TEAMS: [Self; 2] = [Self::new(0), Self::new(1)];
    pub const BLIPS: Self = Self::new(2);

    const fn new(turn: usize) -> Self {
        Self { turn, read_for: None, last_s: f64::NAN, is_exact: false }
    }

    pub fn is_due(&mut self, model: &Model) -> bool {
        let frame = &*model.frame;
        let beat = (frame.time_s * PER_S + self.turn as f64 / TURNS) as i64;
        let occasion = Some((beat, frame.cut, frame.viewer, frame.tanks.len()));
        let has_stopped = std::mem::replace(&mut self.last_s, frame.time_s) == frame.time_s;
        let is_new = std::mem::replace(&mut self.read_for, occasion) != occasion;
        let is_due = is_new || has_stopped && !self.is_exact;
        self.is_exact = is_due || has_stopped;
        is_due
    }
}
