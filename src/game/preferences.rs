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
    /// What the file is known to have, and what it was last asked to have.
    saved: Option<Settings>,
    tried: Option<Settings>,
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
    if let Some(task) = saver.writing.take_if(|task| is_leaving || task.is_finished()) {
        match block_on(task) {
            Ok(()) => saver.saved = saver.tried.clone(),
            Err(error) => notice.show(error),
        }
    }
    let Saver { saved, tried, writing } = &mut *saver;
    let saved = saved.get_or_insert_with(|| preferences.clone());
    // What has failed is tried again with the next change, and on leaving.
    let known = tried.as_ref().filter(|_| !is_leaving).unwrap_or(saved);
    if *known == preferences.0 || writing.is_some() {
        return;
    }
    let before = saved.clone();
    *tried = Some(preferences.clone());
    let (settings, library) = (preferences.clone(), library.clone());
    let save = move || {
        let _hold = library.hold_downloads("the settings are being saved");
        settings.save(&before, &library.data_dir)
    };
    if is_leaving {
        save().unwrap_or_else(|error| notice.show(error));
    } else {
        saver.writing = Some(IoTaskPool::get().spawn(async move { save() }));
    }
}
