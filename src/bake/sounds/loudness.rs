//! How loud a signal seems.

use super::{
    filters::{Poles, Tuning},
    signal::{Span, loudest_rms, rms},
};

/// The ear sums what it hears over about this long.
const HEARD_OVER_S: f32 = 0.2;

/// After the K-weighting of broadcast meters: the deepest bass counts for little, and treble for
/// 4 dB more.
pub(super) fn loudness(signal: &[f32], span: Span) -> f32 {
    let (rumble, shelf) = (Tuning::new(38.0, 0.5, span), Tuning::flat(1680.0, span));
    let (mut weighted, mut poles) = (signal.to_vec(), [Poles::default(); 2]);
    span.pass(&mut weighted, |_, sample| {
        let bands = poles[0].step(sample, shelf);
        poles[1].step(0.923 * (bands.low + 1.259 * bands.band + 1.585 * bands.high), rumble).high
    });
    if span.looped { rms(&weighted) } else { loudest_rms(&weighted, span.samples_in(HEARD_OVER_S)) }
}
