//! The HUD in the real window, and its benchmark.

use std::{fs, process::Command};

use crate::{
    Said,
    screen::{Screen, game_command},
};

#[test]
fn a_wreck_gets_a_killcam_and_a_choice_of_class_and_the_inspector_turns_caching_off() {
    let (screen, folder) = (Screen::new(), tempfile::tempdir().unwrap());
    // Any hit kills the player, and the wait is long enough for a slow machine to draw some of it.
    let specs = include_str!("../assets/tanks.ron").replace("health: 900", "health: 20");
    let tanks = folder.path().join("tanks.ron");
    fs::write(&tanks, specs.replace("respawn_s: 5", "respawn_s: 9")).unwrap();
    fs::write(folder.path().join("settings.toml"), "graphics = 'low'").unwrap();
    let words =
        format!("play --mode ffa --bots 15 --skill hard --name 戦車🙂 --tanks {}", tanks.display());
    let mut game = screen.open(folder.path(), &words);
    game.wait_for(|line| line.has("phase=battle") && line.has("hud_draws=1"));

    screen.input("key F2");
    game.wait_for(|line| line.has("inspector=On"));
    game.wait_for(|line| line.number("hud_quads") < 100.0);
    screen.input("key F5");
    game.wait_for(|line| line.number("hud_quads") > 100.0 && line.has("inspector=Uncached"));
    screen.input("key F2");

    game.wait_for(|line| line.has("killcam=true"));
    screen.input("key 1 space");
    game.wait_for(|line| line.has("killcam=false") && line.has("health=0"));
    game.wait_for(|line| line.has("class=scout"));

    for size in ["1 1", "1279 333", "1280 720"] {
        screen.input(&format!("search --name Hulldown windowsize {size}"));
        (0..2).for_each(|_| _ = game.wait_for(|line| line.has("hud_draws=1")));
    }
}

#[test]
fn bench_hud_gives_each_contenders_figures_for_each_scenario() {
    let folder = tempfile::tempdir().unwrap();
    let words = ["bench", "hud", "--frames", "12", "--runs", "1", "--json"];
    let report = Said::by(game_command(folder.path()).args(words)).json();
    let scenarios = report["scenarios"].as_array().unwrap();
    let names = Vec::from_iter(scenarios.iter().map(|scenario| scenario["name"].as_str().unwrap()));
    assert_eq!(
        names,
        ["idle", "battle", "scoreboard", "team_wipe", "ping_storm", "objective_update"]
    );
    for (scenario, who) in scenarios
        .iter()
        .flat_map(|it| ["ours", "bevy_ui", "egui", "whole_hud"].map(|who| (it, who)))
    {
        let figures = ["us", "p99_us", "worst_us"]
            .map(|key| scenario[format!("{who}_{key}")].as_f64().unwrap());
        assert!(figures[0] > 0.0 && figures.is_sorted(), "{scenario}");
    }
    let mut headless = Command::new(env!("CARGO_BIN_EXE_hulldown-headless"));
    Said::by(headless.env("HULLDOWN_DATA_DIR", folder.path()).args(words))
        .assert_refused(1, &["hulldown bench hud"]);
}
