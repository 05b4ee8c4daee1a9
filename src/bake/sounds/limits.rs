//! The limits on a recipe's numbers and lists, as `docs/sound.md` states them.

use std::ops::RangeInclusive;

use content::{Check, Checked, Source, baked::Sound, ranges};

use super::{
    recipe::{Filter, Layer, Recipe, Voice, Wave},
    signal::SETTLES_S,
    voices::MOST_HARMONICS,
};

const HZ: RangeInclusive<f32> = 10.0..=20_000.0;
const DB: RangeInclusive<f32> = -80.0..=20.0;
const DRIVE_DB: RangeInclusive<f32> = 0.0..=24.0;
const TIME_S: RangeInclusive<f32> = 0.0..=30.0;
const SPAN_S: RangeInclusive<f32> = 0.001..=30.0;
const Q: RangeInclusive<f32> = 0.3..=200.0;
const SHARE: RangeInclusive<f32> = 0.0..=1.0;
/// In samples times the steps that each takes: a few seconds of one core.
const MOST_WORK: f32 = 4e8;

pub(super) fn check(recipe: &Recipe, source: &Source) -> Checked {
    let root = Check::root(source);
    ranges!(root, recipe, {
        length_s: 0.02..=30.0, loudness_db: -60.0..=-6.0, rate_hz: 8000..=48_000, takes: 1..=Sound::MOST_TAKES as u32,
        vary_semitones: 0.0..=12.0, drive_db: DRIVE_DB,
    });
    root.list("layers", &recipe.layers, 1..=32, |check, layer| check_layer(check, layer, recipe))?;
    root.list("echoes", &recipe.echoes, 0..=8, |check, echo| {
        ranges!(check, echo, { after_s: 0.001..=recipe.length_s, db: DB, below_hz: HZ });
        Ok(())
    })?;
    if let Some(reverb) = recipe.reverb {
        ranges!(root.field("reverb"), reverb, { decay_s: 0.05..=8.0, db: DB, below_hz: HZ });
    }
    // However short a play is, its filters may have to settle first.
    let work_s: f32 = (recipe.layers.iter())
        .map(|layer| layer.plays.len() as f32 * (layer.length_s(recipe) + SETTLES_S) * steps(layer))
        .sum();
    let excess = work_s * (recipe.rate_hz * recipe.takes) as f32 / MOST_WORK;
    if excess > 1.0 {
        return root.field("layers").refuse(format!(
            "would take {excess:.1} times as long to bake as a sound may; \
             use fewer or shorter layers, fewer takes, or a lower `rate_hz`"
        ));
    }
    Ok(())
}

fn check_layer(check: &Check, layer: &Layer, recipe: &Recipe) -> Checked {
    ranges!(check, layer, { db: DB, attack_s: TIME_S, hold_s: TIME_S, drive_db: DRIVE_DB });
    if let Some(decay_s) = layer.decay_s {
        check.range("decay_s", decay_s, SPAN_S)?;
    }
    check.list("plays", &layer.plays, 1..=64, |check, &(at_s, semitones)| {
        member(check, "a time", at_s, 0.0..=recipe.length_s)?;
        member(check, "a transposition", semitones, -48.0..=48.0)
    })?;
    if let Some(wobble) = layer.wobble {
        ranges!(check.field("wobble"), wobble, { hz: 0.05..=500.0, db: 0.0..=30.0 });
    }
    check_voice(&check.field("voice"), &layer.voice)?;
    check.list("filters", &layer.filters, 0..=6, check_filter)
}

