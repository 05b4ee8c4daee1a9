//! Finding a picture to make a skin of.

use std::path::PathBuf;

use bevy::{
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
};
use bevy_egui::egui::{Align2, vec2};

use super::{rows::Menu, title::heading};
use crate::{
    Overlay,
    kit::{MUTED, PAPER, Type, words},
    skins::ImportSkin,
};

const WIDTH: f32 = 580.0;
const IN_VIEW: usize = 8;
const ADVICE: &str = "Any PNG or JPEG will do. It repeats about once along a tank, so one that tiles \
    looks best. Others see it in a LAN match. You can also drop a picture on the window.";

type Entries = Result<Vec<(bool, PathBuf)>, String>;

#[derive(Resource)]
pub(super) struct Finder {
    folder: PathBuf,
    reading: Option<Task<Entries>>,
    entries: Entries,
}

impl Finder {
    fn at(folder: PathBuf) -> Self {
        let path = folder.clone();
        let reading = Some(IoTaskPool::get().spawn(async move { app::pictures_in(&path) }));
        Self { folder, reading, entries: Ok(Vec::new()) }
    }
}

pub(super) fn open(mut commands: Commands, last: Option<Res<Finder>>) {
    commands.insert_resource(Finder::at(
        last.map_or_else(app::pictures_folder, |it| it.folder.clone()),
    ));
}

pub(super) fn show(
    mut menu: Menu,
    mut finder: If<ResMut<Finder>>,
    (mut commands, mut overlay): (Commands, ResMut<NextState<Overlay>>),
) -> Result {
    if let Some(entries) = finder.reading.as_mut().and_then(check_ready) {
        (finder.reading, finder.entries) = (None, entries);
        menu.reopen("import");
    }
    let pen = menu.pen()?;
    let (top_left, goes_back) = (heading(&pen, "Import a skin", 250.0), menu.goes_back());
    let folder = finder.folder.display().to_string();
    pen.fitted(top_left + vec2(0.0, 4.0), Align2::LEFT_TOP, WIDTH, Type::Body, PAPER, &folder);
    pen.card(top_left + vec2(WIDTH + 30.0, 430.0), 540.0, ["Your own paint", ADVICE], 0.0);

    let mut rows = menu.rows("import", 1, top_left + vec2(0.0, 34.0), WIDTH)?.compact();
    let above = finder.folder.parent().map(PathBuf::from);
    let mut chosen = above.filter(|_| rows.button("Up a folder")).map(|folder| (true, folder));
    match &finder.entries {
        Ok(entries) if !entries.is_empty() => rows.list(entries.len(), IN_VIEW, |rows, index| {
            let (is_folder, path) = &entries[index];
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if rows.detailed_button(&name, if *is_folder { "Folder" } else { "Picture" }) {
                chosen = Some(entries[index].clone());
            }
        }),
        Ok(_) if finder.reading.is_some() => rows.note("Looking…", MUTED),
        Ok(_) => rows.note("There are no pictures or folders here.", MUTED),
        Err(cause) => rows.note(&words::capitalised(cause), MUTED),
    }
    rows.gap();
    if rows.button("Back") || goes_back {
        overlay.set(Overlay::None);
    }
    match chosen {
        Some((true, folder)) => **finder = Finder::at(folder),
        Some((false, picture)) => {
            commands.trigger(ImportSkin(picture));
            overlay.set(Overlay::None);
        }
        None => {}
    }
    Ok(())
}
