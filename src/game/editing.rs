//! A solo match takes up its map and its tank specs whenever their files are saved.

use std::collections::BTreeSet;

use app::{Edit, Saying, StageWatch};
use bevy::{
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
};

use crate::{
    Library, Screen, Step,
    art::Store,
    battle::{Battle, Kind, Staged},
    lan::Link,
    loading::{self, Pending},
    menus::Bulletins,
};

const LOOK_EVERY_S: f32 = 0.25;

type Looked = (StageWatch, Option<Result<Edit, app::Error>>);

#[derive(Resource)]
pub(crate) enum Editing {
    /// Until this time.
    Waiting(StageWatch, f32),
    Looking(Task<Looked>),
}

impl Editing {
    pub(crate) fn new(watch: StageWatch) -> Self {
        Self::Waiting(watch, 0.0)
    }
}

pub(crate) fn plugin(app: &mut App) {
    let is_settled = in_state(Screen::Battle).and_then(not(resource_exists::<Pending>));
    app.add_systems(
        Update,
        (follow_files.run_if(is_settled), name_missing_art).in_set(Step::Frame),
    );
}

fn follow_files(
    mut commands: Commands,
    mut editing: If<ResMut<Editing>>,
    (battle, staged, library): (Res<Battle>, Res<Staged>, Res<Library>),
    (mut bulletins, time): (ResMut<Bulletins>, Res<Time<Real>>),
) {
    match &mut **editing {
        Editing::Waiting(watch, until_s)
            if battle.kind == Kind::Solo && time.elapsed_secs() >= *until_s =>
        {
            let (mut watch, library, playing) = (watch.clone(), library.clone(), staged.0.clone());
            **editing = Editing::Looking(IoTaskPool::get().spawn(async move {
                let edited = watch.look(&library, &playing);
                (watch, edited)
            }));
        }
        Editing::Waiting(..) => {}
        Editing::Looking(task) => {
            let Some((watch, edited)) = check_ready(task) else { return };
            **editing = Editing::Waiting(watch, time.elapsed_secs() + LOOK_EVERY_S);
            let says = match edited {
                None => return,
                Some(Ok(Edit::None)) => Saying::Nothing,
                Some(Ok(Edit::Stage(stage))) => {
                    let what = if stage.specs == staged.specs { "map" } else { "tank specs" };
                    commands.run_system_cached_with(loading::restage, stage);
                    Saying::News(format!("playing on with the edited {what}"))
                }
                Some(Err(error)) => Saying::Fault(error.to_string()),
            };
            bulletins.post("stage", says, &time);
        }
    }
}

/// A placeholder shows where something is missing, and this says what.
fn name_missing_art(
    (mut named, mut seen): (Local<BTreeSet<String>>, Local<[u32; 3]>),
    (staged, store, link): (Res<Staged>, Res<Store>, Option<Res<Link>>),
    (mut bulletins, time): (ResMut<Bulletins>, Res<Time<Real>>),
) {
    let changes = [store.model_changes, store.coat_changes, store.sound_changes];
    if std::mem::replace(&mut *seen, changes) == changes && !staged.is_changed() {
        return;
    }
    let map = &staged.arena.map;
    let missing =
        BTreeSet::from_iter(map.references().filter(|id| !store.has(id)).map(String::from));
    if missing != *named {
        let list = Vec::from_iter(missing.iter().take(4).map(|id| format!("`{id}`"))).join(", ");
        let party = link.as_ref().and_then(|link| link.party.as_ref());
        let says = if missing.is_empty() {
            Saying::Nothing
        } else if party.is_some_and(|party| !party.is_coordinator) {
            // It is on its way, or else it is the host's to mend, and the host is told.
            Saying::News(format!("waiting for the host's art: {list}"))
        } else {
            Saying::Fault(format!("the map {} uses art that is not there: {list}", map.name))
        };
        bulletins.post("art", says, &time);
        *named = missing;
    }
}
