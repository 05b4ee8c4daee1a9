//! A solo match takes up its map and its tank specs whenever their files are saved.

use app::{Bulletin, StageWatch};
use bevy::{
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
};
use sim::Stage;

use crate::{
    Library, Screen, Step,
    battle::{Battle, Kind, Staged},
    loading::{self, Pending},
    menus::Bulletins,
};

const LOOK_EVERY_S: f32 = 0.25;

type Looked = (StageWatch, Result<Option<Stage>, app::Error>);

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
    app.add_systems(Update, follow_files.run_if(is_settled).in_set(Step::Frame));
}

fn follow_files(
    mut commands: Commands,
    mut editing: If<ResMut<Editing>>,
    (battle, staged, library): (Res<Battle>, Res<Staged>, Res<Library>),
    (mut bulletins, time): (ResMut<Bulletins>, Res<Time<Real>>),
) {
    let mut post = |text: String, is_fault: bool| {
        bulletins.post(Bulletin { subject: "stage".into(), text, is_fault }, &time);
    };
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
            match edited {
                Ok(Some(stage)) => {
                    let what = if stage.specs == staged.specs { "map" } else { "tank specs" };
                    post(format!("playing on with the edited {what}"), false);
                    commands.run_system_cached_with(loading::restage, stage);
                }
                Ok(None) => {}
                Err(error) => post(error.to_string(), true),
            }
        }
    }
}
