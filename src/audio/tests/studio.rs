//! Matches to listen to, sounds to play them with, and meters.

use std::{
    f32::consts::TAU,
    path::PathBuf,
    sync::{Arc, LazyLock},
};

use audio::{Ears, Mixer, Scene};
use content::{Class, Skill, Source, Specs, baked::Sound};
use glam::{Quat, Vec3};
use sim::*;

pub(crate) const RATE_HZ: u32 = 48_000;
pub(crate) const VIEWER: TankId = TankId(0);
/// At the origin, looking along -Z.
pub(crate) const EARS: Ears = Ears { position: Vec3::ZERO, rotation: Quat::IDENTITY };

pub(crate) type Samples = Vec<[f32; 2]>;

pub(crate) fn asset(path: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../../assets", path].iter().collect()
}

pub(crate) static STAGE: LazyLock<Stage> = LazyLock::new(|| {
    let read = |path: &str| Source::read(&asset(path)).unwrap();
    let arena = Arena::build(&read("maps/village.ron")).unwrap();
    Stage { arena: Arc::new(arena), specs: Arc::new(Specs::parse(&read("tanks.ron")).unwrap()) }
});

/// Every tick of a match of bots, from its countdown on.
pub(crate) fn bot_match(mode: Mode, tanks: usize) -> impl Iterator<Item = Frame> {
    let rules = Rules { mode, duration_s: 600.0, score_limit: None, seed: 1 };
    let owner = PeerId(0);
    let mut peer = Peer::new(owner, World::new(STAGE.clone(), rules, owner));
    for bot in 0..tanks {
        let (class, pilot) = (Class::ALL[(bot / 2 + 1) % 3], Pilot::Bot(Skill::Hard));
        peer.order(Order::Seat(Entrant { name: "Bot".into(), team: None, class, pilot, owner }))
            .unwrap();
    }
    peer.order(Order::OpenRound).unwrap();
    std::iter::repeat_with(move || {
        peer.step(&Controls::default());
        while peer.poll().is_some() {}
        peer.world().frame(Some(VIEWER))
    })
}

/// Twenty seconds of 64 tanks, once they have met.
pub(crate) static BATTLE: LazyLock<Vec<Frame>> =
    LazyLock::new(|| bot_match(Mode::Tdm, 64).skip(20 * 60).take(20 * 60 + 1).collect());

/// Ten seconds into a match of two strikers in which nothing has happened. Both stand at the origin.
pub(crate) fn lull() -> Frame {
    let mut frame = bot_match(Mode::Control, 2).next().unwrap();
    frame.time_s = 10.0;
    frame.phase = Phase::Battle { began: Tick(0), until: Tick(9999) };
    frame.events.clear();
    for tank in &mut frame.tanks {
        (tank.pose.position, tank.pose.rotation) = (Vec3::ZERO, Quat::IDENTITY);
    }
    frame
}

pub(crate) fn later(frame: &Frame, by_s: f64) -> Frame {
    Frame { time_s: frame.time_s + by_s, ..frame.clone() }
}

/// A tick later, with an event that has just happened.
pub(crate) fn with_event(frame: &Frame, at: Vec3, what: What) -> Frame {
    let tick = Tick((frame.time_s * 60.0).round() as u32 + 1);
    let mut frame = Frame { time_s: tick.as_seconds(), ..frame.clone() };
    let id = EventId { peer: PeerId(0), sequence: frame.events.len() as u32 };
    frame.events.push(Event { id, tick, at, what });
    frame
}

/// A shot straight up, which passes nobody.
pub(crate) fn fired(tank: TankId) -> What {
    What::Fired { tank, velocity: Vec3::Y * 180.0 }
}

/// Behind and above the viewer's turret, as the game's camera is.
pub(crate) fn following(frame: &Frame) -> Ears {
    let pose = frame.viewer().unwrap().pose;
    let rotation = pose.turret_rotation();
    Ears { position: pose.position + rotation * Vec3::new(0.0, 6.0, 13.0), rotation }
}

pub(crate) fn tone(hz: f32, length_s: f32) -> Arc<Sound> {
    let sample = |index: u32| (32_767.0 * (TAU * hz * index as f32 / 24_000.0).sin()) as i16;
    let take = (0..(length_s * 24_000.0).round() as u32).map(sample).collect();
    Arc::new(Sound { rate_hz: 24_000, takes: vec![take], gain: 0.1 })
}

pub(crate) fn mixer_with(names: &[&str], sound: &Arc<Sound>) -> Mixer {
    let mut mixer = Mixer::new(RATE_HZ);
    names.iter().for_each(|name| mixer.set_sound(&format!("sounds/{name}"), Some(sound.clone())));
    mixer
}

pub(crate) fn render(mixer: &mut Mixer, length_s: f32) -> Samples {
    let mut samples = vec![[f32::NAN; 2]; (length_s * RATE_HZ as f32).round() as usize];
    mixer.render(&mut samples);
    samples
}

/// Hears a frame from the origin, and renders what follows.
pub(crate) fn listen(mixer: &mut Mixer, frame: &Frame, length_s: f32) -> Samples {
    mixer.hear(Scene::of(frame, &STAGE, EARS));
    render(mixer, length_s)
}

pub(crate) fn peak(samples: &[[f32; 2]]) -> f32 {
    assert!(samples.as_flattened().iter().all(|sample| sample.is_finite()));
    samples.as_flattened().iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

pub(crate) fn is_silent(samples: &[[f32; 2]]) -> bool {
    peak(samples) < 1e-3
}

/// The power of both channels together.
pub(crate) fn level_db(samples: &[[f32; 2]]) -> f32 {
    let energy: f32 = samples.as_flattened().iter().map(|sample| sample * sample).sum();
    10.0 * (energy / samples.len() as f32).log10()
}

/// Of a pure tone.
pub(crate) fn pitch_hz(samples: &[[f32; 2]]) -> f32 {
    let rises = samples.windows(2).filter(|pair| pair[0][0] < 0.0 && pair[1][0] >= 0.0).count();
    rises as f32 * RATE_HZ as f32 / samples.len() as f32
}

/// The sharpest corner in the wave. Under a low tone, that is a click.
pub(crate) fn sharpest_bend(samples: &[[f32; 2]]) -> f32 {
    let bend = |it: &[[f32; 2]]| [0, 1].map(|ear| it[0][ear] - 2.0 * it[1][ear] + it[2][ear]);
    peak(&samples.windows(3).map(bend).collect::<Samples>())
}
