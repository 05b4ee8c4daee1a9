//! A screenshot of the replay, without the player's controls.

use std::{
    fs,
    path::{Path, PathBuf},
};

use bevy::{
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
    tasks::{IoTaskPool, Task, futures::check_ready},
};

use super::Theatre;
use crate::Library;

#[derive(Event)]
pub(super) struct Snap;

#[derive(Component)]
struct Developing(Task<Result<PathBuf, String>>);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(snap).add_systems(Update, report);
}

/// In `folder`, named after the replay and `detail`, with a number if that is taken. With no
/// `extension` it is a folder's name.
pub(crate) fn unused_path(folder: &Path, replay: &Path, detail: &str, extension: &str) -> PathBuf {
    let stem = replay.file_stem().unwrap_or_default().to_string_lossy();
    let name =
        replay::safe_name(&format!("{} {detail}", stem.split(" ~").next().unwrap_or_default()));
    let numbered = |count: u32| if count == 1 { name.clone() } else { format!("{name} {count}") };
    let dot = if extension.is_empty() { "" } else { "." };
    let mut paths = (1..).map(|count| folder.join(format!("{}{dot}{extension}", numbered(count))));
    paths.find(|path| !path.exists()).unwrap_or_default()
}

fn snap(_: On<Snap>, mut commands: Commands, mut theatre: ResMut<Theatre>, library: Res<Library>) {
    if std::mem::replace(&mut theatre.is_posing, true) {
        return;
    }
    let (folder, file) = (library.data_dir.screenshots_folder(), theatre.file.clone());
    let at = format!("at {}", app::clock(theatre.transport.elapsed_s() as f32).replace(':', "."));
    let develop = move |taken: On<ScreenshotCaptured>, mut commands: Commands| {
        let (image, folder, file, at) =
            (taken.image.clone(), folder.clone(), file.clone(), at.clone());
        commands.spawn(Developing(IoTaskPool::get().spawn(async move {
            let path = unused_path(&folder, &file, &at, "png");
            let save = || -> Result<(), Box<dyn std::error::Error>> {
                fs::create_dir_all(&folder)?;
                Ok(image.try_into_dynamic()?.to_rgb8().save(&path)?)
            };
            save().map_err(|error| format!("Cannot write {}: {error}", path.display()))?;
            Ok(path)
        })));
    };
    commands.spawn(Screenshot::primary_window()).observe(develop);
}

fn report(
    mut commands: Commands,
    mut pictures: Query<(Entity, &mut Developing)>,
    (mut theatre, time): (Option<ResMut<Theatre>>, Res<Time<Real>>),
) {
    for (entity, mut picture) in &mut pictures {
        let Some(result) = check_ready(&mut picture.0) else { continue };
        commands.entity(entity).despawn();
        if let Some(theatre) = &mut theatre {
            theatre.is_posing = false;
            theatre.say(
                result.map_or_else(|cause| cause, |path| format!("Saved {}", path.display())),
                &time,
            );
        }
    }
}
