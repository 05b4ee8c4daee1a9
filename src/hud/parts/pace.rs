//! How often a list that changes slowly is read.

use crate::Model;

/// A tank crosses under half a point of the minimap in this time.
const PER_S: f64 = 10.0;
const TURNS: f64 = 3.0;

/// Ten times a second of the match, with each `turn` on other frames; at once after a jump; and once
/// more when time stops, so that a paused picture is exact.
pub(super) fn slowly(turn: usize) -> impl FnMut(&Model) -> bool + Send + Sync {
    let (mut read_for, mut last_s, mut is_exact) = (None, f64::NAN, false);
    move |model| {
        let frame = &*model.frame;
        let beat = (frame.time_s * PER_S + turn as f64 / TURNS) as i64;
        let occasion = Some((beat, frame.cut, frame.viewer, frame.tanks.len()));
        let has_stopped = std::mem::replace(&mut last_s, frame.time_s) == frame.time_s;
        let is_due =
            std::mem::replace(&mut read_for, occasion) != occasion || has_stopped && !is_exact;
        is_exact = is_due || has_stopped;
        is_due
    }
}
