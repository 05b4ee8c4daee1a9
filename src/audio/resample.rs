//! Reads a take between its samples. Many sounds are stored at a low rate, where a straight line
//! from one sample to the next would be heard as a fizz.

use std::f32::consts::PI;

use glam::Vec4;

const TAPS: usize = 8;
const PHASE_BITS: u32 = 10;
/// Positions are fixed-point, with this many bits between one sample and the next.
pub(crate) const FRACTION_BITS: u32 = 32;

/// A windowed sinc for each of many places between two samples.
#[derive(Debug)]
pub(crate) struct Resampler(Box<[[Vec4; 2]]>);

impl Resampler {
    pub(crate) fn new() -> Self {
        let kernel = |phase: u32| {
            let weights: [f32; TAPS] = std::array::from_fn(|tap| {
                let part = (phase as f32 + 0.5) / (1 << PHASE_BITS) as f32;
                let x = PI * (tap as f32 - (TAPS / 2 - 1) as f32 - part);
                (0.9 * x).sin() / x * (0.5 + 0.5 * (2.0 * x / TAPS as f32).cos())
            });
            let scale = (weights.iter().sum::<f32>() * 32_768.0).recip();
            [0, 4].map(|first| Vec4::from_slice(&weights[first..]) * scale)
        };
        Self((0..1 << PHASE_BITS).map(kernel).collect())
    }

    /// From -1 to 1.
    #[inline]
    pub(crate) fn read(&self, take: &[i16], position: u64, looped: bool) -> f32 {
        let first = (position >> FRACTION_BITS) as i64 - (TAPS / 2 - 1) as i64;
        let inside = take.get(first as usize..).and_then(<[i16]>::first_chunk);
        let [a, b, c, d, e, f, g, h] = inside.copied().unwrap_or_else(|| edge(take, first, looped));
        let [early, late] = self.0[(position as u32 >> (FRACTION_BITS - PHASE_BITS)) as usize];
        (early * Vec4::new(a.into(), b.into(), c.into(), d.into())
            + late * Vec4::new(e.into(), f.into(), g.into(), h.into()))
        .element_sum()
    }
}

#[cold]
fn edge(take: &[i16], first: i64, looped: bool) -> [i16; TAPS] {
    std::array::from_fn(|tap| {
        let index = first + tap as i64;
        let index = if looped { index.rem_euclid(take.len() as i64) } else { index };
        take.get(index as usize).copied().unwrap_or(0)
    })
}
