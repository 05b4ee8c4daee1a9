//! Typing with a gamepad, into whichever field has the keyboard.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, LayerId, Rect, vec2};

use super::rows::Menu;
use crate::{
    input::{Actions, Nav},
    kit::{ACCENT, INK, PAPER, Pen, Type},
};

const LETTERS: [[&str; 4]; 2] = [
    ["1234567890", "qwertyuiop", "asdfghjkl:", "zxcvbnm.- "],
    ["!?@#&*+/()", "QWERTYUIOP", "ASDFGHJKL'", "ZXCVBNM,_ "],
];
const SIZE: IVec2 = IVec2::new(10, 4);
const PITCH: f32 = 44.0;

#[derive(Resource, Default)]
pub(super) struct Keypad {
    is_open: bool,
    is_shifted: bool,
    at: IVec2,
}

/// Runs before the pages, and keeps the steps from them while it is open.
pub(super) fn show(
    mut menu: Menu,
    mut keypad: ResMut<Keypad>,
    mut actions: ResMut<Actions>,
) -> Result {
    let pen = menu.pen()?;
    let context = pen.painter.ctx().clone();
    actions.is_typing = context.egui_wants_keyboard_input();
    let pressed = |name: &str| actions.pressed.iter().any(|button| button.name() == name);
    keypad.is_open = actions.is_on_gamepad && actions.is_typing && keypad.is_open != pressed("Y");
    if !keypad.is_open {
        return Ok(());
    }
    keypad.is_shifted ^= pressed("LB");
    let letters = LETTERS[usize::from(keypad.is_shifted)];
    let letter = |at: IVec2| &letters[at.y as usize][at.x as usize..][..1];
    let mut events = Vec::new();
    match menu.swallow_step() {
        Some(Nav::Up) => keypad.at.y -= 1,
        Some(Nav::Down) => keypad.at.y += 1,
        Some(Nav::Left) => keypad.at.x -= 1,
        Some(Nav::Right) => keypad.at.x += 1,
        Some(Nav::Confirm) => events.push(egui::Event::Text(letter(keypad.at).into())),
        Some(Nav::Back | Nav::Menu) => keypad.is_open = false,
        None => {}
    }
    keypad.at = keypad.at.rem_euclid(SIZE);
    events.extend(pressed("X").then_some(egui::Event::Key {
        key: egui::Key::Backspace,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: egui::Modifiers::NONE,
    }));
    context.input_mut(|input| input.events.extend(events));

    let on_top = LayerId::new(egui::Order::Foreground, egui::Id::new("keypad"));
    let pen = Pen { painter: context.layer_painter(on_top), ..pen };
    let size = vec2(SIZE.x as f32, SIZE.y as f32) * PITCH + vec2(20.0, 56.0);
    // Halfway up, where no page has a field.
    let panel =
        Align2::RIGHT_CENTER.anchor_size(pen.screen.right_center() - vec2(64.0, -20.0), size);
    pen.plate(panel, INK, (1.5, ACCENT));
    for at in (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| IVec2::new(x, y))) {
        let corner = panel.min + vec2(12.0, 12.0) + vec2(at.x as f32, at.y as f32) * PITCH;
        let (key, is_lit) =
            (Rect::from_min_size(corner, vec2(PITCH - 4.0, PITCH - 4.0)), at == keypad.at);
        pen.fill(key, if is_lit { ACCENT } else { PAPER.gamma_multiply(0.1) });
        let (kind, face) =
            if letter(at) == " " { (Type::Small, "space") } else { (Type::Strong, letter(at)) };
        pen.text(key.center(), Align2::CENTER_CENTER, kind, if is_lit { INK } else { PAPER }, face);
    }
    let prompts = [("A", "Type"), ("X", "Rub out"), ("LB", "Capitals"), ("B", "Done")];
    pen.prompts(panel.left_bottom() + vec2(12.0, -24.0), &prompts);
    Ok(())
}
