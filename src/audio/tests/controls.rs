//! Hushing, volume, the interface, and sounds that change while they play.

use std::sync::Arc;

use audio::{Ears, Levels, MOST_VOICES, Mixer, Scene, UI_ACCEPT};
use content::baked::Sound;
use glam::Vec3;

use crate::studio::*;

const ENGINE: &str = "engine_striker_idle";

#[test]
fn a_mixer_can_move_to_the_devices_thread() {
    fn is_send<T: Send>() {}
    is_send::<(Mixer, Scene)>();
}

#[test]
fn a_hush_fades_the_match_and_leaves_ambience_and_interface() {
    let (mut mixer, lull) = (mixer_with(&[ENGINE, "ui_accept", "wind"], &tone(100.0, 1.0)), lull());
    let mut samples = listen(&mut mixer, &lull, 0.503);
    assert!(!is_silent(&samples));
    mixer.hush();
    samples.extend(render(&mut mixer, 0.5));
    assert!(sharpest_bend(&samples) < 2e-4);
    assert!(is_silent(&listen(&mut mixer, &lull, 0.2)), "the paused frame does not end it");

    mixer.play(UI_ACCEPT);
    mixer.hush();
    assert!(!is_silent(&render(&mut mixer, 1.1)) && is_silent(&render(&mut mixer, 0.1)));
    assert!(!is_silent(&listen(&mut mixer, &later(&lull, 0.1), 0.2)));
    mixer.set_ambience(Some("sounds/wind"));
    mixer.hush();
    assert!(!is_silent(&render(&mut mixer, 5.0)[200_000..]));
}

#[test]
fn what_happened_during_a_hush_is_not_played_after_it() {
    let (mut mixer, lull) = (mixer_with(&["gun_striker"], &tone(400.0, 0.1)), lull());
    listen(&mut mixer, &lull, 0.1);
    mixer.hush();
    let frame = with_event(&lull, Vec3::ZERO, fired(VIEWER));
    assert!(is_silent(&listen(&mut mixer, &frame, 0.1)));
    assert!(is_silent(&listen(&mut mixer, &later(&frame, 0.1), 0.1)));
}

#[test]
fn engines_stop_when_time_does_and_not_between_slow_frames() {
    let (mut mixer, lull) = (mixer_with(&[ENGINE], &tone(100.0, 1.0)), lull());
    for second in 0..5 {
        assert!(!is_silent(&listen(&mut mixer, &later(&lull, second.into()), 1.0)[47_000..]));
    }
    assert!(is_silent(&listen(&mut mixer, &later(&lull, 4.0), 1.0)[40_000..]));
    assert!(is_silent(&listen(&mut mixer, &later(&lull, 5.0), 4.0)[180_000..]));
}

#[test]
fn a_sound_can_arrive_change_and_go_while_it_plays() {
    let mut mixer = Mixer::new(RATE_HZ);
    mixer.set_ambience(Some("sounds/wind"));
    let mut all = render(&mut mixer, 0.1);
    assert!(is_silent(&all));
    for hz in [Some(100.0), Some(200.0), None] {
        mixer.set_sound("sounds/wind", hz.map(|hz| tone(hz, 1.0)));
        all.extend(render(&mut mixer, 3.003));
        let settled = &all[all.len() - 24_000..];
        assert!(hz.map_or(is_silent(settled), |hz| (pitch_hz(settled) - hz).abs() < 3.0));
    }
    assert!(sharpest_bend(&all) < 2e-4);
}

#[test]
fn volume_glides_and_stays_within_its_range() {
    let mut mixer = mixer_with(&["wind"], &tone(100.0, 1.0));
    mixer.set_ambience(Some("sounds/wind"));
    let mut all = render(&mut mixer, 3.0);
    let [full, over, half, none, nonsense] = [1.0, 7.0, 0.5, 0.0, f32::NAN].map(|volume| {
        mixer.set_volume(volume);
        all.extend(render(&mut mixer, 1.0));
        peak(&all[all.len() - 24_000..])
    });
    assert!((over / full - 1.0).abs() < 0.01 && (half / full - 0.25).abs() < 0.01);
    assert!(none == 0.0 && nonsense == 0.0 && sharpest_bend(&all) < 2e-4);
}

