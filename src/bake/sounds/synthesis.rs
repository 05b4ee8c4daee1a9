//! From a recipe to its takes.

use content::baked::Sound;
use sim::Random;

use super::{
    filters::high_pass,
    layer,
    loudness::loudness,
    recipe::Recipe,
    signal::{Span, drive, gain_of, halve_rate, peak, quantise, to_unity},
    space,
};

/// No speaker plays anything lower, and it would only use up headroom.
const LOWEST_HZ: f32 = 28.0;
/// A take ends once it has fallen this far below its peak for good.
const OVER_AT_DB: f32 = -62.0;
/// A click that is asked to be as loud as a roar gets no more than this.
const MOST_GAIN: f32 = 4.0;

/// Every take of it, at the loudness that it asks for.
pub fn synthesise(recipe: &Recipe) -> Sound {
    let takes: Vec<_> = (0..recipe.takes).map(|number| take(recipe, number)).collect();
    quantise(&takes, recipe.rate_hz, MOST_GAIN)
}

fn take(recipe: &Recipe, number: u32) -> Vec<f32> {
    let rate_hz = recipe.rate_hz as f32;
    let count = (recipe.length_s * rate_hz).round() as usize;
    let span = Span { rate_hz, count, looped: recipe.looped };

    // Twice the rate leaves room for the overtones of drive, which would otherwise alias.
    let doubled = Span { rate_hz: 2.0 * rate_hz, count: 2 * count, ..span };
    let mut signal = vec![0.0; doubled.count];
    let seed = u64::from(recipe.seed) << 32 | u64::from(number);
    for (layer, stream) in recipe.layers.iter().zip(0..) {
        layer::add(layer, recipe, &mut signal, doubled, Random::new(seed, stream));
    }
    high_pass(&mut signal, LOWEST_HZ, doubled);
    drive(&mut signal, recipe.drive_db);

    let mut signal = halve_rate(&signal, recipe.looped);
    space::add_echoes(&mut signal, &recipe.echoes, span);
    if let Some(reverb) = recipe.reverb {
        space::add_reverb(&mut signal, reverb, span);
    }
    high_pass(&mut signal, LOWEST_HZ, span);
    if !recipe.looped {
        layer::fade_out(&mut signal, count / 4);
        let faint = peak(&signal) * gain_of(OVER_AT_DB);
        signal.truncate(signal.iter().rposition(|sample| sample.abs() > faint).unwrap_or(0) + 1);
        let ending = span.samples_in(0.01).min(signal.len() / 4);
        layer::fade_out(&mut signal, ending);
    }
    let gain = gain_of(recipe.loudness_db) * to_unity(loudness(&signal, span));
    signal.iter().map(|sample| sample * gain).collect()
}
