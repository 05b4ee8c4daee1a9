//! The menu over a replay. It can do all that the keys can, so a gamepad can too.

use bevy::prelude::*;
use bevy_egui::egui::{Align2, Rect, vec2};

use crate::{
    Overlay, Screen,
    input::{Actions, Nav, Navigation},
    kit::{PAPER, Type},
    menus::{key_cards, rows::Menu},
    preferences::Preferences,
    theatre::{Cue, Dressing, Theatre},
};

const WIDTH: f32 = 400.0;

pub(super) fn open(navigation: Res<Navigation>, mut overlay: ResMut<NextState<Overlay>>) {
    if navigation.step == Some(Nav::Menu) {
        overlay.set(Overlay::Pause);
    }
}

pub(super) fn show(
    mut menu: Menu,
    (mut theatre, preferences, actions): (ResMut<Theatre>, Res<Preferences>, Res<Actions>),
    mut cues: MessageWriter<Cue>,
    (mut screen, mut overlay): (ResMut<NextState<Screen>>, ResMut<NextState<Overlay>>),
    mut exit: MessageWriter<AppExit>,
) -> Result {
    let pen = menu.pen()?;
    pen.dim(0.45);
    let top_left = pen.screen.center() - vec2(600.0, 200.0);
    pen.text(top_left - vec2(0.0, 20.0), Align2::LEFT_BOTTOM, Type::Banner, PAPER, "Replay");
    let card = Rect::from_min_size(top_left + vec2(WIDTH * 2.0 + 24.0, 0.0), vec2(392.0, 410.0));
    key_cards::for_replay(&pen, card, &preferences.bindings, actions.device());
    if let Some((remark, _)) = &theatre.remark {
        pen.outlined(top_left + vec2(0.0, 440.0), Align2::LEFT_TOP, Type::Strong, PAPER, remark);
    }

    let goes_back = menu.goes_back();
    let mut rows = menu.rows("replay", 0, top_left, WIDTH)?;
    if rows.button("Resume") || goes_back {
        overlay.set(Overlay::None);
    }
    let angles = theatre.angles();
    cues.write_batch(
        rows.choice("Camera", &theatre.angle, angles, |it| it.name().into()).map(Cue::Camera),
    );
    let seats = &theatre.projector.replay.about().seats;
    let tanks = Vec::from_iter(seats.iter().map(|seat| Some(seat.id)));
    let name = |tank: &_| {
        seats.iter().find(|it| Some(it.id) == *tank).map_or(String::new(), |it| it.name.to_string())
    };
    cues.write_batch(
        rows.choice("Follow", &theatre.follow, &tanks, name).flatten().map(Cue::Follow),
    );
    cues.write_batch(
        rows.choice("Show", &theatre.dressing, &Dressing::ALL, |it| it.name().into())
            .map(Cue::Dress),
    );
    let mut is_skipping = theatre.transport.is_skipping();
    rows.switch("Only the best", &mut is_skipping);
    cues.write_batch(
        (is_skipping != theatre.transport.is_skipping()).then_some(Cue::OnlyHighlights),
    );
    let looping = match (theatre.transport.loop_s(), theatre.transport.loop_mark_s()) {
        (Some(_), _) => "End the loop",
        (_, Some(_)) => "Loop to here",
        _ => "Loop from here",
    };
    cues.write_batch(rows.button(looping).then_some(Cue::Loop));
    cues.write_batch(rows.button("Bookmark").then_some(Cue::Bookmark));
    if rows.button("Screenshot") {
        cues.write(Cue::Screenshot);
        overlay.set(Overlay::None);
    }

    rows.continue_at(top_left + vec2(WIDTH + 12.0, 0.0), WIDTH);
    let (paths, chosen) = (theatre.notebook.paths(), theatre.notebook.path_index);
    let name = |&index: &usize| paths.get(index).map_or("New".into(), |path| path.name.clone());
    if let Some(index) =
        rows.choice("Path", &chosen.min(paths.len()), &Vec::from_iter(0..=paths.len()), name)
    {
        theatre.notebook.path_index = index;
    }
    cues.write_batch(rows.button("Add a keyframe here").then_some(Cue::AddKeyframe));
    cues.write_batch(rows.button("Remove the nearest keyframe").then_some(Cue::RemoveKeyframe));
    if rows.button("Export a video") {
        overlay.set(Overlay::Export);
    }
    if rows.button("Settings") {
        overlay.set(Overlay::Settings);
    }
    if rows.button("All replays") {
        screen.set(Screen::Replays);
        overlay.set(Overlay::None);
    }
    if rows.button("Main menu") {
        screen.set(Screen::Title);
        overlay.set(Overlay::None);
    }
    if rows.button("Quit") {
        exit.write(AppExit::Success);
    }
    Ok(())
}
