//! What to download, how fast, and the disk cache.

mod throttle;

pub use throttle::{Echo, Grain, Health, Pacer, Throttle, ThrottleReport, ThrottleState, Turn};
