//! Between sRGB, which authors write and textures store, and linear light, in which paint mixes.

use content::Colour;
use glam::Vec3;

use super::canvas::unit;
use crate::picture::linear;

const ENCODING_STEPS: usize = 4096;
const RAMP_STEPS: usize = 128;

/// Tables for both directions.
pub(super) struct Srgb {
    lights: [f32; 256],
    /// By the square root of the light, which spends the steps where the eye sees them.
    bytes: [u8; ENCODING_STEPS],
}

impl Srgb {
    pub(super) fn new() -> Self {
        let byte = |step: usize| {
            let root = step as f32 / (ENCODING_STEPS - 1) as f32;
            let light = root * root;
            let curved = 1.055 * libm::powf(light, 1.0 / 2.4) - 0.055;
            (255.0 * if light <= 0.003_130_8 { 12.92 * light } else { curved } + 0.5) as u8
        };
        Self {
            lights: std::array::from_fn(|byte| linear(byte as f32 / 255.0)),
            bytes: std::array::from_fn(byte),
        }
    }

    pub(super) fn light(&self, byte: u8) -> f32 {
        self.lights[usize::from(byte)]
    }

    pub(super) fn byte(&self, light: f32) -> u8 {
        self.bytes[(unit(light).sqrt() * (ENCODING_STEPS - 1) as f32 + 0.5) as u16 as usize]
    }
}

/// Evenly spaced colours, blended as a painter would expect, and read as linear light.
pub(super) struct Ramp([[f32; 3]; RAMP_STEPS]);

impl Ramp {
    pub(super) fn of_paint(colours: &[Colour]) -> Option<Self> {
        let last = colours.len().checked_sub(1)?;
        let stop = |index: usize| Vec3::from(colours[index.min(last)].0.map(f32::from)) / 255.0;
        Some(Self(std::array::from_fn(|step| {
            let along = step as f32 / (RAMP_STEPS - 1) as f32 * last as f32;
            let before = along as usize;
            stop(before).lerp(stop(before + 1), along - before as f32).to_array().map(linear)
        })))
    }

    /// Factors, with 1 for mid grey.
    pub(super) fn of_glaze(colours: &[Colour]) -> Option<Self> {
        let grey = linear(128.0 / 255.0);
        Self::of_paint(colours).map(|ramp| Self(ramp.0.map(|it| it.map(|light| light / grey))))
    }

    pub(super) fn at(&self, pick: f32) -> [f32; 3] {
        self.0[usize::from((pick * RAMP_STEPS as f32) as u8).min(RAMP_STEPS - 1)]
    }
}
