//! Runs of samples, and the arithmetic that every stage shares.

use std::f32::consts::{PI, TAU};

use content::baked::Sound;

/// Long enough for a filter to forget that it began in silence.
pub(super) const SETTLES_S: f32 = 0.3;
/// Below this a signal is rounding error, and is not to be amplified.
const SILENT: f32 = 1e-9;

/// The stretch of time that a signal fills.
#[derive(Debug, Clone, Copy)]
pub(super) struct Span {
    pub rate_hz: f32,
    pub count: usize,
    /// Its end runs on into its beginning.
    pub looped: bool,
}

impl Span {
    pub(super) fn length_s(self) -> f32 {
        self.count as f32 / self.rate_hz
    }

    pub(super) fn samples_in(self, seconds: f32) -> usize {
        (seconds * self.rate_hz).round() as usize
    }

    /// The factor for each sample that makes a fall of 60 dB in `decay_s`.
    pub(super) fn fall(self, decay_s: f32) -> f64 {
        libm::pow(0.001, 1.0 / f64::from(decay_s * self.rate_hz))
    }

    /// A value for each sample, gliding by equal ratios. In a loop it returns to the first.
    pub(super) fn sweep(self, values: &[f32], over_s: Option<f32>, factor: f32) -> Vec<f32> {
        let back = values.first().filter(|_| self.looped);
        let values: Vec<f32> = values.iter().chain(back).map(|value| value * factor).collect();
        let over = over_s.map_or(self.count, |over_s| self.samples_in(over_s));
        let mut swept = Vec::with_capacity(self.count);
        for (leg, pair) in values.windows(2).enumerate() {
            let steps = (over * (leg + 1) / (values.len() - 1)).saturating_sub(swept.len());
            let ratio = libm::pow((pair[1] / pair[0]).into(), 1.0 / steps.max(1) as f64);
            let glide = std::iter::successors(Some(f64::from(pair[0])), |at| Some(at * ratio));
            swept.extend(glide.take(steps.min(self.count - swept.len())).map(|at| at as f32));
        }
        swept.resize(self.count, values[values.len() - 1]);
        swept
    }

    /// Passes a signal through something with a memory, so that a loop stays seamless.
    pub(super) fn pass(self, signal: &mut [f32], step: impl FnMut(usize, f32) -> f32) {
        self.pass_settled(signal, SETTLES_S, step);
    }

    pub(super) fn pass_settled(
        self,
        signal: &mut [f32],
        memory_s: f32,
        mut step: impl FnMut(usize, f32) -> f32,
    ) {
        // A trace of signal keeps a dying filter out of the subnormal numbers, which are very slow.
        let trace = |index: usize| (index & 2) as f32 * 1e-18;
        if self.looped {
            for back in (1..=self.samples_in(memory_s)).rev() {
                let index = (signal.len() - back % signal.len()) % signal.len();
                step(index, signal[index] + trace(index));
            }
        }
        for (index, sample) in signal.iter_mut().enumerate() {
            *sample = step(index, *sample + trace(index));
        }
    }

    /// What overhangs the end wraps round in a loop, and is otherwise lost.
    pub(super) fn add(self, sum: &mut [f32], from: usize, part: &[f32], gain: f32) {
        let (before, after) = sum.split_at_mut(from.min(sum.len()));
        let wrapped = if self.looped { before } else { &mut [] };
        for (total, sample) in after.iter_mut().chain(wrapped).zip(part) {
            *total += sample * gain;
        }
    }
}

pub(super) fn gain_of(db: f32) -> f32 {
    libm::powf(10.0, db / 20.0)
}

pub(super) fn ratio_of(semitones: f32) -> f32 {
    libm::exp2f(semitones / 12.0)
}

