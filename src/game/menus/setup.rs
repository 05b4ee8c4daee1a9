//! Setting up a solo match.

use app::{Choices, MAX_BOTS, MENU_MINUTES};
use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{Align2, Rect, pos2, vec2},
};
use content::{Class, Skill};
use net::MAX_NAME_CHARS;
use sim::Mode;

use super::{
    cards::{CARD_WIDTH, map_card, tank_card},
    rows::{Menu, Rows},
    title::{MARGIN, heading},
};
use crate::{
    Library, Screen,
    battle::Staged,
    kit::{BAD, MapPicture, PAPER, Pen, Type, words},
    loading::{LoadFailure, ShowChosenMap},
    preferences::Preferences,
    theatre::Caption,
};

const START_ROW: i32 = 7;

#[derive(Resource)]
pub(super) struct MapNames(pub Vec<String>);

pub(super) fn list_maps(mut commands: Commands, library: Res<Library>) {
    commands.insert_resource(MapNames(library.map_names()));
}

pub(super) fn show(
    mut menu: Menu,
    mut commands: Commands,
    maps: Res<MapNames>,
    (staged, picture): (Option<Res<Staged>>, Option<ResMut<MapPicture>>),
    mut preferences: ResMut<Preferences>,
    failure: Res<LoadFailure>,
    mut screen: ResMut<NextState<Screen>>,
) -> Result {
    let pen = menu.pen()?;
    let top = heading(&pen, "Custom battle", 220.0).y;
    let goes_back = menu.goes_back();
    let solo: &mut Choices = &mut preferences.solo;

    let mut rows = menu.rows("setup", START_ROW, pos2(MARGIN, top), 540.0)?;
    let chosen = solo.map.to_string_lossy().into_owned();
    if let Some(map) = rows.choice("Map", &chosen, &maps.0, |name| words::capitalised(name)) {
        // Each map has its own right number of tanks.
        (solo.map, solo.bots) = (map.into(), None);
        commands.trigger(ShowChosenMap);
    }
    rows.pick("Mode", &mut solo.mode, &Mode::ALL, words::short_mode);
    rows.pick("Tank", &mut solo.class, &Class::ALL, words::class);
    pick_length(&mut rows, &mut solo.duration_s);
    let bots = solo.bots.or(staged.as_ref().map(|staged| staged.arena.map.tanks - 1)).unwrap_or(0);
    if let Some(bots) =
        rows.slider("Bots", bots as f32, 0.0..=MAX_BOTS as f32, 1.0, &bots.to_string())
    {
        solo.bots = Some(bots as u32);
    }
    rows.pick("Bot skill", &mut solo.skill, &Skill::ALL, words::skill);
    rows.text("Your name", &mut solo.name, MAX_NAME_CHARS);
    rows.gap();
    if rows.button(if failure.0.is_some() { "Try the map again" } else { "Start battle" }) {
        screen.set(Screen::Loading);
    }
    if rows.button("Back") || goes_back {
        screen.set(Screen::Title);
    }

    let left = pen.screen.right() - MARGIN - CARD_WIDTH;
    if let Some(cause) = &failure.0 {
        let card = Rect::from_min_size(pos2(left - 160.0, top), vec2(CARD_WIDTH + 160.0, 306.0));
        pen.panel(card);
        let inner = card.shrink(18.0);
        pen.text(inner.min, Align2::LEFT_TOP, Type::Strong, BAD, "This map cannot be played");
        pen.paragraph(inner.min + vec2(0.0, 34.0), inner.width(), Type::Body, PAPER, cause);
    } else if let Some((staged, mut picture)) = staged.zip(picture) {
        map_card(&pen, pos2(left, top - 110.0), &staged.arena, &mut picture, solo.mode);
        tank_card(&pen, pos2(left, top + 330.0), &staged.specs, solo.class);
    }
    Ok(())
}

/// A length from a flag stays as it is until the slider is moved.
pub(super) fn pick_length(rows: &mut Rows, duration_s: &mut f32) {
    let (least, most) = (*MENU_MINUTES.start() as f32, *MENU_MINUTES.end() as f32);
    let minutes = (*duration_s / 60.0).clamp(least, most);
    let chosen = rows.slider("Length", minutes, least..=most, 1.0, &app::clock(*duration_s));
    *duration_s = chosen.map_or(*duration_s, |minutes| minutes * 60.0);
}

/// The briefing's words.
pub(super) fn show_caption(mut contexts: EguiContexts, caption: Res<Caption>) -> Result {
    let Some(text) = &caption.0 else { return Ok(()) };
    let pen = Pen::new(contexts.ctx_mut()?);
    let width = pen.width(Type::Body, text).min(pen.screen.width() - 2.0 * MARGIN);
    let middle = pen.screen.center_bottom() - vec2(0.0, 52.0);
    pen.panel(Rect::from_center_size(middle, vec2(width + 32.0, 32.0)));
    pen.fitted(middle, Align2::CENTER_CENTER, width + 1.0, Type::Body, PAPER, text);
    Ok(())
}
