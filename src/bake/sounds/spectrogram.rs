//! A sound as a picture.

use std::f32::consts::TAU;

use content::baked::Sound;
use glam::{Vec2, Vec3};
use sim::smoothstep;

use crate::Picture;

const LOWEST_HZ: f32 = 30.0;
const HIGHEST_HZ: f32 = 20_000.0;
const RULED_HZ: [f32; 3] = [100.0, 1000.0, 10_000.0];
const RANGE_DB: f32 = 72.0;
/// Low notes need a long window to tell them apart, and clicks a short one.
const WINDOWS_S: [f32; 2] = [0.06, 0.015];
const WINDOWS_BLEND_HZ: (f32, f32) = (300.0, 1200.0);
const HEAT: [[f32; 3]; 6] = [
    [6.0, 6.0, 14.0],
    [44.0, 18.0, 92.0],
    [128.0, 34.0, 110.0],
    [212.0, 72.0, 66.0],
    [250.0, 160.0, 30.0],
    [252.0, 252.0, 190.0],
];
const WAVE: [u8; 3] = [120, 200, 235];
const BEHIND_WAVE: [u8; 3] = [20, 24, 34];

/// The first take. Frequency rises from 30 Hz to 20 kHz by equal ratios, dotted at 100 Hz, 1 kHz
/// and 10 kHz; colour spans 72 dB below the strongest spot; and the waveform runs underneath.
pub(crate) fn spectrogram(sound: &Sound, width: u32, height: u32) -> Picture {
    let take = sound.takes.first().map_or(&[][..], Vec::as_slice);
    let rate_hz = sound.rate_hz.clamp(1000, 384_000) as f32;
    let rows = height - height / 5;
    let hz_at = |y: u32| HIGHEST_HZ * libm::powf(LOWEST_HZ / HIGHEST_HZ, y as f32 / rows as f32);
    let edges_hz: Vec<f32> = (0..=rows).map(hz_at).collect();
    let sample_at = |x: u32| (u64::from(x) * take.len() as u64 / u64::from(width)) as usize;

    let analysers = WINDOWS_S.map(|window_s| Analyser::new(window_s, rate_hz));
    let column = |x: u32| -> Vec<f32> {
        let spectra = analysers.each_ref().map(|each| each.spectrum(take, sample_at(x)));
        let power = |edges: &[f32]| {
            let [long, short] = (spectra.each_ref())
                .map(|spectrum| density(spectrum, edges[1] / rate_hz, edges[0] / rate_hz));
            let part = smoothstep(WINDOWS_BLEND_HZ.0, WINDOWS_BLEND_HZ.1, edges[1]);
            // Weighing by frequency makes pink noise look even, as it sounds.
            edges[1] * libm::powf(long, 1.0 - part) * libm::powf(short, part)
        };
        edges_hz.windows(2).map(power).collect()
    };
    let columns: Vec<Vec<f32>> = (0..width).map(column).collect();
    let strongest = columns.iter().flatten().copied().fold(1e-12, f32::max);
    let extent = |x: u32| {
        let samples = take.iter().take(sample_at(x + 1) + 1).skip(sample_at(x));
        samples.fold((0, 0), |(low, high), &sample| (sample.min(low), sample.max(high)))
    };
    let extents: Vec<(i16, i16)> = (0..width).map(extent).collect();

    Picture::from_fn(width, height, |x, y| {
        if y >= rows {
            let level_at =
                |y: u32| 32_768.0 * (1.0 - 2.0 * (y - rows) as f32 / (height - rows) as f32);
            let (low, high) = extents[x as usize];
            let is_wave = f32::from(high) >= level_at(y + 1) && f32::from(low) <= level_at(y);
            return if is_wave { WAVE } else { BEHIND_WAVE };
        }
        let band_hz = edges_hz[y as usize + 1]..edges_hz[y as usize];
        if x % 6 == 0 && RULED_HZ.iter().any(|hz| band_hz.contains(hz)) {
            return [140; 3];
        }
        let db = 10.0 * libm::log10f(columns[x as usize][y as usize] / strongest + 1e-12);
        heat(1.0 + db / RANGE_DB)
    })
}

fn heat(part: f32) -> [u8; 3] {
    let along = part.clamp(0.0, 0.9999) * (HEAT.len() - 1) as f32;
    let [from, to] = [0, 1].map(|next| Vec3::from(HEAT[along as usize + next]));
    from.lerp(to, along.fract()).to_array().map(|channel| channel as u8)
}

/// The mean power between two frequencies, which are given as shares of the rate.
fn density(spectrum: &[f32], low: f32, high: f32) -> f32 {
    let [low, high] = [low, high].map(|share| share * 2.0 * spectrum.len() as f32);
    let (first, last) = (low as usize, high as usize);
    let bin = |index: usize| spectrum.get(index).copied().unwrap_or(0.0);
    if last > first + 1 {
        (first..=last).map(bin).sum::<f32>() / (last + 1 - first) as f32
    } else {
        bin(first) + (bin(first + 1) - bin(first)) * low.fract()
    }
}

pub(super) struct Analyser {
    window: Vec<f32>,
    twiddles: Vec<Vec2>,
}

impl Analyser {
    pub(super) fn new(window_s: f32, rate_hz: f32) -> Self {
        let size = ((window_s * rate_hz) as usize).next_power_of_two();
        let turn = |index: usize| {
            let (sin, cos) = libm::sincosf(TAU * index as f32 / size as f32);
            Vec2::new(cos, -sin)
        };
        Self {
            window: (0..size).map(|index| 0.5 - 0.5 * turn(index).x).collect(),
            twiddles: (0..size / 2).map(turn).collect(),
        }
    }

    /// The power in each bin up to half the rate, around one sample.
    pub(super) fn spectrum(&self, take: &[i16], centre: usize) -> Vec<f32> {
        let size = self.window.len();
        let windowed = |slot: usize| {
            let index = slot.reverse_bits() >> (usize::BITS - size.ilog2());
            let sample = (centre + index).checked_sub(size / 2).and_then(|at| take.get(at));
            Vec2::X * self.window[index] * sample.map_or(0.0, |&sample| sample.into())
        };
        let mut bins: Vec<Vec2> = (0..size).map(windowed).collect();
        for half in (0..size.ilog2()).map(|stage| 1 << stage) {
            for group in bins.chunks_exact_mut(2 * half) {
                let (evens, odds) = group.split_at_mut(half);
                let twiddles = self.twiddles.iter().step_by(size / 2 / half);
                for ((even, odd), twiddle) in evens.iter_mut().zip(odds).zip(twiddles) {
                    let turned = twiddle.rotate(*odd);
                    (*even, *odd) = (*even + turned, *even - turned);
                }
            }
        }
        bins[..size / 2].iter().map(|bin| bin.length_squared() / size as f32).collect()
    }
}
