//! The settings file, as the game writes it and as people edit it.

use std::fs;

use app::{Action, Bindings, Button, DataDir, Device, Graphics, Lesson, Palette, Settings};
use content::Class;

use crate::folder_with;

fn loaded(text: &str) -> (Settings, Vec<String>) {
    Settings::load(&folder_with("settings.toml", text).1)
}

fn key(name: &str) -> Button {
    Button::named(Device::Desk, name).unwrap()
}

fn keys(bindings: &Bindings, action: Action) -> Vec<&'static str> {
    bindings.of(action, Device::Desk).iter().map(|it| it.name()).collect()
}

/// The file after `change` has been saved over `text`.
fn resaved(text: &str, change: impl Fn(&mut Settings)) -> String {
    let (folder, data_dir) = folder_with("settings.toml", text);
    let before = Settings::load(&data_dir).0;
    let mut now = before.clone();
    change(&mut now);
    now.save(&before, &data_dir).unwrap();
    assert_eq!(Settings::load(&data_dir).0, now);
    fs::read_to_string(folder.path().join("settings.toml")).unwrap()
}

#[test]
fn settings_come_back_as_they_were_saved_and_the_file_is_toml() {
    let folder = tempfile::tempdir().unwrap();
    let data_dir = DataDir::locate(Some(folder.path().join("not yet/there"))).unwrap();
    let (mut settings, complaints) = Settings::load(&data_dir);
    assert_eq!((&settings, complaints), (&Settings::default(), vec![]));
    for name in ["Zoë \"7\" \\ 戦車", "it's #1", "a\\", "' # \"", "[x = 1", "1e3", "true"] {
        let before = settings.clone();
        settings.solo.name = name.into();
        (settings.solo.class, settings.solo.bots) = (Class::Bulwark, Some(3));
        settings.solo.duration_s = 180.0;
        (settings.handling.sensitivity, settings.video.graphics) = (1.3, Graphics::Medium);
        (settings.video.window_size, settings.video.palette) = ([1920, 1080], Palette::RedGreen);
        (settings.replays_mb, settings.levels.music) = (0, 0.25);
        settings.hints_seen.insert(Lesson::HullDown);
        settings.bindings.toggle(Action::Fire, 1, key("Q"));
        settings.save(&before, &data_dir).unwrap();
        assert_eq!(Settings::load(&data_dir), (settings.clone(), vec![]));
        let text = fs::read_to_string(data_dir.path().join("settings.toml")).unwrap();
        assert_eq!(text.parse::<toml::Table>().unwrap()["name"].as_str(), Some(name));
    }
}

#[test]
fn a_value_can_be_typed_in_any_ordinary_way() {
    let ways: [&[&str]; 8] = [
        &["graphics = \"high\"", "graphics=high", "Graphics = High # mine", "graphics: “HIGH”"],
        &["vsync = false", "vsync = False", "vsync = off", "VSync = \"no\"", "vsync = 0;"],
        &["volume = 0.5", "volume = .5", "volume = 0,5", "volume = \"0.5\"", "volume = 50%"],
        &["cache_mb = 5000", "cache_mb = 5,000", "cache-mb = 5_000", "cache mb = 5000.0"],
        &[
            "window_size = [800, 600]",
            "window_size = 800x600",
            "window_size = [\n800, # w\n600,\n]",
        ],
        &["map = 'C:\\temp\\new.ron'", "map = \"C:\\temp\\new.ron\"", "map = C:\\temp\\new.ron"],
        &["fov = 70", "fov = 60\nfov = 70", "[video]\nfov = 70", "; a\n// b\n[keys]\n\tfov = 70°"],
        &[
            "keys.ping = [\"E\", \"Up\"]",
            "[keys]\nping = e, up",
            "[Keys]\nping = ['KeyE', 'ArrowUp']",
        ],
    ];
    for ways in ways {
        let clean = loaded(ways[0]);
        assert!(clean.0 != Settings::default() && clean.1.is_empty(), "{}", ways[0]);
        ways.iter().for_each(|way| assert_eq!(loaded(way), clean, "{way}"));
    }
}

#[test]
fn a_wrong_line_is_named_and_kept_and_costs_nothing_else() {
    let wrong = [
        "bots = 900",
        "bots = 2.5",
        "sensitivity = nan",
        "mode = \"golf\"",
        "dress_code = 3",
        "fov = = 3",
        "vsync",
        "volume =",
        "window_size = [0, 0]",
        "hints_seen = [\"juggling\"",
        "keys.fire = \"Esc\"",
        "keys.fire = [\"J\", \"K\", \"L\"]",
    ];
    let right = loaded("name = \"Ada\"\nkillcam = false").0;
    for line in wrong {
        let text = format!("\u{feff}# mine\r\nname = \"Ada\"\r\n{line}\r\nkillcam = false");
        let (settings, complaints) = loaded(&text);
        let named = format!("line 3: `{}`", line.split(' ').next().unwrap());
        assert!(complaints.len() == 1 && complaints[0].contains(&named), "{complaints:?}");
        assert_eq!(settings, right, "{line}");
        assert!(resaved(&text, |it| it.killcam = true).contains(&format!("\n{line}\n")));
    }
}