fn check_voice(check: &Check, voice: &Voice) -> Checked {
    match voice {
        Voice::Noise(_) => Ok(()),
        Voice::Tone { hz, over_s, vibrato, .. } => {
            if let Some(vibrato) = vibrato {
                ranges!(check.field("vibrato"), vibrato, { hz: 0.1..=200.0, semitones: 0.0..=12.0 });
            }
            sweep(check, "hz", hz, *over_s, HZ)
        }
        Voice::Blast { push_s } => check.range("push_s", *push_s, 0.0002..=0.1),
        Voice::Pulses { per_s, over_s, width_s, pattern, jitter, rasp } => {
            sweep(check, "per_s", per_s, *over_s, 0.5..=1000.0)?;
            check.range("width_s", *width_s, 0.0001..=0.1)?;
            check.list("pattern", pattern, 1..=32, |check, &strength| {
                member(check, "a strength", strength, SHARE)
            })?;
            check.range("jitter", *jitter, SHARE)?;
            check.range("rasp", *rasp, SHARE)
        }
        Voice::Modes(modes) => modes_within(check, modes, "a ringing time", SPAN_S),
        Voice::Plate { hz, modes, ring_s } => {
            band(check, *hz)?;
            check.range("modes", *modes, 1..=128)?;
            check.range("ring_s", *ring_s, SPAN_S)
        }
        Voice::Grains { per_s, over_s, hz, ring_s, rasp, rise_semitones } => {
            sweep(check, "per_s", per_s, *over_s, 0.1..=5000.0)?;
            band(check, *hz)?;
            check.range("ring_s", *ring_s, 0.001..=1.0)?;
            check.range("rasp", *rasp, SHARE)?;
            check.range("rise_semitones", *rise_semitones, -24.0..=24.0)
        }
    }
}

fn check_filter(check: &Check, filter: &Filter) -> Checked {
    match filter {
        Filter::Low { hz, over_s, q }
        | Filter::High { hz, over_s, q }
        | Filter::Band { hz, over_s, q } => {
            sweep(check, "hz", hz, *over_s, HZ)?;
            check.range("q", *q, Q)
        }
        Filter::Resonances(bands) => modes_within(check, bands, "a q", Q),
        Filter::Pipe { hz, feedback } => {
            check.range("hz", *hz, 10.0..=2000.0)?;
            check.range("feedback", *feedback, 0.0..=0.95)
        }
    }
}

/// A number that has no name of its own in the file.
fn member(check: &Check, what: &str, value: f32, limits: RangeInclusive<f32>) -> Checked {
    if limits.contains(&value) {
        return Ok(());
    }
    let (low, high) = limits.into_inner();
    check.refuse(format!("has {what} of {value}; it must be a number from {low} to {high}"))
}

fn sweep(
    check: &Check,
    name: &str,
    values: &[f32],
    over_s: Option<f32>,
    limits: RangeInclusive<f32>,
) -> Checked {
    check.list(name, values, 1..=32, |check, &value| {
        member(check, "a value", value, limits.clone())
    })?;
    over_s.map_or(Ok(()), |over_s| check.range("over_s", over_s, SPAN_S))
}

fn band(check: &Check, (low_hz, high_hz): (f32, f32)) -> Checked {
    member(&check.field("hz"), "a lowest frequency", low_hz, HZ)?;
    member(&check.field("hz"), "a highest frequency", high_hz, low_hz..=*HZ.end())
}

fn modes_within(
    check: &Check,
    modes: &[(f32, f32, f32)],
    what: &str,
    limits: RangeInclusive<f32>,
) -> Checked {
    if !(1..=16).contains(&modes.len()) {
        return check.refuse(format!("has {} entries; it must have from 1 to 16", modes.len()));
    }
    modes.iter().try_for_each(|&(hz, middle, db)| {
        member(check, "a frequency", hz, HZ)?;
        member(check, what, middle, limits.clone())?;
        member(check, "a level", db, DB)
    })
}

/// Roughly what one sample of a layer costs.
fn steps(layer: &Layer) -> f32 {
    let voice = match &layer.voice {
        Voice::Tone { wave, .. } if *wave != Wave::Sine => MOST_HARMONICS as f32,
        Voice::Modes(modes) => modes.len() as f32,
        Voice::Plate { modes, .. } => *modes as f32,
        Voice::Grains { per_s, ring_s, .. } => {
            2.0 * ring_s * per_s.iter().copied().fold(0.0, f32::max)
        }
        _ => 1.0,
    };
    let filters = layer.filters.iter().map(|filter| match filter {
        Filter::Resonances(bands) => 2.0 * bands.len() as f32,
        _ => 3.0,
    });
    4.0 + voice + filters.sum::<f32>()
}
