//! Compresses sixteen texels, with values from 0 to 255. BC3 is a channel and a colour block, and
//! BC5 is two channel blocks.

use glam::Vec3;

const STEPS_565: Vec3 = Vec3::new(31.0, 63.0, 31.0);

/// Eight even steps between the block's extremes.
pub(super) fn channel(values: [f32; 16]) -> [u8; 8] {
    /// The codes of the steps, from the highest down.
    const CODES: [u64; 8] = [0, 2, 3, 4, 5, 6, 7, 1];
    let bytes = values.map(|value| (value + 0.5) as u8);
    let (low, high) = bytes.iter().fold((255, 0), |(low, high), &it| (it.min(low), it.max(high)));
    let steps_a_unit = if high > low { 7.0 / f32::from(high - low) } else { 0.0 };
    let codes = values.iter().rev().fold(0, |codes, value| {
        let step = ((f32::from(high) - value) * steps_a_unit + 0.5) as u8;
        codes << 3 | CODES[usize::from(step.min(7))]
    });
    (codes << 16 | u64::from(low) << 8 | u64::from(high)).to_le_bytes()
}

/// Four even steps along the line that fits the block's colours best.
pub(super) fn colour(texels: &[Vec3; 16]) -> [u8; 8] {
    /// The codes of the steps, from the first end to the second.
    const CODES: [u64; 4] = [0, 2, 3, 1];
    let mean = texels.iter().sum::<Vec3>() / 16.0;
    let offsets = texels.map(|texel| texel - mean);
    let axis = main_axis(&offsets);
    let places = offsets.map(|offset| offset.dot(axis));
    let (low, high) = places.iter().fold((0.0, 0.0), |(low, high), it| (it.min(low), it.max(high)));
    // Least squares moves the ends to suit the steps that the texels fall on.
    let steps = places.map(|place| f32::from(step((place - low) / (high - low + 1e-6))) / 3.0);
    let middle = steps.iter().sum::<f32>() / 16.0;
    let spread: f32 = steps.iter().map(|step| (step - middle) * (step - middle)).sum();
    let span = offsets.iter().zip(steps).map(|(&it, step)| it * (step - middle)).sum::<Vec3>()
        / (spread + 1e-6);
    let mut ends = ends(mean - span * middle, mean + span * (1.0 - middle));
    // The larger code must come first, or the block would have three colours and black.
    ends.sort_by_key(|&(code, _)| std::cmp::Reverse(code));
    let [(first_code, first), (second_code, second)] = ends;
    let toward = (second - first) / ((second - first).length_squared() + 1e-6);
    let codes = texels.iter().rev().fold(0, |codes, &texel| {
        codes << 2 | CODES[usize::from(step((texel - first).dot(toward)))]
    });
    (codes << 32 | u64::from(second_code) << 16 | u64::from(first_code)).to_le_bytes()
}

fn step(share: f32) -> u8 {
    ((share * 3.0 + 0.5) as u8).min(3)
}

/// The way in which the colours differ most, by power iteration.
fn main_axis(offsets: &[Vec3; 16]) -> Vec3 {
    let longer = |a: Vec3, &b: &Vec3| if b.length_squared() > a.length_squared() { b } else { a };
    let guess = offsets.iter().fold(Vec3::ZERO, longer);
    offsets.iter().map(|&offset| offset * offset.dot(guess)).sum::<Vec3>().normalize_or_zero()
}

/// The two ends as 5:6:5 codes, and the colours that those stand for. The second is rounded to
/// make up for the first, so that a flat block keeps its hue instead of turning green or pink.
fn ends(first: Vec3, second: Vec3) -> [(u16, Vec3); 2] {
    let rounded = |colour: Vec3| {
        let steps = (colour * (STEPS_565 / 255.0) + 0.5).clamp(Vec3::ZERO, STEPS_565).as_uvec3();
        ((steps.x << 11 | steps.y << 5 | steps.z) as u16, steps.as_vec3() * (255.0 / STEPS_565))
    };
    let start = rounded(first);
    [start, rounded(second + first - start.1)]
}
