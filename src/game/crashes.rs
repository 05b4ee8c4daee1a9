//! The log file, and ending with a word on where it is when something breaks.

use std::panic::{self, AssertUnwindSafe};

use app::{Logbook, Saying};
use bevy::{
    log::{BoxedLayer, tracing_subscriber::fmt},
    prelude::*,
};

use crate::{Library, menus::Bulletins};

/// A sentence with two paths in it takes a while to read.
const WARNING_SHOWN_S: f32 = 45.0;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Last, end_with_the_match_thread);
}

pub(crate) fn log_layer(app: &mut App) -> Option<BoxedLayer> {
    let logbook = app.world().resource::<Library>().logbook.clone();
    Some(Box::new(fmt::layer().with_ansi(false).with_writer(move || logbook.clone())))
}

pub(crate) fn pass_on(app: &mut App, warnings: &[String]) {
    let (mut bulletins, time) = (app.world_mut().resource_mut::<Bulletins>(), Time::default());
    for warning in warnings {
        bulletins.post_for(warning, Saying::Fault(warning.clone()), &time, WARNING_SHOWN_S);
    }
}

/// Unwinding drops the match, which closes its replay.
pub(crate) fn guard(logbook: &Logbook, run: impl FnOnce() -> AppExit) -> Result<(), String> {
    logbook.catch_panics();
    // 130 is Ctrl-C in the terminal.
    let is_orderly = |exit: AppExit| [AppExit::Success, AppExit::from_code(130)].contains(&exit);
    if panic::catch_unwind(AssertUnwindSafe(run)).is_ok_and(is_orderly) {
        logbook.close();
        return Ok(());
    }
    Err(logbook.close_after_a_crash())
}

/// Otherwise the battle would only stand still.
fn end_with_the_match_thread(library: Res<Library>, mut exit: MessageWriter<AppExit>) {
    if library.logbook.has_panicked("match") {
        exit.write(AppExit::error());
    }
}
