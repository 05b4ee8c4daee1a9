//! While the player waits to respawn, the scene shows the last seconds again from behind their killer.
//! The match runs on, and the HUD stays with it.

use std::sync::Arc;

use bevy::{
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
};
use replay::{Replay, killcam_shot};
use sim::{Frame, Phase, TankId, Tick, What};

use super::angles::Scene;
use crate::{
    Step,
    battle::{AtTheControls, Battle, Shown, Staged, TakeFrame, Viewpoint},
    input::{Action, Actions},
    preferences::Preferences,
};

/// The wreck is seen live for this long, and the replay runs to that moment.
const BEGINS_AFTER_S: f32 = 1.0;
/// It ends this long before the respawn, so that the camera is back in time.
const ENDS_EARLY_S: f32 = 0.2;
const LONGEST_S: f32 = 4.0;

#[derive(Default)]
enum Reel {
    #[default]
    None,
    Fetching(Task<Option<Replay>>),
    Showing(Box<Replay>),
}

#[derive(Default)]
struct Killcam {
    /// The cut and the death that it is of.
    death: Option<(u32, Tick)>,
    reel: Reel,
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show.in_set(Step::Frame).after(TakeFrame));
}

/// The viewer, their killer, and when.
fn death(frame: &Frame) -> Option<(TankId, TankId, Tick)> {
    let (viewer, died) = frame.viewer().and_then(|tank| Some((tank.id, tank.timers.destroyed?)))?;
    frame.events.iter().rev().find_map(|event| match event.what {
        What::Destroyed { victim, killer } if victim == viewer => Some((viewer, killer, died)),
        _ => None,
    })
}

fn show(
    mut killcam: Local<Killcam>,
    (battle, staged, preferences): (Res<Battle>, Res<Staged>, Res<Preferences>),
    (actions, at_the_controls): (Res<Actions>, Res<AtTheControls>),
    (mut shown, mut viewpoint): (ResMut<Shown>, ResMut<Viewpoint>),
) {
    let is_wanted =
        preferences.killcam && !battle.is_spectating && matches!(shown.phase, Phase::Battle { .. });
    let driver = battle.driver.as_ref().filter(|_| is_wanted);
    let length_s = (staged.specs.modes.respawn_s - BEGINS_AFTER_S - ENDS_EARLY_S).min(LONGEST_S);
    let is_its_time = |&(.., died): &(TankId, TankId, Tick)| {
        (0.0..length_s).contains(&(shown.age_s(died) - BEGINS_AFTER_S))
    };
    let Some((driver, (victim, killer, died))) = driver.zip(death(&shown).filter(is_its_time))
    else {
        return killcam.reel = Reel::None;
    };
    if killcam.death.replace((shown.cut, died)) != killcam.death {
        let driver = driver.clone();
        killcam.reel = Reel::Fetching(IoTaskPool::get().spawn(async move { driver.recent() }));
    }
    if actions.began(Action::Ability) && at_the_controls.0 {
        killcam.reel = Reel::None;
    }
    if let Reel::Fetching(task) = &mut killcam.reel
        && let Some(replay) = check_ready(task)
    {
        // The map may have been edited since.
        let fits = |replay: &Replay| replay.stage().arena.text == staged.arena.text;
        killcam.reel =
            replay.filter(fits).map_or(Reel::None, |replay| Reel::Showing(Box::new(replay)));
    }
    let Reel::Showing(replay) = &mut killcam.reel else { return };
    let frame =
        Frame { cut: !shown.cut, ..replay.frame(shown.time_s - f64::from(length_s), Some(victim)) };
    let Some(shot) = killcam_shot(&frame, &staged, killer, victim) else { return };
    let scene = Scene::new(frame, shot, default());
    viewpoint.view = Some(scene.view(&staged));
    viewpoint.live = Some(std::mem::replace(&mut shown.0, Arc::new(scene.frame)));
}
