//! Texture streaming with no engine: what is needed, how fast to fetch it, and where to keep it.
//!
//! Most of a game's download is top mips that few players ever stand near enough to see. So ship
//! only each texture's small mips, and publish each larger one as a *part*, named by its hash, on
//! any static web server. Nothing is ever missing: a texture is only blurred until its parts come.
//! Each frame, every mip that the view could show is ranked by the blur that it would cure for its
//! bytes. That one ranking orders the downloads, and fills the GPU's budget from the top.
//!
//! A download also fills the queue of the player's link, which raises the ping of a match. So bytes
//! are asked for a few milliseconds' worth at a time, at a rate kept just under where the ping last
//! rose.
//!
//! # Driving it
//!
//! Each of these can be used without those above it. `stream_bevy` drives the first two for Bevy.
//!
//! | piece | give it | and it gives |
//! |---|---|---|
//! | [`Sight`] | a camera, and a thing's [`Bounds`] | a [`Glimpse`]: how much of it one pixel covers |
//! | [`Residency`] | each texture's [`Chain`], and each frame's glimpses | a [`Plan`]: parts to want, textures to resize |
//! | [`Streamer`] | [`Sources`], [`Limits`] and lists of [`Want`]s | verified parts, fetched on its own threads |
//! | [`Cache`] | a folder and a size | parts kept in a few large files, evicted whole |
//! | [`Pacer`] | an [`Echo`] of the match's ping, 20 times a second | permits to move bytes; with no echoes, full speed |
//!
//! A [`Throttle`] is a pacer with no clock, and a [`ShapedLink`] is a slow link on loopback to try
//! it on. `./x example streamed_mips` streams a row of posters from a folder, in Bevy.
//!
//! # Limits
//!
//! Textures are square, with sides that are powers of two and 16 bytes to a block of 4 by 4. Demand
//! ignores slant and cover, so it errs toward sharpness. Any bytes can be a part, up to 128 MiB.
//! Pacing needs a server that answers `Range`; from one that does not, nothing is fetched during a
//! match.
//!
//! It depends on `tokio`, `reqwest` and `glam`, and on `content` for the names of parts and the
//! format of mips, which are exported here too. It uses nothing about tanks, though `content` also
//! holds Hulldown's map and tank formats. `docs/streaming.md` and `docs/downloads.md` have the
//! figures.

#![warn(missing_docs)]

mod cache;
mod residency;
mod shaped;
mod sight;
mod streamer;
mod throttle;

pub use cache::{Cache, CacheError, CacheStatus, SliceStatus, Verified};
// So that a user need not depend on `content` to name a part or a mip.
#[doc(no_inline)]
pub use content::baked::{Blob, Digest, Layer, Mip, Mips};
pub use residency::{Chain, Plan, Residency, Resize, Sharpness};
pub use shaped::{LinkShape, ShapedLink};
pub use sight::{Bounds, Glimpse, Sight};
pub use streamer::{
    Availability, Flag, Hold, Limits, Primed, Queued, Sources, Stage, Status, Streamer, Timing,
    Url, UrlError, Want,
};
pub use throttle::{Echo, Grain, Health, Pacer, Throttle, ThrottleReport, ThrottleState, Turn};
