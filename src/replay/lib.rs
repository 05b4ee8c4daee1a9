//! Replays that seek and run backwards as cheaply as they play.
//!
//! A replay of inputs must be simulated from its start, cannot run backwards, and breaks when the
//! rules change. This one stores what there was to see. Each second of each tank is a *track* of
//! quantised curves, within 2.5 cm and 0.2° of the truth at every tick. Events have a time and a
//! seed, and whatever lasts, such as a score, is stored as its new value, with a checkpoint every
//! ten seconds. So the frame of any time follows from the blocks around that time alone. Nothing is
//! simulated, no frame depends on the one before, and reverse is no special case.
//!
//! The file is checksummed blocks that are only ever appended, so one that is cut short or damaged
//! still plays, and [`About::missing`] says what it lacks.
//!
//! # Driving it
//!
//! | to | use |
//! |---|---|
//! | record | [`Recorder::observe`] after each step, and give each [`Batch`] that it makes to a [`Scribe`] |
//! | play | [`Replay::open`], and then [`Replay::frame`] for any time, in any order |
//! | watch | a [`Transport`] for which time to show, a [`Director`] for where from, and [`highlights`] |
//! | edit | [`clip`], and [`merge`] for several peers' files of one match |
//! | study | [`Replay::walk`], or [`Stats`] and [`verify()`], which are built on it |
//! | keep | a [`Shelf`], which is a folder of replays, each with its [`Notes`] |
//!
//! `./x example rewind` records a battle of bots, seeks to a kill and steps backwards through it.
//!
//! # Limits
//!
//! A replay can be watched but not played on from: controls are not recorded. Another peer's tanks
//! are only as the recorder saw them, unless [its tracks come](Recorder::hear_share) or its file is
//! merged. What is shown must be a function of one frame, with each effect drawn from its event's
//! seed and age.
//!
//! # In another game
//!
//! It is not generic. It needs no engine, but records `sim`'s `World` and gives `sim`'s `Frame`, so
//! fork it. Replace the curves in `format/state.rs`, the events, [`Change`], [`MomentKind`], and
//! the making of a frame in `play/frame.rs`. The blocks, the index, the fitting of curves, the
//! read-ahead, [`Transport`] and [`CameraPath`] need little but ticks. `docs/replay-format.md`
//! describes the bytes.

#![warn(missing_docs)]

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
