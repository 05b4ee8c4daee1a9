//! Baked content for a running game: where it comes from, and what there is of it just now.

mod catalogue;
mod feed;

pub use catalogue::{Catalogue, Textures};
pub use feed::{Bulletin, Feed};
