//! The Hulldown window.
//!
//! It bakes whatever `art` is missing, and opens on the title, with a match of bots running behind
//! the menu. Starting a battle loads a session and its meshes off the main thread, waits for the
//! shaders, and lets the match's own thread go. From then on each frame runs the same [`Step`]s:
//! read the devices, take a `Frame` from the match, place the camera, send the controls, and make
//! the scene look like the frame.
//!
//! A LAN match has its thread from the first knock, and `lan` moves the screen to its lobby or its
//! battle as the match says.
//!
//! The `theatre` puts a replay's frames in the place of a match's: to watch, to export, or as a
//! killcam. Nothing after [`Step::Frame`] knows where the frame came from.

mod art;
mod battle;
mod bench;
mod camera;
mod crashes;
mod editing;
mod effects;
mod garage;
mod graphics;
mod input;
mod journal;
mod kit;
mod lan;
mod loading;
mod menus;
mod netcode;
mod offscreen;
mod preferences;
mod preflight;
mod readout;
mod scene;
mod skins;
mod sound;
mod streaming;
mod theatre;
#[cfg(test)]
mod walk;
mod window;

pub use bench::bench_frame;
pub use preflight::find_adapter;

use app::{Launch, Opening};
use bevy::{
    app::{PluginGroupBuilder, TerminalCtrlCHandlerPlugin},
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
    Garage,
    /// How it works.
    Guide,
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
    Bindings,
    Downloads,
    Import,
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

/// Returns when the window is closed, or with a sentence on why it could not open or go on.
pub fn run(mut launch: Launch) -> Result<(), String> {
    preflight::check_display()?;
    let adapter = preflight::find_adapter()?;
    // Bevy would set none where one signal is ignored, as Ctrl-C is in a script's background.
    _ = ctrlc::set_handler(TerminalCtrlCHandlerPlugin::gracefully_exit);
    let logbook = launch.library.logbook.clone();
    launch.warnings.extend(logbook.open(&launch.library.data_dir));
    let mut app = assemble(launch, adapter, None).inspect_err(|_| logbook.close())?;
    let verdict = app.world().get_resource::<theatre::Verdict>().cloned();
    crashes::guard(&logbook, move || app.run())?;
    verdict.map_or(Ok(()), theatre::Verdict::announce)
}

/// Less what the game has no use for.
fn engine() -> PluginGroupBuilder {
    DefaultPlugins
        .set(RenderPlugin { render_creation: streaming::gpu_settings().into(), ..default() })
        // It would show the mouse's answer a frame later, and there is little here to overlap.
        .disable::<PipelinedRenderingPlugin>()
        // These are compiled in for the baseline of `bench hud` alone.
        .disable::<bevy::sprite::SpritePlugin>()
        .disable::<bevy::sprite_render::SpriteRenderPlugin>()
        .disable::<bevy::text::TextPlugin>()
        .disable::<bevy::ui::UiPlugin>()
        .disable::<bevy::ui_render::UiRenderPlugin>()
}

/// With a size, it draws to an image and has no window.
fn assemble(
    launch: Launch,
    adapter: wgpu::AdapterInfo,
    offscreen: Option<UVec2>,
) -> Result<App, String> {
    let Launch { library, settings, warnings, opening, connection, on_outcome } = launch;
    let library = Library(library);
    let fonts = ui::Fonts::new(library.fonts().map(|(_, bytes)| bytes));
    let readout = readout::build(fonts.map_err(|error| error.to_string())?);
    let mut app = App::new();
    // Before the engine is built, so that the first bake runs meanwhile.
    let feed = app::Feed::start(&library).map_err(|error| error.to_string())?;
    app.insert_resource(art::Art(feed.into())).insert_resource(library);
    match offscreen {
        Some(size) => offscreen::add_engine(&mut app, size),
        None => {
            let log = LogPlugin {
                filter: "error,game=info".into(),
                custom_layer: crashes::log_layer,
                ..default()
            };
            let engine = engine().set(window::engine_plugin(&settings.video)).set(log);
            preflight::explaining_panic(|| _ = app.add_plugins(engine))?;
        }
    }

    let (screen, wanted) = match opening {
        Opening::Title => (Screen::Title, default()),
        Opening::Watch(watch) => (Screen::Loading, loading::Wanted::Replay(watch)),
        Opening::Export(export) => {
            let watch = Box::new(export.watch());
            app.init_resource::<theatre::Verdict>();
            app.insert_resource(theatre::Filming::new(*export));
            (Screen::Loading, loading::Wanted::Replay(watch))
        }
        Opening::Solo(session, watch) => {
            (Screen::Loading, loading::Wanted::Prepared(session, watch))
        }
        Opening::Lan(gathering) => {
            app.insert_resource(lan::Link::new(gathering));
            (Screen::Lobby, default())
        }
    };
    app.insert_state(screen)
        .init_state::<Overlay>()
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
        garage::plugin,
        skins::plugin,
        crashes::plugin,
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
    crashes::pass_on(&mut app, &warnings);
    Ok(app)
}
