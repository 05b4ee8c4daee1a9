//! The host's art, as the match knows it: where it is served, and the name of its catalogue.

use content::baked::Blob;
use serde::{Deserialize, Serialize};

/// A member's hub, and the catalogue of what it serves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offer {
    /// TCP. It has no address, so that an offer can point only at the machine that makes it.
    pub port: u16,
    /// The hash and size of the part that lists the host's assets.
    pub catalogue: Blob,
    /// A secret that only members learn, with which they show the hub that they have a seat.
    pub pass: u128,
}

impl Offer {
    /// It bounds what a host can make its guests download unseen.
    pub const MOST_CATALOGUE_BYTES: u64 = 16 << 20;

    /// A match takes no other.
    pub fn is_sound(&self) -> bool {
        self.port != 0 && (1..=Self::MOST_CATALOGUE_BYTES).contains(&self.catalogue.bytes)
    }
}
