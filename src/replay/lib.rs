//! Replay files: recording, seeking, merging and highlights.
//!
//! A [`Recorder`] watches one peer's world and gives a [`Batch`] of records for each second. A
//! [`Scribe`] writes batches as a file of checksummed blocks. A [`Replay`] opens one, and gives the
//! `Frame` of any time from the blocks around that time alone, so a jump and a step backwards cost
//! what a step forwards does.

mod edit;
mod error;
mod format;
mod play;
mod record;
mod shelf;
mod watch;

pub use edit::{clip, merge};
pub use error::Error;
pub use format::{
    ANGLE_STEP_RAD, Change, FORMAT_VERSION, Heading, Look, Moment, MomentKind, POSITION_STEP_M,
};
pub use play::{About, Entry, Replay, SeatSummary};
pub use record::{Batch, Recent, Recorder, Scribe, Witness};
pub use shelf::{Bookmark, EXTENSION, Notes, Shelf, ShelfError, safe_name};
pub use watch::{
    CameraPath, Keyframe, Shot, Transport, chase_shot, killcam_shot, reel, sniper_shot,
};
