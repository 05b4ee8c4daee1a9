//! A first launch, and files that are saved while the game runs.

use std::{
    fs::{self, File},
    io::Read,
    path::Path,
    process::Command,
};

use crate::screen::{Picture, Screen, game_command};

/// Ground, on both sides of the player's tank.
fn ground_is(wanted: impl Fn([u8; 3]) -> bool) -> impl Fn(&Picture) -> bool {
    move |picture| [430, 850].iter().all(|&x| wanted(picture.colour(x, 560)))
}

fn is_blue([red, _, blue]: [u8; 3]) -> bool {
    blue > red.saturating_add(80)
}

fn save(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// Every layer of its ground is one material.
fn flat_map(material: &str) -> String {
    let layers =
        ["low", "high", "patches"].map(|layer| format!("{layer}: \"materials/{material}\""));
    format!(
        "(name: \"Flat\", size_m: 200, tanks: 2, mirrored: true, look: (ground: ({})),
          blue: (flag: (0, 40), spawns: [(0, 70)]), points: [(-50, 0), (0, 0), (50, 0)])",
        layers.join(", ")
    )
}

#[test]
fn a_first_launch_bakes_and_then_takes_up_each_edit_or_keeps_the_last_good_one() {
    let (screen, folder) = (Screen::new(), tempfile::tempdir().unwrap());
    let file = |name: &str| folder.path().join(name);
    let tanks = include_str!("../assets/tanks.ron");
    save(&file("settings.toml"), "graphics = 'low'");
    save(&file("maps/flat.ron"), &flat_map("mine"));
    save(&file("tanks.ron"), tanks);
    let mut command = game_command(folder.path());
    command
        .current_dir(folder.path())
        .args("play --map flat --bots 0 --tanks tanks.ron".split(' '));
    // As another bake would, this keeps the manifest from being written until the bar has been seen.
    save(&file("content/.writing"), "");
    let writing = File::open(file("content/.writing")).unwrap();
    writing.lock().unwrap();
    let mut game = screen.show(&mut command);
    screen
        .wait_for_picture(|it| it.colour(860, 355)[0] > it.colour(860, 330)[0].saturating_add(60));
    writing.unlock().unwrap();
    game.wait_for(|line| line.has("art that is not there: `materials/mine`"));
    game.wait_for(|line| line.has("phase=battle"));
    let is_placeholder = |[red, green, blue]: [u8; 3]| red.min(blue) > green.saturating_add(25);
    screen.wait_for_picture(ground_is(is_placeholder));

    save(
        &file("materials/mine.ron"),
        "(side: 512, layers: [(paint: [\"#1030e0\"], roughness: 1)])",
    );
    game.wait_for(|line| line.has("drawn=materials/mine edition=1 sharp=true"));
    screen.wait_for_picture(ground_is(is_blue));

    save(&file("materials/mine.ron"), "(side: 512,\nlayers: [(paint: [\"green\"])])");
    game.wait_for(|line| line.has("materials/mine.ron, line 2"));
    save(&file("tanks.ron"), &tanks.replace("health: 900", "health: 333"));
    game.wait_for(|line| line.number("health") == 333.0);
    assert!(ground_is(is_blue)(&screen.wait_for_picture(|_| true)));

    save(&file("maps/flat.ron"), "(");
    game.wait_for(|line| line.has("flat.ron, line 1"));
    save(&file("maps/flat.ron"), &flat_map("grass"));
    screen
        .wait_for_picture(ground_is(|[red, green, blue]| green > red.max(blue).saturating_add(15)));

    save(&file("models/striker.ron"), include_str!("../assets/models/scout.ron"));
    game.wait_for(|line| line.has("drawn=models/striker"));
    save(&file("sounds/gun_striker.ron"), include_str!("../assets/sounds/ping.ron"));
    game.wait_for(|line| line.has("heard=sounds/gun_striker"));
}

#[test]
fn a_shot_reaches_the_sound_device_louder_than_the_engine() {
    let (screen, folder) = (Screen::new(), tempfile::tempdir().unwrap());
    let (pipe, alsa) = (folder.path().join("speakers"), folder.path().join("alsa.conf"));
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    // For writing too, so that neither end waits for the other to open it.
    let mut speakers = File::options().read(true).write(true).open(&pipe).unwrap();
    save(
        &alsa,
        &format!(
            "pcm.default {{ type file; slave.pcm {{ type null }}; file {pipe:?}; format raw }}"
        ),
    );
    save(&folder.path().join("settings.toml"), "graphics = 'low'\nvolume = 1");
    let mut command = game_command(folder.path());
    command
        .env("ALSA_CONFIG_PATH", &alsa)
        .args(["play", "--bots", "0", "--content"])
        .arg(crate::screen::content());
    let mut game = screen.show(&mut command);
    game.wait_for(|line| line.has("speakers=2"));
    game.wait_for(|line| line.number("time_s") > 6.0);

    // The device takes samples only as fast as they are read here.
    let mut peak_of = |seconds: usize| {
        let mut bytes = vec![0; seconds * 48_000 * 8];
        speakers.read_exact(&mut bytes).unwrap();
        bytes
            .as_chunks()
            .0
            .iter()
            .map(|&sample| f32::from_ne_bytes(sample).abs())
            .fold(0.0, f32::max)
    };
    peak_of(6);
    let idling = peak_of(1);
    screen.input("click 1");
    game.wait_for(|line| line.number("recent_shots") == 1.0);
    let firing = peak_of(2);
    assert!(idling > 0.001 && firing > idling * 2.0 && firing <= 1.0, "{idling} {firing}");
}
