//! The hills' answer to a shot: a wide, dull reverb. Sounds are mono, so this is what gives them
//! a space on either side.

use std::f32::consts::TAU;

use glam::{Vec2, Vec4};

/// No two share a simple ratio, so their repeats do not pile up into a pitch.
const LINES_S: [f32; 4] = [0.0473, 0.0671, 0.0899, 0.1213];
const DIFFUSERS_S: [f32; 3] = [0.0043, 0.0097, 0.0179];
const DIFFUSION: f32 = 0.65;
const DECAY_S: f32 = 1.2;
const HIGHEST_HZ: f32 = 3000.0;
const LOWEST_HZ: f32 = 140.0;

/// A feedback delay network.
#[derive(Debug)]
pub(crate) struct Surroundings {
    diffusers: [Delay; 3],
    lines: [Delay; 4],
    kept: Vec4,
    dulled: Vec4,
    dulls: f32,
    bass: f32,
    bass_follows: f32,
}

impl Surroundings {
    pub(crate) fn new(rate_hz: f32) -> Self {
        let delay =
            |delay_s: f32| Delay { samples: vec![0.0; (delay_s * rate_hz) as usize | 1], at: 0 };
        let follows = |hz: f32| 1.0 - (-TAU * hz / rate_hz).exp();
        Self {
            diffusers: DIFFUSERS_S.map(delay),
            lines: LINES_S.map(delay),
            kept: LINES_S.map(|delay_s| 0.001_f32.powf(delay_s / DECAY_S)).into(),
            dulled: Vec4::ZERO,
            dulls: follows(HIGHEST_HZ),
            bass: 0.0,
            bass_follows: follows(LOWEST_HZ),
        }
    }

    pub(crate) fn answer(&mut self, sample: f32) -> Vec2 {
        // The offsets keep everything out of the subnormal numbers, which are very slow.
        self.bass += self.bass_follows * (sample + 1e-20 - self.bass);
        let input = self.diffusers.iter_mut().fold(sample - self.bass + 1e-18, |input, delay| {
            let delayed = delay.oldest();
            delay.push(input + DIFFUSION * delayed);
            delayed - DIFFUSION * (input + DIFFUSION * delayed)
        });
        self.dulled = self.dulled.lerp(self.lines.each_ref().map(Delay::oldest).into(), self.dulls);
        let kept = self.dulled * self.kept;
        // A Householder reflection feeds each line to all the others, and loses nothing.
        let fed = kept - kept.element_sum() / 2.0 + input * Vec4::new(0.5, 0.5, 0.5, -0.5);
        self.lines.iter_mut().zip(fed.to_array()).for_each(|(line, fed)| line.push(fed));
        Vec2::new(self.dulled.x - self.dulled.w, self.dulled.y - self.dulled.z)
    }
}

#[derive(Debug)]
struct Delay {
    samples: Vec<f32>,
    at: usize,
}

impl Delay {
    fn oldest(&self) -> f32 {
        self.samples[self.at]
    }

    fn push(&mut self, sample: f32) {
        self.samples[self.at] = sample;
        self.at = if self.at + 1 == self.samples.len() { 0 } else { self.at + 1 };
    }
}
