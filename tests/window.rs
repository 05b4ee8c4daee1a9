use std::fs;

use crate::{
    Said,
    screen::{Line, Picture, Screen, content, game_command},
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
    screen.wait_for_picture(is_lit_button(250, 215));
    for (x, y, leads_to) in [(330, 278, "screen=Setup"), (330, 540, "screen=Loading")] {
        screen.input(&format!("mousemove {x} {} mousemove {x} {y}", y + 1));
        screen.wait_for_picture(is_lit_button(x, y));
        screen.input(&format!("mousemove {x} {y} click 1"));
        game.wait_for(|line| line.has(leads_to));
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
    screen.input("key Right Right Down Down Down Down");
    game.wait_for(|line| line.has("Invert aim"));
    // The pause menu is still on Settings.
    screen.input("key Right Escape Up Up Up Return");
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
fn a_field_takes_no_more_than_its_limit() {
    let (screen, folder) = (Screen::new(), tempfile::tempdir().unwrap());
    let mut game = screen.open(folder.path(), "");
    screen.wait_for_picture(is_lit_button(250, 215));
    screen.input("key Up");
    game.wait_for(|line| line.has("Your name"));
    screen.wait_for_picture(|picture| !is_lit_button(250, 215)(picture));
    screen.input("type abcdefghijklmnopqrstuvwxy");
    screen.input("key Up Return");
    game.finish();
    let saved = fs::read_to_string(folder.path().join("settings.toml")).unwrap();
    assert!(saved.contains("abcdefghijklmnopqrstuvwx\""), "{saved}");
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

#[test]
fn two_windows_host_and_join_through_the_menus_chat_and_hand_the_match_over() {
    let (screens, folders) =
        ([(); 2].map(|()| Screen::new()), [(); 2].map(|()| tempfile::tempdir().unwrap()));
    let [mut host, mut guest] = [(0, "Ada"), (1, "Bob")].map(|(index, name)| {
        let settings = format!("name = '{name}'\ngraphics = 'low'");
        fs::write(folders[index].path().join("settings.toml"), settings).unwrap();
        // An address of its own, so that it lists no other test's match.
        screens[index].open(folders[index].path(), "--bind 127.0.0.77")
    });
    let click = |screen: usize, x: usize, y: usize| {
        screens[screen].input(&format!("mousemove {x} {} mousemove {x} {y}", y + 1));
        screens[screen].wait_for_picture(is_lit_button(x, y));
        screens[screen].input("click 1");
    };
    for screen in &screens {
        screen.wait_for_picture(is_lit_button(250, 215));
    }
    click(0, 330, 322);
    host.wait_for(|line| line.has("screen=Host"));
    click(0, 330, 404);
    host.wait_for(|line| line.has("screen=Lobby"));
    click(1, 330, 366);
    guest.wait_for(|line| line.has("screen=Join"));
    click(1, 720, 182);
    guest.wait_for(|line| line.has("screen=Lobby"));
    click(1, 330, 132);
    host.wait_for(|line| line.has("members=2 ready=1"));
    click(0, 330, 132);
    for game in [&mut host, &mut guest] {
        game.wait_for(|line| line.has("screen=Battle"));
        game.wait_for(|line| line.has("phase=battle"));
    }

    screens[1].input("key Return");
    guest.wait_for(|line| line.has("overlay=Chat"));
    screens[1].wait_for_picture(|picture| picture.colour(500, 545).iter().all(|&part| part < 90));
    screens[1].input("key h i Return");
    host.wait_for(|line| line.has("Bob: hi"));
    screens[0].input("key Escape Up Return");
    assert_eq!(host.finish(), "");
    guest.wait_for(|line| line.has("hosting=true news: Ada left"));
}

#[test]
fn one_click_starts_a_battle_with_rebound_keys_and_a_crash_is_owned_up_to() {
    let (screen, folder) = (Screen::new(), tempfile::tempdir().unwrap());
    let settings = "window_size = 7680x4320\nscreen = \"Gone\"\nresolution_scale = 50%\nfov = wide\n\
        [keys]\nfire = F";
    fs::write(folder.path().join("settings.toml"), settings).unwrap();
    let mut game = screen.open(folder.path(), "");
    game.wait_for(|line| line.has("line 4: `fov` is ignored"));
    game.wait_for(|line| line.has("window=1280x720"));
    screen.wait_for_picture(is_lit_button(250, 215));
    screen.input("mousemove 250 215 click 1");
    game.wait_for(|line| line.has("phase=battle"));
    // The scene at half its resolution still reaches the far corner, which the quarry makes warm.
    screen.wait_for_picture(|picture| matches!(picture.colour(1000, 560), [red, _, blue] if red > blue.saturating_add(20)));
    screen.input("key f");
    game.wait_for(|line| line.number("recent_shots") == 1.0);
    let saved = fs::read_to_string(folder.path().join("settings.toml")).unwrap();
    assert!(saved.contains("fov = wide") && saved.contains("name = ") && !saved.contains("Player"));
    drop(game);

    let mut game = screen.open(folder.path(), "");
    let report = game.wait_for(|line| line.has("did not close properly"));
    let (log, replay) =
        report.after("The log is ").split_once(", and the last match's replay is ").unwrap();
    assert!(fs::read_to_string(log).unwrap().contains("drawing on"));
    let info =
        Said::by(game_command(folder.path()).args(["replay", "info", "--json", replay])).json();
    assert!(info["duration_s"].as_f64().unwrap() > 1.0, "{info}");
}

#[test]
fn bench_frame_gives_each_presets_figures_beside_a_bare_scenes() {
    let folder = tempfile::tempdir().unwrap();
    let words = "bench frame --frames 20 --size 160x90 --only low --json --content".split(' ');
    let report = Said::by(game_command(folder.path()).args(words).arg(content())).json();
    let low = &report["presets"]["low"];
    assert!(report["reference_fps"].as_f64().unwrap() > 0.0);
    for (run, tanks) in [(low, 16), (&low["crowd"], 64)] {
        assert_eq!((&run["tanks"], &run["late_pipelines"]), (&tanks.into(), &0.into()), "{run}");
        let times =
            ["median", "p95", "p99", "worst"].map(|it| run["frame_ms"][it].as_f64().unwrap());
        let counts =
            [&run["fps"], &run["draw_calls"], &run["texture_bytes"], &run["engine_cpu_ms"]];
        let mut figures = run["cpu_ms"].as_object().unwrap().values().chain(counts);
        assert!(times.is_sorted() && figures.all(|it| it.as_f64().unwrap() > 0.0), "{run}");
    }
    assert!(!folder.path().join("settings.toml").exists());
}

#[test]
fn sigterm_closes_the_replay_of_a_game_that_was_started_in_a_script_s_background() {
    let (screen, folder) = (Screen::new(), tempfile::tempdir().unwrap());
    let (game, mut script) = (game_command(folder.path()), std::process::Command::new("sh"));
    script
        .args(["-c", r#"trap '' INT; exec "$0" play --bots 1 --record a.hdreplay --content "$1""#]);
    script.arg(game.get_program()).arg(content()).current_dir(folder.path());
    for (name, value) in game.get_envs() {
        match value {
            Some(value) => script.env(name, value),
            None => script.env_remove(name),
        };
    }
    let mut game = screen.show(&mut script);
    game.wait_for(|line| line.has("phase=battle"));
    game.terminate();
    game.finish();
    let verdict =
        crate::command_line::headless_in(folder.path(), "replay verify a.hdreplay --json", &[]);
    assert_eq!(verdict.json()["complete"], true);
}
