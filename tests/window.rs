use std::fs;

use crate::{
    Said,
    screen::{Line, Picture, Screen, game_command},
};

fn is_lit_button(x: usize, y: usize) -> impl Fn(&Picture) -> bool {
    move |picture| matches!(picture.colour(x, y), [245..=255, 190..=215, 55..=85])
}

#[test]
fn two_clicks_lead_to_a_battle_that_can_be_driven_fired_in_paused_and_quit() {
    let (screen, folder) = (Screen::new(), tempfile::tempdir().unwrap());
    // Alone, so that no enemy ends the life that is being measured.
    fs::write(folder.path().join("settings.toml"), "bots = 0\ngraphics = 'low'").unwrap();
    let mut game = screen.open(folder.path(), "");
    for (x, y) in [(330, 268), (330, 488)] {
        screen.wait_for_picture(is_lit_button(x, y));
        screen.input(&format!("mousemove {x} {y} click 1"));
    }
    let start = game.wait_for(|line| line.has("phase=battle"));
    // The player's tank, somewhere below the middle.
    let is_blue = |[red, _, blue]: [u8; 3]| blue > red.saturating_add(30);
    let before = screen
        .wait_for_picture(|picture| (50..60).any(|row| is_blue(picture.colour(615, row * 10))));

    screen.input("keydown w");
    let moved_m = |line: &Line| {
        (line.number("x") - start.number("x")).hypot(line.number("z") - start.number("z"))
    };
    game.wait_for(|line| moved_m(line) > 20.0);
    assert_eq!(start.number("recent_shots"), 0.0);
    screen.input("keyup w click 1");
    game.wait_for(|line| line.number("recent_shots") == 1.0);
    screen.input("mousemove_relative 200 0");
    game.wait_for(|line| {
        (5.0..120.0)
            .contains(&(line.number("bearing_deg") - start.number("bearing_deg")).rem_euclid(360.0))
    });
    screen.wait_for_picture(|picture| picture.share_unlike(&before) > 0.15);
    screen.input("mousedown 3");
    game.wait_for(|line| line.has("sniping=true"));

    screen.input("mouseup 3 key Escape");
    game.wait_for(|line| line.has("overlay=Pause"));
    let [_, earlier_s, later_s] =
        [(); 3].map(|()| game.wait_for(|line| line.has("time_s")).number("time_s"));
    assert_eq!(earlier_s, later_s);
    screen.input("key Down Down Return");
    game.wait_for(|line| line.has("overlay=Settings"));
    screen.input("key Down Right Escape Up Return");
    assert_eq!(game.finish(), "");
    assert!(
        fs::read_to_string(folder.path().join("settings.toml"))
            .unwrap()
            .contains("invert_look = true")
    );
}

#[test]
fn a_match_from_the_command_line_ends_prints_its_result_and_begins_again() {
    let (screen, folder) = (Screen::new(), tempfile::tempdir().unwrap());
    let mut game =
        screen.open(folder.path(), "play --map village --mode ctf --bots 3 --duration 2 --json");
    game.wait_for(|line| line.has("phase=results"));
    game.wait_for(|line| line.has("phase=countdown") || line.has("phase=battle"));
    // The menu opens on Resume, wherever it was left, so one step up is always Quit.
    screen.input("key Escape Down Down Escape Escape Up Return");
    let outcome: serde_json::Value = serde_json::from_str(&game.finish()).unwrap();
    assert_eq!(
        (&outcome["mode"], outcome["players"].as_array().unwrap().len()),
        (&"ctf".into(), 4)
    );
}

#[test]
fn no_display_or_no_gpu_is_a_sentence_that_says_what_to_do() {
    let (screen, folder) = (Screen::new(), tempfile::tempdir().unwrap());
    let absent = folder.path().join("absent");
    let game = || game_command(folder.path());
    Said::by(&mut game()).assert_refused(1, &["no display", "hulldown-headless"]);
    Said::by(game().env("WAYLAND_DISPLAY", &absent))
        .assert_refused(1, &["cannot be opened", "WAYLAND_DISPLAY="]);
    let without_drivers = ["VK_ICD_FILENAMES", "VK_DRIVER_FILES"].map(|name| (name, &absent));
    Said::by(game().env("DISPLAY", screen.display()).envs(without_drivers))
        .assert_refused(1, &["no GPU", "mesa-vulkan-drivers"]);
}
