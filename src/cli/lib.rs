//! The command line of both binaries, and every command that needs no window.

mod arguments;
mod bench;
mod output;
mod play;
mod time;

use std::{error::Error, process::ExitCode};

use app::{Assets, DataDir, Launch, Library, Settings};

use crate::{
    arguments::{Arguments, Command},
    output::Output,
};

/// Opens the game's window, and returns when it is closed.
pub type Window = fn(Launch) -> Result<(), String>;

/// Without a `window`, this is `hulldown-headless`.
pub fn run(assets: Assets, window: Option<Window>) -> ExitCode {
    match carry_out(Arguments::read(window.is_some()), assets, window) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::note(format_args!("error: {error}"));
            ExitCode::FAILURE
        }
    }
}

fn carry_out(
    arguments: Arguments,
    assets: Assets,
    window: Option<Window>,
) -> Result<(), Box<dyn Error>> {
    let library = Library { assets, data_dir: DataDir::locate(arguments.data_dir)? };
    let output = Output { json: arguments.json };
    let flags = match arguments.command {
        Some(Command::Bench(bench)) => return bench.run(&library, output),
        Some(Command::Play(flags)) => Some(flags),
        None => None,
    };
    let (settings, complaints) = Settings::load(&library.data_dir);
    complaints.iter().for_each(|complaint| output::note(format_args!("warning: {complaint}")));
    let choices = flags.map(|flags| flags.choices(&settings));
    match window {
        Some(window) => play::in_window(window, choices, library, settings, output),
        None => play::headless(&choices.unwrap_or_default(), &library, output),
    }
}
