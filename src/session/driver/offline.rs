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
    fn restart(&mut self);
    fn restage(&mut self, _stage: Stage) {}
    fn step(&mut self, asked: &Asked) -> Option<Netcode>;
    fn scene(&self) -> Option<(&Stage, Frame)>;
    /// While the results are showing.
    fn outcome(&self) -> Option<Outcome>;
}

impl Offline for Session {
    fn restart(&mut self) {
        self.open_round();
    }

    fn restage(&mut self, stage: Stage) {
        self.restage(stage);
    }

    fn step(&mut self, asked: &Asked) -> Option<Netcode> {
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
    fn restart(&mut self) {
        self.restart();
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
        if asked.commands.contains(&Command::Start) {
            game.restart();
        }
        // It shows at once, paused or not. Dropping the sender tells whoever asked.
        if let Some((stage, _done)) = asked.stage.take() {
            game.restage(stage);
            game.scene()
                .into_iter()
                .for_each(|(stage, frame)| desk.show(stage, frame, stepped_at, None));
        }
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
