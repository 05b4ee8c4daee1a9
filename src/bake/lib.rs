//! The asset pipeline: an [`engine`] that knows nothing of tanks, and Hulldown's [`GENERATORS`].
//!
//! Materials, models, sounds, occlusion and briefings are each a module of pure functions from a
//! recipe to baked data. `generators` wraps those in tasks, and says what each asset needs.

mod briefings;
pub mod engine;
mod generators;
mod materials;
mod models;
mod occlusion;
mod picture;
mod sheets;
pub mod sounds;

pub use generators::{AUDIO, GENERATORS, OCCLUSION};
pub use occlusion::Ground;
pub use picture::Picture;
pub use sheets::contact_sheets;

/// Whether a file could be baked as a picture. The error is a sentence for its owner.
pub fn check_picture(bytes: &[u8]) -> Result<(), String> {
    materials::Image::decode(bytes).map(drop)
}
