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
    pub const MOST_TAKES: usize = 8;

    pub fn to_bytes(&self) -> Vec<u8> {
        let takes = self.takes.iter().map(|take| Steps::of(take)).collect();
        codec::pack(&Stored { rate_hz: self.rate_hz, takes, gain: self.gain })
    }

    /// `None` if the bytes are not a playable sound.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let Stored { rate_hz, takes, gain } = codec::unpack(bytes).ok()?;
        let takes = takes.iter().map(Steps::samples).collect();
        Some(Self { rate_hz, takes, gain }).filter(|sound| {
            (1000..=384_000).contains(&sound.rate_hz)
                && (0.0..=16.0).contains(&sound.gain)
                && !sound.takes.is_empty()
                && sound.takes.iter().all(|take| !take.is_empty())
        })
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    rate_hz: u32,
    #[serde(deserialize_with = "codec::at_most::<{ Sound::MOST_TAKES }, _, _>")]
    takes: Vec<Steps>,
    gain: f32,
}

/// A take as the steps from each sample to the next, which are small. Their high bytes are kept
/// apart from the low ones, since only those compress.
#[derive(Serialize, Deserialize)]
struct Steps {
    low: Vec<u8>,
    high: Vec<u8>,
}

impl Steps {
    fn of(samples: &[i16]) -> Self {
        let steps = samples.iter().zip([0].iter().chain(samples));
        let steps =
            steps.map(|(sample, &last)| <(u8, u8)>::from(sample.wrapping_sub(last).to_le_bytes()));
        let (low, high) = steps.unzip();
        Self { low, high }
    }

    fn samples(&self) -> Vec<i16> {
        let steps =
            self.low.iter().zip(&self.high).map(|(&low, &high)| i16::from_le_bytes([low, high]));
        let add = |sample: &mut i16, step| {
            *sample = sample.wrapping_add(step);
            Some(*sample)
        };
        steps.scan(0, add).collect()
    }
}
