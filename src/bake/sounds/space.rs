//! What the surroundings add: echoes off hills and walls, and a reverb.

use super::{
    filters::{high_pass, low_pass},
    recipe::{Echo, Reverb},
    signal::{Span, gain_of, rms, to_unity},
};

/// No two share a simple ratio, so their repeats do not pile up into a pitch.
const LINES_S: [f32; 8] = [0.0297, 0.0371, 0.0411, 0.0437, 0.0533, 0.0619, 0.0719, 0.0839];
const DIFFUSERS_S: [f32; 3] = [0.0023, 0.0061, 0.0107];
const DIFFUSION: f32 = 0.62;
/// Lower than this a reverb only muddies.
const LOWEST_HZ: f32 = 110.0;

pub(super) fn add_echoes(signal: &mut [f32], echoes: &[Echo], span: Span) {
    let mut smeared = signal.to_vec();
    for echo in echoes {
        // Nothing outdoors is a mirror, and each echo has met rougher ground than the last.
        diffuse(&mut smeared, span);
        let mut dulled = smeared.clone();
        low_pass(&mut dulled, echo.below_hz, span);
        span.add(signal, span.samples_in(echo.after_s), &dulled, gain_of(echo.db));
    }
}

/// A feedback delay network.
pub(super) fn add_reverb(signal: &mut [f32], reverb: Reverb, span: Span) {
    let mut wet = signal.to_vec();
    high_pass(&mut wet, LOWEST_HZ, span);
    low_pass(&mut wet, reverb.below_hz, span);
    diffuse(&mut wet, span);

    let mut lines = LINES_S.map(|delay_s| Delay::new(span.samples_in(delay_s)));
    let kept = LINES_S.map(|delay_s| gain_of(-60.0 * delay_s / reverb.decay_s) / 8.0_f32.sqrt());
    let follows = 1.0 - libm::expf(-std::f32::consts::TAU * 2.0 * reverb.below_hz / span.rate_hz);
    let mut dulled = [0.0; 8];
    span.pass_settled(&mut wet, reverb.decay_s * 1.5, |_, input| {
        for (dulled, line) in dulled.iter_mut().zip(&lines) {
            *dulled += follows * (line.oldest() - *dulled);
        }
        let mixed = hadamard(std::array::from_fn(|line| dulled[line] * kept[line]));
        lines.iter_mut().zip(mixed).for_each(|(line, mixed)| line.push(input + mixed));
        dulled.chunks_exact(2).map(|pair| pair[0] - pair[1]).sum()
    });
    let gain = gain_of(reverb.db) * rms(signal) * to_unity(rms(&wet));
    span.add(signal, 0, &wet, gain);
}

fn hadamard(mut values: [f32; 8]) -> [f32; 8] {
    for stride in [1, 2, 4] {
        values = std::array::from_fn(|index| {
            let other = values[index ^ stride];
            if index & stride == 0 { values[index] + other } else { other - values[index] }
        });
    }
    values
}

/// All-pass filters, which spread a click over time and leave its colour alone.
fn diffuse(signal: &mut [f32], span: Span) {
    let mut delays = DIFFUSERS_S.map(|delay_s| Delay::new(span.samples_in(delay_s)));
    span.pass(signal, |_, sample| {
        delays.iter_mut().fold(sample, |input, delay| {
            let delayed = delay.oldest();
            let fed = input + DIFFUSION * delayed;
            delay.push(fed);
            delayed - DIFFUSION * fed
        })
    });
}

struct Delay {
    samples: Vec<f32>,
    at: usize,
}

impl Delay {
    fn new(length: usize) -> Self {
        Self { samples: vec![0.0; length | 1], at: 0 }
    }

    fn oldest(&self) -> f32 {
        self.samples[self.at]
    }

    fn push(&mut self, sample: f32) {
        self.samples[self.at] = sample;
        self.at = if self.at + 1 == self.samples.len() { 0 } else { self.at + 1 };
    }
}
