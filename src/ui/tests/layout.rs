//! Where things end up.

use glam::{UVec2, Vec2};
use ui::{Icon, Length, Paint, Picture, Style, anchor};

use crate::screen::{PANEL, RED, Screen, TEXT, extent};

#[test]
fn anchors_follow_the_screen_at_any_size_and_scale() {
    let mut screen = Screen::<()>::new();
    let root = screen.ui.root();
    let corner =
        screen.ui.add(root, Style::sized(100.0, 50.0).at(anchor::BOTTOM_RIGHT, -10.0, -20.0));
    let beside = Style::sized(20.0, 10.0).at(anchor::LEFT, -4.0, 0.0).by(anchor::RIGHT);
    let beside = screen.ui.add(corner, beside);
    for (width, height, scale) in [(1280, 720, 1.0), (3840, 2160, 3.0), (5120, 1440, 2.0)] {
        screen.ui.resize(UVec2::new(width, height), scale);
        screen.frame(&());
        let (right, bottom) = (width as f32 / scale, height as f32 / scale);
        let in_px = |rect: [f32; 4]| rect.map(|points| points * scale);
        assert_eq!(screen.rect(corner), in_px([right - 110.0, bottom - 70.0, 100.0, 50.0]));
        assert_eq!(screen.rect(beside), in_px([right - 134.0, bottom - 50.0, 20.0, 10.0]));
    }
}

#[test]
fn a_row_shares_what_is_left_and_a_column_fits_what_is_shown() {
    let mut screen = Screen::<()>::new();
    let (ui, top_left) = (&mut screen.ui, |style: Style| style.at(anchor::TOP_LEFT, 0.0, 0.0));
    let root = ui.root();
    let column = ui.add(root, top_left(Style::FIT.column(5.0).padded(2.0, 3.0)));
    let first = ui.add(column, top_left(Style::sized(40.0, 10.0)));
    let row = ui.add(column, Style::sized(110.0, 20.0).row(10.0));
    let cells = [Style::sized(30.0, 8.0), Style::FILL, Style::sized(Length::Fill, 4.0)];
    let cells = cells.map(|style| ui.add(row, style));
    screen.frame(&());
    assert_eq!(screen.rect(column), [0.0, 0.0, 114.0, 41.0]);
    let expected = [[2.0, 24.0, 30.0, 8.0], [42.0, 18.0, 30.0, 20.0], [82.0, 26.0, 30.0, 4.0]];
    assert_eq!(cells.map(|cell| screen.rect(cell)), expected);

    screen.ui.set_shown(first, false);
    screen.frame(&());
    assert_eq!(screen.rect(column), [0.0, 0.0, 114.0, 26.0]);
    assert_eq!(screen.rect(row), [2.0, 3.0, 110.0, 20.0]);
}

#[test]
fn a_clip_cuts_what_moves_out_of_it() {
    let mut screen = Screen::<()>::new();
    let root = screen.ui.root();
    let window = screen.ui.add(root, Style::sized(100.0, 100.0).clipping());
    let inside = screen.ui.add_painted(window, Style::sized(40.0, 40.0), PANEL);
    screen.ui.set_shift(inside, Vec2::new(50.0, 0.0));
    assert_eq!(extent(&screen.settled(&())), [Vec2::new(670.0, 340.0), Vec2::new(690.0, 380.0)]);
    screen.ui.set_shift(inside, Vec2::new(80.0, 0.0));
    assert_eq!(screen.settled(&()), []);
}

#[test]
fn a_nine_slice_keeps_its_corners_and_tiles_its_box() {
    let icon = Icon { side: 24, path: "M6 0H24V18L18 24H0V6Z" };
    for (width, height) in [(300.0, 80.0), (9.0, 200.0)] {
        let mut screen = Screen::<()>::new();
        screen.ui.resize(UVec2::new(2560, 1440), 2.0);
        let (root, paint) = (screen.ui.root(), Paint::NineSlice { icon, corner: 8.0, colour: RED });
        screen.ui.add_painted(root, Style::sized(width, height), paint);
        let sizes =
            Vec::from_iter(screen.settled(&()).iter().map(|it| it.bounds[1] - it.bounds[0]));
        assert_eq!(sizes[0], Vec2::new(width.min(16.0), 16.0));
        assert_eq!(sizes.iter().map(|size| size.x * size.y).sum::<f32>(), width * height * 4.0);
    }
}

#[test]
fn a_screen_of_no_size_draws_nothing_and_comes_back_as_it_was() {
    let mut screen = Screen::<()>::new();
    let root = screen.ui.root();
    screen.ui.add_text(root, Style::FIT.at(anchor::BOTTOM, 0.0, -9.0), TEXT, "still here");
    let before = screen.settled(&());
    for (size, scale) in [(UVec2::ZERO, 0.0), (UVec2::new(900, 0), f32::NAN), (UVec2::ONE, 0.0)] {
        screen.ui.resize(size, scale);
        assert_eq!(screen.frame(&()).draw_calls, size.min_element());
        screen.ui.resize(UVec2::new(1280, 720), 1.0);
        assert_eq!(screen.settled(&()), before);
    }
}

#[test]
fn numbers_that_are_not_numbers_and_ids_that_are_gone_change_nothing() {
    let mut screen = Screen::<()>::new();
    let root = screen.ui.root();
    let gone = screen.ui.add(root, Style::FIT);
    screen.ui.remove(gone);
    let panel = screen.ui.add_painted(root, Style::sized(9.0, 9.0), PANEL);
    let before = screen.settled(&());
    screen.ui.set_shift(panel, Vec2::NAN);
    screen.ui.set_turn(panel, f32::INFINITY);
    screen.ui.set_opacity(panel, f32::NAN);
    screen.ui.set_shown(gone, false);
    screen.ui.add_text(gone, Style::FIT, TEXT, "lost");
    assert_eq!(screen.frame(&()).bytes, 0);
    assert_eq!(screen.gpu.drawn(), before);
    assert_eq!(Picture::new(UVec2::splat(3), vec![[0; 4]; 8]), None);
}

#[test]
fn the_tree_is_at_most_64_deep() {
    for (depth, quads) in [(64, 1), (65, 0)] {
        let mut screen = Screen::<()>::new();
        let root = screen.ui.root();
        let last = (0..depth).fold(root, |parent, _| screen.ui.add(parent, Style::FILL));
        screen.ui.set_paint(last, PANEL);
        assert_eq!((screen.settled(&()).len(), screen.ui.element_count()), (quads, 65));
    }
}
