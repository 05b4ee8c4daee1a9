//! Watching a replay: where in it to be, and where to look from.

mod cameras;
mod path;
mod shot;
mod skyline;
mod transport;

pub use cameras::{chase_shot, killcam_shot, sniper_shot};
pub use path::{CameraPath, Keyframe};
pub use shot::Shot;
pub use transport::{Transport, reel};
