//! What a game that crashes leaves behind.

use std::{fs, path::Path, thread};

use app::{Choices, Library, Logbook};

use crate::{ASSETS, folder_with};

fn paths_in(sentence: &str) -> (&Path, &Path) {
    let paths = sentence.split_once("The log is ").unwrap().1;
    let (log, replay) = paths.split_once(", and the last match's replay is ").unwrap();
    (log.as_ref(), replay.as_ref())
}

#[test]
fn a_panic_leaves_a_log_and_a_replay_and_the_next_game_says_where_once() {
    let (_folder, data_dir) = folder_with("settings.toml", "");
    let library = Library::new(ASSETS, data_dir.clone());
    assert_eq!(library.logbook.open(&data_dir), None);
    library.logbook.catch_panics();
    let mut session =
        Choices { bots: Some(1), ..Choices::default() }.start(&library, true).unwrap();
    let play = move || {
        (0..600).for_each(|_| session.step(&sim::Controls::default()));
        panic!("a track came off");
    };
    assert!(thread::Builder::new().name("doomed".into()).spawn(play).unwrap().join().is_err());
    assert!(library.logbook.has_panicked("doomed"));

    let at_once = library.logbook.close_after_a_crash();
    let (log, replay) = paths_in(&at_once);
    assert!(fs::read_to_string(log).unwrap().contains("a track came off"));
    assert!(*replay::Replay::open(replay).unwrap().about().span_s.end() > 8.0);
    let next = Logbook::default();
    assert_eq!(paths_in(&next.open(&data_dir).unwrap()), (log, replay));
    next.close();
    assert_eq!(Logbook::default().open(&data_dir), None);
}

#[test]
fn a_game_that_still_runs_has_not_crashed() {
    let (_folder, data_dir) = folder_with("settings.toml", "");
    let running = Logbook::default();
    running.open(&data_dir);
    assert_eq!(Logbook::default().open(&data_dir), None);
}
