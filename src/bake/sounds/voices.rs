//! Where a layer's sound comes from. Everything here runs at twice the recipe's rate.

use sim::Random;

use super::{
    recipe::{Colour, Vibrato, Voice, Wave},
    signal::{Span, gain_of, ratio_of, sine},
};

pub(super) const MOST_HARMONICS: usize = 32;
/// Of the doubled rate. Anything higher would be lost when the rate is halved.
const HIGHEST_SHARE: f32 = 0.25;

pub(super) fn sound(voice: &Voice, span: Span, pitch: f32, random: &mut Random) -> Vec<f32> {
    match *voice {
        Voice::Noise(colour) => noise(colour, span, random),
        Voice::Tone { ref hz, over_s, wave, vibrato } => {
            tone(span.sweep(hz, over_s, pitch), wave, vibrato, span)
        }
        Voice::Blast { push_s } => blast(push_s / pitch, span),
        Voice::Pulses { ref per_s, over_s, width_s, ref pattern, jitter, rasp } => {
            let kicks = kicks(span.sweep(per_s, over_s, pitch), pattern, jitter, span, random);
            pulses(kicks, width_s, rasp, span, random)
        }
        Voice::Modes(ref modes) => {
            ring(modes.iter().map(|&(hz, ring_s, db)| (hz * pitch, ring_s, gain_of(db))), span)
        }
        Voice::Plate { hz, modes, ring_s } => {
            let mode = |index: u32| {
                let mode_hz = within(hz, (index as f32 + random.unit()) / modes as f32);
                let ring_s = ring_s * (hz.0 / mode_hz).sqrt() * random.between(0.5, 1.0);
                let sign = if random.chance(0.5) { 1.0 } else { -1.0 };
                (mode_hz * pitch, ring_s, sign * random.between(0.25, 1.0))
            };
            ring((0..modes).map(mode), span)
        }
        Voice::Grains { ref per_s, over_s, hz, ring_s, rasp, rise_semitones } => {
            let hz = (hz.0 * pitch, hz.1 * pitch);
            let grain = Grain { hz, ring_s, rasp, rise: ratio_of(rise_semitones) };
            grain.scatter(&span.sweep(per_s, over_s, 1.0), span, random)
        }
    }
}

/// `part` of the way up a band, as the ear measures it.
fn within((low_hz, high_hz): (f32, f32), part: f32) -> f32 {
    low_hz * libm::powf(high_hz / low_hz, part)
}

/// The share of the way to its input that a one-pole low-pass moves in each sample.
fn follows(hz: f32, span: Span) -> f32 {
    1.0 - libm::expf(-std::f32::consts::TAU * hz / span.rate_hz)
}

fn noise(colour: Colour, span: Span, random: &mut Random) -> Vec<f32> {
    let mut signal: Vec<f32> = (0..span.count).map(|_| random.between(-1.0, 1.0)).collect();
    // Low-passes two octaves apart, each half as strong as the last, add up to 3 dB an octave.
    let shelves: &[(f32, f32)] = match colour {
        Colour::White => return signal,
        Colour::Pink => &[(40.0, 16.0), (160.0, 8.0), (640.0, 4.0), (2560.0, 2.0), (10_240.0, 1.5)],
        Colour::Brown => &[(50.0, 1.0)],
    };
    let mut shelves: Vec<_> =
        shelves.iter().map(|&(hz, gain)| (0.0, follows(hz, span), gain)).collect();
    span.pass(&mut signal, |_, white| {
        let step = |(level, follows, gain): &mut (f32, f32, f32)| {
            *level += *follows * (white - *level);
            *level * *gain
        };
        shelves.iter_mut().map(step).sum()
    });
    signal
}

/// The turns made in each sample. A loop is retuned to make a whole number of `cycle`s.
fn turns(per_s: Vec<f32>, cycle: usize, span: Span) -> impl Iterator<Item = f64> {
    let mut scale = f64::from(span.rate_hz).recip();
    if span.looped {
        let cycles = per_s.iter().map(|&each| f64::from(each)).sum::<f64>() * scale / cycle as f64;
        scale *= cycles.round().max(1.0) / cycles;
    }
    per_s.into_iter().map(move |each| f64::from(each) * scale)
}

/// Built from harmonics, so that none lies high enough to alias.
fn tone(mut hz: Vec<f32>, wave: Wave, vibrato: Option<Vibrato>, span: Span) -> Vec<f32> {
    if let Some(vibrato) = vibrato {
        let (depth, mut phase) = (1.0 - ratio_of(-vibrato.semitones), 0.0);
        for (hz, step) in hz.iter_mut().zip(turns(vec![vibrato.hz; span.count], 1, span)) {
            *hz *= 1.0 + depth * sine(phase as f32);
            phase = wrap(phase + step);
        }
    }
    let strength = |harmonic: usize| match (wave, harmonic % 4) {
        (Wave::Saw, _) | (Wave::Square, 1 | 3) => 1.0 / harmonic as f32,
        (Wave::Triangle, 1) => 1.0 / (harmonic * harmonic) as f32,
        (Wave::Triangle, 3) => -1.0 / (harmonic * harmonic) as f32,
        _ => 0.0,
    };
    let strengths: Vec<f32> =
        if wave == Wave::Sine { vec![1.0] } else { (1..=MOST_HARMONICS).map(strength).collect() };
    let mut phase = 0.0;
    let sample = |step: f64| {
        let (mut below, mut this) = (0.0, sine(phase as f32));
        let twice_cosine = 2.0 * sine(phase as f32 + 0.25);
        let mut sum = 0.0;
        for strength in strengths.iter().take((HIGHEST_SHARE / step as f32) as usize) {
            sum += strength * this;
            (below, this) = (this, twice_cosine * this - below);
        }
        phase = wrap(phase + step);
        sum
    };
    turns(hz, 1, span).map(sample).collect()
}