#[test]
fn a_list_that_is_never_closed_leaves_the_next_setting_or_heading_alone() {
    for rest in ["window_size=[800,600]", "[keys]\nping=e"] {
        let (settings, complaints) = loaded(&format!("hints_seen = [\"juggling\"\n{rest}"));
        assert_eq!((settings, complaints.len()), (loaded(rest).0, 1), "{rest}");
    }
}

#[test]
fn saving_changes_only_the_lines_that_it_must() {
    let text =
        "# mine\nfov = 70   # wide\nvsync = off\nbots = 3\nvolume =\n[keys]\nping = e # near W";
    let saved = resaved(text, |it| {
        (it.video.fov_deg, it.solo.bots, it.volume) = (65.0, None, 0.5);
        it.bindings.toggle(Action::Ping, 0, key("F"));
    });
    assert!(
        saved.starts_with("# mine\nfov = 65.0   # wide\nvsync = off\nvolume =0.5\n"),
        "{saved}"
    );
    assert!(saved.ends_with("\n[keys]\nping = [\"F\"] # near W"), "{saved}");
    assert_eq!(resaved(&saved, |_| {}), saved);
    resaved("bots = 3", |it| it.solo.bots = None);
    resaved("bots =", |it| it.solo.bots = Some(2));
}

#[test]
fn an_edit_made_while_the_game_runs_outlives_its_next_save() {
    let (folder, data_dir) = folder_with("settings.toml", "fov = 60");
    let before = Settings::load(&data_dir).0;
    fs::write(folder.path().join("settings.toml"), "fov = 80").unwrap();
    Settings { killcam: false, ..before.clone() }.save(&before, &data_dir).unwrap();
    let saved = Settings::load(&data_dir).0;
    assert_eq!((saved.video.fov_deg, saved.killcam), (80.0, false));
}

#[test]
fn each_file_that_cannot_be_read_is_set_aside_and_not_lost() {
    let (folder, data_dir) = folder_with("settings.toml", "");
    for (bytes, kept) in [("PK\0\0\0", "unreadable"), ("<settings>\n</settings>", "unreadable-2")] {
        fs::write(folder.path().join("settings.toml"), bytes).unwrap();
        let (mut settings, complaints) = Settings::load(&data_dir);
        assert!(complaints[0].contains("settings.toml is ignored"), "{complaints:?}");
        settings.suggest_a_name(&data_dir);
        assert_ne!(settings.solo.name, Settings::default().solo.name);
        settings.save(&settings, &data_dir).unwrap();
        let kept = folder.path().join(format!("settings.toml.{kept}"));
        assert_eq!(fs::read_to_string(kept).unwrap(), bytes);
    }
}

#[test]
fn a_name_is_suggested_once_and_never_over_a_chosen_one() {
    for (text, is_suggested) in [("fov = 60", true), ("name = 'Player'", false)] {
        let (_folder, data_dir) = folder_with("settings.toml", text);
        let names = [(); 2].map(|()| {
            let mut settings = Settings::load(&data_dir).0;
            settings.suggest_a_name(&data_dir);
            settings.solo.clean_name()
        });
        assert!(names[0] == names[1] && (names[0] != "Player") == is_suggested, "{names:?}");
    }
}

#[test]
fn a_button_is_taken_only_from_actions_that_work_at_the_same_time() {
    let mut bindings = Bindings::default();
    assert_eq!(bindings.toggle(Action::Fire, 1, key("Space")), [Action::Ability]);
    assert_eq!(keys(&bindings, Action::Fire), ["Left click", "Space"]);
    assert_eq!(keys(&bindings, Action::Pause), ["Space"]);
    assert_eq!(bindings.toggle(Action::Netcode, 0, key("Space")), [Action::Fire, Action::Pause]);
    bindings.toggle(Action::Netcode, 0, key("Space"));
    assert!(keys(&bindings, Action::Netcode).is_empty());
    let (_, complaints) = loaded("keys.fire = F\nkeys.ping = F");
    assert!(complaints[0].contains("takes a button from `fire`"), "{complaints:?}");
}

#[test]
fn every_action_has_a_button_that_no_other_of_its_scope_has() {
    let usual = Bindings::default();
    for &action in Action::ALL {
        let buttons = Device::BOTH.map(|device| usual.of(action, device)).concat();
        assert!(!buttons.is_empty(), "{action:?}");
        for button in buttons {
            assert_eq!(usual.clone().toggle(action, 2, button), [], "{action:?}");
        }
    }
}
