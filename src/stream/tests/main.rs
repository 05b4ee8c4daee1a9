//! The crate's tests, a module to a behaviour.

mod cache;
mod demand;
mod shaped;
mod streamer;
mod throttle;
