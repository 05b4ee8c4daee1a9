//! The sound of a video, mixed a frame at a time by the mixer of live play.

use std::sync::Arc;

use audio::{Ears, Mixer, Scene};
use content::baked::Sound;
use sim::{Frame, Stage};

#[derive(Debug)]
pub struct Soundtrack {
    mixer: Mixer,
    fps: u64,
    frames: u64,
}

impl Soundtrack {
    pub const RATE_HZ: u32 = 48_000;

    /// A sound that is not among `sounds` is silence. The volume setting does not apply.
    pub fn new<'a>(
        fps: u32,
        sounds: impl IntoIterator<Item = (&'a String, &'a Arc<Sound>)>,
    ) -> Self {
        let mut mixer = Mixer::new(Self::RATE_HZ);
        sounds.into_iter().for_each(|(id, sound)| mixer.set_sound(id, Some(sound.clone())));
        Self { mixer, fps: fps.max(1).into(), frames: 0 }
    }

    /// The samples, left and right, that last as long as the video's next frame.
    pub fn mix(&mut self, frame: &Frame, stage: &Stage, ears: Ears) -> Vec<[f32; 2]> {
        self.mixer.set_ambience(Some(&stage.arena.map.look.ambience));
        self.mixer.hear(Scene::of(frame, stage, ears));
        // Counted from the start, so that a rate that does not divide evenly never drifts.
        let samples_before = |frames: u64| frames * u64::from(Self::RATE_HZ) / self.fps;
        let count = samples_before(self.frames + 1) - samples_before(self.frames);
        self.frames += 1;
        let mut samples = vec![[0.0; 2]; count as usize];
        self.mixer.render(&mut samples);
        samples
    }
}
