//! Replay files: recording, seeking, merging and highlights.
//!
//! A [`Recorder`] watches one peer's world and gives a [`Batch`] of records for each second. A
//! [`Scribe`] writes batches as a file of checksummed blocks. A [`Replay`] opens one, and gives the
//! `Frame` of any time from the blocks around that time alone, so a jump and a step backwards cost
//! what a step forwards does.
//!
//! To watch one, a [`Transport`] says which time to show and a [`Director`] where to look from. A
//! [`Shelf`] is a folder of replays, each with its [`Notes`]. [`Stats`] and [`verify()`] read one through.

mod edit;
mod error;
mod format;
mod play;
mod record;
mod shelf;
mod study;
mod watch;

pub use edit::{clip, merge};
pub use error::Error;
pub use format::{
    ANGLE_STEP_RAD, Change, FORMAT_VERSION, Heading, Look, Moment, MomentKind, POSITION_STEP_M,
};
pub use play::{About, Entry, Replay, SeatSummary};
pub use record::{Batch, Recent, Recorder, Scribe, Witness};
pub use shelf::{
    Bookmark, EXTENSION, MatchResult, Notes, Query, Row, Shelf, ShelfError, SortBy, Summary,
    safe_name,
};
pub use study::{ByZone, Finding, Offence, Stats, TankStats, Verdict, Wreck, verify};
pub use watch::{
    CameraPath, Direction, Director, Highlight, HighlightKind, Keyframe, MarkKind, Shot,
    TimelineMark, Transport, chase_shot, highlights, killcam_shot, reel, sniper_shot,
    timeline_marks,
};
