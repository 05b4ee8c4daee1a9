//! An incremental asset pipeline that rebuilds only what an edit really changed, and says why.
//!
//! A build that goes by dates redoes an asset for a new comment, and then all that depends on it.
//! Here work is cut into *tasks*: plain values with a `run`, each cached by the hash of that value
//! and the version of its code. Tasks take parsed recipes and one another's results, not files, so
//! a change that leaves any result equal stops there. The same hashes name the parts of the output
//! and the entries of a cache that a team can share. The output follows from the sources alone,
//! byte for byte, and a bake that is killed leaves the last one whole.
//!
//! # Driving it
//!
//! All that another game needs is in [`engine`].
//!
//! 1. Write a [`Generator`](engine::Generator) for each sort of source file. It claims paths, says
//!    which other assets each one needs, and builds it by running [`Task`](engine::Task)s.
//! 2. Give a [`Pipeline`](engine::Pipeline) the generators and the [`Options`](engine::Options).
//! 3. Call [`bake`](engine::Pipeline::bake) for a [`Report`](engine::Report), or start a
//!    [`Watcher`](engine::Watcher) to bake on every save.
//! 4. Read the manifest and the parts from its [`folder`](engine::Pipeline::folder). A slow task
//!    can be [postponed](engine::Made::postponing), and its parts go to `cdn`, for `stream` to
//!    fetch.
//!
//! `./x example incremental_bake` bakes a few text files, edits them, and prints what was rebuilt
//! and why.
//!
//! # Limits
//!
//! One source file, of up to 128 MiB, is one asset. Code is not hashed: raise a
//! [`Kind`](engine::Kind)'s version whenever its output would change, or stale results are taken.
//! Whoever can write to a shared cache chooses what your bakes contain. There is no Bevy asset
//! loader for the output.
//!
//! # What it depends on
//!
//! The engine uses `rayon`, `serde`, `ureq`, and `content` for hashes and the manifest, and nothing
//! about tanks. The rest of this crate is Hulldown's own [`GENERATORS`] of materials, models,
//! sounds, maps and briefings, for which it also builds `sim` and `replay`. `docs/pipeline.md`
//! describes both.

#![warn(missing_docs)]

mod briefings;
pub mod engine;
mod generators;
mod materials;
mod models;
mod occlusion;
mod percent;
mod picture;
#[cfg(test)]
mod recipe_limits;
mod sheets;
// Public only for `audio`'s tests, which mix the game's own sounds.
#[doc(hidden)]
pub mod sounds;

pub use generators::{AUDIO, GENERATORS, OCCLUSION};
pub use occlusion::Ground;
pub use picture::Picture;
pub use sheets::contact_sheets;

/// Whether a file could be baked as a picture. The error is a sentence for its owner.
pub fn check_picture(bytes: &[u8]) -> Result<(), String> {
    materials::Image::decode(bytes).map(drop)
}
