//! From scenes to samples.

use std::sync::Arc;

use content::baked::Sound;
use glam::{Vec2, Vec3A};
use sim::Team;

use crate::{
    choir::Choir,
    cues::point_stinger,
    dynamics::{Leveller, Limiter, ramp},
    levels::{Levels, gain},
    machinery::Machinery,
    memory::{Memory, Passage},
    place::{Path, Place},
    resample::Resampler,
    scene::Scene,
    surroundings::Surroundings,
    voice::{BLOCK, Block, Role, Voice, glide},
};

/// Scenes that have kept one time for this long are a pause, and not a frame that came twice.
const PAUSED_AFTER_S: f32 = 0.3;
/// With no scene for this long the window has stalled, and its engines should not drone on.
const STALLED_AFTER_S: f32 = 3.0;
/// The ambience plays on each side, at a pan, a pitch and a start of its own. That makes it wide,
/// and the two drift apart so that it takes minutes to repeat.
const AMBIENCE_SIDES: [(f32, f32, f32); 2] = [(-0.8, 1.0, 0.0), (0.8, 0.93, 0.45)];

#[derive(Debug)]
pub struct Mixer {
    rate_hz: f32,
    choir: Choir,
    memory: Memory,
    machinery: Machinery,
    holders: Vec<Option<Team>>,
    ambience: Option<String>,
    music: Option<String>,
    levels: Levels,
    is_hushed: bool,
    /// How much has been rendered since match time last moved.
    still_s: f32,
    clicks: u64,

    resampler: Resampler,
    surroundings: Surroundings,
    leveller: Leveller,
    limiter: Limiter,
    wanted_gain: f32,
    /// `None` until the first block, which starts at the wanted gain.
    gain: Option<f32>,
    /// Whole blocks are mixed, so the samples do not depend on how many are asked for at a time.
    block: Block,
    served: usize,
}

impl Mixer {
    pub fn new(rate_hz: u32) -> Self {
        let rate_hz = rate_hz.clamp(1000, 768_000) as f32;
        Self {
            rate_hz,
            choir: Choir::new(),
            memory: Memory::default(),
            machinery: Machinery::default(),
            holders: Vec::new(),
            ambience: None,
            music: None,
            levels: Levels::default(),
            is_hushed: false,
            still_s: 0.0,
            clicks: 0,
            resampler: Resampler::new(),
            surroundings: Surroundings::new(rate_hz),
            leveller: Leveller::new(),
            limiter: Limiter::new(),
            wanted_gain: 1.0,
            gain: None,
            block: [Vec2::ZERO; BLOCK],
            served: BLOCK,
        }
    }

    /// At any time: what is playing the old sound fades out, and loops carry on with the new.
    /// A missing sound is silence.
    pub fn set_sound(&mut self, id: &str, sound: Option<Arc<Sound>>) {
        let is_new = self.choir.set_sound(id, sound);
        if is_new && self.ambience.as_deref() == Some(id) {
            self.restart_ambience();
        }
        if is_new && self.music.as_deref() == Some(id) {
            self.restart_music();
        }
    }

    /// Naming the one that is playing changes nothing.
    pub fn set_ambience(&mut self, id: Option<&str>) {
        if self.ambience.as_deref() != id {
            self.ambience = id.map(String::from);
            self.restart_ambience();
        }
    }

    fn restart_ambience(&mut self) {
        self.choir.release(|voice| voice.role == Role::Ambience);
        let Some(id) = &self.ambience else { return };
        for ((pan, pitch, start), seed) in AMBIENCE_SIDES.into_iter().zip(0..) {
            let path = Path::panned(pan).scaled(std::f32::consts::FRAC_1_SQRT_2);
            if let Some(voice) = self.choir.voice(id, Role::Ambience, path, pitch, seed) {
                self.choir.admit(voice.starting_at(start));
            }
        }
    }

    /// A loop, which fades in from its start as the last fades out.
    pub fn set_music(&mut self, id: Option<&str>) {
        if self.music.as_deref() != id {
            self.music = id.map(String::from);
            self.restart_music();
        }
    }

