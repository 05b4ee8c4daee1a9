//! What a sound's file says.
//!
//! A *sweep* is a list of values that are passed through at even intervals over `over_s`, or else
//! over the whole layer. One value stays put.

use content::{FileError, Source};
use serde::{Deserialize, Serialize};

/// A sound's text, parsed and within its limits.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    pub(super) length_s: f32,
    /// K-weighted, against full scale: of the loudest fifth of a second, or of all of a loop.
    pub(super) loudness_db: f32,
    #[serde(default = "usual_rate_hz")]
    pub(super) rate_hz: u32,
    #[serde(default)]
    pub(super) looped: bool,
    #[serde(default = "one_take")]
    pub(super) takes: u32,
    #[serde(default)]
    pub(super) seed: u32,
    /// How far each layer is retuned, up or down, in each take.
    #[serde(default)]
    pub(super) vary_semitones: f32,
    pub(super) layers: Vec<Layer>,
    #[serde(default)]
    pub(super) drive_db: f32,
    #[serde(default)]
    pub(super) echoes: Vec<Echo>,
    #[serde(default)]
    pub(super) reverb: Option<Reverb>,
}

impl Recipe {
    /// The error names the line of whatever is misspelt or out of range.
    pub fn parse(source: &Source) -> Result<Self, FileError> {
        let recipe = source.parse()?;
        super::limits::check(&recipe, source)?;
        Ok(recipe)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Layer {
    pub voice: Voice,
    /// Against the other layers, whatever its voice and filters do to its level.
    #[serde(default)]
    pub db: f32,
    /// Each is a time in seconds, and the semitones by which voice and filters are transposed.
    #[serde(default = "once")]
    pub plays: Vec<(f32, f32)>,
    #[serde(default)]
    pub attack_s: f32,
    #[serde(default)]
    pub hold_s: f32,
    /// The time to fall by 60 dB. With none, the layer lasts as long as the sound.
    #[serde(default)]
    pub decay_s: Option<f32>,
    #[serde(default)]
    pub filters: Vec<Filter>,
    #[serde(default)]
    pub wobble: Option<Wobble>,
    #[serde(default)]
    pub drive_db: f32,
}

impl Layer {
    /// Of one play.
    pub(super) fn length_s(&self, recipe: &Recipe) -> f32 {
        let shaped_s = self.decay_s.map(|decay_s| self.attack_s + self.hold_s + decay_s);
        shaped_s.unwrap_or(recipe.length_s).min(recipe.length_s)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) enum Voice {
    Noise(Colour),
    Tone {
        hz: Vec<f32>,
        #[serde(default)]
        over_s: Option<f32>,
        #[serde(default)]
        wave: Wave,
        #[serde(default)]
        vibrato: Option<Vibrato>,
    },
    /// The pressure wave of an explosion: a shock, a push for `push_s`, then a longer suck.
    Blast {
        push_s: f32,
    },
    /// Cylinders firing, or track links landing.
    Pulses {
        per_s: Vec<f32>,
        #[serde(default)]
        over_s: Option<f32>,
        width_s: f32,
        /// The strength of each pulse in turn.
        #[serde(default = "even")]
        pattern: Vec<f32>,
        /// How uneven they are in time and strength.
        #[serde(default)]
        jitter: f32,
        /// The share of each that is noise.
        #[serde(default)]
        rasp: f32,
    },
    /// Something tuned, struck once. Each mode is a frequency, the seconds it rings, and decibels.
    Modes(Vec<(f32, f32, f32)>),
    /// Something untuned, struck once. Its lowest mode rings for `ring_s`, and higher ones less.
    Plate {
        hz: (f32, f32),
        modes: u32,
        ring_s: f32,
    },
    /// Debris, crackle or bubbles: many faint ones and a few strong.
    Grains {
        per_s: Vec<f32>,
        #[serde(default)]
        over_s: Option<f32>,
        hz: (f32, f32),
        ring_s: f32,
        /// From 0, a clear pitch, to 1, a burst of noise.
        #[serde(default)]
        rasp: f32,
        /// A bubble's pitch rises as it rings.
        #[serde(default)]
        rise_semitones: f32,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Colour {
    White,
    Pink,
    Brown,
}

#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub(super) enum Wave {
    #[default]
    Sine,
    Triangle,
    Square,
    Saw,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Vibrato {
    pub hz: f32,
    pub semitones: f32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) enum Filter {
    Low {
        hz: Vec<f32>,
        #[serde(default)]
        over_s: Option<f32>,
        #[serde(default = "flat_q")]
        q: f32,
    },
    High {
        hz: Vec<f32>,
        #[serde(default)]
        over_s: Option<f32>,
        #[serde(default = "flat_q")]
        q: f32,
    },
    Band {
        hz: Vec<f32>,
        #[serde(default)]
        over_s: Option<f32>,
        #[serde(default = "flat_q")]
        q: f32,
    },
    /// Bands side by side: each is a frequency, a q, and decibels.
    Resonances(Vec<(f32, f32, f32)>),
    /// An exhaust or a barrel, open at one end, which rings at the odd multiples of `hz`.
    Pipe { hz: f32, feedback: f32 },
}

/// Random swells: gusts when slow, and roughness when fast.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Wobble {
    pub hz: f32,
    pub db: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Echo {
    pub after_s: f32,
    pub db: f32,
    pub below_hz: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Reverb {
    pub decay_s: f32,
    /// All of its energy, against the dry sound's.
    pub db: f32,
    pub below_hz: f32,
}

fn usual_rate_hz() -> u32 {
    24_000
}

fn one_take() -> u32 {
    1
}

fn once() -> Vec<(f32, f32)> {
    vec![(0.0, 0.0)]
}

fn even() -> Vec<f32> {
    vec![1.0]
}

pub(super) fn flat_q() -> f32 {
    std::f32::consts::FRAC_1_SQRT_2
}
