//! The keys and buttons that an action can be given, by name.

use super::values::folded;

/// A key is a place on the keyboard, named for what a US keyboard has there. Left and right modifiers
/// are one button. Esc and Start are missing because they always open the menu.
#[rustfmt::skip]
const KEYS: &[&str] = &[
    "A", "B", "C", "D", "E", "F", "G", "H", "I", "J", "K", "L", "M", "N", "O", "P", "Q", "R", "S", "T",
    "U", "V", "W", "X", "Y", "Z", "0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
    "F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10", "F11", "F12",
    "Up", "Down", "Left", "Right", "Space", "Tab", "Enter", "Backspace", "Shift", "Ctrl", "Alt",
    "Caps Lock", "Insert", "Delete", "Home", "End", "Page Up", "Page Down", "Pause",
    "Minus", "Equal", "Comma", "Period", "Slash", "Backslash", "Semicolon", "Quote", "Backquote",
    "Bracket Left", "Bracket Right", "Intl Backslash",
    "Numpad 0", "Numpad 1", "Numpad 2", "Numpad 3", "Numpad 4", "Numpad 5", "Numpad 6", "Numpad 7",
    "Numpad 8", "Numpad 9", "Numpad Add", "Numpad Subtract", "Numpad Multiply", "Numpad Divide",
    "Numpad Decimal",
    "Left click", "Right click", "Middle click", "Mouse 4", "Mouse 5",
];
#[rustfmt::skip]
const PAD: &[&str] = &[
    "A", "B", "X", "Y", "LB", "RB", "LT", "RT", "LS", "RS", "Select",
    "D-pad up", "D-pad down", "D-pad left", "D-pad right",
];
/// Other names, folded: those that people type, and those of the W3C's key codes.
#[rustfmt::skip]
const ALIASES: &[(&str, &[&str])] = &[
    ("Shift", &["shiftleft", "shiftright", "leftshift", "rightshift", "lshift", "rshift"]),
    ("Ctrl", &["control", "controlleft", "controlright", "leftctrl", "rightctrl", "lctrl", "rctrl"]),
    ("Alt", &["altleft", "altright", "leftalt", "rightalt", "option"]),
    ("Enter", &["return", "numpadenter"]), ("Space", &["spacebar"]), ("Delete", &["del"]),
    ("Page Up", &["pgup"]), ("Page Down", &["pgdn"]),
    ("Minus", &["-"]), ("Equal", &["="]), ("Comma", &[","]), ("Period", &["."]), ("Slash", &["/"]),
    ("Semicolon", &[";"]), ("Backquote", &["`"]),
    ("Left click", &["mouseleft", "leftmouse", "mouse1", "lmb"]),
    ("Right click", &["mouseright", "rightmouse", "mouse2", "rmb"]),
    ("Middle click", &["mousemiddle", "middlemouse", "mouse3", "mmb"]),
    ("Mouse 4", &["mouseback"]), ("Mouse 5", &["mouseforward"]),
    ("LB", &["l1"]), ("RB", &["r1"]), ("LT", &["l2"]), ("RT", &["r2"]), ("LS", &["l3"]), ("RS", &["r3"]),
    ("Select", &["back", "view"]),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Device {
    /// The keyboard and the mouse.
    Desk,
    Gamepad,
}

impl Device {
    pub const BOTH: [Self; 2] = [Self::Desk, Self::Gamepad];

    /// What its keys in the settings file begin with.
    pub(super) fn section(self) -> &'static str {
        ["keys", "gamepad"][self as usize]
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Button {
    device: Device,
    name: &'static str,
}

impl Button {
    /// In any case and spacing, or as a key code such as `KeyW`.
    pub fn named(device: Device, name: &str) -> Option<Self> {
        let name = name.trim();
        let wanted = if name.len() == 1 { name.to_lowercase() } else { folded(name) };
        let bare = ["key", "digit", "arrow"].into_iter().find_map(|it| wanted.strip_prefix(it));
        let alias = ALIASES.iter().find(|(_, others)| others.contains(&wanted.as_str()));
        let wanted = alias.map_or(bare.unwrap_or(&wanted).to_owned(), |(name, _)| folded(name));
        let is_it = |known: &str| {
            let letters = known.bytes().filter(u8::is_ascii_alphanumeric);
            letters.map(|it| it.to_ascii_lowercase()).eq(wanted.bytes())
        };
        let name = [KEYS, PAD][device as usize].iter().find(|known| is_it(known))?;
        Some(Self { device, name })
    }

    pub fn device(self) -> Device {
        self.device
    }

    pub fn name(self) -> &'static str {
        self.name
    }
}
