//! Crowds, and the game's real sounds.

use std::{collections::BTreeSet, sync::Arc, time::Instant};

use audio::{MOST_VOICES, Mixer, SOUNDS, Scene};
use bake::sounds::{Recipe, synthesise};
use content::Source;
use glam::Vec3;
use sim::{TankId, What};

use crate::studio::*;

#[test]
fn every_id_has_a_recipe_and_every_recipe_is_used() {
    let names = |folder: &str| -> Vec<String> {
        let paths = asset(folder).read_dir().unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| path.file_stem().unwrap().to_str().unwrap().into()).collect()
    };
    let recipes: BTreeSet<_> =
        names("sounds").iter().map(|name| format!("sounds/{name}")).collect();
    assert_eq!(recipes, SOUNDS.iter().map(|id| id.to_string()).collect());
    assert!(names("maps").iter().all(|map| recipes.contains(&format!("sounds/ambience_{map}"))));
}

#[test]
fn a_battle_of_64_tanks_is_loud_and_never_clips() {
    let mut mixer = Mixer::new(RATE_HZ);
    for id in SOUNDS {
        let recipe = Recipe::parse(&Source::read(&asset(&format!("{id}.ron"))).unwrap()).unwrap();
        mixer.set_sound(id, Some(Arc::new(synthesise(&recipe))));
    }
    mixer.set_ambience(Some("sounds/ambience_village"));
    let (mut samples, frames, began) = (Vec::new(), &*BATTLE, Instant::now());
    for frame in frames {
        mixer.hear(Scene::of(frame, &STAGE, following(frame)));
        assert!(mixer.voices() <= MOST_VOICES);
        samples.extend(render(&mut mixer, 1.0 / 60.0));
    }
    let took = began.elapsed() * 60 / frames.len() as u32;
    let (peak_db, level_db) = (20.0 * peak(&samples).log10(), level_db(&samples));
    println!("peak {peak_db:.1} dB, level {level_db:.1} dB, {took:.0?} for each second");
    assert!((-6.0..-1.0).contains(&peak_db) && (-24.0..-14.0).contains(&level_db));
}

#[test]
fn a_barrage_crowds_out_neither_a_near_shot_nor_the_viewers_own() {
    // The barrage is a tone too low to count, and what is listened for is a high one.
    let treble = |samples: &[[f32; 2]]| sharpest_bend(&samples[4800..]);
    for (tank, at, kept) in [(VIEWER, Vec3::ZERO, 0.95), (TankId(1), Vec3::NEG_Z * 5.0, 0.6)] {
        let [alone, crowded] = [0, 170].map(|explosions| {
            let (mut mixer, mut frame) = (mixer_with(&["explosion"], &tone(50.0, 9.0)), lull());
            mixer.set_sound("sounds/gun_striker", Some(tone(4000.0, 1.0)));
            listen(&mut mixer, &frame, 0.0);
            for _ in 0..explosions {
                let what = What::Destroyed { victim: TankId(1), killer: TankId(2) };
                frame = with_event(&frame, Vec3::X * 100.0, what);
                listen(&mut mixer, &frame, 1.0 / 60.0);
                assert!(mixer.voices() <= MOST_VOICES);
            }
            treble(&listen(&mut mixer, &with_event(&frame, at, fired(tank)), 0.3))
        });
        assert!(crowded > kept * alone, "{crowded} against {alone}");
    }
}
