//! The controls of the menus.

use std::collections::VecDeque;

use bevy::{input::keyboard::KeyboardInput, prelude::*};

const STICK_THRESHOLD: f32 = 0.6;
const FIRST_REPEAT_S: f32 = 0.4;
const REPEAT_S: f32 = 0.08;
/// A held key repeats faster than a slow machine draws, and must not run on after its release.
const MOST_WAITING: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Nav {
    Up,
    Down,
    Left,
    Right,
    Confirm,
    Back,
    /// Opens the menu from a battle, and otherwise goes back.
    Menu,
}

/// One step a frame, in order, so that quick presses on a slow machine all count.
#[derive(Resource, Debug, Default)]
pub(crate) struct Navigation {
    pub step: Option<Nav>,
    /// Set by a menu on each frame that it is drawn.
    pub menu_is_open: bool,
    /// What was already held for driving must not repeat into a menu that opens.
    held_since_menu_opened: bool,
    waiting: VecDeque<Nav>,
    /// The direction held on a gamepad, and the time until it repeats.
    leaning: Option<(Nav, f32)>,
}

impl Navigation {
    /// Drops the steps that are still waiting.
    pub(crate) fn forget_steps(&mut self) {
        self.waiting.clear();
    }
}

fn meaning(key: KeyCode) -> Option<Nav> {
    Some(match key {
        KeyCode::ArrowUp => Nav::Up,
        KeyCode::ArrowDown => Nav::Down,
        KeyCode::ArrowLeft => Nav::Left,
        KeyCode::ArrowRight => Nav::Right,
        KeyCode::Enter | KeyCode::NumpadEnter => Nav::Confirm,
        KeyCode::Escape => Nav::Menu,
        _ => return None,
    })
}

fn direction(pad: &Gamepad) -> Option<Nav> {
    let lean = pad.dpad() + pad.left_stick();
    [(lean.y, Nav::Up), (-lean.y, Nav::Down), (-lean.x, Nav::Left), (lean.x, Nav::Right)]
        .into_iter()
        .find_map(|(amount, nav)| (amount > STICK_THRESHOLD).then_some(nav))
}

pub(super) fn read(
    mut keys: MessageReader<KeyboardInput>,
    pads: Query<&Gamepad>,
    time: Res<Time>,
    mut navigation: ResMut<Navigation>,
) {
    let Navigation { step, menu_is_open, held_since_menu_opened: repeats, waiting, leaning } =
        &mut *navigation;
    let menu_is_open = std::mem::take(menu_is_open);
    *repeats &= menu_is_open;
    for key in keys.read().filter(|key| key.state.is_pressed()) {
        let Some(nav) = meaning(key.key_code) else { continue };
        if !key.repeat {
            *repeats = menu_is_open;
            waiting.push_back(nav);
        } else if *repeats && waiting.is_empty() && !matches!(nav, Nav::Confirm | Nav::Menu) {
            waiting.push_back(nav);
        }
    }
    for (button, nav) in [
        (GamepadButton::South, Nav::Confirm),
        (GamepadButton::East, Nav::Back),
        (GamepadButton::Start, Nav::Menu),
    ] {
        waiting.extend(pads.iter().any(|pad| pad.just_pressed(button)).then_some(nav));
    }
    *leaning = pads.iter().find_map(direction).map(|nav| {
        let wait_s = match leaning.filter(|&(held, _)| held == nav) {
            Some((_, left_s)) if left_s > 0.0 || !*repeats => {
                return (nav, left_s - time.delta_secs());
            }
            Some(_) => REPEAT_S,
            None => FIRST_REPEAT_S,
        };
        *repeats = menu_is_open;
        waiting.push_back(nav);
        (nav, wait_s)
    });
    waiting.truncate(MOST_WAITING);
    *step = waiting.pop_front();
}
