//! Shows a baked material as a cell of a contact sheet.

use content::baked::Material;
use glam::{Vec2, Vec3};

use super::light::Srgb;
use crate::Picture;

/// More than one, so that a seam would show.
const REPEATS: f32 = 1.25;
const SKY: Vec3 = Vec3::new(0.36, 0.39, 0.44);
const SUN: Vec3 = Vec3::new(0.90, 0.85, 0.77);

/// A level of each layer, unpacked and with its side, lit by a sun at the top left and seen from
/// straight above.
pub(crate) fn swatch(material: &Material, levels: &[(u32, Vec<u8>); 2], side_px: u32) -> Picture {
    let (side, srgb) = (levels[0].0.max(levels[1].0), Srgb::new());
    let to_sun = Vec3::new(-0.45, -0.55, 0.7).normalize();
    let halfway = (to_sun + Vec3::Z).normalize();
    let lit = |x: u32, y: u32| {
        let [colours, normals] = levels.each_ref().map(|(own_side, texels)| {
            let [x, y] = [x, y].map(|at| at % side * own_side / side);
            &texels[4 * (y * own_side + x) as usize..]
        });
        let colour = Vec3::from([0, 1, 2].map(|channel| srgb.light(colours[channel])));
        let lean = Vec2::from([0, 1].map(|axis| f32::from(normals[axis]) / 127.5 - 1.0));
        let normal = lean.extend((1.0 - lean.length_squared()).max(0.0).sqrt());
        let roughness = (f32::from(colours[3]) / 255.0).max(0.1);
        let (lobe, facing) = (roughness * roughness * roughness * roughness, normal.dot(halfway));
        let falloff = facing.min(1.0) * facing.min(1.0) * (lobe - 1.0) + 1.0;
        let gloss =
            Vec3::splat(0.04).lerp(colour, material.metallic) * lobe / (4.0 * falloff * falloff);
        let matt = colour * (1.0 - 0.5 * material.metallic);
        colour * SKY * (0.5 + 0.5 * normal.z) + (matt + gloss) * SUN * normal.dot(to_sun).max(0.0)
    };
    let texels_a_pixel = REPEATS * side as f32 / side_px as f32;
    let samples = (texels_a_pixel.ceil() as u32).clamp(2, 8);
    Picture::from_fn(side_px, side_px, |x, y| {
        let texel = |pixel: u32, sample: u32| {
            ((pixel as f32 + (sample as f32 + 0.5) / samples as f32) * texels_a_pixel) as u32
        };
        let light =
            (0..samples * samples).map(|it| lit(texel(x, it % samples), texel(y, it / samples)));
        (light.sum::<Vec3>() / (samples * samples) as f32).to_array().map(|it| srgb.byte(it))
    })
}
