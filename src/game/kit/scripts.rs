//! Gives the menus a system font for any script that turns up in them, as in a player's name.

use std::collections::HashSet;

use bevy::{
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
};
use bevy_egui::{
    EguiContexts,
    egui::{
        FontData, FontFamily, Shape,
        epaint::text::{FontInsert, FontPriority, InsertFontFamily},
    },
};

use super::{Pen, pen::heavy};
use crate::Library;

/// A file, and an index in it.
type Font = (Vec<u8>, u32);

#[derive(Default)]
pub(super) struct Search {
    /// Every letter beyond ASCII that has been looked for.
    letters: HashSet<char>,
    under_way: Option<Task<Vec<Font>>>,
}

/// After everything has been drawn.
pub(super) fn borrow_fonts(
    mut contexts: EguiContexts,
    library: Res<Library>,
    mut search: Local<Search>,
) -> Result {
    let context = contexts.ctx_mut()?;
    if let Some(task) = &mut search.under_way {
        let Some(fonts) = check_ready(task) else { return Ok(()) };
        for (file, index) in fonts {
            // egui takes no second font of one name.
            let name = format!("borrowed {} {index}", file.len());
            let families = [FontFamily::Proportional, heavy()]
                .map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
            let data = FontData { index, ..FontData::from_owned(file) };
            context.add_font(FontInsert::new(&name, data, families.into()));
        }
        search.under_way = None;
    }
    let mut new = String::new();
    Pen::new(context).painter.for_each_shape(|drawn| {
        if let Shape::Text(text) = &drawn.shape {
            let letters = text.galley.text().chars().filter(|letter| !letter.is_ascii());
            new.extend(letters.filter(|&letter| search.letters.insert(letter)));
        }
    });
    if !new.is_empty() {
        let own = ui::Fonts::new(library.fonts().map(|(_, bytes)| bytes))?;
        search.under_way = Some(IoTaskPool::get().spawn(async move { own.borrowed_for(&new) }));
    }
    Ok(())
}
