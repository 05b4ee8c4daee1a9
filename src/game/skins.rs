//! The player's skin: importing a picture as one, and saying when the chosen one is missing.

use std::path::PathBuf;

use app::Saying;
use bevy::{
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
};

use crate::{
    Library,
    art::{self, Store},
    menus::Bulletins,
    preferences::Preferences,
};

/// Makes a picture the player's skin.
#[derive(Event)]
pub(crate) struct ImportSkin(pub PathBuf);

#[derive(Resource)]
struct Importing(Task<Result<String, String>>);

pub(crate) fn plugin(app: &mut App) {
    app.add_observer(import).add_systems(
        Update,
        (finish_importing, name_a_missing_skin.run_if(art::is_stocked.and_then(run_once))),
    );
}

fn name_a_missing_skin(
    (preferences, store): (Res<Preferences>, Res<Store>),
    (mut bulletins, time): (ResMut<Bulletins>, Res<Time<Real>>),
) {
    if !store.has(&format!("skins/{}", preferences.skin)) {
        let fault =
            format!("there is no skin named `{}`; choose one in the garage", preferences.skin);
        bulletins.post("skin", Saying::Fault(fault), &time);
    }
}

fn import(wish: On<ImportSkin>, mut commands: Commands, library: Res<Library>, store: Res<Store>) {
    let (picture, library) = (wish.0.clone(), library.clone());
    let taken =
        Vec::from_iter(store.skins().filter_map(|id| id.strip_prefix("skins/")).map(String::from));
    let import = async move { library.import_skin(&picture, &taken) };
    commands.insert_resource(Importing(IoTaskPool::get().spawn(import)));
}

fn finish_importing(
    mut commands: Commands,
    (mut importing, mut preferences): (If<ResMut<Importing>>, ResMut<Preferences>),
    (mut bulletins, time): (ResMut<Bulletins>, Res<Time<Real>>),
) {
    let Some(result) = check_ready(&mut importing.0.0) else { return };
    commands.remove_resource::<Importing>();
    let says = result.map_or_else(Saying::Fault, |name| {
        preferences.skin = name;
        Saying::News(format!("your tank wears `{}` now", preferences.skin))
    });
    bulletins.post("import", says, &time);
}
