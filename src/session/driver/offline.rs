//! The thread of a match that is all on this machine, and so can be paused.

use std::{
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use net::Command;
use sim::{Frame, Stage};

use super::{
    STEP,
    desk::{Asked, Desk},
    herald::Herald,
};
use crate::{Lab, Netcode, Outcome, Session};

/// After a longer hold-up, such as a laptop's sleep, the match resumes instead of catching up.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(500);

pub(super) trait Offline: Send + 'static {
    fn command(&mut self, command: Command);
    fn restage(&mut self, _stage: Stage) {}
    fn step(&mut self, asked: &Asked) -> Option<Netcode>;
    fn scene(&self) -> Option<(&Stage, Frame)>;
    /// While the results are showing.
    fn outcome(&self) -> Option<Outcome>;
}

impl Offline for Session {
    fn command(&mut self, command: Command) {
        match command {
            Command::Start => self.open_round(),
            Command::Wear(skin) => self.wear(skin),
            Command::Offer(offer) if offer.is_sound() => {
                self.recording().inspect(|it| it.set_catalogue(offer.catalogue));
            }
            _ => {}
        }
    }

    fn restage(&mut self, stage: Stage) {
        self.restage(stage);
    }

    fn step(&mut self, asked: &Asked) -> Option<Netcode> {
        self.call_the_stand_in(asked.lab.is_on_autopilot);
        self.step_with_camera(&asked.controls, asked.camera);
        None
    }

    fn scene(&self) -> Option<(&Stage, Frame)> {
        Some((self.world().stage(), self.frame()))
    }

    fn outcome(&self) -> Option<Outcome> {
        self.outcome()
    }
}

impl Offline for Lab {
    fn command(&mut self, command: Command) {
        match command {
            Command::Start => self.restart(),
            Command::Wear(skin) => self.wear(skin),
            _ => {}
        }
    }

    fn step(&mut self, asked: &Asked) -> Option<Netcode> {
        self.adjust(asked.lab);
        Some(self.step(&asked.controls, asked.camera))
    }

    fn scene(&self) -> Option<(&Stage, Frame)> {
        super::networked::scene(self.node(), None)
    }

    fn outcome(&self) -> Option<Outcome> {
        None
    }
}

/// Shows the first frame at once, and gives what the thread is to run.
pub(super) fn prepare(
    game: impl Offline,
    desk: Arc<Desk>,
    mut herald: Herald,
) -> Box<dyn FnOnce() + Send> {
    if let Some((stage, frame)) = game.scene() {
        desk.show(stage, frame, Instant::now(), None);
    }
    Box::new(move || run(game, &desk, &mut herald))
}

fn run(mut game: impl Offline, desk: &Desk, herald: &mut Herald) {
    let (mut due, mut was_over) = (Instant::now(), false);
    loop {
        thread::park_timeout(due.saturating_duration_since(Instant::now()));
        if due.elapsed() > LONGEST_CATCH_UP {
            due = Instant::now();
        }
        let stepped_at = due;
        due += STEP;
        herald.report_if_due(desk);
        let mut asked = desk.take();
        if asked.wants_to_stop {
            return;
        }
        let is_dressed = asked.commands.iter().any(|it| matches!(it, Command::Wear(_)));
        asked.commands.drain(..).for_each(|command| game.command(command));
        let restaged = asked.stage.take().map(|(stage, done)| {
            game.restage(stage);
            done
        });
        // Both show at once, paused or not.
        if (is_dressed || restaged.is_some())
            && let Some((stage, frame)) = game.scene()
        {
            desk.show(stage, frame, stepped_at, None);
        }
        // This tells whoever asked.
        drop(restaged);
        if !asked.is_running {
            continue;
        }
        let netcode = game.step(&asked);
        let Some((stage, frame)) = game.scene() else { continue };
        let is_over = matches!(frame.phase, sim::Phase::Results { .. });
        desk.show(stage, frame, stepped_at, netcode);
        if !std::mem::replace(&mut was_over, is_over) && is_over {
            herald.hear(game.outcome());
        }
    }
}
