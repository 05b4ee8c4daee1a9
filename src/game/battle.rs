//! The link to the match's thread: frames come from it, and controls go to it.

use bevy::prelude::*;
use content::Class;
use session::Driver;
use sim::{Controls, Drive, Frame, Phase, Stage};

use crate::{
    Overlay, Screen, Step,
    camera::View,
    input::{Action, Actions},
};

#[derive(Resource)]
pub(crate) struct Battle {
    pub driver: Driver,
    /// What the player has asked to come back as.
    pub next_class: Option<Class>,
    reported_round: Option<u32>,
}

impl Battle {
    pub(crate) fn new(driver: Driver) -> Self {
        Self { driver, next_class: None, reported_round: None }
    }
}

/// The instant on screen. All presentation is a function of this and of [`Staged`].
#[derive(Resource, Deref)]
pub(crate) struct Shown(pub Frame);

/// The map and specs that [`Shown`] is played with.
#[derive(Resource, Deref)]
pub(crate) struct Staged(pub Stage);

/// Whether the devices drive the tank and camera, and not a menu.
#[derive(Resource, Default)]
pub(crate) struct AtTheControls(pub bool);

#[derive(Resource)]
pub(crate) struct OnOutcome(pub app::OnOutcome);

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<AtTheControls>()
        .add_systems(Update, (take_frame, report_outcome).chain().in_set(Step::Frame))
        .add_systems(Update, send_controls.in_set(Step::Controls));
}

fn take_frame(
    battle: Res<Battle>,
    screen: Res<State<Screen>>,
    overlay: Res<State<Overlay>>,
    mut shown: ResMut<Shown>,
    mut at_the_controls: ResMut<AtTheControls>,
) {
    shown.0 = battle.driver.frame();
    let is_playing = *screen == Screen::Battle && *overlay == Overlay::None;
    battle.driver.set_paused(shown.viewer.is_some() && !is_playing);
    at_the_controls.0 = is_playing && !matches!(shown.phase, Phase::Results { .. });
}

/// Asks the driver and not the frame, which a stalled window could miss the results in.
fn report_outcome(mut battle: ResMut<Battle>, shown: Res<Shown>, mut report: ResMut<OnOutcome>) {
    let ended = battle.driver.outcome_after(battle.reported_round);
    if let Some((round, outcome)) = ended.filter(|_| shown.viewer.is_some()) {
        battle.reported_round = Some(round);
        report.0(&outcome);
    }
}

fn send_controls(
    battle: Res<Battle>,
    actions: Res<Actions>,
    view: Res<View>,
    at_the_controls: Res<AtTheControls>,
) {
    let idle = Controls { next_class: battle.next_class, ..default() };
    let playing = Controls {
        drive: Drive { throttle: actions.drive.y, steer: actions.drive.x },
        aim: Some(view.aim),
        fire: actions.is_held(Action::Fire),
        ability: actions.began(Action::Ability),
        ping: actions.began(Action::Ping),
        ..idle
    };
    battle.driver.set_controls(if at_the_controls.0 { playing } else { idle });
}
