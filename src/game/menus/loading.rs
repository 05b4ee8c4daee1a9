//! What is shown while a battle or a replay loads: the map, the controls, and how far it has got.

use bevy::prelude::*;
use bevy_egui::egui::{Align2, Rect, vec2};

use super::{cards::map_card, key_cards, rows::Menu};
use crate::{
    Screen,
    battle::{Shown, Staged},
    input::Actions,
    kit::{ACCENT, MUTED, MapPicture, PAPER, Type},
    lan::Link,
    loading::{Awaited, Pending, ShowChosenMap},
    preferences::Preferences,
    theatre::Filming,
};

const WIDTH: f32 = 730.0;
const HEIGHT: f32 = 432.0;

pub(super) fn show(
    mut menu: Menu,
    (awaited, pending): (Res<Awaited>, Option<Res<Pending>>),
    (shown, staged): (Option<Res<Shown>>, Option<Res<Staged>>),
    picture: Option<ResMut<MapPicture>>,
    (preferences, actions): (Res<Preferences>, Res<Actions>),
    (link, filming): (Option<Res<Link>>, Option<Res<Filming>>),
    (mut commands, mut screen): (Commands, ResMut<NextState<Screen>>),
) -> Result {
    let pen = menu.pen()?;
    pen.dim(1.0);
    let top_left = pen.screen.center() - vec2(WIDTH / 2.0, HEIGHT / 2.0 + 40.0);
    let keys = Rect::from_min_size(top_left + vec2(320.0, 0.0), vec2(WIDTH - 320.0, HEIGHT));
    pen.panel(Rect::from_min_size(top_left, vec2(300.0, HEIGHT)));
    if let (None, Some(shown), Some(staged), Some(mut picture)) = (pending, shown, staged, picture)
    {
        map_card(&pen, top_left, &staged.arena, &mut picture, shown.rules.mode);
    }
    let card = if awaited.is_a_replay { key_cards::for_replay } else { key_cards::for_battle };
    card(&pen, keys, &preferences.bindings, actions.device());

    let bar = Rect::from_min_size(top_left + vec2(0.0, HEIGHT + 56.0), vec2(WIDTH, 8.0));
    pen.bar(bar, 1.0, PAPER.gamma_multiply(0.12));
    pen.bar(bar.with_max_x(bar.left() + WIDTH * awaited.share), 1.0, ACCENT);
    pen.text(
        bar.left_top() - vec2(0.0, 10.0),
        Align2::LEFT_BOTTOM,
        Type::Strong,
        PAPER,
        awaited.task,
    );
    let percent = format!("{:.0}%", awaited.share * 100.0);
    pen.text(bar.right_top() - vec2(0.0, 10.0), Align2::RIGHT_BOTTOM, Type::Body, MUTED, percent);

    if menu.goes_back() && filming.is_none() {
        match link {
            Some(link) => link.leave(),
            None => {
                commands.trigger(ShowChosenMap);
                screen.set(Screen::Title);
            }
        }
    }
    Ok(())
}
