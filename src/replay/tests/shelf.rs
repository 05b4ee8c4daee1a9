//! The replays folder: nothing in it is overwritten, and only what is automatic is pruned.

use std::{
    collections::BTreeSet,
    fs,
    io::Write,
    path::PathBuf,
    thread,
    time::{Duration, SystemTime},
};

use replay::{Notes, Shelf, ShelfError};
use tempfile::TempDir;

fn shelf() -> (TempDir, Shelf) {
    let folder = tempfile::tempdir().unwrap();
    let shelf = Shelf::new(folder.path().join("not yet").join("replays"));
    (folder, shelf)
}

/// A kilobyte, made on a day of 1970.
fn recording(shelf: &Shelf, day: u64) -> (PathBuf, fs::File) {
    let (path, mut file) = shelf.create("Quarry").unwrap();
    file.write_all(&[0; 1000]).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(day * 86_400)).unwrap();
    (path, file)
}

#[test]
fn names_are_safe_on_windows_whatever_the_players_are_called() {
    let (_folder, shelf) = shelf();
    let long = "戦".repeat(300);
    for title in [
        "../../x",
        "a:b*c?\"<>|\\",
        "CON",
        "nul.txt",
        "com1 .x",
        "LPT²",
        "end. .",
        "",
        ".",
        "a\n\0b",
        "\u{202e}exe",
        &long,
    ] {
        let (path, _) = shelf.create(title).unwrap();
        assert_eq!(path.parent(), Some(shelf.folder()));
        let name = path.file_name().unwrap().to_str().unwrap();
        let first = name.split('.').next().unwrap().trim().to_uppercase();
        assert!(!["", "CON", "NUL", "COM1", "LPT²"].contains(&&*first), "{name}");
        assert!(!name.contains(|it: char| it.is_control() || "<>:\"/\\|?*\u{202e}".contains(it)));
        assert!(name.len() < 200);
        shelf.set_favourite(&path, true).unwrap();
    }
    assert_eq!(replay::safe_name("Zoë 戦車"), "Zoë 戦車");
}

#[test]
fn recordings_that_start_together_never_share_a_file() {
    let (_folder, shelf) = shelf();
    let paths: BTreeSet<PathBuf> = thread::scope(|scope| {
        let create = || [(); 10].map(|()| recording(&shelf, 1).0);
        [(); 4]
            .map(|()| scope.spawn(create))
            .into_iter()
            .flat_map(|it| it.join().unwrap())
            .collect()
    });
    assert_eq!(paths.len(), 40);
}

#[test]
fn a_folder_that_cannot_be_made_is_an_error() {
    let (folder, shelf) = shelf();
    fs::write(folder.path().join("not yet"), "a file").unwrap();
    assert!(shelf.create("Quarry").is_err());
}

#[test]
fn pruning_takes_the_oldest_and_nothing_that_anyone_cared_for() {
    let (_folder, shelf) = shelf();
    assert_eq!(shelf.prune(0).unwrap(), [] as [PathBuf; 0]);
    let [favourite, renamed, added_to, bookmarked, old, middling, new, newest] =
        [1, 2, 3, 4, 6, 7, 8, 9].map(|day| recording(&shelf, day).0);
    let (under_way, _open) = recording(&shelf, 5);
    shelf.set_favourite(&favourite, true).unwrap();
    let renamed = shelf.rename(&renamed, "My best").unwrap();
    let by_hand = added_to.to_str().unwrap().replace("Quarry", "Quarry, a classic");
    fs::rename(added_to, &by_hand).unwrap();
    let mut notes = Notes::of(&bookmarked, 0.0).unwrap();
    notes.toggle_bookmark(1.0);
    notes.save().unwrap();
    let (_other_folder, friends) = self::shelf();
    let gift = recording(&friends, 0).0;
    let copied = shelf.folder().join(gift.file_name().unwrap());
    fs::rename(gift, &copied).unwrap();

    assert_eq!(shelf.prune(5000).unwrap(), [] as [PathBuf; 0]);
    assert_eq!(shelf.prune(3500).unwrap(), [old, middling]);
    assert_eq!(shelf.prune(0).unwrap(), [new]);
    for kept in [favourite, renamed, by_hand.into(), bookmarked, copied, under_way, newest] {
        assert!(kept.exists(), "{}", kept.display());
    }
}

#[test]
fn notes_follow_a_rename_and_go_with_a_delete() {
    let (_folder, shelf) = shelf();
    let path = recording(&shelf, 1).0;
    shelf.set_favourite(&path, true).unwrap();
    let path = shelf.rename(&path, " final v1.2.HDREPLAY ").unwrap();
    let path = shelf.rename(&path, "Final v1.2").unwrap();
    assert_eq!(path.file_name().unwrap(), "Final v1.2.hdreplay");
    assert!(Notes::of(&path, 0.0).unwrap().is_favourite);
    shelf.delete(&path).unwrap();
    assert_eq!(fs::read_dir(shelf.folder()).unwrap().count(), 0);
}

#[test]
fn a_rename_that_would_lose_something_is_refused() {
    let (_folder, shelf) = shelf();
    let [other, path] = [1, 2].map(|day| recording(&shelf, day).0);
    shelf.rename(&other, "Taken").unwrap();
    for (name, cause) in [
        ("Taken", "already"),
        ("tAKEN", "already"),
        (" ", "empty"),
        ("../up", "cannot contain /"),
        ("what?", "cannot contain ?"),
        ("aux", "Windows"),
        (".hidden", "dot"),
        (&"a".repeat(161), "160 bytes"),
    ] {
        let error = shelf.rename(&path, name).unwrap_err().to_string();
        assert!(error.contains(cause) && path.exists(), "{error}");
    }
    shelf.rename(&path, &"a".repeat(160)).unwrap();
    let (under_way, _open) = recording(&shelf, 3);
    assert!(shelf.rename(&under_way, "Soon").is_err() && shelf.delete(&under_way).is_err());
}

#[test]
fn notes_that_cannot_be_read_are_not_written_over() {
    let (_folder, shelf) = shelf();
    let path = recording(&shelf, 1).0;
    fs::write(Notes::file_beside(&path), "(paths: [oops").unwrap();
    assert!(matches!(shelf.set_favourite(&path, true), Err(ShelfError::Notes(_))));
    assert_eq!(fs::read_to_string(Notes::file_beside(&path)).unwrap(), "(paths: [oops");
}
