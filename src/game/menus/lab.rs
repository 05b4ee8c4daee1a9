//! The Netcode lab's panel. The battle runs on beside it, with a bot at the player's controls.

use bevy::prelude::*;
use bevy_egui::egui::{Align2, Rect, pos2, vec2};
use net::Sharing;
use session::{Lab, LabSettings};

use super::rows::{Menu, Rows};
use crate::{
    Overlay, Screen,
    battle::{Battle, Inspected},
    kit::{ACCENT, PAPER, Pen, Type, words},
};

const WIDTH: f32 = 400.0;
/// The uplink's slider moves by this share of a doubling.
const DOUBLINGS_PER_STEP: f32 = 0.5;

const FOCUS_SETS: &str = "Nobody can watch 31 tanks. So each sends 20 updates a second only to the few \
    who are watching it, and one forecast a second to the rest. Green tanks are followed; amber ones drive \
    themselves. Now switch to equal rate.";
const EQUAL_RATE: &str = "Each tank now spreads the same uplink evenly over all 31. The rest get better, \
    but the four that you are watching lose their share: see their updates a second fall. Thin the \
    uplink, and all the ghosts pull away.";

pub(super) fn show(
    mut menu: Menu,
    (mut battle, mut inspected): (ResMut<Battle>, ResMut<Inspected>),
    mut screen: ResMut<NextState<Screen>>,
    mut overlay: ResMut<NextState<Overlay>>,
) -> Result {
    let premise = format!(
        "These {} tanks are {0} real peers on thin links, with no server. A ghost shows where a tank really is.",
        Lab::PEERS
    );
    let shown = usize::from(battle.lab.sharing == Sharing::EqualRate);
    let card = card(&menu.pen()?, "Netcode lab", &premise, [FOCUS_SETS, EQUAL_RATE], shown);
    let goes_back = menu.goes_back();
    let mut rows = menu.rows("lab", 0, card.left_bottom() + vec2(0.0, 6.0), WIDTH)?;
    links(&mut rows, &mut battle.lab);
    rows.switch("Overlay", &mut inspected.is_on);
    ways_out(&mut rows, goes_back, &mut screen, &mut overlay);
    Ok(())
}

/// What a lab is, and what to try in it. It has room for any of `hints`, so that the rows below stay put.
pub(super) fn card(pen: &Pen, title: &str, premise: &str, hints: [&str; 2], shown: usize) -> Rect {
    let height = |text| pen.paragraph_height(WIDTH - 32.0, Type::Body, text);
    let size = vec2(WIDTH, 82.0 + height(premise) + height(hints[0]).max(height(hints[1])));
    let card = Rect::from_min_size(pos2(20.0, pen.screen.center().y - 320.0), size);
    pen.panel(card);
    let inner = card.shrink(16.0);
    pen.text(inner.min, Align2::LEFT_TOP, Type::Heading, PAPER, title);
    let premise =
        pen.paragraph(inner.min + vec2(0.0, 40.0), inner.width(), Type::Body, PAPER, premise);
    let below = premise.left_bottom() + vec2(0.0, 10.0);
    pen.paragraph(below, inner.width(), Type::Body, ACCENT, hints[shown]);
    card
}

pub(super) fn ways_out(
    rows: &mut Rows,
    goes_back: bool,
    screen: &mut NextState<Screen>,
    overlay: &mut NextState<Overlay>,
) {
    rows.gap();
    if rows.button("Take the controls") || goes_back {
        overlay.set(Overlay::None);
    }
    if rows.button("Leave the lab") {
        screen.set(Screen::Guide);
        overlay.set(Overlay::None);
    }
}

fn links(rows: &mut Rows, lab: &mut LabSettings) {
    rows.pick(
        "Updates",
        &mut lab.sharing,
        &[Sharing::FocusSets, Sharing::EqualRate],
        words::sharing,
    );
    let doublings = |kbit: &u32| (*kbit as f32).log2();
    let range =
        doublings(LabSettings::UPLINK_KBIT.start())..=doublings(LabSettings::UPLINK_KBIT.end());
    let text = format!("{} k", lab.uplink_kbit);
    if let Some(wanted) =
        rows.slider("Uplink, bit/s", doublings(&lab.uplink_kbit), range, DOUBLINGS_PER_STEP, &text)
    {
        lab.uplink_kbit = wanted.exp2().round() as u32;
    }
    for (label, value, range, step, unit) in [
        ("Round trip", &mut lab.round_trip_ms, LabSettings::ROUND_TRIP_MS, 20.0, " ms"),
        ("Loss", &mut lab.loss_percent, LabSettings::LOSS_PERCENT, 1.0, "%"),
    ] {
        let range = *range.start() as f32..=*range.end() as f32;
        let wanted = rows.slider(label, *value as f32, range, step, &format!("{value}{unit}"));
        *value = wanted.map_or(*value, |wanted| wanted as u32);
    }
}
