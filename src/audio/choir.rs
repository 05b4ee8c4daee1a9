//! The sounds that there are, and the few of them that are playing.

use std::{collections::HashMap, sync::Arc};

use content::baked::Sound;
use sim::Random;

use crate::{
    machinery::Hum,
    place::{Ears, Path, Place, SOUND_M_S},
    voice::{Role, Voice, audibility},
};

/// The most sounds that are mixed at once, counting those that are fading out. It leaves room for
/// nearly all of them to be replaced in one frame.
pub const MOST_VOICES: usize = 128;
const MOST_SHOTS: usize = 36;
const MOST_HUMS: usize = 20;
/// These places are left to the viewer's own sounds, the interface and the ambience.
const RESERVED: usize = 16;
const FAINTEST: f32 = 0.001;
/// A loop that is playing keeps its place until another is this much louder.
const INCUMBENCY: f32 = 1.4;
/// Sounds of the world differ in pitch by up to this share, so that few takes seem like many.
const PITCH_VARIES: f32 = 0.05;

#[derive(Debug)]
pub(crate) struct Choir {
    sounds: HashMap<String, Arc<Sound>>,
    /// One that is over stays until the next change, so that rendering never frees memory.
    pub voices: Vec<Voice>,
    ranked: Vec<(f32, Hum)>,
}

impl Choir {
    pub(crate) fn new() -> Self {
        Self { sounds: HashMap::new(), voices: Vec::with_capacity(MOST_VOICES), ranked: Vec::new() }
    }

    /// Whether anything changed.
    pub(crate) fn set_sound(&mut self, id: &str, sound: Option<Arc<Sound>>) -> bool {
        let sound = sound.filter(|sound| is_playable(sound));
        if self.sounds.get(id).map(Arc::as_ptr) == sound.as_ref().map(Arc::as_ptr) {
            return false;
        }
        let old = match sound {
            Some(sound) => self.sounds.insert(id.into(), sound),
            None => self.sounds.remove(id),
        };
        if let Some(old) = old {
            self.release(|voice| Arc::ptr_eq(&voice.sound, &old));
        }
        true
    }

    pub(crate) fn release(&mut self, is_one: impl Fn(&Voice) -> bool) {
        self.voices.iter_mut().filter(|voice| is_one(voice)).for_each(Voice::release);
    }

    pub(crate) fn voice(
        &self,
        id: &str,
        role: Role,
        path: Path,
        pitch: f32,
        seed: u64,
    ) -> Option<Voice> {
        Some(Voice::new(role, self.sounds.get(id)?.clone(), path, pitch, seed))
    }

    pub(crate) fn admit(&mut self, voice: Voice) {
        self.voices.retain(|voice| !voice.is_over());
        let room = match voice.role {
            Role::Ambience | Role::Music => MOST_VOICES,
            role if role.is_own() => MOST_VOICES - RESERVED / 4,
            _ => MOST_VOICES - RESERVED,
        };
        if self.voices.len() < room {
            self.voices.push(voice);
        }
    }

    /// Starts a one-shot that was made `age_s` ago, in place of the faintest if need be.
    pub(crate) fn shoot(&mut self, id: &str, place: Place, ears: Ears, age_s: f32, seed: u64) {
        let path = place.path_to(ears);
        let varies = if place == Place::Head { 0.0 } else { PITCH_VARIES };
        let pitch = 1.0 + varies * Random::new(seed, 0).between(-1.0, 1.0);
        let Some(mut voice) = self.voice(id, Role::Shot(place), path, pitch, seed) else { return };
        voice.waits_s = path.distance_m / SOUND_M_S - age_s;
        if voice.audibility() < FAINTEST {
            return;
        }
        let is_shot = |voice: &Voice| voice.is_playing() && matches!(voice.role, Role::Shot(_));
        if self.voices.iter().filter(|voice| is_shot(voice)).count() >= MOST_SHOTS {
            let shots = self.voices.iter_mut().filter(|voice| is_shot(voice));
            match shots.min_by(|one, other| one.audibility().total_cmp(&other.audibility())) {
                Some(faintest) if faintest.audibility() < voice.audibility() => faintest.release(),
                _ => return,
            }
        }
        self.admit(voice);
    }

    /// A sound stays where it was made while the camera turns.
    pub(crate) fn move_ears(&mut self, ears: Ears) {
        for voice in self.voices.iter_mut().filter(|voice| voice.is_playing()) {
            if let Role::Shot(place) = voice.role {
                voice.path = place.path_to(ears);
            }
        }
    }

    /// Plays the most audible of `hums`, and no other loops of the match.
    pub(crate) fn hum(&mut self, hums: &[Hum]) {
        let role = |hum: &Hum| Role::Hum { tank: hum.tank, sound: hum.sound, is_own: hum.is_own };
        let is_for = |voice: &Voice, hum: &Hum| voice.is_playing() && voice.role == role(hum);
        let mut ranked = std::mem::take(&mut self.ranked);
        ranked.clear();
        ranked.extend(hums.iter().filter_map(|hum| {
            let mut rank = audibility(self.sounds.get(hum.sound)?, hum.path, hum.is_own);
            if rank >= FAINTEST / INCUMBENCY && self.voices.iter().any(|voice| is_for(voice, hum)) {
                rank *= INCUMBENCY;
            }
            (rank >= FAINTEST && hum.pitch.is_finite()).then_some((rank, *hum))
        }));
        ranked.sort_unstable_by(|one, other| other.0.total_cmp(&one.0));
        ranked.truncate(MOST_HUMS);

        self.release(|voice| {
            matches!(voice.role, Role::Hum { .. })
                && !ranked.iter().any(|(_, hum)| is_for(voice, hum))
        });
        for (_, hum) in &ranked {
            let seed = hum.tank.0.into();
            if let Some(voice) = self.voices.iter_mut().find(|voice| is_for(voice, hum)) {
                (voice.path, voice.pitch) = (hum.path, hum.pitch);
            } else if let Some(voice) = self.voice(hum.sound, role(hum), hum.path, hum.pitch, seed)
            {
                self.admit(voice.starting_at(Random::new(seed, 1).unit()));
            }
        }
        self.ranked = ranked;
    }
}

fn is_playable(sound: &Sound) -> bool {
    (1000..=384_000).contains(&sound.rate_hz)
        && (0.0..=16.0).contains(&sound.gain)
        && !sound.takes.is_empty()
        && sound.takes.iter().all(|take| !take.is_empty())
}
