//! Texture streaming, with no engine: what is needed, how fast to fetch it, and where to keep it.
//!
//! A texture is its small mips, which ship with the game, and larger parts named by their hashes. A
//! [`Sight`] says how large a thing is on screen, and a [`Residency`] turns that into the parts that
//! are wanted and the mips that fit the GPU's budget. A [`Streamer`] finds each part in a folder or on
//! any static web server, verifies it, and keeps it in a [`Cache`]. While a match is on, a
//! [`Throttle`] listens to its ping and keeps the downloads from raising it.

mod cache;
mod residency;
mod shaped;
mod sight;
mod streamer;
mod throttle;

pub use cache::{Cache, CacheError, CacheStatus, SliceStatus, Verified};
pub use residency::{Chain, Plan, Residency, Resize, Sharpness};
pub use shaped::{LinkShape, ShapedLink};
pub use sight::{Bounds, Glimpse, Sight};
pub use streamer::{
    Availability, Flag, Hold, Limits, Primed, Queued, Sources, Stage, Status, Streamer, Timing,
    Url, UrlError, Want,
};
pub use throttle::{Echo, Grain, Health, Pacer, Throttle, ThrottleReport, ThrottleState, Turn};
