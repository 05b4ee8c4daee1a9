//! The two binaries, run as a user runs them.

mod bake;
mod command_line;
mod dedicated;
#[cfg(all(feature = "game", target_os = "linux"))]
mod editing;
mod frozen;
#[cfg(all(feature = "game", target_os = "linux"))]
mod hud;
mod lan;
mod layers;
mod recording;
mod release;
mod replays;
#[cfg(all(feature = "game", target_os = "linux"))]
mod screen;
mod streaming;
#[cfg(all(feature = "game", target_os = "linux"))]
mod watching;
#[cfg(all(feature = "game", target_os = "linux"))]
mod window;

use std::process::{Child, Command};

/// A process that ends with its test.
struct Owned(Child);

impl Drop for Owned {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// What a finished command said.
struct Said {
    code: Option<i32>,
    out: String,
    err: String,
}

impl Said {
    fn by(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    fn json(&self) -> serde_json::Value {
        assert_eq!(self.code, Some(0), "{}", self.err);
        serde_json::from_str(&self.out).unwrap()
    }

    /// A match's result, less the path of its replay, which is each game's own.
    #[track_caller]
    fn outcome(&self) -> serde_json::Value {
        let mut outcome = self.json();
        outcome["replay"].take();
        outcome
    }

    #[track_caller]
    fn assert_refused(&self, code: i32, causes: &[&str]) {
        assert_eq!((self.code, self.out.as_str()), (Some(code), ""), "{}", self.err);
        assert!(causes.iter().all(|cause| self.err.contains(cause)), "{}", self.err);
        assert!(!self.err.contains("panicked") && !self.err.contains("backtrace"), "{}", self.err);
    }
}
