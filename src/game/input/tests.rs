//! The devices' own messages go in, through Bevy's input plugin.

use bevy::{
    input::{
        ButtonState, InputPlugin,
        gamepad::{
            GamepadConnection, GamepadConnectionEvent, RawGamepadAxisChangedEvent,
            RawGamepadButtonChangedEvent, RawGamepadEvent,
        },
        mouse::MouseButtonInput,
    },
    prelude::*,
    time::{TimePlugin, TimeUpdateStrategy},
};

use super::{Action, Actions, Nav, Navigation, of_key};
use crate::preferences::Preferences;

struct Desk(App);

impl Desk {
    fn new() -> Self {
        let mut app = App::new();
        app.add_plugins((TimePlugin, InputPlugin, super::plugin)).insert_resource(
            TimeUpdateStrategy::ManualDuration(std::time::Duration::from_millis(50)),
        );
        app.insert_resource(Preferences(default()));
        Self(app)
    }

    fn connection(&mut self, pad: Entity, connection: GamepadConnection) {
        let event = GamepadConnectionEvent::new(pad, connection);
        self.0.world_mut().write_message(event.clone());
        self.0.world_mut().write_message(RawGamepadEvent::Connection(event));
        self.0.update();
    }

    fn plug_in(&mut self) -> Entity {
        let pad = self.0.world_mut().spawn_empty().id();
        self.connection(
            pad,
            GamepadConnection::Connected { name: "Pad".into(), vendor_id: None, product_id: None },
        );
        pad
    }

    fn tilt(&mut self, pad: Entity, axis: GamepadAxis, value: f32) {
        self.0.world_mut().write_message(RawGamepadEvent::Axis(RawGamepadAxisChangedEvent::new(
            pad, axis, value,
        )));
        self.0.update();
    }

    fn press(&mut self, pad: Entity, button: GamepadButton) {
        self.0.world_mut().write_message(RawGamepadEvent::Button(
            RawGamepadButtonChangedEvent::new(pad, button, 1.0),
        ));
        self.0.update();
    }

    fn actions(&self) -> &Actions {
        self.0.world().resource()
    }

    fn step(&self) -> Option<Nav> {
        self.0.world().resource::<Navigation>().step
    }
}

#[test]
fn any_gamepad_drives_aims_and_fires_and_unplugging_it_lets_go() {
    let mut desk = Desk::new();
    let (_idle, pad) = (desk.plug_in(), desk.plug_in());
    desk.tilt(pad, GamepadAxis::LeftStickY, 1.0);
    desk.tilt(pad, GamepadAxis::RightStickX, 1.0);
    desk.press(pad, GamepadButton::RightTrigger2);
    let actions = desk.actions();
    assert!(
        actions.drive == Vec2::Y
            && actions.look.x > 0.0
            && actions.is_held(Action::Fire)
            && actions.is_on_gamepad
    );

    desk.connection(pad, GamepadConnection::Disconnected);
    let actions = desk.actions();
    assert!(
        actions.drive == Vec2::ZERO && actions.look == Vec2::ZERO && !actions.is_held(Action::Fire)
    );
}

#[test]
fn a_stick_that_drifts_moves_nothing() {
    let mut desk = Desk::new();
    let pad = desk.plug_in();
    desk.tilt(pad, GamepadAxis::LeftStickX, 0.12);
    assert_eq!((desk.actions().drive, desk.step()), (Vec2::ZERO, None));
}

#[test]
fn a_direction_repeats_in_a_menu_unless_it_was_held_before_the_menu_opened() {
    for was_driving in [false, true] {
        let mut desk = Desk::new();
        let pad = desk.plug_in();
        desk.press(pad, GamepadButton::South);
        assert_eq!(desk.step(), Some(Nav::Confirm));
        desk.0.world_mut().resource_mut::<Navigation>().menu_is_open = !was_driving;
        desk.tilt(pad, GamepadAxis::LeftStickY, 1.0);
        assert_eq!(desk.step(), Some(Nav::Up));
        let steps = [(); 14].map(|()| {
            desk.0.world_mut().resource_mut::<Navigation>().menu_is_open = true;
            desk.0.update();
            desk.step()
        });
        assert_eq!(steps[..6], [None; 6]);
        assert_eq!(steps.iter().flatten().count(), if was_driving { 0 } else { 2 });
    }
}

#[test]
fn a_tap_between_two_frames_fires() {
    let mut desk = Desk::new();
    for state in [ButtonState::Pressed, ButtonState::Released] {
        desk.0.world_mut().write_message(MouseButtonInput {
            button: MouseButton::Left,
            state,
            window: Entity::PLACEHOLDER,
        });
    }
    desk.0.update();
    assert!(desk.actions().is_held(Action::Fire));
    desk.0.update();
    assert!(!desk.actions().is_held(Action::Fire));
}

#[test]
fn bindings_dead_zones_and_inversion_count_from_the_next_frame() {
    let mut desk = Desk::new();
    let pad = desk.plug_in();
    let mut preferences = desk.0.world_mut().resource_mut::<Preferences>();
    let x = app::Button::named(app::Device::Gamepad, "X").unwrap();
    preferences.bindings.toggle(Action::Fire, 0, x);
    preferences.handling =
        app::Handling { drive_dead_zone: 0.5, invert_look: true, swap_sticks: true, ..default() };
    desk.press(pad, GamepadButton::RightTrigger2);
    assert!(!desk.actions().is_held(Action::Fire));
    desk.press(pad, GamepadButton::West);
    desk.tilt(pad, GamepadAxis::RightStickY, 0.45);
    desk.tilt(pad, GamepadAxis::LeftStickY, 0.45);
    let actions = desk.actions();
    assert!(actions.is_held(Action::Fire) && actions.drive == Vec2::ZERO && actions.look.y < 0.0);
}

#[test]
fn keys_have_the_names_that_the_settings_use() {
    use KeyCode::*;
    let keys =
        [KeyW, Digit1, ArrowUp, ShiftRight, NumpadEnter, Numpad1, PageUp, Comma, F12, Escape];
    let names = keys.map(|key| of_key(&key).map_or("", app::Button::name));
    assert_eq!(
        names,
        ["W", "1", "Up", "Shift", "Enter", "Numpad 1", "Page Up", "Comma", "F12", ""]
    );
}
