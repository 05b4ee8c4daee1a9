//! Keeps the soil, the grass and the map's picture in the colours of the ground's materials, as those change.

use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};

use super::{
    Soil,
    undergrowth::{self, Growth, Undergrowth},
};
use crate::{
    art::{Art, Store},
    battle::Staged,
    kit::MapPicture,
};

/// `None` if the colours are as they were.
type Recoloured = Option<(Soil, MapPicture, Image)>;

#[derive(Default)]
pub(super) struct Recolouring {
    coat_changes: u32,
    task: Option<Task<Recoloured>>,
}

pub(super) fn follow_materials(
    mut commands: Commands,
    mut state: Local<Recolouring>,
    (staged, soil): (Res<Staged>, Res<Soil>),
    (art, store): (Res<Art>, Res<Store>),
    (mut images, mut growths): (ResMut<Assets<Image>>, ResMut<Assets<Growth>>),
    field: Query<&MeshMaterial3d<Growth>, With<Undergrowth>>,
) {
    let has_new_coats =
        std::mem::replace(&mut state.coat_changes, store.coat_changes) != store.coat_changes;
    // A new stage must not be given the last one's picture.
    if has_new_coats || staged.is_changed() {
        let (arena, before) = (staged.arena.clone(), *soil);
        state.task = art.catalogue().ok().map(|catalogue| {
            AsyncComputeTaskPool::get().spawn(async move {
                let after = Soil::new(&arena.map.look, &catalogue);
                (after != before).then(|| {
                    let [_, grass] = undergrowth::survey(&arena, &after);
                    (after, MapPicture::new(&arena, &after), grass)
                })
            })
        });
    }
    let Some(recoloured) = state.task.as_mut().and_then(check_ready) else { return };
    state.task = None;
    if let Some((soil, picture, grass)) = recoloured {
        if let Some(mut growth) = field.single().ok().and_then(|it| growths.get_mut(it)) {
            growth.recolour(&soil, images.add(grass));
        }
        commands.insert_resource(soil);
        commands.insert_resource(picture);
    }
}
