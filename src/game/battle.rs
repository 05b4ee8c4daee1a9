//! The link to the match's thread: frames come from it, and controls go to it.

use std::{path::PathBuf, sync::Arc};

use app::Saying;
use bevy::prelude::*;
use content::Class;
use net::{Command, Gaze};
use session::{Driver, LabSettings, Netcode};
use sim::{Controls, Drive, Frame, Phase, Stage, TankId};

use crate::{
    Overlay, Screen, Step,
    camera::View,
    input::{Action, Actions},
    lan::Link,
    menus::Bulletins,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Bots, behind a menu.
    Backdrop,
    Solo,
    Lab,
    StreamingLab,
    Lan,
    Replay,
}

#[derive(Resource)]
pub(crate) struct Battle {
    /// A replay has none.
    pub driver: Option<Arc<Driver>>,
    pub kind: Kind,
    /// What the player has asked to come back as.
    pub next_class: Option<Class>,
    pub lab: LabSettings,
    /// The frame's viewer is someone else's tank.
    pub is_spectating: bool,
    /// The recording of the match whose results are showing, once it is whole.
    pub replay: Option<PathBuf>,
    reported: u32,
}

impl Battle {
    pub(crate) fn new(driver: Option<Arc<Driver>>, kind: Kind) -> Self {
        let reported =
            driver.as_ref().and_then(|it| it.outcome_after(0)).map_or(0, |(count, _)| count);
        Self {
            driver,
            kind,
            next_class: None,
            lab: default(),
            is_spectating: false,
            replay: None,
            reported,
        }
    }

    pub(crate) fn command(&self, command: Command) {
        self.driver.iter().for_each(|driver| driver.command(command.clone()));
    }

    /// What Esc opens.
    pub(crate) fn menu(&self) -> Overlay {
        if matches!(self.kind, Kind::Lab | Kind::StreamingLab) {
            Overlay::Lab
        } else {
            Overlay::Pause
        }
    }
}

/// The instant on screen. All presentation is a function of this and of [`Staged`].
#[derive(Resource, Deref)]
pub(crate) struct Shown(pub Arc<Frame>);

/// The map and specs that [`Shown`] is played with.
#[derive(Resource, Deref)]
pub(crate) struct Staged(pub Stage);

/// How [`Shown`] is being looked at. It is set afresh each frame, by whatever gave that.
#[derive(Resource, Default)]
pub(crate) struct Viewpoint {
    /// In place of the player's own camera.
    pub view: Option<View>,
    /// The tank that wears the player's skin.
    pub own_tank: Option<TankId>,
    /// The frame's viewer is not "you".
    pub is_onlooker: bool,
    pub hides_sights: bool,
    pub hides_hud: bool,
    /// No key changes the match.
    pub is_recorded: bool,
    /// Each frame must be whole, however long that takes.
    pub is_filmed: bool,
    pub is_silent: bool,
    /// The match as it is now, while a killcam has the scene.
    pub live: Option<Arc<Frame>>,
    /// Set only in the garage.
    pub turntable: Option<Transform>,
}

/// The part of [`Step::Frame`] that takes the match's own frame.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct TakeFrame;

/// Whether the devices drive the tank and camera, and not a menu.
#[derive(Resource, Default)]
pub(crate) struct AtTheControls(pub bool);

/// What the netcode overlay shows, while it is on.
#[derive(Resource, Default)]
pub(crate) struct Inspected {
    pub is_on: bool,
    pub netcode: Option<Arc<Netcode>>,
}

#[derive(Resource)]
pub(crate) struct OnOutcome(pub app::OnOutcome);

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<AtTheControls>()
        .init_resource::<Inspected>()
        .init_resource::<Viewpoint>()
        .configure_sets(Update, TakeFrame.in_set(Step::Frame))
        .add_systems(Update, (take_frame, take_netcode, report_outcome).chain().in_set(TakeFrame))
        .add_systems(
            Update,
            (choose_a_class, send_controls, choose_whom_to_watch).chain().in_set(Step::Controls),
        );
}

fn take_frame(
    mut battle: ResMut<Battle>,
    (screen, overlay): (Res<State<Screen>>, Res<State<Overlay>>),
    (staged, link): (Res<Staged>, Option<Res<Link>>),
    (mut shown, mut viewpoint): (ResMut<Shown>, ResMut<Viewpoint>),
    mut at_the_controls: ResMut<AtTheControls>,
) {
    let Some(driver) = battle.driver.clone() else { return at_the_controls.0 = false };
    // A LAN match that has gone back to its lobby leaves its last frame up until the next is loaded.
    if let Some(frame) = driver.frame(&staged) {
        shown.0 = Arc::new(frame);
    }
    let is_playing = *screen == Screen::Battle && *overlay == Overlay::None;
    let is_experimenting = *screen == Screen::Battle && *overlay == Overlay::Lab;
    driver.set_paused(battle.kind != Kind::Backdrop && !is_playing && !is_experimenting);
    battle.is_spectating = battle.kind == Kind::Lan
        && link.is_some_and(|link| {
            link.party.iter().any(|party| party.is_playing && !party.has_a_tank)
        });
    driver.adjust_lab(LabSettings { is_on_autopilot: !is_playing, ..battle.lab });
    at_the_controls.0 = is_playing && !matches!(shown.phase, Phase::Results { .. });
    *viewpoint = Viewpoint {
        own_tank: shown.viewer.filter(|_| !battle.is_spectating),
        is_onlooker: battle.is_spectating,
        hides_sights: battle.is_spectating,
        // The fight behind the menus is only to look at.
        is_silent: *screen != Screen::Battle || !is_playing && battle.kind == Kind::Solo,
        ..default()
    };
}

