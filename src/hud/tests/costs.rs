//! What the whole HUD's frames cost, in counts.

use std::sync::LazyLock;

use glam::{Quat, Vec3};
use hud::{Model, Player};
use sim::{Frame, Mode, Remark, What};
use ui::Stats;

use crate::battle::{Screen, happen, model, now, play, quiet};

/// Of 64 tanks, while the viewer is alive and kills are in the feed.
static THICK_OF_IT: LazyLock<Frame> = LazyLock::new(|| {
    let is_busy = |frame: &Frame| {
        let is_a_kill = |&(event, age_s): &(&sim::Event, f32)| {
            matches!(event.what, What::Destroyed { .. }) && age_s < 4.0
        };
        frame.viewer().unwrap().is_alive() && frame.aged_events().filter(is_a_kill).count() >= 3
    };
    let mut frame = play(Mode::Control, 64, 30.0).into_iter().find(is_busy).unwrap();
    frame.chat =
        [Remark { tick: now(&frame), name: "Bob".into(), text: "left!".into(), is_spoken: true }]
            .into();
    let (viewer, at) = (frame.viewer.unwrap(), Vec3::new(9.0, 0.0, 9.0));
    happen(&mut frame, at, What::Pinged { tank: viewer });
    frame
});

fn cost(screen: &mut Screen, model: &Model) -> (u64, Stats) {
    let mut stats = Stats::default();
    (allocation_counter::measure(|| stats = screen.frame(model)).count_total, stats)
}

#[test]
fn an_unchanged_frame_does_no_layout_builds_no_quad_uploads_no_byte_and_allocates_nothing() {
    for wants_scoreboard in [false, true] {
        let model = Model {
            player: Player { wants_scoreboard, ..Player::default() },
            ..model(&THICK_OF_IT)
        };
        let mut screen = Screen::showing(&model);
        assert!(screen.drawn().len() > 900);
        let (allocations, stats) = cost(&mut screen, &model);
        let only_asked = Stats {
            bindings: stats.bindings,
            ticks: stats.ticks,
            draw_calls: 1,
            ..Stats::default()
        };
        assert_eq!((allocations, stats), (0, only_asked));
    }
}

#[test]
fn one_changed_number_is_one_change_and_a_few_quads() {
    let mut frame = THICK_OF_IT.clone();
    frame.team_scores[0] = 41;
    frame.rules.score_limit = None;
    let mut screen = Screen::showing(&model(&frame));
    frame.team_scores[0] = 42;
    let (allocations, stats) = cost(&mut screen, &model(&frame));
    let expected =
        Stats { changes: 1, quads: 2, uploads: 1, bytes: 48, draw_calls: 1, ..Stats::default() };
    assert_eq!((allocations, Stats { bindings: 0, ticks: 0, ..stats }), (0, expected));
    screen.assert_says("|42|Blue|");
}

#[test]
fn markers_that_move_lay_out_nothing_and_build_no_quad() {
    let mut model = model(&THICK_OF_IT);
    let mut screen = Screen::showing(&model);
    screen.hud.set_tracing(true);
    // About the line of sight, so that each tank stays as far off, and as near to the aim.
    model.lens.rotation *= Quat::from_rotation_z(0.01);
    screen.frame(&model);
    let of_markers = Vec::from_iter(screen.hud.trace().iter().filter(|it| it.cause == "markers"));
    assert!(of_markers.len() >= 10, "{of_markers:?}");
    assert!(of_markers.iter().all(|it| it.change == ui::Change::Transform), "{of_markers:?}");
}

#[test]
fn the_scoreboard_is_built_on_first_use_over_several_frames_and_shapes_nothing() {
    let mut model = model(&THICK_OF_IT);
    let mut screen = Screen::showing(&model);
    let before = screen.hud.element_count();
    model.player.wants_scoreboard = true;
    let mut frames = vec![screen.frame(&model)];
    while !screen.hud.is_settled() {
        frames.push(screen.frame(&model));
    }
    assert!(screen.hud.element_count() > before + 64 * 9);
    assert!((4..=40).contains(&frames.len()), "{} frames", frames.len());
    assert!(frames.iter().all(|frame| frame.built <= 70 && frame.shaped == 0), "{frames:?}");

    for wants_scoreboard in [false, true] {
        model.player.wants_scoreboard = wants_scoreboard;
        let stats = screen.frame(&model);
        assert_eq!((stats.built, stats.quads, stats.deferred), (0, 0, 0));
    }
}

#[test]
fn a_newcomers_name_is_primed_before_a_kill_or_the_scoreboard_needs_it() {
    let mut frame = quiet(Mode::Tdm, 4);
    let mut newcomer = frame.tanks.pop().unwrap();
    let mut screen = Screen::showing(&model(&frame));
    newcomer.name = "Zoë Quixote".into();
    let (victim, killer) = (newcomer.id, frame.tanks[2].id);
    frame.tanks.push(newcomer);
    screen.settle(&model(&frame));

    happen(&mut frame, Vec3::ZERO, What::Destroyed { victim, killer });
    let mut model = model(&frame);
    assert_eq!(screen.frame(&model).shaped, 0);
    screen.assert_says(&format!("|{}|Zoë Quixote|", frame.tanks[2].name));
    model.player.wants_scoreboard = true;
    assert_eq!((0..9).map(|_| screen.frame(&model).shaped).sum::<u32>(), 0);
}
