//! What colours a voice.

use std::f32::consts::PI;

use super::{
    recipe::{Filter, flat_q},
    signal::{Span, gain_of},
};

/// A state-variable filter with trapezoidal integrators, which stays stable however it is swept.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Poles {
    band: f32,
    low: f32,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Tuning {
    warped: f32,
    damping: f32,
    scale: f32,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Outputs {
    pub low: f32,
    pub band: f32,
    pub high: f32,
}

impl Tuning {
    pub(super) fn new(hz: f32, q: f32, span: Span) -> Self {
        let x = PI * (hz / span.rate_hz).min(0.45);
        // A Padé approximant of the tangent, since a sweep needs one for every sample.
        let warped = x * (15.0 - x * x) / (15.0 - 6.0 * x * x);
        Self { warped, damping: q.recip(), scale: (1.0 + warped * (warped + q.recip())).recip() }
    }

    pub(super) fn flat(hz: f32, span: Span) -> Self {
        Self::new(hz, flat_q(), span)
    }
}

impl Poles {
    pub(super) fn step(&mut self, input: f32, tuning: Tuning) -> Outputs {
        let band = tuning.scale * (self.band + tuning.warped * (input - self.low));
        let low = self.low + tuning.warped * band;
        *self = Self { band: 2.0 * band - self.band, low: 2.0 * low - self.low };
        let band = band * tuning.damping;
        Outputs { low, band, high: input - band - low }
    }
}

pub(super) fn low_pass(signal: &mut [f32], hz: f32, span: Span) {
    let (mut poles, tuning) = (Poles::default(), Tuning::flat(hz, span));
    span.pass(signal, |_, sample| poles.step(sample, tuning).low);
}

pub(super) fn high_pass(signal: &mut [f32], hz: f32, span: Span) {
    let (mut poles, tuning) = (Poles::default(), Tuning::flat(hz, span));
    span.pass(signal, |_, sample| poles.step(sample, tuning).high);
}

pub(super) fn apply(filter: &Filter, signal: &mut [f32], span: Span, pitch: f32) {
    match filter {
        Filter::Low { hz, over_s, q } => {
            swept(signal, &span.sweep(hz, *over_s, pitch), *q, span, |outputs| outputs.low);
        }
        Filter::High { hz, over_s, q } => {
            swept(signal, &span.sweep(hz, *over_s, pitch), *q, span, |outputs| outputs.high);
        }
        Filter::Band { hz, over_s, q } => {
            swept(signal, &span.sweep(hz, *over_s, pitch), *q, span, |outputs| outputs.band);
        }
        Filter::Resonances(bands) => {
            let mut bands: Vec<_> = (bands.iter())
                .map(|&(hz, q, db)| {
                    (Poles::default(), Tuning::new(hz * pitch, q, span), gain_of(db))
                })
                .collect();
            span.pass(signal, |_, sample| {
                (bands.iter_mut())
                    .map(|(poles, tuning, gain)| poles.step(sample, *tuning).band * *gain)
                    .sum()
            });
        }
        Filter::Pipe { hz, feedback } => {
            let mut pipe = vec![0.0; span.samples_in(0.5 / (hz * pitch)).max(1)];
            let (mut at, mut reflected) = (0, 0.0);
            span.pass(signal, |_, sample| {
                // The open end turns the wave over, and lets its highs escape.
                reflected += 0.4 * (pipe[at] - reflected);
                let output = sample - feedback * reflected;
                pipe[at] = output;
                at = if at + 1 == pipe.len() { 0 } else { at + 1 };
                output
            });
        }
    }
}

fn swept(signal: &mut [f32], hz: &[f32], q: f32, span: Span, pick: impl Fn(Outputs) -> f32) {
    let mut poles = Poles::default();
    span.pass(signal, |index, sample| pick(poles.step(sample, Tuning::new(hz[index], q, span))));
}
