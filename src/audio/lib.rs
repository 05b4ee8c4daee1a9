//! Mixes frames into samples, with no device, thread or clock, so that live play and an exported
//! replay sound the same. `docs/sound.md` is the manual.
//!
//! [`Scene::of`] lists all that could be heard in one frame. [`Mixer::hear`] compares it with the
//! scenes before, starts what is new, and steers the loops. [`Mixer::render`] then makes as many
//! samples as it is asked for.

mod choir;
mod cues;
mod dynamics;
mod ids;
mod levels;
mod machinery;
mod memory;
mod mixer;
mod place;
mod resample;
mod scene;
mod surroundings;
mod voice;

pub use choir::MOST_VOICES;
pub use ids::{MUSIC_MENU, MUSIC_RESULTS, SOUNDS, UI_ACCEPT, UI_BACK, UI_MOVE};
pub use levels::Levels;
pub use mixer::Mixer;
pub use place::Ears;
pub use scene::Scene;
