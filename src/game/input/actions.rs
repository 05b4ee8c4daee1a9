//! What the player is doing, by their own bindings.

use app::{Action, Button, Device};
use bevy::{
    input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll, MouseScrollUnit},
    prelude::*,
};

use super::buttons::{of_key, of_mouse, of_pad};
use crate::preferences::Preferences;

const MOUSE_RAD_PER_COUNT: f32 = 0.0018;
const STICK_RAD_S: Vec2 = Vec2::new(2.8, 1.3);
/// A stick's travel is round, and its diagonal should still be full throttle and full lock.
const STICK_DRIVE_GAIN: f32 = 1.4;
const PIXELS_PER_NOTCH: f32 = 40.0;
const HELD_NOTCHES_PER_S: f32 = 8.0;

#[derive(Resource, Debug, Default)]
pub(crate) struct Actions {
    /// Right and forward, each from -1 to 1.
    pub drive: Vec2,
    /// The driving stick's part of that.
    pub stick: Vec2,
    /// Radians to the right and up since the last frame, at the player's sensitivity.
    pub look: Vec2,
    /// Positive is closer.
    pub wheel: f32,
    /// The wheel's notches, and those of the buttons that do the same in a battle.
    pub zoom: f32,
    /// Whether a gamepad was touched more recently than the keyboard or mouse.
    pub is_on_gamepad: bool,
    /// Since the last frame, whatever they are bound to.
    pub pressed: Vec<Button>,
    /// Set by a menu on each frame that it wants buttons for itself: all, or those that type.
    pub is_rebinding: bool,
    pub is_typing: bool,
    held: Vec<Action>,
    began: Vec<Action>,
}

impl Actions {
    /// A tap that began and ended between two frames counts, as a trackpad's often does.
    pub(crate) fn is_held(&self, action: Action) -> bool {
        self.is_down(action) || self.began(action)
    }

    pub(crate) fn is_down(&self, action: Action) -> bool {
        self.held.contains(&action)
    }

    pub(crate) fn began(&self, action: Action) -> bool {
        self.began.contains(&action)
    }

    pub(crate) fn axis(&self, less: Action, more: Action) -> f32 {
        f32::from(self.is_held(more)) - f32::from(self.is_held(less))
    }

    pub(crate) fn device(&self) -> Device {
        if self.is_on_gamepad { Device::Gamepad } else { Device::Desk }
    }
}

fn past_dead_zone(stick: Vec2, dead_zone: f32) -> Vec2 {
    stick.normalize_or_zero() * ((stick.length() - dead_zone) / (1.0 - dead_zone)).clamp(0.0, 1.0)
}

pub(super) fn read(
    (keys, mouse): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
    (motion, scroll): (Res<AccumulatedMouseMotion>, Res<AccumulatedMouseScroll>),
    pads: Query<&Gamepad>,
    (time, preferences): (Res<Time>, Res<Preferences>),
    mut actions: ResMut<Actions>,
) {
    let is_rebinding = std::mem::take(&mut actions.is_rebinding);
    let is_typing = std::mem::take(&mut actions.is_typing);
    let meant = |button: &Button| {
        let types = button.name().len() == 1 || button.name() == "Space";
        preferences
            .bindings
            .actions_of(*button)
            .filter(move |_| !(is_rebinding || is_typing && types))
    };
    let held = (keys.get_pressed().map(of_key).chain(mouse.get_pressed().map(of_mouse)))
        .chain(pads.iter().flat_map(|pad| pad.get_pressed().map(of_pad)));
    let pressed =
        (keys.get_just_pressed().map(of_key).chain(mouse.get_just_pressed().map(of_mouse)))
            .chain(pads.iter().flat_map(|pad| pad.get_just_pressed().map(of_pad)));
    actions.pressed = pressed.flatten().collect();
    actions.held = Vec::from_iter(held.flatten()).iter().flat_map(meant).collect();
    actions.began = actions.pressed.iter().flat_map(meant).collect();

    let handling = preferences.handling;
    let stick = |is_left: bool, dead_zone: f32| -> Vec2 {
        let of = |pad: &Gamepad| if is_left { pad.left_stick() } else { pad.right_stick() };
        pads.iter().map(|pad| past_dead_zone(of(pad), dead_zone)).sum()
    };
    let driving = stick(!handling.swap_sticks, handling.drive_dead_zone);
    let looking = stick(handling.swap_sticks, handling.aim_dead_zone);
    let keyed = Vec2::new(
        actions.axis(Action::Left, Action::Right),
        actions.axis(Action::Reverse, Action::Forward),
    );
    actions.stick = (driving * STICK_DRIVE_GAIN).clamp(Vec2::NEG_ONE, Vec2::ONE);
    actions.drive = (keyed + actions.stick).clamp(Vec2::NEG_ONE, Vec2::ONE);
    // Squaring the stick's travel leaves most of it for fine aim.
    let look = motion.delta * Vec2::new(1.0, -1.0) * MOUSE_RAD_PER_COUNT * handling.sensitivity
        + looking * looking.length() * STICK_RAD_S * handling.stick_sensitivity * time.delta_secs();
    actions.look = if handling.invert_look { look.with_y(-look.y) } else { look };
    actions.wheel = match scroll.unit {
        MouseScrollUnit::Line => scroll.delta.y,
        MouseScrollUnit::Pixel => scroll.delta.y / PIXELS_PER_NOTCH,
    };
    actions.zoom = actions.wheel
        + actions.axis(Action::Farther, Action::Nearer) * HELD_NOTCHES_PER_S * time.delta_secs();

    let pad_is_touched = driving != Vec2::ZERO
        || looking != Vec2::ZERO
        || pads.iter().any(|pad| pad.get_just_pressed().next().is_some());
    let desk_is_touched = motion.delta != Vec2::ZERO || keys.get_just_pressed().next().is_some();
    actions.is_on_gamepad =
        (actions.is_on_gamepad || pad_is_touched) && !desk_is_touched && !pads.is_empty();
}
