//! Where the window and the match's thread leave things for each other. Each holds a lock only to
//! copy in or out.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc::Sender},
    time::Instant,
};

use net::{Command, Gaze};
use sim::{Controls, Frame, Stage, TankId};

use super::Party;
use crate::{LabSettings, Netcode, Outcome};

#[derive(Debug, Default)]
pub(super) struct Desk {
    asked: Mutex<Asked>,
    shown: Mutex<Shown>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Asked {
    /// `held`, with every press since the last step, however brief it was.
    pub controls: Controls,
    held: Controls,
    /// When they were last set.
    pub steered_at: Option<Instant>,
    pub camera: Option<Gaze>,
    pub watched: Option<TankId>,
    pub commands: Vec<Command>,
    pub stage: Option<(Stage, Sender<()>)>,
    pub lab: LabSettings,
    pub is_running: bool,
    pub wants_to_stop: bool,
}

#[derive(Debug, Default)]
pub(super) struct Shown {
    pub scene: Option<Scene>,
    pub party: Option<Arc<Party>>,
    pub netcode: Option<Arc<Netcode>>,
    /// With how many matches have ended.
    pub outcome: Option<(u32, Outcome)>,
}

#[derive(Debug, Clone)]
pub(super) struct Scene {
    pub stage: Stage,
    pub frames: [Arc<Frame>; 2],
    pub stepped_at: Instant,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Desk {
    pub(super) fn ask(&self, change: impl FnOnce(&mut Asked)) {
        change(&mut lock(&self.asked));
    }

    pub(super) fn set_controls(&self, controls: Controls) {
        let mut asked = lock(&self.asked);
        let pending = asked.controls;
        asked.controls = Controls {
            fire: controls.fire || pending.fire,
            ability: controls.ability || pending.ability,
            ping: controls.ping || pending.ping,
            ..controls
        };
        (asked.held, asked.steered_at) = (controls, Some(Instant::now()));
    }

    /// Uses up the presses and the commands.
    pub(super) fn take(&self) -> Asked {
        let mut asked = lock(&self.asked);
        let next = Asked { controls: asked.held, commands: Vec::new(), stage: None, ..*asked };
        std::mem::replace(&mut asked, next)
    }

    pub(super) fn read<R>(&self, read: impl FnOnce(&mut Shown) -> R) -> R {
        read(&mut lock(&self.shown))
    }

    /// With no `netcode`, the last one stays.
    pub(super) fn show(
        &self,
        stage: &Stage,
        frame: Frame,
        stepped_at: Instant,
        netcode: Option<Netcode>,
    ) {
        let (frame, netcode) = (Arc::new(frame), netcode.map(Arc::new));
        let mut shown = lock(&self.shown);
        let earlier = shown.scene.as_ref().map_or(&frame, |scene| &scene.frames[1]).clone();
        shown.scene = Some(Scene { stage: stage.clone(), frames: [earlier, frame], stepped_at });
        shown.netcode = netcode.or(shown.netcode.take());
    }

    pub(super) fn report(&self, outcome: Outcome) {
        let mut shown = lock(&self.shown);
        shown.outcome = Some((shown.outcome.as_ref().map_or(0, |&(count, _)| count) + 1, outcome));
    }
}
