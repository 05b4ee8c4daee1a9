//! The data folder, and all that is kept in it.

mod art;
mod coach;
mod crashes;
mod echoes;
mod export;
mod film;
mod limits;
mod settings;
mod sharing;
mod skins;
mod web;

use std::fs;

use app::{Assets, DataDir, Library};
use tempfile::TempDir;

const QUARRY: &str = include_str!("../../../assets/maps/quarry.ron");
const ASSETS: Assets = Assets(&[
    ("assets/maps/quarry.ron", QUARRY.as_bytes()),
    ("assets/tanks.ron", include_bytes!("../../../assets/tanks.ron")),
]);

fn folder_with(file: &str, contents: impl AsRef<[u8]>) -> (TempDir, DataDir) {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("maps")).unwrap();
    fs::write(folder.path().join(file), contents).unwrap();
    let data_dir = DataDir::locate(Some(folder.path().into())).unwrap();
    (folder, data_dir)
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
