//! The window itself: its size and its screen, the cursor, and what happens when the player leaves it.

use app::VideoSettings;
use bevy::{
    prelude::*,
    window::{
        CursorGrabMode, CursorOptions, Monitor, MonitorSelection, OnMonitor, PrimaryMonitor,
        WindowFocused, WindowMode, WindowResizeConstraints,
    },
};

use crate::{
    Overlay, Step,
    battle::{AtTheControls, Battle},
    input::{Action, Actions},
    preferences::Preferences,
};

/// No screen is known until the window has opened, and any GPU can draw this much.
const LARGEST_AT_FIRST: UVec2 = UVec2::new(3840, 2160);
/// A size is remembered once it has been kept for this long, and not through a drag or a change of mode.
const SETTLES_S: f32 = 1.0;

pub(crate) fn engine_plugin(video: &VideoSettings) -> WindowPlugin {
    let [min_width, min_height] = VideoSettings::LEAST_WINDOW.map(|side| side as f32);
    let window = Window {
        title: "Hulldown".into(),
        name: Some("hulldown".into()),
        resolution: UVec2::from(video.window_size).min(LARGEST_AT_FIRST).into(),
        resize_constraints: WindowResizeConstraints { min_width, min_height, ..default() },
        ..default()
    };
    WindowPlugin { primary_window: Some(window), ..default() }
}

pub(crate) fn plugin(app: &mut App) {
    let place = (find_a_screen, follow_fullscreen, remember_the_size).chain();
    app.add_observer(remember_the_screen)
        .add_systems(Update, (place, hold_cursor, pause_when_left).after(Step::Frame));
}

/// At the start, and whenever a screen is unplugged: the one that was last used, or else the main one.
fn find_a_screen(
    mut known: Local<usize>,
    screens: Query<(Entity, &Monitor, Has<PrimaryMonitor>)>,
    preferences: Res<Preferences>,
    mut window: Single<&mut Window>,
) {
    let (count, video) = (screens.iter().len(), &preferences.video);
    if (1..=count).contains(&std::mem::replace(&mut *known, count)) {
        return;
    }
    let best = screens
        .iter()
        .max_by_key(|&(_, it, is_main)| (it.name.as_ref() == Some(&video.screen), is_main));
    let Some((entity, screen, _)) = best else { return };
    // A size that the player has not chosen is in points, or it would be tiny on a fine screen.
    let is_usual = video.window_size == VideoSettings::default().window_size;
    let wanted = UVec2::from(video.window_size).as_vec2()
        * if is_usual { screen.scale_factor as f32 } else { 1.0 };
    // It keeps its shape.
    let size = wanted * (screen.physical_size().as_vec2() / wanted).min_element().min(1.0);
    let size = size.round().as_uvec2().max(VideoSettings::LEAST_WINDOW.into());
    window.resolution.set_physical_resolution(size.x, size.y);
    let spare = screen.physical_size().saturating_sub(size).as_ivec2();
    window.position = WindowPosition::At(screen.physical_position + spare / 2);
    if video.fullscreen {
        window.mode = WindowMode::BorderlessFullscreen(MonitorSelection::Entity(entity));
    }
    debug!("window={}x{}", size.x, size.y);
}

fn remember_the_screen(
    moved: On<Insert, OnMonitor>,
    (windows, screens): (Query<&OnMonitor>, Query<&Monitor>),
    mut preferences: ResMut<Preferences>,
    mut commands: Commands,
) {
    let screen = windows.get(moved.entity).ok().and_then(|on| screens.get(on.0).ok());
    preferences.video.screen = screen.and_then(|it| it.name.clone()).unwrap_or_default();
    // The engine would close the window together with an unplugged screen that it is linked to.
    commands.entity(moved.entity).remove::<OnMonitor>();
}

fn remember_the_size(
    mut last: Local<(UVec2, f32)>,
    (window, time): (Single<&Window>, Res<Time<Real>>),
    mut preferences: ResMut<Preferences>,
) {
    let size = window.physical_size();
    if size != last.0 || window.mode != WindowMode::Windowed {
        *last = (size, time.elapsed_secs());
    }
    let limits = (VideoSettings::LEAST_WINDOW.into(), UVec2::splat(VideoSettings::LONGEST_SIDE));
    if time.elapsed_secs() - last.1 > SETTLES_S && size == size.clamp(limits.0, limits.1) {
        preferences.video.window_size = size.into();
    }
}

fn follow_fullscreen(
    actions: Res<Actions>,
    mut preferences: ResMut<Preferences>,
    mut window: Single<&mut Window>,
) {
    preferences.video.fullscreen ^= actions.began(Action::Fullscreen);
    match (preferences.video.fullscreen, window.mode) {
        (true, WindowMode::Windowed) => {
            window.mode = WindowMode::BorderlessFullscreen(MonitorSelection::Current);
        }
        (false, WindowMode::BorderlessFullscreen(_)) => window.mode = WindowMode::Windowed,
        _ => {}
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

/// Also when a battle begins, if the player left while it was loading or showing its results.
fn pause_when_left(
    (mut had_focus, mut has_left): (Local<bool>, Local<bool>),
    mut focus_changes: MessageReader<WindowFocused>,
    (at_the_controls, battle): (Res<AtTheControls>, Option<Res<Battle>>),
    mut overlay: ResMut<NextState<Overlay>>,
) {
    // A window that opens without the focus has not been left.
    for change in focus_changes.read() {
        *has_left = std::mem::replace(&mut *had_focus, change.focused) && !change.focused;
    }
    if let Some(battle) = battle.filter(|_| at_the_controls.0 && *has_left) {
        *has_left = false;
        overlay.set(battle.menu());
    }
}