#[test]
fn each_kind_of_sound_follows_its_own_level_and_no_other() {
    type Start = fn(&mut Mixer);
    let none = Levels { effects: 0.0, engines: 0.0, ambience: 0.0, music: 0.0, interface: 0.0 };
    let shoot: Start = |mixer| {
        listen(mixer, &lull(), 0.1);
        mixer.hear(Scene::of(&with_event(&lull(), Vec3::ZERO, fired(VIEWER)), &STAGE, EARS));
    };
    let kinds: [(&str, Start, Levels); 5] = [
        ("gun_striker", shoot, Levels { effects: 1.0, ..none }),
        (ENGINE, |it| it.hear(Scene::of(&lull(), &STAGE, EARS)), Levels { engines: 1.0, ..none }),
        ("wind", |it| it.set_ambience(Some("sounds/wind")), Levels { ambience: 1.0, ..none }),
        ("tune", |it| it.set_music(Some("sounds/tune")), Levels { music: 1.0, ..none }),
        ("ui_accept", |it| it.play(UI_ACCEPT), Levels { interface: 1.0, ..none }),
    ];
    for ((sound, start, own), (.., levels)) in kinds.iter().flat_map(|it| kinds.map(|of| (it, of)))
    {
        let mut mixer = mixer_with(&[*sound], &tone(100.0, 1.0));
        mixer.set_levels(levels);
        start(&mut mixer);
        assert_eq!(is_silent(&render(&mut mixer, 0.5)), levels != *own, "{sound} at {levels:?}");
    }
}

#[test]
fn music_loops_through_a_hush_and_fades_without_a_click() {
    let mut mixer = mixer_with(&["tune"], &tone(100.0, 1.0));
    mixer.set_music(Some("sounds/tune"));
    mixer.hush();
    let mut all = render(&mut mixer, 3.003);
    assert!(!is_silent(&all[120_000..]));
    mixer.set_music(None);
    all.extend(render(&mut mixer, 3.0));
    assert!(is_silent(&all[all.len() - 4800..]) && sharpest_bend(&all) < 2e-4);
}

#[test]
fn a_sound_keeps_its_pitch_at_any_rate_and_however_it_is_asked_for() {
    for rate_hz in [22_050, 44_100, 96_000] {
        let [whole, pieces] = [rate_hz as usize, 37].map(|at_a_time| {
            let (mut mixer, mut samples) = (Mixer::new(rate_hz), vec![[0.0; 2]; rate_hz as usize]);
            mixer.set_sound(UI_ACCEPT, Some(tone(440.0, 2.0)));
            mixer.play(UI_ACCEPT);
            samples.chunks_mut(at_a_time).for_each(|chunk| mixer.render(chunk));
            samples
        });
        assert!(whole == pieces);
        assert!((pitch_hz(&whole) * rate_hz as f32 / RATE_HZ as f32 - 440.0).abs() < 4.0);
    }
}

#[test]
fn nonsense_is_silence_and_a_flood_does_not_clip() {
    let lull = lull();
    for (rate_hz, takes, gain) in [
        (0, vec![vec![9]], 1.0),
        (8000, vec![], 1.0),
        (8000, vec![vec![]], 1.0),
        (8000, vec![vec![9]], f32::NAN),
    ] {
        let mut mixer = mixer_with(&[ENGINE], &Arc::new(Sound { rate_hz, takes, gain }));
        assert!(is_silent(&listen(&mut mixer, &lull, 0.1)));
    }
    let blare = Arc::new(Sound { rate_hz: 384_000, takes: vec![vec![i16::MIN]], gain: 16.0 });
    let mut mixer = mixer_with(&[ENGINE, "gun_striker", "ui_accept"], &blare);
    mixer.hear(Scene::of(&lull, &STAGE, EARS));
    let lost = Ears { position: Vec3::NAN, ..EARS };
    mixer.hear(Scene::of(&with_event(&lull, Vec3::X, fired(VIEWER)), &STAGE, lost));
    assert!(is_silent(&render(&mut mixer, 0.1)));
    (0..1000).for_each(|_| mixer.play(UI_ACCEPT));
    assert!(
        mixer.voices() <= MOST_VOICES && peak(&listen(&mut mixer, &later(&lull, 1.0), 1.0)) < 0.9
    );
}
