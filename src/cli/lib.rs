//! The command line of both binaries, and every command that needs no window.

mod arguments;
mod bake;
mod bench;
mod cache;
mod lan;
mod output;
mod play;
mod replay;
mod serve;
mod sheets;
mod time;

use std::{error::Error, process::ExitCode, sync::Arc};

use app::{
    Assets, Choices, Connection, DataDir, Feed, Guest, Launch, Lender, Library, Opening, Origin,
    Settings, StageWatch,
};
use content::Skill;
use net::Role;
use session::{Driver, Playable};

use crate::{
    arguments::{Arguments, Command},
    output::Output,
};

const NEEDS_THE_GAME: &str = "`watch` and `export` draw the match, so they need the game: run \
    them with `hulldown`. The `replay` commands work here";

/// Opens the game's window, and returns when it is closed.
pub type Window = fn(Launch) -> Result<(), String>;

/// Times the HUD, and calls its last argument as it goes.
pub type BenchHud = fn(&Library, &app::HudTrial, &dyn Fn()) -> Result<Vec<app::HudRun>, String>;

/// The same for whole frames.
pub type BenchFrame = fn(&Library, &app::FrameTrial, &dyn Fn()) -> Result<app::FrameRuns, String>;

/// All that needs Bevy.
#[derive(Debug, Clone, Copy)]
pub struct Engine {
    pub window: Window,
    pub bench_hud: BenchHud,
    pub bench_frame: BenchFrame,
}

/// Without an `engine`, this is `hulldown-headless`.
pub fn run(assets: Assets, engine: Option<Engine>) -> ExitCode {
    match carry_out(Arguments::read(engine.is_some()), assets, engine) {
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
    engine: Option<Engine>,
) -> Result<(), Box<dyn Error>> {
    let window = engine.map(|engine| engine.window);
    let mut library = Library::new(assets, DataDir::locate(arguments.data_dir)?);
    library.origin = Origin::new(arguments.assets, arguments.content)?;
    library.record = arguments.command.as_ref().and_then(Command::record);
    (library.cdn, library.cache_limit_mb) = (arguments.cdn, arguments.cache_limit);
    let output = Output { json: arguments.json };
    let command = match arguments.command {
        Some(Command::Bake(flags)) => return flags.run(&library, output),
        Some(Command::Bench(bench)) => return bench.run(&library, engine, output),
        Some(Command::Cache(tool)) => return tool.run(&library, output),
        Some(Command::Serve(flags)) => return flags.run(&library, output),
        Some(Command::Find { bind }) => return lan::find(bind, output),
        Some(Command::Replay(tool)) => return tool.run(assets, output),
        Some(Command::Watch(_) | Command::Export(_)) if window.is_none() => {
            return Err(NEEDS_THE_GAME.into());
        }
        command => command,
    };
    let (mut settings, complaints) = Settings::load(&library.data_dir);
    if window.is_none() {
        complaints.iter().for_each(|complaint| output::note(format_args!("warning: {complaint}")));
    } else if command.is_none() {
        settings.suggest_a_name(&library.data_dir);
    }
    let autopilot = |skill: Skill| window.is_none().then_some(skill);

    // A bad map or a busy port is refused here, before any window opens.
    let (peer, net, door) = match command {
        Some(Command::Host(flags)) => {
            let choices = Choices { seats: flags.seats, ..flags.game.choices(&settings) };
            // They stay in use when the host changes the map in the lobby.
            settings.solo.tanks.clone_from(&choices.tanks);
            let role = if flags.dedicated { Role::Dedicated } else { Role::Player };
            let guest = Guest {
                name: choices.clean_name(),
                role,
                class: choices.class,
                autopilot: autopilot(choices.skill),
            };
            (
                flags.net.connection().host(&guest, &choices, flags.wait_for, &library)?,
                flags.net,
                None,
            )
        }
        Some(Command::Join(flags)) => {
            let name = flags.name.unwrap_or_else(|| settings.solo.clean_name());
            let role = if flags.spectate { Role::Spectator } else { Role::Player };
            let guest =
                Guest { name, role, class: flags.class, autopilot: autopilot(Skill::default()) };
            (
                flags.net.connection().join(&guest, &flags.address, &library)?,
                flags.net,
                Some(flags.address),
            )
        }
        command => {
            let (choices, replay) = match command {
                Some(Command::Play(flags)) => (Some(flags.choices(&settings)), None),
                Some(Command::Watch(flags)) => (None, Some(flags.opening()?)),
                Some(Command::Export(flags)) => (None, Some(flags.opening()?)),
                _ => (None, None),
            };
            let Some(window) = window else {
                return play::headless(&choices.unwrap_or_default(), &library, output);
            };
            let opening = match choices {
                Some(choices) => Opening::Solo(
                    Box::new(choices.start(&library, false)?),
                    StageWatch::new(&choices),
                ),
                None => replay.unwrap_or(Opening::Title),
            };
            return play::in_window(
                window,
                opening,
                Connection { bind: arguments.bind, ..Connection::default() },
                library,
                (settings, complaints),
                output,
            );
        }
    };
    let driver = Driver::start(Playable::Lan(Box::new(peer)))?;
    let Some(window) = window else {
        let (feed, bind) = (Arc::new(Feed::following(&library)?), net.connection().bind);
        let _lender = Lender::start(&library, feed, driver.remote(), bind, &settings.skin)?;
        return lan::headless(&driver, door.as_deref(), net.matches, output);
    };
    lan::wait_to_be_let_in(&driver, door.as_deref())?;
    play::in_window(
        window,
        Opening::Lan(driver),
        net.connection(),
        library,
        (settings, complaints),
        output,
    )
}
