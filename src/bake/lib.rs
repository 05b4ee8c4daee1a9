//! The asset pipeline.

pub mod materials;
mod picture;

pub use picture::Picture;
