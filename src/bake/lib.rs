//! The asset pipeline.

mod picture;

pub use picture::Picture;
