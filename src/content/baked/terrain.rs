//! What is baked for a map. The rules need none of it.

use serde::{Deserialize, Serialize};

use super::Digest;
use crate::codec;

/// How much of the sky each spot of the ground sees, in rows from the north-west corner.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Occlusion {
    pub side: u32,
    pub openness: Vec<u8>,
}

impl Occlusion {
    /// The name of its part, by which it is found for a map of any name and any light.
    pub fn part_for(ground: Digest) -> String {
        format!("occlusion of {ground}")
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        codec::pack(self)
    }

    /// `None` if the bytes are not a square of texels.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        codec::unpack(bytes).ok().filter(|it: &Self| {
            (1..=4096).contains(&it.side) && it.openness.len() == (it.side as usize).pow(2)
        })
    }
}
