//! The window itself: its size, the cursor, and what happens when the player leaves it.

use app::Settings;
use bevy::{
    prelude::*,
    window::{
        CursorGrabMode, CursorOptions, MonitorSelection, WindowFocused, WindowMode,
        WindowResizeConstraints,
    },
};

use crate::{
    Overlay, Step,
    battle::{AtTheControls, Battle},
    input::{Action, Actions},
    preferences::Preferences,
};

pub(crate) fn engine_plugin(settings: &Settings) -> WindowPlugin {
    let window = Window {
        title: "Hulldown".into(),
        name: Some("hulldown".into()),
        mode: mode(settings),
        resize_constraints: WindowResizeConstraints {
            min_width: 640.0,
            min_height: 360.0,
            ..default()
        },
        ..default()
    };
    WindowPlugin { primary_window: Some(window), ..default() }
}

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, (follow_fullscreen, hold_cursor, pause_when_left).after(Step::Frame));
}

fn mode(settings: &Settings) -> WindowMode {
    if settings.fullscreen {
        WindowMode::BorderlessFullscreen(MonitorSelection::Current)
    } else {
        WindowMode::Windowed
    }
}

fn follow_fullscreen(
    actions: Res<Actions>,
    mut preferences: ResMut<Preferences>,
    mut window: Single<&mut Window>,
) {
    if actions.began(Action::Fullscreen) {
        preferences.fullscreen ^= true;
    }
    if window.mode != mode(&preferences) {
        window.mode = mode(&preferences);
    }
}

fn hold_cursor(at_the_controls: Res<AtTheControls>, window: Single<(&Window, &mut CursorOptions)>) {
    let (window, mut cursor) = window.into_inner();
    let is_free = !(at_the_controls.0 && window.focused);
    if cursor.visible != is_free {
        cursor.visible = is_free;
        cursor.grab_mode = if is_free { CursorGrabMode::None } else { CursorGrabMode::Locked };
    }
}

fn pause_when_left(
    mut focus_changes: MessageReader<WindowFocused>,
    at_the_controls: Res<AtTheControls>,
    battle: If<Res<Battle>>,
    mut overlay: ResMut<NextState<Overlay>>,
) {
    if focus_changes.read().last().is_some_and(|change| !change.focused) && at_the_controls.0 {
        overlay.set(battle.menu());
    }
}
