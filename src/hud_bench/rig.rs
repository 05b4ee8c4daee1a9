//! One contender, in a Bevy app that draws to an image.

use std::{any::TypeId, collections::HashSet, path::PathBuf, time::Duration};

use app::Contender;
use bevy::{
    anti_alias::AntiAliasPlugin,
    app::{PluginGroupBuilder, TerminalCtrlCHandlerPlugin},
    camera::RenderTarget,
    core_pipeline::tonemapping::Tonemapping,
    gilrs::GilrsPlugin,
    log::LogPlugin,
    prelude::*,
    render::{
        RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::{PollType, TextureFormat},
        renderer::RenderDevice,
        view::screenshot::{Screenshot, save_to_disk},
    },
    sprite::SpritePlugin,
    sprite_render::SpriteRenderPlugin,
    text::TextPlugin,
    time::TimeUpdateStrategy,
    ui::UiPlugin,
    ui_render::UiRenderPlugin,
    window::ExitCondition,
    winit::WinitPlugin,
};
use hud::{LEAST_SIZE, Model, Parts};
use stopwatch::{Stopwatch, systems_of};
use ui_bevy::{Retained, RetainedUiPlugin, ShowsRetainedUi};

use crate::{in_bevy_ui, in_egui, scenarios::Battle};

/// The medium and the heavy face.
pub(crate) type FontFiles = [&'static [u8]; 2];

/// What the baselines are to show.
#[derive(Resource)]
pub(crate) struct Current(pub Model);

pub(crate) struct Rig {
    app: App,
    target: Handle<Image>,
    stopwatch: Stopwatch,
}

/// With no window, and no UI.
fn engine() -> PluginGroupBuilder {
    let windowless =
        WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    DefaultPlugins
        .set(windowless)
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .disable::<WinitPlugin>()
        .disable::<GilrsPlugin>()
        .disable::<LogPlugin>()
        .disable::<TerminalCtrlCHandlerPlugin>()
        .disable::<PipelinedRenderingPlugin>()
        .disable::<AntiAliasPlugin>()
        .disable::<TextPlugin>()
        .disable::<UiPlugin>()
        .disable::<UiRenderPlugin>()
}

fn finish(app: &mut App) {
    app.finish();
    app.cleanup();
}

impl Rig {
    pub(crate) fn systems_of_a_bare_app() -> HashSet<TypeId> {
        let mut app = App::new();
        finish(app.add_plugins(engine()));
        systems_of(&mut app)
    }

    pub(crate) fn new(
        contender: Contender,
        fonts: FontFiles,
        battle: &Battle,
        bare: &HashSet<TypeId>,
    ) -> Result<Self, String> {
        let mut app = App::new();
        // bevy_ui cannot do without sprites, whose systems are not counted against it.
        let engine = match contender {
            Contender::BevyUi => engine(),
            _ => engine().disable::<SpritePlugin>().disable::<SpriteRenderPlugin>(),
        };
        app.add_plugins(engine)
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60));
        let size = LEAST_SIZE.as_uvec2();
        let image = Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None);
        let target = app.world_mut().resource_mut::<Assets<Image>>().add(image);
        let camera = (Camera2d, RenderTarget::from(target.clone()), Msaa::Off, Tonemapping::None);
        let camera = app.world_mut().spawn((camera, ShowsRetainedUi)).id();
        match contender {
            Contender::BevyUi => in_bevy_ui::add(&mut app, camera, fonts, battle),
            Contender::Egui => in_egui::add(&mut app, fonts, battle),
            Contender::Ours | Contender::WholeHud => {
                let parts = if contender == Contender::Ours { Parts::Busiest } else { Parts::All };
                let fonts = ui::Fonts::new(fonts).map_err(|error| error.to_string())?;
                let mut retained = Retained::new(hud::build(fonts, parts), LEAST_SIZE);
                retained.settles = true;
                app.add_plugins(RetainedUiPlugin::<Model>::default()).insert_resource(retained);
            }
        }
        finish(&mut app);
        let stopwatch = Stopwatch::default();
        stopwatch::fit(&mut app, |system| {
            (!bare.contains(&system.kind)).then(|| stopwatch.clone())
        });
        Ok(Self { app, target, stopwatch })
    }

    /// Until this, our HUD is primed without a budget, as it is behind the game's loading screen.
    pub(crate) fn finish_loading(&mut self) {
        if let Some(mut retained) = self.app.world_mut().get_resource_mut::<Retained<Model>>() {
            retained.settles = false;
        }
    }

    pub(crate) fn frame(&mut self, model: Model) -> Duration {
        let world = self.app.world_mut();
        match world.get_resource_mut::<Retained<Model>>() {
            Some(mut retained) => retained.model = Some(model),
            None => world.insert_resource(Current(model)),
        }
        self.app.update();
        // A software driver's threads would otherwise take the cores from the next frame.
        let _ = self.app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely());
        self.stopwatch.take()
    }

    /// Of the next frame.
    pub(crate) fn photograph(&mut self, path: PathBuf) {
        self.app
            .world_mut()
            .spawn(Screenshot::image(self.target.clone()))
            .observe(save_to_disk(path));
    }
}
