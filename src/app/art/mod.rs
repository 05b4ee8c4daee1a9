//! Baked content for a running game: where it comes from, and what there is of it just now.

mod borrowing;
mod bulletins;
mod bundle;
mod catalogue;
mod errands;
mod feed;
mod lending;
mod outlook;
mod records;

pub use borrowing::Loan;
pub use bulletins::{Bulletin, Saying};
pub use catalogue::{Catalogue, Coating, is_a_skin, skin_id};
pub use feed::Feed;
pub use lending::{Lender, hub_url};
pub use outlook::Outlook;
