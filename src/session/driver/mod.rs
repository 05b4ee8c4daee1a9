//! Runs a session in real time on its own thread, so that the rules keep their pace whatever the
//! window does.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use sim::{Controls, Frame, TICKS_PER_S};

use crate::{Outcome, Session};

const STEP: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_S as u64);
/// After a longer hold-up, such as a laptop's sleep, the match resumes instead of catching up.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(500);

/// Dropping it ends the match.
#[derive(Debug)]
pub struct Driver {
    shared: Arc<Mutex<Shared>>,
    thread: Option<JoinHandle<()>>,
}

/// Each side holds the lock only to copy in or out.
#[derive(Debug)]
struct Shared {
    held: Controls,
    /// `held`, with every press since the last step, however brief it was.
    pending: Controls,
    is_paused: bool,
    wants_next_round: bool,
    wants_to_stop: bool,
    frames: [Arc<Frame>; 2],
    stepped_at: Instant,
    /// That of the last round to have ended, and which round it was.
    outcome: Option<(u32, Outcome)>,
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Driver {
    /// It starts paused, so that the countdown waits until there is a picture.
    pub fn start(session: Session) -> std::io::Result<Self> {
        let frame = Arc::new(session.frame());
        let shared = Arc::new(Mutex::new(Shared {
            held: Controls::default(),
            pending: Controls::default(),
            is_paused: true,
            wants_next_round: false,
            wants_to_stop: false,
            frames: [frame.clone(), frame],
            stepped_at: Instant::now(),
            outcome: None,
        }));
        let theirs = shared.clone();
        let thread =
            thread::Builder::new().name("match".into()).spawn(move || run(session, &theirs))?;
        Ok(Self { shared, thread: Some(thread) })
    }

    pub fn set_controls(&self, controls: Controls) {
        let mut shared = lock(&self.shared);
        let pending = shared.pending;
        shared.pending = Controls {
            fire: controls.fire || pending.fire,
            ability: controls.ability || pending.ability,
            ping: controls.ping || pending.ping,
            ..controls
        };
        shared.held = controls;
    }

    pub fn set_paused(&self, is_paused: bool) {
        lock(&self.shared).is_paused = is_paused;
    }

    pub fn open_round(&self) {
        lock(&self.shared).wants_next_round = true;
    }

    /// The match as it should look just now, between its last two steps.
    pub fn frame(&self) -> Frame {
        let ([earlier, latest], stepped_at) = {
            let shared = lock(&self.shared);
            (shared.frames.clone(), shared.stepped_at)
        };
        latest.blended_from(&earlier, stepped_at.elapsed().div_duration_f32(STEP).min(1.0))
    }

    /// The last round to have ended and its outcome, if it is later than `round`.
    pub fn outcome_after(&self, round: Option<u32>) -> Option<(u32, Outcome)> {
        lock(&self.shared).outcome.as_ref().filter(|(ended, _)| Some(*ended) > round).cloned()
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        lock(&self.shared).wants_to_stop = true;
        if let Some(thread) = self.thread.take() {
            thread.thread().unpark();
            // If it panicked, it has already said why.
            let _ = thread.join();
        }
    }
}

fn run(mut session: Session, shared: &Mutex<Shared>) {
    let mut due = Instant::now();
    loop {
        thread::park_timeout(due.saturating_duration_since(Instant::now()));
        if due.elapsed() > LONGEST_CATCH_UP {
            due = Instant::now();
        }
        let stepped_at = due;
        due += STEP;
        let (controls, wants_next_round) = {
            let mut shared = lock(shared);
            if shared.wants_to_stop {
                return;
            }
            let held = shared.held;
            let controls = std::mem::replace(&mut shared.pending, held);
            if shared.is_paused {
                continue;
            }
            (controls, std::mem::take(&mut shared.wants_next_round))
        };
        if wants_next_round {
            session.open_round();
        }
        session.step(&controls);
        let frame = Arc::new(session.frame());
        let outcome = session.outcome().map(|outcome| (session.world().ledger().round, outcome));
        let mut shared = lock(shared);
        shared.frames = [shared.frames[1].clone(), frame];
        shared.stepped_at = stepped_at;
        shared.outcome = outcome.or(shared.outcome.take());
    }
}
