//! The whole game with no window or devices, stepped by its caller: for `bench frame`, and for tests.

use app::{Connection, Launch, Opening, Settings};
use bevy::{
    app::TerminalCtrlCHandlerPlugin,
    camera::RenderTarget,
    gilrs::GilrsPlugin,
    log::LogPlugin,
    prelude::*,
    render::{
        render_resource::{PollType, TextureFormat},
        renderer::RenderDevice,
    },
    winit::WinitPlugin,
};

/// What every camera draws to. With it, nothing is heard and no setting is saved.
#[derive(Resource)]
pub(crate) struct Offscreen(pub Handle<Image>);

/// On its title.
pub(crate) fn game(
    library: app::Library,
    settings: Settings,
    connection: Connection,
    size: UVec2,
) -> Result<App, String> {
    let (opening, on_outcome) = (Opening::Title, Box::new(|_: &_| {}));
    let launch =
        Launch { library, settings, warnings: Vec::new(), opening, connection, on_outcome };
    let mut app = crate::assemble(launch, crate::find_adapter()?, Some(size))?;
    finish(&mut app);
    Ok(app)
}

pub(crate) fn add_engine(app: &mut App, size: UVec2) {
    let window = Window { resolution: size.into(), ..default() };
    app.add_plugins(
        crate::engine()
            .set(WindowPlugin { primary_window: Some(window), ..default() })
            .disable::<WinitPlugin>()
            .disable::<GilrsPlugin>()
            .disable::<LogPlugin>()
            .disable::<TerminalCtrlCHandlerPlugin>(),
    );
    let image = Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None);
    let target = app.world_mut().add_asset(image);
    app.insert_resource(Offscreen(target)).add_systems(PostStartup, redirect);
}

fn redirect(mut commands: Commands, camera: Single<Entity, With<Camera>>, target: Res<Offscreen>) {
    commands.entity(*camera).insert(RenderTarget::from(target.0.clone()));
}

pub(crate) fn finish(app: &mut App) {
    app.finish();
    app.cleanup();
}

/// Returns once the GPU has finished it too.
pub(crate) fn draw_a_frame(app: &mut App) {
    app.update();
    drop(app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely()));
}
