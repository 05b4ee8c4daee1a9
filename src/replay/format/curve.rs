//! One quantity through one second, as straight lines between keys.
//!
//! Values are counted in steps. Keys are as far apart as they can be while the lines stay within a
//! step or so of the true value at every tick, so a still quantity costs two keys and a collision is not
//! rounded off.

use super::{
    Garbled, Read,
    bits::{BitReader, BitWriter},
    field::{unzigzag, zigzag},
};

/// Every whole number up to this is exact as a float.
const MOST_STEPS: i64 = 1 << 24;
const GAP_ORDER: u32 = 2;
const SURPRISE_ORDER: u32 = 3;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Key {
    /// From the curve's start.
    pub tick: u8,
    pub steps: f32,
}

/// The change that the last line would make over `gap` more ticks.
fn foreseen((change, over): (i64, i64), gap: i64) -> i64 {
    change * gap / over
}

/// `values` has one for each tick, and the lines may stray from them by `slack` steps.
pub(super) fn write(values: &[f32], slack: f32, out: &mut BitWriter) {
    let key = |tick: usize| (values[tick].round() as i64).clamp(-MOST_STEPS, MOST_STEPS);
    let (last, mut from, mut line) = (values.len() - 1, 0, (0, 1));
    out.wide(zigzag(key(0)));
    while from < last {
        // The slopes of the lines from this key that pass close enough to every value so far.
        let (mut least, mut most) = (f32::MIN, f32::MAX);
        let (start, mut to) = (key(from), from + 1);
        for (tick, value) in values.iter().enumerate().skip(from + 1) {
            let (ticks, rise) = ((tick - from) as f32, value - start as f32);
            if (least..=most).contains(&((key(tick) - start) as f32 / ticks)) {
                to = tick;
            }
            (least, most) = (least.max((rise - slack) / ticks), most.min((rise + slack) / ticks));
            if least > most {
                break;
            }
        }
        let (change, gap) = (key(to) - start, (to - from) as i64);
        out.small(if to == last { 0 } else { gap as u64 }, GAP_ORDER);
        out.small(zigzag(change - foreseen(line, gap)), SURPRISE_ORDER);
        (from, line) = (to, (change, gap));
    }
}

/// Adds the keys of a curve that ends at tick `last`.
pub(super) fn read(last: u8, input: &mut BitReader, keys: &mut Vec<Key>) -> Read<()> {
    let (mut tick, mut steps, mut line) = (0, unzigzag(input.wide()?), (0, 1));
    loop {
        if steps.abs() > MOST_STEPS || tick > last.into() {
            return Err(Garbled);
        }
        keys.push(Key { tick: tick as u8, steps: steps as f32 });
        if tick == i64::from(last) {
            return Ok(());
        }
        let gap = match input.small(GAP_ORDER)? {
            0 => i64::from(last) - tick,
            gap => gap.min(u8::MAX.into()) as i64,
        };
        line = (foreseen(line, gap) + unzigzag(input.small(SURPRISE_ORDER)?), gap);
        (tick, steps) = (tick + gap, steps + line.0);
    }
}

/// `tick` may lie between two, and is not before the first key.
pub(super) fn value(keys: &[Key], tick: f32) -> f32 {
    let next = keys.iter().position(|key| f32::from(key.tick) > tick).unwrap_or(keys.len());
    let from = keys[next.saturating_sub(1)];
    let Some(to) = keys.get(next).filter(|to| to.tick > from.tick) else { return from.steps };
    let part = (tick - f32::from(from.tick)) / f32::from(to.tick - from.tick);
    from.steps + (to.steps - from.steps) * part
}
