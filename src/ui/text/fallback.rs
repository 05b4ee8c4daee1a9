//! The thread that shapes whatever the bundled fonts lack. Finding and opening a system font reads the
//! disk, which no frame should wait for.

use std::{
    sync::{
        Mutex, PoisonError,
        mpsc::{self, Receiver, Sender, TryRecvError},
    },
    thread,
};

use super::{Cut, Fonts, Piece, shaper::Shaper};

/// Dropping it ends the thread.
pub(super) struct Fallback {
    questions: Sender<(Cut, String)>,
    /// Only ever reached through `&mut`: the lock makes a canvas `Sync`.
    answers: Mutex<Receiver<Piece>>,
}

/// The thread has ended, and will answer nothing more.
pub(super) struct Gone;

impl Fallback {
    pub(super) fn start(fonts: Fonts) -> Option<Self> {
        let (questions, asked) = mpsc::channel::<(Cut, String)>();
        let (answer, answers) = mpsc::channel();
        let serve = move || {
            let mut shaper = Shaper::new(&fonts, true);
            let _ = asked.iter().try_for_each(|(cut, text)| answer.send(shaper.shape(cut, &text)));
        };
        thread::Builder::new().name("system fonts".into()).spawn(serve).ok()?;
        Some(Self { questions, answers: Mutex::new(answers) })
    }

    pub(super) fn ask(&self, cut: Cut, text: &str) {
        // If the thread has gone, the next look for an answer says so.
        let _ = self.questions.send((cut, text.to_owned()));
    }

    /// Answers come in the order of the questions.
    pub(super) fn answer(&mut self, waits: bool) -> Result<Option<Piece>, Gone> {
        let answers = self.answers.get_mut().unwrap_or_else(PoisonError::into_inner);
        match answers.try_recv() {
            Ok(piece) => Ok(Some(piece)),
            Err(TryRecvError::Empty) if waits => answers.recv().map(Some).map_err(|_| Gone),
            Err(TryRecvError::Empty) => Ok(None),
            Err(TryRecvError::Disconnected) => Err(Gone),
        }
    }
}
