//! Plays the mixer on the machine's speakers. With none, the game is silent and says so once.

use std::{
    error::Error,
    sync::{Arc, Mutex, OnceLock},
    thread,
};

use audio::{Ears, MUSIC_MENU, MUSIC_RESULTS, Mixer, Scene};
use bevy::{platform::collections::HashMap, prelude::*};
use content::baked::Sound;
use cpal::{
    FromSample, SampleFormat, SizedSample, Stream,
    traits::{DeviceTrait, HostTrait, StreamTrait},
};
use sim::Phase;

use crate::{
    Screen, Step,
    art::Store,
    battle::{Shown, Staged, Viewpoint},
    camera::View,
    offscreen::Offscreen,
    preferences::Preferences,
};

/// The device's thread holds the mixer's lock for no longer than this many samples take to mix.
const BLOCK: usize = 256;
/// The results' music waits for their fanfare.
const FANFARE_S: f32 = 2.8;

/// Empty until the device is open, which can take a while.
#[derive(Resource, Clone, Default)]
pub(crate) struct Speakers(Arc<OnceLock<Mutex<Mixer>>>);

impl Speakers {
    fn with(&self, steer: impl FnOnce(&mut Mixer)) {
        if let Some(Ok(mut mixer)) = self.0.get().map(Mutex::lock) {
            steer(&mut mixer);
        }
    }

    /// One of the interface's sounds.
    pub(crate) fn play(&self, id: &str) {
        self.with(|mixer| mixer.play(id));
    }
}

pub(crate) fn plugin(app: &mut App) {
    let speakers = Speakers::default();
    app.insert_resource(speakers.clone())
        .add_systems(Update, (hand_sounds_over, listen.in_set(Step::Effects)));
    if app.world().contains_resource::<Offscreen>() {
        speakers.0.get_or_init(|| Mutex::new(Mixer::new(48_000)));
        return;
    }
    // A stream cannot leave the thread that opened it, on some systems.
    let keep_open = move || match open(&speakers) {
        Ok(_stream) => loop {
            thread::park();
        },
        Err(cause) => info!("playing without sound: {cause}"),
    };
    if let Err(cause) = thread::Builder::new().name("speakers".into()).spawn(keep_open) {
        info!("playing without sound: {cause}");
    }
}

fn open(speakers: &Speakers) -> Result<Stream, Box<dyn Error>> {
    let device = cpal::default_host().default_output_device().ok_or("there is no sound device")?;
    let usual = device.default_output_config()?;
    let config = usual.config();
    let stream = match usual.sample_format() {
        SampleFormat::I16 => build::<i16>(&device, &config, speakers.clone()),
        SampleFormat::I32 => build::<i32>(&device, &config, speakers.clone()),
        SampleFormat::U16 => build::<u16>(&device, &config, speakers.clone()),
        _ => build::<f32>(&device, &config, speakers.clone()),
    }?;
    speakers.0.get_or_init(|| Mutex::new(Mixer::new(config.sample_rate.0)));
    debug!("speakers={} rate_hz={}", config.channels, config.sample_rate.0);
    stream.play()?;
    Ok(stream)
}

fn build<T: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: &cpal::StreamConfig,
    speakers: Speakers,
) -> Result<Stream, cpal::BuildStreamError> {
    let channels = usize::from(config.channels.max(1));
    let fill = move |samples: &mut [T], _: &_| {
        for block in samples.chunks_mut(BLOCK * channels) {
            let mixed = &mut [[0.0; 2]; BLOCK][..block.len() / channels];
            speakers.with(|mixer| mixer.render(mixed));
            for (frame, &[left, right]) in block.chunks_mut(channels).zip(&*mixed) {
                let pair = if channels == 1 { [(left + right) / 2.0; 2] } else { [left, right] };
                let values = pair.into_iter().chain(std::iter::repeat(0.0));
                frame.iter_mut().zip(values).for_each(|(out, value)| *out = T::from_sample(value));
            }
        }
    };
    let complain = |cause| {
        warn_once!("the sound device failed: {cause}");
        // An unplugged one fails again at once, for ever.
        thread::sleep(std::time::Duration::from_millis(20));
    };
    device.build_output_stream(config, fill, complain, None)
}

#[derive(Default)]
struct HandedOver {
    sound_changes: u32,
    sounds: HashMap<String, Arc<Sound>>,
}

fn hand_sounds_over(
    mut handed: Local<HandedOver>,
    (speakers, store): (Res<Speakers>, Res<Store>),
    preferences: Res<Preferences>,
) {
    speakers.with(|mixer| {
        mixer.set_volume(preferences.volume);
        mixer.set_levels(preferences.levels);
        if std::mem::replace(&mut handed.sound_changes, store.sound_changes) == store.sound_changes
        {
            return;
        }
        let old = std::mem::replace(&mut handed.sounds, store.sounds.clone());
        for id in old.keys().chain(store.sounds.keys()) {
            let sound = store.sounds.get(id);
            if old.get(id).map(Arc::as_ptr) != sound.map(Arc::as_ptr) {
                mixer.set_sound(id, sound.cloned());
            }
        }
    });
}

fn listen(
    speakers: Res<Speakers>,
    (shown, staged, view): (Res<Shown>, Res<Staged>, Res<View>),
    (screen, viewpoint): (Res<State<Screen>>, Res<Viewpoint>),
) {
    let is_heard = matches!(**screen, Screen::Battle | Screen::Replay) && !viewpoint.is_silent;
    let ears = Ears { position: view.transform.translation, rotation: view.transform.rotation };
    let scene = (is_heard && speakers.0.get().is_some()).then(|| Scene::of(&shown, &staged, ears));
    let music = match (**screen, shown.phase) {
        (Screen::Battle, Phase::Results { until, .. }) => {
            (staged.specs.modes.results_s - shown.until_s(until) > FANFARE_S)
                .then_some(MUSIC_RESULTS)
        }
        (Screen::Battle | Screen::Replay, _) => None,
        _ => Some(MUSIC_MENU),
    };
    speakers.with(|mixer| {
        mixer.set_music(music);
        mixer.set_ambience(Some(&staged.arena.map.look.ambience));
        match scene {
            Some(scene) => mixer.hear(scene),
            None => mixer.hush(),
        }
    });
}
