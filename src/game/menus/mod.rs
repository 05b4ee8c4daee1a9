//! The menus. Each is a column of rows that mouse, keyboard and gamepad all work, and Esc always
//! goes back.

mod baking;
mod bindings;
mod bulletins;
mod cards;
mod chat;
mod connect;
mod downloads;
mod garage;
mod guide;
mod hints;
mod import;
mod key_cards;
mod keypad;
mod lab;
mod loading;
mod lobby;
mod pause;
mod players;
mod replays;
mod results;
mod rows;
mod settings;
mod setup;
mod streaming_lab;
mod title;

use std::fmt::Display;

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts, EguiPrimaryContextPass,
    egui::{Rect, Stroke, pos2, vec2},
};

pub(crate) use bulletins::Bulletins;
#[cfg(test)]
pub(crate) use rows::Focus;

use crate::{
    Overlay, Screen, art,
    input::Actions,
    kit::{BAD, Layer, PAPER, Pen, Type, words},
    streaming::Lab,
};

/// What went wrong in the background, shown under the menus until the player moves on.
#[derive(Resource, Default)]
pub(crate) struct Notice(Option<String>);

impl Notice {
    pub(crate) fn show(&mut self, cause: impl Display) {
        warn!("{cause}");
        let cause = cause.to_string();
        let begins_with_a_place = cause.split(' ').next().is_some_and(|it| it.contains(['/', '.']));
        let cause = if begins_with_a_place { cause } else { words::capitalised(&cause) };
        self.0 = Some(if cause.ends_with('.') { cause } else { cause + "." });
    }

    pub(crate) fn clear(&mut self) {
        self.0 = None;
    }
}

pub(crate) fn plugin(app: &mut App) {
    let on = |screen: Screen| in_state(screen).and_then(in_state(Overlay::None));
    let pages = (
        (
            title::show.run_if(on(Screen::Title)),
            garage::show.run_if(on(Screen::Garage)),
            import::show.run_if(in_state(Overlay::Import)),
            guide::show.run_if(on(Screen::Guide)),
            bindings::show.run_if(in_state(Overlay::Bindings)),
        ),
        setup::show.run_if(on(Screen::Setup)),
        connect::host.run_if(on(Screen::Host)),
        connect::join.run_if(on(Screen::Join)),
        lobby::show.run_if(on(Screen::Lobby)),
        setup::show_caption.run_if(in_state(Overlay::None)),
        loading::show.run_if(on(Screen::Loading)),
        (pause::open, chat::open, hints::show, results::show).run_if(on(Screen::Battle)),
        pause::show.run_if(in_state(Overlay::Pause).and_then(in_state(Screen::Battle))),
        settings::show.run_if(in_state(Overlay::Settings)),
        players::show.run_if(in_state(Overlay::Players)),
        chat::show.run_if(in_state(Overlay::Chat)),
        downloads::show.run_if(in_state(Overlay::Downloads)),
        lab::show.run_if(in_state(Overlay::Lab).and_then(not(resource_exists::<Lab>))),
        streaming_lab::show.run_if(in_state(Overlay::Lab)),
        (bulletins::show, show_prompts),
        show_notice.run_if(
            not(in_state(Screen::Battle).or_else(in_state(Screen::Replay)))
                .or_else(not(in_state(Overlay::None))),
        ),
    );
    app.add_plugins(replays::plugin)
        .init_resource::<Notice>()
        .init_resource::<Bulletins>()
        .init_resource::<rows::Focus>()
        .init_resource::<chat::Draft>()
        .init_resource::<keypad::Keypad>()
        .add_systems(EguiPrimaryContextPass, keypad::show.before(Layer::Tools))
        .add_systems(OnEnter(Overlay::Import), import::open)
        .add_systems(OnEnter(Overlay::Players), afresh::<players::Leafing>)
        .add_systems(OnEnter(Overlay::Bindings), afresh::<bindings::Rebinding>)
        .add_systems(OnEnter(Screen::Title), afresh::<chat::Draft>)
        .add_systems(OnEnter(Screen::Setup), setup::list_maps)
        .add_systems(OnEnter(Screen::Join), connect::begin_search)
        .add_systems(OnExit(Screen::Join), connect::end_search)
        .add_systems(OnEnter(Screen::Lobby), (setup::list_maps, afresh::<lobby::Lobby>))
        .add_systems(Update, lobby::follow_the_map.run_if(in_state(Screen::Lobby)))
        .add_systems(OnExit(Screen::Replays), |mut notice: ResMut<Notice>| notice.clear())
        .add_systems(OnExit(Screen::Title), |mut notice: ResMut<Notice>| notice.clear())
        .add_systems(OnEnter(Screen::Loading), |mut notice: ResMut<Notice>| notice.clear())
        .add_systems(
            EguiPrimaryContextPass,
            (
                pages.chain().run_if(art::is_stocked),
                baking::show_progress.run_if(not(art::is_stocked)),
            )
                .in_set(Layer::Menus),
        );
}

/// A LAN match can close a page at any moment, so it is reset on the way in.
fn afresh<R: Resource + Default>(mut commands: Commands) {
    commands.insert_resource(R::default());
}

/// The buttons that work a menu, on the device in the player's hands.
fn show_prompts(
    mut contexts: EguiContexts,
    (screen, overlay, actions): (Res<State<Screen>>, Res<State<Overlay>>, Res<Actions>),
) -> Result {
    let is_a_menu = match (**screen, **overlay) {
        (_, Overlay::Lab) | (Screen::Loading, _) => false,
        (Screen::Battle | Screen::Replay, overlay) => overlay != Overlay::None,
        _ => true,
    };
    let can_go_back = (**screen, **overlay) != (Screen::Title, Overlay::None);
    let [select, back] = if actions.is_on_gamepad { ["A", "B"] } else { ["Enter", "Esc"] };
    let prompts = [
        (**overlay != Overlay::Chat).then_some((select, "Select")),
        (can_go_back && **overlay != Overlay::Chat).then_some((back, "Back")),
        (actions.is_on_gamepad && actions.is_typing).then_some(("Y", "Keyboard")),
    ];
    if is_a_menu {
        let pen = Pen::new(contexts.ctx_mut()?);
        let left = if **overlay == Overlay::Chat { pen.screen.center().x } else { title::MARGIN };
        pen.prompts(
            pos2(left, pen.screen.bottom() - 24.0),
            &Vec::from_iter(prompts.into_iter().flatten()),
        );
    }
    Ok(())
}

fn show_notice(mut contexts: EguiContexts, notice: Res<Notice>) -> Result {
    let Some(text) = &notice.0 else { return Ok(()) };
    let pen = Pen::new(contexts.ctx_mut()?);
    let width = pen.screen.width() - 128.0;
    let height = pen.paragraph_height(width - 32.0, Type::Body, text) + 20.0;
    let rect =
        Rect::from_min_size(pos2(64.0, pen.screen.bottom() - 12.0 - height), vec2(width, height));
    pen.panel(rect);
    pen.plate(rect, BAD.gamma_multiply(0.35), Stroke::NONE);
    pen.paragraph(rect.min + vec2(16.0, 10.0), width - 32.0, Type::Body, PAPER, text);
    Ok(())
}
