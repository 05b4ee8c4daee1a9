//! The HUD inspector: what was invalidated and why, what that cost, and what it would cost with no
//! caching. It is drawn in egui, so that it is no part of what it measures.

mod flashes;
mod panel;

use std::{collections::VecDeque, time::Duration};

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use ui::Stats;
use ui_bevy::RetainedUiSystems;

use self::flashes::Flashes;
use super::Readout;
use crate::{
    Overlay, Screen,
    input::{Action, Actions},
    kit::{Layer, Pen},
    preferences::Preferences,
};

const FRAMES_KEPT: usize = 240;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Inspecting {
    #[default]
    Off,
    On,
    Uncached,
}

impl Inspecting {
    pub(crate) const ALL: [Self; 3] = [Self::Off, Self::On, Self::Uncached];

    pub(crate) fn name(self) -> &'static str {
        ["Off", "On", "No cache"][self as usize]
    }
}

#[derive(Resource, Default)]
pub(crate) struct Inspector {
    pub mode: Inspecting,
    /// The HUD's time in each frame, oldest first.
    times: VecDeque<Duration>,
    /// How many of the latest were with caching as it is now.
    alike: usize,
    was_uncached: bool,
    stats: Stats,
    flashes: Flashes,
}

pub(super) fn plugin(app: &mut App) {
    let in_battle = || {
        in_state(Screen::Battle).or_else(in_state(Screen::Replay)).and_then(in_state(Overlay::None))
    };
    app.init_resource::<Inspector>()
        .add_systems(OnEnter(Screen::Title), |mut it: ResMut<Inspector>| it.mode = Inspecting::Off)
        .add_systems(
            PostUpdate,
            (switch, record.run_if(in_battle())).chain().before(RetainedUiSystems::Update),
        )
        .add_systems(EguiPrimaryContextPass, draw.in_set(Layer::Tools).run_if(in_battle()));
}

fn switch(actions: Res<Actions>, mut inspector: ResMut<Inspector>, mut readout: ResMut<Readout>) {
    let (toggles, switches) =
        (actions.began(Action::Inspector), actions.began(Action::SwitchCaching));
    inspector.mode = match inspector.mode {
        Inspecting::Off if toggles => Inspecting::On,
        _ if toggles => Inspecting::Off,
        Inspecting::On if switches => Inspecting::Uncached,
        Inspecting::Uncached if switches => Inspecting::On,
        mode => mode,
    };
    readout.ui.set_tracing(inspector.mode != Inspecting::Off);
    readout.ui.set_caching(inspector.mode != Inspecting::Uncached);
}

/// Of the frame before, whose uploads are done.
fn record(mut inspector: ResMut<Inspector>, readout: Res<Readout>, time: Res<Time<Real>>) {
    // The median is of one way or the other.
    let is_uncached = inspector.mode == Inspecting::Uncached;
    let is_the_same = std::mem::replace(&mut inspector.was_uncached, is_uncached) == is_uncached;
    inspector.alike = if is_the_same { inspector.alike + 1 } else { 0 };
    if inspector.times.len() == FRAMES_KEPT {
        inspector.times.pop_front();
    }
    inspector.times.push_back(readout.cpu_time());
    inspector.stats = readout.ui.stats();
    inspector.flashes.note(readout.ui.trace(), time.elapsed_secs());
}

fn draw(
    mut contexts: EguiContexts,
    (inspector, readout): (Res<Inspector>, Res<Readout>),
    (time, preferences): (Res<Time<Real>>, Res<Preferences>),
) -> Result {
    if inspector.mode != Inspecting::Off {
        let pen = Pen::new(contexts.ctx_mut()?);
        inspector.flashes.draw(&pen, &readout.ui, time.elapsed_secs());
        let [switches, hides] =
            [Action::SwitchCaching, Action::Inspector].map(|it| preferences.key(it));
        let keys = format!("{switches} switches, {hides} hides");
        panel::draw(&pen, &inspector, readout.ui.element_count(), &keys);
    }
    Ok(())
}
