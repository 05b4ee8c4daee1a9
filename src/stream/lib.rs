//! What to download, how fast, and the disk cache.

mod cache;
mod shaped;
mod streamer;
mod throttle;

pub use cache::{Cache, CacheError, CacheStatus, SliceStatus, Verified};
pub use shaped::{LinkShape, ShapedLink};
pub use streamer::{
    Availability, Flag, Hold, Limits, Primed, Queued, Sources, Stage, Status, Streamer, Timing,
    Url, UrlError, Want,
};
pub use throttle::{Echo, Grain, Health, Pacer, Throttle, ThrottleReport, ThrottleState, Turn};
