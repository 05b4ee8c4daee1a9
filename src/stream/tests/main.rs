//! The crate's tests, a module to a behaviour.

mod cache;
mod shaped;
mod streamer;
mod throttle;
