//! Runs a match in real time on its own thread, so that the rules and the network keep their pace
//! whatever the window does.

mod desk;
mod herald;
mod networked;
mod offline;
mod party;
mod remote;

use std::{
    sync::{Arc, mpsc},
    thread::{self, JoinHandle},
    time::Duration,
};

use net::{Command, Gaze};
pub use party::{LinkReport, Party};
pub use remote::Remote;
use replay::Replay;
use sim::{Controls, Frame, Stage, TICKS_PER_S, TankId};

use self::{desk::Desk, herald::Herald};
use crate::{Lab, LabSettings, Lan, Netcode, Outcome, Recording, Session};

const STEP: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_S as u64);

/// Whatever a [`Driver`] can run.
pub enum Playable {
    Solo(Box<Session>),
    Lab(Box<Lab>),
    Lan(Box<Lan>),
}

/// Dropping it ends a solo match, and leaves a networked one.
#[derive(Debug)]
pub struct Driver {
    desk: Arc<Desk>,
    thread: Option<JoinHandle<()>>,
    recording: Option<Recording>,
}

impl Driver {
    /// All but a LAN match start paused, so that the countdown waits until there is a picture. One
    /// that has been given an [`Archive`](crate::Archive) is recorded.
    pub fn start(playable: Playable) -> std::io::Result<Self> {
        let desk = Arc::new(Desk::default());
        let theirs = desk.clone();
        let recording = match &playable {
            Playable::Solo(session) => session.recording().cloned(),
            Playable::Lab(_) => None,
            Playable::Lan(lan) => lan.recording.clone(),
        };
        let herald = Herald::new(recording.clone());
        let run: Box<dyn FnOnce() + Send> = match playable {
            Playable::Solo(session) => offline::prepare(*session, theirs, herald),
            Playable::Lab(lab) => offline::prepare(*lab, theirs, herald),
            Playable::Lan(lan) => Box::new(move || networked::run(*lan, &theirs, herald)),
        };
        let thread = Some(thread::Builder::new().name("match".into()).spawn(run)?);
        Ok(Self { desk, thread, recording })
    }

    pub fn set_controls(&self, controls: Controls) {
        self.desk.set_controls(controls);
    }

    /// What the player looks at decides which tanks are heard of most.
    pub fn set_camera(&self, camera: Gaze) {
        self.desk.ask(|asked| asked.camera = Some(camera));
    }

    /// Whose eyes the frames are through, for a peer that has no tank.
    pub fn watch(&self, tank: TankId) {
        self.desk.ask(|asked| asked.watched = Some(tank));
    }

    /// A LAN match is never paused.
    pub fn set_paused(&self, is_paused: bool) {
        self.desk.ask(|asked| asked.is_running = !is_paused);
    }

    /// A solo match and the lab heed only [`Command::Start`] and [`Command::Wear`], paused or not. A
    /// solo match also names the catalogue of a [`Command::Offer`] in its replay.
    pub fn command(&self, command: Command) {
        self.desk.ask(|asked| asked.commands.push(command));
    }

    pub fn remote(&self) -> Remote {
        Remote(Arc::downgrade(&self.desk))
    }

    /// Has a solo match go on with an edited map or edited specs, and waits until it does.
    pub fn restage(&self, stage: Stage) {
        let (done, is_done) = mpsc::channel();
        self.desk.ask(|asked| asked.stage = Some((stage, done)));
        // The limit is for a thread that has died.
        let _ = is_done.recv_timeout(Duration::from_secs(30));
    }

    pub fn adjust_lab(&self, settings: LabSettings) {
        self.desk.ask(|asked| asked.lab = settings);
    }

    /// What the latest frame is played on. A LAN match has none in its lobby.
    pub fn stage(&self) -> Option<Stage> {
        self.desk.read(|shown| shown.scene.as_ref().map(|scene| scene.stage.clone()))
    }

    /// The match as it should look just now, between its last two steps, if it is on this stage.
    pub fn frame(&self, stage: &Stage) -> Option<Frame> {
        let scene = self.desk.read(|shown| shown.scene.clone())?;
        let ([earlier, latest], part) =
            (&scene.frames, scene.stepped_at.elapsed().div_duration_f32(STEP));
        Arc::ptr_eq(&scene.stage.arena, &stage.arena)
            .then(|| latest.blended_from(earlier, part.min(1.0)))
    }

    /// Only a LAN match has one.
    pub fn party(&self) -> Option<Arc<Party>> {
        self.desk.read(|shown| shown.party.clone())
    }

    /// A solo match has none.
    pub fn netcode(&self) -> Option<Arc<Netcode>> {
        self.desk.read(|shown| shown.netcode.clone())
    }

    /// Why the match is not, or is no longer, being recorded. Each is given once.
    pub fn take_recording_notice(&self) -> Option<String> {
        self.recording.as_ref()?.take_notice()
    }

    /// The last seconds up to now, from memory, whatever has become of the file.
    pub fn recent(&self) -> Option<Replay> {
        self.recording.as_ref()?.recent()
    }

    /// The last match to have ended and its count, if that is more than `count`.
    pub fn outcome_after(&self, count: u32) -> Option<(u32, Outcome)> {
        self.desk.read(|shown| shown.outcome.as_ref().filter(|(ended, _)| *ended > count).cloned())
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        self.desk.ask(|asked| asked.wants_to_stop = true);
        if let Some(thread) = self.thread.take() {
            thread.thread().unpark();
            // If it panicked, it has already said why.
            let _ = thread.join();
        }
    }
}
