//! Tracers, fire, smoke, dust and marks.
//!
//! Nothing here has state. Each frame every effect is drawn afresh from its event's seed and age,
//! so it holds still in a pause and would run backwards if time did.

mod impacts;
mod shots;
mod sites;
mod spray;
mod sprites;
mod tanks;
mod wakes;

use bevy::{
    camera::visibility::NoFrustumCulling, prelude::*, render::render_resource::AsBindGroup,
    shader::ShaderRef,
};

use self::sprites::Sprites;
use crate::{
    Step,
    battle::{Shown, Staged, Viewpoint},
    camera::{Eye, View},
    graphics::Quality,
    preferences::Preferences,
    scene::{Noise, Soil, shader_path},
};

#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct SpriteMaterial {
    #[texture(1)]
    #[sampler(2)]
    noise: Handle<Image>,
}

impl Material for SpriteMaterial {
    fn fragment_shader() -> ShaderRef {
        shader_path("sprites.wgsl")
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Premultiplied
    }

    /// Sorts it after the water, wherever the two meshes' centres are.
    fn depth_bias(&self) -> f32 {
        100_000.0
    }

    fn enable_shadows() -> bool {
        false
    }
}

#[derive(Resource)]
struct Canvas {
    mesh: Handle<Mesh>,
    /// A mesh of the same layout that stays. Without it the engine would free its buffer for that
    /// layout, and make another, in every frame.
    _placeholder: Handle<Mesh>,
}

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(MaterialPlugin::<SpriteMaterial>::default())
        .add_systems(Startup, spawn)
        .add_systems(Update, draw.in_set(Step::Effects));
}

fn spawn(
    mut commands: Commands,
    noise: Res<Noise>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<SpriteMaterial>>,
) {
    let (mesh, material) =
        (meshes.reserve_handle(), materials.add(SpriteMaterial { noise: noise.image.clone() }));
    commands.spawn((Mesh3d(mesh.clone()), MeshMaterial3d(material), NoFrustumCulling));
    commands.insert_resource(Canvas { mesh, _placeholder: meshes.add(sprites::empty_mesh()) });
}

fn draw(
    (shown, staged, soil): (Res<Shown>, Res<Staged>, Res<Soil>),
    (view, quality, preferences): (Res<View>, Res<Quality>, Res<Preferences>),
    (viewpoint, camera): (Res<Viewpoint>, Single<&Camera, With<Eye>>),
    canvas: Res<Canvas>,
    mut meshes: ResMut<Assets<Mesh>>,
) -> Result {
    let size = camera.logical_viewport_size().unwrap_or_default();
    let mut sprites = Sprites::new(&view, size, &staged.arena.terrain, soil.dust);
    sprites.palette = preferences.video.palette;
    sprites.is_for_an_onlooker = viewpoint.is_onlooker;
    sites::draw(&mut sprites, &shown, &staged);
    if viewpoint.live.is_some() {
        sites::mark_the_victim(&mut sprites, &shown);
    }
    shots::draw(&mut sprites, &shown, &staged);
    impacts::draw(&mut sprites, &shown, &staged, &soil);
    wakes::draw(&mut sprites, &shown, &staged, &soil);
    if !quality.is_fine() {
        tanks::shadows(&mut sprites, &shown, &staged);
    }
    tanks::draw(&mut sprites, &shown, &staged);
    Ok(meshes.insert(&canvas.mesh, sprites.into_mesh())?)
}
