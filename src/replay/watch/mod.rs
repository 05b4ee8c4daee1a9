//! Watching a replay: where in it to be, and where to look from.

mod agenda;
mod cameras;
mod director;
mod highlights;
mod path;
mod shot;
mod skyline;
mod transport;

pub use cameras::{chase_shot, killcam_shot, sniper_shot};
pub use director::{Direction, Director};
pub use highlights::{
    Highlight, HighlightKind, MarkKind, TimelineMark, highlights, timeline_marks,
};
pub use path::{CameraPath, Keyframe};
pub use shot::Shot;
pub use transport::{Transport, reel};
