//! One sound that is playing.

use std::sync::Arc;

use content::baked::Sound;
use glam::{Vec2, Vec3A};
use sim::TankId;

use crate::{
    place::{Path, Place},
    resample::{FRACTION_BITS, Resampler},
};

/// Gains, pitches and filters are steered once for this many samples.
pub(crate) const BLOCK: usize = 64;
/// Left and right.
pub(crate) type Block = [Vec2; BLOCK];
/// Left, right, and what is sent to the surroundings.
pub(crate) type Bus = [Vec3A; BLOCK];

const ONE: f32 = (1_u64 << FRACTION_BITS) as f32;
const LEVEL_FOLLOWS_S: f32 = 0.02;
const INAUDIBLE: f32 = 3e-4;
/// How much of a one-shot alongside comes back from the surroundings.
const ECHOED: f32 = 0.2;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Shot(Place),
    Hum { tank: TankId, sound: &'static str, is_own: bool },
    Ambience,
    Music,
    Interface,
}

#[derive(Debug)]
pub(crate) struct Voice {
    pub role: Role,
    pub sound: Arc<Sound>,
    /// What it is heading for.
    pub path: Path,
    pub pitch: f32,
    /// Until it reaches the ears.
    pub waits_s: f32,
    take: usize,
    position: u64,
    now: Settings,
    dulled: [f32; 2],
    /// Its kind's gain in the last block.
    level: Option<f32>,
    state: State,
}

#[derive(Debug, Clone, Copy)]
struct Settings {
    gains: Vec3A,
    pitch: f32,
    below_hz: f32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum State {
    Playing,
    Fading,
    Over,
}

impl Role {
    pub(crate) fn is_of_match(self) -> bool {
        matches!(self, Self::Shot(_) | Self::Hum { .. })
    }

    pub(crate) fn is_own(self) -> bool {
        match self {
            Self::Shot(place) => place.is_own(),
            Self::Hum { is_own, .. } => is_own,
            Self::Ambience | Self::Music | Self::Interface => true,
        }
    }

    fn is_looped(self) -> bool {
        matches!(self, Self::Hum { .. } | Self::Ambience | Self::Music)
    }

    /// Echoes fall off more slowly than the sound itself, which is how the ear judges distance.
    fn gains(self, path: Path) -> Vec3A {
        let echoes = matches!(self, Self::Shot(Place::World { .. }));
        let echoed = if echoes { ECHOED * path.gain().powf(0.6) } else { 0.0 };
        Vec3A::new(path.gains[0], path.gains[1], echoed)
    }

    /// The time constant with which its gain follows what is asked.
    fn follows_s(self) -> f32 {
        match self {
            Self::Shot(_) | Self::Interface => 0.02,
            Self::Hum { .. } => 0.06,
            Self::Ambience | Self::Music => 0.3,
        }
    }
}

impl Voice {
    /// A loop fades in. Anything else starts at full strength.
    pub(crate) fn new(role: Role, sound: Arc<Sound>, path: Path, pitch: f32, seed: u64) -> Self {
        let take = (seed % sound.takes.len() as u64) as usize;
        let gains = if role.is_looped() { Vec3A::ZERO } else { role.gains(path) };
        let now = Settings { gains, pitch, below_hz: path.below_hz };
        let (dulled, state) = ([0.0; 2], State::Playing);
        Self {
            role,
            sound,
            path,
            pitch,
            waits_s: 0.0,
            take,
            position: 0,
            now,
            dulled,
            level: None,
            state,
        }
    }

    /// `part` is a share of its length.
    pub(crate) fn starting_at(self, part: f32) -> Self {
        let length = self.sound.takes[self.take].len();
        Self { position: ((length as f32 * part) as u64) << FRACTION_BITS, ..self }
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.state == State::Playing
    }

    pub(crate) fn is_over(&self) -> bool {
        self.state == State::Over
    }

    pub(crate) fn release(&mut self) {
        let is_unheard =
            self.now.gains == Vec3A::ZERO || !self.role.is_looped() && self.position == 0;
        self.state = if is_unheard || self.is_over() { State::Over } else { State::Fading };
    }

    /// How much a one-shot would be missed. Nearly all are loudest at first.
    pub(crate) fn audibility(&self) -> f32 {
        let played = self.position as f32 / ONE / self.sound.takes[self.take].len() as f32;
        audibility(&self.sound, self.path, self.role.is_own()) * (1.0 - played).powi(3)
    }

    pub(crate) fn add_to(
        &mut self,
        bus: &mut Bus,
        level: f32,
        rate_hz: f32,
        resampler: &Resampler,
    ) {
        let block_s = BLOCK as f32 / rate_hz;
        if self.waits_s > 0.0 {
            self.waits_s -= block_s;
            return;
        }
        let was = self.level.unwrap_or(level);
        let level = *self.level.insert(glide(was, level, block_s));
        let mut gains = self.now.gains * self.sound.gain * was;
        self.steer(block_s);
        let ramp = (self.now.gains * self.sound.gain * level - gains) / BLOCK as f32;
        let step = (self.now.pitch * self.sound.rate_hz as f32 / rate_hz * ONE) as u64;
        let follows = 1.0 - (-std::f32::consts::TAU * self.now.below_hz / rate_hz).exp();

        let (take, looped) = (self.sound.takes[self.take].as_slice(), self.role.is_looped());
        let (mut position, [mut once, mut twice]) = (self.position, self.dulled);
        for frame in bus {
            // The offset keeps the filter out of the subnormal numbers, which are very slow.
            once += follows * (resampler.read(take, position, looped) + 1e-20 - once);
            twice += follows * (once - twice);
            gains += ramp;
            *frame += gains * twice;
            position = position.wrapping_add(step);
        }
        let length = (take.len() as u64) << FRACTION_BITS;
        (self.position, self.dulled) =
            (if looped { position % length } else { position }, [once, twice]);
        let has_faded = self.state == State::Fading && self.now.gains.max_element() < INAUDIBLE;
        if has_faded || self.position >= length && twice.abs() < INAUDIBLE {
            self.state = State::Over;
        }
    }

    fn steer(&mut self, block_s: f32) {
        const PITCH_FOLLOWS_S: f32 = 0.11;
        let part = |follows_s: f32| block_s / (block_s + follows_s);
        let wanted = if self.is_playing() { self.role.gains(self.path) } else { Vec3A::ZERO };
        let now = &mut self.now;
        now.gains = now.gains.lerp(wanted, part(self.role.follows_s()));
        now.below_hz += (self.path.below_hz - now.below_hz) * part(self.role.follows_s());
        now.pitch += (self.pitch - now.pitch) * part(PITCH_FOLLOWS_S);
    }
}

/// It arrives, since what crept toward 0 for ever would become subnormal and slow.
pub(crate) fn glide(level: f32, wanted: f32, block_s: f32) -> f32 {
    let short = (wanted - level) * LEVEL_FOLLOWS_S / (block_s + LEVEL_FOLLOWS_S);
    if short.abs() < 1e-5 { wanted } else { wanted - short }
}

/// The peak that a sound reaches at the ears. The viewer's own outrank all others.
pub(crate) fn audibility(sound: &Sound, path: Path, is_own: bool) -> f32 {
    sound.gain * path.gain() * if is_own { 1000.0 } else { 1.0 }
}
