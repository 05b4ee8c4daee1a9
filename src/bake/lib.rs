//! The asset pipeline.

pub mod models;
mod picture;

pub use picture::Picture;