    fn restart_music(&mut self) {
        self.choir.release(|voice| voice.role == Role::Music);
        let voice = |id| self.choir.voice(id, Role::Music, Path::panned(0.0), 1.0, 0);
        if let Some(voice) = self.music.as_deref().and_then(voice) {
            self.choir.admit(voice);
        }
    }

    pub fn set_levels(&mut self, levels: Levels) {
        self.levels = levels;
    }

    /// Of everything, from 0 to 1, as on a slider.
    pub fn set_volume(&mut self, volume: f32) {
        self.wanted_gain = gain(volume);
    }

    /// Starts what is new in the scene, and steers what is playing.
    pub fn hear(&mut self, scene: Scene) {
        let mut passage = self.memory.passage_to(&scene);
        if passage == Passage::Still {
            if self.still_s > PAUSED_AFTER_S {
                self.choir.release(is_hum);
            }
            return self.choir.move_ears(scene.ears);
        }
        // What happened during a hush is not played after it.
        if std::mem::take(&mut self.is_hushed) {
            passage = Passage::Cut;
        }
        if passage == Passage::Cut {
            self.choir.release(|voice| matches!(voice.role, Role::Shot(_)));
            self.machinery.forget();
        }
        self.still_s = 0.0;
        self.choir.move_ears(scene.ears);
        self.memory.note(&scene, passage, |cue| {
            let age_s = (scene.time_s - cue.time_s) as f32;
            self.choir.shoot(cue.sound, cue.place, scene.ears, age_s, cue.seed());
        });
        if passage == Passage::Forwards {
            for (&was, &is) in self.holders.iter().zip(&scene.holders) {
                if let Some(stinger) = point_stinger([was, is], scene.team) {
                    self.choir.shoot(stinger, Place::Head, scene.ears, 0.0, 0);
                }
            }
        }
        self.holders.clone_from(&scene.holders);
        self.choir.hum(self.machinery.listen(&scene.machines, scene.time_s));
    }

    /// Fades the match's sounds out until a scene comes in which time has moved. The ambience and
    /// the interface stay.
    pub fn hush(&mut self) {
        self.is_hushed = true;
        self.choir.release(|voice| voice.role.is_of_match());
    }

    /// An interface sound.
    pub fn play(&mut self, id: &str) {
        self.clicks += 1;
        let path = Path::panned(0.0);
        if let Some(voice) = self.choir.voice(id, Role::Interface, path, 1.0, self.clicks) {
            self.choir.admit(voice);
        }
    }

    /// How many sounds are being mixed.
    pub fn voices(&self) -> usize {
        self.choir.voices.iter().filter(|voice| !voice.is_over()).count()
    }

    /// Overwrites `out` with the next samples, left then right. It neither allocates nor frees.
    pub fn render(&mut self, out: &mut [[f32; 2]]) {
        for frame in out {
            if self.served == BLOCK {
                self.mix_block();
                self.served = 0;
            }
            *frame = self.block[self.served].into();
            self.served += 1;
        }
    }

    fn mix_block(&mut self) {
        let block_s = BLOCK as f32 / self.rate_hz;
        self.still_s += block_s;
        if self.still_s > STALLED_AFTER_S {
            self.choir.release(is_hum);
        }
        let [mut own, mut battle] = [[Vec3A::ZERO; BLOCK]; 2];
        for voice in self.choir.voices.iter_mut().filter(|voice| !voice.is_over()) {
            let bus = if voice.role.is_own() { &mut own } else { &mut battle };
            voice.add_to(bus, self.levels.gain(voice.role), self.rate_hz, &self.resampler);
        }
        let mut battle: Block = std::array::from_fn(|index| {
            battle[index].truncate() + self.surroundings.answer(battle[index].z + own[index].z)
        });
        let own = own.map(Vec3A::truncate);
        self.leveller.level(&mut battle, &own, block_s);
        self.block = std::array::from_fn(|index| own[index] + battle[index]);
        self.limiter.limit(&mut self.block, block_s);

        let gain = self.gain.get_or_insert(self.wanted_gain);
        let next = glide(*gain, self.wanted_gain, block_s);
        ramp(&mut self.block, gain, next);
    }
}

fn is_hum(voice: &Voice) -> bool {
    matches!(voice.role, Role::Hum { .. })
}
