//! Setting up a solo match.

use app::{Choices, MAX_BOTS};
use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{Align2, Pos2, Rect, pos2, vec2},
};
use content::{Class, Skill, Specs};
use net::MAX_NAME_CHARS;
use sim::{Arena, Mode, Team};

use super::{
    garage::MEASURES,
    rows::Menu,
    title::{MARGIN, heading},
};
use crate::{
    Library, Screen,
    battle::Staged,
    kit::{ACCENT, BAD, INK, MUTED, MapPicture, PAPER, Pen, Type, ink, team_colour, words},
    loading::{LoadFailure, ShowChosenMap},
    preferences::Preferences,
    theatre::Caption,
};

const START_ROW: i32 = 6;
const CARD_WIDTH: f32 = 300.0;

#[derive(Resource)]
pub(super) struct MapNames(pub Vec<String>);

pub(super) fn list_maps(mut commands: Commands, library: Res<Library>) {
    commands.insert_resource(MapNames(library.map_names()));
}

pub(super) fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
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
    if let Some(map) = rows.choice("Map", &chosen, &maps.0, |name| capitalised(name)) {
        // Each map has its own right number of tanks.
        (solo.map, solo.bots) = (map.into(), None);
        commands.trigger(ShowChosenMap);
    }
    rows.pick("Mode", &mut solo.mode, &Mode::ALL, words::short_mode);
    rows.pick("Tank", &mut solo.class, &Class::ALL, words::class);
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

/// The briefing's words.
pub(super) fn show_caption(mut contexts: EguiContexts, caption: Res<Caption>) -> Result {
    let Some(text) = &caption.0 else { return Ok(()) };
    let pen = Pen::new(contexts.ctx_mut()?);
    let width = pen.width(Type::Body, text).min(pen.screen.width() - 2.0 * MARGIN);
    let middle = pen.screen.center_bottom() - vec2(0.0, 58.0);
    pen.panel(Rect::from_center_size(middle, vec2(width + 32.0, 32.0)));
    pen.fitted(middle, Align2::CENTER_CENTER, width + 1.0, Type::Body, PAPER, text);
    Ok(())
}

pub(super) fn map_card(
    pen: &Pen,
    top_left: Pos2,
    arena: &Arena,
    picture: &mut MapPicture,
    mode: Mode,
) {
    let card = Rect::from_min_size(top_left, vec2(CARD_WIDTH, 432.0));
    pen.panel(card);
    let inner = card.shrink(14.0);
    let square = Rect::from_min_size(inner.min, vec2(inner.width(), inner.width()));
    let place = picture.draw(pen, square);
    for team in Team::BOTH.into_iter().filter(|_| mode == Mode::Ctf) {
        pen.polygon(
            place(arena.sites.flags[team as usize]),
            vec2(10.0, 0.0),
            3,
            ink(team_colour(Some(team))),
        );
    }
    for (&at, letter) in
        arena.sites.points.iter().zip(words::POINT_LETTERS).filter(|_| mode == Mode::Control)
    {
        pen.polygon(place(at), vec2(0.0, 12.0), 6, PAPER);
        pen.text(place(at), Align2::CENTER_CENTER, Type::Label, INK, letter);
    }
    let (map, line) = (&arena.map, square.bottom() + 20.0);
    pen.fitted(
        pos2(inner.left(), line),
        Align2::LEFT_CENTER,
        160.0,
        Type::Strong,
        PAPER,
        &map.name,
    );
    pen.text(
        pos2(inner.right(), line),
        Align2::RIGHT_CENTER,
        Type::Small,
        MUTED,
        format!("{:.0} m, {} tanks", map.size_m, map.tanks),
    );
    let clipped =
        Pen { painter: pen.painter.with_clip_rect(inner.with_max_y(line + 60.0)), ..*pen };
    clipped.paragraph(
        pos2(inner.left(), line + 14.0),
        inner.width(),
        Type::Small,
        MUTED,
        &map.description,
    );
    pen.text(
        pos2(inner.left(), line + 72.0),
        Align2::LEFT_CENTER,
        Type::Label,
        ACCENT,
        mode.name(),
    );
    pen.paragraph(
        pos2(inner.left(), line + 84.0),
        inner.width(),
        Type::Small,
        MUTED,
        words::goal(mode),
    );
}

fn tank_card(pen: &Pen, top_left: Pos2, specs: &Specs, class: Class) {
    let card = Rect::from_min_size(top_left, vec2(CARD_WIDTH, 160.0));
    pen.panel(card);
    let inner = card.shrink(14.0);
    pen.text(inner.min, Align2::LEFT_TOP, Type::Strong, PAPER, words::class(class));
    for (row, (label, unit, measure)) in MEASURES[..4].iter().enumerate() {
        let y = inner.top() + 38.0 + row as f32 * 20.0;
        let (value, best) = (
            measure(specs.tank(class)),
            Class::ALL.map(|each| measure(specs.tank(each))).into_iter().fold(0.0, f32::max),
        );
        pen.text(pos2(inner.left(), y), Align2::LEFT_CENTER, Type::Small, MUTED, label);
        pen.bar(
            Rect::from_min_size(pos2(inner.left() + 64.0, y - 3.0), vec2(146.0, 6.0)),
            value / best,
            PAPER,
        );
        pen.text(
            pos2(inner.right(), y),
            Align2::RIGHT_CENTER,
            Type::Small,
            PAPER,
            format!("{value:.0}{unit}"),
        );
    }
    let (name, effect) = words::ability(specs.tank(class).ability);
    let named = pen.text(
        pos2(inner.left(), inner.bottom() - 8.0),
        Align2::LEFT_CENTER,
        Type::Label,
        ACCENT,
        name,
    );
    pen.text(
        named.right_center() + vec2(8.0, 0.0),
        Align2::LEFT_CENTER,
        Type::Small,
        MUTED,
        effect,
    );
}