fn take_netcode(
    mut battle: ResMut<Battle>,
    actions: Res<Actions>,
    mut inspected: ResMut<Inspected>,
) {
    inspected.is_on ^= actions.began(Action::Netcode);
    inspected.netcode =
        battle.driver.as_ref().filter(|_| inspected.is_on).and_then(|it| it.netcode());
    if actions.began(Action::SwitchSharing) {
        battle.lab.sharing = battle.lab.sharing.other();
    }
}

/// Asks the driver and not the frame, which a stalled window could miss the results in.
fn report_outcome(
    (mut battle, shown): (ResMut<Battle>, Res<Shown>),
    mut report: ResMut<OnOutcome>,
    (mut bulletins, time): (ResMut<Bulletins>, Res<Time<Real>>),
) {
    let Some(driver) = battle.driver.clone().filter(|_| battle.kind != Kind::Backdrop) else {
        return;
    };
    if let Some((count, outcome)) = driver.outcome_after(battle.reported) {
        report.0(&outcome);
        (battle.reported, battle.replay) = (count, outcome.replay);
    }
    battle.replay.take_if(|_| !matches!(shown.phase, Phase::Results { .. }));
    if let Some(notice) = driver.take_recording_notice() {
        bulletins.post("recording", Saying::Fault(notice), &time);
    }
}

fn send_controls(
    battle: Res<Battle>,
    actions: Res<Actions>,
    (view, viewpoint): (Res<View>, Res<Viewpoint>),
    at_the_controls: Res<AtTheControls>,
) {
    let Some(driver) = &battle.driver else { return };
    let idle = Controls { next_class: battle.next_class, ..default() };
    let playing = Controls {
        drive: Drive { throttle: actions.drive.y, steer: actions.drive.x },
        aim: Some(view.aim),
        fire: actions.is_held(Action::Fire),
        ability: actions.began(Action::Ability),
        ping: actions.began(Action::Ping),
        ..idle
    };
    driver.set_controls(if at_the_controls.0 { playing } else { idle });
    // A killcam's camera is in another time, and is not to be recorded as the player's.
    if viewpoint.live.is_none() {
        let (eye, direction) = (view.transform.translation, view.transform.forward().into());
        driver.set_camera(Gaze { eye, direction, is_sniping: view.is_sniping });
    }
}

/// While the respawn panel is up.
fn choose_a_class(
    mut battle: ResMut<Battle>,
    (actions, at_the_controls): (Res<Actions>, Res<AtTheControls>),
    (shown, viewpoint): (Res<Shown>, Res<Viewpoint>),
) {
    let shown = viewpoint.live.as_ref().unwrap_or(&shown);
    let is_choosing = at_the_controls.0 && !battle.is_spectating;
    let Some(wreck) = shown.viewer().filter(|tank| is_choosing && !tank.is_alive()) else { return };
    let chosen = battle.next_class.unwrap_or(wreck.class) as usize;
    let choices = [
        (Action::Scout, 0),
        (Action::Striker, 1),
        (Action::Bulwark, 2),
        (Action::PreviousClass, chosen.saturating_sub(1)),
        (Action::NextClass, chosen + 1),
    ];
    let wanted = choices.into_iter().find(|&(action, _)| actions.began(action));
    if let Some(&class) = wanted.and_then(|(_, index)| Class::ALL.get(index)) {
        battle.next_class = Some(class);
    }
}

fn choose_whom_to_watch(
    battle: Res<Battle>,
    actions: Res<Actions>,
    shown: Res<Shown>,
    at_the_controls: Res<AtTheControls>,
) {
    let by = isize::from(actions.began(Action::Fire) || actions.began(Action::Right))
        - isize::from(actions.began(Action::Left));
    let watched = shown.tanks.iter().position(|tank| Some(tank.id) == shown.viewer);
    if let Some(index) = watched.filter(|_| by != 0 && battle.is_spectating && at_the_controls.0) {
        let next = (index as isize + by).rem_euclid(shown.tanks.len() as isize);
        battle.driver.iter().for_each(|driver| driver.watch(shown.tanks[next as usize].id));
    }
}
