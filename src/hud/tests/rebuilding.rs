//! The HUD is a function of its model: however it got there, forwards, backwards or by a jump, it draws
//! what a new one would.

use std::sync::{Arc, LazyLock};

use glam::UVec2;
use hud::{Model, Player, Presence};
use proptest::{prelude::*, test_runner::RngSeed};
use sim::{Frame, Mode, TankId};

use crate::battle::{Screen, model, play};

static BATTLES: LazyLock<[Vec<Frame>; 4]> =
    LazyLock::new(|| Mode::ALL.map(|mode| play(mode, 18, 50.0)));

#[derive(Debug, Clone, Copy)]
enum Step {
    Play(isize),
    Jump(usize),
    AnotherMatch(usize),
    Watch(Option<u32>),
    Press(u8),
    Resize(u32),
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        12 => (-12..=12_isize).prop_map(Step::Play),
        2 => (0..220_usize).prop_map(Step::Jump),
        1 => (0..4_usize).prop_map(Step::AnotherMatch),
        2 => proptest::option::of(0..18_u32).prop_map(Step::Watch),
        4 => any::<u8>().prop_map(Step::Press),
        1 => (0..3_u32).prop_map(Step::Resize),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn the_cached_hud_equals_a_new_one(mut battle in 0..4_usize, mut at in 0..220_usize, steps in prop::collection::vec(step(), 1..25)) {
        let (mut screen, mut shape) = (Screen::new(), (UVec2::new(1280, 720), 1.0));
        let (mut cut, mut viewer, mut keys, mut last) = (0, Some(TankId(0)), 0, None);
        for step in steps {
            let mut walk = 0;
            match step {
                Step::Play(by) => walk = by,
                Step::Jump(to) => (at, cut) = (to, cut + 1),
                Step::AnotherMatch(other) => (battle, cut) = (other, cut + 1),
                Step::Watch(tank) => viewer = tank.map(TankId),
                Step::Press(pressed) => keys = pressed,
                Step::Resize(size) => shape = (UVec2::new(1280, 720) * size, size as f32),
            }
            screen.hud.resize(shape.0, shape.1);
            for _ in 0..walk.abs().max(1) {
                at = at.saturating_add_signed(walk.signum()).min(219);
                let is_down = |key: u8| keys >> (key * 2) & 3 == 3;
                let frame = Frame { cut, viewer, ..BATTLES[battle][at].clone() };
                let mut model = model(&frame);
                model.lens.is_sniping = is_down(0);
                let player = Player {
                    wants_scoreboard: is_down(1),
                    is_spectating: is_down(2),
                    presence: if is_down(3) { Presence::Hidden } else { Presence::Shown },
                    ..Player::default()
                };
                screen.frame(last.insert(Model { frame: Arc::new(frame), player, ..model }));
            }
        }
        let (mut model, mut fresh) = (last.unwrap(), Screen::new());
        model.player.presence = Presence::Shown;
        fresh.hud.resize(shape.0, shape.1);
        screen.settle(&model);
        fresh.settle(&model);
        prop_assert_eq!(screen.words(), fresh.words());
        let (cached, rebuilt) = (screen.drawn(), fresh.drawn());
        prop_assert_eq!(cached.len(), rebuilt.len());
        for (cached, rebuilt) in cached.iter().zip(&rebuilt) {
            prop_assert_eq!(cached, rebuilt);
        }
    }
}
