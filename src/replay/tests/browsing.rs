//! The rows of the browser.

use std::{fs, io::Write};

use replay::{MatchResult, Query, Row, Shelf, SortBy};
use sim::Mode;

use crate::skirmish::{QUARRY, STREET_FIGHT, TANKS, recorded, stage};

fn names(rows: &[Row], query: Query) -> Vec<&str> {
    let shown = query.select(rows, |row| format!("day{}", row.date));
    shown.into_iter().map(|index| &*rows[index].name).collect()
}

#[test]
fn every_file_is_a_row_that_can_be_found_and_sorted() {
    let folder = tempfile::tempdir().unwrap();
    let (shelf, quarry) = (Shelf::new(folder.path()), stage(QUARRY, TANKS));
    let (automatic, mut file) = shelf.create("automatic").unwrap();
    file.write_all(&recorded(&quarry, &quarry, Mode::Ffa, 2, 2.0)).unwrap();
    let write = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    write("Whole.HDREPLAY", &STREET_FIGHT);
    write("half.hdreplay", &STREET_FIGHT[..STREET_FIGHT.len() / 2]);
    write("empty.hdreplay", b"");
    write("photo.hdreplay", b"\x89PNG\r\n\x1a\n and so on");
    write("unrelated.txt", b"");
    shelf.set_favourite(&folder.path().join("half.hdreplay"), true).unwrap();

    let rows = shelf.list().unwrap();
    let row = |name: &str| rows.iter().find(|row| row.name == name).unwrap();
    assert_eq!((&row("automatic").path, row("automatic").may_be_pruned), (&automatic, true));
    let [whole, half] = ["Whole", "half"].map(|name| row(name).summary.as_ref().unwrap());
    assert!(whole.is_complete && whole.score.unwrap().damage > 0 && !row("Whole").may_be_pruned);
    assert!([MatchResult::Victory, MatchResult::Defeat].contains(&whole.result));
    assert_eq!((half.is_complete, &half.result), (false, &MatchResult::Unfinished));
    assert!(row("empty").summary.as_ref().unwrap_err().starts_with("It is empty"));
    assert!(row("photo").summary.as_ref().unwrap_err().contains("another kind of file"));

    let sorted =
        |sort_by, is_reversed| names(&rows, Query { sort_by, is_reversed, ..Query::default() });
    assert_eq!(sorted(SortBy::Name, false), ["automatic", "empty", "half", "photo", "Whole"]);
    assert_eq!(sorted(SortBy::Length, false)[..3], ["Whole", "half", "automatic"]);
    assert_eq!(sorted(SortBy::Score, false)[..3], ["Whole", "half", "automatic"]);
    assert_eq!(sorted(SortBy::Date, true)[0], "automatic");
    let found = |search: &str| names(&rows, Query { search: search.into(), ..Query::default() });
    assert_eq!(found(" VILLAGE  unfinished"), ["half"]);
    assert_eq!(found("draw ffa tank day1000002"), ["automatic"]);
    assert_eq!(names(&rows, Query { only_favourites: true, ..Query::default() }), ["half"]);
}

#[test]
fn a_file_is_read_again_only_when_it_has_changed() {
    let folder = tempfile::tempdir().unwrap();
    let (shelf, path) = (Shelf::new(folder.path()), folder.path().join("a.hdreplay"));
    fs::write(&path, &*STREET_FIGHT).unwrap();
    let (rows, written) = (shelf.list().unwrap(), path.metadata().unwrap().modified().unwrap());
    fs::write(folder.path().join(".summaries"), "rot").unwrap();
    assert_eq!(shelf.list().unwrap(), rows);

    // With its size and its time as they were, only opening it would show that it is all zeros.
    let file = fs::File::create(&path).unwrap();
    file.set_len(STREET_FIGHT.len() as u64).and_then(|()| file.set_modified(written)).unwrap();
    assert_eq!(shelf.list().unwrap(), rows);
    file.set_len(0).unwrap();
    assert!(shelf.list().unwrap()[0].summary.is_err());
}
