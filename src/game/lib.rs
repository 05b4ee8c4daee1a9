//! The Hulldown window.
//!
//! It bakes whatever `art` is missing, and opens on the title, with a match of bots running behind the menu. Starting a battle loads a
//! session and its meshes off the main thread, waits for the shaders, and lets the match's own
//! thread go. From then on each frame runs the same [`Step`]s: read the devices, take a `Frame`
//! from the match, place the camera, send the controls, and make the scene look like the frame.
//!
//! A LAN match has its thread from the first knock, and `lan` moves the screen to its lobby or its
//! battle as the match says.
//!
//! The `theatre` puts a replay's frames in the place of a match's: to watch, to export, or as a killcam.
//! Nothing after those two knows where the frame came from.

mod art;
mod battle;
mod camera;
mod editing;
mod effects;
mod graphics;
mod input;
mod journal;
mod kit;
mod lan;
mod loading;
mod menus;
mod netcode;
mod preferences;
mod preflight;
mod readout;
mod scene;
mod sound;
mod streaming;
mod theatre;
mod window;

pub use preflight::find_adapter;

use app::{Launch, Opening};
use bevy::{
    log::LogPlugin,
    prelude::*,
    render::{RenderPlugin, pipelined_rendering::PipelinedRenderingPlugin},
};

#[derive(States, Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Screen {
    Title,
    Setup,
    Host,
    Join,
    Lobby,
    Loading,
    Battle,
    /// The browser.
    Replays,
    Replay,
}

/// A menu over the screen. It holds a solo battle or a replay still.
#[derive(States, Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
enum Overlay {
    #[default]
    None,
    Pause,
    Settings,
    Downloads,
    Players,
    Chat,
    Lab,
    Export,
}

/// The parts of `Update`, in order. All but the first two run only once there is a match.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Input,
    Load,
    Frame,
    Camera,
    Controls,
    Scene,
    Effects,
}

/// The assets and the data folder.
#[derive(Resource, Deref)]
struct Library(app::Library);

impl Library {
    /// Each file's name and bytes.
    fn fonts(&self) -> impl Iterator<Item = (&'static str, &'static [u8])> {
        hud::theme::FONT_FILES.into_iter().filter_map(|file| Some((file, self.assets.font(file)?)))
    }
}

/// Returns when the window is closed, or with a sentence on why it could not open.
pub fn run(launch: Launch) -> Result<(), String> {
    let Launch { library, settings, opening, connection, on_outcome } = launch;
    preflight::check_display()?;
    let adapter = preflight::find_adapter()?;

    let library = Library(library);
    let fonts = ui::Fonts::new(library.fonts().map(|(_, bytes)| bytes));
    let readout = readout::build(fonts.map_err(|error| error.to_string())?);
    let mut app = App::new();
    // Before the engine is built, so that the first bake runs meanwhile.
    let feed = app::Feed::start(&library).map_err(|error| error.to_string())?;
    app.insert_resource(art::Art(feed.into()));
    let engine = DefaultPlugins
        .set(window::engine_plugin(&settings))
        .set(RenderPlugin { render_creation: streaming::gpu_settings().into(), ..default() })
        // It would show the mouse's answer a frame later, and there is little here to overlap.
        .disable::<PipelinedRenderingPlugin>()
        // These are compiled in for the baseline of `bench hud` alone.
        .disable::<bevy::sprite::SpritePlugin>()
        .disable::<bevy::sprite_render::SpriteRenderPlugin>()
        .disable::<bevy::text::TextPlugin>()
        .disable::<bevy::ui::UiPlugin>()
        .disable::<bevy::ui_render::UiRenderPlugin>()
        .set(LogPlugin { filter: "error,game=info".into(), ..default() });
    preflight::explaining_panic(|| {
        app.add_plugins(engine);
    })?;

    let mut verdict: Option<theatre::Verdict> = None;
    let (screen, wanted) = match opening {
        Opening::Title => (Screen::Title, default()),
        Opening::Watch(watch) => (Screen::Loading, loading::Wanted::Replay(watch)),
        Opening::Export(export) => {
            let watch = Box::new(export.watch());
            app.insert_resource(verdict.insert(default()).clone());
            app.insert_resource(theatre::Filming::new(*export));
            (Screen::Loading, loading::Wanted::Replay(watch))
        }
        Opening::Solo(session, watch) => {
            (Screen::Loading, loading::Wanted::Prepared(session, watch))
        }
        Opening::Lan(driver) => {
            app.insert_resource(lan::Link::new(driver));
            (Screen::Lobby, default())
        }
    };
    app.insert_state(screen)
        .init_state::<Overlay>()
        .insert_resource(library)
        .insert_resource(readout)
        .insert_resource(preferences::Preferences(settings))
        .insert_resource(graphics::Adapter(adapter))
        .insert_resource(battle::OnOutcome(on_outcome))
        .insert_resource(lan::Network { connection, has_no_tank: false })
        .insert_resource(wanted);
    let with_a_match = (Step::Frame, Step::Camera, Step::Controls, Step::Scene, Step::Effects);
    let with_a_match = with_a_match.chain().run_if(resource_exists::<battle::Shown>);
    app.configure_sets(Update, (Step::Input, Step::Load, with_a_match).chain());
    app.add_plugins((
        window::plugin,
        preferences::plugin,
        graphics::plugin,
        streaming::plugin,
        art::plugin,
        input::plugin,
        lan::plugin,
        loading::plugin,
        battle::plugin,
        editing::plugin,
        theatre::plugin,
    ))
    .add_plugins((
        camera::plugin,
        scene::plugin,
        effects::plugin,
        sound::plugin,
        kit::plugin,
        menus::plugin,
        readout::plugin,
        netcode::plugin,
        journal::plugin,
    ));

    // 130 is Ctrl-C in the terminal.
    if ![AppExit::Success, AppExit::from_code(130)].contains(&app.run()) {
        return Err("the game stopped for the reason logged above".into());
    }
    verdict.map_or(Ok(()), theatre::Verdict::announce)
}
