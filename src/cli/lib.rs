//! The command line of both binaries, and every command that needs no window.

mod arguments;
mod bake;
mod bench;
mod cache;
mod dedicated;
mod journal;
mod lan;
mod output;
mod package;
mod play;
mod replay;
mod serve;
mod sheets;
mod time;

use std::{error::Error, process::ExitCode};

use app::{
    Assets, Choices, Connection, DataDir, Gathering, Guest, Launch, Library, Opening, Origin,
    Programme, Settings, StageWatch,
};
use content::Skill;
use net::Role;

use crate::{
    arguments::{Arguments, Command},
    journal::Journal,
    lan::Headless,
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
    // These two are about the sources, whatever a release has baked already.
    if !matches!(arguments.command, Some(Command::Bake(_) | Command::Bench(_))) {
        library.origin = library.origin.or_packaged()?;
    }
    library.record = arguments.command.as_ref().and_then(Command::record);
    (library.cdn, library.cache_limit_mb) = (arguments.cdn, arguments.cache_limit);
    let output = Output { json: arguments.json };
    let command = match arguments.command {
        Some(Command::Bake(flags)) => return flags.run(&library, output),
        Some(Command::Bench(bench)) => return bench.run(&library, engine, output),
        Some(Command::Cache(tool)) => return tool.run(&library, output),
        Some(Command::Serve(flags)) => return flags.run(&library, output),
        Some(Command::Dedicated(flags)) => return flags.run(&library, output),
        Some(Command::Package(flags)) => return flags.run(&library, output),
        Some(Command::Find { bind }) => return lan::find(bind, output),
        Some(Command::Replay(tool)) => return tool.run(&library, output),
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
    let (gathering, net, door) = match command {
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
            let is_endless = window.is_none() && flags.dedicated && flags.net.matches == Some(0);
            let programme =
                Programme { choices, rotation: Vec::new(), wait_for: flags.wait_for, is_endless };
            (
                Gathering::host(&flags.net.connection(), &guest, programme, &library)?,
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
                Gathering::join(&flags.net.connection(), &guest, &flags.address, &library)?,
                flags.net,
                Some(flags.address),
            )
        }
        command => {
            let (choices, replay) = match command {
                Some(Command::Play(flags)) => (Some(flags.choices(&settings)), None),
                Some(Command::Watch(flags)) => (None, Some(flags.opening(&library)?)),
                Some(Command::Export(flags)) => (None, Some(flags.opening(&library)?)),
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
    let Some(window) = window else {
        let (matches, journal) = (net.matches.unwrap_or(1), Journal::default());
        return Headless { door, matches, journal, output }.run(gathering, &library);
    };
    lan::wait_to_be_let_in(&gathering.driver, door.as_deref())?;
    play::in_window(
        window,
        Opening::Lan(gathering),
        net.connection(),
        library,
        (settings, complaints),
        output,
    )
}
