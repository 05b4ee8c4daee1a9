//! The asset pipeline.

mod picture;
pub mod sounds;

pub use picture::Picture;
