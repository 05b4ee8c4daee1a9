//! What the menus remember between runs, in a file that can be edited by hand.

mod bindings;
mod buttons;
mod file;
mod keys;
mod values;
mod video;

use std::{collections::BTreeSet, ops::RangeInclusive};

use audio::Levels;

pub use self::{
    bindings::{Action, Bindings, Scope},
    buttons::{Button, Device},
    video::{Graphics, Palette, Video as VideoSettings},
};
use crate::{Choices, Downloads, Lesson, MB};

#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    /// The last solo set-up. Only what the menu offers is kept.
    pub solo: Choices,
    /// How many have been played, which picks the next.
    pub quick_battles: u32,
    /// The last one typed to join a match.
    pub address: String,
    /// For matches hosted or joined from the menus.
    pub uplink_kbit: Option<u32>,
    pub video: VideoSettings,
    pub handling: Handling,
    pub bindings: Bindings,
    /// The name of one of the assets in `skins`.
    pub skin: String,
    pub volume: f32,
    pub levels: Levels,
    /// The room for automatic recordings. With none, no more are made, and those there stay.
    pub replays_mb: u32,
    pub killcam: bool,
    pub hints: bool,
    pub hints_seen: BTreeSet<Lesson>,
    pub downloads: Downloads,
}

/// How the mouse and the sticks answer.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Handling {
    pub sensitivity: f32,
    pub stick_sensitivity: f32,
    pub invert_look: bool,
    pub swap_sticks: bool,
    /// The share of each stick's travel that does nothing.
    pub drive_dead_zone: f32,
    pub aim_dead_zone: f32,
}

impl Handling {
    pub const SENSITIVITY: RangeInclusive<f32> = 0.1..=4.0;
    pub const DEAD_ZONE: RangeInclusive<f32> = 0.0..=0.6;
}

impl Default for Handling {
    fn default() -> Self {
        Self {
            sensitivity: 1.0,
            stick_sensitivity: 1.0,
            invert_look: false,
            swap_sticks: false,
            drive_dead_zone: 0.14,
            aim_dead_zone: 0.14,
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            solo: Choices::default(),
            quick_battles: 0,
            address: String::new(),
            uplink_kbit: None,
            video: VideoSettings::default(),
            handling: Handling::default(),
            bindings: Bindings::default(),
            skin: Self::USUAL_SKIN.into(),
            volume: 0.8,
            levels: Levels { music: 0.8, ..Levels::default() },
            replays_mb: 500,
            killcam: true,
            hints: true,
            hints_seen: BTreeSet::new(),
            downloads: Downloads::default(),
        }
    }
}

impl Settings {
    pub const USUAL_SKIN: &str = "woodland";
    pub const MAX_ADDRESS_CHARS: usize = 260;
    const REPLAYS_MB: RangeInclusive<u32> = 0..=1_000_000;

    /// The limit to prune to, unless nothing is recorded automatically.
    pub(crate) fn replays_bytes(&self) -> Option<u64> {
        (self.replays_mb > 0).then(|| u64::from(self.replays_mb) * MB)
    }
}