fn wrap(turns: f64) -> f64 {
    turns - f64::from(turns as u32)
}

/// Friedlander's curve.
fn blast(push_s: f32, span: Span) -> Vec<f32> {
    let pressure = |index: usize| {
        let age = index as f32 / (push_s * span.rate_hz);
        if age < 20.0 { (1.0 - age) * libm::expf(-age) } else { 0.0 }
    };
    (0..span.count).map(pressure).collect()
}

/// One impulse for each pulse.
fn kicks(
    per_s: Vec<f32>,
    pattern: &[f32],
    jitter: f32,
    span: Span,
    random: &mut Random,
) -> Vec<f32> {
    let mut signal = vec![0.0; span.count];
    // Just short of a turn, so that the first comes at once and a loop does not repeat it.
    let (mut phase, mut fired) = (0.999, 0);
    for (index, step) in turns(per_s, pattern.len(), span).enumerate() {
        phase += step;
        if phase >= 1.0 {
            phase = wrap(phase);
            let late = jitter * 0.4 * random.unit() / step as f32;
            let strength = pattern[fired % pattern.len()] * (1.0 - jitter * random.unit());
            span.add(&mut signal, (index + late as usize) % span.count, &[strength], 1.0);
            fired += 1;
        }
    }
    signal
}

/// Rounds each impulse into a puff of gas, which is turbulent while it flows.
fn pulses(
    mut kicks: Vec<f32>,
    width_s: f32,
    rasp: f32,
    span: Span,
    random: &mut Random,
) -> Vec<f32> {
    let [closes, opens] = [0.16, 1.0].map(|share| follows(share / width_s, span));
    let (mut pressure, mut flow) = (0.0, 0.0);
    span.pass(&mut kicks, |_, kick| {
        pressure += kick - closes * pressure;
        flow += opens * (pressure - flow);
        flow
    });
    kicks.iter().map(|flow| flow * (1.0 - rasp + rasp * random.between(-4.0, 4.0))).collect()
}

/// Each mode is a frequency, the seconds that it rings, and a gain.
fn ring(modes: impl Iterator<Item = (f32, f32, f32)>, span: Span) -> Vec<f32> {
    let mut signal = vec![0.0; span.count];
    for (hz, ring_s, gain) in modes.filter(|&(hz, ..)| hz < HIGHEST_SHARE * span.rate_hz) {
        let (sin, cos) = libm::sincos(std::f64::consts::TAU * f64::from(hz / span.rate_hz));
        let fall = span.fall(ring_s);
        let (mut last, mut this) = (-f64::from(gain) * sin / fall, 0.0);
        for sample in signal.iter_mut().take(span.samples_in(ring_s * 1.5)) {
            *sample += this as f32;
            (last, this) = (this, 2.0 * fall * cos * this - fall * fall * last);
        }
    }
    signal
}

struct Grain {
    hz: (f32, f32),
    ring_s: f32,
    rasp: f32,
    rise: f32,
}

impl Grain {
    fn scatter(&self, per_s: &[f32], span: Span, random: &mut Random) -> Vec<f32> {
        let mut signal = vec![0.0; span.count];
        let mut wait = 0.0;
        for (index, per_s) in per_s.iter().enumerate() {
            wait -= per_s / span.rate_hz;
            if wait <= 0.0 {
                wait = -libm::logf(1.0 - random.unit());
                let size = random.unit();
                span.add(&mut signal, index, &self.one(span, random), 0.08 + size * size * size);
            }
        }
        signal
    }

    fn one(&self, span: Span, random: &mut Random) -> Vec<f32> {
        let ring_s = self.ring_s * random.between(0.5, 1.3);
        let (count, fall) = (span.samples_in(ring_s).max(1), span.fall(ring_s) as f32);
        let step = within(self.hz, random.unit()) / span.rate_hz;
        // A wandering phase widens the pitch into a band, of about an octave at most.
        let wander = self.rasp * 0.7 * step.sqrt();
        let (mut phase, mut level) = (if random.chance(0.5) { 0.0 } else { 0.5 }, 1.0);
        let sample = |index: usize| {
            let sample = level * sine(phase);
            let risen = 1.0 + (self.rise - 1.0) * index as f32 / count as f32;
            phase += (step * risen).min(HIGHEST_SHARE) + wander * random.between(-1.0, 1.0);
            level *= fall;
            sample
        };
        (0..count).map(sample).collect()
    }
}
