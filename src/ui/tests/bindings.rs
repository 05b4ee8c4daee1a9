//! Lazy sources, panels built on first use, and pooled lists under a budget.

use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering::Relaxed},
};

use ui::Style;

use crate::screen::{Line, Screen, TEXT};

#[test]
fn a_source_is_read_once_a_frame_and_only_while_a_subscriber_is_visible() {
    let mut screen = Screen::<u32>::new();
    let (root, reads) = (screen.ui.root(), Arc::new(AtomicU32::new(0)));
    let counted = reads.clone();
    let source = screen.ui.source("number", move |&number| {
        counted.fetch_add(1, Relaxed);
        number
    });
    let panels = [0, 1].map(|_| {
        let panel = screen.ui.add(root, Style::FIT);
        let label = screen.ui.add_text(panel, Style::FIT, TEXT, "");
        screen.ui.subscribe(label, source, move |canvas, number| canvas.set_text(label, number));
        panel
    });
    assert_eq!((screen.frame(&1).changes, reads.load(Relaxed)), (2, 1));
    assert_eq!((screen.frame(&1).changes, reads.load(Relaxed)), (0, 2));

    screen.ui.set_shown(panels[0], false);
    assert_eq!((screen.frame(&2).changes, reads.load(Relaxed)), (1, 3));
    screen.ui.set_shown(panels[1], false);
    assert_eq!((screen.frame(&2).bindings, reads.load(Relaxed)), (0, 3));

    // It catches up with a change that it slept through.
    screen.ui.set_shown(panels[0], true);
    screen.frame(&2);
    assert_eq!(screen.texts(), ["2"]);
}

#[test]
fn a_panel_is_built_when_it_is_first_shown_and_is_right_in_that_frame() {
    let mut screen = Screen::<u32>::new();
    let root = screen.ui.root();
    let panel = screen.ui.add(root, Style::FIT);
    screen.ui.show_when(panel, "open", |&number| number > 5);
    screen.ui.build_on_first_use(panel, "panel", move |ui| {
        let label = ui.add_text(panel, Style::FIT, TEXT, "");
        ui.bind(label, "number", |&it| it, move |canvas, number| canvas.set_text(label, number));
    });
    let built = [1, 7, 1, 8].map(|number| (screen.frame(&number).built, screen.texts().concat()));
    assert_eq!(
        built,
        [(0, ""), (1, "7"), (0, ""), (0, "8")].map(|(count, text)| (count, text.to_owned()))
    );
}

#[test]
fn removing_an_element_ends_its_bindings() {
    let mut screen = Screen::<u32>::new();
    let (root, token) = (screen.ui.root(), Arc::new(()));
    for round in 0..3 {
        let (label, held) = (screen.ui.add_text(root, Style::FIT, TEXT, ""), token.clone());
        screen.ui.bind(
            label,
            "number",
            |&it| it,
            move |canvas, number| {
                canvas.set_text(label, format_args!("{number} of {}", Arc::strong_count(&held)));
            },
        );
        assert_eq!(screen.frame(&round).bindings, 1);
        assert_eq!(screen.texts(), [format!("{round} of 2")]);
        screen.ui.remove(label);
        assert_eq!((screen.frame(&round).bindings, screen.ui.element_count()), (0, 1));
    }
}

fn listing(style: Style) -> Screen<Vec<(u32, u32)>> {
    let mut screen = Screen::<Vec<(u32, u32)>>::new();
    let root = screen.ui.root();
    let list = screen.ui.add(root, style);
    screen.ui.list(list, "lines", |lines, items| items.extend(lines), Line::build);
    screen.ui.prime(TEXT, "0123456789: ");
    screen.settled(&Vec::new());
    screen
}

#[test]
fn a_burst_of_rows_is_spread_over_frames_and_their_elements_are_used_again() {
    let mut screen = listing(Style::FIT.column(0.0));
    screen.ui.set_budget(100);
    let lines = |from: u32| Vec::from_iter((from..from + 64).map(|key| (key, 7)));
    let mut frames = vec![screen.frame(&lines(0))];
    while !screen.ui.is_settled() {
        frames.push(screen.frame(&lines(0)));
    }
    assert!(frames.len() > 5 && frames.iter().all(|frame| frame.built <= 10), "{frames:?}");
    assert_eq!(screen.texts().len(), 64);

    let elements = screen.ui.element_count();
    screen.settled(&lines(500));
    assert_eq!((screen.texts()[63], screen.ui.element_count()), ("563: 7", elements));
}

#[test]
fn rows_that_change_places_keep_their_quads() {
    let mut screen = listing(Style::FIT.column(0.0));
    screen.settled(&vec![(1, 10), (2, 20), (3, 30)]);
    let stats = screen.frame(&vec![(3, 30), (1, 10), (2, 20)]);
    assert_eq!((stats.quads, stats.transforms), (0, 3));
    assert_eq!(screen.texts(), ["3: 30", "1: 10", "2: 20"]);
}

#[test]
fn with_no_budget_a_column_still_gets_there_and_markers_never_lag() {
    let lines = |number: u32| Vec::from_iter((0..9).map(|key| (key, number)));
    for (style, frames) in [(Style::FIT.column(0.0), 9), (Style::FILL, 1)] {
        let mut screen = listing(style);
        screen.settled(&lines(1));
        screen.ui.set_budget(0);
        let changes = (0..frames).map(|_| screen.frame(&lines(2)).changes);
        assert_eq!(Vec::from_iter(changes), vec![9 / frames; frames as usize]);
        assert!(screen.texts().iter().all(|text| text.ends_with('2')));
    }
}

#[test]
fn two_items_of_one_key_leave_no_row_behind() {
    let mut screen = listing(Style::FIT.column(0.0));
    screen.settled(&vec![(1, 10), (1, 20)]);
    screen.settled(&vec![(2, 30)]);
    assert_eq!(screen.texts(), ["2: 30"]);
}

#[test]
fn a_paced_list_is_read_only_when_it_is_due_or_has_rows_waiting() {
    let mut screen = Screen::<u32>::new();
    let root = screen.ui.root();
    let list = screen.ui.add(root, Style::FIT.column(0.0));
    let read = |&time: &u32, items: &mut Vec<_>| items.extend([(0, time), (1, time)]);
    screen.ui.paced_list(list, "lines", |time| time % 5 == 0, read, Line::build);
    screen.ui.set_budget(0);
    let reads = [1, 1, 2, 3, 5, 5, 6].map(|time| screen.frame(&time).bindings);
    assert_eq!((reads, screen.texts()), ([1, 1, 0, 0, 1, 1, 0], vec!["0: 5", "1: 5"]));
    screen.settled(&7);
    assert_eq!(screen.texts(), ["0: 7", "1: 7"]);
}
