//! The Streaming lab's panel. The battle runs on beside it, with a bot at the player's controls.

use app::StreamingLab;
use bevy::prelude::*;
use bevy_egui::egui::vec2;

use super::{lab, rows::Menu};
use crate::{
    Overlay, Screen,
    streaming::{Insight, Lab},
};

const PREMISE: &str = "The game has only the small mips of its textures. The rest come from a hub on \
    this machine, over a slow link, as they are seen. What is near sharpens first.";
const THROTTLED: &str = "The throttle pings the link as a match would. It creeps up until the ping \
    grows, and backs off. Now switch it off, and watch the ping.";
const UNTHROTTLED: &str = "Downloads now fill the link's buffer, and every packet of a match would \
    wait behind them. Compare the two pings on the right.";

pub(super) fn show(
    mut menu: Menu,
    (mut lab, mut insight): (If<ResMut<Lab>>, ResMut<Insight>),
    (mut screen, mut overlay): (ResMut<NextState<Screen>>, ResMut<NextState<Overlay>>),
) -> Result {
    let shown = usize::from(lab.is_throttled);
    let card = lab::card(&menu.pen()?, "Streaming lab", PREMISE, [UNTHROTTLED, THROTTLED], shown);
    let goes_back = menu.goes_back();
    let mut rows =
        menu.rows("streaming lab", 0, card.left_bottom() + vec2(0.0, 6.0), card.width())?;
    // The slider moves by doublings from the slowest link.
    let slowest = *StreamingLab::KBIT.start() as f32;
    let doublings = |kbit: u32| (kbit as f32 / slowest).log2();
    let (range, text) = (0.0..=doublings(*StreamingLab::KBIT.end()), lab.kbit as f32 / 1000.0);
    if let Some(wanted) =
        rows.slider("Link, Mbit/s", doublings(lab.kbit), range, 1.0, &text.to_string())
    {
        lab.kbit = (slowest * wanted.exp2()) as u32;
    }
    rows.switch("Throttle", &mut lab.is_throttled);
    rows.switch("Tint by mips", &mut insight.is_tinted);
    lab.starts_over |= rows.button("Empty the cache");
    lab::ways_out(&mut rows, goes_back, &mut screen, &mut overlay);
    Ok(())
}
