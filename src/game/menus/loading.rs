//! What is shown while a battle or a replay loads: the controls, for those who are about to need them.

use bevy::prelude::*;
use bevy_egui::egui::{Align2, vec2};

use super::{replays::keys_card, rows::Menu, settings::controls_card};
use crate::{
    kit::{ACCENT, PAPER, Type},
    loading::Awaited,
};

pub(super) fn show(mut menu: Menu, time: Res<Time>, loading: Res<Awaited>) -> Result {
    let pen = menu.pen()?;
    pen.dim(1.0);
    let middle = pen.screen.center();
    let word = pen.text(
        middle - vec2(-20.0, 220.0),
        Align2::CENTER_CENTER,
        Type::Heading,
        PAPER,
        "Loading",
    );
    let turn = time.elapsed_secs().fract();
    pen.arc(word.left_center() - vec2(26.0, 0.0), 11.0, [turn, turn + 0.7], 4.0, ACCENT);
    if loading.is_a_replay {
        keys_card(&pen, middle - vec2(188.0, 180.0));
    } else {
        controls_card(&pen, middle - vec2(260.0, 160.0));
    }
    Ok(())
}
