//! What to download, how fast, and the disk cache.

mod cache;
mod shaped;
mod throttle;

pub use cache::{Cache, CacheError, CacheStatus, SliceStatus, Verified};
pub use shaped::{LinkShape, ShapedLink};
pub use throttle::{Echo, Grain, Health, Pacer, Throttle, ThrottleReport, ThrottleState, Turn};
