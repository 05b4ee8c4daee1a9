//! The engine's keys and buttons, as the settings name them.

use app::{Button, Device};
use bevy::prelude::*;

pub(crate) fn of_key(key: &KeyCode) -> Option<Button> {
    Button::named(Device::Desk, &format!("{key:?}"))
}

pub(super) fn of_mouse(button: &MouseButton) -> Option<Button> {
    Button::named(Device::Desk, &format!("Mouse{button:?}"))
}

pub(super) fn of_pad(button: &GamepadButton) -> Option<Button> {
    use GamepadButton::*;
    let name = match button {
        South => "A",
        East => "B",
        West => "X",
        North => "Y",
        LeftTrigger => "LB",
        RightTrigger => "RB",
        LeftTrigger2 => "LT",
        RightTrigger2 => "RT",
        LeftThumb => "LS",
        RightThumb => "RS",
        Select => "Select",
        DPadUp => "D-pad up",
        DPadDown => "D-pad down",
        DPadLeft => "D-pad left",
        DPadRight => "D-pad right",
        _ => return None,
    };
    Button::named(Device::Gamepad, name)
}