/// The sine of an angle in whole turns, to about one part in a hundred thousand.
pub(super) fn sine(turns: f32) -> f32 {
    let turns = turns - (turns + 0.5f32.copysign(turns)) as i32 as f32;
    let x = TAU * (0.25 - (turns.abs() - 0.25).abs()).copysign(turns);
    let xx = x * x;
    x * (1.0 + xx * (-1.0 / 6.0 + xx * (1.0 / 120.0 + xx * (-1.0 / 5040.0 + xx / 362_880.0))))
}

/// From 0 to 1 with no corner at either end.
pub(super) fn ease(part: f32) -> f32 {
    part * part * (3.0 - 2.0 * part)
}

pub(super) fn peak(signal: &[f32]) -> f32 {
    signal.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

pub(super) fn rms(signal: &[f32]) -> f32 {
    loudest_rms(signal, signal.len())
}

/// Over any `window` samples in a row.
pub(super) fn loudest_rms(signal: &[f32], window: usize) -> f32 {
    let power = |index: usize| f64::from(signal[index]) * f64::from(signal[index]);
    let (mut sum, mut most) = (0.0, 0.0_f64);
    for index in 0..signal.len() {
        sum += power(index) - index.checked_sub(window).map_or(0.0, power);
        most = most.max(sum);
    }
    (most / window.max(1) as f64).sqrt() as f32
}

/// The gain that brings `level` to 1.
pub(super) fn to_unity(level: f32) -> f32 {
    if level > SILENT { level.recip() } else { 0.0 }
}

/// Pushes the peak `drive_db` into a soft clip. The overtones that this makes are how a small
/// speaker conveys a low sound.
pub(super) fn drive(signal: &mut [f32], drive_db: f32) {
    if drive_db > 0.0 {
        let gain = gain_of(drive_db) * to_unity(peak(signal));
        for sample in signal {
            let pushed = *sample * gain;
            *sample = pushed / (1.0 + pushed * pushed).sqrt();
        }
    }
}

/// Half the rate, less everything that would alias.
pub(super) fn halve_rate(signal: &[f32], looped: bool) -> Vec<f32> {
    const TAPS: usize = 64;
    const CUTOFF_SHARE: f32 = 0.212;
    let kernel: [f32; TAPS] = std::array::from_fn(|tap| {
        let x = tap as f32 - (TAPS - 1) as f32 / 2.0;
        let angle = TAU * x / TAPS as f32;
        let blackman = 0.42 + 0.5 * libm::cosf(angle) + 0.08 * libm::cosf(2.0 * angle);
        blackman * libm::sinf(TAU * CUTOFF_SHARE * x) / (PI * x)
    });
    let weigh = |samples: &[f32]| {
        let mut lanes = [0.0; 8];
        for (samples, weights) in samples.chunks_exact(8).zip(kernel.chunks_exact(8)) {
            (0..8).for_each(|lane| lanes[lane] += samples[lane] * weights[lane]);
        }
        lanes.iter().sum::<f32>()
    };
    let count = signal.len();
    let around = |end: usize| -> [f32; TAPS] {
        std::array::from_fn(|tap| match (end + tap).checked_sub(TAPS) {
            Some(index) => signal[index],
            None if looped => signal[(end + tap + TAPS * count - TAPS) % count],
            None => 0.0,
        })
    };
    (1..=count)
        .step_by(2)
        .map(|end| if end < TAPS { weigh(&around(end)) } else { weigh(&signal[end - TAPS..end]) })
        .collect()
}

/// Stores takes at full scale, with the gain that restores their level.
pub(super) fn quantise(takes: &[Vec<f32>], rate_hz: u32, most_gain: f32) -> Sound {
    let peak = takes.iter().map(|take| peak(take)).fold(0.0, f32::max);
    let scale = f32::from(i16::MAX) * to_unity(peak);
    let store =
        |take: &Vec<f32>| take.iter().map(|sample| (sample * scale).round() as i16).collect();
    Sound { rate_hz, takes: takes.iter().map(store).collect(), gain: peak.min(most_gain) }
}
