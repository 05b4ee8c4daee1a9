//! Any text keeps to its box, and the atlas keeps up with any text.

use glam::{UVec2, Vec2};
use ui::{Drawn, FontError, Fonts, Length, Limits, Style, TextStyle};

use crate::screen::{Screen, TEXT, extent, fonts};

fn shown(fonts: Fonts, style: Style, text: &str) -> Vec<Drawn> {
    let mut screen = Screen::<()>::with(fonts, Limits::default());
    let root = screen.ui.root();
    screen.ui.add_text(root, style, TEXT, text);
    screen.settled(&())
}

fn size(drawn: &Drawn) -> Vec2 {
    drawn.bounds[1] - drawn.bounds[0]
}

#[test]
fn any_name_keeps_to_its_box() {
    let names = [
        "W".repeat(300),
        "שלום עולם, זהו שם ארוך מאוד מאוד".into(),
        "قائد الدبابة الذي لا يقهر أبدا abc 123".into(),
        "戦車兵の非常に長い名前です 전차병".into(),
        "🙂🔥👩‍👩‍👧‍👦🇬🇧💥🙂🔥💥🙂🔥💥".into(),
        format!("Z{}algo", "\u{301}\u{316}".repeat(40)),
        "two\nlines\tand\u{2028}a \u{202e}reversal".into(),
        "x".repeat(100_000),
    ];
    let mut screen = Screen::<()>::new();
    let root = screen.ui.root();
    let label = screen.ui.add_text(root, Style::sized(100.0, 18.0), TEXT.haloed(), "");
    assert_eq!(screen.settled(&()), []);
    for (name, style) in
        names.iter().flat_map(|it| [(it, TEXT.haloed()), (it, TEXT.to_the_right())])
    {
        screen.ui.set_text_style(label, style);
        screen.ui.set_text(label, name);
        let drawn = screen.settled(&());
        let ([min, max], [left, top, width, height]) = (extent(&drawn), screen.rect(label));
        assert!(drawn.len() >= 4, "{name}");
        assert!(min.x >= left - 4.0 && max.x <= left + width + 4.0, "{name}: {min} {max}");
        assert!(min.y >= top - 5.0 && max.y <= top + height + 5.0, "{name}: {min} {max}");
    }
}

#[test]
fn the_ellipsis_is_where_the_text_ends_in_either_direction() {
    let dots = size(&shown(fonts(), Style::FIT, "…")[0]).y;
    for (text, is_at_the_right) in [("HHHHHHHHHHHHHHHHHH", true), ("שששששששששששששששששששש", false)]
    {
        let drawn = shown(fonts(), Style::sized(80.0, 18.0), text);
        let (last, letters) = drawn.split_last().unwrap();
        assert_eq!(size(last).y, dots);
        assert!(letters.iter().all(|it| (it.bounds[0].x < last.bounds[0].x) == is_at_the_right));
    }
}

/// `./x test` installs a font for each of these.
#[test]
#[cfg(target_os = "linux")]
fn what_the_bundled_font_lacks_comes_from_the_system() {
    for pair in ["戦車", "שם", "大ω", "🙂🔥"] {
        let drawn = shown(fonts(), Style::FIT, pair);
        assert_eq!(drawn.len(), 2, "{pair}");
        assert_ne!(drawn, shown(fonts().without_fallback(), Style::FIT, pair), "{pair}");
    }
}

#[test]
fn a_frame_never_waits_for_a_system_font() {
    let mut screen = Screen::<()>::new();
    let root = screen.ui.root();
    screen.ui.poll(root, "joining", move |ui, ()| {
        if ui.element_count() == 1 {
            ui.add_text(root, Style::FIT, TEXT, "戦車");
        }
    });
    assert_eq!((screen.frame(&()).quads, screen.ui.is_settled()), (0, false));
    assert_eq!(screen.settled(&()).len(), 2);
}

#[test]
fn wrapped_text_grows_down_and_not_across() {
    let mut screen = Screen::<()>::new();
    let root = screen.ui.root();
    let text = format!("some words, and {}", "one".repeat(40));
    let label =
        screen.ui.add_text(root, Style::sized(Length::Fit, Length::Fit), TEXT.wrapped(150.0), text);
    screen.frame(&());
    let [_, _, width, height] = screen.rect(label);
    assert!(width <= 150.0 && height >= 18.0 * 6.0, "{width} by {height}");
}

