//! What distance and direction do to a sound.

use glam::{Quat, Vec3};
use sim::smoothstep;

pub(crate) const SOUND_M_S: f32 = 343.0;
/// A camera within this distance of the viewer's tank is following it, and hears it as if aboard.
const ABOARD_M: f32 = 45.0;
const CLEAR_HZ: f32 = 20_000.0;
/// Air and ground halve the highest frequency that gets through by this distance.
const DULLS_BY_M: f32 = 40.0;
/// They also halve its strength by this distance, over and above its spreading.
const ABSORBS_BY_M: f32 = 450.0;
const CLEAR_BEHIND_HZ: f32 = 4500.0;
/// A sound in one ear alone is tiring on headphones.
const WIDEST_PAN: f32 = 0.85;
/// Nearer than this, a sound is all around the listener.
const SURROUNDS_M: f32 = 3.0;

/// The camera, which looks along its -Z.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ears {
    pub position: Vec3,
    pub rotation: Quat,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Place {
    /// A signal to the player, which has no place in the world.
    Head,
    /// `reach_m` is the distance at which it has lost half its power.
    World { at: Vec3, reach_m: f32, is_own: bool },
}

/// How a sound arrives.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Path {
    pub gains: [f32; 2],
    pub below_hz: f32,
    pub distance_m: f32,
}

impl Place {
    /// Whether it is kept clear of the rest of the battle.
    pub(crate) fn is_own(self) -> bool {
        matches!(self, Self::Head | Self::World { is_own: true, .. })
    }

    pub(crate) fn path_to(self, ears: Ears) -> Path {
        let Self::World { at, reach_m, is_own } = self else { return Path::panned(0.0) };
        let local = ears.rotation.inverse() * (at - ears.position);
        let distance_m = local.length();
        if !distance_m.is_finite() {
            return Path::panned(0.0).scaled(0.0);
        }
        let distance_m = if is_own { (distance_m - ABOARD_M).max(0.0) } else { distance_m };
        let way = local.normalize_or_zero() * smoothstep(0.0, SURROUNDS_M, distance_m);
        let clear_hz = CLEAR_HZ * (CLEAR_BEHIND_HZ / CLEAR_HZ).powf(way.z.max(0.0));
        let through_air_hz = CLEAR_HZ / (1.0 + distance_m / DULLS_BY_M);
        let below_hz = (clear_hz.recip() + through_air_hz.recip() - CLEAR_HZ.recip()).recip();
        let loss = (distance_m / reach_m).hypot(1.0) * (1.0 + distance_m / ABSORBS_BY_M);
        let gain = (1.0 - 0.15 * way.z.max(0.0)) / loss;
        Path { below_hz, distance_m, ..Path::panned(way.x * WIDEST_PAN).scaled(gain) }
    }
}

impl Path {
    /// From -1, left, to 1, right, at equal power.
    pub(crate) fn panned(pan: f32) -> Self {
        let (right, left) = ((pan + 1.0) * std::f32::consts::FRAC_PI_4).sin_cos();
        Self { gains: [left, right], below_hz: CLEAR_HZ, distance_m: 0.0 }
    }

    pub(crate) fn scaled(self, gain: f32) -> Self {
        Self { gains: self.gains.map(|each| each * gain), ..self }
    }

    pub(crate) fn gain(self) -> f32 {
        self.gains[0].hypot(self.gains[1])
    }
}
