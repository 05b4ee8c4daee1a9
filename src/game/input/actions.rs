//! The controls of a battle.

use bevy::{
    input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll, MouseScrollUnit},
    prelude::*,
};

use self::Button::{Key, Mouse, Pad};

const MOUSE_RAD_PER_COUNT: f32 = 0.0018;
const STICK_RAD_S: Vec2 = Vec2::new(2.8, 1.3);
const STICK_DEAD_ZONE: f32 = 0.14;
/// A stick's travel is round, and its diagonal should still be full throttle and full lock.
const STICK_DRIVE_GAIN: f32 = 1.4;
const PIXELS_PER_NOTCH: f32 = 40.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Action {
    Forward,
    Reverse,
    Left,
    Right,
    Fire,
    Snipe,
    Ability,
    Ping,
    Scoreboard,
    Scout,
    Striker,
    Bulwark,
    PreviousClass,
    NextClass,
    Inspector,
    SwitchCaching,
    Netcode,
    SwitchSharing,
    StreamingPanel,
    MipTint,
    Fullscreen,
}

enum Button {
    Key(KeyCode),
    Mouse(MouseButton),
    Pad(GamepadButton),
}

/// Keys are places on the keyboard, so W A S D is Z Q S D on a French one.
#[rustfmt::skip]
const BINDINGS: &[(Action, &[Button])] = &[
    (Action::Forward, &[Key(KeyCode::KeyW), Key(KeyCode::ArrowUp)]),
    (Action::Reverse, &[Key(KeyCode::KeyS), Key(KeyCode::ArrowDown)]),
    (Action::Left, &[Key(KeyCode::KeyA), Key(KeyCode::ArrowLeft)]),
    (Action::Right, &[Key(KeyCode::KeyD), Key(KeyCode::ArrowRight)]),
    (Action::Fire, &[Mouse(MouseButton::Left), Pad(GamepadButton::RightTrigger2)]),
    (Action::Snipe, &[
        Mouse(MouseButton::Right), Key(KeyCode::ShiftLeft), Key(KeyCode::ShiftRight),
        Pad(GamepadButton::LeftTrigger2),
    ]),
    (Action::Ability, &[Key(KeyCode::Space), Pad(GamepadButton::RightTrigger), Pad(GamepadButton::South)]),
    (Action::Ping, &[Key(KeyCode::KeyQ), Pad(GamepadButton::LeftTrigger)]),
    (Action::Scoreboard, &[Key(KeyCode::Tab), Pad(GamepadButton::Select)]),
    (Action::Scout, &[Key(KeyCode::Digit1), Key(KeyCode::Numpad1)]),
    (Action::Striker, &[Key(KeyCode::Digit2), Key(KeyCode::Numpad2)]),
    (Action::Bulwark, &[Key(KeyCode::Digit3), Key(KeyCode::Numpad3)]),
    (Action::PreviousClass, &[Pad(GamepadButton::DPadLeft)]),
    (Action::NextClass, &[Pad(GamepadButton::DPadRight)]),
    (Action::Inspector, &[Key(KeyCode::F2)]),
    (Action::SwitchCaching, &[Key(KeyCode::F5)]),
    (Action::Netcode, &[Key(KeyCode::F3)]),
    (Action::SwitchSharing, &[Key(KeyCode::F4)]),
    (Action::StreamingPanel, &[Key(KeyCode::F6)]),
    (Action::MipTint, &[Key(KeyCode::F7)]),
    (Action::Fullscreen, &[Key(KeyCode::F11)]),
];

#[derive(Resource, Debug, Default)]
pub(crate) struct Actions {
    /// Right and forward, each from -1 to 1.
    pub drive: Vec2,
    /// Radians to the right and up, since the last frame.
    pub look: Vec2,
    /// Notches of the wheel; positive is closer.
    pub zoom: f32,
    /// Whether a gamepad was touched more recently than the keyboard or mouse.
    pub is_on_gamepad: bool,
    held: Vec<Action>,
    began: Vec<Action>,
}

impl Actions {
    /// A tap that began and ended between two frames counts, as a trackpad's often does.
    pub(crate) fn is_held(&self, action: Action) -> bool {
        self.held.contains(&action) || self.began(action)
    }

    pub(crate) fn began(&self, action: Action) -> bool {
        self.began.contains(&action)
    }
}

fn past_dead_zone(stick: Vec2) -> Vec2 {
    let travel = (stick.length() - STICK_DEAD_ZONE) / (1.0 - STICK_DEAD_ZONE);
    stick.normalize_or_zero() * travel.clamp(0.0, 1.0)
}

pub(super) fn read(
    keys: Res<ButtonInput<KeyCode>>,
    mouse: Res<ButtonInput<MouseButton>>,
    motion: Res<AccumulatedMouseMotion>,
    scroll: Res<AccumulatedMouseScroll>,
    pads: Query<&Gamepad>,
    time: Res<Time>,
    mut actions: ResMut<Actions>,
) {
    let matching = |is_on: &dyn Fn(&Button) -> bool| {
        let bound = BINDINGS.iter().filter(|(_, buttons)| buttons.iter().any(is_on));
        bound.map(|&(action, _)| action).collect()
    };
    actions.held = matching(&|button| match *button {
        Key(key) => keys.pressed(key),
        Mouse(button) => mouse.pressed(button),
        Pad(button) => pads.iter().any(|pad| pad.pressed(button)),
    });
    actions.began = matching(&|button| match *button {
        Key(key) => keys.just_pressed(key),
        Mouse(button) => mouse.just_pressed(button),
        Pad(button) => pads.iter().any(|pad| pad.just_pressed(button)),
    });

    let driving: Vec2 = pads.iter().map(|pad| past_dead_zone(pad.left_stick())).sum();
    let looking: Vec2 = pads.iter().map(|pad| past_dead_zone(pad.right_stick())).sum();
    let axis = |less, more| f32::from(actions.is_held(more)) - f32::from(actions.is_held(less));
    let keyed =
        Vec2::new(axis(Action::Left, Action::Right), axis(Action::Reverse, Action::Forward));
    actions.drive = (keyed + driving * STICK_DRIVE_GAIN).clamp(Vec2::NEG_ONE, Vec2::ONE);
    // Squaring the stick's travel leaves most of it for fine aim.
    actions.look = motion.delta * Vec2::new(1.0, -1.0) * MOUSE_RAD_PER_COUNT
        + looking * looking.length() * STICK_RAD_S * time.delta_secs();
    let notches = match scroll.unit {
        MouseScrollUnit::Line => scroll.delta.y,
        MouseScrollUnit::Pixel => scroll.delta.y / PIXELS_PER_NOTCH,
    };
    actions.zoom =
        notches + pads.iter().map(|pad| pad.dpad().y).sum::<f32>() * 8.0 * time.delta_secs();

    let pad_is_touched = driving != Vec2::ZERO
        || looking != Vec2::ZERO
        || pads.iter().any(|pad| pad.get_just_pressed().next().is_some());
    let desk_is_touched = motion.delta != Vec2::ZERO || keys.get_just_pressed().next().is_some();
    actions.is_on_gamepad =
        (actions.is_on_gamepad || pad_is_touched) && !desk_is_touched && !pads.is_empty();
}
