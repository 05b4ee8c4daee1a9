//! The hints of a first battle.

use std::collections::BTreeSet;

use app::{Choices, Coach, Lesson, Library};
use sim::Controls;

use crate::{ASSETS, folder_with};

/// Each hint in the order shown, over two minutes.
fn hints(autopilot: bool, seen: &mut BTreeSet<Lesson>) -> Vec<Lesson> {
    let (_folder, data_dir) = folder_with("settings.toml", "replays_mb = 0");
    let choices = Choices { seed: Some(1), ..Choices::default().quick(0) };
    let mut session = choices.start(&Library::new(ASSETS, data_dir), autopilot).unwrap();
    let mut coach = Coach::default();
    let advise = |_| {
        (0..15).for_each(|_| session.step(&Controls::default()));
        coach.advise(&session.frame(), 0.25, seen).map(|(lesson, _)| lesson)
    };
    let mut shown = Vec::from_iter((0..480).filter_map(advise));
    shown.dedup();
    shown
}

#[test]
fn one_who_plays_is_taught_everything_once() {
    let mut seen = BTreeSet::new();
    let mut shown = hints(true, &mut seen);
    assert_eq!(shown[..2], [Lesson::Driving, Lesson::Reticles]);
    shown.sort();
    assert_eq!(shown, Lesson::ALL);
    assert_eq!(hints(true, &mut seen), []);
}

#[test]
fn one_who_has_not_driven_yet_is_told_nothing_else() {
    assert_eq!(hints(false, &mut BTreeSet::new()), [Lesson::Driving]);
}
