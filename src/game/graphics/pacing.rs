//! Vsync and the frame cap.

use std::{
    thread,
    time::{Duration, Instant},
};

use bevy::{prelude::*, time::TimeSystems, window::PresentMode};

use crate::{preferences::Preferences, theatre::Filming};

pub(super) fn plugin(app: &mut App) {
    let cap = cap.run_if(not(resource_exists::<Filming>)).before(TimeSystems);
    app.add_systems(First, cap).add_systems(Update, follow_vsync);
}

fn follow_vsync(preferences: Res<Preferences>, mut window: Single<&mut Window>) {
    let mode =
        if preferences.video.vsync { PresentMode::AutoVsync } else { PresentMode::AutoNoVsync };
    if window.present_mode != mode {
        window.present_mode = mode;
    }
}

/// Each frame is due a period after the last was due, so that sleeping too long does not add up.
fn cap(mut due: Local<Option<Instant>>, preferences: Res<Preferences>) {
    let Some(period) = Duration::from_secs(1).checked_div(preferences.video.frame_cap) else {
        return;
    };
    let now = Instant::now();
    let next = due.map_or(now, |last| (last + period).max(now));
    thread::sleep(next - now);
    *due = Some(next);
}
