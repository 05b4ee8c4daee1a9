//! Replays in the real window: the player, the browser and an export.

use std::{
    cell::Cell,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use crate::{
    Said,
    screen::{Game, Screen, content, game_command},
};

/// Half a minute of a few bots, with shots, tracks and wrecks in it.
fn record(folder: &Path) -> PathBuf {
    let file = folder.join("match.hdreplay");
    let words = "play --mode ffa --bots 7 --skill hard --seed 4 --duration 30 --json --record";
    let mut headless = Command::new(env!("CARGO_BIN_EXE_hulldown-headless"));
    Said::by(headless.env("HULLDOWN_DATA_DIR", folder).args(words.split(' ')).arg(&file)).json();
    fs::write(folder.join("settings.toml"), "graphics = 'low'").unwrap();
    file
}

fn screenshot(screen: &Screen, game: &mut Game) -> Vec<u8> {
    // Levels of detail and shaders that the last jump called for have come by then.
    (0..4).for_each(|_| _ = game.wait_for(|line| line.has("replay_s=")));
    screen.input("key F12");
    fs::read(game.wait_for(|line| line.has("remark: Saved ")).after("Saved ")).unwrap()
}

#[test]
fn jumps_reverse_and_steps_come_back_to_the_very_same_picture() {
    let (screen, folder) = (Screen::new(), tempfile::tempdir().unwrap());
    let words =
        format!("watch {} --at 20 --paused --camera chase", record(folder.path()).display());
    let mut game = screen.open(folder.path(), &words);
    game.wait_for(|line| line.has("screen=Replay "));
    let straight_there = screenshot(&screen, &mut game);

    screen.input("key shift+Right r");
    game.wait_for(|line| line.has("speed=-1 paused=false") && line.number("replay_s") < 32.0);
    screen.input("key space 1");
    game.wait_for(|line| line.has("paused=true camera=Director"));
    assert_ne!(screenshot(&screen, &mut game), straight_there);
    screen.input("key Home shift+Right Left Left period period comma comma 2 b");
    game.wait_for(|line| line.has("replay_s=20.000") && line.has("camera=Chase"));
    assert!(screenshot(&screen, &mut game) == straight_there);

    // The camera flies while the match stands still.
    screen.input("keydown e");
    let high_up = game.wait_for(|line| line.number("eye_y") > 60.0);
    assert!(high_up.has("replay_s=20.000") && high_up.has("camera=Free"));
    screen.input("keyup e key k");
    game.wait_for(|line| line.has("Keyframe 1 of 1"));
    // An edit by hand meanwhile is kept.
    let notes = folder.path().join("match.hdreplay.notes.ron");
    game.wait_for(|_| fs::read_to_string(&notes).is_ok_and(|text| text.contains("Path 1")));
    game.wait_for(|line| line.has("replay_s="));
    fs::write(&notes, fs::read_to_string(&notes).unwrap().replace("Path 1", "Bridge")).unwrap();
    screen.input("key Right");
    game.wait_for(|line| line.has("replay_s=25.000"));
    screen.input("key Down k 7");
    game.wait_for(|line| line.has("Keyframe 2 of 2 in Bridge"));
    game.wait_for(|line| {
        line.has("speed=1 paused=false camera=Path") && line.number("replay_s") < 25.0
    });
    screen.input("mousemove 395 650 mousedown 1");
    game.wait_for(|line| line.number("replay_s") < 1.0);
    screen.input("mouseup 1 key Escape");
    game.wait_for(|line| line.has("overlay=Pause"));
    screen.input("key Down Up Up Return");
    game.finish();
    let notes = fs::read_to_string(notes).unwrap();
    assert_eq!(notes.matches("time_s: 20").count(), 2, "{notes}");
}

#[test]
fn a_replay_of_version_1_plays_to_its_end() {
    let (screen, folder) = (Screen::new(), tempfile::tempdir().unwrap());
    let file = folder.path().join("yard.hdreplay");
    fs::copy(crate::frozen::sample("data/replays/yard.hdreplay"), &file).unwrap();
    fs::write(folder.path().join("settings.toml"), "graphics = 'low'").unwrap();
    let mut game = screen.open(folder.path(), &format!("watch {} --camera chase", file.display()));
    game.wait_for(|line| line.number("replay_s") > 1.0);
    let early =
        screen.wait_for_picture(|picture| picture.colour(300, 20).iter().all(|&it| it > 60));
    game.wait_for(|line| line.number("replay_s") > 24.0);
    screen.wait_for_picture(|picture| picture.share_unlike(&early) > 0.1);
}

#[test]
fn a_match_is_watched_from_its_results_and_then_found_renamed_and_deleted_in_the_browser() {
    let (screen, folder) = (Screen::new(), tempfile::tempdir().unwrap());
    let replays = folder.path().join("replays");
    fs::create_dir(&replays).unwrap();
    fs::write(replays.join("junk.hdreplay"), "not one").unwrap();
    let mut game = screen.open(folder.path(), "play --bots 1 --duration 2");
    game.wait_for(|line| line.has("phase=results"));
    // The button comes once the file is whole, and lights only under a pointer that moves.
    let nudge = Cell::new(0);
    screen.wait_for_picture(|picture| {
        screen.input(&format!("mousemove {} 626", 900 + nudge.replace((nudge.get() + 1) % 100)));
        matches!(picture.colour(1000, 626), [245..=255, 190..=215, 55..=85])
    });
    screen.input("click 1");
    game.wait_for(|line| line.has("screen=Replay "));
    screen.input("mousemove 5 5 key Escape");
    game.wait_for(|line| line.has("overlay=Pause"));
    screen.input("key Down Up Up Up Up Return");
    game.wait_for(|line| line.has("replays=2 listed=2"));

    screen.input("type quarry");
    game.wait_for(|line| line.has("replays=2 listed=1"));
    screen.input("key Right Right Return");
    game.wait_for(|line| line.has("asking=Name"));
    screen.input("type Duel");
    screen.input("key Return");
    game.wait_for(|line| line.has("replays=2 listed=1"));
    assert!(replays.join("Duel.hdreplay").exists());
    // A question about one replay is not answered for another that a search has selected since.
    screen.input("key Right Return");
    game.wait_for(|line| line.has("asking=ToDelete"));
    let search = |game: &mut Game, words: &str| {
        screen.input("key --repeat 6 BackSpace");
        game.wait_for(|line| line.has("replays=2 listed=2"));
        screen.input(&format!("type {words}"));
        game.wait_for(|line| line.has("replays=2 listed=1"));
    };
    search(&mut game, "junk");
    screen.input("key Return");
    assert!(game.wait_for(|line| line.has("deed=Delete")).has("asking=ToDelete"));
    search(&mut game, "deathmatch");
    screen.input("key Return Return");
    game.wait_for(|line| line.has("replays=1 listed=0"));
    assert!(!replays.join("Duel.hdreplay").exists() && replays.join("junk.hdreplay").exists());
}

fn probe(video: &Path, stream: &str, entries: &str) -> String {
    let words =
        format!("-v error -of csv=p=0 -select_streams {stream} -show_entries stream={entries}");
    Said::by(Command::new("ffprobe").args(words.split(' ')).arg(video)).out.trim().into()
}

#[test]
fn an_export_has_every_frame_and_its_sound_even_when_the_maps_art_is_gone() {
    let (screen, folder) = (Screen::new(), tempfile::tempdir().unwrap());
    let (replay, video, art) =
        (record(folder.path()), folder.path().join("clip.mp4"), folder.path().join("art"));
    fs::create_dir(&art).unwrap();
    for (flag, source) in [("--content", content()), ("--assets", &art)] {
        let mut export = game_command(folder.path());
        export.args("export --from 20 --to 21 --fps 12 --size 192x108 --speed -1 --out".split(' '));
        screen.show(export.arg(&video).arg(&replay).arg(flag).arg(source)).finish();
        assert_eq!(probe(&video, "v", "width,height,nb_frames"), "192,108,12");
        assert_eq!(probe(&video, "a", "sample_rate,channels,duration"), "48000,2,1.000000");
        fs::remove_file(&video).unwrap();
    }
}

#[test]
fn an_export_from_the_menu_can_be_cancelled_and_leaves_nothing() {
    let (screen, folder) = (Screen::new(), tempfile::tempdir().unwrap());
    let mut game =
        screen.open(folder.path(), &format!("watch {} --paused", record(folder.path()).display()));
    game.wait_for(|line| line.has("screen=Replay "));
    screen.input("mousemove 5 5 key Escape");
    game.wait_for(|line| line.has("overlay=Pause"));
    screen.input("key Down Up Up Up Up Up Up Return");
    game.wait_for(|line| line.has("overlay=Export"));
    screen.input("key Return");
    game.wait_for(|line| line.has("frames of 1920x1080"));
    screen.input("key Escape");
    game.wait_for(|line| line.has("The export was cancelled"));
    screen.input("key Escape Escape");
    game.wait_for(|line| line.has("overlay=None"));
    // The window has the scene again: its sky is bright.
    screen.wait_for_picture(|picture| picture.colour(300, 20).iter().all(|&part| part > 90));
    assert!(!folder.path().join("videos").exists());
}