#[test]
fn primed_text_needs_no_shaping_and_no_new_glyph_even_after_a_change_of_scale() {
    let mut screen = Screen::<&str>::new();
    let root = screen.ui.root();
    let label = screen.ui.add_text(root, Style::sized(200.0, 20.0), TEXT, "");
    screen.ui.bind(label, "name", |&it| it, move |canvas, name| canvas.set_text(label, name));
    screen.ui.prime(TEXT, "Quixote 7");
    for scale in [1.0, 2.0] {
        screen.ui.resize(UVec2::new(2560, 1440), scale);
        screen.settled(&"a placeholder");
        let stats = screen.frame(&"Quixote 7");
        assert_eq!((stats.shaped, stats.quads, stats.uploads), (0, 8, 1));
    }
}

#[test]
fn text_ends_after_4096_characters_whether_it_is_primed_or_shown() {
    for text in [4096, 4097].map(|count| "x".repeat(count)) {
        let mut screen = Screen::<()>::new();
        screen.ui.prime(TEXT, &text);
        screen.settled(&());
        let root = screen.ui.root();
        screen.ui.add_text(root, Style::FIT, TEXT, text);
        let stats = screen.frame(&());
        assert_eq!((stats.shaped, stats.quads), (0, 4096));
    }
}

#[test]
fn text_grows_no_larger_than_512_pixels() {
    let [smaller, largest, larger] = [500.0, 512.0, 520.0].map(|points| {
        let mut screen = Screen::<()>::new();
        let root = screen.ui.root();
        screen.ui.add_text(root, Style::FIT, TextStyle::new(0, points), "H");
        size(&screen.settled(&())[0])
    });
    assert!(smaller.y < largest.y && largest == larger);
}

#[test]
fn a_full_atlas_recovers() {
    let small = Limits { atlas: UVec2::splat(128), ..Limits::default() };
    let mut screens = [small, Limits::default()].map(|limits| {
        let mut screen = Screen::<String>::with(fonts(), limits);
        let root = screen.ui.root();
        screen.ui.add_text(root, Style::FIT, TEXT, "stays");
        let label = screen.ui.add_text(root, Style::FIT, TEXT.haloed(), "");
        screen.ui.bind(label, "text", String::clone, move |canvas, it| canvas.set_text(label, it));
        screen
    });
    let letters = Vec::from_iter(('A'..='z').chain('А'..='я'));
    let mut recoveries = 0;
    for word in letters.chunks(6).map(String::from_iter) {
        let [small, large] = screens.each_mut().map(|screen| screen.frame(&word));
        recoveries += small.recoveries;
        assert_eq!(large.recoveries, 0);
        assert_eq!(screens[0].gpu.drawn(), screens[1].gpu.drawn(), "{word}");
    }
    assert!(recoveries >= 2);

    // With more on screen than it can hold at all, it does not try on every frame.
    let everything = String::from_iter(&letters);
    assert_eq!((0..20).map(|_| screens[0].frame(&everything).recoveries).sum::<u32>(), 1);
    for _ in 0..200 {
        screens.iter_mut().for_each(|screen| _ = screen.frame(&"calm".into()));
    }
    assert_eq!(screens[0].gpu.drawn(), screens[1].gpu.drawn());
}

#[test]
fn a_file_that_is_no_font_is_refused() {
    assert_eq!(Fonts::new([b"not a font".to_vec()]).err(), Some(FontError::Unreadable(0)));
    let cut_short = &include_bytes!("../../../assets/fonts/Inter-Medium.otf")[..100];
    assert_eq!(Fonts::new([cut_short]).err(), Some(FontError::Unreadable(0)));
    assert_eq!(Fonts::new(Vec::<Vec<u8>>::new()).err(), Some(FontError::Empty));
}

#[test]
fn a_system_font_is_lent_only_for_letters_that_the_bundled_ones_lack() {
    assert!(fonts().borrowed_for("Zoë Ωж").is_empty());
    assert!(fonts().without_fallback().borrowed_for("戦車").is_empty());
    let lent = fonts().borrowed_for("戦a車");
    let [(file, index)] = &lent[..] else { panic!("{} fonts", lent.len()) };
    let font = swash::FontRef::from_index(file, *index as usize).unwrap();
    assert_ne!(font.charmap().map('戦'), 0);
}
