//! The data folder: settings, and a user's own maps.

mod art;
mod echoes;
mod export;
mod film;
mod sharing;

use std::fs;

use app::{Assets, DataDir, Graphics, Library, Settings};
use content::Class;
use tempfile::TempDir;

const QUARRY: &str = include_str!("../../../assets/maps/quarry.ron");

fn folder_with(file: &str, contents: impl AsRef<[u8]>) -> (TempDir, DataDir) {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("maps")).unwrap();
    fs::write(folder.path().join(file), contents).unwrap();
    let data_dir = DataDir::locate(Some(folder.path().into())).unwrap();
    (folder, data_dir)
}

#[test]
fn settings_come_back_as_they_were_saved() {
    let folder = tempfile::tempdir().unwrap();
    let data_dir = DataDir::locate(Some(folder.path().join("not yet/there"))).unwrap();
    let (mut settings, complaints) = Settings::load(&data_dir);
    assert_eq!((&settings, complaints), (&Settings::default(), vec![]));
    settings.solo.name = "Zoë \"7\" \\ 戦車".into();
    (settings.solo.class, settings.solo.bots, settings.solo.map) =
        (Class::Bulwark, Some(3), "tundra".into());
    (settings.sensitivity, settings.graphics, settings.invert_look) = (1.3, Graphics::Low, true);
    (settings.replays_mb, settings.killcam) = (0, false);
    settings.save(&data_dir).unwrap();
    assert_eq!(Settings::load(&data_dir), (settings, vec![]));
}

#[test]
fn a_wrong_setting_is_named_and_the_rest_are_kept() {
    let text = "\u{feff}# mine\r\nname = \"Ada\"\r\nbots = 900\r\nsensitivity = nan\r\nmode = \"golf\"\r\ndress_code = 3";
    let (folder, data_dir) = folder_with("settings.toml", text);
    let (settings, complaints) = Settings::load(&data_dir);
    assert_eq!(
        (&*settings.solo.name, settings.solo.bots, settings.sensitivity),
        ("Ada", None, 1.0)
    );
    for key in ["`bots`", "`sensitivity`", "`mode`", "`dress_code`"] {
        assert_eq!(
            complaints.iter().filter(|complaint| complaint.contains(key)).count(),
            1,
            "{complaints:?}"
        );
    }
    settings.save(&data_dir).unwrap();
    assert!(
        fs::read_to_string(folder.path().join("settings.toml")).unwrap().contains("dress_code = 3")
    );
}

#[test]
fn a_settings_file_that_cannot_be_read_is_set_aside_and_not_lost() {
    let text = "name = \"Ada\"\nbots = = 3\n";
    let (folder, data_dir) = folder_with("settings.toml", text);
    let (settings, complaints) = Settings::load(&data_dir);
    assert!(complaints[0].contains("line 2"), "{complaints:?}");
    settings.save(&data_dir).unwrap();
    assert_eq!(fs::read_to_string(folder.path().join("settings.toml.unreadable")).unwrap(), text);
}

#[test]
fn own_maps_are_listed_and_never_hidden_by_a_built_in_one() {
    let (folder, data_dir) =
        folder_with("maps/quarry.RON", QUARRY.replace("\"Quarry\"", "\"Mine\""));
    fs::write(folder.path().join("maps/notes.txt"), "").unwrap();
    let library =
        Library::new(Assets(const { &[("assets/maps/quarry.ron", QUARRY.as_bytes())] }), data_dir);
    assert_eq!(library.map_names(), ["quarry", "quarry (yours)"]);
    assert!(library.map_source("Quarry (yours)".as_ref()).unwrap().text().contains("\"Mine\""));
    assert!(library.map_source("QUARRY.ron".as_ref()).unwrap().text().contains("\"Quarry\""));
}
