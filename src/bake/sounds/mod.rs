//! Sounds: synthesised from a recipe, or imported from a WAV file. `docs/sound.md` is the manual.
//!
//! A recipe is a stack of layers. Each is a voice that is filtered, shaped and played at one or
//! more times. Their sum is driven, given echoes and a reverb, and set to a measured loudness.

mod filters;
mod layer;
mod limits;
mod loudness;
mod recipe;
mod signal;
mod space;
mod spectrogram;
mod synthesis;
#[cfg(test)]
mod tests;
mod voices;
mod wav;

pub use recipe::Recipe;
pub(crate) use spectrogram::spectrogram;
pub use synthesis::synthesise;
pub(crate) use wav::import_wav;
