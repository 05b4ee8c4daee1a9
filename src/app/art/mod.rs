//! Baked content for a running game: where it comes from, and what there is of it just now.

mod bulletins;
mod catalogue;
mod feed;

pub use bulletins::{Bulletin, Saying};
pub use catalogue::{Catalogue, Textures};
pub use feed::Feed;
