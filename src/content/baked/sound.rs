//! A baked sound.

use serde::{Deserialize, Serialize};

use crate::codec;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sound {
    pub rate_hz: u32,
    /// Mono. The mixer picks one by the event's id, so that no two shots in a row sound the same.
    pub takes: Vec<Vec<i16>>,
    /// Multiplies the samples, which are kept near full scale.
    pub gain: f32,
}

impl Sound {
    /// `None` if the bytes are not a playable sound.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        codec::decode(bytes).ok().filter(|sound: &Self| {
            (1000..=384_000).contains(&sound.rate_hz)
                && (0.0..=16.0).contains(&sound.gain)
                && !sound.takes.is_empty()
                && sound.takes.iter().all(|take| !take.is_empty())
        })
    }
}
