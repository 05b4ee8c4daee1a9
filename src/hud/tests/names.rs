//! Whatever the players are called, and whatever the screen, the HUD keeps its shape.

use glam::{UVec2, Vec2, Vec3};
use hud::{Model, Player};
use sim::{Frame, Mode, Remark, What};

use crate::battle::{Screen, happen, model, now, quiet};

const NAMES: [&str; 6] = [
    "WWWWWWWWWWWWWWWWWWWWWWWW",
    "",
    "قائد الدبابة الذي لا يقهر",
    "戦車兵の非常に長い名前です戦車兵の非常に長い名前",
    "🙂🔥👩‍👩‍👧‍👦🇬🇧💥🙂🔥💥🙂🔥💥🙂🔥💥",
    "﷽﷽﷽﷽﷽﷽﷽﷽﷽﷽﷽﷽﷽﷽﷽﷽﷽﷽﷽﷽﷽﷽﷽﷽",
];

/// With a name in every place that can show one.
fn crowded(mode: Mode, name: &str) -> Frame {
    let mut frame = quiet(mode, 64);
    frame.tanks.iter_mut().for_each(|tank| tank.name = name.into());
    let [viewer, enemy] = [0, 1].map(|index| frame.tanks[index].id);
    happen(&mut frame, Vec3::ZERO, What::Destroyed { victim: enemy, killer: viewer });
    happen(&mut frame, Vec3::ZERO, What::Destroyed { victim: viewer, killer: enemy });
    let (flight, velocity) = (frame.events[0].id, Vec3::X);
    happen(
        &mut frame,
        Vec3::ZERO,
        What::Ricocheted { flight, shooter: viewer, off: enemy, velocity },
    );
    frame.tanks[0].timers.destroyed = Some(now(&frame));
    let text = name.repeat(8).into();
    frame.chat = [Remark { tick: now(&frame), name: name.into(), text, is_spoken: true }].into();
    frame
}

#[test]
fn any_name_keeps_to_a_box_of_bounded_size() {
    for (name, mode) in NAMES.into_iter().zip([Mode::Tdm, Mode::Ffa].into_iter().cycle()) {
        let (mut model, mut screen) = (model(&crowded(mode, name)), Screen::new());
        for wants_scoreboard in [false, true] {
            model.player.wants_scoreboard = wants_scoreboard;
            screen.settle(&model);
            let texts = screen.hud.visible_texts();
            let named = texts.iter().filter(|(_, text)| *text == name);
            let boxes = Vec::from_iter(named.map(|&(id, _)| screen.hud.bounds(id).unwrap()));
            assert_eq!(boxes.len() >= 12, !name.is_empty(), "{name}");
            assert!(
                boxes.iter().all(|[min, max]| (*max - *min).cmple(Vec2::new(320.0, 30.0)).all()),
                "{name}"
            );
            // Only a marker may hang over the edge of the screen.
            let is_on_screen = |it: &ui::Drawn| {
                it.bounds[0].cmpge(Vec2::splat(-110.0)).all() && it.bounds[1].x <= 1390.0
            };
            assert!(screen.drawn().iter().all(is_on_screen), "{name}");
        }
    }
}

#[test]
fn all_64_rows_of_the_scoreboard_are_on_any_screen() {
    let player = Player { wants_scoreboard: true, ..Player::default() };
    for mode in [Mode::Ctf, Mode::Ffa] {
        let (frame, mut screen) = (quiet(mode, 64), Screen::new());
        for (width, height, scale) in
            [(1280, 720, 1.0), (3840, 2160, 3.0), (5120, 1440, 2.0), (640, 360, 0.5)]
        {
            screen.hud.resize(UVec2::new(width, height), scale);
            screen.settle(&Model { player, screen: screen.hud.size(), ..model(&frame) });
            frame.tanks.iter().for_each(|tank| screen.assert_says(&format!("|{}|", tank.name)));
            let size = UVec2::new(width, height).as_vec2();
            assert!(
                screen
                    .drawn()
                    .iter()
                    .all(|it| it.bounds[0].min_element() >= 0.0 && it.bounds[1].cmple(size).all())
            );
        }
    }
}

#[test]
fn a_window_of_no_size_is_survived() {
    let model = model(&crowded(Mode::Ctf, "Ada"));
    let mut screen = Screen::showing(&model);
    let before = screen.drawn();
    for size in [UVec2::ZERO, UVec2::ONE, UVec2::new(900, 2)] {
        screen.hud.resize(size, 0.0);
        screen.settle(&Model { screen: screen.hud.size(), ..model.clone() });
    }
    screen.hud.resize(UVec2::new(1280, 720), 1.0);
    screen.settle(&model);
    assert_eq!(screen.drawn(), before);
}
