//! What a frame costs, in counts.

use glam::{UVec2, Vec2};
use ui::{Change, Colour, Length, Limits, Paint, Picture, Placement, Quad, Stats, Style, anchor};

use crate::screen::{PANEL, Screen, TEXT, fonts};

#[derive(Clone, Copy, Default)]
struct Model {
    boxed: u32,
    fitted: u32,
    marker: Vec2,
}

const START: Model = Model { boxed: 123, fitted: 45, marker: Vec2::ZERO };

/// Three things that change, with static elements before them, beside them and after them.
fn crowded(statics: usize) -> Screen<Model> {
    let mut screen = Screen::<Model>::new();
    let ui = &mut screen.ui;
    let root = ui.root();
    let clutter = |ui: &mut ui::Canvas| {
        for index in 0..statics / 4 {
            let panel =
                ui.add_painted(root, Style::FIT.at(anchor::TOP_LEFT, index as f32, 9.0), PANEL);
            ui.add_text(panel, Style::FIT, TEXT, "static");
        }
    };
    clutter(ui);
    let boxed = ui.add_text(root, Style::sized(90.0, 20.0), TEXT, "");
    ui.bind(boxed, "boxed", |it| it.boxed, move |canvas, it| canvas.set_text(boxed, it));
    let panel = ui.add_painted(root, Style::sized(300.0, 40.0).row(4.0), PANEL);
    let fitted = ui.add_text(panel, Style::FIT, TEXT, "");
    ui.add_text(panel, Style::sized(Length::Fit, 20.0), TEXT, "points");
    ui.bind(fitted, "fitted", |it| it.fitted, move |canvas, it| canvas.set_text(fitted, it));
    let marker = ui.add(root, Style::FIT.column(2.0).moving());
    for line in ["a name", "and more"] {
        ui.add_text(marker, Style::FIT, TEXT.haloed(), line);
    }
    ui.bind(marker, "marker", |it| it.marker, move |canvas, &at| canvas.set_shift(marker, at));
    ui.prime(TEXT, "0123456789");
    clutter(ui);
    screen.settled(&START);
    screen
}

const IDLE: Stats = Stats {
    bindings: 3,
    changes: 0,
    events: 0,
    ticks: 0,
    built: 0,
    layouts: 0,
    transforms: 0,
    quads: 0,
    shaped: 0,
    deferred: 0,
    recoveries: 0,
    uploads: 0,
    bytes: 0,
    draw_calls: 1,
};

fn allocations(screen: &mut Screen<Model>, model: &Model) -> (u64, Stats) {
    let mut stats = Stats::default();
    (allocation_counter::measure(|| stats = screen.frame(model)).count_total, stats)
}

#[test]
fn an_unchanged_frame_does_nothing_and_allocates_nothing() {
    assert_eq!(allocations(&mut crowded(100), &START), (0, IDLE));
}

#[test]
fn a_number_in_a_box_costs_its_own_quads_and_uploads_the_digit_that_changed() {
    let bytes = size_of::<Quad>() as u32;
    let expected = Stats { changes: 1, quads: 3, uploads: 1, bytes, ..IDLE };
    assert_eq!(allocations(&mut crowded(100), &Model { boxed: 124, ..START }), (0, expected));
}

#[test]
fn a_number_that_sizes_its_element_lays_out_only_when_it_gains_a_digit() {
    let mut screen = crowded(100);
    assert_eq!(screen.frame(&Model { fitted: 11, ..START }).layouts, 0);

    screen.ui.set_tracing(true);
    let stats = screen.frame(&Model { fitted: 111, ..START });
    // It is measured, and it and its neighbour are placed. The neighbour keeps its quads.
    assert_eq!((stats.layouts, stats.transforms, stats.quads, stats.shaped), (3, 2, 3, 0));
    assert!(screen.ui.trace().iter().all(|it| it.cause == "fitted"));
    let laid_out = screen.ui.trace().iter().filter(|it| it.change == Change::Layout);
    assert!(laid_out.map(|it| screen.rect(it.element)[2]).all(|width| width <= 300.0));
}

#[test]
fn a_marker_that_moves_is_one_placement() {
    let (mut screen, bytes) = (crowded(100), size_of::<Placement>() as u32);
    let expected = Stats { changes: 1, transforms: 1, uploads: 1, bytes, ..IDLE };
    let moved = |x: f32| Model { marker: Vec2::new(x, 30.0), ..START };
    assert_eq!(allocations(&mut screen, &moved(200.0)), (0, expected));
    // Within its pixel, not even that.
    assert_eq!(screen.frame(&moved(200.2)), Stats { changes: 1, ..IDLE });
}

#[test]
fn ten_times_the_static_elements_leaves_the_cost_of_each_change_the_same() {
    let changes = [
        Model { boxed: 987, ..START },
        Model { fitted: 4567, ..START },
        Model { marker: Vec2::splat(50.0), ..START },
    ];
    let [few, many] = [400, 4000].map(|statics| {
        let mut screen = crowded(statics);
        assert!(screen.ui.element_count() > statics);
        changes.map(|model| (screen.frame(&model), screen.frame(&START)))
    });
    assert_eq!(few, many);
}

#[test]
fn text_that_outgrows_its_quads_disturbs_only_its_neighbours() {
    let mut screen = crowded(4000);
    let stats = screen.frame(&Model { boxed: 1_234_567_890, ..START });
    assert_eq!((stats.layouts, stats.quads), (0, 10));
    assert!(stats.bytes < 4096, "{stats:?}");
}

#[test]
fn with_caching_off_the_same_picture_costs_everything() {
    let mut screen = crowded(100);
    let cached = screen.gpu.drawn();
    screen.ui.set_caching(false);
    let stats = screen.frame(&START);
    assert_eq!(screen.gpu.drawn(), cached);
    assert_eq!((stats.changes, stats.quads as usize), (3, cached.len()));
    assert!(stats.layouts as usize > screen.ui.element_count());
    assert!(stats.bytes as usize > cached.len() * size_of::<Quad>());
    screen.ui.set_caching(true);
    assert_eq!(screen.frame(&START), IDLE);
}

#[test]
fn a_picture_that_is_replaced_leaves_nothing_behind() {
    let limits = Limits { atlas: UVec2::splat(256), ..Limits::default() };
    let mut screen = Screen::<()>::with(fonts(), limits);
    let root = screen.ui.root();
    let map = screen.ui.add(root, Style::sized(128.0, 128.0));
    let mut show_another = || {
        let picture = Picture::new(UVec2::splat(256), vec![[9; 4]; 256 * 256]).unwrap();
        screen.ui.set_paint(map, Paint::Picture { picture, tint: Colour::WHITE });
        assert_eq!(screen.settled(&()).len(), 1);
    };
    show_another();
    let kept = allocation_counter::measure(|| (0..20).for_each(|_| show_another()));
    assert!(kept.bytes_current < 128 * 128 * 4, "{kept:?}");
}
