//! The volume of each kind of sound.

use crate::voice::Role;

/// Each from 0 to 1, as on a slider.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Levels {
    /// Guns, impacts and signals.
    pub effects: f32,
    /// With tracks, turrets and fires.
    pub engines: f32,
    pub ambience: f32,
    pub music: f32,
    pub interface: f32,
}

impl Default for Levels {
    fn default() -> Self {
        Self { effects: 1.0, engines: 1.0, ambience: 1.0, music: 1.0, interface: 1.0 }
    }
}

impl Levels {
    pub(crate) fn gain(&self, role: Role) -> f32 {
        gain(match role {
            Role::Shot(_) => self.effects,
            Role::Hum { .. } => self.engines,
            Role::Ambience => self.ambience,
            Role::Music => self.music,
            Role::Interface => self.interface,
        })
    }
}

/// A half is 12 dB down, which sounds about half as loud.
pub(crate) fn gain(level: f32) -> f32 {
    if level.is_nan() { 0.0 } else { level.clamp(0.0, 1.0).powi(2) }
}
