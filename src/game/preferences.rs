//! Keeps the settings file up to date, without a frame ever waiting for it.

use app::{Action, Device, Settings};
use bevy::{
    prelude::*,
    tasks::{IoTaskPool, Task, block_on},
    window::ExitSystems,
};

use crate::{Library, menus::Notice, offscreen::Offscreen};

#[derive(Resource, Deref, DerefMut)]
pub(crate) struct Preferences(pub Settings);

impl Preferences {
    /// The name of an action's first key, to tell the player.
    pub(crate) fn key(&self, action: Action) -> &'static str {
        self.bindings.name(action, Device::Desk).unwrap_or("No key")
    }
}

#[derive(Default)]
struct Saver {
    saved: Option<Settings>,
    writing: Option<Task<Result<(), app::Error>>>,
}

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Last, save.after(ExitSystems).run_if(not(resource_exists::<Offscreen>)));
}

fn save(
    mut saver: Local<Saver>,
    preferences: Res<Preferences>,
    library: Res<Library>,
    exits: MessageReader<AppExit>,
    mut notice: ResMut<Notice>,
) {
    let is_leaving = !exits.is_empty();
    let mut report = |result: Result<(), app::Error>| {
        if let Err(error) = result {
            notice.show(error);
        }
    };
    if let Some(task) = saver.writing.take_if(|task| is_leaving || task.is_finished()) {
        report(block_on(task));
    }
    let saved = saver.saved.get_or_insert_with(|| preferences.clone());
    if *saved == preferences.0 || saver.writing.is_some() {
        return;
    }
    let before = saver.saved.replace(preferences.clone()).unwrap_or_default();
    let (settings, library) = (preferences.clone(), library.clone());
    let save = move || {
        let _hold = library.hold_downloads("the settings are being saved");
        settings.save(&before, &library.data_dir)
    };
    if is_leaving {
        report(save());
    } else {
        saver.writing = Some(IoTaskPool::get().spawn(async move { save() }));
    }
}
