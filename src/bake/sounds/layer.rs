//! One layer: its voice, filtered and shaped, at each time that it plays.

use sim::Random;

use super::{
    filters,
    recipe::{Layer, Recipe, Wobble},
    signal::{Span, drive, ease, gain_of, loudest_rms, ratio_of, rms, to_unity},
    voices,
};

/// A layer's `db` is that of its loudest moment of this length.
const MOMENT_S: f32 = 0.02;

pub(super) fn add(
    layer: &Layer,
    recipe: &Recipe,
    sum: &mut [f32],
    whole: Span,
    mut random: Random,
) {
    let is_steady = whole.looped && layer.decay_s.is_none();
    let count = if is_steady { whole.count } else { whole.samples_in(layer.length_s(recipe)) };
    let span = Span { count, looped: is_steady, ..whole };
    let retuned = recipe.vary_semitones * random.between(-1.0, 1.0);
    for &(at_s, semitones) in &layer.plays {
        let pitch = ratio_of(semitones + retuned);
        let mut signal = voices::sound(&layer.voice, span, pitch, &mut random);
        for filter in &layer.filters {
            filters::apply(filter, &mut signal, span, pitch);
        }
        if let Some(wobble) = layer.wobble {
            swell(&mut signal, wobble, span, &mut random);
        }
        if !is_steady {
            shape(&mut signal, layer, span);
        }
        drive(&mut signal, layer.drive_db);
        let level =
            if is_steady { rms(&signal) } else { loudest_rms(&signal, span.samples_in(MOMENT_S)) };
        whole.add(sum, whole.samples_in(at_s), &signal, gain_of(layer.db) * to_unity(level));
    }
}

fn swell(signal: &mut [f32], wobble: Wobble, span: Span, random: &mut Random) {
    let swells = ((wobble.hz * span.length_s()).round() as usize).max(2);
    let gains: Vec<f32> =
        (0..swells).map(|_| gain_of(wobble.db * random.between(-1.0, 1.0))).collect();
    let step = swells as f64 / span.count as f64;
    for (index, sample) in signal.iter_mut().enumerate() {
        let along = index as f64 * step;
        let knot = (along as usize).min(swells - 1);
        let (from, to) = (gains[knot], *gains.get(knot + 1).unwrap_or(&gains[0]));
        *sample *= from + (to - from) * ease((along - knot as f64) as f32);
    }
}

fn shape(signal: &mut [f32], layer: &Layer, span: Span) {
    let attack = span.samples_in(layer.attack_s);
    for (index, sample) in signal.iter_mut().enumerate().take(attack) {
        *sample *= ease(index as f32 / attack as f32);
    }
    if let Some(decay_s) = layer.decay_s {
        let (fall, mut level) = (span.fall(decay_s), 1.0);
        for sample in signal.iter_mut().skip(attack + span.samples_in(layer.hold_s)) {
            *sample *= level as f32;
            level *= fall;
        }
    }
    fade_out(signal, signal.len() / 10);
}

pub(super) fn fade_out(signal: &mut [f32], count: usize) {
    for (index, sample) in signal.iter_mut().rev().enumerate().take(count) {
        *sample *= ease(index as f32 / count as f32);
    }
}
