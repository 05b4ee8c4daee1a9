//! Path finding, for bots and for anything else that must drive somewhere unaided.

mod grid;
mod search;

pub(crate) use grid::{NavGrid, ROOM_TO_DRIVE_M};
pub(crate) use search::PathFinder;
