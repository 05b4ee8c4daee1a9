//! Cards that list the controls, as the player has them bound.

use app::{Action, Bindings, Device};
use bevy_egui::egui::{Align2, Pos2, Rect, vec2};

use crate::kit::{MUTED, PAPER, Pen, Type};

/// What it does, the actions that do it, and what does on each device if none of those has a button.
type Line = (&'static str, &'static [Action], [&'static str; 2]);

const NOTHING: [&str; 2] = ["", "In the menu"];

const BATTLE: &[Line] = {
    use Action::*;
    &[
        ("Drive", &[Forward, Left, Reverse, Right], ["", "Left stick"]),
        ("Aim", &[], ["Mouse", "Right stick"]),
        ("Fire", &[Fire], NOTHING),
        ("Sniper sight", &[Snipe], NOTHING),
        ("Ability", &[Ability], NOTHING),
        ("Ping", &[Ping], NOTHING),
        ("Camera distance", &[], ["Wheel", "D-pad up, down"]),
        ("Tank to respawn as", &[Scout, Striker, Bulwark], ["", "D-pad left, right"]),
        ("Scoreboard", &[Scoreboard], NOTHING),
        ("Chat, on a LAN", &[Chat], NOTHING),
        ("Menu", &[], ["Esc", "Start"]),
    ]
};

const REPLAY: &[Line] = {
    use Action::*;
    &[
        ("Pause", &[Pause], NOTHING),
        ("Reverse", &[Rewind], NOTHING),
        ("Faster, slower", &[Faster, Slower], NOTHING),
        ("Jump 5 s", &[JumpBack, JumpOn], NOTHING),
        ("Jump 30 s, with", &[Hurry], ["", ""]),
        ("One step", &[StepBack, StepOn], NOTHING),
        ("Highlight or bookmark", &[PreviousMark, NextMark], ["", ""]),
        ("Only highlights", &[OnlyHighlights], NOTHING),
        ("Loop, bookmark", &[Loop, Bookmark], NOTHING),
        ("Next camera", &[NextCamera], NOTHING),
        ("Another tank", &[PreviousTank, NextTank], NOTHING),
        ("Fly", &[FlyForward, FlyLeft, FlyBack, FlyRight], ["", "Left stick"]),
        ("Down, up", &[FlyDown, FlyUp], NOTHING),
        ("Look, zoom", &[], ["Drag, wheel", "Right stick"]),
        ("Keyframe: add, remove", &[AddKeyframe, RemoveKeyframe], NOTHING),
        ("Hide the HUD", &[HideHud], NOTHING),
        ("Screenshot", &[Screenshot], NOTHING),
    ]
};

pub(super) fn for_battle(pen: &Pen, card: Rect, bindings: &Bindings, device: Device) {
    draw(pen, card, BATTLE, bindings, device);
}

pub(super) fn for_replay(pen: &Pen, card: Rect, bindings: &Bindings, device: Device) {
    draw(pen, card, REPLAY, bindings, device);
}

fn draw(pen: &Pen, card: Rect, lines: &[Line], bindings: &Bindings, device: Device) {
    pen.panel(card);
    let (inner, column) = (card.shrink2(vec2(16.0, 10.0)), vec2(182.0, 0.0));
    for (row, (meaning, actions, otherwise)) in lines.iter().enumerate() {
        let left: Pos2 = inner.lerp_inside(vec2(0.0, (row as f32 + 0.5) / lines.len() as f32));
        pen.text(left, Align2::LEFT_CENTER, Type::Body, MUTED, meaning);
        let mut at = left + column;
        for name in actions.iter().filter_map(|&action| bindings.name(action, device)) {
            at.x = pen.key_cap(at, name).right() + 4.0;
        }
        if at == left + column {
            let text = Some(otherwise[device as usize]).filter(|it| !it.is_empty());
            pen.text(at, Align2::LEFT_CENTER, Type::Body, PAPER, text.unwrap_or("No button"));
        }
    }
}
