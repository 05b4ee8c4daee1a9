//! What a frame cost, in counts that a test can assert without a clock.

use crate::Id;

/// Counts since the start of the last update. All but `bindings` and `ticks` are 0 when nothing changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Stats {
    /// Sources and lists that were evaluated.
    pub bindings: u32,
    /// Values that had changed, and were applied.
    pub changes: u32,
    /// Deliveries of an event to a subscriber.
    pub events: u32,
    /// Animations that were stepped.
    pub ticks: u32,
    /// Elements that were made.
    pub built: u32,
    /// Elements that were measured, plus those that were placed.
    pub layouts: u32,
    /// Placements that changed.
    pub transforms: u32,
    /// Quads that were built.
    pub quads: u32,
    /// Strings that were not in the cache, and were shaped or sent to be.
    pub shaped: u32,
    /// Rows and panels that the budget left for a later frame.
    pub deferred: u32,
    /// Times that a full atlas was emptied and filled again.
    pub recoveries: u32,
    /// Ranges handed to the GPU.
    pub uploads: u32,
    /// Their total size.
    pub bytes: u32,
    /// 1, or 0 if nothing is shown.
    pub draw_calls: u32,
}

/// What an invalidation makes an element do again, from the cheapest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// Only its placement is rewritten.
    Transform,
    /// Its quads are rebuilt.
    Paint,
    /// It is measured or placed.
    Layout,
}

/// One entry of [`Canvas::trace`](crate::Canvas::trace).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Invalidation {
    /// What was invalidated.
    pub element: Id,
    /// How.
    pub change: Change,
    /// The name of the binding, list or feed that started it.
    pub cause: &'static str,
}
